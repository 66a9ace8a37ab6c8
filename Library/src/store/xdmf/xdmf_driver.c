/* XDMF sidecars, and the files of bare values that they may describe. */
#include <string.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/error.h"
#include "store/store.h"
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

/* -1 if it cannot be read. */
static int64_t mark_at(plain_file file, int64_t place, int bytes, bool is_big_endian)
{
    unsigned char stored[8];
    if (pread(file.descriptor, stored, (size_t)bytes, place) != bytes)
        return -1;
    uint64_t mark = 0;
    for (int i = 0; i < bytes; i++)
        mark = mark << 8 | stored[is_big_endian ? i : bytes - 1 - i];
    return mark > (uint64_t)file.size ? -1 : (int64_t)mark;
}

/* Fortran writes a record's length before it and after it. */
static binary_layout layout_of(plain_file file)
{
    for (int form = 0; form < 4; form++) {
        const int bytes = form < 2 ? 4 : 8;
        const int64_t length = mark_at(file, 0, bytes, form % 2);
        if (length > 0 && mark_at(file, bytes + length, bytes, form % 2) == length)
            return (binary_layout){file.size, length, bytes};
    }
    return (binary_layout){.size = file.size};
}

static hblock_status scan_binary(store *file, arena *memory, steps_are_flushes *rule, node **root,
                                 hblock_error *error)
{
    (void)rule;
    binary_layout *layout = ARENA_NEW(memory, binary_layout, 1);
    if (!layout || !(*root = tree_create(memory)) ||
        !node_attach(memory, *root,
                     (hblock_attribute){BINARY_LAYOUT, HBLOCK_INT64, 3, .values = layout}))
        return FAIL_MEMORY(error);
    *layout = layout_of(file->lent);
    return HBLOCK_OK;
}

const store_driver binary_driver = {"binary", RAW_STORE, .scan = scan_binary};
