add_stage(tidy_ir FOLDERS ir USES tidy_rules)
add_subdirectory(clang)
add_subdirectory(lint)
