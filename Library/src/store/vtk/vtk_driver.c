/* Stepping from heading to heading of a legacy VTK file. */
#include "store/vtk/vtk_file.h"

#include "base/ascii.h"
#include "base/numbers.h"
#include "store/header_names.h"
#include "store/store.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_WIDTH 65536

typedef struct {
    vtk_file file;
    node *geometry, *point_data, *cell_data, *field_data;
    node *section;     /* The group of the arrays that follow. */
    int64_t points[3]; /* Zeros until they are stated. */
    double first[3], origin[3], spacing[3];
} vtk_scan;

static bool probe(const file_head *head)
{
    const char *text = head->start + strspn(head->start, BYTE_ORDER_MARK " \t\r\n");
    return *text == '#' && strncmp(squeezed(text, SIZE_MAX).text, "vtkdatafile", 11) == 0;
}

/* A blank, or any other awkward byte, is written as %20 and so on. */
static const char *take_name(vtk_file *file)
{
    const char *word = cursor_word(&file->at);
    char *name = arena_alloc(file->memory, strlen(word) + 1, 1);
    for (char *next = name; next && *word; next++) {
        const bool is_escaped = *word == '%' && strspn(word + 1, "0123456789ABCDEFabcdef") >= 2;
        *next = (char)(is_escaped ? strtol((char[]){word[1], word[2], 0}, NULL, 16) : *word);
        word += is_escaped ? 3 : 1;
    }
    return name && !*name ? "unnamed" : name;
}

static void take_type(vtk_scan *s, vtk_array *array)
{
    snprintf(array->type, sizeof array->type, "%.39s", cursor_word(&s->file.at));
}

/* The counts in the headings may have overflowed in the writer, so only DIMENSIONS is trusted. */
static vtk_array on_grid(vtk_scan *s, const char *name, bool on_cells, int64_t components)
{
    if (!s->points[0])
        cursor_fail(&s->file.at, "an array comes before DIMENSIONS");
    vtk_array array = {name, "", 4, .shape[3] = components};
    for (int a = 0; a < 3; a++)
        array.shape[2 - a] = max64(s->points[a] - on_cells, 1);
    return array;
}

static void take_field(vtk_scan *s)
{
    text_cursor *at = &s->file.at;
    cursor_word(at);
    for (int64_t left = cursor_integer(at, "the number of arrays in FIELD", 0, MAX_OBJECTS);
         left > 0 && cursor_is_good(at); left--) {
        if (cursor_takes(at, "NULL_ARRAY"))
            continue;
        const char *name = take_name(&s->file);
        const int64_t components =
            cursor_integer(at, "an array's number of components", 1, MAX_WIDTH);
        const int64_t tuples =
            cursor_integer(at, "an array's number of tuples", INT32_MIN, MAX_SAMPLES);
        vtk_array array =
            s->section ? on_grid(s, name, s->section == s->cell_data, components) : (vtk_array){0};
        const double samples =
            (double)array.shape[0] * (double)array.shape[1] * (double)array.shape[2];
        const bool is_on_grid = s->section && (samples == (double)tuples || samples > INT32_MAX);
        if (!is_on_grid)
            array = (vtk_array){name, "", 2, .shape = {max64(tuples, 0), components}};
        take_type(s, &array);
        cursor_line(at);
        vtk_take_array(&s->file, is_on_grid ? s->section : s->field_data, array);
    }
}

static void take_scalars_heading(vtk_scan *s, vtk_array *array)
{
    text_cursor *at = &s->file.at;
    const char *rest = cursor_line(at);
    array->shape[3] = *rest ? strtol(rest, NULL, 10) : 1;
    if (array->shape[3] < 1 || array->shape[3] > MAX_WIDTH)
        cursor_fail(at, "\"%.40s\" stands where a number of components should be", rest);
    if (cursor_takes(at, "LOOKUP_TABLE"))
        cursor_line(at);
}

static bool take_attribute(vtk_scan *s, const char *keyword)
{
    static const struct {
        const char *keyword;
        int components; /* 0 if the heading states them. */
    } kinds[] = {{"scalars", 1},      {"vectors", 3},    {"normals", 3},
                 {"tensors", 9},      {"tensors6", 6},   {"globalids", 1},
                 {"pedigreeids", 1},  {"edgeflags", 1},  {"texturecoordinates", 0},
                 {"colorscalars", 0}, {"lookuptable", 0}};
    size_t k = 0;
    while (k < COUNT_OF(kinds) && strcmp(kinds[k].keyword, keyword) != 0)
        k++;
    if (k == COUNT_OF(kinds) || !s->section)
        return false;
    text_cursor *at = &s->file.at;
    const bool is_table = strcmp(keyword, "lookuptable") == 0;
    vtk_array array =
        on_grid(s, take_name(&s->file), s->section == s->cell_data, kinds[k].components);
    if (is_table)
        array = (vtk_array){array.name, "", 2,
                            .shape = {cursor_integer(at, "a table's size", 0, INT32_MAX), 4}};
    else if (!kinds[k].components)
        array.shape[3] = cursor_integer(at, "an array's number of components", 1, MAX_WIDTH);
    array.role = kinds[k].keyword;
    if (is_table || strcmp(keyword, "colorscalars") == 0)
        snprintf(array.type, sizeof array.type, s->file.is_binary ? "byte" : "float");
    else
        take_type(s, &array);
    if (k == 0)
        take_scalars_heading(s, &array);
    else
        cursor_line(at);
    if (cursor_is_good(at))
        vtk_take_array(&s->file, is_table ? NULL : s->section, array);
    return true;
}

