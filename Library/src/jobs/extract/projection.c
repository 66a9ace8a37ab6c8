/*
 * Each part of a field is reduced along the axis, at its own level, and then spread over the image.
 * A maximum is the negative of the least of the negatives.
 */
#include "base/numbers.h"
#include "jobs/extract/columns.h"
#include "jobs/extract/image.h"

#include <stdlib.h>

typedef struct {
    projection_request request;
    lattice image;
    selected_mesh shown; /* At the image's level. */
    bool on_cells;
    bool folds[3]; /* The last points are the first again, and are not read. */
    sheet onto;
} projecting;

static double span(const selected_mesh *mesh, int axis, int64_t first, int64_t last)
{
    if (mesh->whole->geometry->axes[axis].positions)
        return point_position(mesh, axis, last) - point_position(mesh, axis, first);
    return (double)(last - first) * fabs(mesh->whole->geometry->axes[axis].spacing) /
           (double)mesh->scale[axis];
}

/* The length that a sample stands for, among the points from `first` to `last`. */
static double sample_width(const projecting *work, const selected_mesh *mesh, int axis,
                           int64_t sample, int64_t first, int64_t last)
{
    if (mesh->points.axes[axis].count == 1)
        return 1;
    if (work->on_cells)
        return span(mesh, axis, sample, sample + 1);
    const double wrapped = work->folds[axis] && sample == 0 ? span(mesh, axis, last - 1, last) : 0;
    return (span(mesh, axis, max64(sample - 1, first), min64(sample + 1, last)) + wrapped) / 2;
}

/* What one sample of the image gets, along one of its sides, from a leaf's columns. */
typedef struct {
    int64_t sample, column;
    double beyond; /* Towards the next column. */
    double weight;
} tap;

/* Coarser points are interpolated, and finer ones are shared between their two neighbours in the
 * image. Either way the integral over the image is that over the leaves. */
static int64_t list_taps(const projecting *work, const field_part *part, int a, tap taps[])
{
    const selected_mesh *shown = &work->shown,
                        *finer = part->mesh->scale[a] > shown->scale[a] ? part->mesh : shown;
    const int64_t per_column = finer->scale[a] / part->mesh->scale[a],
                  per_sample = finer->scale[a] / shown->scale[a],
                  first = part->values.box.lo[a] * per_column,
                  last = work->on_cells ? part->values.box.hi[a] * per_column - 1
                                        : (part->values.box.hi[a] - 1) * per_column;
    const bool is_least = work->onto.rule == SHEET_LEAST;
    int64_t count = 0;
    for (int64_t i = first; i <= last; i++) {
        const double width = sample_width(work, finer, a, i, first, last),
                     onward = work->on_cells ? 0 : (double)(i % per_sample) / (double)per_sample,
                     beyond = work->on_cells ? 0 : (double)(i % per_column) / (double)per_column;
        for (int next = 0; next <= (onward > 0); next++) {
            const int64_t sample = i / per_sample + next;
            const double share =
                (next ? onward : 1 - onward) * width /
                sample_width(work, shown, a, sample, 0, shown->points.axes[a].count - 1);
            taps[count++] = (tap){sample, (i - first) / per_column, beyond, is_least ? 1 : share};
        }
    }
    return count;
}

static inline double between(const double *at, int64_t step, double beyond)
{
    return beyond > 0 ? (1 - beyond) * at[0] + beyond * at[step] : at[0];
}

static inline double tapped(const double columns[], int64_t width, const tap *u, const tap *v)
{
    const double *at = columns + v->column * width + u->column;
    const double near = between(at, 1, u->beyond);
    return u->weight * v->weight *
           (v->beyond > 0 ? (1 - v->beyond) * near + v->beyond * between(at + width, 1, u->beyond)
                          : near);
}

typedef struct {
    tap *taps[2];
    int64_t counts[2];
    double *line; /* Room for the values and the weights of a row of the image. */
} spreading;

