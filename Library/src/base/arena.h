/*
 * Many small objects that are freed together. An arena starts zeroed. Every call that takes memory
 * from it returns NULL if there is none.
 */
#ifndef HBLOCK_BASE_ARENA_H
#define HBLOCK_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

typedef struct {
    struct arena_page *pages;
    size_t used, capacity; /* Of the newest page. */
} arena;

/* The memory is zeroed. */
void *arena_alloc(arena *memory, size_t count, size_t size);
char *arena_copy(arena *memory, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *arena_format(arena *memory, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *arena_vformat(arena *memory, const char *format,
                                                          va_list arguments);
/* Returns the array, moved if need be, with room for one more item. Only this call may have sized
 * it. */
void *arena_grow(arena *memory, void *items, size_t count, size_t size);
void arena_free(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)arena_alloc(memory, count, sizeof(type)))

#endif
