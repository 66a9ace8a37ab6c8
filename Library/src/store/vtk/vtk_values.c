/* Finding where an array's values lie, and where they end. */
#include "store/vtk/vtk_file.h"

#include "base/ascii.h"
#include "base/numbers.h"
#include "store/direct/dataset_map.h"
#include "store/header_names.h"

/* Text is cut into chunks of at least so many values, so that each rank parses only its own. */
#define LEAST_CHUNK_VALUES 4096

static void refuse_cut(vtk_file *file, const char *name)
{
    cursor_fail(&file->at, "the file is truncated: it ends before %.100s does", name);
}

static void skip_bytes(vtk_file *file, double bytes, const char *name)
{
    if (bytes > (double)(file->at.file.size - file->at.position))
        refuse_cut(file, name);
    else
        file->at.position += (int64_t)bytes;
}

static void skip_words(vtk_file *file, int64_t count, const char *name)
{
    for (; count > 0 && cursor_is_good(&file->at); count--)
        if (!*cursor_word(&file->at))
            refuse_cut(file, name);
}

/* The first two bits of a length say in how many bytes it is written. */
static void skip_texts(vtk_file *file, int64_t count, const char *name)
{
    for (; count > 0 && cursor_is_good(&file->at); count--) {
        if (file->at.position == file->at.file.size)
            refuse_cut(file, name);
        if (!file->is_binary) {
            cursor_line(&file->at);
            continue;
        }
        const int first = cursor_byte(&file->at) & 0xff;
        double length = first & 0x3f;
        for (int more = (8 >> (first >> 6)) - 1; more > 0; more--)
            length = 256 * length + (cursor_byte(&file->at) & 0xff);
        skip_bytes(file, length, name);
    }
}

static void locate_text(vtk_file *file, node *dataset)
{
    dataset_map *map = ARENA_NEW(file->memory, dataset_map, 1);
    if (!cursor_require(&file->at, map))
        return;
    *map = (dataset_map){dataset->axis_count, .is_chunked = true,
                         .codecs = {1, {{CODEC_TEXT, dataset->element.type}}}};
    int64_t values = 1;
    for (int d = dataset->axis_count - 1; d >= 0; d--) {
        values *= map->chunk[d] = values < LEAST_CHUNK_VALUES ? dataset->shape[d] : 1;
        map->listed.hi[d] = dataset->shape[d] / map->chunk[d];
    }
    if (!cursor_require(&file->at, map_make_places(map, file->memory, NULL) == HBLOCK_OK))
        return;
    for (int64_t i = 0; i < map_place_count(map); i++) {
        const int64_t start = file->at.position;
        skip_words(file, values, dataset->name);
        map->places[i] = (chunk_place){start, .size = file->at.position - start};
    }
    dataset->map = map;
}

static void locate_values(vtk_file *file, node *dataset, const char *type)
{
    const int64_t count = node_values(dataset);
    const bool is_bit = is_alike(type, "bit");
    if (is_alike(type, "string") || is_alike(type, "utf8_string")) {
        dataset->kind = NODE_UNREADABLE;
        dataset->problem = "it holds text";
        skip_texts(file, count, dataset->name);
    } else if (is_bit && file->is_binary) {
        dataset->kind = NODE_UNREADABLE;
        dataset->problem = "it holds single bits";
        skip_bytes(file, (double)ceil_div(count, 8), dataset->name);
    } else if ((dataset->element = element_named(is_bit ? "byte" : type)).parts != 1 ||
               dataset->element.is_half) {
        cursor_fail(&file->at, "%.100s has the type %s, which is not known", dataset->name, type);
    } else if (file->is_binary || count == 0) {
        dataset->raw =
            (raw_place){true, needs_swap(true, dataset->element), .address = file->at.position};
        skip_bytes(file, (double)count * (double)element_bytes(dataset->element), dataset->name);
    } else if (count > file->at.file.size - file->at.position) {
        refuse_cut(file, dataset->name);
    } else {
        locate_text(file, dataset);
    }
}

/* The names of components and VTK's own keys may follow an array. An empty line ends them. */
static void skip_metadata(vtk_file *file, int64_t components)
{
    text_cursor *at = &file->at;
    if (!cursor_takes(at, "METADATA"))
        return;
    for (cursor_line(at); *cursor_line(at);)
        if (is_alike(at->text, "COMPONENT_NAMES"))
            for (int64_t c = 0; c < components; c++)
                cursor_line(at);
}

void vtk_take_array(vtk_file *file, node *group, vtk_array array)
{
    if (++file->array_count > MAX_OBJECTS)
        cursor_fail(&file->at, "it has more arrays than the limit of %d", MAX_OBJECTS);
    node unlisted = {.name = array.name};
    node *dataset = group && array.name ? node_add(file->memory, group, array.name) : &unlisted;
    if (!cursor_require(&file->at, dataset && array.name))
        return;
    const int64_t components = array.shape[array.axis_count - 1];
    dataset->kind = NODE_DATASET;
    dataset->axis_count = array.axis_count - (components == 1);
    memcpy(dataset->shape, array.shape, (size_t)dataset->axis_count * sizeof *array.shape);
    if (node_values(dataset) > MAX_SAMPLES)
        cursor_fail(&file->at, "%.100s is beyond the limit of 2^50 values", array.name);
    if (cursor_require(
            &file->at,
            node_attach_text(file->memory, dataset, GRID_AXES, components == 1 ? "zyx" : "zyxc") &&
                node_attach_text(file->memory, dataset, GRID_ROLE, array.role)))
        locate_values(file, dataset, array.type);
    skip_metadata(file, components);
}
