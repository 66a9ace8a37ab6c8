#ifndef HBLOCK_BASE_TYPES_H
#define HBLOCK_BASE_TYPES_H

#include "haloblock.h"

#define MAX_COMPONENTS 256

/* Calls X(enumerator, C type) for each numeric type. */
#define FOR_EACH_NUMERIC_TYPE(X) \
    X(HBLOCK_INT8, int8_t)       \
    X(HBLOCK_UINT8, uint8_t)     \
    X(HBLOCK_INT16, int16_t)     \
    X(HBLOCK_UINT16, uint16_t)   \
    X(HBLOCK_INT32, int32_t)     \
    X(HBLOCK_UINT32, uint32_t)   \
    X(HBLOCK_INT64, int64_t)     \
    X(HBLOCK_UINT64, uint64_t)   \
    X(HBLOCK_FLOAT32, float)     \
    X(HBLOCK_FLOAT64, double)

static inline bool type_is_float(hblock_type type)
{
    return type == HBLOCK_FLOAT32 || type == HBLOCK_FLOAT64;
}

/* Widens `count` numbers that lie `stride` bytes apart. */
void load_doubles(hblock_type type, const void *from, ptrdiff_t stride, int64_t count, double *to);
/* The reverse; the values must fit the type. */
void store_doubles(hblock_type type, const double *from, int64_t count, void *to, ptrdiff_t stride);

/* Copies numbers to another type. False if one is out of its range, or is not whole where it must
 * be. */
bool change_type(hblock_type from_type, const void *from, int64_t count, hblock_type to_type,
                 void *to);

#endif
