#include "jobs/extract/sweep.h"

#include "base/numbers.h"
#include "base/types.h"
#include "read/bricks.h"
#include "read/refined/refined.h"
#include "store/direct/codec.h"

#include <math.h>
#include <stdlib.h>

/* Leaves are read together up to this size, and cut above it. */
#define BATCH_BYTES (8 * MIB)
/* Raw bytes are read in layers, each of which is trimmed by itself. */
#define LAYER_SAMPLES 4

typedef struct {
    hblock_box box;
    int level;
} listed_part;

typedef struct {
    const sweep *plan;
    sampled_field fields[2]; /* The second is the file's ghost marks. */
    size_t field_count;
    int64_t bytes; /* Of a sample with its mark. */
    bricks cut;
    deal leaves;
    arena memory;
    listed_part *parts; /* This rank's. */
    size_t *ends;       /* Of each item's parts. */
    size_t part_count, item_count;
    int64_t dealt, batch_bytes;
    scratch *scratches; /* For each thread. */
} sweeping;

void load_samples(const field_part *part, const int64_t first[3], int component, int64_t count,
                  double values[])
{
    const hblock_type type = part->stored->type;
    const hblock_box start = {.lo = {first[0], first[1], first[2]}};
    load_doubles(type,
                 box_memory_part(part->values, start).data +
                     (size_t)component * hblock_type_size(type),
                 part->values.stride[0], count, values);
    for (int64_t i = 0; component == 2 && part->stored->turning.negates_third && i < count; i++)
        values[i] = -values[i];
    const char *marks = part->missing_marks ? box_memory_part(part->marks, start).data : NULL;
    for (int64_t i = 0; marks && i < count; i++)
        values[i] = (uint8_t)marks[i] & part->missing_marks ? NAN : values[i];
}

static const selected_mesh *mesh_at_level(const sweeping *work, int level)
{
    return work->leaves.levels ? &work->leaves.selected[level] : work->plan->from->selected;
}

static bool trim(const sweeping *work, int level, hblock_box *box)
{
    const sweep *plan = work->plan;
    return !plan->trim || plan->trim(mesh_at_level(work, level), box, plan->context);
}

/* Items go to the ranks in turn, and a rank lists only its own. */
static bool list_part(sweeping *work, listed_part part, bool starts_item)
{
    const hblock_comm *comm = work->plan->from->shared->comm;
    work->dealt += starts_item;
    if ((work->dealt - 1) % hblock_comm_size(comm) != hblock_comm_rank(comm))
        return true;
    work->parts = arena_grow(&work->memory, work->parts, work->part_count, sizeof part);
    if (starts_item)
        work->ends = arena_grow(&work->memory, work->ends, work->item_count++, sizeof *work->ends);
    if (!work->parts || !work->ends)
        return false;
    work->parts[work->part_count++] = part;
    work->ends[work->item_count - 1] = work->part_count;
    return true;
}

static bool list_bricks(sweeping *work)
{
    const int64_t *counts = work->cut.counts, all = brick_count(&work->cut),
                  workers =
                      (int64_t)hblock_comm_size(work->plan->from->shared->comm) * work->cut.threads;
    const int axis = work->plan->column_axis;
    const bool has_columns = axis >= 0 && all / counts[axis] >= 4 * workers;
    const int64_t length = has_columns ? counts[axis] : 1,
                  step = (axis > 0 ? counts[0] : 1) * (axis > 1 ? counts[1] : 1);
    for (int64_t first = 0; first < all; first++)
        for (int64_t i = 0, met = 0; first / step % length == 0 && i < length; i++) {
            listed_part part = {brick_box(&work->cut, first + i * step), 0};
            if (trim(work, 0, &part.box) && !list_part(work, part, met++ == 0))
                return false;
        }
    return true;
}

