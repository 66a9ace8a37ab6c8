/* An array's shape, type, chunks and fill value, and xarray's additions to them. */
#include "store/zarr/zarr.h"

#include "base/types.h"
#include "store/direct/text_values.h"
#include "store/header_names.h"

#include <math.h>
#include <stdlib.h>

#define MAX_CHUNK_BYTES (16 * GIB)

static uint16_t half_bits(double value)
{
    const double size = fabs(value);
    const int exponent = size >= 0x1p-14 && size < 65520 ? ilogb(size) : -14;
    const long bits = isnan(size)     ? 0x7e00
                      : size >= 65520 ? 0x7c00
                                      : ((exponent + 14) << 10) + lrint(ldexp(size, 10 - exponent));
    return (uint16_t)(bits | (signbit(value) ? 0x8000 : 0));
}

/* A float may be given by its bits. Without a fill value, zarr-python gives zeros. */
static bool take_fill(const cJSON *item, element_kind element, char *fill)
{
    const char *text = cJSON_IsTrue(item) ? "1" : *json_text(item) ? json_text(item) : "0";
    if (strncmp(text, "0x", 2) == 0) {
        const uint64_t bits = strtoull(text, NULL, 16);
        const size_t bytes = element_bytes(element);
        return change_type(HBLOCK_UINT64, &bits, 1,
                           bytes == 2   ? HBLOCK_UINT16
                           : bytes == 4 ? HBLOCK_UINT32
                           : bytes == 8 ? HBLOCK_UINT64
                                        : HBLOCK_UINT8,
                           fill);
    }
    double value;
    if (!element.is_half)
        return parse_value(strcmp(text, "NaT") == 0 ? "-9223372036854775808" : text, element.type,
                           fill);
    return parse_value(text, HBLOCK_FLOAT64, &value) &&
           memcpy(fill, &(uint16_t){half_bits(value)}, 2);
}

/* numpy's dates count from 1970. */
static bool attach_date_units(arena *memory, node *dataset, const char *code)
{
    static const char *const units[][2] = {{"M8[D]", "days"},          {"M8[h]", "hours"},
                                           {"M8[m]", "minutes"},       {"M8[s]", "seconds"},
                                           {"M8[ms]", "milliseconds"}, {"M8[us]", "microseconds"},
                                           {"M8[ns]", "nanoseconds"}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strstr(code, units[i][0])) {
            const char *text = arena_format(memory, "%s since 1970-01-01", units[i][1]);
            return text && node_attach_text(memory, dataset, "units", text);
        }
    return true;
}

/* In version 3, xarray writes a float's _FillValue as the base64 of its eight bytes. */
static bool decode_fill_attribute(arena *memory, hblock_attribute *stated)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (!stated || stated->type != HBLOCK_TEXT)
        return true;
    const char *text = *(const char *const *)stated->values;
    if (strspn(text, digits) != 11 || strcmp(text + 11, "=") != 0)
        return true;
    uint64_t *bits = ARENA_NEW(memory, uint64_t, 1);
    for (int i = 0; bits && i < 64; i++)
        *bits |= (uint64_t)((strchr(digits, text[i / 6]) - digits) >> (5 - i % 6) & 1) << (i ^ 7);
    *stated = (hblock_attribute){stated->name, HBLOCK_FLOAT64, 1, .values = bits};
    return bits;
}

/* In version 2 it takes the fill value as that attribute. */
static bool follow_xarray(arena *memory, const cJSON *array, node *dataset)
{
    double fill;
    if (json_at(array, "node_type")) {
        cJSON names = *(json_at(array, "dimension_names") ? json_at(array, "dimension_names")
                                                          : &(cJSON){.type = cJSON_NULL});
        names.string = ZARR_DIMENSIONS;
        names.next = NULL;
        return json_attach(memory, dataset, &(cJSON){.child = &names, .type = cJSON_Object}) &&
               decode_fill_attribute(memory,
                                     (hblock_attribute *)node_attribute(dataset, "_FillValue"));
    }
    return dataset->axis_count < 2 || !node_attribute(dataset, ZARR_DIMENSIONS) ||
           node_attribute(dataset, "_FillValue") ||
           !parse_value(json_text(json_at(array, "fill_value")), HBLOCK_FLOAT64, &fill) ||
           node_attach_numbers(memory, dataset, "_FillValue", &fill, 1);
}

