/* The arrays that give the positions of a curved grid. */
#include "catalog/dialects/xdmf/xdmf.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "store/datasets.h"
#include "store/reshaped.h"
#include "store/xdmf/xdmf_tree.h"

static stored_field *component_of(builder *b, const stored_field *all, int component)
{
    const stored_block *block = first_block(all);
    dataset_part taken = all_of(block->dataset);
    char axes[MAX_AXES];
    memcpy(axes, block->form->axes, sizeof axes);
    for (int d = 0; axes[d]; d++) {
        taken.start[d] =
            block->start[d] + (axes[d] == 'c' ? component * max64(block->form->step[d], 1) : 0);
        taken.step[d] = block->form->step[d];
        axes[d] = (char)(axes[d] == 'c' ? 'i' : axes[d]);
        taken.count[d] =
            axes[d] == 'i' ? 1 : all->size[axes[d] - 'x'] + 2 * all->skipped[axes[d] - 'x'];
    }
    stored_field *one = new_field(b, all->key);
    add_part(b, one, (stored_dataset){block->file, block->dataset}, &taken, axes,
             packing_scaled(1));
    return one;
}

/* The Geometry has an item for each coordinate, or one for all. */
const char *take_positions(builder *b, const node *element, const grid_shape *shape,
                           stored_field *terms[3])
{
    for (size_t i = 0; i < 3 && (i == 0 || xdmf_child(element, "DataItem", i)); i++) {
        stored_field *values = terms[i] = new_field(b, "/Geometry");
        const char *fault = add_item(b, xdmf_child(element, "DataItem", i), shape, false, values);
        const int count = values->component_count;
        if (fault || (xdmf_child(element, "DataItem", 1) ? count != 1 : count < 2 || count > 3))
            return fault ? fault
                         : "its Geometry does not have two or three coordinates for each point";
        for (int c = 0; count > 1 && c < count; c++)
            terms[c] = component_of(b, values, c);
    }
    return NULL;
}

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
    const bool is_written_out = block->file == b->file; /* All such values have one path. */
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
