#include "catalog/builder.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>

/* Each kind has its own allowance, so that trivia cannot crowd out a warning. */
#define MAX_NOTES 500

static void keep_note(builder *b, bool is_warning, const char *format, va_list arguments)
{
    char text[sizeof b->error->message];
    vsnprintf(text, sizeof text, format, arguments);
    if (table_find(&b->noted, text))
        return;
    char *kept = arena_copy(b->memory, text, strlen(text));
    *table_slot(b->memory, &b->noted, kept) = kept;
    if (b->catalog->notes.count < (is_warning ? 2 * MAX_NOTES : MAX_NOTES))
        *ARENA_APPEND(b->memory, b->catalog->notes) = (hblock_note){kept, is_warning};
    else
        b->notes_dropped++;
}

void add_note(builder *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_note(b, false, format, arguments);
    va_end(arguments);
}

void add_warning(builder *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    keep_note(b, true, format, arguments);
    va_end(arguments);
}

step *add_step(builder *b)
{
    step *added = ARENA_APPEND(b->memory, b->steps);
    *added = (step){.file = b->file};
    return added;
}

hblock_status add_entry(builder *b, step *moment, const variable *field, int64_t time_index)
{
    if (++b->entry_count > MAX_ENTRIES)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                    "the steps together hold more arrays than the limit of %d", MAX_ENTRIES);
    *ARENA_APPEND(b->memory, moment->entries) = (entry){field, time_index};
    return HBLOCK_OK;
}

hblock_status add_entries(builder *b, step *moment, variable_list fields)
{
    for (size_t i = 0; i < fields.count; i++)
        TRY(add_entry(b, moment, fields.items[i], 0));
    return HBLOCK_OK;
}

variable *new_variable(builder *b, const char *key)
{
    variable *field = ARENA_NEW(b->memory, variable, 1);
    *field = (variable){.key = key, .size = {1, 1, 1}, .geometry = geometry_default()};
    return field;
}

void set_problem(builder *b, variable *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!field->problem)
        field->problem = arena_vformat(b->memory, format, arguments);
    va_end(arguments);
}

void add_source(builder *b, variable *field, const node *dataset, const char *axes)
{
    source added = {.dataset = dataset, .components = dataset->element.parts};
    const bool is_first = field->sources.count == 0;
    for (int d = 0; d < dataset->rank; d++)
        added.axes[d] = axes[d];
    for (int a = 0; a < 3; a++) {
        const char *letter = strchr(added.axes, "xyz"[a]);
        const int64_t size = letter ? dataset->shape[letter - added.axes] : 1;
        if (is_first) {
            field->size[a] = size;
            field->lacks_axis[a] = !letter;
        } else if (size != field->size[a]) {
            set_problem(b, field, "its components differ in size: %s is %s, but %s is %s",
                        field->sources.items->dataset->path,
                        shape_text(b, field->sources.items->dataset), dataset->path,
                        shape_text(b, dataset));
        }
    }
    if (dataset->element.is_narrowed)
        add_note(b, "%s is narrowed to %s, the widest such type in VTK", field->key,
                 hblock_type_name(dataset->element.type));
    field->type =
        is_first || field->type == dataset->element.type ? dataset->element.type : HBLOCK_FLOAT64;
    field->components += added.components;
    *ARENA_APPEND(b->memory, field->sources) = added;
}

void check_geometry(builder *b, variable *field)
{
    for (int a = 0; a < 3; a++) {
        const char *fault = axis_check(&field->geometry.axes[a], field->size[a]);
        if (fault) {
            set_problem(b, field, "on %c, %s", "xyz"[a], fault);
            field->geometry = geometry_default();
        }
    }
}

const char *key_of(builder *b, const node *object, const node *step_group)
{
    if (!step_group || !step_group->parent)
        return object->path;
    const char *above = step_group->parent->parent ? step_group->parent->path : "";
    return arena_format(b->memory, "%s%s", above, object->path + strlen(step_group->path));
}

const char *shape_text(builder *b, const node *dataset)
{
    const char *text = "";
    for (int d = 0; d < dataset->rank && d < MAX_RANK; d++)
        text = arena_format(b->memory, "%s%s%" PRId64, text, d ? ", " : "", dataset->shape[d]);
    return arena_format(b->memory, "(%s%s)", text, dataset->rank > MAX_RANK ? ", ..." : "");
}

const char *why_no_field(builder *b, const node *object)
{
    if (object->kind == NODE_UNREADABLE)
        return object->problem;
    if (object->kind == NODE_GROUP)
        return "it is a group";
    if (object->element.parts == 0)
        return object->element.type == HBLOCK_TEXT ? "it holds text" : "its values are not numbers";
    if (object->rank == 0)
        return "it is a single value";
    if (object->rank < 2 || object->rank > MAX_RANK)
        return arena_format(b->memory, "it is %dD, and a field is 2D to %dD", object->rank,
                            MAX_RANK);
    if (node_values(object) == 0)
        return "it is empty";
    if (node_values(object) > MAX_SAMPLES)
        return arena_format(b->memory, "its shape %s is beyond the limit of 2^50 values",
                            shape_text(b, object));
    return NULL;
}
