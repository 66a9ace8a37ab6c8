#include "base/numbers.h"
#include "catalog/assembly/assemble.h"

#include <math.h>
#include <stdlib.h>

/* Positions this close, in cells, are the same: float32 attributes differ from float64 ones. */
#define SAME_PLACE 1e-3

static const stored_field *first_stored(const run_field *field)
{
    return field->steps.items->stored;
}

/* Points come before their cells, and the order of keys breaks ties. */
static int largest_first(const void *left, const void *right)
{
    const run_field *a = *(run_field *const *)left, *b = *(run_field *const *)right;
    const double difference = sample_count(first_stored(b)) - sample_count(first_stored(a));
    return difference != 0 ? (difference > 0 ? 1 : -1) : (a > b) - (a < b);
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

static bool have_same_blocks(const mesh_step *mesh, const stored_field *field)
{
    return mesh->levels && field->has_blocks
               ? mesh->levels->fingerprint == levels_of(field)->fingerprint
               : !mesh->levels && !field->has_blocks;
}

static bool have_same_curve(const curve *a, const curve *b)
{
    return !a || !b || !a->fingerprint || !b->fingerprint || a->fingerprint == b->fingerprint;
}

static bool fits(const mesh_step *mesh, const stored_field *field, bool on_cells)
{
    if (field->centering == (on_cells ? CENTERING_POINTS : CENTERING_CELLS))
        return false;
    bool agree = mesh->loose_count == field->loose.count;
    for (size_t i = 0; agree && i < mesh->loose_count; i++)
        agree = mesh->loose[i].first == field->loose.items[i].first &&
                fits(&mesh->loose[i], field->loose.items[i].stored, on_cells);
    if (!agree || mesh->loose)
        return agree;
    for (int a = 0; a < 3; a++)
        if (field->size[a] != (on_cells ? max64(mesh->points[a] - 1, 1) : mesh->points[a]))
            return false;
    if (!have_same_blocks(mesh, field) ||
        !have_same_curve(mesh->geometry->curve, field->geometry.curve))
        return false;
    if (!geometry_is_stated(mesh->geometry) || !geometry_is_stated(&field->geometry))
        return true;
    for (int a = 0; a < 3; a++)
        if (!(mesh->geometry->curve && field->geometry.curve &&
              !field->geometry.axes[a].is_stated) &&
            !positions_agree(&mesh->geometry->axes[a], &field->geometry.axes[a], field->size[a],
                             on_cells))
            return false;
    return true;
}

/* It must fit in every step that has both; if none has, their first steps decide. */
static bool belongs(const run_mesh *mesh, const run_field *field, bool on_cells)
{
    bool met = false;
    for (size_t i = 0; i < field->steps.count; i++) {
        const field_step *at = &field->steps.items[i];
        const mesh_step *there = mesh_at(mesh, at->step);
        if (there && !fits(there, at->stored, on_cells))
            return false;
        met = met || there;
    }
    return met || fits(mesh->steps.items, first_stored(field), on_cells);
}

/* The corners of the cells that `size` samples stand for. */
static const geometry *geometry_of_corners(builder *b, const geometry *placed,
                                           const int64_t size[3], const bool lacks_axis[3])
{
    geometry *corners = NEW(b, geometry, 1);
    *corners = *placed;
    for (int a = 0; a < 3; a++) {
        const axis_geometry *centres = &placed->axes[a];
        axis_geometry *axis = &corners->axes[a];
        corners->has_corners[a] = !lacks_axis[a];
        if (!centres->marks_samples || lacks_axis[a])
            continue;
        axis->marks_samples = false;
        axis->origin -= axis->spacing / 2;
        if (!centres->positions)
            continue;
        axis->count = size[a] + 1;
        double *faces = NEW(b, double, (size_t)axis->count);
        for (int64_t i = 0; i < axis->count; i++)
            faces[i] = (axis_position(centres, i - 1) + axis_position(centres, i)) / 2;
        axis->positions = faces;
    }
    return corners;
}

static mesh_step mesh_step_of(builder *b, const field_step *at, bool on_cells)
{
    const stored_field *field = at->stored;
    mesh_step made = {.step = at->step,
                      .geometry = &field->geometry,
                      .time_index = at->time_index,
                      .levels = field->has_blocks ? levels_of(field) : NULL};
    for (int a = 0; a < 3; a++)
        made.points[a] = field->size[a] + (on_cells && !field->lacks_axis[a]);
    if (on_cells)
        made.geometry = geometry_of_corners(b, made.geometry, field->size, field->lacks_axis);
    if ((made.loose_count = field->loose.count))
        made.loose = NEW(b, mesh_step, made.loose_count);
    for (size_t i = 0; i < made.loose_count; i++) {
        const loose_block *own = &field->loose.items[i];
        made.loose[i] = mesh_step_of(
            b, &(field_step){at->step, own->stored, at->time_index + own->time_index}, on_cells);
        made.loose[i].first = own->first;
    }
    return made;
}

static int by_step(const void *a, const void *b)
{
    return ((const mesh_step *)a)->step - ((const mesh_step *)b)->step;
}

static int term_count(const geometry *placed)
{
    int count = 0;
    for (int t = 0; placed->curve && t < TERM_COUNT; t++)
        count += placed->curve->terms[t].values != NULL;
    return count;
}

static bool says_more(const geometry *own, const geometry *known)
{
    return (geometry_is_stated(own) && !geometry_is_stated(known)) ||
           term_count(own) > term_count(known);
}

static void take_geometry(mesh_step *known, mesh_step better)
{
    known->geometry = better.geometry;
    known->time_index = max64(known->time_index, better.time_index);
}

static void join(builder *b, run_mesh *mesh, run_field *field, bool on_cells)
{
    field->mesh = (int)(mesh - b->catalog->meshes.items);
    field->on_cells = on_cells;
    mesh->has_points |= !on_cells;
    const run_mesh before = *mesh;
    for (size_t i = 0; i < field->steps.count; i++) {
        const field_step *at = &field->steps.items[i];
        const mesh_step *known = before.steps.count ? mesh_at(&before, at->step) : NULL;
        if (!known)
            *APPEND(b, mesh->steps) = mesh_step_of(b, at, on_cells);
        else if (says_more(&at->stored->geometry, known->geometry))
            take_geometry(&mesh->steps.items[known - before.steps.items],
                          mesh_step_of(b, at, on_cells));
        else if (time_axis_length(at->stored)) /* The first may be one that holds for all times. */
            mesh->steps.items[known - before.steps.items].time_index = at->time_index;
    }
    if (mesh->steps.count > before.steps.count)
        qsort(mesh->steps.items, mesh->steps.count, sizeof(mesh_step), by_step);
}

/* The meshes that a field of one size could join. Looking these up spares trying every mesh. */
typedef struct {
    struct {
        size_t *items;
        size_t count;
    } meshes;
} candidates;

static candidates *candidates_for(builder *b, table *index, const int64_t size[3])
{
    void **slot = slot_in(b, index, size_key(b, size));
    if (!*slot)
        *slot = NEW(b, candidates, 1);
    return *slot;
}

static void offer(builder *b, table *index, size_t number)
{
    const run_mesh *mesh = &b->catalog->meshes.items[number];
    for (size_t i = 0; i < mesh->steps.count; i++) {
        const int64_t *points = mesh->steps.items[i].points;
        if (i > 0 && memcmp(points, mesh->steps.items[i - 1].points, 3 * sizeof *points) == 0)
            continue;
        for (int shorter = 0; shorter <= 1; shorter++) {
            const int64_t size[3] = {max64(points[0] - shorter, 1), max64(points[1] - shorter, 1),
                                     max64(points[2] - shorter, 1)};
            candidates *list = candidates_for(b, index, size);
            if (list->meshes.count == 0 || list->meshes.items[list->meshes.count - 1] != number)
                *APPEND(b, list->meshes) = number;
        }
    }
}

static void place_field(builder *b, table *index, run_field *field)
{
    catalog *c = b->catalog;
    const candidates *list = candidates_for(b, index, first_stored(field)->size);
    for (size_t i = 0; i < list->meshes.count; i++) {
        run_mesh *mesh = &c->meshes.items[list->meshes.items[i]];
        for (int on_cells = 0; on_cells <= 1; on_cells++) {
            if (belongs(mesh, field, on_cells)) {
                join(b, mesh, field, on_cells);
                return;
            }
        }
    }
    run_mesh *founded = APPEND(b, c->meshes);
    *founded = (run_mesh){.name = field->name};
    join(b, founded, field, first_stored(field)->centering == CENTERING_CELLS);
    offer(b, index, c->meshes.count - 1);
}

/* The user's centring applies to the meshes on which the file says nothing. */
static void settle_centering(builder *b)
{
    catalog *c = b->catalog;
    bool *file_says = NEW(b, bool, c->meshes.count);
    for (size_t i = 0; i < c->fields.count; i++) {
        const run_field *field = &c->fields.items[i];
        file_says[field->mesh] |= field->on_cells || first_stored(field)->centering;
        if (field->on_cells && !first_stored(field)->centering)
            add_note(b, "Guessed centring: %s is cell data, as it is one shorter than its mesh",
                     field->name);
    }
    const bool as_cells = b->settings->centering == CENTERING_CELLS;
    for (size_t g = 0; g < c->meshes.count; g++) {
        if (!file_says[g] && as_cells)
            c->meshes.items[g] = (run_mesh){.name = c->meshes.items[g].name};
        if (!file_says[g] && b->settings->centering == CENTERING_AUTO)
            add_note(b, "Guessed centring: the values of mesh %s lie on points; see Centering",
                     c->meshes.items[g].name);
    }
    for (size_t i = 0; as_cells && i < c->fields.count; i++)
        if (!file_says[c->fields.items[i].mesh])
            join(b, &c->meshes.items[c->fields.items[i].mesh], &c->fields.items[i], true);
}

static void note_geometry(builder *b)
{
    catalog *c = b->catalog;
    for (size_t g = 0; g < c->meshes.count; g++) {
        run_mesh *mesh = &c->meshes.items[g];
        for (size_t i = 0; i < mesh->steps.count; i++)
            mesh->is_uneven |= geometry_is_uneven(mesh->steps.items[i].geometry);
        if (!geometry_is_stated(mesh->steps.items->geometry))
            add_note(b, "Guessed geometry: mesh %s has origin 0 and spacing 1", mesh->name);
    }
    for (size_t i = 0; i < c->fields.count; i++) {
        const run_field *field = &c->fields.items[i];
        const run_mesh *mesh = &c->meshes.items[field->mesh];
        if (!first_stored(field)->is_collocated &&
            !geometry_is_stated(&first_stored(field)->geometry) &&
            geometry_is_stated(mesh_at(mesh, field->steps.items->step)->geometry))
            add_note(b, "Guessed geometry: %s has none, and takes that of the arrays of its size",
                     field->name);
    }
}

void form_meshes(builder *b)
{
    catalog *c = b->catalog;
    run_field **order = NEW(b, run_field *, c->fields.count);
    for (size_t i = 0; i < c->fields.count; i++)
        order[i] = &c->fields.items[i];
    qsort(order, c->fields.count, sizeof(run_field *), largest_first);
    table index = {0};
    for (size_t i = 0; i < c->fields.count; i++)
        place_field(b, &index, order[i]);

    settle_centering(b);
    note_geometry(b);
    find_centres(b);
}
