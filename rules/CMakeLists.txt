add_stage(tidy_rules USES tidy_common)

file(GLOB pages CONFIGURE_DEPENDS pages/*.md)
embed_files(tidy_rules rule_pages FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/pages" FILES ${pages})
