/* One level of a plotfile: its list of boxes, and where each one's values lie. */
#include "store/amrex/plotfile.h"

#include "base/numbers.h"
#include "base/table.h"
#include "store/header_names.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The versions of a list. Only in the first does a line of text come before each box's values. */
enum { WITH_LINES = 1, BARE, BARE_WITH_TABLES, BARE_WITH_RANGES };

typedef struct {
    int64_t offset;
    int64_t digits; /* In the indices of its line. */
    int64_t bytes;
    node *dataset;
} stored_values;

typedef struct {
    plotfile *file;
    node *group;
    const char *folder;
    int64_t components, version, count;
    int64_t (*boxes)[6], *nodal, *ghosts;
    stored_values *values;
    element_kind element;
    bool is_swapped;
    stored_values *current; /* The one whose line is being read. */
} level_list;

static void attach_indices(level_list *list, text_cursor *at, const char *name, const void *indices,
                           int64_t count)
{
    cursor_require(at, indices && node_attach(list->file->memory, list->group,
                                              (hblock_attribute){name, HBLOCK_INT64, (size_t)count,
                                                                 .values = indices}));
}

static void take_boxes(level_list *list, text_cursor *at)
{
    plotfile *file = list->file;
    list->ghosts = ARENA_NEW(file->memory, int64_t, 3);
    list->nodal = ARENA_NEW(file->memory, int64_t, 3);
    attach_indices(list, at, PLOTFILE_GHOSTS, list->ghosts, 3);
    attach_indices(list, at, PLOTFILE_NODAL, list->nodal, 3);
    const bool has_each = cursor_peek(at) == '(';
    for (int a = 0; a < file->axis_count && cursor_is_good(at); a++)
        list->ghosts[a] = a && !has_each ? list->ghosts[0]
                                         : cursor_integer(at, "the width of the ghosts", 0, KIB);
    list->count = cursor_integer(at, "the number of boxes", 1, MAX_OBJECTS - file->box_count);
    if (list->count > at->file.size / 8)
        cursor_fail(at, "the file is truncated: it is too short for %" PRId64 " boxes",
                    list->count);
    cursor_word(at);
    if (!cursor_is_good(at))
        return;
    file->box_count += list->count;
    list->boxes = arena_alloc(file->memory, (size_t)list->count, sizeof *list->boxes);
    attach_indices(list, at, PLOTFILE_BOXES, list->boxes, 6 * list->count);
    for (int64_t i = 0; list->boxes && i < list->count && cursor_is_good(at); i++) {
        const stored_box box = take_box(at, file->axis_count);
        memcpy(list->boxes[i], &box, sizeof *list->boxes);
        memcpy(list->nodal, box.nodal, sizeof box.nodal);
    }
}

static void shape_dataset(const level_list *list, text_cursor *at, int64_t number)
{
    stored_values *own = &list->values[number];
    node *dataset = own->dataset;
    dataset->kind = NODE_DATASET;
    dataset->axis_count = 4;
    dataset->shape[0] = list->components;
    for (int a = 0; a < 3; a++) {
        const int64_t lo = list->boxes[number][a] - list->ghosts[a],
                      hi = list->boxes[number][3 + a] + list->ghosts[a];
        dataset->shape[3 - a] = hi - lo + 1;
        own->digits += snprintf(NULL, 0, "%" PRId64 "%" PRId64, lo, hi);
    }
    if (node_values(dataset) > MAX_SAMPLES)
        cursor_fail(at, "a box is beyond the limit of 2^50 values");
}

static void take_places(level_list *list, text_cursor *at)
{
    arena *memory = list->file->memory;
    table paths = {0};
    cursor_integer(at, "the number of boxes on disk", list->count, list->count);
    list->values = calloc((size_t)list->count, sizeof *list->values);
    if (!cursor_require(at, list->values))
        return;
    for (int64_t i = 0; i < list->count && cursor_is_good(at); i++) {
        cursor_word(at);
        const char **path = table_find(&paths, cursor_word(at));
        const char *key = path ? NULL : arena_format(memory, "%s", at->text);
        void **slot = key ? table_slot(memory, &paths, key) : NULL;
        if (slot && (path = *slot = ARENA_NEW(memory, const char *, 1)))
            *path = path_in_folder(memory, list->folder, key);
        char name[32];
        snprintf(name, sizeof name, "box_%06" PRId64, i);
        node *dataset = node_add(memory, list->group, name);
        list->values[i] = (stored_values){cursor_integer(at, "a box's offset", 0, INT64_MAX / 4),
                                          .dataset = dataset};
        if (!cursor_require(at, path && *path && dataset))
            return;
        dataset->own_files = (hblock_texts){path, 1};
        shape_dataset(list, at, i);
    }
}

/* They only spare reading, so tables that are absent or have no finite numbers are passed over. */
static void take_extremes(level_list *list, text_cursor *at)
{
    const int64_t count = list->count * list->components;
    double *extremes =
        count < at->file.size / 4 ? ARENA_NEW(list->file->memory, double, 2 * (size_t)count) : NULL;
    text_cursor tables = *at;
    tables.error = NULL;
    bool are_finite = extremes;
    for (int64_t i = 0; extremes && i < 2 * count && cursor_is_good(&tables); i++) {
        if (i % count == 0) {
            cursor_integer(&tables, "", list->count, list->count);
            cursor_integer(&tables, "", list->components, list->components);
        }
        are_finite &= isfinite(extremes[i] = cursor_number(&tables, "")) &&
                      (i < count || extremes[i] >= extremes[i - count]);
    }
    at->position = tables.position;
    if (are_finite && cursor_is_good(&tables))
        cursor_require(at, node_attach(list->file->memory, list->group,
                                       (hblock_attribute){PLOTFILE_EXTREMES, HBLOCK_FLOAT64,
                                                          2 * (size_t)count, .values = extremes}));
}

