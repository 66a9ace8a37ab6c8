/* Telling a curved grid from others of its size, by a few of its positions. */
#include "catalog/curves.h"

#include "store/datasets.h"
#include "store/reshaped.h"

#include <inttypes.h>

/* The first and the middle sample on each axis. A failure is left for the reading to report. */
static hblock_attribute some_values(builder *b, const stored_block *block)
{
    const node *dataset = block->dataset;
    hyperslab_read wanted = whole_dataset(dataset);
    const char *key = text_of(b, "%s from %" PRId64, dataset->path, dataset->first_value);
    for (int d = 0; d < dataset->axis_count; d++) {
        const int a = block->form->axes[d] - 'x';
        const int64_t half = a < 0 ? 0 : (block->box.hi[a] - block->box.lo[a]) / 2;
        wanted.first[d] = block->start[d];
        wanted.step[d] = max64(half, 1) * max64(block->form->step[d], 1);
        wanted.indices.hi[d] = half ? 2 : 1;
        key = text_of(b, "%s %" PRId64 ":%" PRId64 ":%" PRId64, key, wanted.first[d],
                      wanted.step[d] * (half > 0), dataset->shape[d]);
    }
    /* All values that a sidecar itself holds have one path. */
    const bool is_written_out = strcmp(block->file->driver->name, XDMF_NAME) == 0;
    const hblock_attribute *known =
        is_written_out ? NULL : recall_values(block->file->results, key);
    if (known)
        return *known;
    arena *memory = is_written_out ? b->memory : &block->file->results->memory;
    const size_t count = (size_t)hyperslab_volume(&wanted, &wanted.indices);
    const hyperslab_memory target = hyperslab_memory_dense(
        &wanted, &wanted.indices, or_abandon(b, ARENA_NEW(memory, double, count)));
    wanted.targets = &target;
    wanted.target_count = 1;
    const dataset_read read = {{block->file, dataset}, .wanted = wanted};
    read_job job = {.threads = 1};
    hblock_error cause;
    const hblock_attribute values = {"", dataset->element.type, count, .values = target.data};
    const hblock_status status = dataset->original
                                     ? read_reshaped(&b->files, &read, &job, &cause)
                                     : read_datasets(&b->files, &read, 1, &job, &cause);
    if (status == HBLOCK_OK && !is_written_out)
        or_abandon(b, remember_values(block->file->results, key, values) ? b : NULL);
    return values;
}

uint64_t fingerprint_of_positions(builder *b, stored_field *const terms[3])
{
    uint64_t hash = 0;
    for (int a = 0; a < 3 && terms[a]; a++) {
        const hblock_attribute values = some_values(b, first_block(terms[a]));
        for (size_t i = 0; i < values.count; i++)
            hash = hash_real(hash, (float)number_at(&values, (int64_t)i));
    }
    return hash | 1;
}