static hblock_status take_chunks(const cJSON *array, const node *dataset, dataset_map *map,
                                 hblock_error *error)
{
    const cJSON *grid = json_at(array, "chunk_grid"), *keys = json_at(array, "chunk_key_encoding");
    if (grid && !json_is(json_at(grid, "name"), "regular"))
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "its chunk_grid is %.40s, and only regular ones are read",
                    json_text(json_at(grid, "name")));
    if (cJSON_GetArraySize(json_at(array, "storage_transformers")))
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "it has storage_transformers, which are not supported");
    file_grid *files = &map->files;
    files->has_prefix = grid && !json_is(json_at(keys, "name"), "v2");
    const char *separator = json_text(grid ? json_at(json_at(keys, "configuration"), "separator")
                                           : json_at(array, "dimension_separator"));
    files->separator = *separator == '/' || (!*separator && files->has_prefix) ? '/' : '.';
    files->axis_count = json_integers(grid ? json_at(json_at(grid, "configuration"), "chunk_shape")
                                           : json_at(array, "chunks"),
                                      1, files->shape, MAX_DATASET_AXES);
    if (files->axis_count != dataset->axis_count)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "the shape of its chunks does not fit its own");
    if (dataset->axis_count == 0) { /* A single value is read as a list of one. */
        files->shape[0] = 1;
        files->axis_count = !files->has_prefix;
    }
    map->axis_count = (int)max64(dataset->axis_count, 1);
    files->shape[map->axis_count] = dataset->element.parts;
    memcpy(map->chunk, files->shape, sizeof map->chunk);
    TRY(zarr_take_codecs(array, dataset, map, error));
    double bytes = (double)element_bytes(dataset->element), chunks = 1;
    for (int d = 0; d <= map->axis_count; d++) {
        bytes *= (double)map->chunk[d];
        chunks *= (double)files->shape[d] / (double)map->chunk[d];
    }
    return bytes <= (double)MAX_CHUNK_BYTES && chunks <= (double)(16 * MIB)
               ? HBLOCK_OK
               : FAIL(error, HBLOCK_ERROR_FORMAT,
                      "its chunks are beyond the limit of 16 GiB each, or of 2^24 in a shard");
}

hblock_status zarr_describe_array(arena *memory, const cJSON *array, node *dataset,
                                  hblock_error *error)
{
    dataset_map *map = ARENA_NEW(memory, dataset_map, 1);
    if (!map)
        return FAIL_MEMORY(error);
    *map = (dataset_map){.is_chunked = true, .has_chosen_fill = true};
    const cJSON *type = json_at(array, "data_type");
    const char *code = json_text(json_at(array, "dtype"));
    if (json_is(json_at(type, "name"), "numpy.datetime64") &&
        json_is(json_at(json_at(type, "configuration"), "scale_factor"), "1") &&
        !(code = arena_format(memory, "M8[%s]",
                              json_text(json_at(json_at(type, "configuration"), "unit")))))
        return FAIL_MEMORY(error);
    dataset->kind = NODE_DATASET;
    dataset->element =
        *code ? numpy_element(code, &map->is_swapped) : element_named(json_text(type));
    if ((dataset->axis_count =
             json_integers(json_at(array, "shape"), 0, dataset->shape, MAX_DATASET_AXES)) < 0)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "its shape is no list of at most %d sizes",
                    MAX_DATASET_AXES);
    if (!follow_xarray(memory, array, dataset) || !attach_date_units(memory, dataset, code))
        return FAIL_MEMORY(error);
    if (!dataset->element.parts)
        return HBLOCK_OK;
    TRY(take_chunks(array, dataset, map, error));
    const cJSON *fill = json_at(array, "fill_value");
    for (int part = 0; part < dataset->element.parts; part++)
        if (!take_fill(cJSON_IsArray(fill) ? cJSON_GetArrayItem(fill, part)
                       : part              ? NULL
                                           : fill,
                       dataset->element,
                       map->fill + (size_t)part * element_bytes(dataset->element)))
            return FAIL(error, HBLOCK_ERROR_FORMAT, "its fill_value does not fit its type");
    dataset->map = map;
    return HBLOCK_OK;
}
