#include "view/view.h"

#include "base/numbers.h"
#include "store/multiblock.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *path_of(const view *chosen)
{
    return chosen->catalog->source.files->path;
}

bool holds_ghost_marks(const run_field *field)
{
    const char *slash = strrchr(field->name, '/');
    return field->steps.items->stored->component_count == 1 &&
           (strcmp(slash ? slash + 1 : field->name, GHOST_MARKS_NAME) == 0 ||
            strcmp(field->name, CELL_MARKS_NAME) == 0);
}

/* State files may spell a byte that a name shows as \xNN as the character of that number. */
static bool is_spelled(const char *name, const char *spelling)
{
    for (const unsigned char *at = (const unsigned char *)spelling; *at;) {
        const bool is_wide = (*at | 1) == 0xc3 && at[1];
        const long code = is_wide ? (at[0] & 3) << 6 | (at[1] & 0x3f) : *at;
        if (*name == (char)*at) {
            name++, at++;
            continue;
        }
        if (strncmp(name, "\\x", 2) != 0 || strnlen(name, 4) < 4 ||
            strtol((char[]){name[2], name[3], 0}, NULL, 16) != code)
            return false;
        name += 4, at += 1 + is_wide;
    }
    return !*name;
}

int find_field(const catalog *run, const char *name)
{
    const run_field *found = table_find(&run->fields_by_name, name);
    for (size_t i = 0; !found && i < run->fields.count; i++)
        if (is_spelled(run->fields.items[i].name, name))
            found = &run->fields.items[i];
    /* State files may name a field by one of its loose blocks. */
    const run_field *joined = !found && strrchr(name, '/')
                                  ? table_find(&run->fields_by_name, strrchr(name, '/') + 1)
                                  : NULL;
    if (joined && joined->steps.items->stored->loose.count)
        found = joined;
    return found ? (int)(found - run->fields.items) : -1;
}

hblock_status refuse_field(const catalog *run, const char *name, hblock_error *error)
{
    name_list listed = {0};
    for (size_t i = 0; i < run->fields.count; i++)
        name_list_add(&listed, run->fields.items[i].name);
    return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no array %s; choose from %s",
                run->source.files->path, name, name_list_text(&listed));
}

hblock_status add_view_note(view *chosen, hblock_note note, hblock_error *error)
{
    hblock_note *items =
        arena_grow(&chosen->memory, chosen->notes.items, chosen->notes.count, sizeof note);
    if (!items || !(note.text = note.text ? valid_text(&chosen->memory, note.text) : NULL))
        return FAIL_MEMORY(error);
    (chosen->notes.items = items)[chosen->notes.count++] = note;
    return HBLOCK_OK;
}

static hblock_status keep_to_mesh(view *chosen, hblock_error *error)
{
    const catalog *c = chosen->catalog;
    name_list here = {0}, elsewhere = {0};
    size_t on_here = 0, on_elsewhere = 0;
    for (size_t i = 0; i < c->fields.count; i++) {
        const run_field *field = &c->fields.items[i];
        const bool is_on = chosen->is_chosen[i], is_here = field->mesh == chosen->mesh;
        chosen->is_chosen[i] =
            is_here && (is_on || (chosen->settings->is_picture && holds_ghost_marks(field)));
        if (is_here || (is_on && !field->steps.items->stored->is_auxiliary))
            name_list_add(is_here ? &here : &elsewhere, field->name);
        on_here += is_on && is_here;
        on_elsewhere += is_on && !is_here;
    }
    const char *mesh = c->meshes.items[chosen->mesh].name;
    if (on_elsewhere && !on_here)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: none of the chosen arrays lies on the Grid %s, which has %s",
                    path_of(chosen), mesh, name_list_text(&here));
    if (!elsewhere.length && !elsewhere.unlisted)
        return HBLOCK_OK;
    const char *text =
        arena_format(&chosen->memory, "Passed over %s, as the mesh that is shown is %s; see Grid",
                     name_list_text(&elsewhere), mesh);
    /* While all arrays are on, the user has not asked for any in particular. */
    return add_view_note(chosen, (hblock_note){text, on_here + on_elsewhere < c->fields.count},
                         error);
}

/* A picture has one mesh. Numbers come from all, unless Grid names one. */
static hblock_status choose_fields(view *chosen, const bool is_on[], hblock_error *error)
{
    const catalog *c = chosen->catalog;
    const hblock_texts named = chosen->settings->arrays;
    for (size_t i = 0; i < c->fields.count; i++)
        chosen->is_chosen[i] = is_on ? is_on[i] : named.count == 0;
    for (size_t i = 0; i < named.count; i++) {
        const int field = find_field(c, named.items[i]);
        if (field < 0)
            return refuse_field(c, named.items[i], error);
        chosen->is_chosen[field] = true;
    }
    const char *name = text_at(chosen->settings->mesh, 0);
    if (!*name || strcmp(name, AUTOMATIC_MESH) == 0) {
        if (c->meshes.count == 0)
            return HBLOCK_OK;
        TRY(find_main_mesh(chosen, error));
        return chosen->settings->is_picture ? keep_to_mesh(chosen, error) : HBLOCK_OK;
    }
    /* A mesh is named after its largest field, which later steps may change, so any finds it. */
    const int field = find_field(c, name);
    if (field >= 0) {
        chosen->mesh = c->fields.items[field].mesh;
        return keep_to_mesh(chosen, error);
    }
    name_list listed = {0};
    name_list_add(&listed, AUTOMATIC_MESH);
    for (size_t i = 0; i < c->meshes.count; i++)
        name_list_add(&listed, c->meshes.items[i].name);
    return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no grid %s; choose from %s",
                path_of(chosen), name, name_list_text(&listed));
}

