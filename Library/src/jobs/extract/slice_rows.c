#include "jobs/extract/slice_rows.h"

static inline double value_at(const char *at, bool is_float)
{
    return is_float ? *(const float *)at : *(const double *)at;
}

static inline double mix(double below, double above, double beyond)
{
    return (1 - beyond) * below + beyond * above;
}

/* A corner with no weight is not touched, so that a missing one does not spread. */
static double blend(const field_part *part, int component, const place at[3])
{
    const box_memory *values = &part->values;
    const bool is_float = is_plain(part, HBLOCK_FLOAT32),
               is_direct = is_float || is_plain(part, HBLOCK_FLOAT64);
    int64_t first[3], last[3];
    for (int a = 0; a < 3; a++) {
        first[a] = max64(at[a].below, values->box.lo[a]);
        last[a] = min64(at[a].below + (at[a].beyond > 0), values->box.hi[a] - 1);
    }
    double sum = 0;
    for (int64_t z = first[2]; z <= last[2]; z++)
        for (int64_t y = first[1]; y <= last[1]; y++)
            for (int64_t x = first[0]; x <= last[0]; x++) {
                const int64_t corner[3] = {x, y, z};
                ptrdiff_t offset = component * (is_float ? 4 : 8);
                double weight = 1, value;
                for (int a = 0; a < 3; a++) {
                    offset += (corner[a] - values->box.lo[a]) * values->stride[a];
                    weight *= corner[a] > at[a].below ? at[a].beyond : 1 - at[a].beyond;
                }
                if (is_direct)
                    value = value_at(values->data + offset, is_float);
                else
                    load_samples(part, corner, component, 1, &value);
                sum += weight * value;
            }
    return sum;
}

/* A row of the image, in the indices of a brick's points. */
typedef struct {
    double first[3], step[3];
} index_line;

static double snapped(double index, double nearness)
{
    return fabs(index - rint(index)) <= nearness ? rint(index) : index;
}

/* The usual case: plain values on even points, with all corners in the brick. The other samples
 * get NaN. */
static inline void blend_inside(box_memory values, bool is_float, index_line line, share_run run)
{
    double lo[3], last[3];
    for (int a = 0; a < 3; a++)
        lo[a] = (double)values.box.lo[a], last[a] = (double)(values.box.hi[a] - 1);
    for (int64_t i = 0; i < run.count; i++) {
        double at[3], rows[4];
        bool is_inside = true;
        for (int a = 0; a < 3; a++) {
            at[a] = line.first[a] + (double)(run.column + i) * line.step[a];
            is_inside = is_inside && at[a] >= lo[a] && at[a] <= last[a];
        }
        run.values[i] = NAN;
        if (!is_inside)
            continue;
        const char *data = values.data;
        ptrdiff_t steps[3];
        for (int a = 0; a < 3; a++) {
            const int64_t below = (int64_t)at[a];
            data += (below - values.box.lo[a]) * values.stride[a];
            at[a] -= (double)below;
            steps[a] = at[a] > 0 ? values.stride[a] : 0;
        }
        for (int r = 0; r < 4; r++) {
            const char *row = data + (r & 1) * steps[1] + (r >> 1) * steps[2];
            rows[r] = mix(value_at(row, is_float), value_at(row + steps[0], is_float), at[0]);
        }
        run.values[i] =
            mix(mix(rows[0], rows[1], at[1]), mix(rows[2], rows[3], at[1]), at[2]) + 0.0;
    }
}

static bool try_quickly(const slicing *work, const field_part *part, const double start[3],
                        const share_run *run)
{
    const bool is_float = is_plain(part, HBLOCK_FLOAT32);
    if (work->on_cells || work->onto.weights || !(is_float || is_plain(part, HBLOCK_FLOAT64)))
        return false;
    index_line line = {0};
    for (int a = 0; a < 3; a++) {
        const ruler *along = &work->axes[a];
        if (along->marks)
            return false;
        if (along->cells == 0)
            continue;
        line.first[a] = snapped(start[a] / along->spacing, work->nearness[a]);
        line.step[a] = work->plane.image.vectors[0][a] * work->sides[0].spacing / along->spacing;
    }
    box_memory values = part->values;
    values.data += (size_t)run->component * hblock_type_size(part->stored->type);
    if (is_float)
        blend_inside(values, true, line, *run);
    else
        blend_inside(values, false, line, *run);
    return true;
}

/* Leaves of points need all corners. Where they touch, the finer has the heavier share. */
void sample_row(const slicing *work, const field_part *part, const double start[3],
                const share_run *run)
{
    const double *along = work->plane.image.vectors[0];
    const hblock_box box = part->values.box;
    const bool needs_all = work->onto.weights, has_most = try_quickly(work, part, start, run);
    int64_t ratios[3], cells[3] = {0};
    for (int a = 0; a < 3; a++)
        ratios[a] = work->finest.scale[a] / part->mesh->scale[a];
    for (int64_t i = 0; i < run->count; i++) {
        if (has_most && !isnan(run->values[i]))
            continue;
        const double distance = side_distance(work, 0, run->column + i);
        place at[3];
        bool is_here = true;
        for (int a = 0; is_here && a < 3; a++)
            is_here = locate(work, a, ratios[a],
                             index_near(&work->axes[a], start[a] + distance * along[a], &cells[a]),
                             &at[a]) &&
                      at[a].below + (!needs_all && at[a].beyond > 0) >= box.lo[a] &&
                      at[a].below + (needs_all && at[a].beyond > 0) < box.hi[a];
        run->values[i] = is_here ? blend(part, run->component, at) : no_share(SHEET_SUM);
        run->weights[i] = is_here ? part->level + 1 : 0;
    }
}
