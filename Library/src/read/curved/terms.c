#include "read/curved/curved.h"

#include "read/component.h"
#include "read/refined/refined.h"
#include "view/sampling.h"

#include <math.h>
#include <stdlib.h>

/* The indices of a term that are wanted along one axis. */
typedef struct {
    int64_t *items;
    int64_t count;
} index_list;

static const curve *curve_of(const curve_reading *from)
{
    return from->selected->whole->geometry->curve;
}

/* A refined term is read at the level of the points. This many of their cells make one of its own.
 */
static int64_t term_scale(const curve_reading *from, const stored_field *term, int a)
{
    const int64_t cells = (from->selected->whole->points[a] - 1) * from->selected->scale[a];
    return levels_of(term) && term->size[a] > 1 ? max64(cells / (term->size[a] - 1), 1) : 1;
}

/* The longest stretch of the list, from `start` on, that one read can give. */
static axis_sampling run_from(index_list list, int64_t start)
{
    const int64_t *index = list.items + start,
                  step = start + 1 < list.count ? index[1] - index[0] : 0;
    axis_sampling run = {index[0], step ? step : 1, 1, 0};
    while (step && start + run.count < list.count &&
           index[run.count] == index[0] + run.count * step)
        run.count++;
    return run;
}

static hblock_status gather(const curve_reading *from, const stored_field *term,
                            const index_list lists[3], double values[], hblock_error *error)
{
    const int64_t time_index = min64(from->selected->whole->time_index,
                                     max64(block_axis_length(first_block(term), 't') - 1, 0));
    component_read read = {
        from->shared,
        {term->key, first_block(term)->file, .at = {0, (stored_field *)term, time_index}},
        term->components.items,
        HBLOCK_FLOAT64};
    TRY(check_readable(&read.field, error));
    const box_memory all =
        box_memory_dense((hblock_box){.hi = {lists[0].count, lists[1].count, lists[2].count}},
                         values, sizeof(double));
    const int64_t scale[3] = {term_scale(from, term, 0), term_scale(from, term, 1),
                              term_scale(from, term, 2)};
    axis_sampling *runs = read.field.samples.axes;
    for (int64_t z = 0; z < lists[2].count; z += runs[2].count)
        for (int64_t y = 0; y < lists[1].count; y += runs[1].count)
            for (int64_t x = 0; x < lists[0].count; x += runs[0].count) {
                read.field.samples = (sampling){
                    {run_from(lists[0], x), run_from(lists[1], y), run_from(lists[2], z)}};
                box_memory place = box_memory_part(all, (hblock_box){.lo = {x, y, z}});
                place.box = all_samples(&read.field.samples);
                TRY(levels_of(term)
                        ? fill_points(&read, &(canvas){scale, &read.field.samples, place}, error)
                        : read_component(&read, place.box, &place, 1, error));
            }
    return HBLOCK_OK;
}

/* Values along one axis, through the middle of the others. */
static hblock_status read_line(const curve_reading *from, const stored_field *term, int axis,
                               index_list along, double values[], hblock_error *error)
{
    int64_t middle[3] = {term->size[0] / 2, term->size[1] / 2, term->size[2] / 2};
    index_list lists[3] = {{&middle[0], 1}, {&middle[1], 1}, {&middle[2], 1}};
    lists[axis] = along;
    return gather(from, term, lists, values, error);
}

static double near_longitude(double longitude, double other)
{
    return isnan(other) ? longitude : longitude - 360 * nearbyint((longitude - other) / 360);
}

/* A region that lies across the seam of its longitudes is shown in one piece. */
static hblock_status find_middle(curve_reading *made, int axis, hblock_error *error)
{
    enum { SAMPLES = 65 };
    const stored_field *term = curve_of(made)->terms[TERM_X].values;
    int64_t indices[SAMPLES];
    double line[SAMPLES];
    const int64_t step = ceil_div(term->size[axis], SAMPLES - 1),
                  count = ceil_div(term->size[axis] - 1, step) + 1;
    for (int64_t i = 0; i < count; i++)
        indices[i] = min64(i * step, term->size[axis] - 1);
    TRY(read_line(made, term, axis, (index_list){indices, count}, line, error));
    double unwrapped = NAN, first = NAN;
    bool jumps = false;
    for (int64_t i = 0; i < count; i++) {
        unwrapped = isnan(line[i]) ? unwrapped : near_longitude(line[i], unwrapped);
        first = isnan(first) ? unwrapped : first;
        jumps |= fabs(unwrapped - line[i]) > 180;
    }
    if (jumps && isnan(made->middle))
        made->middle = (first + unwrapped) / 2;
    return HBLOCK_OK;
}

