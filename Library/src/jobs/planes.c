/* The table of plane averages. docs/properties.md describes its columns. */
#include "front/spread_grid.h"

#include "base/collective.h"
#include "base/comm.h"
#include "base/numbers.h"
#include "base/types.h"
#include "stats/profile.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct hblock_average {
    arena memory;
    hblock_output_array *columns;
    size_t column_count;
    int64_t rows;
};

typedef struct {
    const hblock_comm *comm;
    const hblock_average_request *request;
    spread_grid grid;
    const double *latitudes; /* NULL unless samples weigh their area on a sphere. */
    hblock_average *table;
    hblock_error *error;
} averaging;

/* The rows that it is not given are NaN, as the last is for cells beside points. */
static hblock_status add_column(averaging *work, const char *name, int components,
                                const void *first, ptrdiff_t stride, int64_t rows)
{
    hblock_average *table = work->table;
    hblock_output_array *columns =
        arena_grow(&table->memory, table->columns, table->column_count, sizeof *columns);
    double *values = name && columns
                         ? hblock_buffer_create((size_t)(table->rows * components) * sizeof(double))
                         : NULL;
    if (values) {
        (table->columns = columns)[table->column_count++] =
            (hblock_output_array){name, .type = HBLOCK_FLOAT64, .components = components,
                                  .samples = table->rows, .values = values};
        load_doubles(HBLOCK_FLOAT64, first, stride, rows * components, values);
        for (int64_t i = rows * components; i < table->rows * components; i++)
            values[i] = NAN;
    }
    return agree(work->comm, values ? HBLOCK_OK : FAIL_MEMORY(work->error), work->error);
}

static hblock_status add_positions(averaging *work, const char *name, bool of_cells)
{
    const int axis = work->request->axis;
    const int64_t rows = work->grid.size[of_cells][axis], next = work->grid.size[0][axis] - rows;
    const double *points = work->grid.positions[axis];
    TRY(add_column(work, name, 1, points, sizeof(double), rows));
    double *column = work->table->columns[work->table->column_count - 1].values;
    for (int64_t i = 0; i < rows; i++)
        column[i] = (points[i] + points[i + next]) / 2;
    return HBLOCK_OK;
}

/* One array, or a component of each of two. */
typedef struct {
    const hblock_output_array *arrays[2];
    int components[2];
} subject;

static hblock_status add_block(const averaging *work, const spread_block *block, const subject *of,
                               hblock_profile *profile)
{
    const bool on_cells = of->arrays[0]->on_cells;
    const hblock_box box = block->boxes[on_cells],
                     counted = counted_box(&work->grid, block, on_cells, work->request->axis);
    hblock_component parts[2] = {0};
    for (int i = 0; i < 2 && of->arrays[i]; i++) {
        const hblock_output_array *listed = of->arrays[i],
                                  *own = array_named(&block->given, listed->name, on_cells);
        if (!own || own->components != listed->components || own->samples != hblock_box_volume(box))
            return FAIL(work->error, HBLOCK_ERROR_MISMATCH, "a block lacks the array %s",
                        listed->name);
        parts[i] = (hblock_component){own->values, own->type, own->components, of->components[i]};
    }
    const bool has_marks = block->marks[1] || block->marks[on_cells];
    uint8_t *skipped = has_marks ? malloc((size_t)hblock_box_volume(box)) : NULL;
    if (has_marks && !skipped)
        return FAIL_MEMORY(work->error);
    if (skipped)
        mark_skipped(&work->grid, block, on_cells, skipped);
    profile_add_typed(profile, parts[0], of->arrays[1] ? &parts[1] : NULL, box, counted, skipped);
    free(skipped);
    return HBLOCK_OK;
}

