/*
 * Reading a box of one stored component takes three steps:
 *
 * 1. Find the stored blocks that meet the box, and describe the read of each one's part.
 * 2. Carry out all those reads together, so that threads share the work across files.
 * 3. Unpack each part where it lies, and put NaN where nothing was written.
 */
#include "read/component.h"

#include "read/component.h"
#include "read/reading.h"
#include "read/slicing.h"
#include "store/reshaped.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const stored_block *block;
    hblock_box box;
} block_part;

typedef struct {
    const component_read *read;
    hblock_box box;
    const box_memory *places;
    size_t place_count;
    hblock_error *error;

    arena memory;
    dataset_read *reads;
    block_part *parts; /* One for each read. */
    size_t count;
    int64_t covered;
} read_plan;

static hblock_status add_block(const stored_block *block, void *context)
{
    read_plan *plan = context;
    const sampled_field *field = &plan->read->field;
    const hblock_box box = box_intersect(plan->box, samples_within(&field->samples, block->box));
    if (hblock_box_volume(box) == 0) /* A stride may pass over a whole block. */
        return HBLOCK_OK;
    TRY(reading_check(plan->read->shared, field->run, block, plan->error));
    hyperslab_memory *targets = ARENA_NEW(&plan->memory, hyperslab_memory, plan->place_count);
    plan->reads = arena_grow(&plan->memory, plan->reads, plan->count, sizeof *plan->reads);
    plan->parts = arena_grow(&plan->memory, plan->parts, plan->count, sizeof *plan->parts);
    gap_list *gaps = ARENA_NEW(&plan->memory, gap_list, 1);
    if (!targets || !gaps || !plan->reads || !plan->parts)
        return FAIL_MEMORY(plan->error);
    for (size_t i = 0; i < plan->place_count; i++)
        targets[i] =
            hyperslab_memory_of(field, block, plan->places[i], hblock_type_size(plan->read->type));
    hyperslab_read wanted = hyperslab_read_of(field, block, box);
    wanted.targets = targets;
    wanted.target_count = plan->place_count;
    (wanted.gaps = gaps)->memory = &plan->memory;
    const known_dataset *known = find_known(plan->read->shared, field, block);
    const bool is_mapped = known && known->is_mapped && map_covers(&known->map, &wanted);
    plan->reads[plan->count] =
        (dataset_read){{block->file, block->dataset}, wanted, is_mapped ? &known->map : NULL};
    plan->parts[plan->count++] = (block_part){block, box};
    plan->covered += hblock_box_volume(box);
    return HBLOCK_OK;
}

static hblock_status unpack_part(const read_plan *plan, const block_part *part,
                                 const hyperslab_read *wanted)
{
    const component_read *read = plan->read;
    const int threads = read->shared->job.threads;
    for (size_t i = 0; i < plan->place_count; i++) {
        if (!boxes_meet(plan->places[i].box, part->box))
            continue;
        const box_memory place =
            box_memory_part(plan->places[i], box_intersect(plan->places[i].box, part->box));
        unpack_samples(read, part->block, place);
        if (shows_default_fill(part->block, read->type, place, threads))
            return FAIL(
                plan->error, HBLOCK_ERROR_FORMAT,
                "some of its integers are netCDF's default fill value, %.0f, and so were never "
                "written. Give it that _FillValue to have them masked, or turn ApplyScaling off",
                default_fill(read->type));
    }
    return gaps_fill(wanted, read->type, plan->error);
}

static hblock_status plan_and_read(read_plan *plan)
{
    const component_read *read = plan->read;
    TRY(blocks_meeting(&read->from->blocks, 0, stored_box_of(&read->field.samples, plan->box),
                       add_block, plan));
    const bool has_gap = plan->covered != hblock_box_volume(plan->box);
    for (size_t i = 0; has_gap && read->from->has_gaps && i < plan->place_count; i++)
        fill_with(NAN, read->from->component_count, read->type, plan->places[i]);
    if (has_gap && !read->from->has_gaps)
        return FAIL(plan->error, HBLOCK_ERROR_FORMAT, "%s: the blocks of array %s leave a gap",
                    read->field.file->path, read->field.name);
    if (!read->from->is_constant)
        TRY(read_datasets(&read->shared->files, plan->reads, plan->count, &read->shared->job,
                          plan->error));
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->reads[i].from.dataset->original)
            TRY(read_reshaped(&read->shared->files, &plan->reads[i], &read->shared->job,
                              plan->error));
        TRY(in_dataset(plan->reads[i].from,
                       unpack_part(plan, &plan->parts[i], &plan->reads[i].wanted), plan->error));
    }
    return HBLOCK_OK;
}

static hblock_status read_between_seams(const component_read *read, hblock_box box,
                                        const box_memory places[], size_t count,
                                        hblock_error *error)
{
    read_plan plan = {read, box, places, count, .error = error};
    const hblock_status status = plan_and_read(&plan);
    arena_free(&plan.memory);
    return status;
}

hblock_status read_component(const component_read *read, hblock_box box, const box_memory places[],
                             size_t count, hblock_error *error)
{
    const axis_sampling *axes = read->field.samples.axes;
    if (!axes[0].period && !axes[1].period && !axes[2].period)
        return read_between_seams(read, box, places, count, error);
    box_memory *parts = calloc(count + 1, sizeof *parts);
    hblock_status status = parts ? HBLOCK_OK : FAIL_MEMORY(error);
    component_read run = *read;
    for (seam_walk walk = {&read->field.samples, .box = box};
         status == HBLOCK_OK && seam_walk_next(&walk);) {
        size_t met = 0;
        for (size_t i = 0; i < count; i++)
            if (boxes_meet(places[i].box, walk.part))
                parts[met++] = seam_walk_place(&walk, places[i]);
        run.field.samples = walk.samples;
        status = read_between_seams(&run, all_samples(&walk.samples), parts, met, error);
    }
    free(parts);
    return status;
}
