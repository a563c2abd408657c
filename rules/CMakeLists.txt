add_stage(tidy_rules USES tidy_common)
