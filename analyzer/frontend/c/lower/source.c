// Positions in the source, its text, and where clang found errors.
#include "analyzer/frontend/c/lower/call.h"

#include "common/file.h"

#include <string.h>

enum { MAX_HEADER_BYTES = 64 << 20 };

// Asking clang for a file of the precompiled header makes it load all of that header's locations.
static void read_text(Unit *unit, CXFile handle, FileText *file)
{
    const char *built_in = table_get(unit->libraries.built_in, file->path);
    if (built_in) {
        file->bytes = built_in;
        file->size = strlen(built_in);
    } else if (strings_contain(&unit->libraries.on_disk, file->path)) {
        FileContents contents = file_read(unit->scratch, file->path, MAX_HEADER_BYTES);
        file->bytes = contents.bytes;
        file->size = contents.size;
    } else {
        file->bytes = clang_getFileContents(unit->source, handle, &file->size);
    }
}

static FileText *file_of(Unit *unit, CXFile handle)
{
    if (!handle)
        return NULL;
    FileText *file = table_find(&unit->files, &handle, sizeof handle);
    if (!file) {
        file = arena_new(unit->scratch, FileText,
                         .path = take_string(unit->arena, clang_getFileName(handle)));
        read_text(unit, handle, file);
        table_insert(&unit->files, &handle, sizeof handle, file);
    }
    return file->bytes ? file : NULL;
}

// Clang would find the column by walking back to the start of the line, however long that is.
static Location location_in(Unit *unit, FileText *file, uint32_t offset)
{
    if (!file->lines)
        file->lines = source_text_from(unit->scratch, file->bytes, file->size);
    return source_text_locate(file->lines, file->path, offset, 0);
}

Location location_at(Unit *unit, CXSourceLocation where, const FileText **file)
{
    CXFile handle;
    unsigned offset;
    clang_getFileLocation(where, &handle, NULL, NULL, &offset);
    FileText *found = file_of(unit, handle);
    *file = found && offset <= found->size ? found : NULL;
    if (!*file)
        return (Location){0};
    const char *text = found->bytes + offset;
    Location location = location_in(unit, found, offset);
    location.length = (uint32_t)(token_end(text) - text);
    return location;
}

Location lower_location(Lowerer *l, CXCursor cursor)
{
    const FileText *file;
    return location_at(l->unit, clang_getCursorLocation(cursor), &file);
}

Location extent_of(Unit *unit, CXCursor cursor, const FileText **file)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    CXFile first, last;
    unsigned start, end;
    clang_getExpansionLocation(clang_getRangeStart(range), &first, NULL, NULL, &start);
    clang_getExpansionLocation(clang_getRangeEnd(range), &last, NULL, NULL, &end);
    FileText *found = file_of(unit, first);
    *file = found;
    if (!found)
        return (Location){0};
    Location location = location_in(unit, found, start);
    if (first == last && end > location.offset && end <= (*file)->size)
        location.length = end - location.offset;
    return location;
}

const char *spelled_at(Unit *unit, CXSourceLocation where, const FileText **file)
{
    CXFile handle;
    unsigned offset;
    clang_getSpellingLocation(where, &handle, NULL, NULL, &offset);
    *file = file_of(unit, handle);
    return *file && offset <= (*file)->size ? skip_blanks((*file)->bytes + offset) : "";
}

const char *spelled_text(Lowerer *l, CXCursor cursor)
{
    const FileText *file;
    return spelled_at(l->unit, start_of(cursor), &file);
}

static bool is_on_pragma_line(const FileText *file, uint32_t offset)
{
    const char *line = file->bytes + offset;
    for (int room = 1000; room && line > file->bytes && line[-1] != '\n'; room--)
        line--;
    line = skip_blanks(line);
    return *line == '#' && is_word(next_token(line), "pragma");
}

void note_errors(Unit *unit)
{
    LIST(FileText *) files = {0};
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(unit->source);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(diagnostics); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(diagnostics, i);
        CXFile handle = NULL;
        unsigned offset = 0;
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &handle, NULL, NULL,
                                       &offset);
        clang_disposeDiagnostic(diagnostic);
        FileText *file = file_of(unit, handle);
        if (!file || offset > file->size || is_on_pragma_line(file, offset))
            continue;
        if (!file->errors.count)
            list_push(unit->scratch, &files, file);
        list_push(unit->scratch, &file->errors, offset);
    }
    list_each (FileText *, file, &files)
        list_sort(&(*file)->errors, compare_uint32s);
}

bool has_error(const FileText *file, uint32_t from, uint32_t to)
{
    if (!file)
        return false;
    size_t low = 0, high = file->errors.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (file->errors.items[middle] < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low < file->errors.count && file->errors.items[low] < to;
}