/* A large leaf is cut at round indices, where the borders of its chunks are likely to be. */
static bool list_leaf(sweeping *work, hblock_box cells, int level)
{
    const axis_sampling *points = mesh_at_level(work, level)->points.axes;
    listed_part part = {cells, level};
    int widest = 2;
    for (int a = 2; a >= 0; a--) {
        part.box.hi[a] += !work->plan->field->on_cells && points[a].count > 1;
        widest = cells.hi[a] - cells.lo[a] > cells.hi[widest] - cells.lo[widest] ? a : widest;
    }
    if (!trim(work, level, &part.box))
        return true;
    if (wide_volume(cells) * (double)work->bytes > BATCH_BYTES) {
        const int64_t half = (cells.hi[widest] - cells.lo[widest]) / 2;
        int64_t round = 1;
        while (2 * round <= half)
            round *= 2;
        hblock_box rest = cells;
        cells.hi[widest] = rest.lo[widest] = (cells.lo[widest] + half) / round * round;
        return list_leaf(work, cells, level) && list_leaf(work, rest, level);
    }
    const int64_t bytes = hblock_box_volume(part.box) * work->bytes;
    const bool starts_item = work->dealt == 0 || work->batch_bytes + bytes > BATCH_BYTES / 8;
    work->batch_bytes = (starts_item ? 0 : work->batch_bytes) + bytes;
    return list_part(work, part, starts_item);
}

static hblock_status list_parts(sweeping *work, hblock_error *error)
{
    const selected_mesh *selected = work->plan->from->selected;
    if (!(work->scratches = ARENA_NEW(&work->memory, scratch, (size_t)work->cut.threads)))
        return FAIL_MEMORY(error);
    if (!selected->whole->levels)
        return list_bricks(work) ? HBLOCK_OK : FAIL_MEMORY(error);
    TRY(check_readable(work->fields, error));
    TRY(deal_blocks(selected, -1, 1, &work->leaves, error));
    const block_list *leaves = &work->leaves.blocks;
    for (size_t i = 0; i < leaves->count; i++)
        if (!list_leaf(work, leaves->items[i].box, leaves->items[i].level))
            return FAIL_MEMORY(error);
    return HBLOCK_OK;
}

static hblock_status read_in_layers(const sweeping *work, reading *own, box_memory place,
                                    hblock_error *error)
{
    const int axis = work->plan->trim ? work->cut.raw_axis : -1;
    if (axis < 0)
        return reading_fill(own, work->fields, place.box, &place, 1, error);
    for (int64_t lo = place.box.lo[axis]; lo < place.box.hi[axis]; lo += LAYER_SAMPLES) {
        hblock_box box = place.box;
        box.lo[axis] = lo;
        box.hi[axis] = min64(lo + LAYER_SAMPLES, box.hi[axis]);
        if (!trim(work, 0, &box))
            continue;
        const box_memory layer = box_memory_part(place, box);
        TRY(reading_fill(own, work->fields, box, &layer, 1, error));
    }
    return HBLOCK_OK;
}

static hblock_status take_brick(const sweeping *work, reading *own, hblock_box box, scratch *memory,
                                hblock_error *error)
{
    const size_t samples = (size_t)hblock_box_volume(box), bytes = sample_bytes(work->fields);
    char *values = scratch_reserve(memory, (size_t)(work->cut.most_samples * work->bytes));
    if (!values)
        return FAIL_MEMORY(error);
    field_part part = {mesh_at_level(work, 0), 0, work->fields->at.stored,
                       .values = box_memory_dense(box, values, bytes)};
    TRY(read_in_layers(work, own, part.values, error));
    if (work->field_count > 1) {
        part.marks = box_memory_dense(box, values + samples * bytes, 1);
        part.missing_marks = marks_of_skipped(work->plan->field->on_cells);
        TRY(reading_fill(own, &work->fields[1], box, &part.marks, 1, error));
    }
    return work->plan->take(&part, work->plan->context) ? HBLOCK_OK : FAIL_MEMORY(error);
}

