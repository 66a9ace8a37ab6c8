/*
 * If the ranks do not all see the same files, each goes on alone. A run is scanned in three rounds:
 * the files that the user named, the other tiles of their sets, and the files that their sidecars
 * refer to. Each round has these steps:
 *
 * 1. Deal the files round the ranks. A rank scans each of its files, unless an earlier scan still
 *    holds, and reads the small datasets that describe it.
 * 2. Each rank packs what it has found into its own parts of one buffer, and the ranks merge their
 *    buffers.
 * 3. Each rank unpacks the files of the others.
 */
#include "run/scan.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/collective.h"
#include "base/comm.h"
#include "base/error.h"
#include "base/numbers.h"
#include "catalog/catalog.h"
#include "run/run_names.h"
#include "store/scan_wire.h"

/* What a file's rank reports in place of the size of its message. */
enum { UNCHANGED = -1, TOO_LARGE = -2 };

typedef struct {
    const hblock_comm *comm;
    hblock_texts paths;
    scanned_run run;
    table earlier_by_path;
    arena memory;
    trial trials;

    /* These belong to the round under way. */
    wanted_files wanted;
    scanned_run files;      /* The end of the run. */
    scanned_file **earlier; /* For each file, its earlier scan or NULL. */
    int64_t *sizes;
} run_scan;

static bool is_mine(const run_scan *s, size_t index)
{
    return index % (size_t)hblock_comm_size(s->comm) == (size_t)hblock_comm_rank(s->comm);
}

static hblock_status scan_one(run_scan *s, size_t index, hblock_error *error)
{
    scanned_file *file = &s->files.items[index];
    const wanted_file *wanted = &s->wanted.items[index];
    s->trials.lists = (hblock_texts){wanted->lists.items, wanted->lists.count};
    TRY(catalog_scan(file, &s->trials, hblock_comm_size(s->comm) > 1 || s->run.count > 1, error));
    if (file->root && file == s->run.items && strcmp(file->driver->name, XDMF_NAME) != 0)
        file->sidecar = find_sidecar(&file->results->memory, file->path);
    return HBLOCK_OK;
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
        TRY(scan_one(s, i, error));
        wire line = {.direction = WIRE_MEASURE};
        if (hblock_comm_size(s->comm) > 1)
            wire_scan(&line, file);
        s->sizes[i] = line.used > MAX_WIRE_BYTES ? TOO_LARGE : (int64_t)line.used;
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
            file->role = fresh.role;
        } else if (!is_mine(s, i) && s->sizes[i] == TOO_LARGE) {
            TRY(scan_one(s, i, error));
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

static void forget_unshared_scans(run_scan *s)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < s->files.count; i++)
        hash = hash_number(
            hash, s->earlier[i] && s->earlier[i]->root ? (int64_t)s->earlier[i]->stamp.version : 0);
    if (comm_require_same(s->comm, hash, "", NULL) != HBLOCK_OK)
        memset(s->earlier, 0, s->files.count * sizeof(scanned_file *));
}

/* A path that is listed twice gets the earlier scan only the first time. */
static hblock_status name_files(run_scan *s, file_role role, hblock_error *error)
{
    const size_t count = s->wanted.count;
    scanned_file *items = realloc(s->run.items, (s->run.count + count) * sizeof *items);
    s->run.items = items ? items : s->run.items;
    s->sizes = ARENA_NEW(&s->memory, int64_t, count);
    s->earlier = ARENA_NEW(&s->memory, scanned_file *, count);
    if (!items || !s->sizes || !s->earlier)
        return FAIL_MEMORY(error);
    s->files = (scanned_run){items + s->run.count, count};
    for (size_t i = 0; i < count; i++) {
        scanned_file *file = &items[s->run.count++];
        TRY(scanned_file_create(s->wanted.items[i].path, file, error));
        file->role = role;
        file->driver = s->wanted.items[i].driver;
        scanned_file *earlier = table_find(&s->earlier_by_path, file->path);
        if (earlier && earlier->role == role &&
            (!file->driver || file->driver == earlier->driver) && earlier->results) {
            s->earlier[i] = earlier;
            void **slot = table_slot(&s->memory, &s->earlier_by_path, earlier->path);
            if (!slot)
                return FAIL_MEMORY(error);
            *slot = NULL;
        }
    }
    return HBLOCK_OK;
}

