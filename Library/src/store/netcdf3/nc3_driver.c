/* netCDF-3: the classic format, the one with 64-bit offsets, and CDF-5. */
#include <string.h>

#include "base/error.h"
#include "store/netcdf3/nc3_header.h"
#include "store/store.h"

typedef struct {
    store base;
    arena memory;
    node *now; /* The header as it is at present, once a dataset has been opened. */

} nc3_file;

static bool probe(const file_head *head)
{
    return memcmp(head->start, "CDF", 3) == 0 && head->start[3] && strchr("\1\2\5", head->start[3]);
}

static void close_file(store *file)
{
    arena_free(&((nc3_file *)file)->memory);
    raw_store_close(file);
}

static hblock_status scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error)
{
    (void)rule;
    return nc3_read_header(file->lent, memory, root, error);
}

/* A writer that adds a variable or an attribute may move all values. It may also add records. */
static hblock_status check_unmoved(store_dataset *dataset, hblock_error *error)
{
    nc3_file *file = (nc3_file *)dataset->file;
    node *root = file->now;
    if (!root)
        TRY(nc3_read_header(file->base.lent, &file->memory, &root, error));
    const node *then = dataset->scanned,
               *now = node_child(file->now = root, path_in_file(then) + 1);
    bool is_same =
        now && now->axis_count == then->axis_count && now->element.type == then->element.type &&
        now->raw.address == then->raw.address && now->raw.record_bytes == then->raw.record_bytes;
    for (int d = 0; is_same && d < then->axis_count && d < MAX_DATASET_AXES; d++)
        is_same = now->shape[d] == then->shape[d] ||
                  (d == 0 && then->raw.record_bytes && now->shape[0] > then->shape[0]);
    return is_same ? HBLOCK_OK
                   : FAIL(error, HBLOCK_ERROR_FILE,
                          "its shape, type or place has changed since the file was opened; reload "
                          "the file");
}

/* Characters come as texts of one letter each, as they do from netCDF-4. */
static hblock_status read_whole(store *file, const node *dataset, arena *memory,
                                hblock_attribute *values, hblock_error *error)
{
    if (dataset->element.type != HBLOCK_TEXT || dataset->axis_count > MAX_DATASET_AXES)
        return raw_store_read_whole(file, dataset, memory, values, error);
    node bytes = *dataset;
    bytes.element = (element_kind){.type = HBLOCK_UINT8, .parts = 1};
    bytes.raw.is_known = true;
    TRY(raw_store_read_whole(file, &bytes, memory, values, error));
    const char **texts = ARENA_NEW(memory, const char *, values->count + 1);
    char *letters = ARENA_NEW(memory, char, 2 * values->count + 1);
    if (!texts || !letters)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < values->count; i++)
        texts[i] = memcpy(letters + 2 * i, (const char *)values->values + i, 1);
    values->type = HBLOCK_TEXT;
    values->values = texts;
    return HBLOCK_OK;
}

const store_driver nc3_driver = {.name = NETCDF3_NAME,
                                 .probe = probe,
                                 .uses_workers = true,
                                 .file_bytes = sizeof(nc3_file),
                                 .dataset_bytes = sizeof(store_dataset),
                                 .open = raw_store_open,
                                 .close = close_file,
                                 .scan = scan,
                                 .read_whole = read_whole,
                                 .open_dataset = check_unmoved,
                                 .read = raw_store_read};
