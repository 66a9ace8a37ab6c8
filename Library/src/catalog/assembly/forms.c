/* What is settled about a mesh once its fields are known: its system, its periods and its scale. */
#include "catalog/assembly/assemble.h"

#include "catalog/plain/cf.h"

#include <math.h>

static bool is_near(double value, double wanted, double step)
{
    return fabs(value - wanted) <= 0.02 * fabs(step);
}

static double span_of(const mesh_step *at, int a)
{
    const axis_geometry *axis = &at->geometry->axes[a];
    return fabs(axis_position(axis, at->points[a] - 1) - axis_position(axis, 0));
}

/* The user's choice of the system that the file names keeps the file's order and units. */
static void choose_system(builder *b, const mesh_step *at, geometry *placed)
{
    const hblock_system chosen = b->settings->system;
    if (chosen == HBLOCK_SYSTEM_STORED)
        placed->system = (coordinate_system){0};
    if (chosen <= HBLOCK_SYSTEM_STORED || chosen == placed->system.kind)
        return;
    placed->system = system_of(chosen, NULL);
    if (chosen != HBLOCK_SYSTEM_GLOBE &&
        has_angles_in_degrees(
            placed, &placed->system,
            (int64_t[]){at->points[0] - 1, at->points[1] - 1, at->points[2] - 1})) {
        placed->system.has_degrees = true;
        add_note(b, "Guessed geometry: the angles are too wide for radians, so they are degrees");
    }
}

static void lay_flat(mesh_step *at, geometry *placed, int a, double position)
{
    if (at->levels && at->levels->scale[at->levels->level_count - 1][a] > 1)
        return; /* The finer levels have several cells there. */
    at->points[a] = 1;
    placed->axes[a] = (axis_geometry){position, 1, .is_stated = true};
}

/* One cell that goes all the way round has no shape. An axis that the file lacks needs a place. */
static void settle_thin_axes(const run_mesh *mesh, mesh_step *at, geometry *placed)
{
    coordinate_system *system = &placed->system;
    if (system->kind != HBLOCK_SYSTEM_CYLINDRICAL && system->kind != HBLOCK_SYSTEM_SPHERICAL)
        return;
    const double circle = full_circle(system);
    const int r = axis_of_coordinate(system, 0), theta = axis_of_coordinate(system, 1),
              phi = azimuth_axis(system);
    if (!mesh->has_points && at->points[phi] == 2 && span_of(at, phi) > 0.99 * circle)
        lay_flat(at, placed, phi, 0);
    if (system->kind == HBLOCK_SYSTEM_SPHERICAL &&
        (at->points[theta] == 1
             ? placed->axes[theta].origin == 0
             : !mesh->has_points && at->points[theta] == 2 && span_of(at, theta) > 0.49 * circle))
        lay_flat(at, placed, theta, circle / 4);
    if (at->points[r] == 1 && placed->axes[r].origin == 0)
        lay_flat(at, placed, r, 1);
    if (system->kind == HBLOCK_SYSTEM_CYLINDRICAL && phi == 2 && at->points[phi] == 1)
        *system = (coordinate_system){0}; /* (r, z) is a flat plane as it stands. */
}

/* A mesh that goes round a full circle is closed without being asked. */
static void close_circle(builder *b, run_mesh *mesh)
{
    const mesh_step *at = mesh->steps.items;
    const geometry *placed = at->geometry;
    const int a = azimuth_axis(&placed->system);
    if (a < 0 || mesh->form.periodic[a] || at->points[a] < 3)
        return;
    const double span = span_of(at, a), step = span / (double)(at->points[a] - 1),
                 circle = full_circle(&placed->system);
    const bool is_stated = placed->axes[a].is_stated;
    if (is_stated && is_near(span, circle, step))
        mesh->form.periodic[a] = mesh->has_points ? HBLOCK_PERIODIC_CLOSED : HBLOCK_PERIODIC_OPEN;
    else if ((is_stated && mesh->has_points && !mesh->has_cells &&
              is_near(span + step, circle, step)) ||
             (placed->curve && placed->curve->goes_round && mesh->has_points != mesh->has_cells))
        mesh->form.periodic[a] = HBLOCK_PERIODIC_OPEN;
    if (mesh->form.periodic[a])
        add_note(b, "Mesh %s goes round a full circle on %c, and is closed there", mesh->name,
                 axis_letter(a));
}

static const double *scaled_list(builder *b, const double *list, int64_t count, double scale)
{
    double *scaled = list ? NEW(b, double, (size_t)count) : NULL;
    for (int64_t i = 0; list && i < count; i++)
        scaled[i] = scale * list[i];
    return scaled;
}

static void scale_axis(builder *b, axis_geometry *z, double scale)
{
    z->origin *= scale;
    z->spacing *= scale;
    z->fine = scaled_list(b, z->fine, (z->count - 1) * z->fineness + 1, scale);
    z->positions = scaled_list(b, z->positions, z->count, scale);
}

typedef void step_change(builder *b, const run_mesh *mesh, mesh_step *at, geometry *placed);

/* Steps often share their geometry, and then share its changed copy. */
static void change_steps(builder *b, const run_mesh *mesh, step_change *change)
{
    const geometry *last = NULL;
    for (mesh_step *at = mesh->steps.items; at < mesh->steps.items + mesh->steps.count; at++) {
        run_mesh blocks = *mesh;
        blocks.steps.items = at->loose;
        if ((blocks.steps.count = at->loose_count))
            change_steps(b, &blocks, change);
        if (at->geometry == last) {
            at->geometry = at[-1].geometry;
            memcpy(at->points, at[-1].points, sizeof at->points);
            continue;
        }
        last = at->geometry;
        geometry *copy = memcpy(NEW(b, geometry, 1), last, sizeof *last);
        at->geometry = copy;
        change(b, mesh, at, copy);
    }
}