static hblock_status scan_round(run_scan *s, file_role role, hblock_error *error)
{
    if (s->wanted.count == 0)
        return HBLOCK_OK;
    TRY(agree(s->comm, name_files(s, role, error), error));
    forget_unshared_scans(s);
    TRY(comm_use_file(s->comm, scan_own_files, s, error));
    TRY(agree(s->comm, share_results(s, error), error));
    s->wanted = (wanted_files){0};
    return HBLOCK_OK;
}

static hblock_status require_one_good_file(const scanned_run *run, hblock_error *error)
{
    for (size_t i = 0; i < run->count; i++)
        if (run->items[i].root)
            return HBLOCK_OK;
    const scanned_file *last = run->count ? &run->items[run->count - 1] : NULL;
    return last ? FAIL(error, last->status, "%s", last->problem)
                : FAIL(error, HBLOCK_ERROR_ARGUMENT, "no file was named");
}

static hblock_status scan_together(void *context, hblock_error *error)
{
    run_scan *s = context;
    TRY(expand_patterns(s->comm, &s->memory, s->paths, &s->wanted, error));
    TRY(scan_round(s, FILE_NAMED, error));
    TRY(require_one_good_file(&s->run, error));
    if (!s->trials.settings->only_named_files)
        TRY(find_siblings(s->comm, &s->memory, &s->run, &s->wanted, error));
    TRY(scan_round(s, FILE_SIBLING, error));
    TRY(agree(s->comm, find_heavy_files(&s->memory, &s->run, &s->wanted, error), error));
    return scan_round(s, FILE_HEAVY, error);
}

static hblock_status prepare(run_scan *s, hblock_texts paths, const scanned_run *earlier,
                             hblock_error *error)
{
    const char **absolute = ARENA_NEW(&s->memory, const char *, paths.count);
    s->paths = (hblock_texts){absolute, paths.count};
    for (size_t i = 0; i < paths.count; i++)
        if (!absolute || !(absolute[i] = strpbrk(paths.items[i], "*?[")
                                             ? paths.items[i]
                                             : absolute_path(&s->memory, paths.items[i])))
            return FAIL_MEMORY(error);
    for (size_t i = 0; i < earlier->count; i++) {
        void **slot = table_slot(&s->memory, &s->earlier_by_path, earlier->items[i].path);
        if (!slot)
            return FAIL_MEMORY(error);
        *slot = &earlier->items[i];
    }
    return HBLOCK_OK;
}

/* Nodes may have copies of their own under the same names. The stamp of the first file shows that,
 * or for a pattern that of its folder. */
static bool see_same_files(const run_scan *s)
{
    file_name first = {"."};
    if (s->paths.count)
        snprintf(first.text, sizeof first.text, "%s", s->paths.items[0]);
    uint64_t hash = stamp_of(first.text).identity;
    if (!hash)
        hash = stamp_of(dirname(first.text)).identity;
    for (size_t i = 0; i < s->paths.count; i++)
        hash = hash_text(hash, s->paths.items[i]);
    return comm_require_same(s->comm, hash, "", NULL) == HBLOCK_OK;
}

hblock_status scan_run(const hblock_comm *comm, hblock_texts paths, const run_settings *settings,
                       scanned_run *run, hblock_error *error)
{
    run_scan s = {comm, .trials.settings = settings};
    hblock_status status = agree(comm, prepare(&s, paths, run, error), error);
    if (status == HBLOCK_OK && (hblock_comm_size(comm) == 1 || see_same_files(&s))) {
        status = scan_together(&s, error);
    } else if (status == HBLOCK_OK) {
        s.comm = NULL;
        status = comm_use_file(comm, scan_together, &s, error);
    }
    trial_end(&s.trials);
    arena_free(&s.memory);
    scanned_run_clear(run);
    *run = s.run;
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
