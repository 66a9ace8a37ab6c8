/*
 * A scan of a run has these steps:
 *
 * 1. Make sure that all ranks see the same files. If they do not, each rank goes on alone.
 * 2. Deal the files round the ranks. A rank scans each of its files, unless an earlier scan still
 *    holds, and reads the small datasets that describe it.
 * 3. Each rank packs what it has found into its own parts of one buffer, and the ranks merge their
 *    buffers.
 * 4. Each rank unpacks the files of the others.
 */
#include "read/scan.h"

#include <stdlib.h>
#include <string.h>

#include "base/collective.h"
#include "base/comm.h"
#include "base/error.h"
#include "base/numbers.h"
#include "catalog/catalog.h"
#include "store/scan_wire.h"

/* Links can make a tree far larger in a message than it is in memory. */
#define MAX_PACKED_BYTES GIB

/* What a file's rank reports in place of the size of its message. */
enum { UNCHANGED = -1, TOO_LARGE = -2 };

typedef struct {
    const hblock_comm *comm;
    const hblock_run_options *options;
    scanned_run files;
    arena memory;
    scanned_file **earlier; /* For each file, its earlier scan or NULL. */
    int64_t *sizes;
    trial trials;
} run_scan;

static bool is_mine(const run_scan *s, size_t index)
{
    return index % (size_t)hblock_comm_size(s->comm) == (size_t)hblock_comm_rank(s->comm);
}

/* One bad file, such as the one being written, does not cost the user the rest of a series. */
static hblock_status scan_one(run_scan *s, scanned_file *file, hblock_error *error)
{
    const bool rehearses = hblock_comm_size(s->comm) > 1 || s->files.count > 1;
    store *opened = NULL;
    hblock_error cause;
    file->status =
        scan_file(file, file_has_one_tree, &s->trials, rehearses ? &opened : NULL, &cause);
    if (opened)
        catalog_rehearse(file, &opened, s->options);
    if (file->status == HBLOCK_OK)
        return HBLOCK_OK;
    file->problem = arena_format(&file->results->memory, "%s", cause.message);
    return file->status == HBLOCK_ERROR_MEMORY || !file->problem ? FAIL_MEMORY(error) : HBLOCK_OK;
}

static hblock_status scan_own_files(void *context, hblock_error *error)
{
    run_scan *s = context;
    for (size_t i = 0; i < s->files.count; i++) {
        scanned_file *file = &s->files.items[i];
        if (!is_mine(s, i))
            continue;
        if (s->earlier[i] && scan_is_current(s->earlier[i])) {
            s->sizes[i] = UNCHANGED;
            continue;
        }
        TRY(scan_one(s, file, error));
        wire line = {.direction = WIRE_MEASURE};
        if (hblock_comm_size(s->comm) > 1)
            wire_scan(&line, file);
        s->sizes[i] = line.used > MAX_PACKED_BYTES ? TOO_LARGE : (int64_t)line.used;
    }
    return HBLOCK_OK;
}

static hblock_status take_results(run_scan *s, char *packed, hblock_error *error)
{
    for (size_t i = 0; i < s->files.count; packed += max64(s->sizes[i++], 0)) {
        scanned_file *file = &s->files.items[i];
        if (s->sizes[i] == UNCHANGED) {
            const scanned_file fresh = *file;
            *file = *s->earlier[i];
            *s->earlier[i] = fresh;
        } else if (!is_mine(s, i) && s->sizes[i] == TOO_LARGE) {
            TRY(scan_one(s, file, error));
        } else if (!is_mine(s, i)) {
            wire line = {WIRE_UNPACK, packed, .memory = &file->results->memory};
            wire_scan(&line, file);
            if (line.failed)
                return FAIL_MEMORY(error);
        }
    }
    return HBLOCK_OK;
}

static hblock_status share_results(run_scan *s, hblock_error *error)
{
    TRY(comm_merge(s->comm, s->sizes, s->files.count * sizeof *s->sizes, error));
    size_t bytes = 0;
    for (size_t i = 0; i < s->files.count; i++)
        bytes += (size_t)max64(s->sizes[i], 0);
    wire line = {WIRE_PACK, .data = arena_alloc(&s->memory, bytes, 1)};
    TRY(agree(s->comm, line.data ? HBLOCK_OK : FAIL_MEMORY(error), error));
    for (size_t i = 0; i < s->files.count; i++) {
        if (is_mine(s, i) && s->sizes[i] > 0)
            wire_scan(&line, &s->files.items[i]);
        else
            line.used += (size_t)max64(s->sizes[i], 0);
    }
    TRY(comm_merge(s->comm, line.data, bytes, error));
    return take_results(s, line.data, error);
}

