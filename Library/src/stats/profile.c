/* Each rank tallies its own samples by plane, and sums over the ranks then join the tallies. */
#include "stats/profile.h"
#include "base/box.h"
#include "base/collective.h"
#include "base/numbers.h"
#include "base/types.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define BATCH 512

/* Moments are taken about the first value seen, so that a large mean cancels no digits. */
typedef struct {
    double count, sum, min, max;
    double weight, pivot[2], first_moment[2]; /* The second of each is for the other of a pair. */
    double second_moment, cross_moment;
} tally;

/* What is summed over the ranks: one vector of each, side by side. */
enum {
    COUNT,
    SUM,
    WEIGHT,
    MOMENT,
    OTHER_MOMENT,
    SQUARES,
    PRODUCTS,
    MIN,
    OTHER_PIVOT,
    MAX,
    COLUMNS
};

struct hblock_profile {
    hblock_profile_spec spec;
    int64_t rows;       /* Planes times components. */
    double *weights[3]; /* NULL where all are 1. */
    tally *tallies;
    double *columns;
    hblock_plane *planes;
};

static bool is_even(const double *at, int64_t count)
{
    const double spacing = (at[count - 1] - at[0]) / (double)max64(count - 1, 1);
    const double rounding = 2 * FLT_EPSILON * fmax(fabs(at[0]), fabs(at[count - 1]));
    for (int64_t i = 0; i < count; i++)
        if (fabs(at[i] - at[0] - (double)i * spacing) > fmin(rounding, 1e-4 * fabs(spacing)))
            return false;
    return true;
}

static bool weigh_axis(hblock_profile *profile, int a)
{
    const hblock_profile_spec *spec = &profile->spec;
    const double *at = spec->coordinates[a];
    const int64_t size = spec->size[a];
    if (a == spec->axis || !at || size == 1 || is_even(at, size + spec->on_cells))
        return true;
    double *weights = profile->weights[a] = malloc((size_t)size * sizeof(double));
    for (int64_t i = 0; weights && i < size; i++)
        weights[i] = spec->on_cells ? fabs(at[i + 1] - at[i])
                                    : fabs(at[min64(i + 1, size - 1)] - at[max64(i - 1, 0)]) / 2;
    return weights != NULL;
}

hblock_status hblock_profile_create(const hblock_profile_spec *spec, hblock_profile **profile,
                                    hblock_error *error)
{
    *profile = NULL;
    if (spec->axis < 0 || spec->axis > 2 || (unsigned)spec->type >= HBLOCK_TEXT ||
        spec->components < 0 || spec->size[0] < 1 || spec->size[1] < 1 || spec->size[2] < 1 ||
        (double)spec->size[spec->axis] * fmax(spec->components, 1) > (double)MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "a profile needs an axis from 0 to 2, a type of numbers and a positive size");
    hblock_profile *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->spec = *spec;
    made->spec.components = (int)max64(spec->components, 1);
    made->rows = spec->size[spec->axis] * made->spec.components;
    made->tallies = calloc((size_t)made->rows, sizeof(tally));
    made->columns = calloc((size_t)made->rows, COLUMNS * sizeof(double));
    made->planes = calloc((size_t)made->rows, sizeof(hblock_plane));
    if (!made->tallies || !made->columns || !made->planes || !weigh_axis(made, 0) ||
        !weigh_axis(made, 1) || !weigh_axis(made, 2)) {
        hblock_profile_destroy(&made);
        return FAIL_MEMORY(error);
    }
    *profile = made;
    return HBLOCK_OK;
}

void hblock_profile_destroy(hblock_profile **profile)
{
    hblock_profile *doomed = *profile;
    if (doomed) {
        for (int a = 0; a < 3; a++)
            free(doomed->weights[a]);
        free(doomed->tallies);
        free(doomed->columns);
        free(doomed->planes);
    }
    free(doomed);
    *profile = NULL;
}

static inline void count_value(tally *plane, double value, double other, double weight)
{
    if (plane->count++ == 0) {
        plane->pivot[0] = isfinite(value) ? value : 0;
        plane->pivot[1] = isfinite(other) ? other : 0;
        plane->min = plane->max = value;
    }
    const double offset = value - plane->pivot[0], other_offset = other - plane->pivot[1];
    plane->sum += value;
    plane->min = value < plane->min ? value : plane->min;
    plane->max = value > plane->max ? value : plane->max;
    plane->weight += weight;
    plane->first_moment[0] += weight * offset;
    plane->first_moment[1] += weight * other_offset;
    plane->second_moment += weight * offset * offset;
    plane->cross_moment += weight * offset * other_offset;
}

