/*
 * An update of the contents has four steps, of which only a scan may communicate:
 *   1. Scan the files, or only configure them again, if the settings call for it.
 *   2. After either, list the run's fields, meshes and times.
 *   3. Choose the region, the mesh and its fields.
 *   4. Measure the whole extent, over all steps, and write the notes and the summary.
 */
#include "front/contents.h"

#include "base/comm.h"
#include "base/text.h"
#include "front/ghost_marks.h"
#include "front/loaded_piece.h"
#include "front/summary.h"
#include "run/open.h"
#include "view/mesh.h"
#include "view/sampling.h"
#include "view/view.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A time that has been through text or float32 may fall short of its step by this much of a gap. */
#define TIME_TOLERANCE 1e-3

static hblock_status list_names(reader_contents *contents, hblock_error *error)
{
    text_list *fields = &contents->fields;
    text_list_clear(fields);
    text_set_clear(&contents->field_names);
    text_list_clear(&contents->mesh_choices);
    hblock_array_info field;
    for (int i = 0; hblock_file_array(contents->file, i, -1, &field); i++) {
        TRY(text_list_add_valid(fields, field.name, error));
        while (text_set_has(&contents->field_names,
                            fields->items[i])) { /* Two encodings of one name. */
            TRY(text_list_add(fields, error, "%s_", fields->items[i]));
            free(fields->items[i]);
            fields->items[i] = fields->items[--fields->count];
        }
        TRY(text_set_add(&contents->field_names, fields->items[i], error));
    }
    TRY(text_list_add(&contents->mesh_choices, error, AUTOMATIC_MESH));
    for (int i = 0; i < hblock_file_grid_count(contents->file); i++)
        TRY(text_list_add(&contents->mesh_choices, error, "%s",
                          fields->items[hblock_file_find_array(
                              contents->file, hblock_file_grid_name(contents->file, i))]));
    return HBLOCK_OK;
}

static hblock_status list_times(reader_contents *contents, hblock_error *error)
{
    if (!hblock_file_has_time(contents->file))
        return HBLOCK_OK;
    const int count = hblock_file_step_count(contents->file);
    free(contents->times);
    if (!(contents->times = calloc((size_t)count, sizeof *contents->times)))
        return FAIL_MEMORY(error);
    hblock_step_info step;
    for (int i = 0; hblock_file_step(contents->file, i, &step); i++)
        contents->times[i] = step.time;
    contents->shown.time_count = count;
    return HBLOCK_OK;
}

static hblock_status open_run(reader_contents *contents, const reader_settings *settings,
                              const hblock_comm *comm, hblock_error *error)
{
    if (settings->pending < REDO_CONFIGURE && contents->is_listed)
        return HBLOCK_OK;
    contents->is_listed = false;
    contents->shown.time_count = 0;
    if (settings->pending == REDO_SCAN) /* These are other files, so their warnings are new. */
        text_set_clear(&contents->notes.warned);
    contents->needs_scan |= settings->pending >= REDO_RELOAD;
    hblock_run_options options;
    TRY(agree(comm, settings_file_options(settings, &options, error), error));
    if (contents->needs_scan)
        TRY(file_scan(comm, text_list_items(&settings->paths), &options, &contents->file, error));
    contents->needs_scan = false;
    TRY(hblock_run_configure(contents->file, &options, error));
    TRY(list_names(contents, error));

    TRY(list_times(contents, error));
    contents->is_listed = true;
    return HBLOCK_OK;
}

static void show_geometry(hblock_contents *shown, const hblock_mesh *mesh, bool is_curved)
{
    shown->kind = kind_of_output(mesh, is_curved);
    memcpy(shown->origin, mesh->origin, sizeof shown->origin);
    memcpy(shown->spacing, mesh->spacing, sizeof shown->spacing);
    memcpy(shown->direction, mesh->direction, sizeof shown->direction);
}

/* With an empty whole extent, the pipeline would skip this rank and the others would wait. */
static void show_one_point(hblock_contents *shown)
{
    memset(shown->whole_extent, 0, sizeof shown->whole_extent);
    show_geometry(shown, &(hblock_mesh){.spacing = {1, 1, 1}, .direction = {1, [4] = 1, [8] = 1}},
                  false);
}

/* The whole extent covers every step and the ghosts beyond a periodic mesh, because the pipeline
 * crops what lies outside it. */