static hblock_status tally(const averaging *work, const subject *of, hblock_profile **profile)
{
    const spread_grid *grid = &work->grid;
    const hblock_output_array *first = of->arrays[0];
    hblock_profile_spec spec = {.axis = work->request->axis,
                                .type = first->type,
                                .components = of->arrays[1] ? 1 : first->components,
                                .on_cells = first->on_cells};
    for (int a = 0; a < 3; a++) {
        spec.size[a] = grid->size[first->on_cells][a];
        spec.coordinates[a] = grid->positions[a];
    }
    TRY(hblock_profile_create(&spec, profile, work->error));
    if (work->latitudes)
        TRY(hblock_profile_weigh_sphere(*profile, work->latitudes, work->error));
    for (size_t i = 0; i < grid->block_count; i++)
        TRY(add_block(work, &grid->blocks[i], of, *profile));
    return HBLOCK_OK;
}

static hblock_status add_statistics(averaging *work, const subject *of, const char *name)
{
    static const struct {
        const char *ending;
        size_t offset;
    } statistics[] = {{"mean", offsetof(hblock_plane, mean)},
                      {"sum", offsetof(hblock_plane, sum)},
                      {"min", offsetof(hblock_plane, min)},
                      {"max", offsetof(hblock_plane, max)},
                      {"std", offsetof(hblock_plane, deviation)}};
    hblock_profile *profile = NULL;
    const hblock_plane *planes = NULL;
    hblock_status status =
        agree(work->comm, name ? tally(work, of, &profile) : FAIL_MEMORY(work->error), work->error);
    if (status == HBLOCK_OK)
        status = hblock_profile_finish(profile, work->comm, &planes, work->error);
    const int64_t rows = work->grid.size[of->arrays[0]->on_cells][work->request->axis];
    if (status == HBLOCK_OK && of->arrays[1])
        status =
            add_column(work, name, 1, hblock_profile_covariances(profile), sizeof(double), rows);
    for (size_t i = 0; status == HBLOCK_OK && !of->arrays[1] && i < COUNT_OF(statistics); i++)
        status = add_column(work,
                            arena_format(&work->table->memory, "%s_%s", name, statistics[i].ending),
                            of->arrays[0]->components, (const char *)planes + statistics[i].offset,
                            sizeof *planes, rows);
    hblock_profile_destroy(&profile);
    return status;
}

/* The text is an array's name, or that and a colon and the number of a component. */
static bool find_part(const spread_grid *grid, const char *text, size_t length, int part,
                      subject *found)
{
    for (const hblock_output_array *array = grid->arrays; array < grid->arrays + grid->array_count;
         array++) {
        const size_t own = strlen(array->name);
        if (own > length || strncmp(text, array->name, own) != 0 ||
            (part == 1 && array->on_cells != found->arrays[0]->on_cells))
            continue;
        char *end = (char *)text + own;
        const long component = own < length && *end == ':' ? strtol(end + 1, &end, 10)
                               : array->components == 1    ? 0
                                                           : -1;
        if (end == text + length && component >= 0 && component < array->components) {
            found->arrays[part] = array;
            found->components[part] = (int)component;
            return true;
        }
    }
    return false;
}

static hblock_status add_covariance(averaging *work, const char *text)
{
    const size_t length = strcspn(text, ",");
    const char *second = text + length + strspn(text + length, ", ");
    subject pair;
    if (!find_part(&work->grid, text, length, 0, &pair) ||
        !find_part(&work->grid, second, strlen(second), 1, &pair))
        return FAIL(work->error, HBLOCK_ERROR_ARGUMENT,
                    "Covariances has %s, which is not two arrays that both lie on points or both "
                    "on cells. Write u,w, or v:0,v:2 for the components of a vector",
                    text);
    return add_statistics(
        work, &pair, arena_format(&work->table->memory, "%.*s_%s_cov", (int)length, text, second));
}

static bool has_column(const hblock_average *table, const char *name, const char *ending)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strncmp(table->columns[i].name, name, strlen(name)) == 0 &&
            strcmp(table->columns[i].name + strlen(name), ending) == 0)
            return true;
    return false;
}

