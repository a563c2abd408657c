// Writes the stand-in headers, as the strings that rules/declarations.h declares.
#include "rules/generator/model.h"

#include <string.h>

static const char *prototype(const Routine *routine, const char *compute_type)
{
    Text text = {.arena = arena};
    text_printf(&text, "%s %s(", routine->c_result, routine->symbol);
    for (ParamIndex i = 0; i < routine->arity; i++) {
        const Param *param = &routine->params[i];
        bool is_replaced = compute_type && param->role == ROLE_COMPUTE_TYPE;
        text_printf(&text, "%s%s %s", i ? ", " : "", is_replaced ? compute_type : param->c_type,
                    param->name);
    }
    text_add(&text, ");\n");
    return text_string(&text);
}

// The routines that predate CUDA 11 have a C++ overload with a cudaDataType as the compute type.
static bool has_overload(const Routine *routine)
{
    const Param *last = &routine->params[routine->arity - 1];
    return routine->library == &model.libraries.items[0]->record && routine->api == API_V2 &&
           last->role == ROLE_ALGORITHM && !string_ends_with(routine->symbol, "_64");
}

static void add_prototypes(Text *out, const Routine *routine)
{
    const char *plain = prototype(routine, NULL);
    if (strstr(plain, "__half") || strstr(plain, "__nv_bfloat16"))
        text_printf(out, "#ifdef __cplusplus\n%s#endif\n", plain);
    else
        text_add(out, plain);
    if (has_overload(routine))
        text_printf(out, "#ifdef __cplusplus\nextern \"C++\" %s#endif\n",
                    prototype(routine, "cudaDataType"));
}

static const char *header_text(const HeaderDraft *header)
{
    Text text = {.arena = arena};
    text_printf(&text, "#pragma once\n%s#ifdef __cplusplus\nextern \"C\" {\n#endif\n%s",
                text_string(&header->includes), text_string(&header->declarations));
    list_each (const Routine, routine, &model.routines) {
        if (api_header(routine->library, routine->api) == header)
            add_prototypes(&text, routine);
        if (string_equal(header->name, routine->library->header) &&
            api_header(routine->library, routine->api) != header &&
            !string_equal(routine->spelling, routine->symbol))
            text_printf(&text, "#define %s %s\n", routine->spelling, routine->symbol);
    }
    text_add(&text, "#ifdef __cplusplus\n}\n#endif\n");
    return text_string(&text);
}

static void write_literal(FILE *out, const char *text)
{
    fputs("\n     \"", out);
    for (; *text; text++)
        if (*text == '\n')
            fputs("\\n\"\n     \"", out);
        else
            fprintf(out, *text == '"' ? "\\%c" : "%c", *text);
    fputc('"', out);
}

void emit_headers(FILE *out)
{
    fputs("#include \"rules/declarations.h\"\nconst EmbeddedFile declared_headers[] = {\n", out);
    list_each (const HeaderDraft, header, &model.headers) {
        const char *text = header_text(header);
        fprintf(out, "    {\"%s\",", header->name);
        write_literal(out, text);
        fprintf(out, ", %zu},\n", strlen(text));
    }
    fputs("    {0},\n};\n", out);
}
