add_suite(tidy_rules)
add_dependencies(test_rules contract-generator)
