#include "view/view.h"

#include "front/ghost_marks.h"

#include <stdio.h>
#include <stdlib.h>

void name_list_add(name_list *list, const char *name)
{
    enum { ROOM_FOR_COUNT = 40 };
    if (list->unlisted || list->length + strlen(name) + ROOM_FOR_COUNT > sizeof list->text)
        list->unlisted++;
    else
        list->length +=
            (size_t)sprintf(list->text + list->length, "%s%s", list->length ? ", " : "", name);
}

const char *name_list_text(name_list *list)
{
    if (list->unlisted)
        sprintf(list->text + list->length, " and %zu more", list->unlisted);
    return list->text;
}

static hblock_status refuse_name(const reader_settings *settings, const char *kind,
                                 const char *name, const text_list *choices, hblock_error *error)
{
    name_list listed = {0};
    for (size_t i = 0; i < choices->count; i++)
        name_list_add(&listed, choices->items[i]);
    return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no %s %s; choose from %s",
                text_list_at(&settings->paths, 0), kind, name, name_list_text(&listed));
}

/* A name counts as found for good, so that another FileName need not have the arrays of the last.
 */
static hblock_status check_names(const reader_contents *contents, reader_settings *settings,
                                 hblock_error *error)
{
    for (size_t i = 0; i < contents->fields.count; i++)
        text_set_remove(&settings->fields_named, contents->fields.items[i]);
    const char *unknown = text_set_any(&settings->fields_named);
    return unknown ? refuse_name(settings, "array", unknown, &contents->fields, error) : HBLOCK_OK;
}

static hblock_status choose_mesh(reader_contents *contents, const reader_settings *settings,
                                 hblock_error *error)
{
    int on_count = 0;
    for (size_t i = 0; i < contents->fields.count; i++)
        if (!text_set_has(&settings->fields_off, contents->fields.items[i]))
            contents->chosen[on_count++] = (int)i;
    const char *name = text_list_at(&settings->mesh, 0);
    hblock_array_info field;
    if (!*name || strcmp(name, AUTOMATIC_MESH) == 0)
        field.grid = hblock_file_main_grid(contents->file, contents->chosen, on_count);
    else if (!hblock_file_array(contents->file, text_list_find(&contents->fields, name), -1,
                                &field))
        return refuse_name(settings, "grid", name, &contents->mesh_choices, error);
    contents->selection.grid = field.grid;
    return HBLOCK_OK;
}

hblock_status choose_fields(reader_contents *contents, reader_settings *settings,
                            hblock_error *error)
{
    free(contents->chosen);
    if (!(contents->chosen = calloc(contents->fields.count + 1, sizeof(int))))
        return FAIL_MEMORY(error);
    TRY(check_names(contents, settings, error));
    TRY(choose_mesh(contents, settings, error));
    name_list here = {0}, elsewhere = {0};
    int on_here = 0, on_elsewhere = 0;
    hblock_array_info field;
    for (int i = 0; hblock_file_array(contents->file, i, -1, &field); i++) {
        const bool is_on = !text_set_has(&settings->fields_off, contents->fields.items[i]),
                   is_here = field.grid == contents->selection.grid;
        if (is_here && (is_on || holds_ghost_marks(&field)))
            contents->chosen[contents->chosen_count++] = i;
        if (is_here || (is_on && !stored_field_of(contents->file, i, -1)->is_auxiliary))
            name_list_add(is_here ? &here : &elsewhere, contents->fields.items[i]);
        on_here += is_on && is_here;
        on_elsewhere += is_on && !is_here;
    }
    const char *mesh = contents->mesh_choices.items[contents->selection.grid + 1];
    if (on_elsewhere && !on_here)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: none of the chosen arrays lies on the Grid %s, which has %s",
                    text_list_at(&settings->paths, 0), mesh, name_list_text(&here));
    if (!elsewhere.length && !elsewhere.unlisted)
        return HBLOCK_OK;
    char text[2 * sizeof elsewhere.text];
    snprintf(text, sizeof text, "Passed over %s, as the mesh that is shown is %.200s; see Grid",
             name_list_text(&elsewhere), mesh);
    /* While all arrays are on, the user has not asked for any in particular. */
    return notes_add(&contents->notes,
                     (hblock_note){text, on_here + on_elsewhere < (int)contents->fields.count},
                     error);
}

hblock_status choose_preview(reader_contents *contents, int most, hblock_error *error)
{
    hblock_selection all = contents->selection;
    memset(all.stride, 0, sizeof all.stride);
    int64_t least = 1;
    for (; all.step < hblock_file_step_count(contents->file); all.step++) {
        selected_mesh selected;
        TRY(select_mesh(contents->file, &all, &selected, error));
        for (int a = 0; selected.whole && a < 3; a++)
            least = max64(
                least,
                ceil_div(
                    (selected.mesh->has_points ? selected.points : selected.cells).axes[a].count,
                    most));
    }
    selected_mesh first;
    all.step = 0;
    TRY(select_mesh(contents->file, &all, &first, error));
    const axis_sampling *axes = first.cells.axes;
    int64_t closing = least; /* A periodic mesh stays closed if the stride divides its periods. */
    while (closing <= 2 * min64(least, MIB) &&
           (axes[0].period % closing || axes[1].period % closing || axes[2].period % closing))
        closing++;
    for (int a = 0; a < 3; a++)
        contents->selection.stride[a] = max64(contents->selection.stride[a],
                                              closing <= 2 * min64(least, MIB) ? closing : least);
    return HBLOCK_OK;
}
