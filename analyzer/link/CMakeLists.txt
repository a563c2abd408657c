add_stage(tidy_link USES tidy_ir)
