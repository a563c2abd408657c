// Reads a `library` entry, which gives a library's prefix, headers, handle and status.
#include "rules/generator/model.h"

#include <string.h>

Api take_api(TokenLine *line)
{
    static const char *const words[] = {
        [API_V2] = "v2", [API_LEGACY] = "legacy", [API_XT] = "xt", [API_LT] = "lt"};
    return (Api)expect_choice(line, words, LENGTH(words), "an API");
}

const char *api_prefix(Api api)
{
    const LibraryDraft *library = model.library;
    if (!library->apis[api].prefix)
        fail(&(TokenLine){.file = library->file}, "%s lacks an `api` line", library->record.name);
    return library->apis[api].prefix;
}

HeaderDraft *api_header(const CheckedLibrary *library, Api api)
{
    const LibraryDraft *draft = (const LibraryDraft *)library;
    list_each (HeaderDraft, header, &model.headers)
        if (string_equal(header->name, draft->apis[api].header))
            return header;
    fail(&(TokenLine){.file = draft->file}, "no entry declares the header of an API");
}

const char *respelled(const char *text)
{
    list_each (const TextSwap, each, &model.library->swaps) {
        Text out = {.arena = arena};
        for (const char *at; (at = strstr(text, each->from)); text = at + strlen(each->from))
            text_printf(&out, "%.*s%s", (int)(at - text), text, each->to);
        text_add(&out, text);
        text = text_string(&out);
    }
    return text;
}

static void read_property(LibraryDraft *library, TokenLine *line)
{
    static const char *const places[] = {
        [PLACE_DEVICE] = "device", [PLACE_HOST] = "host", [PLACE_ANYWHERE] = "anywhere"};
    static const char *const words[] = {"stem",    "include",        "handle",
                                        "modules", "shared_objects", "query"};
    CheckedLibrary *record = &library->record;
    const char **strings[] = {&record->stem,    &record->header,         &library->handle_type,
                              &record->modules, &record->shared_objects, &library->query_suffix};
    int string = take_choice(line, words, LENGTH(words));
    if (string >= 0) {
        *strings[string] = take_string(line);
    } else if (take_if(line, "api")) {
        Api api = take_api(line);
        library->apis[api].prefix = take_string(line);
        library->apis[api].header = take_string(line);
    } else if (take_if(line, "status")) {
        record->status_type = take_string(line);
        expect(line, "invalid");
        record->invalid_value = (int)take_constant(line);
    } else if (take_if(line, "memory")) {
        library->memory = (Place)expect_choice(line, places, LENGTH(places), "a kind of memory");
    } else if (take_if(line, "spell")) {
        TextSwap swap = {.from = take_string(line)};
        swap.to = take_string(line);
        if (!*swap.from)
            fail(line, "there is nothing to respell");
        list_push(arena, &library->swaps, swap);
    } else {
        record->may_take_zero_ld = take_if(line, "zero_ld");
    }
    expect_end(line);
}

// "library" NAME [ "base" ], then its properties
void define_library(const ContractEntry *entry)
{
    TokenLine head = entry->head;
    LibraryDraft *library =
        arena_new(arena, LibraryDraft, {take_string(&head), .modules = "", .shared_objects = ""},
                  .file = head.file, .query_suffix = "");
    list_each (TokenLine, line, &entry->body)
        read_property(library, line);
    const CheckedLibrary *record = &library->record;
    if (!record->stem || !record->header || !record->status_type || !library->handle_type)
        fail(&head, "a library needs `stem`, `include`, `handle` and `status`");
    list_push(arena, &model.libraries, library);
    if (take_if(&head, "base")) {
        model.libraries.items[model.libraries.count - 1] = model.libraries.items[0];
        model.libraries.items[0] = library;
    }
    expect_end(&head);
}
