add_stage(tidy_symbolic USES tidy_rules)
