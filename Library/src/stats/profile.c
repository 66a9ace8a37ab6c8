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
    double pivot, weight, first_moment, second_moment;
} tally;

/* What is summed over the ranks: one vector of each, side by side. */
enum { COUNT, SUM, WEIGHT, MOMENT, SQUARES, MIN, MAX, COLUMNS };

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

static inline void count_value(tally *plane, double value, double weight)
{
    if (plane->count++ == 0) {
        plane->pivot = isfinite(value) ? value : 0;
        plane->min = plane->max = value;
    }
    const double offset = value - plane->pivot;
    plane->sum += value;
    plane->min = value < plane->min ? value : plane->min;
    plane->max = value > plane->max ? value : plane->max;
    plane->weight += weight;
    plane->first_moment += weight * offset;
    plane->second_moment += weight * offset * offset;
}

static double weight_at(const hblock_profile *profile, int a, int64_t index)
{
    return profile->weights[a] ? profile->weights[a][index] : 1;
}

/* `length` samples along x, from `at` on. */
static void add_run(hblock_profile *profile, const char *samples, const uint8_t *skip,
                    const int64_t at[3], int64_t length)
{
    const hblock_profile_spec *spec = &profile->spec;
    const ptrdiff_t value_bytes = (ptrdiff_t)hblock_type_size(spec->type);
    const double row_weight = weight_at(profile, 1, at[1]) * weight_at(profile, 2, at[2]);
    const int64_t plane_step = spec->axis == 0 ? spec->components : 0;
    double values[BATCH];
    for (int c = 0; c < spec->components; c++) {
        load_doubles(spec->type, samples + c * value_bytes, spec->components * value_bytes, length,
                     values);
        tally *plane = &profile->tallies[at[spec->axis] * spec->components + c];
        for (int64_t i = 0; i < length; i++)
            if (!isnan(values[i]) && !(skip && skip[i]))
                count_value(plane + i * plane_step, values[i],
                            row_weight * weight_at(profile, 0, at[0] + i));
    }
}

void hblock_profile_add(hblock_profile *profile, const void *values, hblock_box box,
                        hblock_box owned, const uint8_t skip[])
{
    const hblock_profile_spec *spec = &profile->spec;
    const int64_t sample_bytes = (int64_t)hblock_type_size(spec->type) * spec->components;
    const box_memory indices = box_memory_dense(box, NULL, 1);
    owned = box_intersect(box_intersect(owned, box), box_of_size(spec->size));
    for (int64_t z = owned.lo[2]; z < owned.hi[2]; z++)
        for (int64_t y = owned.lo[1]; y < owned.hi[1]; y++)
            for (int64_t x = owned.lo[0]; x < owned.hi[0]; x += BATCH) {
                const int64_t index = x - box.lo[0] + (y - box.lo[1]) * indices.stride[1] +
                                      (z - box.lo[2]) * indices.stride[2];
                add_run(profile, (const char *)values + index * sample_bytes,
                        skip ? skip + index : NULL, (int64_t[]){x, y, z},
                        min64(BATCH, owned.hi[0] - x));
            }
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
        all[MAX][r] = own[r].count ? own[r].max : -INFINITY;
    }
    TRY(comm_reduce(comm, REDUCE_MIN, all[MIN], rows, error));
    TRY(comm_reduce(comm, REDUCE_MAX, all[MAX], rows, error));

    for (int64_t r = 0; r < rows; r++) {
        all[COUNT][r] = own[r].count;
        all[SUM][r] = own[r].sum;
        all[WEIGHT][r] = own[r].weight;
        all[MOMENT][r] =
            own[r].first_moment + own[r].weight * (own[r].pivot - base_of(all[MIN][r]));
    }
    TRY(comm_reduce(comm, REDUCE_SUM, all[COUNT], SQUARES * rows, error));

    for (int64_t r = 0; r < rows; r++) {
        const double to_mean =
            own[r].pivot - base_of(all[MIN][r]) - all[MOMENT][r] / all[WEIGHT][r];
        all[SQUARES][r] =
            own[r].second_moment + to_mean * (2 * own[r].first_moment + to_mean * own[r].weight);
    }
    TRY(comm_reduce(comm, REDUCE_SUM, all[SQUARES], rows, error));

    for (int64_t r = 0; r < rows; r++) {
        const bool has_values = all[COUNT][r] > 0;
        const double variance = all[SQUARES][r] / all[WEIGHT][r];
        profile->planes[r] =
            (hblock_plane){.count = (int64_t)all[COUNT][r],
                           .sum = all[SUM][r],
                           .min = has_values ? all[MIN][r] : NAN,
                           .max = has_values ? all[MAX][r] : NAN,
                           .mean = base_of(all[MIN][r]) + all[MOMENT][r] / all[WEIGHT][r],
                           .deviation = variance < 0 ? 0 : sqrt(variance)};
    }
    *planes = profile->planes;
    return HBLOCK_OK;
}

bool profile_takes(const hblock_profile *profile, const int64_t size[3], hblock_type type,
                   int components)
{
    const hblock_profile_spec *spec = &profile->spec;
    return memcmp(spec->size, size, sizeof spec->size) == 0 && spec->type == type &&
           spec->components == components;
}
