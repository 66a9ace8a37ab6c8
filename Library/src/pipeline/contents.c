/*
 * An update of the contents has four steps, of which only a scan may communicate:
 *   1. Scan the files, or only configure them again, if the settings call for it.
 *   2. After either, list the run's fields, meshes, notes and times.
 *   3. Choose the region, the mesh and its fields.
 *   4. Measure the whole extent, over all steps.
 */
#include "pipeline/contents.h"

#include "base/comm.h"
#include "pipeline/ghost_marks.h"
#include "pipeline/loaded_piece.h"
#include "read/mesh.h"
#include "read/open.h"
#include "read/sampling.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AUTOMATIC_MESH "Auto"
/* A time that has been through text or float32 may fall short of its step by this much of a gap. */
#define TIME_TOLERANCE 1e-3

static hblock_status list_names(reader_contents *contents, hblock_error *error)
{
    text_list_clear(&contents->fields);
    text_list_clear(&contents->mesh_choices);
    hblock_array_info field;
    for (int i = 0; hblock_file_array(contents->file, i, -1, &field); i++)
        TRY(text_list_add(&contents->fields, error, "%s", field.name));
    TRY(text_list_add(&contents->mesh_choices, error, AUTOMATIC_MESH));
    for (int i = 0; i < hblock_file_grid_count(contents->file); i++)
        TRY(text_list_add(&contents->mesh_choices, error, "%s",
                          hblock_file_grid_name(contents->file, i)));
    return HBLOCK_OK;
}

static hblock_status warn_once(reader_contents *contents, const char *text, hblock_error *error)
{
    if (text_set_has(&contents->warned, text))
        return HBLOCK_OK;
    TRY(text_list_add(&contents->new_warnings, error, "%s", text));
    return text_set_add(&contents->warned, text, error);
}

static hblock_status list_notes(reader_contents *contents, hblock_error *error)
{
    /* Warnings that no read has shown may not hold any longer. Those that do are found again. */
    for (size_t i = 0; i < contents->new_warnings.count; i++)
        text_set_remove(&contents->warned, contents->new_warnings.items[i]);
    text_list_clear(&contents->new_warnings);
    text_list_clear(&contents->notes);
    hblock_note note;
    for (int i = 0; hblock_file_note(contents->file, i, &note); i++) {
        TRY(text_list_add(&contents->notes, error, "%s", note.text));
        if (note.is_warning)
            TRY(warn_once(contents, note.text, error));
    }
    free(contents->joined_notes);
    contents->joined_notes = text_list_join(&contents->notes, "\n");
    return contents->joined_notes ? HBLOCK_OK : FAIL_MEMORY(error);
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
        text_set_clear(&contents->warned);
    contents->needs_scan |= settings->pending >= REDO_RELOAD;
    hblock_run_options options;
    TRY(agree(comm, settings_file_options(settings, &options, error), error));
    if (contents->needs_scan)
        TRY(file_scan(comm, text_list_items(&settings->paths), &options, &contents->file, error));
    contents->needs_scan = false;
    TRY(hblock_run_configure(contents->file, &options, error));
    TRY(list_names(contents, error));
    TRY(list_notes(contents, error));
    TRY(list_times(contents, error));
    contents->is_listed = true;
    return HBLOCK_OK;
}

static hblock_status refuse_mesh(const reader_contents *contents, const reader_settings *settings,
                                 hblock_error *error)
{
    char *choices = text_list_join(&contents->mesh_choices, ", ");
    if (!choices)
        return FAIL_MEMORY(error);
    error_set(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no grid %s; choose from %.*s",
              text_list_at(&settings->paths, 0), text_list_at(&settings->mesh, 0),
              (int)(strlen(choices) - strlen(", ")), choices);
    free(choices);
    return HBLOCK_ERROR_ARGUMENT;
}

static hblock_status choose_fields(reader_contents *contents, const reader_settings *settings,
                                   hblock_error *error)
{
    free(contents->chosen);
    int *fields = contents->chosen = calloc(contents->fields.count + 1, sizeof *fields);
    if (!fields)
        return FAIL_MEMORY(error);
    int on_count = 0;
    for (size_t i = 0; i < contents->fields.count; i++)
        if (!text_set_has(&settings->fields_off, contents->fields.items[i]))
            fields[on_count++] = (int)i;

    const char *name = text_list_at(&settings->mesh, 0);
    const int mesh = !*name || strcmp(name, AUTOMATIC_MESH) == 0
                         ? hblock_file_main_grid(contents->file, fields, on_count)
                         : hblock_file_find_grid(contents->file, name);
    if (mesh < 0)
        return refuse_mesh(contents, settings, error);
    contents->selection.grid = mesh;
    hblock_array_info field;
    for (int i = 0; hblock_file_array(contents->file, i, -1, &field); i++)
        if (field.grid == mesh &&
            (holds_ghost_marks(&field) || !text_set_has(&settings->fields_off, field.name)))
            fields[contents->chosen_count++] = i;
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

static hblock_status warn_of_open_seams(reader_contents *contents, const selected_mesh *selected,
                                        hblock_error *error)
{
    for (int a = 0; a < 3; a++) {
        const axis_sampling *cells = &selected->cells.axes[a];
        if (!cells->period || cells->period % cells->step == 0 ||
            (cells->count + 1) * llabs(cells->step) < cells->period)
            continue;
        char text[200];
        snprintf(text, sizeof text,
                 "On %c, the Stride does not divide the period of %" PRId64
                 " samples, so the mesh is not closed and its ghosts do not wrap",
                 axis_letter(a), cells->period);
        TRY(warn_once(contents, text, error));
    }
    return HBLOCK_OK;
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
            TRY(warn_of_open_seams(contents, &selected, error));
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

static hblock_status update(reader_contents *contents, const reader_settings *settings,
                            const hblock_comm *comm, hblock_error *error)
{
    TRY(open_run(contents, settings, comm, error));
    TRY(choose_fields(contents, settings, error));
    contents->form = *hblock_file_form(contents->file, contents->selection.grid);
    TRY(settings_selection(settings, &contents->form, &contents->selection, error));
    return measure(contents, settings->ghost_levels, text_list_at(&settings->paths, 0), error);
}

static void show(reader_contents *contents, const reader_settings *settings)
{
    hblock_contents *shown = &contents->shown;
    shown->fields = text_list_items(&contents->fields);
    shown->mesh_choices = text_list_items(&contents->mesh_choices);
    shown->notes = contents->failure.status != HBLOCK_OK || !contents->joined_notes
                       ? contents->failure.message
                       : contents->joined_notes;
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
        contents->failure = cause;
        show_one_point(&contents->shown);
    }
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
    text_list_clear(&contents->notes);
    text_list_clear(&contents->new_warnings);
    text_set_clear(&contents->warned);
    free(contents->joined_notes);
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
