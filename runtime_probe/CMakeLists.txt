# cublas-probe builds without libclang and without the CUDA toolkit. Its libraries are linked
# statically or loaded at run time, so that the one file can be copied to a GPU machine.
find_library(FFI_LIBRARY NAMES libffi_pic.a libffi.a ffi REQUIRED)

add_stage(probe_replay FOLDERS device replay USES tidy_rules ${FFI_LIBRARY} ${CMAKE_DL_LIBS})

add_subdirectory(preload)
add_subdirectory(run)

add_executable(cublas-probe main.c)
target_link_libraries(cublas-probe PRIVATE probe_replay probe_run)
add_dependencies(cublas-probe cublas-probe-preload)
