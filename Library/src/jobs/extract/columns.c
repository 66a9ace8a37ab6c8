#include "jobs/extract/columns.h"

#include "stats/extremes.h"

#define INLINED static inline __attribute__((always_inline))

/* A row is summed in so many separate sums, whatever the processor. */
#define LANES 16

typedef enum { ADD, ADD_PRESENT, WEIGH_PRESENT, LOWER } operation;

INLINED double sample_at(const void *row, bool is_float, int64_t i)
{
    return is_float ? ((const float *)row)[i] : ((const double *)row)[i];
}

INLINED double apply(operation how, double total, double factor, double value)
{
    if (how == LOWER)
        return factor * value < total ? factor * value : total;
    if (how == ADD)
        return total + factor * value;
    return isnan(value) ? total : total + (how == ADD_PRESENT ? factor * value : factor);
}

INLINED double along_row(operation how, const void *row, bool is_float, int64_t count,
                         const double factors[])
{
    double lanes[LANES];
    for (int l = 0; l < LANES; l++)
        lanes[l] = how == LOWER ? INFINITY : 0;
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma omp simd
        for (int l = 0; l < LANES; l++)
            lanes[l] = apply(how, lanes[l], factors[i + l], sample_at(row, is_float, i + l));
    const operation join = how == LOWER ? LOWER : ADD;
#pragma omp simd
    for (int l = 0; l < LANES / 4; l++)
        lanes[l] = apply(join, apply(join, lanes[l], 1, lanes[l + LANES / 4]), 1,
                         apply(join, lanes[l + LANES / 2], 1, lanes[l + 3 * LANES / 4]));
    double total = lanes[0];
    for (int l = 1; l < LANES / 4; l++)
        total = apply(join, total, 1, lanes[l]);
    for (; i < count; i++)
        total = apply(how, total, factors[i], sample_at(row, is_float, i));
    return total;
}

INLINED void reduce_rows(operation how, const field_part *part, bool is_float,
                         const column_shares *into, double *restrict totals)
{
    const hblock_box box = into->box;
    const int64_t width = box.hi[0] - box.lo[0], height = box.hi[1] - box.lo[1];
    const bool is_direct =
        is_float || (part->stored->component_count == 1 && is_plain(part, HBLOCK_FLOAT64));
    const box_memory from = box_memory_part(part->values, box);
    for (int64_t z = 0; z < box.hi[2] - box.lo[2]; z++)
        for (int64_t y = 0; y < height; y++) {
            const void *row =
                is_direct ? from.data + z * from.stride[2] + y * from.stride[1] : (char *)into->row;
            if (!is_direct)
                load_samples(part, (int64_t[]){box.lo[0], box.lo[1] + y, box.lo[2] + z},
                             into->component, width, into->row);
            if (into->axis == 0) {
                totals[z * height + y] = along_row(how, row, is_float, width, into->factors);
                continue;
            }
            const double factor = into->factors[into->axis == 1 ? y : z];
            double *line = totals + (into->axis == 1 ? z : y) * width;
#pragma omp simd
            for (int64_t x = 0; x < width; x++)
                line[x] = apply(how, line[x], factor, sample_at(row, is_float, x));
        }
}

INLINED void reduce(operation how, const field_part *part, const column_shares *into, int64_t count,
                    double totals[])
{
    for (int64_t i = 0; i < count; i++)
        totals[i] = how == LOWER ? INFINITY : 0;
    if (part->stored->component_count == 1 && is_plain(part, HBLOCK_FLOAT32))
        reduce_rows(how, part, true, into, totals);
    else
        reduce_rows(how, part, false, into, totals);
}

/* Missing values are looked for only if a first pass, which is faster, gives cause. */
ALSO_FOR_AVX2 static void reduce_with_care(const field_part *part, const column_shares *into)
{
    const int64_t length = into->box.hi[into->axis] - into->box.lo[into->axis],
                  count = hblock_box_volume(into->box) / length;
    const bool is_least = into->rule == SHEET_LEAST;
    if (is_least)
        reduce(LOWER, part, into, count, into->values);
    else
        reduce(ADD, part, into, count, into->values);
    double all = 0;
    for (int64_t i = 0; i < length; i++)
        all += into->factors[i];
    int64_t doubts = 0;
    for (int64_t i = 0; i < count; i++) {
        doubts += !(into->values[i] < INFINITY);
        into->weights[i] = all;
    }
    if (doubts == 0)
        return;
    if (!is_least)
        reduce(ADD_PRESENT, part, into, count, into->values);
    reduce(WEIGH_PRESENT, part, into, count, into->weights);
    for (int64_t i = 0; i < count; i++)
        into->values[i] = into->weights[i] != 0 ? into->values[i] : no_share(into->rule);
}

void reduce_columns(const field_part *part, const column_shares *into)
{
    reduce_with_care(part, into);
}
