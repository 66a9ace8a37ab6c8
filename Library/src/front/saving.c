/* Saving the steps of a spread grid. */
#include "base/ascii.h"
#include "base/numbers.h"
#include "decomp/regroup.h"
#include "front/spread_grid.h"
#include "write/draft.h"

struct hblock_saving {
    draft file;
    arena memory; /* Of the step under way, as is the rest. */
    const hblock_input *input;
    spread_grid grid;
    bool is_curved;
    const char *positions[2]; /* Their paths, without and with depth; or NULL. */
    hblock_field placed;      /* What all its fields share. */
    double direction[9];
    field_place place;
    table names;
    name_list renamed;
    bool has_warned;
};

/* An array's values in each of this rank's blocks, on their way to the file. */
typedef struct {
    regrouping parts;
    field_output output;
} shipping;

/* Collective. `values` has an array for each block. Free the parts even after a failure. */
static hblock_status ship(hblock_saving *saving, void *const values[], bool on_cells,
                          size_t sample_bytes, shipping *work, hblock_error *error)
{
    const spread_grid *grid = &saving->grid;
    box_memory *own = ARENA_NEW(&saving->memory, box_memory, grid->block_count + 1);
    *work =
        (shipping){{grid->comm, grid->size[on_cells], work->output.chunk, sample_bytes, .own = own},
                   .output = {.next_part = next_regrouped, .context = &work->parts}};
    TRY(agree(grid->comm, own ? HBLOCK_OK : FAIL_MEMORY(error), error));
    for (size_t i = 0; i < grid->block_count; i++) {
        const hblock_box owned = owned_box(grid, &grid->blocks[i], on_cells);
        if (hblock_box_volume(owned))
            own[work->parts.own_count++] = box_memory_part(
                box_memory_dense(grid->blocks[i].boxes[on_cells], values[i], sample_bytes), owned);
    }
    memcpy(work->output.size, grid->size[on_cells], sizeof work->output.size);
    choose_cubes(work->output.size, work->output.chunk);
    return regroup(&work->parts, error);
}

static hblock_status save_positions(hblock_saving *saving, bool has_depth, void *values[],
                                    hblock_error *error)
{
    position_set set = {hash_numbers(0, saving->grid.size[0], 3), has_depth, NULL};
    for (size_t i = 0; i < saving->grid.block_count; i++) {
        const spread_block *block = &saving->grid.blocks[i];
        const double *positions = values[i] = block->given.shape->positions;
        set.subject = hash_numbers(set.subject, block->boxes[0].lo, 3);
        for (int64_t k = 3 * hblock_box_volume(block->boxes[0]); k-- > 0;)
            set.subject = hash_real(set.subject, positions[k]);
    }
    TRY(recall_positions(&saving->file, &set, error));
    shipping work = {0};
    hblock_status status =
        set.path ? HBLOCK_OK : ship(saving, values, false, 3 * sizeof(double), &work, error);
    if (status == HBLOCK_OK && !set.path)
        status = write_positions(&saving->file, &set, work.output, error);
    regrouping_free(&work.parts);
    saving->positions[has_depth] = set.path;
    return status;
}

static hblock_status find_place(hblock_saving *saving, hblock_error *error)
{
    const spread_grid *grid = &saving->grid;
    hblock_output_block whole;
    TRY(place_grid(grid, &whole, error));
    const bool is_image = whole.kind == HBLOCK_OUTPUT_IMAGE,
               has_latitudes =
                   !comm_all(grid->comm, !field_data_named(saving->input, LATITUDES_NAME));
    saving->is_curved = whole.kind == HBLOCK_OUTPUT_CURVED;
    saving->placed = (hblock_field){0};
    saving->place = (field_place){.direction = saving->direction,
                                  .states_points = true,
                                  .has_latitudes = has_latitudes && !saving->is_curved};
    for (int i = 0; i < 9; i++)
        saving->direction[i] = is_image ? whole.direction[i] : i % 4 == 0;
    for (int a = 0; a < 3; a++) {
        saving->place.points[a] = grid->size[0][a];
        if (saving->is_curved)
            continue;
        saving->placed.origin[a] = is_image ? whole.origin[a] : grid->positions[a][0];
        saving->placed.spacing[a] = is_image ? whole.spacing[a] : 1;
        saving->placed.coordinates[a] =
            !is_image && grid->size[0][a] > 1 ? grid->positions[a] : NULL;
    }
    return HBLOCK_OK;
}

