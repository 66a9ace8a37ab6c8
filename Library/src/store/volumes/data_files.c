/* The files that hold a volume's values. */
#include "store/volumes/volume.h"

#include "base/ascii.h"
#include "store/grid_tree.h"
#include "store/links.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void add_data_file(volume *v, const char *name)
{
    const char *header = v->file->path,
               *folder = arena_copy(v->memory, header, (size_t)(strrchr(header, '/') - header));
    const char *path = folder ? path_in_folder(v->memory, folder, name) : NULL;
    if (v->files.count == MAX_OBJECTS)
        cursor_fail(&v->at, "it names more files than the limit of %d", MAX_OBJECTS);
    if (cursor_require(&v->at, path && texts_add(v->memory, &v->files, path)))
        v->at.status = require_data_folder(header, path, v->file->data_folders, v->at.error);
    if (path && cursor_is_good(&v->at) && access(path, R_OK) != 0)
        v->at.status = FAIL_ERRNO(v->at.error, path, "open the file");
}

/* The pattern comes from a file, so it is never given to printf. */
void add_numbered_files(volume *v, const char *pattern, int64_t first, int64_t last, int64_t step)
{
    const char *sign = strchr(pattern, '%'), *end = sign + 1 + strspn(sign + 1, "0123456789.");
    const char *dot = memchr(sign, '.', (size_t)(end - sign));
    const int width = (int)min64(strtol(dot ? dot + 1 : sign + 1, NULL, 10), 32);
    if (!*end || !strchr("diu", *end) || step == 0 || (last - first) / step < 0)
        cursor_fail(&v->at, "\"%.80s\" is no pattern of names with a range of numbers", pattern);
    for (int64_t n = first; cursor_is_good(&v->at) && (step > 0 ? n <= last : n >= last);
         n += step) {
        file_name name;
        snprintf(name.text, sizeof name.text,
                 dot || sign[1] == '0' ? "%.*s%0*" PRId64 "%s" : "%.*s%*" PRId64 "%s",
                 (int)(sign - pattern), pattern, width, n, end + 1);
        add_data_file(v, name.text);
    }
}

void add_named_files(volume *v, const char *value)
{
    const char *sign = strchr(value, '%');
    if (starts_alike(value, "LIST", 4) && strchr(" \t", value[4])) {
        while (cursor_peek(&v->at) >= 0)
            add_data_file(v, cursor_line(&v->at));
        if (v->files.count == 0)
            cursor_fail(&v->at, "the file is truncated: its LIST of files is empty");
        return;
    }
    const size_t length = sign ? (size_t)(sign - value) + strcspn(sign, " \t") : 0;
    if (!sign || !strchr("0123456789.diu", sign[1])) {
        add_data_file(v, value);
        return;
    }
    int64_t range[3] = {1, v->size[v->axis_count - 1], 1};
    const char *rest = value + length;
    for (int i = 0; i < 3 && *rest; i++) {
        char *end;
        range[i] = clamp64(strtol(rest, &end, 10), INT32_MIN, INT32_MAX);
        rest = end;
    }
    const char *pattern = arena_copy(v->memory, value, length);
    if (cursor_require(&v->at, pattern))
        add_numbered_files(v, pattern, range[0], range[1], range[2]);
}

static void share_among_files(volume *v, int64_t files)
{
    for (int i = v->axis_count - 1; i >= 0; i--) {
        const int64_t parts = min64(files, v->size[i]);
        v->brick[i] = v->size[i] / parts;
        files = v->size[i] % parts || files % parts ? INT64_MAX : files / parts;
    }
    if (files != 1)
        cursor_fail(&v->at, "its %zu files cannot each hold an equal part of its sizes",
                    v->files.count);
}

/* Fortran writes a record's length before it and after it. */
static bool is_one_record(const volume *v, text_cursor *data, int64_t bytes)
{
    int64_t length = 0;
    for (int i = 0; i < 4; i++)
        length |= (int64_t)(cursor_byte(data) & 0xff) << 8 * (v->is_big_endian ? 3 - i : i);
    return data->file.size == bytes + 8 && length == bytes;
}

