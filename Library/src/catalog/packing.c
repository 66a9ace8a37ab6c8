#include "catalog/packing.h"

#include <math.h>

packing packing_scaled(double scale)
{
    return (packing){.scale = scale, .least = -INFINITY, .most = INFINITY};
}

bool packing_is_trivial(const packing *packed)
{
    return packed->scale == 1 && packed->offset == 0 && packed->wrap == 0 && !packed->slices &&
           packed->missing_count == 0 && isinf(packed->least) && isinf(packed->most);
}

int compare_reals(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double default_fill(hblock_type type)
{
    static const double fills[] = {
        [HBLOCK_INT8] = NAN,          [HBLOCK_UINT8] = NAN,         [HBLOCK_INT16] = -32767,
        [HBLOCK_UINT16] = 65535,      [HBLOCK_INT32] = -2147483647, [HBLOCK_UINT32] = 4294967295.,
        [HBLOCK_INT64] = -0x1p63,     [HBLOCK_UINT64] = 0x1p64,     [HBLOCK_FLOAT32] = 0x1.ep122,
        [HBLOCK_FLOAT64] = 0x1.ep122, [HBLOCK_TEXT] = NAN};
    return fills[type];
}

/* The first loop is the one that the compiler vectorises. */
#define SEARCH(integer, fill)                                        \
    for (int64_t i = 0; stride == sizeof(integer) && i < count; i++) \
        found |= ((const integer *)values)[i] == (fill);             \
    for (int64_t i = 0; stride != sizeof(integer) && i < count; i++) \
        found |= *(const integer *)(values + i * stride) == (fill);  \
    return found

bool holds_default_fill(hblock_type type, const char *values, ptrdiff_t stride, int64_t count)
{
    int found = 0;
    switch (type) {
    case HBLOCK_INT16:
        SEARCH(int16_t, -INT16_MAX);
    case HBLOCK_UINT16:
        SEARCH(uint16_t, UINT16_MAX);
    case HBLOCK_INT32:
        SEARCH(int32_t, -INT32_MAX);
    case HBLOCK_UINT32:
        SEARCH(uint32_t, UINT32_MAX);
    case HBLOCK_INT64:
        SEARCH(int64_t, 1 - INT64_MAX);
    case HBLOCK_UINT64:
        SEARCH(uint64_t, UINT64_MAX - 1);
    default:
        return false;
    }
}
