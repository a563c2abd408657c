#include "analyzer/driver/tree/files.h"

#include "common/decode.h"
#include "rules/libraries.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool is_null_device(const File *file)
{
    return string_equal(file->real, "/dev/null");
}

// The front end reads a stand-in in the place of such a file.
static bool is_of_test_framework(const File *file, FileContents contents)
{
    static const char names[] =
        "catch.hpp catch_amalgamated.* doctest.h gtest.cc gtest.h gtest-all.*";
    return word_is_among(path_name(file->path), names) &&
           !text_mentions_a_library(contents.bytes, contents.size);
}

static void index_file(Tree *tree, File *file)
{
    Arena *scratch = arena_create();
    FileContents contents = file_read(scratch, file->path, SOURCE_SIZE_LIMIT);
    if (contents.bytes)
        contents = source_decode(scratch, contents);
    if (contents.bytes) {
        if (is_of_test_framework(file, contents))
            contents.bytes[0] = '\0';
        file->symbols = index_of(&tree->names, file->index, contents.bytes);
        file->names_cublas = file->symbols.has_commented_call;
    } else {
        file->error = string_copy(tree->arena, contents.error);
        struct stat status;
        file->is_special =
            stat(file->path, &status) == 0 && !S_ISREG(status.st_mode) && !is_null_device(file);
    }
    arena_destroy(scratch);
}

static File *new_file(Tree *tree, const char *path, const char *real)
{
    File *file = arena_new(tree->arena, File, .index = (uint32_t)tree->files.count, .path = path,
                           .real = real);
    file->program = file;
    list_push(tree->arena, &tree->files, file);
    return file;
}

File *file_add(Tree *tree, const char *path, FileId id)
{
    File *file = new_file(tree, path, path_resolved(tree->arena, path));
    table_insert(&tree->by_id, &id, sizeof id, file);
    index_file(tree, file);
    file->resolved = arena_array(tree->arena, Resolved, file->symbols.includes.count);
    return file;
}

File *file_of_flag(Tree *tree, const char *flag)
{
    const char *equals = string_starts_with(flag, "-D") ? strchr(flag, '=') : NULL;
    if (!equals || !equals[1] || isdigit((unsigned char)equals[1]))
        return NULL;
    File *file = table_get(&tree->placeholders, flag);
    if (!file) {
        Text line = {.arena = tree->arena};
        text_printf(&line, "#define %.*s %s", (int)(equals - flag - 2), flag + 2, equals + 1);
        line.length = strcspn(line.bytes, "\r\n"); // as for a compiler
        line.bytes[line.length] = '\0';
        file = new_file(tree, flag, flag);
        file->is_flag = true;
        file->symbols = index_of(&tree->names, file->index, line.bytes);
        table_put(&tree->placeholders, flag, file);
    }
    return file;
}

File *file_in_unreadable_folder(Tree *tree, const char *folder, const char *name)
{
    const char *path = path_join(tree->arena, folder, name);
    if (path_exists(path) || errno != EACCES)
        return NULL;
    File *file = table_get(&tree->placeholders, path);
    if (!file) {
        file = new_file(tree, path, path);
        file->error = string_copy(tree->arena, strerror(EACCES));
        table_put(&tree->placeholders, path, file);
    }
    return file;
}

File *tree_file(Tree *tree, const char *path)
{
    FileId id;
    return path_identify(path, &id) ? table_find(&tree->by_id, &id, sizeof id) : NULL;
}

File *file_at(Tree *tree, const char *path)
{
    File *file = path ? table_get(&tree->by_path, path) : NULL;
    FileId id;
    if (file || !path || !path_identify(path, &id))
        return file;
    file = table_find(&tree->by_id, &id, sizeof id);
    if (!file)
        file = file_add(tree, path_simplified(tree->arena, path), id);
    table_put(&tree->by_path, path, file);
    return file;
}

Language file_language(const File *file)
{
    const Input *input = file->input;
    if (!input->is_header || input->command->has_language)
        return input->language;
    if (file->symbols.looks_like_cuda)
        return LANGUAGE_CUDA;
    return file->symbols.looks_like_cxx && input->language == LANGUAGE_C ? LANGUAGE_CXX
                                                                         : input->language;
}

bool file_is_source(const File *file)
{
    return file->input && !file->input->is_header;
}

bool file_is_counted(const File *file)
{
    if (!file->input)
        return file->error && file->is_in_focus && !is_null_device(file);
    if (file->input->is_context)
        return file->error && file->is_in_focus;
    return !file->input->is_header || file->input->is_named || file->error;
}
