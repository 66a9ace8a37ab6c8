/*
 * Each part of a field adds its share to the samples of the image that lie near it, so none needs
 * its neighbours' faces. Distances are measured from the mesh's first point, and indices are those
 * of its finest level.
 */
#include "jobs/extract/slice_rows.h"

#include <stdlib.h>

#define MOST_UNEVEN_CELLS (4 * MIB)

/* How far a box of samples has a bearing. */
static void reach_of(const slicing *work, const selected_mesh *mesh, hblock_box box, double low[3],
                     double high[3])
{
    const bool is_dual = !work->on_cells && !mesh->whole->levels;
    for (int a = 0; a < 3; a++) {
        const ruler *along = &work->axes[a];
        const int64_t ratio = work->finest.scale[a] / mesh->scale[a],
                      first = max64(box.lo[a] - is_dual, 0) * ratio,
                      last =
                          min64((box.hi[a] - (!work->on_cells && !is_dual)) * ratio, along->cells);
        low[a] = distance_at(along, (double)first) - work->margin[a];
        high[a] = distance_at(along, (double)last) + work->margin[a];
    }
}

static void range_along(const double vector[3], const double low[3], const double high[3],
                        double range[2])
{
    range[0] = range[1] = 0;
    for (int a = 0; a < 3; a++) {
        range[0] += vector[a] * (vector[a] > 0 ? low[a] : high[a]);
        range[1] += vector[a] * (vector[a] > 0 ? high[a] : low[a]);
    }
}

static bool trim_to_plane(const selected_mesh *mesh, hblock_box *box, const void *context)
{
    const slicing *work = context;
    const double *normal = work->plane.normal, offset = work->plane.offset;
    double low[3], high[3], range[2];
    reach_of(work, mesh, *box, low, high);
    range_along(normal, low, high, range);
    if (work->plane.misses || offset < range[0] || offset > range[1])
        return false;
    for (int a = 0; a < 3; a++) {
        if (normal[a] == 0)
            continue;
        const bool rises = normal[a] > 0, is_across = work->plane.axis >= 0;
        const double from = high[a] - (rises ? range[1] - offset : range[0] - offset) / normal[a],
                     to = low[a] - (rises ? range[0] - offset : range[1] - offset) / normal[a];
        const int64_t ratio = work->finest.scale[a] / mesh->scale[a];
        place first = {0}, last = {0};
        locate(work, a, ratio, index_at(&work->axes[a], is_across ? offset : from), &first);
        locate(work, a, ratio, index_at(&work->axes[a], is_across ? offset : to), &last);
        box->lo[a] = max64(box->lo[a], first.below);
        box->hi[a] = min64(box->hi[a], last.below + 1 + (last.beyond > 0));
        if (box->lo[a] >= box->hi[a])
            return false;
    }
    return true;
}

/* The samples of the image along one side that lie between two distances. */
static void samples_between(const slicing *work, int side, const double range[2], int64_t *first,
                            int64_t *end)
{
    const ruler *along = &work->sides[side];
    const double centre = work->on_cells ? 0.5 : 0;
    *first = (int64_t)(index_at(along, range[0]) - centre);
    *end = min64((int64_t)index_at(along, range[1]) + 1, max64(along->cells + !work->on_cells, 1));
}

static bool sample_part(const field_part *part, void *context)
{
    slicing *work = context;
    const lattice *image = &work->plane.image;
    double low[3], high[3], range[2];
    reach_of(work, part->mesh, part->values.box, low, high);
    for (int a = 0; a < 3; a++)
        low[a] -= work->start[a], high[a] -= work->start[a];
    range_along(image->vectors[1], low, high, range);
    int64_t row, end_row, end;
    samples_between(work, 1, range, &row, &end_row);
    double *shares = malloc(2 * (size_t)work->onto.width * sizeof *shares);
    if (!shares)
        return false;
    for (; row < end_row; row++) {
        double start[3], span[2] = {-INFINITY, INFINITY};
        for (int a = 0; a < 3; a++) {
            const double rise = side_distance(work, 1, row) * image->vectors[1][a],
                         slope = image->vectors[0][a];
            start[a] = work->start[a] + rise;
            if (slope != 0 && work->axes[a].cells) {
                span[0] = fmax(span[0], ((slope > 0 ? low[a] : high[a]) - rise) / slope);
                span[1] = fmin(span[1], ((slope > 0 ? high[a] : low[a]) - rise) / slope);
            }
        }
        share_run run = {.row = row, .values = shares, .weights = shares + work->onto.width};
        samples_between(work, 0, span, &run.column, &end);
        for (run.count = end - run.column; run.count > 0 && run.component < work->onto.components;
             run.component++) {
            sample_row(work, part, start, &run);
            sheet_add(&work->onto, run);
        }
    }
    free(shares);
    return true;
}