/* `data` is at the start of what follows the header, or of a file of its own. */
static chunk_place find_values(volume *v, node *root, text_cursor *data, const char *path,
                               int64_t bytes)
{
    for (int64_t lines = v->skipped_lines;
         lines > 0 && data->position < data->file.size && cursor_is_good(data);)
        lines -= cursor_byte(data) == '\n';
    const int64_t rest = data->file.size - data->position;
    chunk_place place = {data->position +
                             (v->skipped_bytes == AT_THE_END ? rest - bytes : v->skipped_bytes),
                         .size = bytes};
    if (v->codecs.count)
        place.size = data->file.size - place.address;
    const int64_t spare = data->file.size - place.address - place.size;
    if (place.address < data->position || place.size < 1 || spare < 0)
        cursor_fail(data,
                    "%s is truncated: it has %" PRId64
                    " bytes of values, and the header describes %" PRId64,
                    path, max64(rest - max64(v->skipped_bytes, 0), 0), bytes);
    else if (place.address == 0 && spare == 8 && is_one_record(v, data, bytes))
        place.address = 4;
    else if (spare > 2 && !v->skipped_bytes && !node_attribute(root, GRID_WARNING)) {
        const char *text = arena_format(
            v->memory,
            "%s has %" PRId64
            " more bytes than its header describes, so the sizes or the type may be wrong",
            path, spare);
        cursor_require(data, text && node_attach_text(v->memory, root, GRID_WARNING, text));
    }
    return place;
}

static chunk_place find_in_own_file(volume *v, link_list *links, size_t number, int64_t bytes)
{
    const char *path = v->files.items[number];
    text_cursor data = {.error = v->at.error};
    if ((v->at.status = plain_file_open(path, &data.file, v->at.error)) != HBLOCK_OK)
        return (chunk_place){0};
    chunk_place place = find_values(v, links->root, &data, path, bytes);
    close(data.file.descriptor);
    place.file = (int32_t)number;
    v->at.status = cursor_is_good(&data) ? add_link(links, path, false, v->at.error) : data.status;
    return place;
}

void locate_volume(volume *v, node *root, node *dataset)
{
    if (!v->brick[0])
        share_among_files(v, max64((int64_t)v->files.count, 1));
    if (v->codecs.count && v->skipped_bytes)
        cursor_fail(&v->at,
                    "it skips bytes within compressed values or text, which is not supported");
    dataset_map *map = ARENA_NEW(v->memory, dataset_map, 1);
    if (!cursor_require(&v->at, map))
        return;
    *map = (dataset_map){v->axis_count, .is_chunked = true, .codecs = v->codecs};
    map->is_swapped =
        v->codecs.stages->kind != CODEC_TEXT && needs_swap(v->is_big_endian, v->element);
    int64_t bytes = (int64_t)element_bytes(v->element) * v->element.parts;
    for (int d = 0; d < v->axis_count; d++) {
        bytes *= map->chunk[d] = v->brick[v->axis_count - 1 - d];
        map->listed.hi[d] = dataset->shape[d] / map->chunk[d];
    }
    map->chunk[v->axis_count] = v->element.parts;
    if (!cursor_require(&v->at, map_make_places(map, v->memory, NULL) == HBLOCK_OK))
        return;
    link_list links = {v->memory, root, .own_path = v->file->path};
    if (v->files.count == 0)
        *map->places = find_values(v, root, &v->at, "the file", bytes);
    for (size_t i = 0; i < v->files.count && cursor_is_good(&v->at); i++)
        map->places[i] = find_in_own_file(v, &links, i, bytes);
    dataset->own_files = v->files;
    root->may_differ = v->files.count > 0;
    if (v->codecs.count || v->files.count > 1)
        dataset->map = map;
    else
        dataset->raw = (raw_place){true, map->is_swapped, .address = map->places->address};
}
