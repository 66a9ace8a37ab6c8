/* The fields that make a vector by a model's fixed names, by CF's standard names, or as mates. */
#include "catalog/assembly/vectors.h"

#include "base/numbers.h"
#include "catalog/words.h"

/* A row holds where the name of a dimension of the first part starts with the mark. */
static const struct {
    const char *mark, *name, *parts[3];
    vector_basis basis;
} fixed_names[] = {
    {"west_east", "wind", {"U", "V", "W"}, BASIS_GRID}, /* WRF */
    {"west_east", "wind10", {"U10", "V10"}, BASIS_GRID},
    {"west_east", "wind", {"UU", "VV"}, BASIS_GRID},
    {"xi_", "velocity", {"u", "v", "w"}, BASIS_GRID}, /* ROMS */
    {"xi_", "mean_velocity", {"ubar", "vbar"}, BASIS_GRID},
    {"xi_", "surface_stress", {"sustr", "svstr"}, BASIS_GRID},
    {"xi_", "bottom_stress", {"bustr", "bvstr"}, BASIS_GRID},
    {"xi_", "velocity", {"u_eastward", "v_northward", "w"}, BASIS_EAST},
    {"xi_", "mean_velocity", {"ubar_eastward", "vbar_northward"}, BASIS_EAST},
    {"depthu", "velocity", {"vozocrtx", "vomecrty", "vovecrtz"}, BASIS_GRID}, /* NEMO */
    {"depthu", "velocity", {"uoce", "voce", "woce"}, BASIS_GRID},
    {"depthu", "velocity", {"uo", "vo", "wo"}, BASIS_GRID},
    {"xu_ocean", "velocity", {"u", "v", "wt"}, BASIS_GRID}, /* MOM */
    {"xq", "velocity", {"u", "v"}, BASIS_GRID},
    {"Xp1", "velocity", {"U", "V", "W"}, BASIS_GRID}, /* MITgcm */
    {"Xp1", "velocity", {"UVEL", "VVEL", "WVEL"}, BASIS_GRID},
    {"xf", "wind", {"u", "v", "w"}, BASIS_GRID}, /* CM1 */
    {"nip1", "wind", {"u", "v", "w"}, BASIS_GRID},
    {"xh", "wind", {"uinterp", "vinterp", "winterp"}, BASIS_GRID}};

/* The words that give a direction in a standard name. The first row that is found counts, so
 * surface_downward_eastward_stress points east. */
static const struct {
    const char *words;
    int axis;
    vector_basis basis;
    bool points_down;
} directions[] = {{"_grid_eastward_", 0, BASIS_GRID, false},
                  {"_grid_northward_", 1, BASIS_GRID, false},
                  {"_eastward_", 0, BASIS_EAST, false},
                  {"_northward_", 1, BASIS_EAST, false},
                  {"_x_", 0, BASIS_GRID, false},
                  {"_y_", 1, BASIS_GRID, false},
                  {"_upward_", 2, BASIS_NONE, false},
                  {"_z_", 2, BASIS_NONE, false},
                  {"_downward_", 2, BASIS_NONE, true}};

/* A standard name with one of these describes the mesh, though it may have an x or a y. */
static const char *const mesh_words[] = {"_coordinate_", "_size_",   "_spacing_", "_index_",
                                         "_distance_",   "_length_", "_mask_"};

/* What a standard name says. The quantity is the name without its direction, or NULL. */
typedef struct {
    const char *quantity;
    int axis;
    vector_basis basis;
    bool points_down;
} directed_name;

static directed_name read_standard_name(builder *b, const run_field *field)
{
    const char *stated = attribute_text(field_attribute(field, "standard_name"));
    const char *name = stated ? text_of(b, "_%s_", stated) : "";
    for (size_t i = 0; i < COUNT_OF(mesh_words); i++)
        if (strstr(name, mesh_words[i]))
            return (directed_name){0};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        const char *found = strstr(name, directions[i].words);
        if (!found)
            continue;
        const char *rest =
            text_of(b, "%.*s_%s", (int)(found - name), name, found + strlen(directions[i].words));
        if (strlen(rest) < 3 || strstr(rest, "_eastward_") || strstr(rest, "_northward_"))
            break; /* With two directions, it is part of a tensor. */
        return (directed_name){
            strcmp(rest, "_air_velocity_") ? copy_text(b, rest + 1, strlen(rest) - 2) : "wind",
            directions[i].axis, directions[i].basis, directions[i].points_down};
    }
    return (directed_name){0};
}

bool is_downward(builder *b, const run_field *field)
{
    const char *positive = attribute_text(field_attribute(field, "positive"));
    const directed_name said = read_standard_name(b, field);
    return said.quantity ? said.points_down : positive && is_alike(positive, "down");
}

