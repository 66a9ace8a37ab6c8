#include "base/table.h"

#include "base/numbers.h"

struct table_entry {
    const char *key;
    void *value;
};

static struct table_entry *probe(const table *map, const char *key)
{
    for (size_t place = hash_text(0, key);; place++) {
        struct table_entry *entry = &map->entries[place & (map->capacity - 1)];
        if (!entry->key || strcmp(entry->key, key) == 0)
            return entry;
    }
}

void *table_find(const table *map, const char *key)
{
    return map->capacity ? probe(map, key)->value : NULL;
}

void **table_slot(arena *memory, table *map, const char *key)
{
    if (2 * map->count >= map->capacity) {
        table grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 8};
        grown.entries = ARENA_NEW(memory, struct table_entry, grown.capacity);
        if (!grown.entries)
            return NULL;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].key)
                *probe(&grown, map->entries[i].key) = map->entries[i];
        *map = grown;
    }
    struct table_entry *entry = probe(map, key);
    if (!entry->key) {
        entry->key = key;
        map->count++;
    }
    return &entry->value;
}
