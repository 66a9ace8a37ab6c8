/*
 * A run of entries on the first axis of either shape is one run of values. So the wanted entries
 * are taken a batch at a time: the stored entries around them are read whole, and then picked from.
 */
#include "store/reshaped.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"

#define BATCH_BYTES (64 * MIB)

static hblock_status read_batch(open_files *files, const dataset_read *read, const hyperslab *part,
                                read_job *job, hblock_error *error)
{
    const hyperslab_read *wanted = &read->wanted;
    const node *view = read->from.dataset, *original = view->original;
    const int64_t entry = node_values(view) / view->shape[0],
                  stored_entry = node_values(original) / original->shape[0];
    int64_t origin[MAX_AXES] = {stored_index(wanted, 0, part->lo[0])};
    const int64_t first = view->first_value + origin[0] * entry,
                  end = view->first_value + (stored_index(wanted, 0, part->hi[0] - 1) + 1) * entry;

    dataset_read whole = {.from = {read->from.file, original}, .wanted = whole_dataset(original)};
    whole.wanted.indices.lo[0] = first / stored_entry;
    whole.wanted.indices.hi[0] = ceil_div(end, stored_entry);
    char *values = hblock_buffer_create(
        (size_t)hyperslab_volume(&whole.wanted, &whole.wanted.indices) * wanted->element);
    if (!values)
        return FAIL_MEMORY(error);
    const hyperslab_memory target =
        hyperslab_memory_dense(&whole.wanted, &whole.wanted.indices, values);
    whole.wanted.targets = &target;
    whole.wanted.target_count = 1;
    arena memory = {0};
    whole.wanted.gaps = &(gap_list){.memory = &memory};
    hblock_status status = read_datasets(files, &whole, 1, job, error);
    /* Here the values are still in their stored type, so only whole floats have room for NaN. */
    if (status == HBLOCK_OK)
        status = in_dataset(
            whole.from,
            gaps_fill(&whole.wanted,
                      original->element.is_half ? HBLOCK_UINT16 : original->element.type, error),
            error);
    arena_free(&memory);
    if (status == HBLOCK_OK)
        scatter_chunk(
            wanted, view->shape, origin, part,
            (chunk_bytes){.data = values + (size_t)(first % stored_entry) * wanted->element},
            false);
    hblock_buffer_release(values);
    return status;
}

hblock_status read_reshaped(open_files *files, const dataset_read *read, read_job *job,
                            hblock_error *error)
{
    const hyperslab_read *wanted = &read->wanted;
    const node *view = read->from.dataset;
    const int64_t entry_bytes = node_values(view) / view->shape[0] * (int64_t)wanted->element;
    const int64_t batch = max64(BATCH_BYTES / entry_bytes / wanted->step[0], 1);
    for (hyperslab part = wanted->indices; part.lo[0] < wanted->indices.hi[0];
         part.lo[0] += batch) {
        part.hi[0] = min64(part.lo[0] + batch, wanted->indices.hi[0]);
        TRY(read_batch(files, read, &part, job, error));
    }
    return HBLOCK_OK;
}
