#ifndef HBLOCK_BASE_NUMBERS_H
#define HBLOCK_BASE_NUMBERS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((int64_t)1 << 10)
#define MIB ((int64_t)1 << 20)
#define GIB ((int64_t)1 << 30)
/* No field may hold more samples, so byte offsets cannot overflow. */
#define MAX_SAMPLES ((int64_t)1 << 50)

#ifdef __x86_64__
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamp64(int64_t value, int64_t least, int64_t most)
{
    return min64(max64(value, least), most);
}

/* Both take a numerator of either sign and a positive divisor. */
static inline int64_t floor_div(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static inline int64_t ceil_div(int64_t a, int64_t b)
{
    return a / b + (a % b > 0);
}

static inline int64_t modulo(int64_t a, int64_t b)
{
    return a - floor_div(a, b) * b;
}

/* A running fingerprint, for tables and for telling whether ranks see the same thing. */
static inline uint64_t hash_number(uint64_t hash, int64_t value)
{
    hash = (hash + 0x9e3779b97f4a7c15U) ^ (uint64_t)value;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
    return hash ^ hash >> 29;
}

static inline uint64_t hash_numbers(uint64_t hash, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_number(hash, values[i]);
    return hash;
}

static inline uint64_t hash_real(uint64_t hash, double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_number(hash, bits);
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = hash_number(hash, (unsigned char)*text);
    return hash_number(hash, 0);
}

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