/* The first to declare a field's vector wins. The third part may be NULL. */
static void declare(builder *b, table *found, const char *name, const run_field *const parts[3],
                    vector_basis basis)
{
    if (!could_join(parts[0], parts[0]) || !could_join(parts[1], parts[0]) ||
        table_find(found, parts[0]->name))
        return;
    vector_recipe *recipe = *slot_in(b, found, parts[0]->name) = NEW(b, vector_recipe, 1);
    const bool has_third =
        could_join(parts[2], parts[0]) && parts[2]->steps.count >= parts[0]->steps.count;
    *recipe = (vector_recipe){shown_name(b, name), .count = 2 + has_third, basis,
                              has_third && is_downward(b, parts[2])};
    for (int c = 0; c < recipe->count; c++)
        recipe->parts[c] = *parts[c];
}

static bool has_dimension(const run_field *field, const char *start)
{
    const node *dataset = first_block(field->steps.items->stored)->dataset;
    for (int d = 0; dataset->scales && d < dataset->axis_count; d++)
        if (dataset->scales[d] && strncmp(dataset->scales[d]->name, start, strlen(start)) == 0)
            return true;
    return false;
}

static void find_fixed_names(builder *b, table *found)
{
    for (size_t i = 0; i < COUNT_OF(fixed_names); i++) {
        const run_field *parts[3] = {0};
        for (int c = 0; c < 3 && fixed_names[i].parts[c]; c++)
            parts[c] = table_find(&b->catalog->fields_by_name, fixed_names[i].parts[c]);
        if (!parts[0] || !has_dimension(parts[0], fixed_names[i].mark))
            continue;
        /* A tool may have turned the parts, and kept their names. */
        const bool is_east = read_standard_name(b, parts[0]).basis == BASIS_EAST &&
                             !parts[0]->steps.items->stored->is_collocated;
        declare(b, found, fixed_names[i].name, parts, is_east ? BASIS_EAST : fixed_names[i].basis);
    }
}

/* Where several fields have one standard name, their own names pair them, as u10 with v10. */
static const char *part_key(builder *b, const run_field *field, directed_name said, int axis,
                            bool by_name)
{
    char *pattern = text_of(b, "%s", by_name ? field->name : "");
    for (char *letter = pattern; (letter = strpbrk(letter, "uvwxyzUVWXYZ"));)
        *letter = '*';
    return text_of(b, "%d %d %d %d %s/%s", field->mesh, field->on_cells, axis,
                   axis < 2 ? (int)said.basis : 0, said.quantity, pattern);
}

/* NULL unless exactly one field has the key. */
static const run_field *only_part(const table *parts, const char *key)
{
    const void *found = table_find(parts, key);
    return found == parts ? NULL : found;
}

static void find_standard_names(builder *b, table *found)
{
    const catalog *c = b->catalog;
    table known = {0};
    directed_name *said = NEW(b, directed_name, c->fields.count);
    for (size_t i = 0; i < c->fields.count; i++) {
        said[i] = read_standard_name(b, &c->fields.items[i]);
        for (int by_name = 0; said[i].quantity && by_name <= 1; by_name++) {
            void **slot = slot_in(b, &known,
                                  part_key(b, &c->fields.items[i], said[i], said[i].axis, by_name));
            *slot = *slot ? (void *)&known : &c->fields.items[i];
        }
    }
    for (size_t i = 0; i < c->fields.count; i++) {
        const run_field *field = &c->fields.items[i], *parts[3] = {field};
        if (!said[i].quantity || said[i].axis != 0)
            continue;
        for (int by_name = 1; by_name >= 0; by_name--)
            for (int a = 1; a < 3; a++)
                if (!parts[a] && only_part(&known, part_key(b, field, said[i], 0, by_name)))
                    parts[a] = only_part(&known, part_key(b, field, said[i], a, by_name));
        declare(b, found, said[i].quantity, parts, said[i].basis);
    }
}

/* MITgcm's parts name each other, and only their names tell which is the first. */
static void find_mates(builder *b, table *found)
{
    const catalog *c = b->catalog;
    for (const run_field *field = c->fields.items; field < c->fields.items + c->fields.count;
         field++) {
        const char *name = attribute_text(field_attribute(field, "mate"));
        if (name && (differ_by(field->name, name, "uv") || differ_by(field->name, name, "xy")))
            declare(b, found, text_of(b, "%s_%s", field->name, name),
                    (const run_field *[]){field, table_find(&c->fields_by_name, name), NULL},
                    BASIS_GRID);
    }
}

table find_declared_vectors(builder *b)
{
    table found = {0};
    find_fixed_names(b, &found);
    find_standard_names(b, &found);
    find_mates(b, &found);
    return found;
}
