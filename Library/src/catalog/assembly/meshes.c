#include "base/numbers.h"
#include "catalog/assembly/assemble.h"

#include <math.h>
#include <stdlib.h>

/* Positions this close, in cells, are the same: float32 attributes differ from float64 ones. */
#define SAME_PLACE 1e-3

static const variable *first_variable(const array *field)
{
    return field->occurrences.items->entry.variable;
}

static int64_t samples_of(const array *field)
{
    const int64_t *size = first_variable(field)->size;
    return size[0] * size[1] * size[2];
}

/* Points come before their cells, and the order of keys breaks ties. */
static int largest_first(const void *left, const void *right)
{
    const array *a = *(array *const *)left, *b = *(array *const *)right;
    const int64_t difference = samples_of(b) - samples_of(a);
    return difference ? (difference > 0 ? 1 : -1) : (a > b) - (a < b);
}

static bool positions_agree(const axis_geometry *points, const axis_geometry *own, int64_t size,
                            bool on_cells)
{
    const bool is_even = !points->positions && !own->positions;
    if (!is_even && own->positions == points->positions)
        return true;
    /* A cell's position may be its corner or its centre. */
    const double most = on_cells ? (is_even ? 0.5 : 1) + SAME_PLACE : SAME_PLACE;
    for (int64_t i = 0; i < size; i += is_even ? max64(size - 1, 1) : 1) {
        const double corner = axis_position(points, i),
                     width = axis_position(points, i + 1) - corner;
        const double offset = (axis_position(own, i) - corner) / width;
        if (!(offset >= -SAME_PLACE && offset <= most))
            return false;
    }
    return !is_even || size == 1 || fabs(own->spacing / points->spacing - 1) < SAME_PLACE;
}

static bool fits(const grid_step *mesh, const variable *field, bool on_cells)
{
    if (field->centering == (on_cells ? HBLOCK_CENTERING_POINTS : HBLOCK_CENTERING_CELLS))
        return false;
    for (int a = 0; a < 3; a++)
        if (field->size[a] != (on_cells ? max64(mesh->points[a] - 1, 1) : mesh->points[a]))
            return false;
    if (!geometry_is_stated(mesh->geometry) || !geometry_is_stated(&field->geometry))
        return true;
    for (int a = 0; a < 3; a++)
        if (!positions_agree(&mesh->geometry->axes[a], &field->geometry.axes[a], field->size[a],
                             on_cells))
            return false;
    return true;
}

/* It must fit in every step that has both; if none has, their first steps decide. */
static bool belongs(const grid *mesh, const array *field, bool on_cells)
{
    bool met = false;
    for (size_t i = 0; i < field->occurrences.count; i++) {
        const occurrence *at = &field->occurrences.items[i];
        const grid_step *there = grid_at(mesh, at->step);
        if (there && !fits(there, at->entry.variable, on_cells))
            return false;
        met = met || there;
    }
    return met || fits(mesh->steps.items, first_variable(field), on_cells);
}

static grid_step grid_step_of(builder *b, const occurrence *at, bool on_cells)
{
    const variable *field = at->entry.variable;
    grid_step made = {.step = at->step, .geometry = &field->geometry};
    for (int a = 0; a < 3; a++)
        made.points[a] = field->size[a] + (on_cells && !field->lacks_axis[a]);
    if (on_cells)
        made.geometry =
            geometry_of_corners(b->memory, made.geometry, field->size, field->lacks_axis);
    return made;
}

static int by_step(const void *a, const void *b)
{
    return ((const grid_step *)a)->step - ((const grid_step *)b)->step;
}

static void join(builder *b, grid *mesh, array *field, bool on_cells)
{
    field->grid = (int)(mesh - b->catalog->grids.items);
    field->on_cells = on_cells;
    mesh->has_points |= !on_cells;
    const grid before = *mesh;
    for (size_t i = 0; i < field->occurrences.count; i++) {
        const occurrence *at = &field->occurrences.items[i];
        const grid_step *known = before.steps.count ? grid_at(&before, at->step) : NULL;
        if (!known)
            *ARENA_APPEND(b->memory, mesh->steps) = grid_step_of(b, at, on_cells);
        else if (!geometry_is_stated(known->geometry) &&
                 geometry_is_stated(&at->entry.variable->geometry))
            mesh->steps.items[known - before.steps.items].geometry =
                grid_step_of(b, at, on_cells).geometry;
    }
    if (mesh->steps.count > before.steps.count)
        qsort(mesh->steps.items, mesh->steps.count, sizeof(grid_step), by_step);
}

/* Grids by the size of the arrays that could join them, so that many grids cost no more each. */
typedef struct {
    struct {
        size_t *items;
        size_t count;
    } grids;
} candidates;

