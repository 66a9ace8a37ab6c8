/*
 * An update of the contents has four steps, of which only a scan may communicate:
 *   1. Scan the files and make the catalog, if the settings call for it.
 *   2. List the run's fields, meshes and times.
 *   3. Make the view.
 *   4. Measure the whole extent, over all steps, and write the notes and the summary.
 */
#include "front/reader.h"

#include <inttypes.h>
#include <limits.h>

static const char *const automatic_mesh = AUTOMATIC_MESH;

/* A field is listed as the user has spelled it, so that a state's filters and colours find it. */
static hblock_status list_fields(hblock_reader *reader, bool is_on[], hblock_error *error)
{
    const catalog *run = reader->run->catalog;
    arena *memory = &reader->list_memory;
    const char **names = ARENA_NEW(memory, const char *, run->fields.count + 1);
    if (!names)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < reader->statuses.count; i++) {
        field_status *status = reader->statuses.items[i];
        const int field = find_field(run, status->name);
        /* A name counts as found for good, so that another FileName need not have it. */
        status->is_missed &= field < 0;
        if (field >= 0 &&
            (!names[field] || strcmp(status->name, run->fields.items[field].name) != 0))
            names[field] = status->name;
    }
    for (size_t i = 0; i < run->fields.count; i++) {
        names[i] = names[i] ? names[i] : arena_format(memory, "%s", run->fields.items[i].name);
        void **slot = names[i] ? table_slot(memory, &reader->listed, names[i]) : NULL;
        if (!slot)
            return FAIL_MEMORY(error);
        *slot = reader;
        is_on[i] = hblock_reader_field_status(reader, names[i]);
    }
    reader->contents.fields = (hblock_texts){names, run->fields.count};
    return HBLOCK_OK;
}

static hblock_status list_run(hblock_reader *reader, bool is_on[], hblock_error *error)
{
    const catalog *run = reader->run->catalog;
    hblock_contents *shown = &reader->contents;
    arena *memory = &reader->list_memory;
    arena_free(memory);
    reader->listed = (table){0};
    shown->fields = shown->mesh_choices = (hblock_texts){0};
    TRY(list_fields(reader, is_on, error));
    double *times = ARENA_NEW(memory, double, run->steps.count);
    bool has_memory = times && texts_add(memory, &shown->mesh_choices, automatic_mesh);
    for (size_t i = 0; has_memory && i < run->meshes.count; i++)
        has_memory = texts_add(memory, &shown->mesh_choices,
                               shown->fields.items[find_field(run, run->meshes.items[i].name)]);
    if (!has_memory)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < run->steps.count; i++)
        times[i] = run->steps.items[i].time;
    shown->times = times;
    shown->time_count = run->has_time ? (int)run->steps.count : 0;
    return HBLOCK_OK;
}

/* A state may name arrays that are now listed otherwise, such as a compound or a field's blocks.
 * It then says nothing of their new names, which are on. */
static hblock_status choose_listed(hblock_reader *reader, const bool is_on[], hblock_error *error)
{
    hblock_file *run = reader->run;
    const hblock_texts listed = reader->contents.fields;
    name_list missed = {0}, unnamed = {0};
    for (size_t i = 0; i < listed.count; i++)
        if (!table_find(&reader->status_by_name, listed.items[i]))
            name_list_add(&unnamed, listed.items[i]);
    for (size_t i = 0; i < reader->statuses.count; i++) {
        const field_status *status = reader->statuses.items[i];
        if (status->is_missed && !unnamed.length)
            return refuse_field(run->catalog, status->name, error);
        if (status->is_missed)
            name_list_add(&missed, status->name);
    }
    const hblock_texts mesh = run->settings.mesh;
    if (missed.length && find_field(run->catalog, text_at(mesh, 0)) < 0)
        run->settings.mesh = (hblock_texts){0};
    TRY(view_choose(&run->view, is_on, error));
    return !missed.length
               ? HBLOCK_OK
               : add_view_note(
                     &run->view,
                     (hblock_note){arena_format(&run->view.memory,
                                                "There is no array %s; loaded %s instead",
                                                name_list_text(&missed), name_list_text(&unnamed)),
                                   true},
                     error);
}

static void show_geometry(hblock_contents *shown, const hblock_mesh *mesh)
{
    shown->kind = kind_of_output(mesh);
    memcpy(shown->origin, mesh->origin, sizeof shown->origin);
    memcpy(shown->spacing, mesh->spacing, sizeof shown->spacing);
    memcpy(shown->direction, mesh->direction, sizeof shown->direction);
}

/* With an empty whole extent, the pipeline would skip this rank and the others would wait. */
static void show_one_point(hblock_contents *shown)
{
    memset(shown->whole_extent, 0, sizeof shown->whole_extent);
    show_geometry(shown, &(hblock_mesh){.spacing = {1, 1, 1}, .direction = {1, [4] = 1, [8] = 1}});
}

