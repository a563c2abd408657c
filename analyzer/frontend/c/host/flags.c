#include "analyzer/frontend/c/host/flags.h"

#include "analyzer/frontend/c/host/models.h"
#include "common/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A library's headers are not the project's, whichever flag names them.
static void add_folder(Arena *arena, Flags *flags, const char *folder, bool is_system)
{
    char real[PATH_MAX];
    if (!realpath(folder, real))
        real[0] = 0;
    if (word_is_among(real, "/usr/include /usr/local/include"))
        return;
    if (flags->toolkit.root && !string_equal(flags->toolkit.root, "/usr")) {
        char include[PATH_MAX];
        if (realpath(flags->toolkit.include, include) &&
            (string_equal(real, include) ||
             string_equal(real, string_format(arena, "%s/cccl", include))))
            return;
    }
    if (is_system || word_is_among(real, "/usr/include/* /usr/local/include/*") ||
        toolkit_has_headers(arena, folder) || folder_is_of_torch(arena, folder))
        list_push(arena, &flags->system_folders, folder);
    else
        list_push(arena, &flags->project_folders, folder);
}

static const char *named_toolkit(Arena *arena, const CompileFlags *given)
{
    const StringList lists[] = {given->folders, given->system_folders};
    for (size_t i = 0; i < LENGTH(lists) && !given->toolkit; i++)
        list_each (const char *const, folder, &lists[i])
            if (toolkit_has_headers(arena, *folder))
                return string_format(arena, "%s/..", *folder);
    return given->toolkit;
}

// A standard up to C17 or C++17 is read as gnu17 or gnu++17, which accepts nearly all older code
// and which today's library headers need.
static void set_standard(Arena *arena, Flags *flags, const char *standard)
{
    const char *year = standard + strcspn(standard, "0123456789");
    if (strstr(standard, "++")) {
        if (word_is_among(year, "20 2a 23 2b 26 2c"))
            flags->cxx_standard = string_format(arena, "-std=gnu++%s", year);
    } else if (word_is_among(year, "23 2x 2y")) {
        flags->c_standard = string_format(arena, "-std=gnu%s", year);
    }
}

Flags flags_for_clang(Arena *arena, const CompileFlags *given)
{
    Flags flags = {.quote_folders = given->quote_folders,
                   .compiler_macros = given->compiler_macros,
                   .forced_includes = given->forced_includes,
                   .toolkit = toolkit_find(arena, named_toolkit(arena, given))};
    list_each (const char *const, folder, &given->folders)
        add_folder(arena, &flags, *folder, false);
    list_each (const char *const, folder, &given->system_folders)
        add_folder(arena, &flags, *folder, true);
    // An assertion says what the author relies on, in a release build too.
    list_each (const char *const, macro, &given->macros)
        if (!word_is_among(*macro, "-DNDEBUG -DNDEBUG=*"))
            list_push(arena, &flags.macros, *macro);
    if (given->standard)
        set_standard(arena, &flags, given->standard);
    return flags;
}
