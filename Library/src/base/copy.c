#include "base/copy.h"

#include "base/numbers.h"

#include <stdlib.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define CACHE_LINE 64
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Copies the two innermost axes. */
typedef void plane_kernel(const strided_copy *copy, copy_axis rows, copy_axis row, const char *from,
                          char *to);

ALWAYS_INLINE void move_elements(size_t element, copy_axis rows, copy_axis row,
                                 const char *restrict from, char *restrict to)
{
    for (int64_t j = 0; j < rows.count; j++, from += rows.from, to += rows.to)
        for (int64_t i = 0; i < row.count; i++)
            memcpy(to + i * row.to, from + i * row.from, element);
}

/* An ordinary store first fetches the line that it replaces, which for scattered rows costs more
 * than reading them from the file. SSE2 is part of every x86-64. */
ALWAYS_INLINE void stream_bytes(char *restrict to, const char *restrict from, size_t bytes)
{
#ifdef __SSE2__
    const size_t head = -(uintptr_t)to % CACHE_LINE;
    if (bytes >= head + CACHE_LINE) {
        if (head)
            memcpy(to, from, head);
        for (to += head, from += head, bytes -= head; bytes >= CACHE_LINE; bytes -= CACHE_LINE)
            for (size_t i = 0; i < CACHE_LINE / sizeof(__m128i); i++, to += 16, from += 16)
                _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
    }
#endif
    if (bytes)
        memcpy(to, from, bytes);
}

