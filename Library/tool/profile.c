/* The profile command. */
#include "tool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const hblock_file *file;
    int array;
    hblock_array_info info;
    hblock_selection selection;
    hblock_profile_spec spec;
    double *positions[3];
    hblock_profile *profile;
} profile_job;

static hblock_status choose_step(profile_job *job, const arguments *given, hblock_error *error)
{
    if (find_array(job->file, given->arrays[0], &job->array, error) != HBLOCK_OK)
        return error->status;
    int step = given->step;
    while (given->step < 0 && !hblock_file_array(job->file, job->array, ++step, &job->info))
        ;
    if (!hblock_file_array(job->file, job->array, step, &job->info))
        return fail(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no step %d with the array %s",
                    given->inputs[0], step, given->arrays[0]);
    job->selection = (hblock_selection){.step = step, .grid = job->info.grid};
    memcpy(job->selection.first, given->converting.first, sizeof job->selection.first);
    memcpy(job->selection.end, given->converting.end, sizeof job->selection.end);
    memcpy(job->selection.stride, given->converting.stride, sizeof job->selection.stride);
    return HBLOCK_OK;
}

/* The last points of a whole period are its first again. */
static hblock_status count_each_plane_once(profile_job *job, int axis, hblock_mesh *mesh,
                                           hblock_error *error)
{
    hblock_selection *selection = &job->selection;
    if (hblock_file_mesh(job->file,
                         &(hblock_selection){.step = selection->step, .grid = selection->grid},
                         mesh, error) != HBLOCK_OK)
        return error->status;
    for (int a = 0; !job->info.on_cells && a < 3; a++) {
        const int64_t period = mesh->points[a] - 1,
                      end = selection->end[a] ? selection->end[a] : period + 1;
        if (a != axis && hblock_file_form(job->file, selection->grid)->periodic[a] &&
            end - selection->first[a] > period) {
            selection->first[a] = (selection->first[a] % period + period) % period;
            selection->end[a] = selection->first[a] + period;
        }
    }
    return hblock_file_mesh(job->file, selection, mesh, error);
}

static hblock_status prepare(profile_job *job, const arguments *given, hblock_error *error)
{
    hblock_mesh mesh;
    if (choose_step(job, given, error) != HBLOCK_OK ||
        count_each_plane_once(job, given->axis, &mesh, error) != HBLOCK_OK)
        return error->status;
    if (mesh.points[0] == 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "%s: the region holds no sample in this step",
                    given->inputs[0]);
    job->spec = (hblock_profile_spec){.axis = given->axis,
                                      .type = job->info.type,
                                      .components = job->info.components,
                                      .on_cells = job->info.on_cells};
    for (int a = 0; a < 3; a++) {
        const int64_t points = mesh.points[a];
        job->spec.size[a] = points - (job->info.on_cells && points > 1);
        double *at = job->positions[a] = calloc((size_t)points + 1, sizeof(double));
        if (!at)
            return fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
        if (mesh.uneven) {
            hblock_file_coordinates(job->file, &job->selection, a, 0, points, at, NULL);
            job->spec.coordinates[a] = at;
        }
        const double start = mesh.origin[0] * mesh.direction[a] +
                             mesh.origin[1] * mesh.direction[3 + a] +
                             mesh.origin[2] * mesh.direction[6 + a];
        for (int64_t i = 0; !mesh.uneven && i < points; i++)
            at[i] = start + mesh.spacing[a] * (double)(mesh.first_index[a] + i);
        at[points] = at[points - 1]; /* A flat cell lies at its point. */
    }
    return hblock_profile_create(&job->spec, &job->profile, error);
}

/* Quoted, and with an apostrophe if a spreadsheet would take it for a formula. */
static void print_heading(const char *name, const char *statistic, int component, int components)
{
    printf(",\"%s", strchr("=+-@", name[strspn(name, " ")]) ? "'" : "");
    for (; *name; name++)
        printf("%s%c", *name == '"' ? "\"" : "", *name);
    printf(components > 1 ? "_%s:%d\"" : "_%s\"", statistic, component);
}

static hblock_status print_table(const profile_job *job, const hblock_plane *plane,
                                 hblock_error *error)
{
    static const char *const statistics[] = {"mean", "sum", "min", "max", "std"};
    char *name = escape_text(job->info.name, true);
    if (!name)
        return fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
    fputs("position", stdout);
    for (int c = 0; c < job->info.components; c++)
        for (size_t s = 0; s < sizeof statistics / sizeof *statistics; s++)
            print_heading(name, statistics[s], c, job->info.components);
    free(name);
    const double *at = job->positions[job->spec.axis];
    for (int64_t i = 0; i < job->spec.size[job->spec.axis]; i++) {
        printf("\n%.17g", job->info.on_cells ? (at[i] + at[i + 1]) / 2 : at[i]);
        for (int c = 0; c < job->info.components; c++, plane++) {
            const double row[] = {plane->mean, plane->sum, plane->min, plane->max,
                                  plane->deviation};
            for (size_t s = 0; s < sizeof row / sizeof *row; s++)
                printf(",%.17g", isnan(row[s]) ? NAN : row[s]); /* Never "-nan". */
        }
    }
    putchar('\n');
    return HBLOCK_OK;
}

hblock_status run_profile(const hblock_comm *comm, const hblock_file *file, const arguments *given,
                          hblock_error *error)
{
    profile_job job = {.file = file};
    hblock_status status = hblock_comm_agree(comm, prepare(&job, given, error), error);
    hblock_read_options options = given->converting.options;
    options.progress = hblock_comm_rank(comm) == 0 ? show_progress : NULL;
    if (status == HBLOCK_OK)
        status = hblock_profile_read(job.profile, comm, file, &job.selection, job.array, &options,
                                     error);
    if (options.progress)
        show_progress(1, NULL);
    const hblock_plane *planes;
    if (status == HBLOCK_OK)
        status = hblock_profile_finish(job.profile, comm, &planes, error);
    if (status == HBLOCK_OK && hblock_comm_rank(comm) == 0)
        status = print_table(&job, planes, error);
    hblock_profile_destroy(&job.profile);
    for (int a = 0; a < 3; a++)
        free(job.positions[a]);
    return status;
}
