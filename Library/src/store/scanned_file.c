#include "store/scanned_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "store/drivers.h"

hblock_status scanned_file_create(const char *path, scanned_file *file, hblock_error *error)
{
    *file = (scanned_file){.results = calloc(1, sizeof *file->results)};
    if (!file->results || !(file->path = store_name(&file->results->memory, path)))
        return FAIL_MEMORY(error);
    return HBLOCK_OK;
}

void scanned_file_destroy(scanned_file *file)
{
    if (file->results)
        arena_free(&file->results->memory);
    free(file->results);
    *file = (scanned_file){0};
}

/* A folder's own stamp does not show changes to its members. */
static uint64_t version_of(const scanned_file *file, file_stamp own)
{
    if (!file->driver->index_name || !path_is_folder(file->path))
        return own.version;
    file_name index;
    snprintf(index.text, sizeof index.text, "%s%s", file->path, file->driver->index_name);
    return stamp_of(index.text).version;
}

static hblock_status scan_open_file(scanned_file *file, store *opened, steps_are_flushes *rule,
                                    trial *trials, hblock_error *error)
{
    if (trials && file->driver->try_first)
        TRY(file->driver->try_first(opened, trials, error));
    node *root;
    const hblock_status status =
        file->driver->scan(opened, &file->results->memory, rule, &root, error);
    if (status == HBLOCK_OK)
        file->root = root;
    else
        error_name_file(error, file->path);
    return status;
}

hblock_status scan_file(scanned_file *file, steps_are_flushes *rule, trial *trials, store **opened,
                        hblock_error *error)
{
    file->stamp = stamp_of(file->path);
    if (!file->driver)
        TRY(find_driver(file->path, &file->driver, error));
    file->stamp.version = version_of(file, file->stamp);
    store *own;
    TRY(store_open(file->driver, file->path, 1, &own, error));
    const hblock_status status = scan_open_file(file, own, rule, trials, error);
    if (status == HBLOCK_OK && opened)
        *opened = own;
    else
        store_close(&own);
    return status;
}

bool scan_is_current(const scanned_file *file)
{
    return file->root && !has_unseen_changes(file) && !file->root->refers_elsewhere &&
           !file->root->may_grow && file->stamp.version &&
           file->stamp.version == version_of(file, stamp_of(file->path));
}

/* A store with steps of its own may have the same path in each. */
char *values_key(arena *memory, const node *dataset, int part)
{
    return arena_format(memory, "%lld %d %s",
                        dataset->stepped ? (long long)dataset->stepped->step : 0, part,
                        dataset->path);
}

const hblock_attribute *recall_values(const scan_results *results, const char *key)
{
    const remembered_values *found = table_find(&results->by_key, key);
    return found ? &found->values : NULL;
}

bool remember_values(scan_results *results, const char *key, hblock_attribute values)
{
    arena *memory = &results->memory;
    remembered_values *kept = ARENA_NEW(memory, remembered_values, 1);
    remembered_values **items = arena_grow(memory, results->remembered.items,
                                           results->remembered.count, sizeof(remembered_values *));
    if (!kept || !items || !(kept->key = arena_copy(memory, key, strlen(key))))
        return false;
    void **slot = table_slot(memory, &results->by_key, kept->key);
    if (!slot)
        return false;
    kept->values = values;
    results->remembered.items = items;
    *slot = items[results->remembered.count++] = kept;
    return true;
}