static void spread_leaf(projecting *work, const column_shares *from, const spreading *how)
{
    const int a = work->image.axes[0];
    const int64_t width = from->box.hi[a] - from->box.lo[a], first = how->taps[0]->sample,
                  count = how->taps[0][how->counts[0] - 1].sample + 1 - first;
    const sheet_rule rule = work->onto.rule;
    double *values = how->line, *weights = values + count;
    for (const tap *v = how->taps[1]; v < how->taps[1] + how->counts[1]; v++) {
        for (int64_t i = 0; i < count; i++)
            values[i] = weights[i] = no_share(rule);
        for (const tap *u = how->taps[0]; u < how->taps[0] + how->counts[0]; u++) {
            const double share = tapped(from->values, width, u, v);
            double *total = &values[u->sample - first];
            *total = rule == SHEET_LEAST ? fmin(*total, share) : *total + share;
            if (rule == SHEET_MEAN)
                weights[u->sample - first] += tapped(from->weights, width, u, v);
        }
        sheet_add(&work->onto,
                  (share_run){first, v->sample, count, from->component, values, weights});
    }
}

static void spread_brick(projecting *work, const column_shares *from)
{
    const int u = work->image.axes[0], v = work->image.axes[1];
    const int64_t width = from->box.hi[u] - from->box.lo[u];
    for (int64_t row = from->box.lo[v], done = 0; row < from->box.hi[v]; row++, done += width)
        for (int repeat = 0; repeat <= (row == 0 && work->folds[v]); repeat++) {
            share_run run = {from->box.lo[u],
                             repeat ? work->image.size[1] - 1 : row,
                             width,
                             from->component,
                             from->values + done,
                             from->weights + done};
            sheet_add(&work->onto, run);
            if (run.column == 0 && work->folds[u]) {
                run.column = work->image.size[0] - 1;
                run.count = 1;
                sheet_add(&work->onto, run);
            }
        }
}

static void project_layers(projecting *work, const field_part *part, column_shares shares,
                           const spreading *how)
{
    const int axis = shares.axis;
    const hblock_box box = part->values.box;
    /* Interpolating the least values of columns would not give the least interpolated value. */
    bool is_layered = false;
    for (int i = 0; i < 2; i++)
        is_layered |=
            shares.rule == SHEET_LEAST && !work->on_cells &&
            part->mesh->scale[work->image.axes[i]] < work->shown.scale[work->image.axes[i]];
    const int64_t thickness = is_layered ? 1 : box.hi[axis] - box.lo[axis];
    for (shares.box.lo[axis] = box.lo[axis]; shares.box.lo[axis] < box.hi[axis];
         shares.box.lo[axis] += thickness, shares.factors += thickness) {
        shares.box.hi[axis] = shares.box.lo[axis] + thickness;
        for (shares.component = 0; shares.component < work->onto.components; shares.component++) {
            reduce_columns(part, &shares);
            if (how->line)
                spread_leaf(work, &shares, how);
            else
                spread_brick(work, &shares);
        }
    }
}

