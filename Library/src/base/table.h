/* A hash table from text to pointers, in an arena. */
#ifndef HBLOCK_BASE_TABLE_H
#define HBLOCK_BASE_TABLE_H

#include "base/arena.h"

typedef struct {
    struct table_entry *entries;
    size_t count, capacity;
} table;

/* NULL if absent. */
void *table_find(const table *map, const char *key);
/* The key's value, NULL at first. The key is not copied. Returns NULL if memory runs out. */
void **table_slot(arena *memory, table *map, const char *key);

#endif