static hblock_status make_ruler(const selected_mesh *mesh, int a, arena *memory, ruler *made,
                                hblock_error *error)
{
    *made = (ruler){mesh->points.axes[a].count - 1, .spacing = mesh_of(mesh).spacing[a]};
    if (!mesh->whole->geometry->axes[a].positions)
        return HBLOCK_OK;
    if (mesh->scale[a] > 1 && made->cells > MOST_UNEVEN_CELLS)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "mesh %s is stretched and too deeply refined; choose a Region or a Level, or "
                    "load it and use ParaView's filter Slice",
                    mesh->mesh->name);
    double *marks = ARENA_NEW(memory, double, (size_t)made->cells + 1);
    for (int64_t i = 0; marks && i <= made->cells; i++)
        marks[i] = point_position(mesh, a, i) - point_position(mesh, a, 0);
    return (made->marks = marks) ? HBLOCK_OK : FAIL_MEMORY(error);
}

static hblock_status measure(const selected_mesh *selected, slicing *work, extract *made,
                             hblock_error *error)
{
    cutting_plane *plane = &work->plane;
    const lattice *image = &plane->image;
    work->finest = mesh_on_level(selected, finest_level(selected));
    for (int a = 0; a < 3; a++) {
        TRY(make_ruler(&work->finest, a, &made->memory, &work->axes[a], error));
        work->start[a] = image->start[a] - point_position(selected, a, 0);
        work->nearness[a] = 1e-9 + 1e-14 * (double)work->axes[a].cells;
        work->margin[a] = 1e-8 * length_of(selected, a) + rounding_on(selected, a);
    }
    for (int i = 0; i < 2; i++) {
        work->sides[i] = (ruler){image->size[i] - 1, .spacing = image->spacing[i]};
        if (image->own_level < 0)
            continue;
        const selected_mesh level = mesh_on_level(selected, image->own_level);
        TRY(make_ruler(&level, image->axes[i], &made->memory, &work->sides[i], error));
    }
    if (plane->axis >= 0 && !plane->misses) { /* A plane of points is then read alone. */
        const ruler *along = &work->axes[plane->axis];
        const double nearest = distance_at(along, round(index_at(along, plane->offset)));
        if (fabs(nearest - plane->offset) <= rounding_on(selected, plane->axis))
            plane->offset = nearest;
        work->start[plane->axis] = plane->offset;
    }
    return !plane->misses || texts_add(&made->memory, &made->warnings,
                                       "The plane misses the mesh, so the slice has no values")
               ? HBLOCK_OK
               : FAIL_MEMORY(error);
}

hblock_status slice_read(const extract_source *from, const slice_request *request, extract *made,
                         hblock_error *error)
{
    const hblock_comm *comm = from->shared->comm;
    slicing work;
    TRY(agree(comm, place_plane(from->selected, request, &work.plane, error), error));
    TRY(begin_image(from, &work.plane.image,
                    work.plane.is_capped ? "The slice is coarser than the mesh's finest cells; for "
                                           "more, raise Resolution or choose a Region"
                                         : NULL,
                    made, error));
    TRY(agree(comm, measure(from->selected, &work, made, error), error));
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < from->field_count; i++) {
        const source_field *field = &from->fields[i];
        work.on_cells = field->on_cells;
        const bool has_touching_leaves = from->selected->whole->levels && !field->on_cells;
        status = sheet_begin(comm, has_touching_leaves ? SHEET_HEAVIEST : SHEET_SUM,
                             work.plane.image.size, &made->arrays[i], &work.onto, error);
        if (status == HBLOCK_OK)
            status =
                sweep_field(&(sweep){from, field, i, trim_to_plane, sample_part, &work, -1}, error);
        if (status == HBLOCK_OK)
            status = sheet_finish(&work.onto, comm, field->sampled.at.stored, 1, &made->arrays[i],
                                  error);
        sheet_end(&work.onto);
    }
    return status;
}
