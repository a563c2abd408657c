add_stage(tidy_ir FOLDERS ir USES tidy_rules)
add_subdirectory(clang)
add_subdirectory(fortran)
add_subdirectory(lint)

# Last, since it links all the others.
add_subdirectory(driver)
