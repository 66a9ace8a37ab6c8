#include "jobs/convert/convert.h"

#include "base/numbers.h"
#include "catalog/staggering.h"

#define DEFAULT_CHUNK 128

static const int32_t yes = 1;

static hblock_status next_batch(void *context, box_memory *part, hblock_error *error)
{
    batch_walk *walk = context;
    const hblock_status status = batches_next(walk, error);
    *part = hblock_box_volume(walk->values->box) ? *walk->values : (box_memory){0};
    if (walk->shared->comm &&
        walk->shared->comm->file_ranks) /* Its turn may end with this batch. */
        open_files_close(&walk->shared->files);
    return status;
}

static hblock_status list_attributes(conversion *c, const stored_field *v, hblock_attributes *list,
                                     hblock_error *error)
{
    enum { OWN_ATTRIBUTES = 5 };
    list->items = ARENA_NEW(&c->memory, hblock_attribute,
                            v->attributes.count + OWN_ATTRIBUTES + EXTRA_ATTRIBUTES);
    if (!list->items)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < v->attributes.count; i++)
        if (!is_outdated(&v->attributes.items[i], v))
            list->items[list->count++] = v->attributes.items[i];
    if (c->file->catalog->skips_scaling)
        list->items[list->count++] =
            (hblock_attribute){PACKED_ATTRIBUTE, HBLOCK_INT32, 1, .values = &yes};
    return HBLOCK_OK;
}

/* How many more samples a field on faces has than its centres. */
static int64_t extra_faces(const conversion *c, const field_step *at, int axis)
{
    const step *moment = &c->file->catalog->steps.items[at->step];
    for (size_t i = 0; i < moment->fields.count; i++)
        if (shows_centres(moment->fields.items[i].stored, at->stored, axis))
            return at->stored->size[axis] - moment->fields.items[i].stored->size[axis];
    return 0;
}

/* Where staggered components lie, counted in the copy's samples. */
static hblock_status add_positions(conversion *c, const sampled_field *from,
                                   hblock_attributes *list, hblock_error *error)
{
    const stored_field *v = from->at.stored;
    double *positions = ARENA_NEW(&c->memory, double, 3 * (size_t)v->component_count);
    if (!positions)
        return FAIL_MEMORY(error);
    size_t count = 0;
    bool has_any = false;
    for (const stored_component *part = v->components.items;
         part < v->components.items + v->components.count; part++)
        for (int i = 0; i < 3 * part->component_count; i++) {
            const int64_t stride = from->samples.axes[i % 3].step;
            double position = part->position[i % 3];
            if (position != 0 && stride < 0 &&
                v->is_staggered) /* Both count from their other ends. */
                position += (double)extra_faces(c, &from->at, i % 3);
            has_any |= position != 0;
            positions[count++] = position / (double)stride;
        }
    if (has_any)
        list->items[list->count++] =
            (hblock_attribute){POSITIONS_ATTRIBUTE, HBLOCK_FLOAT64, count, .values = positions};
    if (has_any && v->is_staggered)
        list->items[list->count++] =
            (hblock_attribute){FACES_ATTRIBUTE, HBLOCK_INT32, 1, .values = &yes};
    return HBLOCK_OK;
}

/* H5Block's indices start at 0, so the origin moves to the first point. */
static hblock_status place_field(conversion *c, const selected_mesh *selected,
                                 const hblock_mesh *mesh, hblock_field *field, hblock_error *error)
{
    for (int a = 0; a < 3; a++) {
        field->spacing[a] = mesh->spacing[a];
        field->origin[a] = mesh->origin[a];
        for (int along = 0; along < 3; along++)
            field->origin[a] += mesh->direction[3 * a + along] * mesh->spacing[along] *
                                (double)mesh->first_index[along];
        if (!mesh->uneven)
            continue;
        const double *positions = point_positions(&c->memory, selected, a);
        if (!positions)
            return FAIL_MEMORY(error);
        field->origin[a] = positions[0];
        field->coordinates[a] = mesh->points[a] > 1 ? positions : NULL;
    }
    return HBLOCK_OK;
}

/* A name that had a slash yields to one that had none, and to those before it, by a number. */
static const char *distinct_name(conversion *c, const char *name)
{
    const char *flat = flat_name(&c->memory, name);
    if (!flat || !strchr(name, '/'))
        return flat;
    int place = hblock_file_find_array(c->file, flat) >= 0 ? 2 : 1;
    for (const run_field *other = c->file->catalog->fields.items; strcmp(other->name, name) != 0;
         other++) {
        size_t i = 0;
        while (flat[i] && flat[i] == (other->name[i] == '/' ? '_' : other->name[i]))
            i++;
        place += !flat[i] && !other->name[i] && strchr(other->name, '/');
    }
    const char *numbered = place > 1 ? arena_format(&c->memory, "%s_%d", flat, place) : flat;
    while (numbered && place > 1 && hblock_file_find_array(c->file, numbered) >= 0)
        numbered = arena_format(&c->memory, "%s_", numbered);
    return numbered;
}

static hblock_status describe(conversion *c, const selected_mesh *selected,
                              const sampled_field *from, const hblock_mesh *mesh,
                              hblock_field *field, hblock_error *error)
{
    field->name = distinct_name(c, from->name);
    if (!field->name)
        return FAIL_MEMORY(error);
    TRY(check_variable(field->name, field->type, error));
    TRY(place_field(c, selected, mesh, field, error));
    TRY(list_attributes(c, from->at.stored, &field->attributes, error));
    TRY(add_positions(c, from, &field->attributes, error));
    return add_traits(c, selected, from->at.stored, &field->attributes, error);
}

hblock_status convert_array(conversion *c, const selected_mesh *selected, const sampled_field *from,
                            bool on_cells, hblock_error *error)
{
    const stored_field *v = from->at.stored;
    const hblock_mesh mesh = mesh_of(selected);
    hblock_field field = {.type = v->type, .components = v->component_count, .on_cells = on_cells};
    TRY(agree(c->copy.comm, describe(c, selected, from, &mesh, &field, error), error));
    field_place place = {{mesh.points[0], mesh.points[1], mesh.points[2]},
                         mesh.direction,
                         v->component_names,
                         v->centering || c->file->catalog->meshes.count > 1,
                         .has_latitudes = mesh.has_latitudes};
    TRY(convert_positions(c, selected, on_cells, &place, error));

    field_output output = {&field, .next_part = next_batch, .reads_parts = true};
    for (int a = 0; a < 3; a++) {
        output.size[a] = from->samples.axes[a].count;
        output.block[a] = output.chunk[a] =
            min64(c->options->chunk[a] ? c->options->chunk[a] : DEFAULT_CHUNK, output.size[a]);
    }
    batch_walk walk = {&c->input, from, 1, .unit = output.chunk};
    output.context = &walk;
    hblock_status status = batches_begin(&walk, error);
    if (status == HBLOCK_OK)
        status = draft_write_field(&c->copy, &output, &field, place, error);
    batches_end(&walk);
    return status;
}
