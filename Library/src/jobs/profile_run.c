/* Profiles and tables of planes that are read from a run. */
#include "base/ascii.h"
#include "catalog/attributes.h"
#include "jobs/planes.h"
#include "run/run.h"
#include "stats/profile.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    hblock_profile *profile;
    sampled_field fields[MOST_VISITED];
    const int *components; /* NULL unless the first two fields are a pair. */
    uint8_t skipped_bits;  /* Unless it is 0, the last field has marks. */
    size_t count;
    hblock_box counted;
} profile_job;

static void add_batch(const box_memory values[], void *context)
{
    const profile_job *job = context;
    uint8_t *marks = job->skipped_bits ? (uint8_t *)values[job->count - 1].data : NULL;
    for (int64_t i = marks ? hblock_box_volume(values->box) : 0; i-- > 0;)
        marks[i] &= job->skipped_bits;
    hblock_component parts[2];
    for (int i = 0; i < (job->components ? 2 : 1); i++) {
        const stored_field *stored = job->fields[i].at.stored;
        parts[i] = (hblock_component){values[i].data, stored->type, stored->component_count,
                                      job->components ? job->components[i] : 0};
    }
    profile_add_typed(job->profile, parts[0], job->components ? &parts[1] : NULL, values->box,
                      job->counted, marks);
}

/* The fields are set. Samples that the file itself marks as ghosts do not count. */
static hblock_status visit_step(reading *shared, const selected_mesh *selected, bool on_cells,
                                profile_job job, hblock_error *error)
{
    const catalog *run = shared->view->catalog;
    for (int i = 0; !job.skipped_bits && i < (int)run->fields.count; i++) {
        sampled_field *marks = &job.fields[job.count];
        if (holds_ghost_marks(&run->fields.items[i]) && run->fields.items[i].on_cells == on_cells &&
            sample_field(run, i, job.fields->at.step, selected, marks) &&
            marks->at.stored->type == HBLOCK_UINT8) {
            job.skipped_bits = marks_of_skipped(on_cells);
            job.count++;
        }
    }
    return reading_visit(shared, job.fields, job.count, add_batch, &job, error);
}

static hblock_status find_profiled(const view *chosen, int step, const char *name,
                                   selected_mesh *selected, profile_job *job, hblock_error *error)
{
    TRY(view_field(chosen, step, name, job->fields, error));
    TRY(view_mesh(chosen, chosen->catalog->fields.items[find_field(chosen->catalog, name)].mesh,
                  step, selected, error));
    job->counted = all_samples(&job->fields->samples);
    if (!profile_takes(job->profile, job->counted.hi, job->fields->at.stored->component_count))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "the profile does not have the size and components of %s", name);
    return require_one_level(chosen->catalog, selected, error);
}

hblock_status hblock_profile_read(hblock_profile *profile, const hblock_comm *comm,
                                  const hblock_file *file, int step, const char *name,
                                  const hblock_read_options *options, hblock_error *error)
{
    profile_job job = {profile, .count = 1};
    selected_mesh selected;
    TRY(agree(comm, find_profiled(&file->view, step, name, &selected, &job, error), error));
    reading shared = run_reading(file, comm, options);
    const hblock_status status = visit_step(
        &shared, &selected, file->catalog->fields.items[find_field(file->catalog, name)].on_cells,
        job, error);
    reading_end(&shared);
    return status;
}

typedef struct {
    plane_source planes;
    const hblock_comm *comm;
    const hblock_file *file;
    const hblock_read_options *options;
    selection part;
    int first_step, last_step;
    arena memory;
} run_source;

static const char *unit_of(const sampled_field *field)
{
    const hblock_attributes list = field->at.stored->attributes;
    for (size_t i = 0; i < list.count; i++)
        if ((is_alike(list.items[i].name, "units") || is_alike(list.items[i].name, "unit")) &&
            attribute_text(&list.items[i]))
            return attribute_text(&list.items[i]);
    return "none";
}

static bool has_positions(const selected_mesh *selected, const plane_source *planes)
{
    const hblock_mesh mesh = mesh_of(selected);
    bool is_same = memcmp(mesh.points, planes->size[0], sizeof mesh.points) == 0;
    for (int a = 0; a < 3; a++)
        for (int64_t i = 0; is_same && i < mesh.points[a]; i++)
            is_same = fabs(position_along(selected, a, i) - planes->positions[a][i]) <=
                      1e-3 * mesh.spacing[a];
    return is_same;
}

static hblock_status sample_step(const run_source *source, const plane_subject *subject, int step,
                                 selected_mesh *selected, profile_job *job, hblock_error *error)
{
    const catalog *run = source->file->catalog;
    const char *path = run->source.files->path;
    TRY(select_mesh(run, &source->part, step, selected, error));
    for (size_t i = 0; i < COUNT_OF(subject->arrays) && subject->arrays[i]; i++) {
        const char *name = subject->arrays[i]->name;
        const sampled_field before = job->fields[i];
        if (!sample_field(run, find_field(run, name), step, selected, &job->fields[i]) ||
            job->fields[i].at.stored->component_count != subject->arrays[i]->components)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no step %d with the array %s",
                        path, step, name);
        if (step > source->first_step && strcmp(unit_of(&before), unit_of(&job->fields[i])) != 0)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: the unit of %s is %s in step %d and %s in step %d, so the steps "
                        "cannot be pooled",
                        path, name, unit_of(&before), step - 1, unit_of(&job->fields[i]), step);
    }
    if (!has_positions(selected, &source->planes))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: the mesh of step %d is not that of step %d, so the steps cannot be pooled",
                    path, step, source->first_step);
    return HBLOCK_OK;
}

