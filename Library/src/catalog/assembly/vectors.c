/* Vectors whose components are fields of their own. */
#include "catalog/assembly/vectors.h"

#include "catalog/words.h"

static const char *trimmed(builder *b, const char *text, size_t length)
{
    while (length && *text == ' ')
        text++, length--;
    while (length && text[length - 1] == ' ')
        length--;
    return shown_name(b, copy_text(b, text, length));
}

static hblock_status read_recipe(builder *b, const char *text, vector_recipe *recipe)
{
    const catalog *c = b->catalog;
    const char *next = text + strcspn(text, "="), *fault = NULL;
    *recipe = (vector_recipe){.name = trimmed(b, text, (size_t)(next - text)), .is_users = true};
    for (; *next && recipe->count < 3 && !fault; next += strcspn(next, ",")) {
        next++;
        const char *name = trimmed(b, next, strcspn(next, ","));
        const run_field *part = table_find(&c->fields_by_name, name);
        if (!part || part->steps.items->stored->component_count != 1)
            fault = text_of(b, "there is no array %s of one component", name);
        else if (recipe->count && !lie_together(part, recipe->parts))
            fault = text_of(
                b, "%s and %s lie on different meshes. If they are staggered, set Collocate to On",
                recipe->parts->name, name);
        else
            recipe->parts[recipe->count++] = *part;
    }
    if (!fault && (*next || recipe->count < 2 || !*recipe->name))
        fault = "it must be a name and two or three arrays, as in wind=u,v,w";
    if (!fault && table_find(&c->fields_by_name, recipe->name))
        fault = "there is an array of that name already";
    return fault ? FAIL(b->error, HBLOCK_ERROR_ARGUMENT, "%s: Vectors has %s, but %s",
                        b->file->path, text, fault)
                 : HBLOCK_OK;
}

/* All components of a field share one time index, so those of other files are moved to it. */
static stored_component at_time_index(builder *b, const field_step *part, int64_t time_index)
{
    stored_component moved = *part->stored->components.items;
    if (part->time_index == time_index)
        return moved;
    const size_t count = moved.blocks.count;
    stored_block *blocks =
        memcpy(NEW(b, stored_block, count), moved.blocks.items, count * sizeof *blocks);
    for (stored_block *block = blocks; block < blocks + count; block++)
        if (strchr(block->form->axes, 't'))
            block->start[strchr(block->form->axes, 't') - block->form->axes] +=
                part->time_index - time_index;
    moved.blocks.items = blocks;
    return moved;
}

static stored_field *join_step(builder *b, const vector_recipe *recipe,
                               const field_step *const parts[3])
{
    stored_field *vector = memcpy(NEW(b, stored_field, 1), parts[0]->stored, sizeof *vector);
    vector->key = recipe->name;
    vector->component_count = 3;
    vector->component_names = NULL;
    vector->is_auxiliary = vector->is_collocated = false;
    vector->is_active = recipe->is_users;
    vector->basis = recipe->basis;
    vector->turning.negates_third = recipe->points_down && b->settings->is_picture;
    vector->attributes = (hblock_attributes){0};
    vector->components.items = NEW(b, stored_component, vector->components.count = 3);
    vector->components.items[2] = (stored_component){parts[0]->stored->components.items->blocks, 1,
                                                     .is_constant = true, .is_padding = true};
    for (int c = 0; c < 3 && c < recipe->count; c++) {
        const stored_field *part = parts[c]->stored;
        vector->components.items[c] = at_time_index(b, parts[c], parts[0]->time_index);
        vector->type = vector->type == part->type ? part->type : HBLOCK_FLOAT64;
        if (part->problem || part->component_count != 1)
            set_problem(b, vector, "in %s, %s", recipe->parts[c].name,
                        part->problem ? part->problem : "there are several components");
    }
    return vector;
}

/* Steps along a time axis have the same parts, which are joined once. */
static bool repeats(const field_step *const parts[3], const field_step *const before[3])
{
    for (int c = 0; c < 3; c++)
        if (!before[c] || parts[c]->stored != before[c]->stored ||
            parts[c]->time_index - parts[0]->time_index !=
                before[c]->time_index - before[0]->time_index)
            return false;
    return true;
}

