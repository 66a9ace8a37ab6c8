/* Finding the chunks within shards. A shard's index has an offset and a length for each. */
#include "store/zarr/zarr.h"

#include "store/direct/raw.h"

/* A larger map is not worth sharing among the ranks. */
#define MOST_SHARED_CHUNKS MIB

typedef struct {
    const store_dataset *dataset;
    own_file file;
    scratch index;
} shard_reader;

static hblock_status read_index(shard_reader *reader, const dataset_map *map, hblock_error *error)
{
    const file_grid *files = &map->files;
    const plain_file plain = reader->file.plain;
    int64_t bytes = 2 * sizeof(uint64_t);
    for (int d = 0; d < map->axis_count; d++)
        bytes *= files->shape[d] / map->chunk[d];
    bytes += files->has_index_checksum ? 4 : 0;
    if (bytes > plain.size)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "the shard is truncated: it is shorter than its index");
    if (!scratch_reserve(&reader->index, (size_t)bytes))
        return FAIL_MEMORY(error);
    TRY(read_exactly(plain.descriptor, reader->index.data, bytes,
                     files->has_index_first ? 0 : plain.size - bytes, &(hblock_cost){0}, error));
    chunk_bytes index = {reader->index.data, (size_t)bytes, false};
    return !files->has_index_checksum || verify_checksum(CODEC_CRC32C, &index, NULL) == HBLOCK_OK
               ? HBLOCK_OK
               : FAIL(
                     error, HBLOCK_ERROR_FORMAT,
                     "the shard is damaged or truncated: the checksum of its index does not match");
}

/* It places all listed chunks of the shard, as a later read may take others with another stride. */
static hblock_status place_chunks(const shard_reader *reader, const dataset_map *map,
                                  const int64_t shard[], hblock_error *error)
{
    hyperslab_read all = {.axis_count = map->axis_count};
    for (int d = 0; d < map->axis_count; d++) {
        all.step[d] = 1;
        all.indices.lo[d] = max64(shard[d], map->listed.lo[d] * map->chunk[d]);
        all.indices.hi[d] =
            min64(shard[d] + map->files.shape[d], map->listed.hi[d] * map->chunk[d]);
    }
    for (chunk_walk walk = {.wanted = &all, .shape = map->chunk}; chunk_walk_next(&walk);) {
        int64_t number = 0;
        for (int d = 0; d < map->axis_count; d++)
            number = number * (map->files.shape[d] / map->chunk[d]) +
                     (walk.origin[d] - shard[d]) / map->chunk[d];
        uint64_t entry[2];
        memcpy(entry, reader->index.data + (size_t)number * sizeof entry, sizeof entry);
        for (int i = 0; map->files.is_index_swapped && i < 2; i++)
            entry[i] = __builtin_bswap64(entry[i]);
        if (entry[0] == UINT64_MAX && entry[1] == UINT64_MAX)
            continue;
        TRY(require_within_file(reader->file.plain.size, entry[0], entry[1], error));
        *map_place(map, walk.origin) = (chunk_place){(int64_t)entry[0], .size = (int64_t)entry[1]};
    }
    return HBLOCK_OK;
}

static hblock_status read_indices(shard_reader *reader, const hyperslab_read *wanted,
                                  const dataset_map *map, hblock_error *error)
{
    const node *scanned = reader->dataset->scanned;
    for (chunk_walk walk = {.wanted = wanted, .shape = map->files.shape}; chunk_walk_next(&walk);) {
        TRY(own_file_open(&reader->file, own_file_name(scanned, map, walk.origin, 0).text,
                          reader->dataset->file->path, scanned, true, error));
        if (reader->file.is_open && (read_index(reader, map, error) != HBLOCK_OK ||
                                     place_chunks(reader, map, walk.origin, error) != HBLOCK_OK)) {
            error_name_file(error, reader->file.name.text);
            return error->status;
        }
    }
    return HBLOCK_OK;
}

/* A stride may pass over whole shards. They stay unlisted, so such a map is not shared. */
hblock_status zarr_map(store_dataset *dataset, const hyperslab_read *wanted, arena *memory,
                       dataset_map *map, bool *is_mapped, hblock_error *error)
{
    TRY(raw_store_map(dataset, wanted, memory, map, is_mapped, error));
    if (!map->files.is_sharded)
        return HBLOCK_OK;
    const double chunks = map_list_around(map, wanted);
    bool is_one_shard = true, skips_shards = false;
    for (int d = 0; d < map->axis_count; d++) {
        const int64_t per_shard = map->files.shape[d] / map->chunk[d];
        is_one_shard &= map->listed.lo[d] / per_shard == (map->listed.hi[d] - 1) / per_shard;
        skips_shards |= wanted->step[d] > map->files.shape[d];
    }
    if (!(*is_mapped = is_one_shard || (chunks <= MOST_SHARED_CHUNKS && !skips_shards)))
        return HBLOCK_OK;
    TRY(map_make_places(map, memory, error));
    shard_reader reader = {.dataset = dataset};
    hblock_error cause;
    const hblock_status status = read_indices(&reader, wanted, map, &cause);
    own_file_close(&reader.file);
    hblock_buffer_release(reader.index.data);
    return status == HBLOCK_OK ? status : FAIL(error, status, "%s", cause.message);
}

hblock_status zarr_read(store_dataset *dataset, const hyperslab_read *wanted,
                        chunk_workers *workers, hblock_error *error)
{
    const file_grid *files = &dataset->scanned->map->files;
    if (!files->is_sharded)
        return raw_store_read(dataset, wanted, workers, error);
    for (chunk_walk walk = {.wanted = wanted, .shape = files->shape}; chunk_walk_next(&walk);) {
        hyperslab_read *part = ARENA_NEW(workers_memory(workers), hyperslab_read, 1);
        if (!part)
            return FAIL_MEMORY(error);
        *part = *wanted;
        part->indices = walk.part;
        TRY(raw_store_read(dataset, part, workers, error));
    }
    return HBLOCK_OK;
}
