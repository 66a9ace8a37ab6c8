/* Many small objects with one lifetime. */
#ifndef HBLOCK_BASE_ARENA_H
#define HBLOCK_BASE_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

typedef struct {
    struct arena_page *pages;
    size_t used, capacity; /* Of the newest page. */
    /* If set, running out of memory jumps here instead of returning NULL. Code that runs under it
     * must hold nothing but arena memory when it allocates. */
    jmp_buf *on_exhaustion;
} arena;

/* Zeroed. */
void *arena_alloc(arena *memory, size_t count, size_t size);
char *arena_copy(arena *memory, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *arena_format(arena *memory, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *arena_vformat(arena *memory, const char *format,
                                                          va_list arguments);
/* Returns the array, moved if need be, with room for one more item. It must have grown only so. */
void *arena_grow(arena *memory, void *items, size_t count, size_t size);
void arena_free(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)arena_alloc(memory, count, sizeof(type)))
/* For a struct with `items` and `count`, where exhaustion jumps. Gives the new, last slot. */
#define ARENA_APPEND(memory, list)                                                          \
    ((list).items =                                                                         \
         arena_grow(memory, (list).items, (list).count, sizeof(__typeof__(*(list).items))), \
     &(list).items[(list).count++])

#endif
