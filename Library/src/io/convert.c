#include "io/convert.h"

#include "base/numbers.h"
#include "base/types.h"

#include <math.h>

#define BATCH 512

static double half_value(unsigned bits)
{
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? (fraction + 1024) * (double)(1 << exponent) * 0x1p-25
                                       : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

static void finish_run(const source *from, hblock_type type, char *data, ptrdiff_t stride,
                       int64_t count)
{
    const element_kind element = from->dataset->element;
    double values[BATCH];
    load_doubles(element.is_half ? HBLOCK_UINT16 : element.type, data, stride, count, values);
    for (int64_t i = 0; element.is_half && i < count; i++)
        values[i] = half_value((unsigned)values[i]);
    store_doubles(type, values, count, data, stride);
}

void finish_values(const source *from, hblock_type type, view place, int threads)
{
    if (from->dataset->element.type == type && !from->dataset->element.is_half)
        return;
    const int64_t width = place.box.hi[0] - place.box.lo[0];
    const int64_t height = place.box.hi[1] - place.box.lo[1];
    const int64_t rows = height * (place.box.hi[2] - place.box.lo[2]);
    const ptrdiff_t component_bytes = (ptrdiff_t)hblock_type_size(type);
#pragma omp parallel for num_threads(threads)
    for (int64_t r = 0; r < rows; r++) {
        char *row = place.data + r / height * place.stride[2] + r % height * place.stride[1];
        for (int64_t x = 0; x < width; x += BATCH)
            for (int c = 0; c < from->components; c++)
                finish_run(from, type, row + x * place.stride[0] + c * component_bytes,
                           place.stride[0], min64(BATCH, width - x));
    }
}