/* Eight numbers describe the floats, and a list gives the order of their bytes. */
static void take_type(level_list *list, text_cursor *at)
{
    int64_t format[9];
    for (size_t i = 0; i < COUNT_OF(format); i++)
        format[i] = cursor_integer(at, "a number of the type of values", 0, 20000);
    const int64_t bytes = cursor_integer(at, "the size of a value", 4, 8);
    bool is_big_endian = true, is_little_endian = true;
    for (int64_t i = 1; i <= bytes; i++) {
        const int64_t place = cursor_integer(at, "the order of a value's bytes", 1, bytes);
        is_big_endian &= place == i;
        is_little_endian &= place == bytes + 1 - i;
    }
    if (bytes % 4 || format[1] != 8 * bytes || format[2] != (bytes == 4 ? 8 : 11) ||
        is_big_endian == is_little_endian)
        cursor_fail(at, "its values are not IEEE's floats of 32 or 64 bits");
    list->element = element_named(bytes == 4 ? "float" : "double");
    list->is_swapped = needs_swap(is_big_endian, list->element);
}

static void read_list(text_cursor *at, void *context)
{
    level_list *list = context;
    list->version = cursor_integer(at, "the version", WITH_LINES, BARE_WITH_RANGES);
    cursor_word(at);
    cursor_integer(at, "the number of components", list->components, list->components);
    take_boxes(list, at);
    take_places(list, at);
    if (cursor_is_good(at) && (list->version == WITH_LINES || list->version == BARE_WITH_TABLES))
        take_extremes(list, at);
    for (int64_t i = 0; list->version == BARE_WITH_RANGES && i < 2 * list->components; i++)
        cursor_word(at);
    if (list->version != WITH_LINES)
        take_type(list, at);
}

static void place(const level_list *list, stored_values *own, int64_t line_bytes)
{
    own->dataset->element = list->element;
    own->dataset->raw = (raw_place){true, list->is_swapped, .address = own->offset + line_bytes};
    own->bytes = line_bytes + node_values(own->dataset) * (int64_t)element_bytes(list->element);
}

static void read_line(text_cursor *at, void *context)
{
    level_list *list = context;
    stored_values *own = list->current;
    at->position = own->offset;
    if (!cursor_takes(at, "FAB"))
        cursor_fail(at, "the file is damaged or truncated: there is no box at byte %" PRId64,
                    own->offset);
    take_type(list, at);
    const stored_box box = take_box(at, list->file->axis_count);
    cursor_integer(at, "the number of components", list->components, list->components);
    for (int a = 0; a < 3; a++)
        if (box.hi[a] - box.lo[a] + 1 != own->dataset->shape[3 - a])
            cursor_fail(at,
                        "the box at byte %" PRId64 " has another size than its level's list says",
                        own->offset);
    cursor_line(at);
    place(list, own, at->position - own->offset);
}

static int by_file_and_offset(const void *left, const void *right)
{
    const stored_values *a = left, *b = right;
    const int order = strcmp(*a->dataset->own_files.items, *b->dataset->own_files.items);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

/* The lines differ only in their digits, so one tells the length of the others, and a level of many
 * files opens only one. Once a box does not end where the next begins, each line is read. */
static hblock_status place_boxes(level_list *list, hblock_error *error)
{
    qsort(list->values, (size_t)list->count, sizeof *list->values, by_file_and_offset);
    int64_t letters = 0;
    bool is_regular = true;
    for (stored_values *own = list->values, *end = own + list->count; own < end; own++) {
        const char *path = *own->dataset->own_files.items;
        const int64_t room = own + 1 < end && *own[1].dataset->own_files.items == path
                                 ? own[1].offset - own->offset
                                 : -1;
        place(list, own, letters ? letters + own->digits : 0);
        is_regular &= !letters || room < 0 || room == own->bytes;
        if (list->version == WITH_LINES && !(letters && is_regular)) {
            list->current = own;
            TRY(read_member(list->file, path, read_line, list, error));
            letters = own->dataset->raw.address - own->offset - own->digits;
        }
        if (room >= 0 && room < own->bytes)
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "%s: its boxes overlap at byte %" PRId64
                        ", so the file or its level's list is damaged",
                        path, own[1].offset);
    }
    return HBLOCK_OK;
}

hblock_status read_level(plotfile *file, const char *prefix, int64_t components, node *level,
                         hblock_error *error)
{
    level_list list = {file, level,
                       arena_copy(file->memory, prefix, (size_t)(strrchr(prefix, '/') - prefix)),
                       .components = components};
    hblock_status status =
        read_member(file, list.folder ? arena_format(file->memory, "%s_H", prefix) : NULL,
                    read_list, &list, error);
    if (status == HBLOCK_OK)
        status = place_boxes(&list, error);
    free(list.values);
    return status;
}
