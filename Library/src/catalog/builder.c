#include "catalog/builder.h"

#include "base/numbers.h"
#include "base/types.h"

#include <inttypes.h>
#include <math.h>

step *add_step(builder *b)
{
    step *added = APPEND(b, b->steps);
    *added = (step){.file = b->file};
    return added;
}

hblock_status refuse_field_steps(builder *b)
{
    return FAIL(b->error, HBLOCK_ERROR_FORMAT,
                "the steps together hold more arrays than the limit of %d", MAX_FIELD_STEPS);
}

hblock_status add_field(builder *b, step *moment, stored_field *field, int64_t time_index)
{
    if (++b->field_step_count > MAX_FIELD_STEPS)
        return refuse_field_steps(b);
    *APPEND(b, moment->fields) = (field_step){.stored = field, .time_index = time_index};
    return HBLOCK_OK;
}

hblock_status add_fields(builder *b, step *moment, field_list fields)
{
    for (size_t i = 0; i < fields.count; i++)
        TRY(add_field(b, moment, fields.items[i], 0));
    return HBLOCK_OK;
}

stored_field *new_field(builder *b, const char *key)
{
    stored_field *field = NEW(b, stored_field, 1);
    *field = (stored_field){.key = key, .size = {1, 1, 1}, .geometry = geometry_default()};
    return field;
}

void set_problem(builder *b, stored_field *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!field->problem)
        field->problem = or_abandon(b, arena_vformat(b->memory, format, arguments));
    va_end(arguments);
}

void merge_field(builder *b, stored_field *field, const stored_field *part)
{
    if (field->components.count == 0) {
        field->type = part->type;
        memcpy(field->size, part->size, sizeof field->size);
        memcpy(field->skipped, part->skipped, sizeof field->skipped);
        memcpy(field->lacks_axis, part->lacks_axis, sizeof field->lacks_axis);
    } else if (memcmp(field->size, part->size, sizeof field->size) != 0 ||
               time_axis_length(field) != time_axis_length(part)) {
        const node *first = first_block(field)->dataset, *other = first_block(part)->dataset;
        set_problem(b, field, "its components differ in size: %s is %s, but %s is %s", first->path,
                    shape_text(b, first), other->path, shape_text(b, other));
    }
    if (part->problem)
        set_problem(b, field, "%s", part->problem);
    field->type = field->type == part->type ? part->type : HBLOCK_FLOAT64;
    field->component_count =
        (int)min64(field->component_count + part->component_count, MAX_COMPONENTS + 1);
    if (field->component_count > MAX_COMPONENTS)
        set_problem(b, field, "it has more components than the limit of %d", MAX_COMPONENTS);
    for (size_t s = 0; s < part->components.count; s++)
        *APPEND(b, field->components) = part->components.items[s];
}

static hblock_type unpacked_type(hblock_type stored, const packing *packed)
{
    if (packing_is_trivial(packed))
        return stored;
    const double widest = stored == HBLOCK_FLOAT32 ? 1e15 : 1e20; /* Floats may be large already. */
    const bool fits_float = fabs(packed->scale) > 1 / widest && fabs(packed->scale) < widest;
    const bool is_short = hblock_type_size(stored) <= 2 && !packed->prefers_double;
    return fits_float && (stored == HBLOCK_FLOAT32 || is_short) ? HBLOCK_FLOAT32 : HBLOCK_FLOAT64;
}

block_list list_blocks(builder *b, stored_block blocks[], size_t count)
{
    block_list list;
    or_abandon(b, blocks_index(b->memory, blocks, count, &list) ? blocks : NULL);
    return list;
}

int64_t time_axis_length(const stored_field *field)
{
    return block_axis_length(first_block(field), 't');
}

static int64_t length_in(const dataset_part *taken, const char *axes, char letter)
{
    const char *found = strchr(axes, letter);
    return found ? taken->count[found - axes] : 0;
}