static void finish_streaming(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

static void stream_plane(const strided_copy *copy, copy_axis rows, copy_axis row, const char *from,
                         char *to)
{
    for (int64_t j = 0; j < rows.count; j++, from += rows.from, to += rows.to)
        for (int64_t i = 0; i < row.count; i++)
            stream_bytes(to + i * row.to, from + i * row.from, copy->element);
}

/* Transposes 4-byte elements in squares of four; returns how many rows it has done. */
static int64_t transpose_words(copy_axis rows, copy_axis row, const char *from, char *to)
{
    int64_t j = 0;
#ifdef __SSE2__
    for (; rows.from == 4 && row.to == 4 && row.count % 4 == 0 && j + 4 <= rows.count; j += 4) {
        for (int64_t i = 0; i < row.count; i += 4) {
            __m128 square[4];
            for (int k = 0; k < 4; k++)
                square[k] = _mm_loadu_ps((const float *)(from + (i + k) * row.from + 4 * j));
            _MM_TRANSPOSE4_PS(square[0], square[1], square[2], square[3]);
            for (int k = 0; k < 4; k++)
                _mm_storeu_ps((float *)(to + (j + k) * rows.to + 4 * i), square[k]);
        }
    }
#else
    (void)rows, (void)row, (void)from, (void)to;
#endif
    return j;
}

/* A constant size turns memcpy into a register move. */
static void move_plane(const strided_copy *copy, copy_axis rows, copy_axis row, const char *from,
                       char *to)
{
    const int64_t done = copy->element == 4 ? transpose_words(rows, row, from, to) : 0;
    rows.count -= done;
    from += done * rows.from;
    to += done * rows.to;
    switch (copy->element) {
    case 1:
        move_elements(1, rows, row, from, to);
        break;
    case 2:
        move_elements(2, rows, row, from, to);
        break;
    case 4:
        move_elements(4, rows, row, from, to);
        break;
    case 8:
        move_elements(8, rows, row, from, to);
        break;
    case 12:
        move_elements(12, rows, row, from, to);
        break;
    case 16:
        move_elements(16, rows, row, from, to);
        break;
    case 24:
        move_elements(24, rows, row, from, to);
        break;
    default:
        move_elements(copy->element, rows, row, from, to);
    }
}

/* Byte b of each element comes from `b * gap` further on, which serves shuffling and swapping. */
ALWAYS_INLINE void gather_bytes(ptrdiff_t element, ptrdiff_t gap, copy_axis rows, copy_axis row,
                                const char *restrict from, char *restrict to)
{
    for (int64_t j = 0; j < rows.count; j++, from += rows.from, to += rows.to) {
        if (row.from == 1 && row.to == element) {
            for (int64_t i = 0; i < row.count; i++) /* This form is vectorised. */
                for (ptrdiff_t b = 0; b < element; b++)
                    to[i * element + b] = from[i + b * gap];
        } else if (gap == -1 && row.from == element && row.to == element) {
            for (int64_t i = 0; i < row.count; i++) /* So is this. */
                for (ptrdiff_t b = 0; b < element; b++)
                    to[i * element + b] = from[i * element - b];
        } else {
            for (int64_t i = 0; i < row.count; i++)
                for (ptrdiff_t b = 0; b < element; b++)
                    to[i * row.to + b] = from[i * row.from + b * gap];
        }
    }
}

ALSO_FOR_AVX2 static void gather_plane(const strided_copy *copy, copy_axis rows, copy_axis row,
                                       const char *from, char *to)
{
    const ptrdiff_t element = (ptrdiff_t)copy->element;
    ptrdiff_t gap = copy->byte_plane ? copy->byte_plane : 1;
    if (copy->swap) {
        from += (element - 1) * gap;
        gap = -gap;
    }
    if (element == 2)
        gather_bytes(2, gap, rows, row, from, to);
    else if (element == 4)
        gather_bytes(4, gap, rows, row, from, to);
    else if (element == 8)
        gather_bytes(8, gap, rows, row, from, to);
    else
        gather_bytes(element, gap, rows, row, from, to);
}

/* Gathers rows into a buffer that stays in the cache, and streams them from there. */
static void gather_and_stream_plane(const strided_copy *copy, copy_axis rows, copy_axis row,
                                    const char *from, char *to)
{
    _Alignas(CACHE_LINE) char buffer[4 * KIB];
    const int64_t element = max64(row.to, 1);
    const int64_t width = min64(row.count, (int64_t)sizeof buffer / 4 / element);
    const int64_t height = (int64_t)sizeof buffer / max64(width * element, 1);
    for (int64_t j = 0; j < rows.count; j += height) {
        for (int64_t i = 0; i < row.count; i += width) {
            const copy_axis across = {min64(width, row.count - i), row.from, row.to};
            const copy_axis down = {min64(height, rows.count - j), rows.from,
                                    across.count * row.to};
            (copy->swap || copy->byte_plane ? gather_plane : move_plane)(
                copy, down, across, from + j * rows.from + i * row.from, buffer);
            for (int64_t k = 0; k < down.count; k++)
                stream_bytes(to + (j + k) * rows.to + i * row.to, buffer + k * down.to,
                             (size_t)down.to);
        }
    }
}

/* Orders the axes as the destination lies, and joins those that are contiguous on both sides. */
static void simplify(strided_copy *copy)
{
    copy_axis sorted[MAX_AXES];
    int count = 0;
    for (int d = 0; d < copy->axis_count; d++) {
        const copy_axis axis = copy->axes[d];
        if (axis.count == 1)
            continue;
        int place = count++;
        for (; place > 0 && labs(sorted[place - 1].to) < labs(axis.to); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = axis;
    }
    copy->axis_count = 0;
    for (int d = 0; d < count; d++) {
        copy_axis axis = sorted[d];
        const copy_axis *outer = copy->axis_count ? &copy->axes[copy->axis_count - 1] : NULL;
        if (outer && outer->from == axis.count * axis.from && outer->to == axis.count * axis.to) {
            axis.count *= outer->count;
            copy->axis_count--;
        }
        copy->axes[copy->axis_count++] = axis;
    }
}

static copy_axis take_axis(strided_copy *copy, int index)
{
    if (index < 0)
        return (copy_axis){.count = 1};
    const copy_axis taken = copy->axes[index];
    for (copy->axis_count--; index < copy->axis_count; index++)
        copy->axes[index] = copy->axes[index + 1];
    return taken;
}

/* In a transposition, walking the source's fastest axis next reuses the lines just loaded. */
static int fastest_in_source(const strided_copy *copy)
{
    int fastest = copy->axis_count - 1;
    for (int d = copy->axis_count - 2; d >= 0; d--)
        if (labs(copy->axes[d].from) < labs(copy->axes[fastest].from))
            fastest = d;
    return fastest;
}

void copy_strided(strided_copy copy, const char *from, char *to)
{
    for (int d = 0; d < copy.axis_count; d++)
        if (copy.axes[d].count <= 0)
            return;
    simplify(&copy);
    plane_kernel *kernel = copy.swap || copy.byte_plane ? gather_plane : move_plane;
    copy_axis row = take_axis(&copy, copy.axis_count - 1);
    if (kernel == move_plane && row.from == (ptrdiff_t)copy.element && row.to == row.from) {
        copy.element *= (size_t)row.count;
        row = take_axis(&copy, copy.axis_count - 1);
    }
    copy_axis rows = take_axis(&copy, fastest_in_source(&copy));
    if (row.count <= 4 && rows.count > row.count) { /* Components make too short an inner loop. */
        const copy_axis components = row;
        row = rows;
        rows = components;
    }

    const bool rows_are_dense = row.to == (ptrdiff_t)copy.element && copy.element <= CACHE_LINE;
    if (copy.past_cache && kernel == move_plane && copy.element >= CACHE_LINE)
        kernel = stream_plane;
    if (copy.past_cache && kernel != stream_plane && rows_are_dense)
        kernel = gather_and_stream_plane;

    int64_t index[MAX_AXES] = {0};
    for (int d = 0; d >= 0;) {
        kernel(&copy, rows, row, from, to);
        for (d = copy.axis_count - 1; d >= 0 && ++index[d] == copy.axes[d].count; d--) {
            from -= (index[d] - 1) * copy.axes[d].from;
            to -= (index[d] - 1) * copy.axes[d].to;
            index[d] = 0;
        }
        if (d >= 0) {
            from += copy.axes[d].from;
            to += copy.axes[d].to;
        }
    }
    if (copy.past_cache)
        finish_streaming();
}