/* The first pass finds what is wrong with any step before one is read. */
static hblock_status feed_steps(const plane_source *planes, const plane_subject *subject,
                                hblock_box counted, hblock_profile *profile, hblock_error *error)
{
    const run_source *source = (const run_source *)planes;
    profile_job job = {profile, .components = subject->arrays[1] ? subject->components : NULL,
                       .count = subject->arrays[1] ? 2 : 1, .counted = counted};
    selected_mesh selected;
    hblock_status status = HBLOCK_OK;
    for (int step = source->first_step; status == HBLOCK_OK && step <= source->last_step; step++)
        status = sample_step(source, subject, step, &selected, &job, error);
    status = agree(source->comm, status, error);
    for (int step = source->first_step; status == HBLOCK_OK && step <= source->last_step; step++) {
        sample_step(source, subject, step, &selected, &job, NULL);
        reading shared = run_reading(source->file, source->comm, source->options);
        status = visit_step(&shared, &selected, subject->arrays[0]->on_cells, job, error);
        reading_end(&shared);
    }
    return status;
}

/* The field that gives the table its mesh and its first step. */
static const run_field *leading_field(const hblock_table_request *request, const hblock_file *file)
{
    const catalog *run = file->catalog;
    if (file->settings.arrays.count)
        return &run->fields.items[find_field(run, file->settings.arrays.items[0])];
    const char *pair = text_at(request->covariances, 0);
    for (const run_field *field = run->fields.items; field < run->fields.items + run->fields.count;
         field++) {
        const size_t length = strlen(field->name);
        if (*pair ? strncmp(pair, field->name, length) == 0 && strchr(":,", pair[length])
                  : field->mesh == file->view.mesh)
            return field;
    }
    return NULL;
}

/* Those that Arrays names come first, in its order. */
static hblock_status list_arrays(run_source *source, const run_field *leading, bool lists_all,
                                 hblock_error *error)
{
    const catalog *run = source->file->catalog;
    const hblock_texts named = source->file->settings.arrays;
    plane_source *planes = &source->planes;
    if (!(planes->arrays =
              ARENA_NEW(&source->memory, plane_array, named.count + run->fields.count)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < named.count + run->fields.count; i++) {
        const bool is_named = i < named.count;
        const run_field *field =
            &run->fields
                 .items[is_named ? (size_t)find_field(run, named.items[i]) : i - named.count];
        const field_step *at = field_at(field, source->first_step);
        if (field->mesh == leading->mesh && (is_named || (at && !holds_ghost_marks(field))))
            planes->arrays[planes->array_count++] =
                (plane_array){field->name, field->on_cells, is_named || lists_all,
                              (at ? at : field->steps.items)->stored->component_count};
        else if (is_named)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: %s does not lie where %s does, so they cannot share a table",
                        run->source.files->path, field->name, leading->name);
    }
    return HBLOCK_OK;
}

static hblock_status survey_run(const hblock_table_request *request, const int steps[2],
                                run_source *source, hblock_error *error)
{
    const hblock_file *file = source->file;
    const run_field *leading = leading_field(request, file);
    if (!leading)
        return refuse_field(file->catalog, text_at(request->covariances, 0), error);
    source->first_step = steps[0] < 0 ? leading->steps.items->step : steps[0];
    source->last_step = steps[0] < 0   ? source->first_step
                        : steps[1] < 0 ? hblock_file_step_count(file) - 1
                                       : steps[1];
    source->part = file->view.selections[leading->mesh];
    memset(source->part.stays_open, 0, sizeof source->part.stays_open);
    selected_mesh selected;
    TRY(select_mesh(file->catalog, &source->part, source->first_step, &selected, error));
    TRY(require_one_level(file->catalog, &selected, error));
    if (!selected.whole)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: there is no step %d with samples of the array %s",
                    file->scanned.items->path, source->first_step, leading->name);
    plane_source *planes = &source->planes;
    for (int a = 0; a < 3; a++) {
        planes->size[0][a] = selected.points.axes[a].count;
        planes->size[1][a] = selected.cells.axes[a].count;
        planes->period[a] = selected.wraps[a] ? planes->size[1][a] : 0;
        if (!(planes->positions[a] = point_positions(&source->memory, &selected, a)))
            return FAIL_MEMORY(error);
    }
    planes->latitudes = planes->positions[1];
    planes->weighs_sphere = request->weights == HBLOCK_WEIGHTS_AUTO
                                ? selected.mesh->form.has_latitudes
                                : request->weights == HBLOCK_WEIGHTS_SPHERE;
    planes->steps = source->last_step - source->first_step + 1;
    return list_arrays(source, leading, !file->settings.arrays.count && !request->covariances.count,
                       error);
}

hblock_status hblock_table_of_run(const hblock_comm *comm, const hblock_table_request *request,
                                  const hblock_file *file, const int steps[2],
                                  const hblock_read_options *options, hblock_table **made,
                                  hblock_error *error)
{
    run_source source = {{.feed = feed_steps}, comm, file, .options = options};
    *made = NULL;
    hblock_status status = agree(comm, survey_run(request, steps, &source, error), error);
    if (status == HBLOCK_OK)
        status = tabulate_planes(comm, request, &source.planes, made, error);
    arena_free(&source.memory);
    return status;
}
