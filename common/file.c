#include "common/file.h"

#include "common/text.h"
#include "common/unsaved.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FileContents too_large(Arena *arena, size_t size, size_t limit)
{
    return (FileContents){
        .error = string_format(arena, "%zu bytes is over the limit of %zu", size, limit)};
}

static FileContents read_open_file(Arena *arena, int descriptor, size_t limit)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return (FileContents){.error = strerror(errno)};
    if (!S_ISREG(status.st_mode))
        return (FileContents){.error = "not a regular file"};
    size_t size = (size_t)status.st_size;
    if (size > limit)
        return too_large(arena, size, limit);
    FileContents contents = {.bytes = arena_array(arena, char, size + 1)};
    while (contents.size < size) {
        ssize_t count = read(descriptor, contents.bytes + contents.size, size - contents.size);
        if (count == 0)
            break;
        if (count > 0)
            contents.size += (size_t)count;
        else if (errno != EINTR)
            return (FileContents){.error = strerror(errno)};
    }
    return contents;
}

FileContents file_read(Arena *arena, const char *path, size_t limit)
{
    const UnsavedFile *unsaved = unsaved_find(path);
    if (unsaved && unsaved->size > limit)
        return too_large(arena, unsaved->size, limit);
    if (unsaved)
        return (FileContents){arena_copy(arena, unsaved->bytes, unsaved->size + 1),
                              .size = unsaved->size};
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return (FileContents){.error = strerror(errno)};
    FileContents contents = read_open_file(arena, descriptor, limit);
    close(descriptor);
    return contents;
}

// Takes NULL for a stream that did not open. Closes any other.
static bool write_and_close(FILE *stream, const char *bytes, size_t size)
{
    bool is_written = stream && (size == 0 || fwrite(bytes, size, 1, stream) == 1);
    return stream && fclose(stream) == 0 && is_written;
}

static bool inherit_access(int descriptor, const char *path)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return true;
    bool same_owner = fchown(descriptor, old.st_uid, old.st_gid) == 0;
    return fchmod(descriptor, old.st_mode & (same_owner ? 07777 : 0777)) == 0;
}

sigset_t signals_defer(void)
{
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask);
    return mask;
}

void signals_resume(const sigset_t *mask)
{
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

static bool write_and_rename(const char *path, const char *bytes, size_t size)
{
    char temporary[PATH_MAX];
    if (snprintf(temporary, sizeof temporary, "%s.%d.tmp", path, getpid()) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    unlink(temporary); // a killed process with the same pid may have left one
    FILE *stream = fopen(temporary, "wxe");
    if (!stream)
        return false;
    bool has_access = inherit_access(fileno(stream), path);
    if (write_and_close(stream, bytes, has_access ? size : 0) && has_access &&
        rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool file_replace(const char *path, const char *bytes, size_t size)
{
    sigset_t mask = signals_defer();
    bool is_replaced = write_and_rename(path, bytes, size);
    signals_resume(&mask);
    return is_replaced;
}

bool file_write(const char *path, const char *bytes, size_t size)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode)) {
        char real[PATH_MAX];
        return file_replace(realpath(path, real) ? real : path, bytes, size);
    }
    return write_and_close(fopen(path, "we"), bytes, size);
}

struct timespec file_time_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

int compare_times(struct timespec a, struct timespec b)
{
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

bool file_changed_before(struct timespec stamp, struct timespec time)
{
    if (stamp.tv_nsec == 0) // the file system may keep only whole seconds
        time.tv_nsec = 0;
    return compare_times(stamp, time) < 0;
}
