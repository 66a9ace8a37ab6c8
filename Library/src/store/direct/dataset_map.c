#include "store/direct/dataset_map.h"

double map_list_around(dataset_map *map, const hyperslab_read *wanted)
{
    double count = 1;
    for (int d = 0; d < map->axis_count; d++) {
        map->listed.lo[d] = stored_index(wanted, d, wanted->indices.lo[d]) / map->chunk[d];
        map->listed.hi[d] = stored_index(wanted, d, wanted->indices.hi[d] - 1) / map->chunk[d] + 1;
        count *= (double)(map->listed.hi[d] - map->listed.lo[d]);
    }
    return count;
}

int64_t map_place_count(const dataset_map *map)
{
    int64_t count = map->is_chunked;
    for (int d = 0; d < map->axis_count; d++)
        count *= map->listed.hi[d] - map->listed.lo[d];
    return count;
}

hblock_status map_make_places(dataset_map *map, arena *memory, hblock_error *error)
{
    const int64_t count = map_place_count(map);
    if (!(map->places = ARENA_NEW(memory, chunk_place, (size_t)count)))
        return FAIL_MEMORY(error);
    for (int64_t i = 0; i < count; i++)
        map->places[i].address = NEVER_WRITTEN;
    return HBLOCK_OK;
}

chunk_place *map_place(const dataset_map *map, const int64_t origin[])
{
    int64_t number = 0;
    for (int d = 0; d < map->axis_count; d++) {
        const int64_t index = origin[d] / map->chunk[d];
        if (index < map->listed.lo[d] || index >= map->listed.hi[d])
            return NULL;
        number = number * (map->listed.hi[d] - map->listed.lo[d]) + index - map->listed.lo[d];
    }
    return &map->places[number];
}

hyperslab_memory map_fill(const dataset_map *map, const hyperslab_read *wanted,
                          const hyperslab *part)
{
    hyperslab_memory fill = {.indices = *part, .data = (char *)map->fill};
    if (wanted->axis_count > map->axis_count) {
        fill.stride[map->axis_count] = (ptrdiff_t)wanted->element;
        fill.data += part->lo[map->axis_count] * fill.stride[map->axis_count];
    }
    return fill;
}
