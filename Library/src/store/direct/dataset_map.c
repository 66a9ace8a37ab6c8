#include "store/direct/dataset_map.h"

#include "base/numbers.h"

#include <string.h>

dataset_map map_of_raw(const node *dataset)
{
    dataset_map map = {.axis_count = dataset->axis_count,
                       .is_swapped = dataset->raw.is_swapped,
                       .address = dataset->raw.address,
                       .record_bytes = dataset->raw.record_bytes};
    memcpy(map.chunk, dataset->shape, sizeof dataset->shape);
    map.chunk[dataset->axis_count] = dataset->element.parts;
    if (map.record_bytes)
        map.chunk[0] = 1;
    return map;
}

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

static bool lists_chunks(const dataset_map *map)
{
    return map->is_chunked && (!map->files.separator || map->files.is_sharded);
}

int64_t map_place_count(const dataset_map *map)
{
    int64_t count = lists_chunks(map);
    for (int d = 0; d < map->axis_count; d++)
        count *= map->listed.hi[d] - map->listed.lo[d];
    return count;
}

void map_clear_places(const dataset_map *map)
{
    for (int64_t i = map_place_count(map) - 1; i >= 0; i--)
        map->places[i] = (chunk_place){.address = NEVER_WRITTEN};
}

void wire_places(wire *line, dataset_map *map)
{
    const size_t count = (size_t)map_place_count(map);
    map->places = wire_room(line, map->places, count, sizeof *map->places);
    wire_bytes(line, map->places, count * sizeof *map->places);
}

uint64_t map_fingerprint(const dataset_map *map)
{
    uint64_t hash = hash_numbers((uint64_t)map->codecs.count, map->chunk, MAX_AXES);
    hash = hash_numbers(hash, (int64_t[]){map->is_swapped, map->is_transposed}, 2);
    for (int64_t i = 0; i < map_place_count(map); i++)
        hash = hash_number(hash_number(hash, map->places[i].address), map->places[i].size);
    return hash;
}

hblock_status map_make_places(dataset_map *map, arena *memory, hblock_error *error)
{
    if (!(map->places = ARENA_NEW(memory, chunk_place, (size_t)map_place_count(map))))
        return FAIL_MEMORY(error);
    map_clear_places(map);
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

int64_t map_chunk_bytes(const dataset_map *map, const hyperslab_read *wanted)
{
    int64_t bytes = (int64_t)wanted->element;
    for (int d = 0; d < wanted->axis_count; d++)
        bytes *= map->chunk[d];
    return bytes;
}

chunk_place map_locate(const dataset_map *map, const hyperslab_read *wanted, const int64_t origin[])
{
    if (map->is_chunked)
        return lists_chunks(map) ? *map_place(map, origin) : (chunk_place){.size = WHOLE_FILE};
    return (chunk_place){.address = map->address + origin[0] * map->record_bytes,
                         .size = map_chunk_bytes(map, wanted)};
}

bool map_covers(const dataset_map *map, const hyperslab_read *wanted)
{
    for (int d = 0; lists_chunks(map) && d < map->axis_count; d++)
        if (stored_index(wanted, d, wanted->indices.lo[d]) / map->chunk[d] < map->listed.lo[d] ||
            stored_index(wanted, d, wanted->indices.hi[d] - 1) / map->chunk[d] >= map->listed.hi[d])
            return false;
    return true;
}

hblock_status map_add_gap(const dataset_map *map, const hyperslab_read *wanted,
                          const hyperslab *part, hblock_error *error)
{
    gap_list *gaps = wanted->gaps;
    if (!gaps || map->has_chosen_fill)
        return HBLOCK_OK;
    if (!(gaps->items = arena_grow(gaps->memory, gaps->items, gaps->count, sizeof *part)))
        return FAIL_MEMORY(error);
    gaps->items[gaps->count++] = *part;
    return HBLOCK_OK;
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
