# What find_package(CublasTidy) reads.
include("${CMAKE_CURRENT_LIST_DIR}/CublasTidyTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CublasTidy.cmake")
