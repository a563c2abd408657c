#include "common/unsaved.h"

#include "common/path.h"

#include <errno.h>

static const UnsavedFiles *in_use;

void unsaved_use(const UnsavedFiles *files)
{
    in_use = files;
}

const UnsavedFiles *unsaved_in_use(void)
{
    return in_use;
}

const UnsavedFile *unsaved_find(const char *path)
{
    if (!in_use || in_use->count == 0)
        return NULL;
    int cause = errno;
    bool exists = path_exists(path);
    const UnsavedFile *found = NULL;
    list_each (const UnsavedFile, file, in_use)
        if (!found &&
            (exists ? path_is_same_file(path, file->path) : string_equal(path, file->path)))
            found = file;
    errno = cause;
    return found;
}
