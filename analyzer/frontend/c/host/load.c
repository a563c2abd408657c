// Finds the module that links libclang. Loading it costs more than a whole run from the cache.
#include "analyzer/frontend/c/host/clang.h"

#include "analyzer/frontend/c/host/toolkit.h"
#include "common/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// In the build tree, or else where it is installed.
static const char *module_path(Arena *arena)
{
    char program[PATH_MAX];
    const char *slash = realpath("/proc/self/exe", program) ? strrchr(program, '/') : NULL;
    const char *folder = slash ? string_slice(arena, program, (size_t)(slash - program)) : ".";
    const char *built = string_format(arena, "%s/../lib/cublas-tidy-clang.so", folder);
    if (access(built, F_OK) == 0)
        return built;
    return string_format(arena, "%s/../lib/cublas-tidy/cublas-tidy-clang.so", folder);
}

ClangReader clang_load(Arena *arena, const char **error)
{
    void *module = dlopen(module_path(arena), RTLD_LAZY | RTLD_LOCAL);
    void *symbol = module ? dlsym(module, "clang_read") : NULL;
    if (!symbol)
        *error = string_format(arena, "cannot load the C front end, which needs libclang: %s",
                               dlerror());
    return (ClangReader)symbol;
}

static void add_identity(Text *text, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    text_printf(text, "%lld %lld.%ld\n", (long long)status.st_size,
                (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

bool clang_must_use_installed_libraries(void)
{
    return string_equal(getenv("CUBLAS_TIDY_LIBRARIES"), "installed");
}

const char *clang_environment(Arena *arena)
{
    Text text = {.arena = arena};
    add_identity(&text, module_path(arena));
    add_identity(&text, LIBCLANG_LIBRARY);
    const char *toolkit = toolkit_find(arena, NULL).include;
    text_printf(&text, "%s %d\n", toolkit ? toolkit : "", clang_must_use_installed_libraries());
    return text_string(&text);
}
