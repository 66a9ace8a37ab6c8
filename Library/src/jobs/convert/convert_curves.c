#include "jobs/convert/convert.h"

#include "read/curved/curved.h"

typedef struct {
    curve_reading from;
    bool has_begun, is_cartesian;
} curve_copy;

static hblock_status read_part(void *context, hblock_box points, double **positions,
                               hblock_error *error)
{
    curve_copy *copy = context;
    if (!copy->has_begun)
        TRY(begin_curve(copy->from.shared, copy->from.selected, &copy->from, error));
    copy->has_begun = true;
    return read_positions(&copy->from, points, copy->is_cartesian, positions, error);
}

static hblock_status copy_positions(conversion *c, const selected_mesh *selected, bool is_cartesian,
                                    bool has_depth, const char **path, hblock_error *error)
{
    curve_copy copy = {{&c->input, .selected = selected}, false, is_cartesian};
    position_set set = {hash_number(subject_of_positions(selected), is_cartesian), has_depth, NULL};
    const hblock_box points = all_samples(&selected->points);
    TRY(make_positions(&c->copy, &set, points.hi, read_part, &copy, error));
    *path = set.path;
    return HBLOCK_OK;
}

/* The copy keeps the mesh's own coordinates, by which vectors are turned. XDMF needs x, y and z. */
hblock_status convert_positions(conversion *c, const selected_mesh *selected, bool on_cells,
                                field_place *place, hblock_error *error)
{
    const geometry *placed = selected->whole->geometry;
    if (placed->curve)
        TRY(copy_positions(c, selected, false, false, &place->positions, error));
    place->cartesian = place->positions;
    const bool has_depth = needs_depth(place, on_cells);
    if (placed->system.kind || (placed->curve && has_depth))
        TRY(copy_positions(c, selected, true, has_depth, &place->cartesian, error));
    return HBLOCK_OK;
}

hblock_status add_traits(conversion *c, const selected_mesh *selected, const stored_field *field,
                         hblock_attributes *list, hblock_error *error)
{
    const geometry *placed = selected->whole->geometry;
    const coordinate_system *system = &placed->system;
    const bool may_turn = selected->mesh->form.is_curved && field->component_count == 3;
    const char *const words[] = {
        SYSTEM_TRAIT(system->kind),
        system->kind && system->has_degrees ? "degrees" : "",
        system->kind && system->is_named ? "named" : "",
        placed->curve && placed->curve->has_longitudes ? "longitudes" : "",
        selected->mesh->form.points_down ? "down" : "",
        may_turn ? BASIS_TRAIT(basis_of(field) ? field->basis : BASIS_DENIED) : ""};
    const char **text = ARENA_NEW(&c->memory, const char *, 1), *joined = "";
    int32_t *axes = ARENA_NEW(&c->memory, int32_t, 3);
    for (size_t i = 0; joined && i < COUNT_OF(words); i++)
        joined =
            arena_format(&c->memory, "%s%s%s", joined, *joined && *words[i] ? " " : "", words[i]);
    if (!text || !axes || !(*text = joined))
        return FAIL_MEMORY(error);
    for (int coordinate = 0; coordinate < 3; coordinate++)
        axes[coordinate] = axis_of_coordinate(system, coordinate);
    if (*joined)
        list->items[list->count++] =
            (hblock_attribute){TRAITS_ATTRIBUTE, HBLOCK_TEXT, 1, .values = text};
    if (system->kind)
        list->items[list->count++] =
            (hblock_attribute){SYSTEM_AXES_ATTRIBUTE, HBLOCK_INT32, 3, .values = axes};
    return HBLOCK_OK;
}
