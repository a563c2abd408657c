add_stage(tidy_ir FOLDERS ir USES tidy_rules)
add_subdirectory(clang)
add_subdirectory(fortran)
add_subdirectory(symbolic)
add_subdirectory(link)
add_subdirectory(engine)
add_subdirectory(judge)
add_subdirectory(fixes)
add_subdirectory(checks)
add_subdirectory(review)
add_subdirectory(lint)

# Last, since it links all the others.
add_subdirectory(driver)