static void take_positions(vtk_scan *s, const char *name)
{
    text_cursor *at = &s->file.at;
    const int64_t count =
        cursor_integer(at, "a number of positions", name[1] ? INT32_MIN : 0, MAX_SAMPLES);
    vtk_array array =
        name[1] ? on_grid(s, name, false, 3) : (vtk_array){name, "", 2, .shape = {count, 1}};
    take_type(s, &array);
    cursor_line(at);
    vtk_take_array(&s->file, s->geometry, array);
}

static void take_numbers(vtk_scan *s, const char *what, double numbers[], int count)
{
    for (int i = 0; i < count; i++)
        numbers[i] = cursor_number(&s->file.at, what);
}

static void take_size(vtk_scan *s, bool is_extent)
{
    text_cursor *at = &s->file.at;
    if (s->points[0])
        cursor_fail(at, "it states its size twice");
    for (int a = 0; a < 3; a++) {
        const int64_t first =
            is_extent ? cursor_integer(at, "an end of EXTENT", INT32_MIN, INT32_MAX) : 1;
        s->points[a] = cursor_integer(at, is_extent ? "an end of EXTENT" : "a size in DIMENSIONS",
                                      first, INT32_MAX) -
                       first + 1;
        s->first[a] = is_extent ? (double)first : 0;
    }
}

static void take_heading(vtk_scan *s)
{
    text_cursor *at = &s->file.at;
    const int64_t start = at->position;
    const squeezed_name word = squeezed(cursor_word(at), SIZE_MAX);
    const char *keyword = word.text;
    if (strcmp(keyword, "dimensions") == 0 || strcmp(keyword, "extent") == 0) {
        take_size(s, *keyword == 'e');
    } else if (strcmp(keyword, "origin") == 0) {
        take_numbers(s, "a number of ORIGIN", s->origin, 3);
    } else if (strcmp(keyword, "spacing") == 0 || strcmp(keyword, "aspectratio") == 0) {
        take_numbers(s, "a number of SPACING", s->spacing, 3);
    } else if (strcmp(keyword, "direction") == 0) {
        double direction[9];
        take_numbers(s, "a number of DIRECTION", direction, 9);
        cursor_require(
            at, node_attach_numbers(s->file.memory, s->file.root, GRID_DIRECTION, direction, 9));
    } else if (*keyword >= 'x' && strcmp(keyword + 1, "coordinates") == 0) {
        take_positions(s, (const char *[]){"X", "Y", "Z"}[*keyword - 'x']);
    } else if (strcmp(keyword, "points") == 0) {
        take_positions(s, "POINTS");
    } else if (strcmp(keyword, "pointdata") == 0 || strcmp(keyword, "celldata") == 0) {
        s->section = *keyword == 'p' ? s->point_data : s->cell_data;
        cursor_word(at);
    } else if (strcmp(keyword, "field") == 0) {
        take_field(s);
    } else if (!take_attribute(s, keyword)) {
        cursor_fail(at,
                    "\"%.40s\" stands at byte %lld, where a heading should be, so the file is "
                    "damaged or an array has another size than it states",
                    at->text, (long long)start);
    }
}

static void take_preamble(vtk_scan *s, const char *path)
{
    text_cursor *at = &s->file.at;
    cursor_peek(at);
    cursor_line(at);
    const char *title = cursor_line(at);
    cursor_require(at,
                   vtk_find_time(&s->file, path, title) &&
                       (!*title || node_attach_text(s->file.memory, s->file.root, "title", title)));
    s->file.is_binary = cursor_takes(at, "BINARY");
    if (!s->file.is_binary && !cursor_takes(at, "ASCII"))
        cursor_fail(at, "its third line is not ASCII or BINARY");
    if (!cursor_takes(at, "DATASET"))
        cursor_fail(at, "it is a legacy VTK file with no DATASET");
    else if (!cursor_takes(at, "STRUCTURED_POINTS") && !cursor_takes(at, "RECTILINEAR_GRID") &&
             !cursor_takes(at, "STRUCTURED_GRID"))
        cursor_fail(at,
                    "it is a legacy VTK %.40s, and only structured grids are read; use ParaView's "
                    "own reader",
                    cursor_word(at));
}

static hblock_status scan(store *opened, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error)
{
    (void)rule;
    vtk_scan s = {
        {cursor_at_start(opened->lent, error), memory, .root = *root = tree_create(memory)},
        .spacing = {1, 1, 1}};
    if (!*root || !(s.cell_data = node_add(memory, *root, GRID_CELL_DATA)) ||
        !(s.field_data = node_add(memory, *root, GRID_FIELD_DATA)) ||
        !(s.geometry = node_add(memory, *root, GRID_GEOMETRY)) ||
        !(s.point_data = node_add(memory, *root, GRID_POINT_DATA)))
        return FAIL_MEMORY(error);
    text_cursor *at = &s.file.at;
    take_preamble(&s, opened->path);
    while (cursor_peek(at) >= 0)
        take_heading(&s);
    if (!s.points[0])
        cursor_fail(at, "the file is truncated: it ends before DIMENSIONS");
    double points[3];
    for (int a = 0; a < 3; a++) {
        points[a] = (double)s.points[a];
        s.origin[a] += s.first[a] * s.spacing[a];
    }
    cursor_require(at, node_attach_numbers(memory, *root, GRID_POINTS, points, 3) &&
                           node_attach_numbers(memory, *root, GRID_ORIGIN, s.origin, 3) &&
                           node_attach_numbers(memory, *root, GRID_SPACING, s.spacing, 3));
    node_sort_children(s.geometry);
    return at->status;
}

const store_driver vtk_driver = {"legacy VTK", probe, RAW_STORE, .scan = scan};
