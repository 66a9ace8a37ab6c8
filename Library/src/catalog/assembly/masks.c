/* Which field says where another's samples are missing, as land is in an ocean model. */
#include "catalog/assembly/assemble.h"

#include "base/ascii.h"
#include "base/numbers.h"

/* Only ocean models' own names: an atmosphere's land mask hides nothing. The first that fits wins.
 */
static const struct {
    const char *name;
    char place; /* 'u' or 'v' if it is for such faces, where they are as many as the centres. */
} stated_masks[] = {{"mask_rho", 0}, {"mask_u", 0},  {"mask_v", 0},  {"mask_psi", 0},
                    {"tmask", 0},    {"umask", 'u'}, {"vmask", 'v'}, {"wet", 0},
                    {"wet_u", 'u'},  {"wet_v", 'v'}, {"maskC", 0},   {"maskW", 'u'},
                    {"maskS", 'v'},  {"hFacC", 0},   {"hFacW", 'u'}, {"hFacS", 'v'}};

static const stored_field *first_stored(const run_field *field)
{
    return field->steps.items->stored;
}

/* A flat mask serves every layer, and a flat field takes a mask's first. */
static bool fits(const run_field *mask, const run_field *field)
{
    for (const field_step *at = field->steps.items; at < field->steps.items + field->steps.count;
         at++) {
        const stored_field *own = at->stored, *marks = mask_at(mask, at->step)->stored;
        if (mask == field || marks->component_count != 1 || marks->problem || levels_of(marks) ||
            levels_of(own) || own->loose.count)
            return false;
        for (int a = 0; a < 3; a++)
            if (marks->size[a] != own->size[a] && !marks->lacks_axis[a] &&
                !(a == 2 && own->lacks_axis[a]))
                return false;
    }
    return true;
}

/* NEMO tells it only in the names of the file and of the depths. */
static char place_of(const stored_field *field)
{
    const stored_component *part = field->components.items;
    const node *depths = dimension_of(field, 2);
    if (field->is_collocated || field->component_count > 1)
        return 0;
    const char *file = strrchr(first_block(field)->file->path, '/');
    for (int a = 0; a < 2; a++)
        if ((field->is_staggered && part->position[a] != 0) ||
            (file && strstr(file, a ? "grid_V" : "grid_U")) ||
            (depths && is_alike(depths->name, a ? "depthv" : "depthu")))
            return "uv"[a];
    return 0;
}

/* NEMO's file of masks and metrics has a time axis too. */
static bool is_state(const run_field *field, const run_field *mask)
{
    const stored_field *own = first_stored(field), *marks = first_stored(mask);
    const bool lies_with_mask = first_block(own)->file->path == first_block(marks)->file->path;
    return !own->is_auxiliary && changes_with_time(field) &&
           !(lies_with_mask && time_axis_length(marks) == 1 && time_axis_length(own) == 1);
}

static void give_mask(run_field *field, const run_field *mask)
{
    field->mask = mask;
    for (size_t i = 0; i < field->steps.count; i++)
        make_room_for_nan(field->steps.items[i].stored);
}

static void take_stated_masks(builder *b)
{
    const catalog *c = b->catalog;
    const run_field *masks[COUNT_OF(stated_masks)];
    for (size_t m = 0; m < COUNT_OF(stated_masks); m++)
        if ((masks[m] = table_find(&c->fields_by_name, stated_masks[m].name)))
            masks[m]->steps.items->stored->is_auxiliary = true;
    for (size_t m = 0; m < COUNT_OF(stated_masks); m++)
        for (run_field *field = c->fields.items;
             masks[m] && field < c->fields.items + c->fields.count; field++) {
            const bool has_places = strncmp(masks[m]->name, "mask_", strlen("mask_")) != 0;
            if (field->mask || !is_state(field, masks[m]) || !fits(masks[m], field) ||
                (has_places && place_of(first_stored(field)) != stated_masks[m].place))
                continue;
            give_mask(field, masks[m]);
            add_note(b, "Samples are missing where %s is 0; see Mask", masks[m]->name);
        }
}

hblock_status settle_masks(builder *b)
{
    const catalog *c = b->catalog;
    const char *name = text_at(b->settings->mask, 0);
    const run_field *mask = table_find(&c->fields_by_name, name);
    const bool is_automatic = !*name || is_alike(name, "Auto");
    if (is_automatic && b->settings->apply_scaling)
        take_stated_masks(b);
    if (is_automatic || is_alike(name, NO_MASK))
        return HBLOCK_OK;
    bool is_used = false;
    for (run_field *field = c->fields.items; mask && field < c->fields.items + c->fields.count;
         field++) {
        if (field == mask || first_stored(field)->is_auxiliary)
            continue;
        if (fits(mask, field))
            give_mask(field, mask), is_used = true;
        else
            add_note(b, "The mask %s does not fit %s, so that is not masked", name, field->name);
    }
    return is_used ? HBLOCK_OK
                   : FAIL(b->error, HBLOCK_ERROR_ARGUMENT, "%s: Mask is %s, but %s", b->file->path,
                          name,
                          mask ? "it is no scalar with the size of another array"
                               : "there is no such array; it takes Auto, None or an array's name");
}