static hblock_status measure(reader_contents *contents, int ghost_levels, const char *path,
                             hblock_error *error)
{
    hblock_selection selection = contents->selection;
    bool is_first = true; /* No earlier step has a point in the region. */
    for (; selection.step < hblock_file_step_count(contents->file); selection.step++) {
        selected_mesh selected;
        TRY(select_mesh(contents->file, &selection, &selected, error));
        const hblock_mesh mesh = mesh_of(&selected);
        if (is_first) {
            show_geometry(&contents->shown, &mesh, contents->form.is_curved);
            for (int a = 0; a < 3; a++)
                contents->period[a] = selected.wraps[a] ? selected.cells.axes[a].count : 0;
            TRY(warn_of_open_seams(&contents->notes, &selected, error));
        }
        for (size_t a = 0; a < 3 && mesh.points[a] > 0; a++) {
            const int64_t beyond =
                selected.wraps[a] ? min64(ghost_levels < 0 ? 1 : ghost_levels, mesh.points[a] - 1)
                                  : 0;
            const int64_t first = mesh.first_index[a] - beyond,
                          last = mesh.first_index[a] + mesh.points[a] - 1 + beyond;
            if (first < INT_MIN || last >= INT_MAX || mesh.points[a] > INT_MAX)
                return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                            "%s: %" PRId64
                            " points on one axis are too many for VTK; choose a Region or Stride",
                            path, mesh.points[a]);
            int *range = contents->shown.whole_extent + 2 * a;
            if (is_first || first < range[0])
                range[0] = (int)first;
            if (is_first || last > range[1])
                range[1] = (int)last;
        }
        is_first = is_first && mesh.points[0] == 0;
    }
    return HBLOCK_OK;
}

static hblock_status update(reader_contents *contents, reader_settings *settings,
                            const hblock_comm *comm, hblock_error *error)
{
    TRY(open_run(contents, settings, comm, error));
    notes_begin(&contents->notes);
    TRY(choose_fields(contents, settings, error));
    contents->form = *hblock_file_form(contents->file, contents->selection.grid);
    TRY(settings_selection(settings, &contents->form, &contents->selection, error));
    if (settings->preview)
        TRY(choose_preview(contents, settings->preview, error));
    TRY(measure(contents, settings->ghost_levels, text_list_at(&settings->paths, 0), error));
    return notes_finish(&contents->notes, contents->file, error);
}

static void show(reader_contents *contents, const reader_settings *settings)
{
    hblock_contents *shown = &contents->shown;
    shown->fields = text_list_items(&contents->fields);
    shown->mesh_choices = text_list_items(&contents->mesh_choices);
    shown->notes = contents->failure.status != HBLOCK_OK || !contents->notes.joined
                       ? contents->failure.message
                       : contents->notes.joined;
    shown->summary = contents->summary ? contents->summary : "";
    shown->times = contents->times;
    shown->may_communicate = settings->exchange_ghosts;
    /* Partitions have no whole extent, because filters would crop each block to a part of it. */
    shown->has_whole_extent =
        settings->distribution != DISTRIBUTION_CYCLIC && !contents->form.has_blocks;
    if (!shown->has_whole_extent)
        shown->kind = HBLOCK_OUTPUT_PARTITIONS;
}

void contents_update(reader_contents *contents, reader_settings *settings, const hblock_comm *comm)
{
    contents->failure = (hblock_error){0};
    contents->chosen_count = 0;
    contents->form = (hblock_mesh_form){0};
    memset(contents->period, 0, sizeof contents->period);
    show_one_point(&contents->shown);
    hblock_error cause;
    if (update(contents, settings, comm, &cause) != HBLOCK_OK) {
        arena memory = {0};
        const char *message = valid_text(&memory, cause.message);
        error_set(&contents->failure, cause.status, "%s", message ? message : "out of memory");
        arena_free(&memory);
        show_one_point(&contents->shown);
    }
    summarise(contents);
    settings->pending = REDO_NOTHING;
    show(contents, settings);
}

hblock_status contents_init(reader_contents *contents, const reader_settings *settings,
                            hblock_error *error)
{
    TRY(text_list_add(&contents->mesh_choices, error, AUTOMATIC_MESH));
    show_one_point(&contents->shown);
    show(contents, settings);
    return HBLOCK_OK;
}

void contents_clear(reader_contents *contents)
{
    hblock_file_close(&contents->file);
    text_list_clear(&contents->fields);
    text_list_clear(&contents->mesh_choices);
    text_set_clear(&contents->field_names);
    notes_clear(&contents->notes);
    free(contents->summary);
    free(contents->times);
    free(contents->chosen);
}

int contents_step_at(const reader_contents *contents, double time)
{
    const double *times = contents->times;
    const int count = contents->shown.time_count;
    int next = 0; /* Becomes the first step that is after `time`. */
    for (int end = count; next < end;) {
        const int middle = next + (end - next) / 2;
        if (time < times[middle])
            end = middle;
        else
            next = middle + 1;
    }
    if (next == 0)
        return 0;
    const bool falls_short =
        next < count && times[next] - time < TIME_TOLERANCE * (times[next] - times[next - 1]);
    return falls_short ? next : next - 1;
}

bool contents_has_cell_fields(const reader_contents *contents)
{
    hblock_array_info field;
    for (int i = 0; i < contents->chosen_count; i++)
        if (hblock_file_array(contents->file, contents->chosen[i], -1, &field) && field.on_cells)
            return true;
    return false;
}
