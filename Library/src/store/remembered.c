/* The values that a scan keeps, so that a catalog can be made again without the file. */
#include "store/scanned_file.h"

#include <string.h>

/* A store with steps of its own may have the same path in each. */
char *values_key(arena *memory, const node *dataset, int part)
{
    return arena_format(memory, "%lld %d %s",
                        dataset->stepped ? (long long)dataset->stepped->step : 0, part,
                        dataset->path);
}

const hblock_attribute *recall_values(const scan_results *results, const char *key)
{
    const remembered_values *found = table_find(&results->by_key, key);
    return found ? &found->values : NULL;
}

bool remember_values(scan_results *results, const char *key, hblock_attribute values)
{
    arena *memory = &results->memory;
    remembered_values *kept = ARENA_NEW(memory, remembered_values, 1);
    remembered_values **items = arena_grow(memory, results->remembered.items,
                                           results->remembered.count, sizeof(remembered_values *));
    if (!kept || !items || !(kept->key = arena_copy(memory, key, strlen(key))))
        return false;
    void **slot = table_slot(memory, &results->by_key, kept->key);
    if (!slot)
        return false;
    kept->values = values;
    results->remembered.items = items;
    *slot = items[results->remembered.count++] = kept;
    return true;
}
