/* XDMF sidecars, and the files of bare values that they may describe. */
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "store/raw_store.h"
#include "store/xdmf/xdmf_scan.h"
#include "store/xdmf/xdmf_tree.h"

static bool probe(const file_head *head)
{
    const char *text = head->start + strspn(head->start, "\xef\xbb\xbf \t\r\n"),
               *dot = strrchr(head->path, '.');
    const bool is_named_so = dot && (starts_alike(dot, ".xmf", 4) || starts_alike(dot, ".xdmf", 5));
    return !head->is_folder && (is_named_so || (*text == '<' && strstr(text, "Xdmf")));
}

/* The scan has all that the file holds. */
static hblock_status open_nothing(store *file, hblock_error *error)
{
    (void)file, (void)error;
    return HBLOCK_OK;
}

static hblock_status describe_written_out(store_dataset *dataset, storage *stored,
                                          hblock_error *error)
{
    (void)error;
    for (int d = 0; d < dataset->scanned->axis_count; d++)
        stored->chunk[d] = 1;
    return HBLOCK_OK;
}

static hblock_status read_written_out(store_dataset *dataset, const hyperslab_read *wanted,
                                      chunk_workers *workers, hblock_error *error)
{
    (void)error;
    const hblock_attribute *values = node_attribute(dataset->scanned, XDMF_VALUES);
    scatter_chunk(wanted, dataset->scanned->shape, (int64_t[MAX_AXES]){0}, &wanted->indices,
                  (chunk_bytes){.data = values->values}, false);
    job_advance(workers_job(workers), hyperslab_volume(wanted, &wanted->indices));
    return HBLOCK_OK;
}

const store_driver xdmf_driver = {.name = XDMF_NAME,
                                  .probe = probe,
                                  .file_bytes = sizeof(store),
                                  .dataset_bytes = sizeof(store_dataset),
                                  .open = open_nothing,
                                  .scan = xdmf_scan,
                                  .describe = describe_written_out,
                                  .read = read_written_out};

static hblock_status scan_binary(store *file, arena *memory, steps_are_flushes *rule, node **root,
                                 hblock_error *error)
{
    (void)file, (void)rule;
    return (*root = tree_create(memory)) ? HBLOCK_OK : FAIL_MEMORY(error);
}

const store_driver binary_driver = {.name = "binary",
                                    .uses_workers = true,
                                    .file_bytes = sizeof(store),
                                    .dataset_bytes = sizeof(store_dataset),
                                    .open = raw_store_open,
                                    .close = raw_store_close,
                                    .scan = scan_binary,
                                    .read_whole = raw_store_read_whole,
                                    .read = raw_store_read};
