#include "read/changes.h"

#include "base/error.h"
#include "base/numbers.h"
#include "catalog/catalog.h"
#include "catalog/meaning.h"

#include <stdio.h>
#include <string.h>

/* Each rank looks at the stamps of so many linked files for each request, and at no more. */
#define MOST_LINKS 64

typedef struct seen_file {
    const scanned_file *describer, *holder; /* They differ if the first is a sidecar. */
    uint64_t version;
    struct seen_file *previous;
} seen_file;

/* As in a stamp, 0 is a version that cannot be told from others. */
static uint64_t version_of(const catalog_source *source, const char *path, bool as_scanned)
{
    const scanned_file *file = table_find(&source->by_path, path);
    if (as_scanned)
        return file ? file->stamp.version : 0;
    const bool has_index = file && file->driver && file->driver->index_name && path_is_folder(path);
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", path, has_index ? file->driver->index_name : "");
    return stamp_of(name.text).version;
}

static bool follows_links(const scanned_file *file)
{
    return file->root->linked.count <= MOST_LINKS;
}

static uint64_t joint_version(const catalog_source *source, const seen_file *file, bool as_scanned)
{
    const node *root = file->describer->root;
    const hblock_texts others = follows_links(file->describer)
                                    ? (hblock_texts){root->linked.items, root->linked.count}
                                    : (hblock_texts){&file->holder->path, 1};
    uint64_t joint = version_of(source, file->describer->path, as_scanned);
    for (size_t i = 0; joint && i < others.count; i++) {
        const uint64_t own = version_of(source, others.items[i], as_scanned);
        const bool is_unsure = !own && (as_scanned || path_exists(others.items[i]));
        joint = is_unsure ? 0 : hash_number(joint, (int64_t)own) | 1;
    }
    return joint;
}

/* The describer comes first, and a sidecar's heavy files follow. */
static size_t list_files(const catalog_source *source, const seen_file *file, scanned_file files[])
{
    size_t count = 1;
    *files = *file->describer;
    files->role = FILE_NAMED;
    files->keeps_records = true;
    for (size_t f = 0; strcmp(files->driver->name, XDMF_NAME) == 0 && f < source->file_count; f++)
        if (source->files[f].role == FILE_HEAVY)
            files[count++] = source->files[f];
    return count;
}

static hblock_status scan_again(const scanned_file *old, trial *trials, scanned_file *made,
                                hblock_error *error)
{
    TRY(scanned_file_create(old->path, made, error));
    made->role = old->role;
    made->keeps_records = old->keeps_records;
    made->driver = old->role == FILE_HEAVY ? old->driver : NULL;
    TRY(catalog_scan(made, trials, false, error));
    return made->status;
}

static hblock_status compare_scans(seen_files *seen, const catalog_source *source,
                                   const seen_file *file, hblock_error *error)
{
    arena memory = {0};
    scanned_file *old = ARENA_NEW(&memory, scanned_file, 2 * (source->file_count + 1));
    if (!old)
        return FAIL_MEMORY(error);
    const size_t count = list_files(source, file, old);
    scanned_file *fresh = memcpy(old + count, old, count * sizeof *old);
    trial trials = {.settings = &source->settings};
    hblock_status status = HBLOCK_OK;
    for (size_t f = 0; status == HBLOCK_OK && f < count; f++)
        if (f == 0 || (old[f].root && !scan_is_current(&old[f])))
            status = scan_again(&old[f], &trials, &fresh[f], error);
    trial_end(&trials);
    catalog *before = NULL, *now = NULL;
    if (status == HBLOCK_OK)
        status = catalog_create(old, count, &source->settings, &before, error);
    if (status == HBLOCK_OK)
        status = catalog_create(fresh, count, &source->settings, &now, error);
    if (status == HBLOCK_OK && !find_stale(&seen->memory, before, now, &seen->stale))
        status = FAIL_MEMORY(error);
    catalog_destroy(&before);
    catalog_destroy(&now);
    for (size_t f = 0; f < count; f++)
        if (fresh[f].results != old[f].results)
            scanned_file_destroy(&fresh[f]);
    arena_free(&memory);
    return status;
}

static hblock_status look_at(seen_files *seen, const catalog_source *source, seen_file *file,
                             const scanned_file *owner, hblock_error *error)
{
    uint64_t *verified = &source->verified[owner - source->files];
    file->version = joint_version(source, file, false);
    if (file->version &&
        (file->version == *verified || file->version == joint_version(source, file, true)))
        return HBLOCK_OK;
    /* The read itself refuses a file that was replaced. It also says best what is wrong with one
     * that cannot be scanned, and a writer that is in the midst of a step must not stop it. */
    if (was_replaced(file->holder->stamp, stamp_of(file->holder->path)))
        return HBLOCK_OK;
    const size_t stale_before = seen->stale.count;
    const hblock_status status = compare_scans(seen, source, file, &(hblock_error){0});
    if (status == HBLOCK_OK && stale_before == 0 && seen->stale.count == 0)
        *verified = file->version;
    return status == HBLOCK_ERROR_MEMORY ? FAIL_MEMORY(error) : HBLOCK_OK;
}

static seen_file files_of(const catalog_source *source, const stored_block *block)
{
    const scanned_file *sidecar = block->form->sidecar,
                       *holder = table_find(&source->by_path, block->file->path);
    return (seen_file){sidecar ? table_find(&source->by_path, sidecar->path) : holder,
                       .holder = holder};
}

uint64_t version_of_block(const catalog *run, const stored_block *block)
{
    const seen_file file = files_of(&run->source, block);
    const bool is_unsure = file.holder == file.describer && !follows_links(file.holder);
    return is_unsure ? 0 : joint_version(&run->source, &file, false);
}

hblock_status require_described(seen_files *seen, const catalog *run, const stored_block *block,
                                hblock_error *error)
{
    const catalog_source *source = &run->source;
    const seen_file files = files_of(source, block);
    const scanned_file *holder = files.holder, *describer = files.describer,
                       *owner = follows_links(describer) ? describer : holder;
    void **slot = table_slot(&seen->memory, &seen->by_path, owner->path);
    if (!slot)
        return FAIL_MEMORY(error);
    if (!*slot) {
        seen_file *file = *slot = ARENA_NEW(&seen->memory, seen_file, 1);
        if (!file)
            return FAIL_MEMORY(error);
        *file = (seen_file){describer, holder, .previous = seen->last};
        seen->last = file;
        TRY(look_at(seen, source, file, owner, error));
    }
    const char *key = seen->stale.count ? block_key(&seen->memory, block) : "";
    if (!key)
        return FAIL_MEMORY(error);
    return table_find(&seen->stale, key)
               ? FAIL(error, HBLOCK_ERROR_FILE,
                      "%s: %s: its time, geometry, packing or unit has changed since the file was "
                      "opened; reload the file",
                      describer->path, block->dataset->path)
               : HBLOCK_OK;
}

bool seen_files_are_current(const seen_files *seen, const catalog_source *source)
{
    for (const seen_file *file = seen->last; file; file = file->previous)
        if ((!file->version || (file->holder == file->describer && !follows_links(file->holder)) ||
             file->version != joint_version(source, file, false)) &&
            path_exists(file->holder->path))
            return false;
    return true;
}

void seen_files_clear(seen_files *seen)
{
    arena_free(&seen->memory);
    *seen = (seen_files){0};
}
