add_stage(tidy_analysis USES tidy_checks)