/* The name after "array/", as the reader gives an array's attributes; or else NULL. */
static const char *attribute_of(const char *name, const char *array)
{
    const size_t length = strlen(array);
    return strncmp(name, array, length) == 0 && name[length] == '/' ? name + length + 1 : NULL;
}

/* The field data of one array, or with NULL of none. What the reader made for itself is not kept.
 */
static hblock_status list_attributes(hblock_saving *saving, const char *array,
                                     hblock_attributes *list, hblock_error *error)
{
    const hblock_attributes all = saving->input->field_data;
    *list = (hblock_attributes){
        ARENA_NEW(&saving->memory, hblock_attribute, all.count + EXTRA_ATTRIBUTES), 0};
    for (size_t i = 0; list->items && i < all.count; i++) {
        hblock_attribute next = all.items[i];
        if (array)
            next.name = attribute_of(next.name, array);
        for (size_t k = 0; !array && next.name && k < saving->grid.arrays.count; k++)
            next.name =
                attribute_of(next.name, saving->grid.arrays.items[k].name) ? NULL : next.name;
        if (next.name && *next.name && next.count && !strstr(next.name, "__") &&
            !starts_alike(next.name, "HaloBlock", 9) && !is_alike(next.name, TIME_ATTRIBUTE) &&
            strcmp(next.name, "time_date") != 0)
            list->items[list->count++] = next;
    }
    return agree(saving->grid.comm, list->items ? HBLOCK_OK : FAIL_MEMORY(error), error);
}

/* HDF5 takes no slash in a name, and points and cells share one group. NULL if memory runs out. */
static const char *distinct_name(hblock_saving *saving, const hblock_output_array *array)
{
    const char *name = flat_name(&saving->memory, array->name);
    while (name && table_find(&saving->names, name))
        name = arena_format(&saving->memory, array->on_cells ? "%s_cells" : "%s_", name);
    void **slot = name ? table_slot(&saving->memory, &saving->names, name) : NULL;
    if (!slot)
        return NULL;
    *slot = saving;
    if (strcmp(name, array->name) != 0)
        name_list_add(&saving->renamed, name);
    return name;
}

static hblock_status save_values(hblock_saving *saving, const hblock_output_array *array,
                                 void *const values[], hblock_error *error)
{
    hblock_field field = saving->placed;
    field.name = distinct_name(saving, array);
    field.type = array->type;
    field.components = array->components;
    field.on_cells = array->on_cells;
    TRY(agree(saving->grid.comm,
              field.name ? check_field(&field, saving->grid.size[field.on_cells], error)
                         : FAIL_MEMORY(error),
              error));
    TRY(list_attributes(saving, array->name, &field.attributes, error));
    saving->place.component_names = array->component_names;
    saving->place.positions = saving->positions[false];
    saving->place.cartesian = saving->positions[needs_depth(&saving->place, array->on_cells)];
    shipping work;
    hblock_status status =
        ship(saving, values, array->on_cells,
             hblock_type_size(field.type) * (size_t)field.components, &work, error);
    if (status == HBLOCK_OK)
        status = draft_write_field(&saving->file, &work.output, &field, saving->place, error);
    regrouping_free(&work.parts);
    return status;
}

static hblock_status find_values(const spread_grid *grid, const hblock_output_array *array,
                                 void *values[], hblock_error *error)
{
    for (size_t i = 0; i < grid->block_count; i++)
        TRY(values_like(&grid->blocks[i], array, &values[i], error));
    return HBLOCK_OK;
}