static candidates *candidates_for(builder *b, table *index, const int64_t size[3])
{
    void **slot = table_slot(b->memory, index, size_key(b, size));
    if (!*slot)
        *slot = ARENA_NEW(b->memory, candidates, 1);
    return *slot;
}

static void offer(builder *b, table *index, size_t number)
{
    const grid *mesh = &b->catalog->grids.items[number];
    for (size_t i = 0; i < mesh->steps.count; i++) {
        const int64_t *points = mesh->steps.items[i].points;
        if (i > 0 && memcmp(points, mesh->steps.items[i - 1].points, 3 * sizeof *points) == 0)
            continue;
        for (int shorter = 0; shorter <= 1; shorter++) {
            const int64_t size[3] = {max64(points[0] - shorter, 1), max64(points[1] - shorter, 1),
                                     max64(points[2] - shorter, 1)};
            candidates *list = candidates_for(b, index, size);
            if (list->grids.count == 0 || list->grids.items[list->grids.count - 1] != number)
                *ARENA_APPEND(b->memory, list->grids) = number;
        }
    }
}

static void place_array(builder *b, table *index, array *field)
{
    catalog *c = b->catalog;
    const candidates *list = candidates_for(b, index, first_variable(field)->size);
    for (size_t i = 0; i < list->grids.count; i++) {
        grid *mesh = &c->grids.items[list->grids.items[i]];
        for (int on_cells = 0; on_cells <= 1; on_cells++) {
            if (belongs(mesh, field, on_cells)) {
                join(b, mesh, field, on_cells);
                return;
            }
        }
    }
    grid *founded = ARENA_APPEND(b->memory, c->grids);
    *founded = (grid){.name = field->name};
    join(b, founded, field, first_variable(field)->centering == HBLOCK_CENTERING_CELLS);
    offer(b, index, c->grids.count - 1);
}

/* The user's centring applies to the grids on which the file says nothing. */
static void settle_centering(builder *b)
{
    catalog *c = b->catalog;
    bool *file_says = ARENA_NEW(b->memory, bool, c->grids.count);
    for (size_t i = 0; i < c->arrays.count; i++) {
        const array *field = &c->arrays.items[i];
        file_says[field->grid] |= field->on_cells || first_variable(field)->centering;
        if (field->on_cells && !first_variable(field)->centering)
            add_note(b, "Guessed centring: %s is cell data, as it is one shorter than its grid",
                     field->name);
    }
    const bool as_cells = b->options->centering == HBLOCK_CENTERING_CELLS;
    for (size_t g = 0; g < c->grids.count; g++) {
        if (!file_says[g] && as_cells)
            c->grids.items[g] = (grid){.name = c->grids.items[g].name};
        if (!file_says[g] && b->options->centering == HBLOCK_CENTERING_AUTO)
            add_note(b, "Guessed centring: the values of grid %s lie on points; see Centering",
                     c->grids.items[g].name);
    }
    for (size_t i = 0; as_cells && i < c->arrays.count; i++)
        if (!file_says[c->arrays.items[i].grid])
            join(b, &c->grids.items[c->arrays.items[i].grid], &c->arrays.items[i], true);
}

static void note_geometry(builder *b)
{
    catalog *c = b->catalog;
    for (size_t g = 0; g < c->grids.count; g++) {
        grid *mesh = &c->grids.items[g];
        for (size_t i = 0; i < mesh->steps.count; i++)
            mesh->is_uneven |= geometry_is_uneven(mesh->steps.items[i].geometry);
        if (!geometry_is_stated(mesh->steps.items->geometry))
            add_note(b, "Guessed geometry: grid %s has origin 0 and spacing 1", mesh->name);
    }
    for (size_t i = 0; i < c->arrays.count; i++) {
        const array *field = &c->arrays.items[i];
        const grid *mesh = &c->grids.items[field->grid];
        if (!geometry_is_stated(&first_variable(field)->geometry) &&
            geometry_is_stated(grid_at(mesh, field->occurrences.items->step)->geometry))
            add_note(b, "Guessed geometry: %s has none, and takes that of the arrays of its size",
                     field->name);
    }
}

void form_grids(builder *b)
{
    catalog *c = b->catalog;
    array **order = ARENA_NEW(b->memory, array *, c->arrays.count);
    for (size_t i = 0; i < c->arrays.count; i++)
        order[i] = &c->arrays.items[i];
    qsort(order, c->arrays.count, sizeof(array *), largest_first);
    table index = {0};
    for (size_t i = 0; i < c->arrays.count; i++)
        place_array(b, &index, order[i]);
    c->grid_values = ARENA_NEW(b->memory, double, c->grids.count);
    settle_centering(b);
    note_geometry(b);
}