static bool project_part(const field_part *part, void *context)
{
    projecting *work = context;
    const int axis = work->request.axis;
    const hblock_box box = part->values.box;
    const bool is_leaf = part->mesh->whole->levels;
    const int64_t length = box.hi[axis] - box.lo[axis], count = hblock_box_volume(box) / length;
    int64_t most_taps = 0;
    for (int i = 0; is_leaf && i < 2; i++) {
        const int a = work->image.axes[i];
        most_taps +=
            (box.hi[a] - box.lo[a]) * max64(work->shown.scale[a] / part->mesh->scale[a], 2);
    }
    double *factors = malloc((size_t)(length + 2 * count + box.hi[0] - box.lo[0] + 2 * most_taps) *
                             sizeof *factors);
    spreading how = {.taps = {calloc((size_t)most_taps + 1, sizeof(tap))}};
    const bool has_memory = factors && how.taps[0];
    if (has_memory) {
        const int64_t first = is_leaf ? box.lo[axis] : 0,
                      last = (is_leaf ? box.hi[axis] : part->mesh->points.axes[axis].count) - 1;
        for (int64_t i = 0; i < length; i++)
            factors[i] = work->onto.rule != SHEET_LEAST
                             ? sample_width(work, part->mesh, axis, box.lo[axis] + i, first, last)
                         : work->request.method == PROJECT_MAX ? -1
                                                               : 1;
        double *values = factors + length, *row = values + 2 * count;
        if (is_leaf) {
            how.counts[0] = list_taps(work, part, work->image.axes[0], how.taps[0]);
            how.taps[1] = how.taps[0] + how.counts[0];
            how.counts[1] = list_taps(work, part, work->image.axes[1], how.taps[1]);
            how.line = row + box.hi[0] - box.lo[0];
        }
        project_layers(
            work, part,
            (column_shares){work->onto.rule, axis, 0, box, factors, row, values, values + count},
            &how);
    }
    free(factors);
    free(how.taps[0]);
    return has_memory;
}

static hblock_status place_image(const selected_mesh *selected, int axis, lattice *image,
                                 hblock_error *error)
{
    TRY(require_straight(selected, "Resample To Image, or Integrate Variables", error));
    *image = own_lattice(selected, axis, point_position(selected, axis, 0), MOST_SIDE);
    return HBLOCK_OK;
}

hblock_status projection_shape(const selected_mesh *selected, const projection_request *request,
                               hblock_output_block *shape, hblock_error *error)
{
    lattice image;
    TRY(place_image(selected, request->axis, &image, error));
    return shape_of_lattice(selected, &image, shape, error);
}

static hblock_status project_field(const extract_source *from, size_t number, projecting *work,
                                   hblock_output_array *array, hblock_error *error)
{
    const hblock_comm *comm = from->shared->comm;
    const int method = work->request.method;
    source_field field = from->fields[number];
    work->on_cells = field.on_cells;
    for (int a = 0; a < 3; a++) {
        work->folds[a] =
            !field.on_cells && from->selected->wraps[a] && !from->selected->whole->levels;
        field.sampled.samples.axes[a].count -= work->folds[a];
    }
    TRY(sheet_begin(comm,
                    method == PROJECT_INTEGRAL ? SHEET_SUM
                    : method == PROJECT_MEAN   ? SHEET_MEAN
                                               : SHEET_LEAST,
                    work->image.size, array, &work->onto, error));
    TRY(sweep_field(&(sweep){from, &field, number, NULL, project_part, work, work->request.axis},
                    error));
    return sheet_finish(&work->onto, comm, field.sampled.at.stored, method == PROJECT_MAX ? -1 : 1,
                        array, error);
}

static const char *note_on(const selected_mesh *selected, const projecting *work)
{
    if (work->image.own_level < finest_level(selected))
        return "The projection is coarser than the mesh's finest cells, and each of its samples "
               "stands for all that lie in it; for more, choose a Region";
    return work->request.method == PROJECT_INTEGRAL &&
                   selected->points.axes[work->request.axis].count == 1
               ? "The mesh is flat along Axis, so the integral is per unit length"
               : NULL;
}

hblock_status projection_read(const extract_source *from, const projection_request *request,
                              extract *made, hblock_error *error)
{
    projecting work = {.request = *request};
    TRY(agree(from->shared->comm, place_image(from->selected, request->axis, &work.image, error),
              error));
    work.shown = mesh_on_level(from->selected, work.image.own_level);
    hblock_status status =
        begin_image(from, &work.image, note_on(from->selected, &work), made, error);
    for (size_t i = 0; status == HBLOCK_OK && i < from->field_count; i++) {
        status = project_field(from, i, &work, &made->arrays[i], error);
        sheet_end(&work.onto);
    }
    return status;
}
