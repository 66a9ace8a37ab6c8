#include "catalog/plain/plain_geometry.h"

#include "base/ascii.h"
#include "catalog/lists.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"

enum { RADIUS, THETA, PHI, ROLES };
static const char *const role_words[ROLES] = {RADIUS_WORDS, THETA_WORDS, PHI_WORDS};

/* The axis and the list of each role. The axis is -1 if no list has that name. */
typedef struct {
    int axis[ROLES];
    const node *list[ROLES];
} roles;

static bool has_role(const node *list, int role)
{
    return list && (word_in(word_of(list->name), role_words[role]) ||
                    word_in(word_of(cf_text(list, "NAME")), role_words[role]));
}

static const node *list_named(builder *b, const node *dataset, int role)
{
    for (const node *group = dataset->parent; group; group = group->parent) {
        const node_list near = nearby_in(b, group);
        for (size_t i = 0; i < near.count; i++)
            if (near.items[i]->axis_count == 1 && has_role(near.items[i], role))
                return near.items[i];
    }
    return NULL;
}

static bool fits_in_order(const stored_field *field, const roles *found, const int order[ROLES],
                          int extra, const char *const sources[3])
{
    for (int role = 0; role < ROLES; role++) {
        const int a = order[role];
        if (found->list[role] &&
            (sources[a] || field->lacks_axis[a] ||
             found->list[role]->shape[0] != field->size[a] + 2 * field->skipped[a] + extra))
            return false;
    }
    return true;
}

/* Dimensions tie their lists to axes. Other lists go where their lengths fit, r on x if it can. */
static roles find_roles(builder *b, const stored_field *field, const char *const sources[3])
{
    static const int orders[][ROLES] = {{0, 1, 2}, {0, 2, 1}, {2, 1, 0},
                                        {1, 0, 2}, {1, 2, 0}, {2, 0, 1}};
    roles found = {.axis = {-1, -1, -1}};
    bool has_any = false;
    for (int i = 0; i < 3 * ROLES; i++)
        if (has_role(dimension_of(field, i / ROLES), i % ROLES)) {
            found.axis[i % ROLES] = i / ROLES;
            found.list[i % ROLES] = dimension_of(field, i / ROLES);
            has_any = true;
        }
    for (int role = 0; !has_any && role < ROLES; role++)
        found.list[role] = list_named(b, first_block(field)->dataset, role);
    for (size_t i = 0; !has_any && i < 2 * COUNT_OF(orders); i++)
        if ((has_any = fits_in_order(field, &found, orders[i % COUNT_OF(orders)],
                                     i >= COUNT_OF(orders), sources)))
            for (int role = 0; role < ROLES; role++)
                found.axis[role] = found.list[role] ? orders[i % COUNT_OF(orders)][role] : -1;
    return found;
}

static hblock_system stated_system(const node *dataset)
{
    static const char *const names[] = {"coordinate_system", "coord_system", "CoordinateSystem",
                                        "geometry",          "coordinates",  NULL};
    for (const node *holder = dataset; holder; holder = holder->parent)
        for (const char *const *name = names; *name; name++) {
            const word value = word_of(cf_text(holder, *name));
            if (word_in(value, "spherical sphericalpolar"))
                return HBLOCK_SYSTEM_SPHERICAL;
            if (word_in(value, "cylindrical polar"))
                return HBLOCK_SYSTEM_CYLINDRICAL;
        }
    return HBLOCK_SYSTEM_AUTO;
}

/* The coordinates that have no list take the axes that are left. */
static coordinate_system system_by_roles(hblock_system kind, const roles *found)
{
    const bool is_sphere = kind == HBLOCK_SYSTEM_SPHERICAL;
    int axes[3] = {found->axis[RADIUS],
                   is_sphere || found->axis[PHI] < 0 ? found->axis[THETA] : found->axis[PHI],
                   is_sphere ? found->axis[PHI] : -1};
    for (int c = 0; c < 3; c++)
        for (int a = 0; axes[c] < 0; a++)
            if (axes[0] != a && axes[1] != a && axes[2] != a)
                axes[c] = a;
    coordinate_system made = system_of(kind, axes);
    made.is_named = true;
    for (int role = THETA; role <= PHI; role++)
        made.has_degrees |=
            found->axis[role] >= 0 && starts_alike(cf_text(found->list[role], "units"), "deg", 3);
    return made;
}

hblock_status place_polar(builder *b, stored_field *field, const char *sources[3])
{
    roles found = find_roles(b, field, sources);
    const bool is_polar =
        (found.axis[RADIUS] >= 0) + (found.axis[THETA] >= 0) + (found.axis[PHI] >= 0) >= 2;
    const hblock_system chosen = b->settings->system,
                        kind = chosen ? chosen : stated_system(first_block(field)->dataset);
    const bool is_round = kind == HBLOCK_SYSTEM_CYLINDRICAL || kind == HBLOCK_SYSTEM_SPHERICAL;
    if (!is_polar && !is_round)
        return HBLOCK_OK;
    for (int role = 0; role < ROLES; role++) {
        const int a = found.axis[role];
        if (a < 0 || sources[a] || cf_is_bare_dimension(found.list[role]))
            continue;
        number_list list;
        TRY(read_list(b, found.list[role], &list));
        if (place_or_warn(b, field, a, list, found.list[role]->path))
            sources[a] = found.list[role]->name;
    }
    if (!kind)
        add_note(b,
                 "The coordinates are named like those of a %s mesh, which is shown as a box. Set "
                 "CoordinateSystem to bend it",
                 found.axis[THETA] >= 0 && found.axis[PHI] >= 0 ? "spherical"
                                                                : "cylindrical or spherical");
    if (!is_round || field->geometry.curve)
        return HBLOCK_OK;
    coordinate_system *system = &field->geometry.system;
    *system = system_by_roles(kind, &found);
    if (!system->has_degrees &&
        has_angles_in_degrees(
            &field->geometry, system,
            (int64_t[]){field->size[0] - 1, field->size[1] - 1, field->size[2] - 1})) {
        system->has_degrees = true;
        add_note(b, "Guessed geometry: the angles are too wide for radians, so they are degrees");
    }
    return HBLOCK_OK;
}