/* Hidden samples stay hidden. Without any, nothing is written. */
static hblock_status save_marks(hblock_saving *saving, bool on_cells, void *values[],
                                hblock_error *error)
{
    const spread_grid *grid = &saving->grid;
    const uint8_t hidden = on_cells ? MARK_HIDDEN_CELL : MARK_HIDDEN_POINT;
    uint8_t bits = 0;
    for (const spread_block *block = grid->blocks; block < grid->blocks + grid->block_count;
         block++)
        for (int64_t k = 0, count = hblock_box_volume(block->boxes[on_cells]);
             block->marks[on_cells] && k < count; k++)
            bits |= block->marks[on_cells][k];
    if (comm_all(grid->comm, !(bits & hidden)))
        return HBLOCK_OK;
    bool has_memory = true;
    for (size_t i = 0; i < grid->block_count; i++) {
        const uint8_t *marks = grid->blocks[i].marks[on_cells];
        const size_t count = (size_t)hblock_box_volume(grid->blocks[i].boxes[on_cells]);
        uint8_t *kept = values[i] = ARENA_NEW(&saving->memory, uint8_t, count);
        has_memory &= kept != NULL;
        for (size_t k = 0; kept && marks && k < count; k++)
            kept[k] = marks[k] & hidden;
    }
    TRY(agree(grid->comm, has_memory ? HBLOCK_OK : FAIL_MEMORY(error), error));
    const hblock_output_array array = {on_cells ? CELL_MARKS_NAME : GHOST_MARKS_NAME, on_cells,
                                       HBLOCK_UINT8, .components = 1};
    return save_values(saving, &array, values, error);
}

static hblock_status save_step(hblock_saving *saving, double time, hblock_error *error)
{
    spread_grid *grid = &saving->grid;
    TRY(survey_grid(
        saving->input,
        "an unstructured mesh cannot be saved in this format; use Resample To Image first",
        &saving->memory, grid, error));
    if (grid->arrays.count == 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the input has no array to save");
    void **values = ARENA_NEW(&saving->memory, void *, grid->block_count + 1);
    TRY(agree(grid->comm, values ? HBLOCK_OK : FAIL_MEMORY(error), error));
    TRY(find_place(saving, error));
    hblock_attributes of_step;
    TRY(list_attributes(saving, NULL, &of_step, error));
    TRY(draft_begin_step(&saving->file, time, error));
    TRY(write_values(saving->file.writer, of_step, error));
    saving->positions[false] = saving->positions[true] = NULL;
    for (int has_depth = 0; saving->is_curved && has_depth <= needs_depth(&saving->place, true);
         has_depth++)
        TRY(save_positions(saving, has_depth, values, error));
    for (size_t i = 0; i < grid->arrays.count; i++) {
        TRY(agree(grid->comm, find_values(grid, &grid->arrays.items[i], values, error), error));
        TRY(save_values(saving, &grid->arrays.items[i], values, error));
    }
    for (int on_cells = 0; on_cells < 2; on_cells++)
        TRY(save_marks(saving, on_cells, values, error));
    return draft_end_step(&saving->file, error);
}

/* NULL if there is nothing to say. */
static const char *warning_of(hblock_saving *saving)
{
    const hblock_texts left_out = saving->grid.arrays.left_out;
    name_list lost = {0};
    for (size_t i = 0; i < left_out.count; i++)
        name_list_add(&lost, left_out.items[i]);
    const char *text = "";
    if (lost.length)
        text = arena_format(&saving->memory,
                            "Only arrays of numbers can be saved, so the file lacks %s. ",
                            name_list_text(&lost));
    if (text && saving->renamed.length)
        text = arena_format(
            &saving->memory,
            "%sThe file's names must differ, and cannot have a /. So some arrays are saved as %s.",
            text, name_list_text(&saving->renamed));
    return text && *text ? valid_text(&saving->memory, text) : NULL;
}

hblock_status hblock_saving_begin(const hblock_comm *comm, const char *path,
                                  hblock_compression compression, int steps, hblock_saving **saving,
                                  hblock_error *error)
{
    *saving = calloc(1, sizeof **saving);
    TRY(agree(comm, *saving ? HBLOCK_OK : FAIL_MEMORY(error), error));
    return draft_open(comm, path, &(hblock_writer_options){.compression = compression}, steps,
                      &(*saving)->file, error);
}

hblock_status hblock_saving_add(hblock_saving *saving, const hblock_input *input, double time,
                                const char **warning, hblock_error *error)
{
    arena_free(&saving->memory);
    saving->input = input;
    saving->grid = (spread_grid){.comm = saving->file.comm};
    saving->names = (table){0};
    saving->renamed = (name_list){0};
    *warning = NULL;
    TRY(save_step(saving, time, error));
    if (!saving->has_warned)
        *warning = warning_of(saving);
    saving->has_warned |= *warning != NULL;
    return HBLOCK_OK;
}

void hblock_saving_end(hblock_saving **saving)
{
    if (*saving) {
        draft_close(&(*saving)->file);
        arena_free(&(*saving)->memory);
    }
    free(*saving);
    *saving = NULL;
}