/* The reader's list serves on a globe too. After a filter has cut the mesh, y must serve. */
static hblock_status choose_weights(averaging *work)
{
    const hblock_average_request *request = work->request;
    double known = (double)request->latitude_count; /* A rank with no block may have no list. */
    TRY(comm_reduce(work->comm, HBLOCK_REDUCE_MAX, &known, 1, work->error));
    if (request->weights == HBLOCK_WEIGHTS_CARTESIAN ||
        (request->weights == HBLOCK_WEIGHTS_AUTO && known == 0))
        return HBLOCK_OK;
    if (known == (double)work->grid.size[0][1])
        work->latitudes = request->latitudes;
    else if (work->grid.is_flat[1])
        work->latitudes = work->grid.positions[1];
    else
        return FAIL(work->error, HBLOCK_ERROR_ARGUMENT,
                    "weights for a sphere need a latitude for each row on y, and this grid is "
                    "curved. Keep the mesh flat, or set Weights to Cartesian");
    return HBLOCK_OK;
}

static hblock_status fill_table(averaging *work)
{
    const spread_grid *grid = &work->grid;
    hblock_average *table = work->table;
    TRY(survey_grid(work->comm, work->request, &table->memory, &work->grid, work->error));
    if (grid->size[0][0] == 0)
        return HBLOCK_OK;
    TRY(choose_weights(work));
    const bool has_cells = grid->array_count && grid->arrays[grid->array_count - 1].on_cells,
               has_only_cells = has_cells && grid->arrays->on_cells;
    table->rows = grid->size[has_only_cells][work->request->axis];
    TRY(add_positions(work, "position", has_only_cells));
    if (has_cells && !has_only_cells)
        TRY(add_positions(work, "cell_position", true));
    for (const hblock_output_array *array = grid->arrays; array < grid->arrays + grid->array_count;
         array++) {
        const char *name = array->name;
        while (name && has_column(table, name, "_mean")) /* The points have such an array too. */
            name = arena_format(&table->memory, "cell_%s", name);
        TRY(add_statistics(work, &(subject){.arrays = {array}}, name));
    }
    for (size_t i = 0; i < work->request->covariances.count; i++)
        if (*work->request->covariances.items[i])
            TRY(add_covariance(work, work->request->covariances.items[i]));
    return HBLOCK_OK;
}

static hblock_status check_request(const hblock_average_request *request, hblock_error *error)
{
    if (request->struct_size < sizeof *request || request->axis < 0 || request->axis > 2 ||
        request->block_count < 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "the request's struct_size, axis or count of blocks is not valid");
    const hblock_error *failure = request->failure;
    return failure && failure->status ? FAIL(error, failure->status, "%s", failure->message)
                                      : HBLOCK_OK;
}

hblock_status hblock_average_create(const hblock_comm *comm, const hblock_average_request *request,
                                    hblock_average **average, hblock_error *error)
{
    *average = calloc(1, sizeof **average);
    hblock_status status =
        agree(comm, *average ? check_request(request, error) : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK)
        status = fill_table(&(averaging){comm, request, .table = *average, .error = error});
    if (status != HBLOCK_OK)
        hblock_average_destroy(average);
    return status;
}

const hblock_output_array *hblock_average_column(const hblock_average *average, int index)
{
    return index >= 0 && (size_t)index < average->column_count ? &average->columns[index] : NULL;
}

void hblock_average_destroy(hblock_average **average)
{
    for (size_t i = 0; *average && i < (*average)->column_count; i++)
        hblock_buffer_release((*average)->columns[i].values);
    if (*average)
        arena_free(&(*average)->memory);
    free(*average);
    *average = NULL;
}

/* ParaView adds _X, _1 or _Magnitude to the name of a column of several components. */
bool hblock_average_shows(const char *series)
{
    const char *last = strrchr(series, '_');
    const size_t length = strlen("_mean");
    if (!last || strcmp(last, "_Magnitude") == 0)
        return false;
    const bool is_component =
        !last[1 + strspn(last + 1, "XYZ0123456789")] && (size_t)(last - series) >= length;
    return strcmp(last, "_mean") == 0 ||
           (is_component && strncmp(last - length, "_mean", length) == 0);
}
