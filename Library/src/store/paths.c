#include "store/paths.h"

#include "base/numbers.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define COARSEST_TICK_SECONDS 1

const char *absolute_path(arena *memory, const char *path)
{
    char folder[PATH_MAX] = ".";
    if (path[0] == '/')
        return arena_format(memory, "%s", path);
    return arena_format(memory, "%s/%s", getcwd(folder, sizeof folder) ? folder : ".", path);
}

bool path_is_folder(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

hblock_status refuse_special_file(const char *path, hblock_error *error)
{
    struct stat found;
    if (stat(path, &found) != 0 || S_ISREG(found.st_mode) || S_ISDIR(found.st_mode))
        return HBLOCK_OK;
    return FAIL(error, HBLOCK_ERROR_FILE, "%s: this is a pipe or device, not a regular file", path);
}

int64_t file_size(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 ? found.st_size : 0;
}

/* A new file may get the number of a deleted one, so its birth counts too. */
file_stamp stamp_of(const char *path)
{
    struct statx found;
    if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME | STATX_MTIME | STATX_CTIME | STATX_SIZE,
              &found) != 0)
        return (file_stamp){0};
    const int64_t birth[] = {found.stx_btime.tv_sec, found.stx_btime.tv_nsec};
    file_stamp stamp = {
        .identity = hash_numbers(found.stx_ino, birth, found.stx_mask & STATX_BTIME ? 2 : 0),
        .modified = hash_number(found.stx_mtime.tv_nsec, found.stx_mtime.tv_sec)};
    const int64_t state[] = {(int64_t)stamp.identity, (int64_t)found.stx_size,
                             found.stx_ctime.tv_sec, found.stx_ctime.tv_nsec};
    if (found.stx_mtime.tv_sec < time(NULL) - COARSEST_TICK_SECONDS)
        stamp.version = hash_numbers(stamp.modified, state, COUNT_OF(state));
    return stamp;
}

/* Some network file systems renumber a file that has not changed. */
bool was_replaced(file_stamp before, file_stamp now)
{
    return now.identity && now.identity != before.identity && now.modified != before.modified;
}

bool path_exists(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0;
}

hblock_status remove_file(const char *path, hblock_error *error)
{
    return unlink(path) != 0 && errno != ENOENT ? FAIL_ERRNO(error, path, "remove the file")
                                                : HBLOCK_OK;
}

hblock_status rename_file(const char *from, const char *to, hblock_error *error)
{
    return rename(from, to) != 0 ? FAIL_ERRNO(error, to, "name the file") : HBLOCK_OK;
}

void explain_errno(hblock_error *error, const char *path, const char *action)
{
    error_set(error, HBLOCK_ERROR_FILE, "%s: cannot %s: %s", path, action, strerror(errno));
}

static const char *base_name(const char *run)
{
    return strrchr(run, '/') + 1;
}

static const char *extension(const char *run)
{
    const char *dot = strrchr(base_name(run), '.');
    return dot ? dot : run + strlen(run);
}

file_name run_step_file(const char *run, int64_t number)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%.*s_%06" PRId64 "%s", (int)(extension(run) - run), run,
             number, extension(run));
    return name;
}

file_name run_marker(const char *run)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%.*s.done", (int)(extension(run) - run), run);
    return name;
}

/* Negative unless the run's writer would give a step just this name. */
static int64_t number_in(const char *run, const char *name)
{
    const size_t stem = (size_t)(extension(run) - base_name(run));
    if (strlen(name) <= stem)
        return -1;
    const int64_t number = strtoll(name + stem + 1, NULL, 10);
    const file_name wanted = run_step_file(run, number);
    return number < INT64_MAX && strcmp(base_name(wanted.text), name) == 0 ? number : -1;
}

hblock_status run_survey(const char *run, int64_t from, bool removing, number_range *found,
                         hblock_error *error)
{
    *found = (number_range){-1, -1};
    file_name folder;
    snprintf(folder.text, sizeof folder.text, "%.*s", (int)(base_name(run) - run), run);
    DIR *listing = opendir(folder.text);
    if (!listing)
        return FAIL_ERRNO(error, run, "list its folder");
    hblock_status status = HBLOCK_OK;
    for (const struct dirent *entry; status == HBLOCK_OK && (entry = readdir(listing));) {
        const int64_t number = number_in(run, entry->d_name);
        if (number < from)
            continue;
        found->lowest = found->lowest < 0 ? number : min64(found->lowest, number);
        found->highest = max64(found->highest, number);
        if (removing && unlinkat(dirfd(listing), entry->d_name, 0) != 0)
            status = FAIL_ERRNO(error, run, "remove an old step");
    }
    closedir(listing);
    return status;
}

bool find_file_number(const char *path, file_number *found)
{
    const char *name = strrchr(path, '/') ? base_name(path) : path, *end = strrchr(name, '.');
    if (!end || !isalpha((unsigned char)end[1]))
        end = name + strlen(name);
    while (end > name && !isdigit((unsigned char)end[-1]))
        end--;
    const char *start = end;
    while (start > name && isdigit((unsigned char)start[-1]))
        start--;
    *found = (file_number){(size_t)(start - path), (size_t)(end - start), strtoll(start, NULL, 10)};
    return found->length > 0 && found->length < 18;
}

bool differ_in_file_number(const char *a, const char *b)
{
    file_number in_a, in_b;
    return find_file_number(a, &in_a) && find_file_number(b, &in_b) && in_a.start == in_b.start &&
           memcmp(a, b, in_a.start) == 0 &&
           strcmp(a + in_a.start + in_a.length, b + in_b.start + in_b.length) == 0;
}

hblock_status sync_file(const char *path, hblock_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    /* Some file systems cannot sync a folder. */
    const bool has_failed = descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL);
    const hblock_status status = has_failed ? FAIL_ERRNO(error, path, "sync") : HBLOCK_OK;
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

hblock_status sync_folder_of(const char *path, hblock_error *error)
{
    file_name copy;
    snprintf(copy.text, sizeof copy.text, "%s", path);
    return sync_file(dirname(copy.text), error);
}
