// Parses one file with the toolkit's headers and lowers it.
#include "analyzer/clang/clang.h"

#include "analyzer/clang/host/toolkit.h"
#include "analyzer/clang/lower/lower.h"
#include "analyzer/clang/text/decode.h"
#include "common/text.h"

#include <string.h>

Lowered clang_read(Arena *arena, const Source *source)
{
    FileContents file = source_decode(arena, file_read(arena, source->path, SOURCE_SIZE_LIMIT));
    if (!file.bytes)
        return (Lowered){.error = file.error};
    Toolkit toolkit = toolkit_find(arena, NULL);
    StringList flags = {0};
    const char *languages[] = {"-xc", "-xc++", "-xcuda"};
    list_push(arena, &flags, languages[source->language]);
    list_push(arena, &flags, "-ferror-limit=0");
    list_push(arena, &flags, "-resource-dir=" LIBCLANG_RESOURCE_DIR);
    if (toolkit.root) {
        list_push(arena, &flags, string_format(arena, "-isystem%s", toolkit.include));
        list_push(arena, &flags, string_format(arena, "-isystem%s/cccl", toolkit.include));
        list_push(arena, &flags, string_format(arena, "--cuda-path=%s", toolkit.root));
    }
    if (source->language == LANGUAGE_CUDA) {
        list_push(arena, &flags, "--cuda-host-only");
        list_push(arena, &flags, "-nocudalib");
    }
    if (toolkit.root && !strstr(file.bytes, "#include")) {
        list_push(arena, &flags, "-includecublas_v2.h");
        list_push(arena, &flags, "-includecuda_runtime.h");
        list_push(arena, &flags, "-includestdio.h");
        list_push(arena, &flags, "-includestdlib.h");
    }
    list_each (const char *, flag, &source->flags)
        list_push(arena, &flags, *flag);

    CXIndex index = clang_createIndex(1, 0);
    CXTranslationUnit parsed = clang_parseTranslationUnit(
        index, source->path, flags.items, (int)flags.count, NULL, 0, CXTranslationUnit_KeepGoing);
    Lowered result = {.error = "libclang could not parse it"};
    if (parsed) {
        result = (Lowered){.unit = arena_new(arena, IrUnit, .path = source->path)};
        list_push(arena, &result.files_read, source->path);
        lower_unit(arena, parsed, NULL, result.unit);
        clang_disposeTranslationUnit(parsed);
    }
    clang_disposeIndex(index);
    return result;
}