static hblock_status take_leaves(const sweeping *work, reading *own, const listed_part parts[],
                                 size_t count, hblock_error *error)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += hblock_box_volume(parts[i].box) * work->bytes;
    char *values = scratch_reserve(work->scratches, (size_t)bytes);
    canvas *canvases = calloc(count + 1, sizeof *canvases);
    hblock_status status = values && canvases ? HBLOCK_OK : FAIL_MEMORY(error);
    for (size_t i = 0; status == HBLOCK_OK && i < count; i++) {
        const selected_mesh *mesh = mesh_at_level(work, parts[i].level);
        canvases[i] =
            (canvas){mesh->scale, work->plan->field->on_cells ? &mesh->cells : &mesh->points,
                     box_memory_dense(parts[i].box, values, (size_t)work->bytes)};
        values += hblock_box_volume(parts[i].box) * work->bytes;
    }
    if (status == HBLOCK_OK)
        status = reading_fill_canvases(own, work->fields, canvases, count, error);
    for (size_t i = 0; status == HBLOCK_OK && i < count; i++) {
        const field_part part = {mesh_at_level(work, parts[i].level), parts[i].level,
                                 work->fields->at.stored, .values = canvases[i].place};
        status = work->plan->take(&part, work->plan->context) ? HBLOCK_OK : FAIL_MEMORY(error);
    }
    free(canvases);
    return status;
}

static hblock_status take_item(reading *own, int thread, int64_t item, void *context,
                               hblock_error *error)
{
    const sweeping *work = context;
    const size_t first = item ? work->ends[item - 1] : 0, end = work->ends[item];
    if (work->leaves.levels)
        return take_leaves(work, own, work->parts + first, end - first, error);
    for (size_t i = first; i < end; i++)
        TRY(take_brick(work, own, work->parts[i].box, &work->scratches[thread], error));
    return HBLOCK_OK;
}

static void find_marks(sweeping *work)
{
    const catalog *run = work->plan->from->shared->view->catalog;
    sampled_field *marks = &work->fields[1];
    for (int i = 0; work->field_count == 1 && i < (int)run->fields.count; i++)
        if (holds_ghost_marks(&run->fields.items[i]) &&
            run->fields.items[i].on_cells == work->plan->field->on_cells &&
            sample_field(run, i, work->fields->at.step, work->plan->from->selected, marks) &&
            marks->at.stored->type == HBLOCK_UINT8 && sample_bytes(marks) == 1) {
            marks->samples = work->fields->samples;
            work->field_count++;
            work->bytes++;
        }
}

typedef struct {
    hblock_read_options options;
    double fields_done, fields;
} field_progress;

static void show_progress(double done, void *context)
{
    const field_progress *shown = context;
    shown->options.progress((shown->fields_done + done) / shown->fields,
                            shown->options.progress_context);
}

hblock_status sweep_field(const sweep *plan, hblock_error *error)
{
    reading *shared = plan->from->shared;
    sweeping work = {plan,
                     {plan->field->sampled},
                     1,
                     (int64_t)sample_bytes(&plan->field->sampled),
                     .cut.threads = 1};
    if (plan->from->selected->whole->levels) {
        TRY(reading_agree(shared, HBLOCK_OK, hash_field(0, work.fields), error));
    } else {
        find_marks(&work);
        TRY(bricks_begin(shared, work.fields, work.field_count, &work.cut, error));
    }
    field_progress shown = {shared->job.options, (double)plan->number,
                            (double)plan->from->field_count};
    shared->job.options.progress = shown.options.progress ? show_progress : NULL;
    shared->job.options.progress_context = &shown;
    hblock_status status = agree(shared->comm, list_parts(&work, error), error);
    if (status == HBLOCK_OK)
        status = bricks_run(shared, (int)clamp64((int64_t)work.item_count, 1, work.cut.threads),
                            (int64_t)work.item_count, take_item, &work, error);
    shared->job.options = shown.options;
    for (int thread = 0; work.scratches && thread < work.cut.threads; thread++)
        hblock_buffer_release(work.scratches[thread].data);
    arena_free(&work.leaves.memory);
    arena_free(&work.memory);
    return status;
}
