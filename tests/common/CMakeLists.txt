add_suite()
