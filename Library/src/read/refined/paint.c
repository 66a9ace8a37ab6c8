#include "read/refined/refined.h"

/* What is the same for all rows is worked out for this many samples of a row at a time. */
#define STRIP 256

static double value_at(hblock_type type, const char *at)
{
    return type == HBLOCK_FLOAT32 ? *(const float *)at : *(const double *)at;
}

static void write_value(hblock_type type, char *at, double value)
{
    if (type == HBLOCK_FLOAT32)
        *(float *)at = (float)value;
    else
        *(double *)at = value;
}

static char *sample_at(const box_memory *place, int64_t x, int64_t y, int64_t z)
{
    return place->data + (x - place->box.lo[0]) * place->stride[0] +
           (y - place->box.lo[1]) * place->stride[1] + (z - place->box.lo[2]) * place->stride[2];
}

static int64_t cell_of(const stroke *move, int a, int64_t sample)
{
    return move->samples.axes[a].first + sample * move->samples.axes[a].step;
}

static void copy_cells(const stroke *move, size_t element)
{
    const hblock_box box = move->target.box;
    strided_copy copy = {.axis_count = 3, .element = element, .past_cache = move->is_past_cache};
    for (int a = 0; a < 3; a++)
        copy.axes[2 - a] =
            (copy_axis){box.hi[a] - box.lo[a], move->source.stride[a] * move->samples.axes[a].step,
                        move->target.stride[a]};
    copy_strided(copy,
                 sample_at(&move->source, cell_of(move, 0, box.lo[0]), cell_of(move, 1, box.lo[1]),
                           cell_of(move, 2, box.lo[2])),
                 move->target.data);
}

static int64_t coarse_cell_of(const stroke *move, int a, int64_t sample)
{
    return floor_div(cell_of(move, a, sample), move->target_scale[a] / move->source_scale[a]);
}

static void repeat_strip(hblock_type type, const stroke *move, int64_t first, int64_t count)
{
    ptrdiff_t offsets[STRIP];
    for (int64_t i = 0; i < count; i++)
        offsets[i] =
            (coarse_cell_of(move, 0, first + i) - move->source.box.lo[0]) * move->source.stride[0];
    const hblock_box box = move->target.box;
    const ptrdiff_t stride = move->target.stride[0];
    for (int64_t z = box.lo[2]; z < box.hi[2]; z++) {
        const int64_t plane = coarse_cell_of(move, 2, z);
        for (int64_t y = box.lo[1]; y < box.hi[1]; y++) {
            const char *from =
                sample_at(&move->source, move->source.box.lo[0], coarse_cell_of(move, 1, y), plane);
            char *to = sample_at(&move->target, first, y, z);
            for (int64_t i = 0; i < count; i++)
                write_value(type, to + i * stride, value_at(type, from + offsets[i]));
        }
    }
}

typedef struct {
    int64_t lo, hi;
} cell_range;

static cell_range fine_cells_of(const stroke *move, int a, int64_t sample)
{
    const int64_t ratio = move->source_scale[a] / move->target_scale[a],
                  first = cell_of(move, a, sample) * ratio;
    return (cell_range){max64(first, move->source.box.lo[a]),
                        min64(first + ratio, move->source.box.hi[a])};
}

typedef struct {
    const cell_measure *measure;
    hblock_type type;
    const stroke *move;
    int64_t count;
    cell_range ranges[STRIP];
    double shares[4 * STRIP]; /* Of the first cells in those ranges. */
    double sums[STRIP];
} strip_average;

static double share_on(const strip_average *strip, int a, int64_t cell)
{
    return share_of_cell(strip->measure, a, cell, strip->move->source_scale[a],
                         strip->move->target_scale[a]);
}

static void add_row(strip_average *strip, int64_t y, int64_t z, double across)
{
    const box_memory *source = &strip->move->source;
    const char *row = sample_at(source, source->box.lo[0], y, z);
    size_t next = 0;
    for (int64_t i = 0; i < strip->count; i++) {
        double sum = 0;
        for (int64_t x = strip->ranges[i].lo; x < strip->ranges[i].hi; x++, next++)
            sum += (next < COUNT_OF(strip->shares) ? strip->shares[next] : share_on(strip, 0, x)) *
                   value_at(strip->type, row + (x - source->box.lo[0]) * source->stride[0]);
        strip->sums[i] += across * sum;
    }
}

static void average_row(strip_average *strip, int64_t first, int64_t y, int64_t z)
{
    const stroke *move = strip->move;
    const cell_range rows = fine_cells_of(move, 1, y), planes = fine_cells_of(move, 2, z);
    memset(strip->sums, 0, (size_t)strip->count * sizeof *strip->sums);
    for (int64_t plane = planes.lo; plane < planes.hi; plane++)
        for (int64_t row = rows.lo; row < rows.hi; row++)
            add_row(strip, row, plane, share_on(strip, 1, row) * share_on(strip, 2, plane));
    for (int64_t i = 0; i < strip->count; i++) {
        char *to = sample_at(&move->target, first + i, y, z);
        write_value(strip->type, to, strip->sums[i] + (move->adds ? value_at(strip->type, to) : 0));
    }
}

static void average_strip(const cell_measure *measure, hblock_type type, const stroke *move,
                          int64_t first, int64_t count)
{
    strip_average strip = {measure, type, move, .count = count};
    size_t next = 0;
    for (int64_t i = 0; i < count; i++) {
        strip.ranges[i] = fine_cells_of(move, 0, first + i);
        for (int64_t x = strip.ranges[i].lo;
             x < strip.ranges[i].hi && next < COUNT_OF(strip.shares); x++)
            strip.shares[next++] = share_on(&strip, 0, x);
    }
    for (int64_t z = move->target.box.lo[2]; z < move->target.box.hi[2]; z++)
        for (int64_t y = move->target.box.lo[1]; y < move->target.box.hi[1]; y++)
            average_row(&strip, first, y, z);
}

void paint(const cell_measure *measure, hblock_type type, const stroke *move)
{
    bool is_finer = false, is_coarser = false;
    for (int a = 0; a < 3; a++) {
        is_finer |= move->source_scale[a] > move->target_scale[a];
        is_coarser |= move->source_scale[a] < move->target_scale[a];
    }
    if (!is_finer && !is_coarser) {
        copy_cells(move, hblock_type_size(type));
        return;
    }
    for (int64_t x = move->target.box.lo[0]; x < move->target.box.hi[0]; x += STRIP) {
        const int64_t count = min64(STRIP, move->target.box.hi[0] - x);
        if (is_finer)
            average_strip(measure, type, move, x, count);
        else
            repeat_strip(type, move, x, count);
    }
}
