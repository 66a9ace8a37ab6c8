#include "store/hdf5/journal.h"

#include "base/numbers.h"
#include "store/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOURNAL_MARK "HBlkUndo"

typedef struct {
    int64_t address, size;
    char bytes[]; /* Padded to a multiple of 8. */
} patch;

/* It follows the patches, and ends the file. */
typedef struct {
    int64_t start, checksum;
    char mark[8];
} trailer;

static size_t patch_bytes(int64_t size)
{
    return sizeof(patch) + ((size_t)size + 7) / 8 * 8;
}

/* Give NULL for the first. */
static patch *next_patch(const patches *all, const patch *last)
{
    const size_t at =
        last ? (size_t)((const char *)last - all->records) + patch_bytes(last->size) : 0;
    return at + sizeof(patch) <= all->bytes ? (patch *)(all->records + at) : NULL;
}

/* Returns the number of bytes that the two ranges share. */
static int64_t copy_overlap(char *to, int64_t to_address, int64_t to_size, const char *from,
                            int64_t from_address, int64_t from_size)
{
    const int64_t first = max64(to_address, from_address),
                  size = min64(to_address + to_size, from_address + from_size) - first;
    if (size > 0)
        memcpy(to + (first - to_address), from + (first - from_address), (size_t)size);
    return size;
}

bool patches_put(patches *all, int64_t address, const void *data, size_t size)
{
    bool is_held = size == 0;
    for (patch *one = NULL; (one = next_patch(all, one));)
        is_held |= copy_overlap(one->bytes, one->address, one->size, data, address,
                                (int64_t)size) == (int64_t)size;
    if (is_held)
        return true;
    const size_t more = patch_bytes((int64_t)size);
    char *grown = realloc(all->records, all->bytes + more);
    if (!grown)
        return false;
    patch *added = memset(grown + all->bytes, 0, more);
    *added = (patch){address, (int64_t)size};
    memcpy(added->bytes, data, size);
    *all = (patches){grown, all->bytes + more};
    return true;
}

void patches_cover(const patches *all, int64_t address, void *data, size_t size)
{
    for (const patch *one = NULL; (one = next_patch(all, one));)
        copy_overlap(data, address, (int64_t)size, one->bytes, one->address, one->size);
}

void patches_clear(patches *all)
{
    free(all->records);
    *all = (patches){0};
}

bool read_fully(int descriptor, int64_t address, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        char *rest = (char *)data + done;
        const ssize_t got = pread(descriptor, rest, size - done, address + (int64_t)done);
        if (got < 0 && errno != EINTR)
            return false;
        if (got == 0)
            memset(rest, 0, size - done);
        done = got ? done + (size_t)max64(got, 0) : size;
    }
    return true;
}

bool write_fully(int descriptor, int64_t address, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t put =
            pwrite(descriptor, (const char *)data + done, size - done, address + (int64_t)done);
        if (put < 0 && errno != EINTR)
            return false;
        done += (size_t)max64(put, 0);
    }
    return true;
}

static bool is_sound(const patches *old, trailer end)
{
    for (const patch *one = NULL; (one = next_patch(old, one));)
        if (one->size < 0 || one->size > old->records + old->bytes - one->bytes ||
            one->address < 0 || one->address > end.start - one->size)
            return false;
    return libdeflate_crc32(0, old->records, old->bytes) == end.checksum;
}

/* One that is not whole counts as none, since nothing is changed before it is. */
static bool load(int descriptor, patches *old, trailer *end)
{
    struct stat found;
    *old = (patches){0};
    if (fstat(descriptor, &found) != 0)
        return false;
    const int64_t last = found.st_size - (int64_t)sizeof *end;
    if (!read_fully(descriptor, max64(last, 0), end, sizeof *end))
        return false;
    if (memcmp(end->mark, JOURNAL_MARK, sizeof end->mark) != 0 || end->start < 0 ||
        end->start >= last || last - end->start > GIB)
        return true;
    const size_t bytes = (size_t)(last - end->start);
    *old = (patches){malloc(bytes), bytes};
    const bool is_read = old->records && read_fully(descriptor, end->start, old->records, bytes);
    if (!is_read || !is_sound(old, *end))
        patches_clear(old);
    return is_read;
}

bool journal_load(int descriptor, patches *old)
{
    return load(descriptor, old, &(trailer){0});
}

static bool settle(int descriptor, bool syncs)
{
    return !syncs || fsync(descriptor) == 0 || errno == EINVAL;
}

static bool apply(int descriptor, const patches *all, bool syncs)
{
    for (const patch *one = NULL; (one = next_patch(all, one));)
        if (!write_fully(descriptor, one->address, one->bytes, (size_t)one->size))
            return false;
    return settle(descriptor, syncs);
}

/* `old` has room for the changes and a trailer. */
static bool commit(int descriptor, const patches *changes, patches old, bool syncs)
{
    struct stat found;
    if (!old.records || fstat(descriptor, &found) != 0)
        return false;
    memcpy(old.records, changes->records, old.bytes);
    for (patch *one = NULL; (one = next_patch(&old, one));)
        if (!read_fully(descriptor, one->address, one->bytes, (size_t)one->size))
            return false;
    trailer end = {found.st_size, libdeflate_crc32(0, old.records, old.bytes), {0}};
    memcpy(end.mark, JOURNAL_MARK, sizeof end.mark);
    memcpy(old.records + old.bytes, &end, sizeof end);
    const size_t size = old.bytes + sizeof end;
    if (!write_fully(descriptor, end.start, old.records, size) || !settle(descriptor, syncs) ||
        !apply(descriptor, changes, syncs) || ftruncate(descriptor, end.start) != 0)
        return false;
    if (settle(descriptor, syncs))
        return true;
    const int fault = errno; /* What is reported as failed must be undone. */
    write_fully(descriptor, end.start, old.records, size);
    errno = fault;
    return false;
}

hblock_status journal_commit(const char *path, const patches *changes, bool syncs,
                             hblock_error *error)
{
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, path, "open the file for writing");
    const patches old = {malloc(changes->bytes + sizeof(trailer)), changes->bytes};
    const hblock_status status =
        commit(descriptor, changes, old, syncs) ? HBLOCK_OK : FAIL_ERRNO(error, path, "write");
    free(old.records);
    close(descriptor); /* On NFS, cutting the file has already sent all that was written. */
    return status;
}

hblock_status journal_roll_back(const char *path, hblock_error *error)
{
    const int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_ERRNO(error, path, "open the file for writing");
    patches old;
    trailer end;
    const bool is_undone =
        load(descriptor, &old, &end) &&
        (!old.bytes || (apply(descriptor, &old, true) && ftruncate(descriptor, end.start) == 0));
    const hblock_status status =
        is_undone ? HBLOCK_OK : FAIL_ERRNO(error, path, "undo an unfinished step");
    patches_clear(&old);
    close(descriptor);
    return status;
}
