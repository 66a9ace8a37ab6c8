/* Vectors whose components are fields of their own. */
#include "catalog/assembly/assemble.h"

#include "base/ascii.h"

typedef struct {
    const char *name;
    run_field parts[3];
    int count;
} vector_recipe;

static const char *trimmed(builder *b, const char *text, size_t length)
{
    while (length && *text == ' ')
        text++, length--;
    while (length && text[length - 1] == ' ')
        length--;
    return shown_name(b, copy_text(b, text, length));
}

static bool lie_together(const run_field *a, const run_field *b)
{
    return a->mesh == b->mesh && a->on_cells == b->on_cells;
}

static hblock_status read_recipe(builder *b, const char *text, vector_recipe *recipe)
{
    const catalog *c = b->catalog;
    const char *next = text + strcspn(text, "="), *fault = NULL;
    *recipe = (vector_recipe){.name = trimmed(b, text, (size_t)(next - text))};
    for (; *next && recipe->count < 3 && !fault; next += strcspn(next, ",")) {
        next++;
        const char *name = trimmed(b, next, strcspn(next, ","));
        const run_field *part = table_find(&c->fields_by_name, name);
        if (!part || part->steps.items->stored->component_count != 1)
            fault = text_of(b, "there is no array %s of one component", name);
        else if (recipe->count && !lie_together(part, recipe->parts))
            fault = text_of(
                b, "%s and %s lie on different meshes. If they are staggered, turn on Collocate",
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
    vector->is_auxiliary = false;
    vector->is_active = true;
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

static hblock_status add_vector(builder *b, const vector_recipe *recipe)
{
    catalog *c = b->catalog;
    const run_field *first = recipe->parts;
    run_field vector = {recipe->name, recipe->name, first->mesh, first->on_cells,
                        .most_values = 3 * first->most_values};
    for (const field_step *at = first->steps.items; at < first->steps.items + first->steps.count;
         at++) {
        const field_step *parts[3] = {at, field_at(&recipe->parts[1], at->step),
                                      field_at(&recipe->parts[recipe->count - 1], at->step)};
        if (parts[1] && parts[2])
            *APPEND(b, vector.steps) =
                (field_step){at->step, join_step(b, recipe, parts), at->time_index};
    }
    if (vector.steps.count == 0)
        return FAIL(b->error, HBLOCK_ERROR_ARGUMENT,
                    "%s: no step has all the parts of the vector %s", b->file->path, recipe->name);
    for (int i = 0; i < recipe->count; i++)
        if (recipe->parts[i].steps.count > vector.steps.count)
            add_warning(b, "Left out %s in the steps that lack one of its parts", recipe->name);
    *APPEND(b, c->fields) = vector;
    for (size_t i = 0; i < c->fields.count; i++)
        *slot_in(b, &c->fields_by_name, c->fields.items[i].name) = &c->fields.items[i];
    return HBLOCK_OK;
}

/* The field whose name has another letter at one place, if it could be a further component. */
static const run_field *sibling(builder *b, const run_field *field, size_t place, char letter)
{
    char *name = text_of(b, "%s", field->name);
    name[place] = letter;
    const run_field *found = table_find(&b->catalog->fields_by_name, name);
    const stored_field *stored = found ? found->steps.items->stored : NULL;
    return stored && stored->component_count == 1 && !stored->is_auxiliary &&
                   lie_together(found, field)
               ? found
               : NULL;
}

static void suggest(builder *b, const run_field *field, size_t place, const char *letters)
{
    const bool is_velocity = ascii_lower(*letters) == 'u';
    if (field->name[place] != *letters || !sibling(b, field, place, *letters))
        return;
    const run_field *second = sibling(b, field, place, letters[1]),
                    *third = sibling(b, field, place, letters[2]);
    const char *rest = field->name + place + 1;
    const size_t before = place - (place > 0 && field->name[place - 1] == '_');
    const char *name = is_velocity
                           ? "velocity"
                           : text_of(b, "%.*s%s", (int)before, field->name, rest + (*rest == '_'));
    if (second && (third || *letters != '1') && *name &&
        !table_find(&b->catalog->fields_by_name, name))
        add_note(
            b,
            "Some arrays look like the parts of a vector. Set Vectors to %s=%s,%s%s%s to join them",
            name, field->name, second->name, third ? "," : "", third ? third->name : "");
}

hblock_status join_vectors(builder *b)
{
    const catalog *c = b->catalog;
    bool has_any = false;
    for (size_t i = 0; i < b->settings->vectors.count; i++) {
        vector_recipe recipe;
        if (!*b->settings->vectors.items[i])
            continue;
        TRY(read_recipe(b, b->settings->vectors.items[i], &recipe));
        TRY(add_vector(b, &recipe));
        has_any = true;
    }
    for (size_t i = 0; !has_any && i < c->fields.count; i++) {
        const run_field *field = &c->fields.items[i];
        for (const char *letters = "uvwUVWxyzXYZ"; *field->name && *letters; letters += 3)
            suggest(b, field, 0, letters);
        for (const char *letters = "xyzXYZ123"; strlen(field->name) > 1 && *letters; letters += 3)
            suggest(b, field, strlen(field->name) - 1, letters);
    }
    return HBLOCK_OK;
}
