add_stage(tidy_judge USES tidy_engine)
