/* From Zarr's codecs to those of the direct path. */
#include "store/zarr/zarr.h"

#include "store/direct/text_values.h"

#define OWN_PREFIX "numcodecs."

static hblock_status refuse(const char *name, hblock_error *error)
{
    return FAIL(error, HBLOCK_ERROR_FORMAT, "it needs the codec %.40s, which HaloBlock lacks",
                name);
}

/* Rounding away the last bits needs no undoing. */
static hblock_status add_stage(const char *name, const cJSON *options, dataset_map *map,
                               hblock_error *error)
{
    static const struct {
        const char *name;
        codec kind;
    } known[] = {{"blosc", CODEC_BLOSC},   {"zstd", CODEC_ZSTD},
                 {"gzip", CODEC_GZIP},     {"zlib", CODEC_ZLIB},
                 {"lz4", CODEC_LZ4},       {"shuffle", CODEC_SHUFFLE},
                 {"crc32c", CODEC_CRC32C}, {"fletcher32", CODEC_FLETCHER32}};
    const char *own =
        name + (strncmp(name, OWN_PREFIX, strlen(OWN_PREFIX)) == 0 ? strlen(OWN_PREFIX) : 0);
    uint32_t width = 4;
    parse_value(json_text(json_at(options, "elementsize")), HBLOCK_UINT32, &width);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(own, known[i].name) == 0 && map->codecs.count < MAX_CODECS &&
            !json_is(json_at(options, "location"), "start")) {
            map->codecs.stages[map->codecs.count++] = (codec_stage){known[i].kind, width};
            return codecs_are_known(&map->codecs)
                       ? HBLOCK_OK
                       : FAIL(error, HBLOCK_ERROR_FORMAT,
                              "it is compressed twice, the second time with %.40s", name);
        }
    return strcmp(own, "bitround") == 0 ? HBLOCK_OK : refuse(name, error);
}

static hblock_status transpose(const cJSON *order, dataset_map *map, hblock_error *error)
{
    int64_t axes[MAX_AXES];
    int before[MAX_AXES];
    memcpy(before, map->order, sizeof before);
    const int count = json_integers(order, 0, axes, MAX_DATASET_AXES);
    unsigned taken = 0;
    for (int d = 0; d < map->axis_count; d++) {
        const int64_t from = json_is(order, "F") ? map->axis_count - 1 - d
                             : count < 1         ? d
                             : d < count         ? axes[d]
                                                 : -1;
        if (from < 0 || from >= map->axis_count || taken >> from & 1 ||
            (count < 0 && !*json_text(order)))
            return FAIL(error, HBLOCK_ERROR_FORMAT, "its order of axes is damaged");
        taken |= 1U << from;
        map->order[d] = before[from];
        map->is_transposed |= map->order[d] != d;
    }
    return HBLOCK_OK;
}

static const char *name_of(const cJSON *stage)
{
    return json_text(cJSON_IsObject(stage) ? json_at(stage, "name") : stage);
}

static bool is_big_endian(const cJSON *stage)
{
    return json_is(json_at(json_at(stage, "configuration"), "endian"), "big");
}

static hblock_status take_shards(const cJSON *options, dataset_map *map, hblock_error *error)
{
    file_grid *files = &map->files;
    files->is_sharded = true;
    files->has_index_first = json_is(json_at(options, "index_location"), "start");
    bool fits = json_integers(json_at(options, "chunk_shape"), 1, map->chunk, map->axis_count) ==
                files->axis_count;
    for (int d = 0; fits && d < map->axis_count; d++)
        fits = files->shape[d] % map->chunk[d] == 0;
    if (!fits)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "its chunks do not divide its shards");
    const cJSON *stage;
    cJSON_ArrayForEach(stage, json_at(options, "index_codecs"))
    {
        if (strcmp(name_of(stage), "bytes") == 0)
            files->is_index_swapped =
                needs_swap(is_big_endian(stage), (element_kind){.type = HBLOCK_UINT64});
        else if (strcmp(name_of(stage), "crc32c") == 0 && !files->has_index_checksum)
            files->has_index_checksum = true;
        else
            return refuse(name_of(stage), error);
    }
    return HBLOCK_OK;
}

static hblock_status take_list(const cJSON *list, const node *dataset, dataset_map *map,
                               hblock_error *error)
{
    const cJSON *stage;
    cJSON_ArrayForEach(stage, list)
    {
        const char *name = name_of(stage);
        const cJSON *options = json_at(stage, "configuration");
        if (strcmp(name, "bytes") == 0 || strcmp(name, "endian") == 0) {
            map->is_swapped = needs_swap(is_big_endian(stage), dataset->element);
        } else if (strcmp(name, "transpose") == 0) {
            TRY(transpose(json_at(options, "order"), map, error));
        } else if (strcmp(name, "sharding_indexed") != 0) {
            TRY(add_stage(name, options, map, error));
        } else if (map->files.is_sharded || cJSON_GetArraySize(list) > 1) {
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "it has codecs or shards around sharding_indexed, which is not supported");
        } else {
            TRY(take_shards(options, map, error));
            TRY(take_list(json_at(options, "codecs"), dataset, map, error));
        }
    }
    return HBLOCK_OK;
}

hblock_status zarr_take_codecs(const cJSON *array, const node *dataset, dataset_map *map,
                               hblock_error *error)
{
    for (int d = 0; d < MAX_AXES; d++)
        map->order[d] = d;
    if (json_at(array, "chunk_grid"))
        return take_list(json_at(array, "codecs"), dataset, map, error);
    if (json_is(json_at(array, "order"), "F"))
        TRY(transpose(json_at(array, "order"), map, error));
    const cJSON *filter, *compressor = json_at(array, "compressor");
    cJSON_ArrayForEach(filter, json_at(array, "filters"))
    {
        TRY(add_stage(json_text(json_at(filter, "id")), filter, map, error));
    }
    return cJSON_IsObject(compressor)
               ? add_stage(json_text(json_at(compressor, "id")), compressor, map, error)
               : HBLOCK_OK;
}