/* Unless the file repeats the first points, the period ends one step after the last. That is a
 * guess, so a coordinate that then misses its start by less than a step is taken to return there.
 */
static hblock_status find_lap(curve_reading *made, int axis, hblock_error *error)
{
    const curve *bent = curve_of(made);
    const int64_t period = made->selected->points.axes[axis].period;
    double *lap = made->lap[axis], squared_step = 0;
    for (int t = TERM_X; t < (bent->height == HEIGHT_AS_STORED ? 3 : 2); t++) {
        const stored_field *term = bent->terms[t].values;
        if (!term || term->size[axis] < 2)
            continue;
        const int64_t last = min64(period, term->size[axis] - 1);
        const bool is_longitude = t == TERM_X && bent->has_longitudes;
        double ends[3];
        TRY(read_line(made, term, axis, (index_list){(int64_t[]){0, last - 1, last}, 3}, ends,
                      error));
        for (int i = 0; is_longitude && i < 3; i++)
            ends[i] = near_longitude(ends[i], made->middle);
        const double step = last < period ? ends[2] - ends[1] : 0;
        lap[t] = isnan(ends[2] + step - ends[0]) ? 0 : ends[2] + step - ends[0];
        if (is_longitude && fabs(fabs(lap[t]) - 360) < fabs(step))
            lap[t] = copysign(360, lap[t]);
        squared_step += step * step;
    }
    const bool has_list =
        !bent->terms[axis].values || (axis == 2 && bent->height != HEIGHT_AS_STORED);
    for (int t = TERM_X; squared_step > 0 && t <= TERM_Z; t++)
        if (has_list || lap[t] * lap[t] < squared_step)
            lap[t] = 0;
    return HBLOCK_OK;
}

hblock_status begin_curve(reading *shared, const selected_mesh *selected, curve_reading *made,
                          hblock_error *error)
{
    *made = (curve_reading){shared, selected, .middle = NAN};
    for (int a = 0; curve_of(made) && curve_of(made)->has_longitudes && a < 2; a++)
        TRY(find_middle(made, a, error));
    for (int a = 0; curve_of(made) && !curve_of(made)->is_displacement && a < 3; a++)
        if (selected->points.axes[a].period)
            TRY(find_lap(made, a, error));
    return HBLOCK_OK;
}

/* Along one axis, a point gets a weighted sum of one or two of the term's samples. */
typedef struct {
    int sides;
    index_list indices[2];
    double *weights[2], *shifts[2];
} term_axis;

static bool plan_axis(const curve_reading *from, int t, hblock_box points, int a, arena *memory,
                      term_axis *made)
{
    const curve_term *term = &curve_of(from)->terms[t];
    const int64_t size = (term->values->size[a] - 1) * term_scale(from, term->values, a) + 1,
                  period = from->selected->points.axes[a].period;
    const int64_t count = size > 1 ? points.hi[a] - points.lo[a] : 1;
    const double offset =
        size > 1 ? term->offset[a] - 0.5 * from->selected->whole->geometry->has_corners[a] : 0;
    made->sides = offset == floor(offset) ? 1 : 2;
    for (int side = 0; side < made->sides; side++) {
        made->indices[side] = (index_list){ARENA_NEW(memory, int64_t, (size_t)count), count};
        made->weights[side] = ARENA_NEW(memory, double, (size_t)count);
        made->shifts[side] = ARENA_NEW(memory, double, (size_t)count);
        if (!made->indices[side].items || !made->weights[side] || !made->shifts[side])
            return false;
        for (int64_t i = 0; i < count; i++) {
            const double place = (double)point_index(from->selected, a, points.lo[a] + i) + offset;
            const int64_t below = period ? (int64_t)floor(place)
                                         : clamp64((int64_t)floor(place), 0, size - made->sides);
            const int64_t index = below + side,
                          laps = period && size > 1 && (index < 0 || index >= size)
                                     ? floor_div(index, period)
                                     : 0;
            made->indices[side].items[i] = clamp64(index - laps * period, 0, size - 1);
            made->weights[side][i] = made->sides == 1 ? 1
                                     : side           ? place - (double)below
                                                      : 1 - (place - (double)below);
            made->shifts[side][i] = t <= TERM_Z ? (double)laps * from->lap[a][t] : 0;
        }
    }
    return true;
}

