add_stage(tidy_engine USES tidy_link tidy_symbolic)
