#include "base/types.h"

#include <float.h>
#include <math.h>
#include <string.h>

size_t hblock_type_size(hblock_type type)
{
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, sizeof(char *)};
    return (unsigned)type <= HBLOCK_TEXT ? sizes[type] : 0;
}

const char *hblock_type_name(hblock_type type)
{
    static const char *const names[] = {"int8",  "uint8",  "int16",   "uint16",  "int32", "uint32",
                                        "int64", "uint64", "float32", "float64", "text"};
    return (unsigned)type <= HBLOCK_TEXT ? names[type] : "unknown";
}

void load_doubles(hblock_type type, const void *from, ptrdiff_t stride, int64_t count, double *to)
{
#define LOAD(enumerator, c_type)                                           \
    if (type == (enumerator))                                              \
        for (int64_t i = 0; i < count; i++) {                              \
            c_type value;                                                  \
            memcpy(&value, (const char *)from + i * stride, sizeof value); \
            to[i] = (double)value;                                         \
        }
    FOR_EACH_NUMERIC_TYPE(LOAD)
#undef LOAD
}

void store_doubles(hblock_type type, const double *from, int64_t count, void *to, ptrdiff_t stride)
{
#define STORE(enumerator, c_type)                                  \
    if (type == (enumerator))                                      \
        for (int64_t i = 0; i < count; i++) {                      \
            const c_type value = (c_type)from[i];                  \
            memcpy((char *)to + i * stride, &value, sizeof value); \
        }
    FOR_EACH_NUMERIC_TYPE(STORE)
#undef STORE
}

/* A long double holds every 64-bit integer. */
static long double load_exactly(hblock_type type, const void *from, int64_t index)
{
#define LOAD(enumerator, c_type) \
    if (type == (enumerator))    \
        return (long double)((const c_type *)from)[index];
    FOR_EACH_NUMERIC_TYPE(LOAD)
#undef LOAD
    return 0;
}

bool change_type(hblock_type from_type, const void *from, int64_t count, hblock_type to_type,
                 void *to)
{
    if (to_type == HBLOCK_FLOAT64) {
        load_doubles(from_type, from, (ptrdiff_t)hblock_type_size(from_type), count, to);
        return true;
    }
    const bool is_signed = to_type % 2 == 0;
    const long double end = ldexpl(1, 8 * (int)hblock_type_size(to_type) - is_signed);
    for (int64_t i = 0; i < count; i++) {
        const long double value = load_exactly(from_type, from, i);
        if (to_type == HBLOCK_FLOAT32
                ? isfinite(value) && fabsl(value) > FLT_MAX
                : value != truncl(value) || value >= end || value < (is_signed ? -end : 0))
            return false;
#define STORE(enumerator, c_type) \
    if (to_type == (enumerator))  \
        ((c_type *)to)[i] = (c_type)value;
        FOR_EACH_NUMERIC_TYPE(STORE)
#undef STORE
    }
    return true;
}
