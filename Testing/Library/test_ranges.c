/* Ranges against a plain loop. The plugin's tests compare them with VTK's. */
#include "support.h"

#include "base/types.h"

#include <math.h>
#include <stdlib.h>

static void count_in(hblock_range *range, bool counts, double value)
{
    if (counts) /* fmin and fmax pass over NaN. */
        *range = (hblock_range){fmin(range->least, value), fmax(range->most, value)};
}

static hblock_ranges by_loop(const double values[], int components, int wanted, int64_t samples,
                             const uint8_t marks[])
{
    const hblock_range none = {INFINITY, -INFINITY};
    hblock_ranges found = {none, none, none, none};
    for (int64_t i = 0; i < samples; i++, values += components) {
        double squares = 0;
        for (int c = 0; c < components; c++)
            squares += values[c] * values[c];
        const double value = wanted < components ? values[wanted]
                             : components == 1   ? *values
                                                 : sqrt(squares);
        const bool is_kept = !(marks[i] & 5);
        count_in(&found.all, true, value);
        count_in(&found.finite, isfinite(value), value);
        count_in(&found.unmarked, is_kept, value);
        count_in(&found.unmarked_and_finite, is_kept && isfinite(value), value);
    }
    return found;
}

TEST(any_type_length_and_marks)
{
    for (int trial = 0; trial < 400; trial++) {
        const hblock_type type = (hblock_type)(trial % 10);
        const int components = (int)draw(1, 7);
        const int64_t samples = trial % 99 ? draw(0, 3000) : 600000, count = samples * components;
        double *values = calloc((size_t)count + 1, sizeof *values);
        uint8_t *marks = calloc((size_t)samples + 1, 1);
        void *typed = malloc((size_t)count * hblock_type_size(type) + 1);
        for (int64_t i = 0; i < count; i++)
            values[i] = (double)draw(50, 60);
        for (int64_t n = count ? draw(0, 20) : 0; n > 0; n--) {
            const double specials[] = {(double)draw(1, 127), -2.5, NAN, INFINITY, -INFINITY};
            values[draw(0, count - 1)] = specials[draw(0, type_is_float(type) ? 4 : 0)];
        }
        for (int64_t i = 0, longest = draw(1, 900); i < samples;)
            for (int64_t left = draw(1, longest), mark = draw(0, 4); left > 0 && i < samples;
                 left--)
                marks[i++] = (uint8_t)mark;
        store_doubles(type, values, count, typed, (ptrdiff_t)hblock_type_size(type));
        hblock_ranges found[8];
        OK(hblock_find_ranges(type, components, typed, samples, marks, 5, trial % 4, found,
                              &error));
        for (int c = 0; c <= components; c++) {
            const hblock_ranges wanted = by_loop(values, components, c, samples, marks);
            assert_memory_equal(&found[c], &wanted, sizeof wanted);
        }
        free(values);
        free(marks);
        free(typed);
    }
    REFUSED(hblock_find_ranges(HBLOCK_TEXT, 1, NULL, 0, NULL, 0, 1, NULL, &error),
            HBLOCK_ERROR_ARGUMENT, "numbers");
}

RUN_TESTS(cmocka_unit_test(any_type_length_and_marks))
