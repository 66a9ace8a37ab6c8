/*
 * An array's ranges are found in three steps:
 *
 * 1. Threads take shares of the samples.
 * 2. Each cuts its share into runs that are all skipped or all kept, and scans each run into the
 *    extremes of its kind. So every value is looked at once, and the marks need no vector code.
 * 3. The extremes of all threads, and then of both kinds, are joined.
 */
#include "base/comm.h"
#include "base/numbers.h"
#include "base/types.h"
#include "stats/extremes.h"

#include <math.h>

#define SHARE_SAMPLES (256 * KIB)

typedef struct {
    extremes kept[MAX_COMPONENTS + 1], skipped[MAX_COMPONENTS + 1];
} tally;

typedef struct {
    hblock_type type;
    int components;
    const char *values;
    const uint8_t *marks;
    uint8_t skipped_bits;
} marked_array;

static bool is_skipped(const marked_array *array, int64_t sample)
{
    return array->marks && array->marks[sample] & array->skipped_bits;
}

static int64_t end_of_run(const marked_array *array, int64_t first, int64_t end)
{
    if (!array->marks)
        return end;
    const uint64_t each_byte = 0x0101010101010101U, bits = each_byte * array->skipped_bits;
    const uint64_t alike = each_byte * array->marks[first] & bits;
    int64_t next = first;
    for (uint64_t words[4]; next + (int64_t)sizeof words <= end; next += sizeof words) {
        memcpy(words, array->marks + next, sizeof words);
        if (((words[0] ^ alike) | (words[1] ^ alike) | (words[2] ^ alike) | (words[3] ^ alike)) &
            bits)
            break;
    }
    while (next < end && is_skipped(array, next) == is_skipped(array, first))
        next++;
    return next;
}

static void scan_share(const marked_array *array, int64_t first, int64_t end, tally *found)
{
    const int64_t sample_bytes = (int64_t)hblock_type_size(array->type) * array->components;
    for (int64_t next; first < end; first = next) {
        next = end_of_run(array, first, end);
        scan_extremes(array->type, array->components, array->values + first * sample_bytes,
                      next - first, is_skipped(array, first) ? found->skipped : found->kept);
    }
}

static void begin_tally(tally *found, int components)
{
    for (int c = 0; c <= components; c++)
        found->kept[c] = found->skipped[c] = no_extremes();
}

static hblock_range roots(hblock_range squares)
{
    return squares.least <= squares.most ? (hblock_range){sqrt(squares.least), sqrt(squares.most)}
                                         : squares;
}

static void deliver(const tally *found, int components, hblock_ranges ranges[])
{
    for (int c = 0; c <= components; c++) {
        extremes both = found->skipped[c];
        widen_extremes(&both, &found->kept[c]);
        ranges[c] =
            (hblock_ranges){both.all, both.finite, found->kept[c].all, found->kept[c].finite};
    }
    const hblock_ranges squares = ranges[components];
    ranges[components] =
        components == 1
            ? ranges[0]
            : (hblock_ranges){roots(squares.all), roots(squares.finite), roots(squares.unmarked),
                              roots(squares.unmarked_and_finite)};
}

hblock_status hblock_find_ranges(hblock_type type, int components, const void *values,
                                 int64_t samples, const uint8_t marks[], uint8_t skipped_bits,
                                 int threads, hblock_ranges ranges[], hblock_error *error)
{
    if ((unsigned)type >= HBLOCK_TEXT || components < 1 || components > MAX_COMPONENTS ||
        samples < 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a range needs numbers with 1 to %d components",
                    MAX_COMPONENTS);
    const marked_array array = {type, components, values, skipped_bits ? marks : NULL,
                                skipped_bits};
    tally all;
    begin_tally(&all, components);
#pragma omp parallel num_threads(thread_count(threads, 1)) if (samples > SHARE_SAMPLES)
    {
        tally mine;
        begin_tally(&mine, components);
#pragma omp for schedule(dynamic) nowait
        for (int64_t first = 0; first < samples; first += SHARE_SAMPLES)
            scan_share(&array, first, min64(first + SHARE_SAMPLES, samples), &mine);
#pragma omp critical
        for (int c = 0; c <= components; c++) {
            widen_extremes(&all.kept[c], &mine.kept[c]);
            widen_extremes(&all.skipped[c], &mine.skipped[c]);
        }
    }
    deliver(&all, components, ranges);
    return HBLOCK_OK;
}