static void settle_system(builder *b, const run_mesh *mesh, mesh_step *at, geometry *placed)
{
    choose_system(b, at, placed);
    settle_thin_axes(mesh, at, placed);
    const axis_geometry *y = &placed->axes[1];
    if (placed->system.kind == HBLOCK_SYSTEM_GLOBE &&
        !(placed->curve && placed->curve->terms[TERM_Y].values) &&
        (!y->is_stated || fabs(y->origin) > 100 || span_of(at, 1) > 200))
        add_warning(b, "Mesh %s has no latitudes on y, so its place on the globe means nothing",
                    mesh->name);
    const int *shift = placed->system.shift;
    const bool is_left_handed = shift[0] != shift[1] || shift[1] != shift[2];
    placed->is_mirrored = b->settings->is_picture && (placed->curve || placed->system.kind) &&
                          is_left_handed != (mesh->form.vertical_scale < 0);
}

static bool z_points_down(const geometry *placed)
{
    const curve *bent = placed->curve;
    const stored_field *depths = bent ? bent->terms[TERM_Z].values : NULL;
    return (!bent || bent->height == HEIGHT_AS_STORED) &&
           (depths ? bent->has_depths || cf_points_down(first_block(depths)->dataset)
                   : placed->axes[2].points_down);
}

static double vertical_scale_of(builder *b, const run_mesh *mesh)
{
    if (b->settings->vertical_scale != 0)
        return b->settings->vertical_scale;
    if (!z_points_down(mesh->steps.items->geometry) || !b->settings->is_picture)
        return 1;
    add_note(b, "The z of mesh %s grows downwards, so its sign is changed; see VerticalScale",
             mesh->name);
    return -1;
}

static void scale_vertically(builder *b, const run_mesh *mesh, mesh_step *at, geometry *placed)
{
    (void)at;
    scale_axis(b, &placed->axes[2], mesh->form.vertical_scale);
}

static hblock_status take_periods(builder *b, run_mesh *mesh)
{
    for (int a = 0; a < 3; a++) {
        const hblock_periodic asked = b->settings->periodic[a];
        const bool has_both = mesh->has_points && mesh->has_cells;
        if (mesh->steps.items->points[a] == 1)
            continue;
        /* Cells between all the points leave no room for one more, so the last plane is the first.
         */
        mesh->form.periodic[a] = asked && has_both ? HBLOCK_PERIODIC_CLOSED : asked;
        if (mesh->form.periodic[a] != asked)
            add_note(
                b, "Mesh %s has cell data too, so its last points on %c are taken to be its first",
                mesh->name, axis_letter(a));
        if (asked == HBLOCK_PERIODIC_CLOSED && mesh->form.has_blocks)
            return FAIL(b->error, HBLOCK_ERROR_ARGUMENT,
                        "%s: refined blocks repeat no cell, so Periodic must be 0 or 1",
                        b->file->path);
    }
    return HBLOCK_OK;
}

static void count_levels(const catalog *c)
{
    for (const run_field *field = c->fields.items; field < c->fields.items + c->fields.count;
         field++) {
        run_mesh *mesh = &c->meshes.items[field->mesh];
        mesh->has_cells |= field->on_cells;
        for (const field_step *at = field->steps.items;
             at < field->steps.items + field->steps.count; at++) {
            const hierarchy *levels = levels_of(at->stored);
            mesh->form.has_blocks |= at->stored->has_blocks || at->stored->loose.count;
            mesh->form.level_count =
                (int)max64(mesh->form.level_count, levels ? levels->level_count : 1);
            mesh->form.block_count =
                max64(mesh->form.block_count,
                      (int64_t)(levels ? levels->patch_count : at->stored->loose.count));
        }
    }
}

hblock_status settle_forms(builder *b)
{
    catalog *c = b->catalog;
    count_levels(c);
    for (run_mesh *mesh = c->meshes.items; mesh < c->meshes.items + c->meshes.count; mesh++) {
        mesh->form.vertical_scale = vertical_scale_of(b, mesh);
        mesh->form.points_down =
            z_points_down(mesh->steps.items->geometry) && mesh->form.vertical_scale > 0;
        change_steps(b, mesh, settle_system);
        for (size_t i = 0; i < mesh->steps.count; i++)
            mesh->form.is_curved |=
                mesh->steps.items[i].geometry->curve || mesh->steps.items[i].geometry->system.kind;
        const geometry *first = mesh->steps.items->geometry;
        mesh->form.system = first->system.kind ? first->system.kind : HBLOCK_SYSTEM_STORED;
        mesh->form.has_latitudes =
            first->axes[1].is_latitude && !(first->curve && first->curve->terms[TERM_Y].values);
        if (!mesh->form.is_curved && mesh->form.vertical_scale != 1)
            change_steps(b, mesh, scale_vertically);
        if (mesh->form.has_blocks && mesh->form.level_count == 1)
            continue; /* Loose blocks have no periods. */
        TRY(take_periods(b, mesh));
        close_circle(b, mesh);
    }
    if (b->settings->is_picture)
        settle_turning(b);
    keep_source(b);
    return HBLOCK_OK;
}
