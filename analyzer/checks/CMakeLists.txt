add_stage(tidy_checks USES tidy_fixes)