stored_component *add_part(builder *b, stored_field *field, stored_dataset from,
                           const dataset_part *taken, const char *axes, packing packed)
{
    const node *dataset = from.dataset;
    block_form *form = NEW(b, block_form, 1);
    form->packing = !b->settings->apply_scaling ? packing_scaled(1) : packed;
    form->sidecar = from.file->path != b->file->path ? b->file : NULL;
    memcpy(form->axes, axes, (size_t)dataset->axis_count);
    stored_block *block = NEW(b, stored_block, 1);
    *block = (stored_block){.file = from.file, .dataset = dataset, .form = form};
    memcpy(block->start, taken->start, sizeof block->start);
    memcpy(form->step, taken->step, sizeof form->step);
    form->components = length_in(taken, form->axes, 'c');
    stored_component added = {0};
    added.component_count =
        dataset->element.parts * (int)clamp64(form->components, 1, MAX_COMPONENTS + 1);
    stored_field part = {.type = unpacked_type(dataset->element.type, &form->packing),
                         .component_count = added.component_count,
                         .components = {&added, 1}};
    for (int a = 0; a < 3; a++) {
        const int64_t stored = length_in(taken, form->axes, axis_letter(a)),
                      layers = b->settings->stored_ghosts[a];
        part.lacks_axis[a] = stored == 0;
        part.skipped[a] = stored > 1 && layers < ceil_div(stored, 2) ? layers : 0;
        part.size[a] = max64(stored - 2 * part.skipped[a], 1);
        block->box.lo[a] = -part.skipped[a];
        block->box.hi[a] = part.size[a] + part.skipped[a];
        if (stored > 1 && layers != part.skipped[a])
            set_problem(b, &part, "StoredGhostLayers leaves none of its %" PRId64 " samples on %c",
                        stored, axis_letter(a));
    }
    if (!isfinite(form->packing.scale) || !isfinite(form->packing.offset))
        set_problem(b, &part, "its scale or offset is not a finite number; turn ApplyScaling off");
    if (dataset->element.is_narrowed)
        add_note(b, "%s is narrowed to %s, the widest such type in VTK", field->key,
                 hblock_type_name(dataset->element.type));
    added.blocks = list_blocks(b, block, 1);
    if (dataset->has_gaps)
        allow_gaps(&part);
    merge_field(b, field, &part);
    return &field->components.items[field->components.count - 1];
}

dataset_part all_of(const node *dataset)
{
    dataset_part part = {0};
    memcpy(part.count, dataset->shape, sizeof part.count);
    return part;
}

stored_component *add_component(builder *b, stored_field *field, const node *dataset,
                                const char *axes, packing packed)
{
    const dataset_part all = all_of(dataset);
    return add_part(b, field, (stored_dataset){b->file, dataset}, &all, axes, packed);
}

void make_room_for_nan(stored_field *field)
{
    if (!type_is_float(field->type))
        field->type = hblock_type_size(field->type) <= 2 ? HBLOCK_FLOAT32 : HBLOCK_FLOAT64;
}

void allow_gaps(stored_field *field)
{
    for (size_t s = 0; s < field->components.count; s++)
        field->components.items[s].has_gaps = true;
    make_room_for_nan(field);
}

const char *size_key(builder *b, const int64_t size[3])
{
    return text_of(b, "%" PRId64 " %" PRId64 " %" PRId64, size[0], size[1], size[2]);
}

const char *key_of(builder *b, const node *object, const node *step_group)
{
    if (!step_group || !step_group->parent)
        return object->path;
    const char *above = step_group->parent->parent ? step_group->parent->path : "";
    return text_of(b, "%s%s", above, object->path + strlen(step_group->path));
}

const char *shape_text(builder *b, const node *dataset)
{
    const char *text = "";
    for (int d = 0; d < dataset->axis_count && d < MAX_DATASET_AXES; d++)
        text = text_of(b, "%s%s%" PRId64, text, d ? ", " : "", dataset->shape[d]);
    return text_of(b, "(%s%s)", text, dataset->axis_count > MAX_DATASET_AXES ? ", ..." : "");
}

const char *why_no_field(builder *b, const node *object)
{
    if (object->kind == NODE_UNREADABLE)
        return object->problem;
    if (object->kind == NODE_GROUP)
        return "it is a group";
    if (object->stepped && object->stepped->is_local_array)
        return "it is a local array, whose blocks the C library can read";
    if (object->element.parts == 0)
        return object->element.type == HBLOCK_TEXT ? "it holds text" : "its values are not numbers";
    if (object->axis_count == 0)
        return "it is a single value";
    if (object->axis_count < 2 || object->axis_count > MAX_FIELD_AXES)
        return text_of(b, "it is %dD, and a field is 2D to %dD", object->axis_count,
                       MAX_FIELD_AXES);
    if (node_values(object) == 0)
        return "it is empty";
    if (node_values(object) > MAX_SAMPLES)
        return text_of(b, "its shape %s is beyond the limit of 2^50 values", shape_text(b, object));
    return NULL;
}