/* Widens the strides until no axis has more samples than `most`, in any step. */
static void choose_preview(const catalog *c, selection *part, int most)
{
    selection all = *part;
    all.stride[0] = all.stride[1] = all.stride[2] = 1;
    const run_mesh *mesh = &c->meshes.items[part->mesh];
    selected_mesh selected = {0};
    int64_t least = 1;
    for (size_t i = mesh->steps.count; i-- > 0;) {
        if (select_mesh(c, &all, mesh->steps.items[i].step, &selected, NULL) != HBLOCK_OK)
            continue;
        for (size_t k = 0; selected.whole && (k == 0 || k < selected.whole->loose_count); k++) {
            const selected_mesh own =
                selected.whole->loose ? select_loose(&all, &selected, k) : selected;
            const sampling *samples = mesh->has_points ? &own.points : &own.cells;
            for (int a = 0; own.whole && a < 3; a++)
                least = max64(least, ceil_div(samples->axes[a].count, most));
        }
    }
    const axis_sampling *axes = selected.cells.axes;
    const int64_t widest = 2 * min64(least, MIB);
    int64_t closing = least; /* A periodic mesh stays closed if the stride divides its periods. */
    while (closing <= widest &&
           (axes[0].period % closing || axes[1].period % closing || axes[2].period % closing))
        closing++;
    for (int a = 0; a < 3; a++)
        part->stride[a] = max64(part->stride[a], closing <= widest ? closing : least);
}

static selection selection_of(const view *chosen, int mesh)
{
    const run_settings *settings = chosen->settings;
    selection part = {.mesh = mesh};
    for (size_t a = 0; a < 3; a++) {
        part.first[a] = settings->region[2 * a];
        part.end[a] = (int64_t)settings->region[2 * a + 1] + 1;
        part.stride[a] = settings->stride[a];
    }
    if (settings->preview)
        choose_preview(chosen->catalog, &part, settings->preview);
    for (int a = 0; a < 3; a++)
        part.stays_open[a] = !settings->is_picture && !settings->periodic[a];
    return part;
}

static hblock_status warn_of_open_seams(view *chosen, hblock_error *error)
{
    selected_mesh selected;
    TRY(view_mesh(chosen, chosen->mesh,
                  chosen->catalog->meshes.items[chosen->mesh].steps.items->step, &selected, error));
    for (int a = 0; chosen->settings->is_picture && a < 3; a++) {
        const axis_sampling *cells = &selected.cells.axes[a];
        if (!cells->period || cells->period % cells->step == 0 ||
            (cells->count + 1) * llabs(cells->step) < cells->period)
            continue;
        const char *text =
            arena_format(&chosen->memory,
                         "On %c, the Stride does not divide the period of %" PRId64
                         " samples, so the mesh is not closed and its ghosts do not wrap",
                         axis_letter(a), cells->period);
        TRY(add_view_note(chosen, (hblock_note){text, true}, error));
    }
    return HBLOCK_OK;
}

hblock_status view_choose(view *chosen, const bool is_on[], hblock_error *error)
{
    const catalog *c = chosen->catalog;
    arena_free(&chosen->memory);
    chosen->notes.count = 0;
    chosen->mesh = 0;
    chosen->is_chosen = ARENA_NEW(&chosen->memory, bool, c->fields.count + 1);
    chosen->selections = ARENA_NEW(&chosen->memory, selection, c->meshes.count + 1);
    if (!chosen->is_chosen || !chosen->selections)
        return FAIL_MEMORY(error);
    for (size_t mesh = 0; mesh < c->meshes.count; mesh++)
        chosen->selections[mesh] = selection_of(chosen, (int)mesh);
    TRY(choose_fields(chosen, is_on, error));
    if (c->meshes.count)
        TRY(warn_of_open_seams(chosen, error));
    for (size_t i = 0; i < c->notes.count; i++)
        TRY(add_view_note(chosen, c->notes.items[i], error));
    return HBLOCK_OK;
}

hblock_status view_mesh(const view *chosen, int mesh, int step, selected_mesh *selected,
                        hblock_error *error)
{
    if (mesh < 0 || (size_t)mesh >= chosen->catalog->meshes.count)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no mesh %d", path_of(chosen), mesh);
    return select_mesh(chosen->catalog, &chosen->selections[mesh], step, selected, error);
}

hblock_status view_field(const view *chosen, int step, const char *name, sampled_field *field,
                         hblock_error *error)
{
    const catalog *c = chosen->catalog;
    TRY(check_step(c, step, error));
    const int index = find_field(c, name);
    selected_mesh selected;
    if (index >= 0)
        TRY(view_mesh(chosen, c->fields.items[index].mesh, step, &selected, error));
    if (index < 0 || !sample_field(c, index, step, &selected, field))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: step %d has no array %s",
                    c->steps.items[step].file->path, step, name);
    return HBLOCK_OK;
}
