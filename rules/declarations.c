#include "rules/declarations.h"

#include "common/text.h"

const char *declared_header_text(const char *name)
{
    for (size_t i = 0; i < declared_header_count; i++)
        if (string_equal(declared_headers[i].name, name))
            return declared_headers[i].text;
    return NULL;
}
