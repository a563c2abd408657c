// Text as HTML.
#pragma once

#include "common/text.h"

// Any bytes, as nothing but text.
void html_add_text(Text *out, const char *string);

// The same, with what stands between backticks as code.
void html_add_message(Text *out, const char *message);

// The Markdown of the rules' pages: headings, paragraphs and fenced code. The title is left out.
void html_add_page(Text *out, const char *markdown);
