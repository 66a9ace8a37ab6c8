#include "read/reading.h"

#include <inttypes.h>
#include <string.h>

hblock_status read_local_range(reading *shared, const local_array *local, int64_t first,
                               int64_t count, void *values, hblock_error *error)
{
    hyperslab_read wanted = {.axis_count = 1,
                             .first = {first},
                             .step = {1},
                             .indices.hi = {count},
                             .element = hblock_type_size(local->info.type),
                             .target_count = 1};
    const hyperslab_memory target = hyperslab_memory_dense(&wanted, &wanted.indices, values);
    wanted.targets = &target;
    return read_datasets(&shared->files,
                         &(dataset_read){{local->file, local->dataset}, wanted, NULL}, 1,
                         &shared->job, error);
}

hblock_status read_local_block(reading *shared, int step_index, const char *name, int64_t block,
                               void *values, hblock_error *error)
{
    TRY(check_step(shared->view->catalog, step_index, error));
    const step *moment = &shared->view->catalog->steps.items[step_index];
    for (size_t i = 0; i < moment->locals.count; i++) {
        const local_array *local = &moment->locals.items[i];
        if (strcmp(local->info.name, name) != 0)
            continue;
        if (block < 0 || block >= local->info.blocks)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: there is no block %" PRId64 " among the %" PRId64 " of %s",
                        moment->file->path, block, local->info.blocks, name);
        return read_local_range(shared, local, local->offsets[block], local->info.lengths[block],
                                values, error);
    }
    return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: step %d has no local array %s",
                moment->file->path, step_index, name);
}
