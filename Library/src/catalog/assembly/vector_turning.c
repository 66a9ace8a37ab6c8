/* How a picture must turn each vector. read/curved/turning.c carries it out. */
#include "catalog/assembly/vectors.h"

#include "base/numbers.h"

/* The arrays that give the angle from east to a grid's first axis, or its sine and cosine. */
static const char *const angle_names[][2] = {
    {"angle", NULL}, {"SINALPHA", "COSALPHA"}, {"AngleSN", "AngleCS"}, {"SN", "CS"}};

static const char *const system_axes[] = {[HBLOCK_SYSTEM_CYLINDRICAL] = "r, phi and z",
                                          [HBLOCK_SYSTEM_SPHERICAL] = "r, theta and phi",
                                          [HBLOCK_SYSTEM_GLOBE] = "east, north and up"};

/* NULL unless the step has a plane of that name under the vector. */
static stored_field *plane_under(const catalog *c, const char *name, const field_step *vector)
{
    const run_field *field = name ? table_find(&c->fields_by_name, name) : NULL;
    const field_step *at = field ? field_at(field, vector->step) : NULL;
    const int64_t size[3] = {vector->stored->size[0], vector->stored->size[1], 1};
    return at && at->stored->component_count == 1 && !at->stored->problem &&
                   !at->stored->is_collocated && !levels_of(at->stored) &&
                   memcmp(at->stored->size, size, sizeof size) == 0
               ? at->stored
               : NULL;
}

static bool find_angle(const catalog *c, const field_step *vector)
{
    vector_turning *turning = &vector->stored->turning;
    for (size_t i = 0; i < COUNT_OF(angle_names); i++) {
        stored_field *first = plane_under(c, angle_names[i][0], vector),
                     *second = plane_under(c, angle_names[i][1], vector);
        if (!first || (angle_names[i][1] && !second))
            continue;
        const char *units =
            attribute_text(node_attribute(&(node){.attributes = first->attributes}, "units"));
        turning->angle[0] = first;
        turning->angle[1] = second;
        turning->has_degrees = units && starts_alike(units, "deg", 3);
        return true;
    }
    return false;
}

static void settle_step(builder *b, const run_field *field, const field_step *at)
{
    const geometry *placed = mesh_at(&b->catalog->meshes.items[field->mesh], at->step)->geometry;
    const hblock_system system = placed->system.kind;
    const curve *bent = placed->curve;
    stored_field *vector = at->stored;
    vector_turning *turning = &vector->turning;
    vector_basis basis = basis_of(vector);
    const bool is_bent = bent && bent->terms[TERM_X].values && bent->terms[TERM_Y].values &&
                         (!system || system == HBLOCK_SYSTEM_GLOBE),
               is_map = is_bent && bent->has_longitudes;
    if (basis == BASIS_CARTESIAN && vector->basis && (is_map || system == HBLOCK_SYSTEM_GLOBE))
        basis = BASIS_UNSTATED; /* On a map, fields such as taux and tauy are horizontal. */
    const bool has_angle = is_map && basis != BASIS_NONE && find_angle(b->catalog, at);
    turning->by_grid = is_bent && (basis == BASIS_GRID || (basis == BASIS_UNSTATED && has_angle));
    turning->by_system = system && basis != BASIS_NONE && basis != BASIS_CARTESIAN;
    if (basis == BASIS_UNSTATED && (system || is_map) && !levels_of(vector))
        add_note(b, "Guessed components: those of %s point along %s", field->name,
                 turning->by_grid ? "the lines of the grid"
                                  : system_axes[system ? system : HBLOCK_SYSTEM_GLOBE]);
    if (turning->by_grid || turning->by_system)
        vector->component_names = NULL;
    if ((turning->by_grid || turning->by_system || turning->negates_third) &&
        !type_is_float(vector->type))
        vector->type = HBLOCK_FLOAT64;
}

/* Three components may as well be three species, so the array itself stays as it is. */
static void offer_turned_copy(builder *b, run_field field, hblock_system system)
{
    run_field copy = {.mesh = field.mesh, field.on_cells, field.most_values};
    copy.key = copy.name = text_of(b, "%s_xyz", field.name);
    if (table_find(&b->catalog->fields_by_name, copy.name))
        return;
    stored_field *vector = NULL;
    for (size_t i = 0; i < field.steps.count; i++) {
        const field_step *at = &field.steps.items[i];
        if (!vector || at->stored != at[-1].stored) {
            vector = memcpy(NEW(b, stored_field, 1), at->stored, sizeof *vector);
            vector->basis = BASIS_UNSTATED;
        }
        *APPEND(b, copy.steps) = (field_step){at->step, vector, at->time_index};
    }
    append_field(b, copy);
    add_note(b,
             "The file does not call %s a vector, so it keeps its stored components. If they "
             "point along %s, use %s",
             field.name, system_axes[system], copy.name);
}

static bool has_three_components(const stored_field *field)
{
    return field->component_count == 3 && !field->is_auxiliary;
}

void settle_turning(builder *b)
{
    const catalog *c = b->catalog;
    for (size_t i = 0; i < c->fields.count; i++) { /* The copies are appended, and met later. */
        const run_field field = c->fields.items[i];
        const field_step *steps = field.steps.items;
        for (size_t s = 0; s < field.steps.count; s++)
            if (has_three_components(steps[s].stored) &&
                (s == 0 || steps[s].stored != steps[s - 1].stored))
                settle_step(b, &field, &steps[s]);
        const hblock_system system = c->meshes.items[field.mesh].form.system;
        if (system != HBLOCK_SYSTEM_STORED && has_three_components(steps->stored) &&
            basis_of(steps->stored) == BASIS_NONE)
            offer_turned_copy(b, field, system);
    }
}