static double weight_at(const hblock_profile *profile, int a, int64_t index)
{
    return profile->weights[a] ? profile->weights[a][index] : 1;
}

static void load_run(const hblock_component *from, int64_t index, int64_t length, double values[])
{
    const ptrdiff_t size = (ptrdiff_t)hblock_type_size(from->type);
    load_doubles(from->type,
                 (const char *)from->values + (index * from->components + from->component) * size,
                 from->components * size, length, values);
}

/* `length` samples along x, from `at` on, which is sample `index` of the arrays. `pair[1]` may be
 * NULL. */
static void add_run(hblock_profile *profile, const hblock_component *const pair[2], int column,
                    int64_t index, const uint8_t *skip, const int64_t at[3], int64_t length)
{
    const hblock_profile_spec *spec = &profile->spec;
    const double row_weight = weight_at(profile, 1, at[1]) * weight_at(profile, 2, at[2]);
    const int64_t plane_step = spec->axis == 0 ? spec->components : 0;
    double values[BATCH], second[BATCH];
    const double *others = pair[1] ? second : values;
    load_run(pair[0], index, length, values);
    if (pair[1])
        load_run(pair[1], index, length, second);
    tally *plane = &profile->tallies[at[spec->axis] * spec->components + column];
    for (int64_t i = 0; i < length; i++)
        if (!isnan(values[i]) && !isnan(others[i]) && !(skip && skip[index + i]))
            count_value(plane + i * plane_step, values[i], others[i],
                        row_weight * weight_at(profile, 0, at[0] + i));
}

void profile_add_typed(hblock_profile *profile, hblock_component from,
                       const hblock_component *other, hblock_box box, hblock_box owned,
                       const uint8_t skip[])
{
    const box_memory indices = box_memory_dense(box, NULL, 1);
    owned = box_intersect(box_intersect(owned, box), box_of_size(profile->spec.size));
    for (int64_t z = owned.lo[2]; z < owned.hi[2]; z++)
        for (int64_t y = owned.lo[1]; y < owned.hi[1]; y++)
            for (int64_t x = owned.lo[0]; x < owned.hi[0]; x += BATCH) {
                const int64_t index = x - box.lo[0] + (y - box.lo[1]) * indices.stride[1] +
                                      (z - box.lo[2]) * indices.stride[2];
                for (int column = 0; column < (other ? 1 : from.components); column++) {
                    from.component = other ? from.component : column;
                    add_run(profile, (const hblock_component *[]){&from, other}, column, index,
                            skip, (int64_t[]){x, y, z}, min64(BATCH, owned.hi[0] - x));
                }
            }
}

void hblock_profile_add(hblock_profile *profile, const void *values, hblock_box box,
                        hblock_box owned, const uint8_t skip[])
{
    profile_add_typed(profile,
                      (hblock_component){values, profile->spec.type, profile->spec.components, 0},
                      NULL, box, owned, skip);
}

void hblock_profile_add_pair(hblock_profile *profile, const hblock_component pair[2],
                             hblock_box box, hblock_box owned, const uint8_t skip[])
{
    profile_add_typed(profile, pair[0], &pair[1], box, owned, skip);
}

/* A point's band reaches halfway to its neighbours, and as far beyond the outer ones. */
static double band_edge(const hblock_profile_spec *spec, const double latitudes[], int64_t edge)
{
    const int64_t above = clamp64(edge, 1, spec->size[1] - 1);
    const double latitude = spec->on_cells
                                ? latitudes[edge]
                                : latitudes[above] + (latitudes[above] - latitudes[above - 1]) *
                                                         ((double)(edge - above) - 0.5);
    return sin(fmax(-90, fmin(latitude, 90)) * M_PI / 180);
}

