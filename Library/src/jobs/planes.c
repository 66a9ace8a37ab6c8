#include "jobs/planes.h"

#include "base/box.h"
#include "base/numbers.h"
#include "base/types.h"

#include <math.h>
#include <stdlib.h>

struct hblock_table {
    arena memory;
    hblock_output_array *columns;
    size_t column_count;
    int64_t rows;
};

typedef struct {
    const hblock_comm *comm;
    const hblock_table_request *request;
    const plane_source *source;
    hblock_table *table;
    hblock_error *error;
} tabulation;

/* The rows that it is not given are NaN, as the last is for cells beside points. */
static hblock_status add_column(tabulation *work, const char *name, int components,
                                const void *first, ptrdiff_t stride, int64_t rows)
{
    hblock_table *table = work->table;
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

static hblock_status add_positions(tabulation *work, const char *name, bool of_cells)
{
    const int axis = work->request->axis;
    const int64_t rows = work->source->size[of_cells][axis],
                  next = work->source->size[0][axis] - rows;
    const double *points = work->source->positions[axis];
    TRY(add_column(work, name, 1, points, sizeof(double), rows));
    double *column = work->table->columns[work->table->column_count - 1].values;
    for (int64_t i = 0; i < rows; i++)
        column[i] = (points[i] + points[i + next]) / 2;
    return HBLOCK_OK;
}

/* The last plane of points is the first again. On an uneven axis the two weigh half each. */
static bool repeats_in_full(const plane_source *source, int a)
{
    const double *at = source->positions[a];
    bool repeats = source->period[a] == source->size[1][a] && source->size[0][a] > 1;
    for (int64_t i = 2; repeats && i < source->size[0][a]; i++)
        repeats = fabs((at[i] - at[i - 1]) / (at[1] - at[0]) - 1) < 1e-9;
    return repeats;
}

static hblock_status tally(const tabulation *work, const plane_subject *of,
                           hblock_profile **profile)
{
    const plane_source *source = work->source;
    const plane_array *first = of->arrays[0];
    hblock_profile_spec spec = {.axis = work->request->axis,
                                .components = of->arrays[1] ? 1 : first->components,
                                .on_cells = first->on_cells};
    hblock_box counted = {0};
    for (int a = 0; a < 3; a++) {
        spec.size[a] = source->size[first->on_cells][a];
        spec.coordinates[a] = source->positions[a];
        counted.hi[a] =
            source->size[first->on_cells || (a != spec.axis && repeats_in_full(source, a))][a];
    }
    hblock_status status = hblock_profile_create(&spec, profile, work->error);
    if (status == HBLOCK_OK && source->weighs_sphere && source->latitudes)
        status = hblock_profile_weigh_sphere(*profile, source->latitudes, work->error);
    TRY(agree(work->comm, status, work->error));
    return source->feed(source, of, counted, *profile, work->error);
}

static hblock_status add_statistics(tabulation *work, const plane_subject *of, const char *name)
{
    static const struct {
        const char *ending;
        size_t offset;
    } statistics[] = {
        {"mean", offsetof(hblock_plane, mean)},     {"sum", offsetof(hblock_plane, sum)},
        {"min", offsetof(hblock_plane, min)},       {"max", offsetof(hblock_plane, max)},
        {"std", offsetof(hblock_plane, deviation)}, {"cov", offsetof(hblock_plane, covariance)}};
    enum { SUM = 1, COVARIANCE = 5 };
    hblock_table *table = work->table;
    hblock_profile *profile = NULL;
    const hblock_plane *planes = NULL;
    hblock_status status = tally(work, of, &profile);
    if (status == HBLOCK_OK)
        status = hblock_profile_finish(profile, work->comm, &planes, work->error);
    const int64_t rows = work->source->size[of->arrays[0]->on_cells][work->request->axis];
    const int components = of->arrays[1] ? 1 : of->arrays[0]->components;
    for (int i = 0; status == HBLOCK_OK && i <= COVARIANCE; i++) {
        if ((i == COVARIANCE) == !of->arrays[1])
            continue;
        status = add_column(
            work, name ? arena_format(&table->memory, "%s_%s", name, statistics[i].ending) : NULL,
            components, (const char *)planes + statistics[i].offset, sizeof *planes, rows);
        for (int64_t k = 0; status == HBLOCK_OK && i == SUM && k < rows * components; k++)
            ((double *)table->columns[table->column_count - 1].values)[k] /= work->source->steps;
    }
    hblock_profile_destroy(&profile);
    return status;
}

/* The text is an array's name, or that and a colon and the number of a component. */
static bool find_part(const plane_source *source, const char *text, size_t length, int part,
                      plane_subject *found)
{
    for (const plane_array *array = source->arrays; array < source->arrays + source->array_count;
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

static hblock_status add_covariance(tabulation *work, const char *text)
{
    const size_t length = strcspn(text, ",");
    const char *second = text + length + strspn(text + length, ", ");
    plane_subject pair;
    if (!find_part(work->source, text, length, 0, &pair) ||
        !find_part(work->source, second, strlen(second), 1, &pair))
        return FAIL(work->error, HBLOCK_ERROR_ARGUMENT,
                    "Covariances has %s, which is not two arrays that both lie on points or both "
                    "on cells of one mesh. Write u,w, or v:0,v:2 for the components of a vector",
                    text);
    return add_statistics(work, &pair,
                          arena_format(&work->table->memory, "%.*s_%s", (int)length, text, second));
}

static bool has_column(const hblock_table *table, const char *name, const char *ending)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strncmp(table->columns[i].name, name, strlen(name)) == 0 &&
            strcmp(table->columns[i].name + strlen(name), ending) == 0)
            return true;
    return false;
}

static hblock_status fill_table(tabulation *work)
{
    const plane_source *source = work->source;
    const plane_array *end = source->arrays + source->array_count;
    hblock_table *table = work->table;
    bool has_any[2] = {false, false}; /* On points and on cells. */
    for (const plane_array *array = source->arrays; array < end; array++)
        has_any[array->on_cells] |= array->is_listed;
    const hblock_texts texts = work->request->covariances;
    for (size_t i = 0; i < texts.count; i++) {
        plane_subject pair;
        if (find_part(source, texts.items[i], strcspn(texts.items[i], ","), 0, &pair))
            has_any[pair.arrays[0]->on_cells] = true;
    }
    const bool has_only_cells = has_any[true] && !has_any[false];
    table->rows = source->size[has_only_cells][work->request->axis];
    TRY(add_positions(work, "position", has_only_cells));
    if (has_any[true] && has_any[false])
        TRY(add_positions(work, "cell_position", true));
    for (const plane_array *array = source->arrays; array < end; array++) {
        const char *name = array->name;
        while (name && has_column(table, name, "_mean")) /* The points have such an array too. */
            name = arena_format(&table->memory, "cell_%s", name);
        if (array->is_listed)
            TRY(add_statistics(work, &(plane_subject){.arrays = {array}}, name));
    }
    for (size_t i = 0; i < texts.count; i++)
        if (*texts.items[i])
            TRY(add_covariance(work, texts.items[i]));
    return HBLOCK_OK;
}

hblock_status tabulate_planes(const hblock_comm *comm, const hblock_table_request *request,
                              const plane_source *source, hblock_table **made, hblock_error *error)
{
    *made = calloc(1, sizeof **made);
    hblock_status status = agree(comm, *made ? HBLOCK_OK : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK && (request->axis < 0 || request->axis > 2))
        status = FAIL(error, HBLOCK_ERROR_ARGUMENT, "the axis is not 0, 1 or 2");
    if (status == HBLOCK_OK && source->size[0][0] > 0)
        status = fill_table(&(tabulation){comm, request, source, *made, error});
    if (status != HBLOCK_OK)
        hblock_table_destroy(made);
    return status;
}

const hblock_output_array *hblock_table_column(const hblock_table *table, int index)
{
    return index >= 0 && (size_t)index < table->column_count ? &table->columns[index] : NULL;
}

void hblock_table_destroy(hblock_table **table)
{
    for (size_t i = 0; *table && i < (*table)->column_count; i++)
        hblock_buffer_release((*table)->columns[i].values);
    if (*table)
        arena_free(&(*table)->memory);
    free(*table);
    *table = NULL;
}

/* ParaView adds _X, _1 or _Magnitude to the name of a column of several components. */
bool hblock_table_shows(const char *series)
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