/* A path that is listed twice gets the earlier scan only the first time. */
static hblock_status match_earlier(run_scan *s, const scanned_run *earlier, hblock_error *error)
{
    table by_path = {0};
    for (size_t i = 0; i < earlier->count; i++) {
        void **slot = table_slot(&s->memory, &by_path, earlier->items[i].path);
        if (!slot)
            return FAIL_MEMORY(error);
        *slot = &earlier->items[i];
    }
    for (size_t i = 0; earlier->count && i < s->files.count; i++) {
        void **slot = table_slot(&s->memory, &by_path, s->files.items[i].path);
        if (!slot)
            return FAIL_MEMORY(error);
        s->earlier[i] = *slot;
        *slot = NULL;
    }
    return HBLOCK_OK;
}

static hblock_status name_files(run_scan *s, hblock_texts paths, const scanned_run *earlier,
                                hblock_error *error)
{
    if (paths.count == 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "no file was named");
    s->files.items = calloc(paths.count, sizeof *s->files.items);
    s->sizes = ARENA_NEW(&s->memory, int64_t, paths.count);
    s->earlier = ARENA_NEW(&s->memory, scanned_file *, paths.count);
    if (!s->files.items || !s->sizes || !s->earlier)
        return FAIL_MEMORY(error);
    s->files.count = paths.count;
    for (size_t i = 0; i < paths.count; i++)
        TRY(scanned_file_create(paths.items[i], &s->files.items[i], error));
    return match_earlier(s, earlier, error);
}

/* Nodes may have copies of their own under the same names. The first file's stamp shows that. */
static bool see_same_files(const run_scan *s)
{
    uint64_t hash = stamp_of(s->files.items->path).identity;
    for (size_t i = 0; i < s->files.count; i++)
        hash = hash_text(hash, s->files.items[i].path);
    return comm_require_same(s->comm, hash, "", NULL) == HBLOCK_OK;
}

static void forget_unshared_scans(run_scan *s)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < s->files.count; i++)
        hash = hash_number(
            hash, s->earlier[i] && s->earlier[i]->root ? (int64_t)s->earlier[i]->stamp.version : 0);
    if (comm_require_same(s->comm, hash, "", NULL) != HBLOCK_OK)
        memset(s->earlier, 0, s->files.count * sizeof(scanned_file *));
}

static hblock_status scan_together(void *context, hblock_error *error)
{
    run_scan *s = context;
    forget_unshared_scans(s);
    TRY(comm_use_file(s->comm, scan_own_files, s, error));
    TRY(share_results(s, error));
    for (size_t i = 0; i < s->files.count; i++)
        if (s->files.items[i].root)
            return HBLOCK_OK;
    const scanned_file *last = &s->files.items[s->files.count - 1];
    return FAIL(error, last->status, "%s", last->problem);
}

hblock_status scan_run(const hblock_comm *comm, hblock_texts paths,
                       const hblock_run_options *options, scanned_run *run, hblock_error *error)
{
    run_scan s = {comm, .options = options};
    hblock_status status = agree(comm, name_files(&s, paths, run, error), error);
    if (status == HBLOCK_OK && (hblock_comm_size(comm) == 1 || see_same_files(&s))) {
        status = agree(comm, scan_together(&s, error), error);
    } else if (status == HBLOCK_OK) {
        s.comm = NULL;
        status = comm_use_file(comm, scan_together, &s, error);
    }
    trial_end(&s.trials);
    arena_free(&s.memory);
    scanned_run_clear(run);
    *run = s.files;
    if (status != HBLOCK_OK)
        scanned_run_clear(run);
    return status;
}

void scanned_run_clear(scanned_run *run)
{
    for (size_t i = 0; i < run->count; i++)
        scanned_file_destroy(&run->items[i]);
    free(run->items);
    *run = (scanned_run){0};
}