hblock_status hblock_profile_weigh_sphere(hblock_profile *profile, const double latitudes[],
                                          hblock_error *error)
{
    const hblock_profile_spec *spec = &profile->spec;
    const int64_t size = spec->size[1];
    for (int64_t i = 0; i < size; i++) {
        const double latitude =
            spec->on_cells && size > 1 ? (latitudes[i] + latitudes[i + 1]) / 2 : latitudes[i];
        if (!(fabs(latitude) <= 90.001))
            return FAIL(
                error, HBLOCK_ERROR_ARGUMENT,
                "weights for a sphere need latitudes in degrees on y, which here reaches %g",
                latitude);
    }
    if (spec->axis == 1 || size == 1)
        return HBLOCK_OK;
    free(profile->weights[1]);
    double *weights = profile->weights[1] = malloc((size_t)size * sizeof(double));
    for (int64_t i = 0; weights && i < size; i++)
        weights[i] = fabs(band_edge(spec, latitudes, i + 1) - band_edge(spec, latitudes, i));
    return weights ? HBLOCK_OK : FAIL_MEMORY(error);
}

/* The ranks' common pivot. */
static double base_of(double least)
{
    return isfinite(least) ? least : 0;
}

hblock_status hblock_profile_finish(hblock_profile *profile, const hblock_comm *comm,
                                    const hblock_plane **planes, hblock_error *error)
{
    const int64_t rows = profile->rows;
    TRY(comm_require_same(comm, hash_number((uint64_t)profile->spec.axis, rows),
                          "the ranks gave different profiles", error));
    double *all[COLUMNS];
    for (int c = 0; c < COLUMNS; c++)
        all[c] = profile->columns + c * rows;
    const tally *own = profile->tallies;

    for (int64_t r = 0; r < rows; r++) {
        all[MIN][r] = own[r].count ? own[r].min : INFINITY;
        all[OTHER_PIVOT][r] = own[r].count ? own[r].pivot[1] : INFINITY;
        all[MAX][r] = own[r].count ? own[r].max : -INFINITY;
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MIN, all[MIN], 2 * rows, error));
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, all[MAX], rows, error));

    for (int64_t r = 0; r < rows; r++) {
        all[COUNT][r] = own[r].count;
        all[SUM][r] = own[r].sum;
        all[WEIGHT][r] = own[r].weight;
        all[MOMENT][r] =
            own[r].first_moment[0] + own[r].weight * (own[r].pivot[0] - base_of(all[MIN][r]));
        all[OTHER_MOMENT][r] = own[r].first_moment[1] +
                               own[r].weight * (own[r].pivot[1] - base_of(all[OTHER_PIVOT][r]));
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_SUM, all[COUNT], SQUARES * rows, error));

    for (int64_t r = 0; r < rows; r++) {
        const double to_mean =
            own[r].pivot[0] - base_of(all[MIN][r]) - all[MOMENT][r] / all[WEIGHT][r];
        const double to_other =
            own[r].pivot[1] - base_of(all[OTHER_PIVOT][r]) - all[OTHER_MOMENT][r] / all[WEIGHT][r];
        all[SQUARES][r] =
            own[r].second_moment + to_mean * (2 * own[r].first_moment[0] + to_mean * own[r].weight);
        all[PRODUCTS][r] = own[r].cross_moment + to_other * own[r].first_moment[0] +
                           to_mean * (own[r].first_moment[1] + to_other * own[r].weight);
    }
    TRY(comm_reduce(comm, HBLOCK_REDUCE_SUM, all[SQUARES], 2 * rows, error));

    for (int64_t r = 0; r < rows; r++) {
        const bool has_values = all[COUNT][r] > 0;
        const double variance = all[SQUARES][r] / all[WEIGHT][r];
        profile->planes[r] =
            (hblock_plane){.count = (int64_t)all[COUNT][r],
                           .sum = all[SUM][r],
                           .min = has_values ? all[MIN][r] : NAN,
                           .max = has_values ? all[MAX][r] : NAN,
                           .mean = base_of(all[MIN][r]) + all[MOMENT][r] / all[WEIGHT][r],
                           .deviation = variance < 0 ? 0 : sqrt(variance),
                           .covariance = all[PRODUCTS][r] / all[WEIGHT][r]};
    }
    *planes = profile->planes;
    return HBLOCK_OK;
}

bool profile_takes(const hblock_profile *profile, const int64_t size[3], int components)
{
    return memcmp(profile->spec.size, size, sizeof profile->spec.size) == 0 &&
           profile->spec.components == components;
}
