# A user's project with one fault, which tests/integration builds in several ways.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(TIDY_URL)
  include(FetchContent)
  FetchContent_Declare(CublasTidy GIT_REPOSITORY "${TIDY_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(CublasTidy)
else()
  find_package(CublasTidy 0.1 REQUIRED)
endif()

add_library(product STATIC product.c)
set_source_files_properties(product.c PROPERTIES LANGUAGE ${LANGUAGE})
if(LANGUAGE STREQUAL C)
  target_include_directories(product PRIVATE stand-in)
endif()
# Without these flags the fault cannot be seen.
target_include_directories(product PRIVATE shapes)
target_compile_definitions(product PRIVATE SAMPLES=6)

cublas_tidy(product)
