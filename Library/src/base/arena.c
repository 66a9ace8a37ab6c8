#include "base/arena.h"

#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>

struct arena_page {
    struct arena_page *next;
    int64_t data[];
};

void *arena_alloc(arena *memory, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return NULL;
    const size_t words = (bytes + sizeof(int64_t) - 1) / sizeof(int64_t);
    if (!memory->pages || words > memory->capacity - memory->used) {
        /* Pages start small and then double, because most arenas hold very little. */
        const size_t capacity = (size_t)max64(
            (int64_t)words, clamp64(2 * (int64_t)memory->capacity, KIB / 2, 128 * KIB));
        struct arena_page *page = calloc(1, sizeof *page + capacity * sizeof(int64_t));
        if (!page)
            return NULL;
        page->next = memory->pages;
        memory->pages = page;
        memory->capacity = capacity;
        memory->used = 0;
    }
    memory->used += words;
    return memory->pages->data + memory->used - words;
}

char *arena_copy(arena *memory, const char *text, size_t length)
{
    char *copy = arena_alloc(memory, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *arena_vformat(arena *memory, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = arena_alloc(memory, size, 1);
    if (text)
        vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(memory, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(arena *memory, void *items, size_t count, size_t size)
{
    if (count & (count - 1)) /* The capacity is the count, rounded up to a power of two. */
        return items;
    void *grown = arena_alloc(memory, count ? 2 * count : 1, size);
    return grown && count ? memcpy(grown, items, count * size) : grown;
}

void arena_free(arena *memory)
{
    while (memory->pages) {
        struct arena_page *page = memory->pages;
        memory->pages = page->next;
        free(page);
    }
    *memory = (arena){0};
}
