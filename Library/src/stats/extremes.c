/*
 * Values are dealt into lanes, and each lane keeps its own extremes. The compiler turns that into
 * vector instructions without reordering any arithmetic. If the number of lanes is a multiple of
 * the number of components, each lane sees only one component.
 */
#include "stats/extremes.h"

#include "base/numbers.h"
#include "base/types.h"

#include <math.h>

/* Three AVX2 registers, which suits 1, 2, 3, 4 and 6 components of any type. */
#define LANE_BYTES 96
/* A vector's samples are still in the first cache when their magnitudes are taken. */
#define BATCH 1024

extremes no_extremes(void)
{
    return (extremes){{INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
}

/* A NaN changes nothing. */
static inline void widen(hblock_range *range, double least, double most)
{
    range->least = least < range->least ? least : range->least;
    range->most = most > range->most ? most : range->most;
}

void widen_extremes(extremes *wide, const extremes *other)
{
    widen(&wide->all, other->all.least, other->all.most);
    widen(&wide->finite, other->finite.least, other->finite.most);
}

/* NaN for an infinity, and else the value itself. */
#define IF_FINITE(value) ((value) + ((value) - (value)))

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */

/* Takes whole rounds of the lanes, and returns how many values that was. */
#define DEFINE_SCAN_LANES(name, T)                                                              \
    ALSO_FOR_AVX2 static int64_t scan_lanes_##T(const T *values, int64_t count, int components, \
                                                extremes found[])                               \
    {                                                                                           \
        enum { LANES = LANE_BYTES / sizeof(T) };                                                \
        if (count < 2 * LANES || LANES % components)                                            \
            return 0;                                                                           \
        const bool is_float = type_is_float(name);                                              \
        T least[LANES], most[LANES], least_finite[LANES], most_finite[LANES];                   \
        for (int l = 0; l < LANES; l++) {                                                       \
            least[l] = least_finite[l] = is_float ? (T)(is_float ? INFINITY : 0) : values[l];   \
            most[l] = most_finite[l] = is_float ? (T)-least[l] : values[l];                     \
        }                                                                                       \
        for (const T *next = values; next + LANES <= values + count; next += LANES) {           \
            _Pragma("omp simd") for (int l = 0; l < LANES; l++)                                 \
            {                                                                                   \
                const T value = next[l], finite = IF_FINITE(value);                             \
                least[l] = value < least[l] ? value : least[l];                                 \
                most[l] = value > most[l] ? value : most[l];                                    \
                if (is_float) {                                                                 \
                    least_finite[l] = finite < least_finite[l] ? finite : least_finite[l];      \
                    most_finite[l] = finite > most_finite[l] ? finite : most_finite[l];         \
                }                                                                               \
            }                                                                                   \
        }                                                                                       \
        for (int l = 0, c = 0; l < LANES; l++, c = c + 1 == components ? 0 : c + 1) {           \
            widen(&found[c].all, (double)least[l], (double)most[l]);                            \
            widen(&found[c].finite, (double)(is_float ? least_finite : least)[l],               \
                  (double)(is_float ? most_finite : most)[l]);                                  \
        }                                                                                       \
        return count - count % LANES;                                                           \
    }

#define DEFINE_SCAN(name, T)                                                               \
    static void scan_##T(const T *values, int64_t count, int components, extremes found[]) \
    {                                                                                      \
        for (int64_t i = scan_lanes_##T(values, count, components, found); i < count;)     \
            for (int c = 0; c < components; c++, i++) {                                    \
                const double value = (double)values[i];                                    \
                widen(&found[c].all, value, value);                                        \
                widen(&found[c].finite, IF_FINITE(value), IF_FINITE(value));               \
            }                                                                              \
    }

/* As in VTK, the squares are added in double precision, in the order of the components. */
#define SQUARE_EACH(components)                                                                 \
    for (int64_t i = 0; i < samples; i++) {                                                     \
        double sum = 0;                                                                         \
        for (int c = 0; c < (components); c++)                                                  \
            sum += (double)values[i * (components) + c] * (double)values[i * (components) + c]; \
        squares[i] = sum;                                                                       \
    }

#define DEFINE_SQUARE(name, T)                                                      \
    ALSO_FOR_AVX2 static void square_##T(const T *restrict values, int64_t samples, \
                                         int components, double *restrict squares)  \
    {                                                                               \
        if (components == 3) {                                                      \
            SQUARE_EACH(3)                                                          \
        } else if (components == 2) {                                               \
            SQUARE_EACH(2)                                                          \
        } else {                                                                    \
            SQUARE_EACH(components)                                                 \
        }                                                                           \
    }

FOR_EACH_NUMERIC_TYPE(DEFINE_SCAN_LANES)
FOR_EACH_NUMERIC_TYPE(DEFINE_SCAN)
FOR_EACH_NUMERIC_TYPE(DEFINE_SQUARE)

void scan_extremes(hblock_type type, int components, const void *values, int64_t samples,
                   extremes found[])
{
    double squares[BATCH];
    const int64_t batch = components == 1 ? samples : BATCH;
    for (int64_t first = 0; first < samples; first += batch) {
        const int64_t count = min64(batch, samples - first);
        switch (type) {
#define SCAN_CASE(name, T)                                                                       \
    case name:                                                                                   \
        scan_##T((const T *)values + first * components, count * components, components, found); \
        if (components > 1)                                                                      \
            square_##T((const T *)values + first * components, count, components, squares);      \
        break;
            FOR_EACH_NUMERIC_TYPE(SCAN_CASE)
        default:
            return;
        }
        if (components > 1)
            scan_double(squares, count, 1, &found[components]);
    }
}

/* NOLINTEND(bugprone-macro-parentheses) */