void append_field(builder *b, run_field field)
{
    catalog *c = b->catalog;
    const run_field *before = c->fields.items;
    *APPEND(b, c->fields) = field;
    for (size_t i = c->fields.items == before ? c->fields.count - 1 : 0; i < c->fields.count; i++)
        *slot_in(b, &c->fields_by_name, c->fields.items[i].name) = &c->fields.items[i];
}

bool add_vector(builder *b, const vector_recipe *recipe)
{
    const run_field *first = recipe->parts;
    run_field vector = {recipe->name, recipe->name, first->mesh, first->on_cells,
                        .most_values = 3 * first->most_values};
    const field_step *before[3] = {0};
    stored_field *joined = NULL;
    for (const field_step *at = first->steps.items; at < first->steps.items + first->steps.count;
         at++) {
        const field_step *parts[3] = {at, field_at(&recipe->parts[1], at->step),
                                      field_at(&recipe->parts[recipe->count - 1], at->step)};
        if (!parts[1] || !parts[2])
            continue;
        joined = repeats(parts, before) ? joined : join_step(b, recipe, parts);
        memcpy(before, parts, sizeof before);
        *APPEND(b, vector.steps) = (field_step){at->step, joined, at->time_index};
    }
    for (int i = 0; recipe->is_users && i < recipe->count; i++)
        if (recipe->parts[i].steps.count > vector.steps.count)
            add_warning(b, "Left out %s in the steps that lack one of its parts", recipe->name);
    if (joined)
        append_field(b, vector);
    return joined;
}

/* Staggered parts are normal to the faces on which they are stored. */
static vector_basis basis_of_parts(const run_field parts[2])
{
    const stored_field *first = parts[0].steps.items->stored,
                       *second = parts[1].steps.items->stored;
    if (first->components.items->shift[0] != 0 && second->components.items->shift[1] != 0)
        return BASIS_GRID;
    const char *label = attribute_text(field_attribute(&parts[0], "long_name"));
    if (strstr(word_of(parts[0].name).text, "east") ||
        (label && strstr(word_of(label).text, "east")))
        return BASIS_EAST;
    return differ_by(parts[0].name, parts[1].name, "xy") ? BASIS_CARTESIAN : BASIS_UNSTATED;
}

/* What the file says of the parts holds in a vector of the user's too. */
static hblock_status add_users_vector(builder *b, const char *text, const table *declared)
{
    vector_recipe recipe;
    TRY(read_recipe(b, text, &recipe));
    const vector_recipe *known = table_find(declared, recipe.parts->name);
    recipe.basis = known && known->parts[1].name == recipe.parts[1].name
                       ? known->basis
                       : basis_of_parts(recipe.parts);
    recipe.points_down = recipe.count == 3 && is_downward(b, &recipe.parts[2]);
    return add_vector(b, &recipe)
               ? HBLOCK_OK
               : FAIL(b->error, HBLOCK_ERROR_ARGUMENT,
                      "%s: no step has all the parts of the vector %s", b->file->path, recipe.name);
}

/* It yields its name to a field, and its place to a vector of the user's. */
static void add_declared_vector(builder *b, vector_recipe recipe)
{
    const table *names = &b->catalog->fields_by_name;
    const run_field *holder = table_find(names, recipe.name);
    if (holder && !holder->steps.items->stored->is_active)
        recipe.name = text_of(b, "%s_%s", recipe.name, recipe.parts->name);
    if (!table_find(names, recipe.name))
        add_vector(b, &recipe);
}

hblock_status join_vectors(builder *b)
{
    const catalog *c = b->catalog;
    const size_t stored = c->fields.count;
    const table declared = find_declared_vectors(b);
    for (size_t i = 0; i < b->settings->vectors.count; i++)
        if (*b->settings->vectors.items[i])
            TRY(add_users_vector(b, b->settings->vectors.items[i], &declared));
    const bool has_users = c->fields.count > stored;
    for (size_t i = 0; b->settings->is_picture && i < stored; i++) {
        const vector_recipe *recipe = table_find(&declared, c->fields.items[i].name);
        if (recipe)
            add_declared_vector(b, *recipe);
    }
    if (!has_users)
        suggest_vectors(b, b->settings->is_picture ? &declared : &(table){0});
    name_collocated_meshes(b);
    return HBLOCK_OK;
}