/* `firsts` is NULL unless they are longitudes, which are then kept near those of the first corner.
 */
static void add_corner(const curve_reading *from, const term_axis axes[3], const int side[3],
                       const double *corner, double *firsts, double *sums)
{
    const bool is_first = !side[0] && !side[1] && !side[2];
    for (int64_t z = 0, i = 0; z < axes[2].indices->count; z++)
        for (int64_t y = 0; y < axes[1].indices->count; y++)
            for (int64_t x = 0; x < axes[0].indices->count; x++, i++) {
                double value = (firsts ? near_longitude(corner[i], from->middle) : corner[i]) +
                               axes[0].shifts[side[0]][x] + axes[1].shifts[side[1]][y] +
                               axes[2].shifts[side[2]][z];
                if (firsts && is_first)
                    firsts[i] = value;
                else if (firsts)
                    value = near_longitude(value, firsts[i]);
                sums[i] = (is_first ? 0 : sums[i]) + axes[0].weights[side[0]][x] *
                                                         axes[1].weights[side[1]][y] *
                                                         axes[2].weights[side[2]][z] * value;
            }
}

static hblock_status interpolate(const curve_reading *from, int t, hblock_box points, arena *memory,
                                 term_values *read, hblock_error *error)
{
    term_axis axes[3];
    int64_t samples = 1;
    for (int a = 0; a < 3; a++) {
        if (!plan_axis(from, t, points, a, memory, &axes[a]))
            return FAIL_MEMORY(error);
        read->stride[a] = axes[a].indices->count > 1 ? samples : 0;
        samples *= axes[a].indices->count;
    }
    const bool is_longitude = t == TERM_X && curve_of(from)->has_longitudes;
    read->values = malloc((size_t)samples * sizeof(double));
    double *corner = axes[0].sides * axes[1].sides * axes[2].sides == 1
                         ? read->values
                         : ARENA_NEW(memory, double, (size_t)samples);
    double *firsts = is_longitude ? ARENA_NEW(memory, double, (size_t)samples) : NULL;
    if (!read->values || !corner || (is_longitude && !firsts))
        return FAIL_MEMORY(error);
    for (int number = 0; number < 8; number++) {
        const int side[3] = {number & 1, number >> 1 & 1, number >> 2};
        if (side[0] >= axes[0].sides || side[1] >= axes[1].sides || side[2] >= axes[2].sides)
            continue;
        const index_list lists[3] = {axes[0].indices[side[0]], axes[1].indices[side[1]],
                                     axes[2].indices[side[2]]};
        TRY(gather(from, curve_of(from)->terms[t].values, lists, corner, error));
        add_corner(from, axes, side, corner, firsts, read->values);
    }
    return HBLOCK_OK;
}

static hblock_status take_levels(const curve_reading *from, const double *levels, hblock_box points,
                                 term_values *read, hblock_error *error)
{
    const int64_t count = points.hi[2] - points.lo[2];
    const bool has_corners = from->selected->whole->geometry->has_corners[2];
    const int64_t last = from->selected->whole->points[2] - 1 - has_corners;
    *read = (term_values){malloc((size_t)count * sizeof(double)), {0, 0, 1}};
    if (!read->values)
        return FAIL_MEMORY(error);
    for (int64_t i = 0; i < count; i++) {
        const double place =
            (double)point_index(from->selected, 2, points.lo[2] + i) - 0.5 * has_corners;
        const int64_t below = clamp64((int64_t)floor(place), 0, max64(last - 1, 0));
        const double weight = place - (double)below;
        read->values[i] = (1 - weight) * levels[below] + weight * levels[min64(below + 1, last)];
    }
    return HBLOCK_OK;
}

hblock_status read_term(const curve_reading *from, int term, hblock_box points, term_values *read,
                        hblock_error *error)
{
    if (curve_of(from) && curve_of(from)->terms[term].levels)
        return take_levels(from, curve_of(from)->terms[term].levels, points, read, error);
    if (!curve_of(from) || !curve_of(from)->terms[term].values)
        return HBLOCK_OK;
    arena memory = {0};
    const hblock_status status = interpolate(from, term, points, &memory, read, error);
    arena_free(&memory);
    return status;
}