/* The whole extent covers every step and the ghosts beyond a periodic mesh, because the pipeline
 * crops what lies outside it. */
static hblock_status measure(hblock_reader *reader, hblock_error *error)
{
    const view *chosen = &reader->run->view;
    const int64_t ghost_levels = max64(max64(chosen->settings->ghost_levels, reader->guard_levels),
                                       reader->has_unseen_filters);
    reader->has_cell_data = false;
    for (size_t i = 0; i < chosen->catalog->fields.count; i++)
        reader->has_cell_data |= chosen->is_chosen[i] && chosen->catalog->fields.items[i].on_cells;
    bool is_first = true; /* No earlier step has a point in the region. */
    for (int step = 0; step < hblock_file_step_count(reader->run); step++) {
        selected_mesh selected;
        TRY(view_mesh(chosen, chosen->mesh, step, &selected, error));
        const hblock_mesh mesh = mesh_of(&selected);
        if (is_first) {
            show_geometry(&reader->contents, &mesh);
            for (int a = 0; a < 3; a++)
                reader->period[a] = selected.wraps[a] ? selected.cells.axes[a].count : 0;
        }
        for (size_t a = 0; a < 3 && mesh.points[a] > 0; a++) {
            const int64_t beyond = selected.wraps[a] ? min64(ghost_levels, mesh.points[a] - 1) : 0;
            const int64_t first = mesh.first_index[a] - beyond,
                          last = mesh.first_index[a] + mesh.points[a] - 1 + beyond;
            if (first < INT_MIN || last >= INT_MAX || mesh.points[a] > INT_MAX)
                return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                            "%s: %" PRId64
                            " points on one axis are too many for VTK; choose a Region or Stride",
                            reader->paths.items[0], mesh.points[a]);
            int *range = reader->contents.whole_extent + 2 * a;
            if (is_first || first < range[0])
                range[0] = (int)first;
            if (is_first || last > range[1])
                range[1] = (int)last;
        }
        is_first = is_first && mesh.points[0] == 0;
    }
    return HBLOCK_OK;
}

static hblock_status join_notes(hblock_reader *reader, hblock_error *error)
{
    const view *chosen = &reader->run->view;
    size_t bytes = 1;
    for (size_t i = 0; i < chosen->notes.count; i++)
        bytes += strlen(chosen->notes.items[i].text) + 1;
    char *end = arena_alloc(&reader->contents_memory, bytes, 1);
    reader->contents.notes = end;
    for (size_t i = 0; end && i < chosen->notes.count; i++)
        end = stpcpy(stpcpy(end, chosen->notes.items[i].text), "\n");
    return end ? HBLOCK_OK : FAIL_MEMORY(error);
}

static hblock_status update(hblock_reader *reader, const hblock_comm *comm, hblock_error *error)
{
    hblock_file *run = reader->run;
    TRY(run_update(run, comm, reader->paths, error));
    bool *is_on = ARENA_NEW(&reader->contents_memory, bool, run->catalog->fields.count + 1);
    hblock_status status = is_on ? list_run(reader, is_on, error) : FAIL_MEMORY(error);
    if (status == HBLOCK_OK)
        status = choose_listed(reader, is_on, error);
    if (status == HBLOCK_OK) {
        /* Partitions have no whole extent, because filters would crop each block to a part of it.
         */
        reader->is_refined = run->catalog->meshes.items[run->view.mesh].form.has_blocks;
        reader->contents.has_whole_extent &= !reader->is_refined;
        status = measure(reader, error);
    }
    if (status != HBLOCK_OK) {
        summarise(reader, false, NULL);
        return status;
    }
    TRY(summarise(reader, true, error));
    return join_notes(reader, error);
}

void update_contents(hblock_reader *reader, const hblock_comm *comm)
{
    const run_settings *settings = &reader->run->settings;
    hblock_contents *shown = &reader->contents;
    arena_free(&reader->contents_memory);
    memset(reader->period, 0, sizeof reader->period);
    *shown = (hblock_contents){shown->fields, shown->mesh_choices, .summary = "",
                               .may_communicate = settings->exchange_ghosts,
                               .has_whole_extent = settings->distribution != DISTRIBUTION_CYCLIC};
    show_one_point(shown);
    hblock_error *failure = &reader->failure;
    *failure = (hblock_error){0};
    if (update(reader, comm, failure) == HBLOCK_OK) {
        *failure = (hblock_error){0};
    } else {
        mend_message(failure);
        shown->notes = failure->message;
        show_one_point(shown);
    }
    if (!shown->mesh_choices.count)
        shown->mesh_choices = (hblock_texts){&automatic_mesh, 1};
    if (!shown->has_whole_extent)
        shown->kind = HBLOCK_OUTPUT_PARTITIONS;
    reader->is_stale = false;
}
