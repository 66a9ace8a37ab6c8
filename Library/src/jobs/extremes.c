/* A field's least and greatest value and its NaNs, in bounded memory. */
#include "base/collective.h"
#include "base/types.h"
#include "read/refined/refined.h"
#include "run/run.h"

#include <math.h>

typedef struct {
    const sampled_field *field;
    hblock_extremes found;
} tally;

static void take_in(const box_memory values[], void *context)
{
    enum { BATCH = 1024 };
    tally *own = context;
    const hblock_type type = own->field->at.stored->type;
    const ptrdiff_t size = (ptrdiff_t)hblock_type_size(type);
    const int64_t total = hblock_box_volume(values->box) * own->field->at.stored->component_count;
    hblock_range range = own->found.range;
    int64_t nans = 0;
    for (int64_t first = 0; first < total; first += BATCH) {
        double batch[BATCH];
        const int64_t count = min64(BATCH, total - first);
        load_doubles(type, values->data + first * size, size, count, batch);
        for (int64_t i = 0; i < count; i++) {
            range.least = batch[i] < range.least ? batch[i] : range.least;
            range.most = batch[i] > range.most ? batch[i] : range.most;
            nans += isnan(batch[i]) != 0;
        }
    }
    own->found = (hblock_extremes){range, own->found.nans + (double)nans};
}

typedef struct {
    reading *shared;
    const selected_mesh *selected;
    tally *sum;
} leaf_visit;

static hblock_status visit_leaf(const leaf_visit *visit, const deal *dealt,
                                const stored_block *leaf, bool on_cells, hblock_error *error)
{
    const selected_mesh *level = &dealt->selected[leaf->level];
    const size_t bytes = sample_bytes(visit->sum->field);
    hblock_box box = leaf->box;
    for (int a = 0; !on_cells && a < 3; a++) /* The last points belong to no further block. */
        box.hi[a] =
            box.hi[a] == level->cells.axes[a].count ? level->points.axes[a].count : box.hi[a];
    void *values = hblock_buffer_create((size_t)hblock_box_volume(box) * bytes);
    canvas onto = {dealt->levels->scale[leaf->level], on_cells ? &level->cells : &level->points,
                   box_memory_dense(box, values, bytes)};
    const hblock_status status =
        values ? reading_fill_canvases(visit->shared, visit->sum->field, &onto, 1, error)
               : FAIL_MEMORY(error);
    if (status == HBLOCK_OK)
        take_in(&(box_memory){box, .data = values}, visit->sum);
    hblock_buffer_release(values);
    return status;
}

static hblock_status visit_leaves(void *context, hblock_error *error)
{
    const leaf_visit *visit = context;
    const hblock_comm *comm = visit->shared->comm;
    const sampled_field *field = visit->sum->field;
    const bool on_cells = field->run->fields.items[find_field(field->run, field->name)].on_cells;
    deal dealt = {0};
    hblock_status status =
        deal_blocks(visit->selected, hblock_comm_rank(comm), hblock_comm_size(comm), &dealt, error);
    for (int64_t slot = 0; status == HBLOCK_OK && slot < dealt.own_count; slot++)
        status = visit_leaf(visit, &dealt, dealt.own[slot], on_cells, error);
    arena_free(&dealt.memory);
    return status;
}

static hblock_status find_field_and_mesh(const hblock_file *file, const char *name, int step,
                                         sampled_field *field, selected_mesh *selected,
                                         hblock_error *error)
{
    TRY(view_field(&file->view, step, name, field, error));
    TRY(check_readable(field, error));
    return view_mesh(&file->view, file->catalog->fields.items[find_field(file->catalog, name)].mesh,
                     step, selected, error);
}

hblock_status hblock_file_extremes(const hblock_comm *comm, const hblock_file *file,
                                   const char *name, int step, const hblock_read_options *options,
                                   hblock_extremes *found, hblock_error *error)
{
    sampled_field field;
    selected_mesh selected;
    TRY(agree(comm, find_field_and_mesh(file, name, step, &field, &selected, error), error));
    tally sum = {&field, {{INFINITY, -INFINITY}, 0}};
    reading shared = run_reading(file, comm, options);
    const hblock_status status =
        selected.whole->levels
            ? reading_turn(&shared, visit_leaves, &(leaf_visit){&shared, &selected, &sum}, error)
            : reading_visit(&shared, &field, 1, take_in, &sum, error);
    reading_end(&shared);
    TRY(status);
    *found = sum.found;
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MIN, &found->range.least, 1, error));
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, &found->range.most, 1, error));
    return comm_reduce(comm, HBLOCK_REDUCE_SUM, &found->nans, 1, error);
}
