/* The profile command. */
#include "tool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The columns of one array, or the one of a covariance. */
typedef struct {
    const char *text;
    bool is_pair;
    int arrays[2], components[2];
    hblock_array_info info;
    hblock_profile *profile;
    const hblock_plane *planes;
} column_group;

typedef struct {
    const hblock_file *file;
    const arguments *given;
    column_group *groups;
    int group_count, last_step;
    hblock_array_info info; /* Of the first array. The others lie where it does. */
    hblock_selection selection;
    hblock_profile_spec spec;
    double *positions[3];
    bool on_sphere;
} profile_job;

/* The text is an array's name, or that and a colon and the number of a component. */
static hblock_status find_part(const hblock_file *file, char *text, column_group *group, int part,
                               hblock_error *error)
{
    char *colon = strrchr(text, ':');
    const bool has_component = hblock_file_find_array(file, text) < 0 && colon && colon[1] &&
                               strlen(colon) < 5 && !colon[1 + strspn(colon + 1, "0123456789")];
    if (has_component) {
        group->components[part] = (int)strtol(colon + 1, NULL, 10);
        *colon = '\0';
    }
    if (find_array(file, text, &group->arrays[part], error) != HBLOCK_OK)
        return error->status;
    hblock_file_array(file, group->arrays[part], -1, &group->info);
    if (group->info.components > 1 && !has_component)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "%s has several components; name one, as in %s:0",
                    text, text);
    return HBLOCK_OK;
}

static hblock_status find_group(const profile_job *job, int place, column_group *group,
                                hblock_error *error)
{
    const arguments *given = job->given;
    group->is_pair = place >= given->array_count;
    group->text =
        group->is_pair ? given->covariances[place - given->array_count] : given->arrays[place];
    if (!group->is_pair)
        return find_array(job->file, group->text, group->arrays, error);
    char texts[strlen(group->text) + 1], *second = memcpy(texts, group->text, sizeof texts);
    const hblock_status status = find_part(job->file, strsep(&second, ","), group, 0, error);
    return status == HBLOCK_OK ? find_part(job->file, second, group, 1, error) : status;
}

static const char *units_of(const hblock_array_info *info)
{
    for (size_t i = 0; i < info->attributes.count; i++) {
        const hblock_attribute *item = &info->attributes.items[i];
        if (item->type == HBLOCK_TEXT && item->count &&
            (strcasecmp(item->name, "units") == 0 || strcasecmp(item->name, "unit") == 0))
            return *(const char *const *)item->values;
    }
    return "none";
}

static hblock_status check_group(const profile_job *job, column_group *group, hblock_error *error)
{
    for (int step = job->last_step; step >= job->selection.step; step--)
        for (int part = group->is_pair; part >= 0; part--) {
            if (!hblock_file_array(job->file, group->arrays[part], step, &group->info))
                return fail(error, HBLOCK_ERROR_ARGUMENT,
                            "%s: there is no step %d with the array %s", job->given->inputs[0],
                            step, group->text);
            if (group->info.grid != job->info.grid || group->info.on_cells != job->info.on_cells)
                return fail(error, HBLOCK_ERROR_ARGUMENT,
                            "%s: %s does not lie where %s does, so they cannot share a table",
                            job->given->inputs[0], group->info.name, job->info.name);
            hblock_array_info last;
            hblock_file_array(job->file, group->arrays[part], job->last_step, &last);
            if (strcmp(units_of(&group->info), units_of(&last)) != 0)
                return fail(error, HBLOCK_ERROR_ARGUMENT,
                            "%s: the unit of %s is %s in step %d and %s in step %d, so the steps "
                            "cannot be pooled",
                            job->given->inputs[0], last.name, units_of(&group->info), step,
                            units_of(&last), job->last_step);
        }
    return HBLOCK_OK;
}

static hblock_status choose_steps(profile_job *job, hblock_error *error)
{
    const arguments *given = job->given;
    for (int i = 0; i < job->group_count; i++)
        if (find_group(job, i, &job->groups[i], error) != HBLOCK_OK)
            return error->status;
    int step = given->step;
    while (given->step < 0 &&
           !hblock_file_array(job->file, job->groups->arrays[0], ++step, &job->info))
        ;
    hblock_file_array(job->file, job->groups->arrays[0], -1, &job->info);
    const int last = given->step < 0        ? step
                     : given->last_step < 0 ? hblock_file_step_count(job->file) - 1
                                            : given->last_step;
    job->last_step = last > step ? last : step;
    job->selection = (hblock_selection){.step = step, .grid = job->info.grid};
    memcpy(job->selection.first, given->converting.first, sizeof job->selection.first);
    memcpy(job->selection.end, given->converting.end, sizeof job->selection.end);
    memcpy(job->selection.stride, given->converting.stride, sizeof job->selection.stride);
    for (int i = 0; i < job->group_count; i++)
        if (check_group(job, &job->groups[i], error) != HBLOCK_OK)
            return error->status;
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

static bool has_same_mesh(const profile_job *job, const hblock_mesh *first, int step)
{
    hblock_selection later = job->selection;
    later.step = step;
    hblock_mesh mesh;
    bool is_same = hblock_file_mesh(job->file, &later, &mesh, NULL) == HBLOCK_OK;
    for (int a = 0; is_same && a < 3; a++) {
        is_same = mesh.points[a] == first->points[a];
        for (int64_t i = 0; is_same && i < mesh.points[a]; i++) {
            double was, is;
            hblock_file_coordinates(job->file, &job->selection, a, i, 1, &was, NULL);
            hblock_file_coordinates(job->file, &later, a, i, 1, &is, NULL);
            is_same = fabs(is - was) <= 1e-3 * first->spacing[a];
        }
    }
    return is_same;
}

static hblock_status measure(profile_job *job, hblock_error *error)
{
    hblock_mesh mesh;
    if (choose_steps(job, error) != HBLOCK_OK ||
        count_each_plane_once(job, job->given->axis, &mesh, error) != HBLOCK_OK)
        return error->status;
    if (mesh.points[0] == 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "%s: the region holds no sample in this step",
                    job->given->inputs[0]);
    for (int step = job->selection.step + 1; step <= job->last_step; step++)
        if (!has_same_mesh(job, &mesh, step))
            return fail(
                error, HBLOCK_ERROR_ARGUMENT,
                "%s: the mesh of step %d is not that of step %d, so the steps cannot be pooled",
                job->given->inputs[0], step, job->selection.step);
    job->on_sphere = job->given->weights == HBLOCK_WEIGHTS_AUTO
                         ? hblock_file_form(job->file, job->selection.grid)->has_latitudes
                         : job->given->weights == HBLOCK_WEIGHTS_SPHERE;
    job->spec = (hblock_profile_spec){.axis = job->given->axis, .on_cells = job->info.on_cells};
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
    return HBLOCK_OK;
}

static hblock_status read_group(const hblock_comm *comm, const profile_job *job,
                                column_group *group, hblock_error *error)
{
    hblock_profile_spec spec = job->spec;
    spec.type = group->info.type;
    spec.components = group->is_pair ? 1 : group->info.components;
    hblock_status status = hblock_profile_create(&spec, &group->profile, error);
    if (status == HBLOCK_OK && job->on_sphere)
        status = hblock_profile_weigh_sphere(group->profile, job->positions[1], error);
    status = hblock_comm_agree(comm, status, error);
    hblock_read_options options = job->given->converting.options;
    options.progress = hblock_comm_rank(comm) == 0 ? show_progress : NULL;
    for (hblock_selection part = job->selection; status == HBLOCK_OK && part.step <= job->last_step;
         part.step++)
        status =
            hblock_profile_read_pair(group->profile, comm, job->file, &part, group->arrays,
                                     group->is_pair ? group->components : NULL, &options, error);
    if (options.progress)
        show_progress(1, NULL);
    return status == HBLOCK_OK ? hblock_profile_finish(group->profile, comm, &group->planes, error)
                               : status;
}

/* Quoted, and with an apostrophe if a spreadsheet would take it for a formula. */
static void print_heading(const char *name, const char *statistic, int component, int components)
{
    printf(",\"%s", strchr("=+-@", name[strspn(name, " ")]) ? "'" : "");
    for (; *name; name++)
        printf("%s%c", *name == '"' ? "\"" : "", *name);
    printf(components > 1 ? "_%s:%d\"" : "_%s\"", statistic, component);
}

static hblock_status print_headings(const column_group *group, hblock_error *error)
{
    static const char *const statistics[] = {"mean", "sum", "min", "max", "std"};
    char *name = escape_text(group->text, true);
    if (!name)
        return fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
    if (group->is_pair) {
        name[strcspn(name, ",")] = '_';
        print_heading(name, "cov", 0, 1);
    }
    for (int c = 0; !group->is_pair && c < group->info.components; c++)
        for (size_t s = 0; s < sizeof statistics / sizeof *statistics; s++)
            print_heading(name, statistics[s], c, group->info.components);
    free(name);
    return HBLOCK_OK;
}

static void print_number(double number)
{
    printf(",%.17g", isnan(number) ? NAN : number); /* Never "-nan". */
}

static hblock_status print_table(const profile_job *job, hblock_error *error)
{
    const column_group *end = job->groups + job->group_count;
    fputs("position", stdout);
    for (const column_group *group = job->groups; group < end; group++)
        if (print_headings(group, error) != HBLOCK_OK)
            return error->status;
    const double *at = job->positions[job->spec.axis],
                 steps = job->last_step - job->selection.step + 1;
    for (int64_t i = 0; i < job->spec.size[job->spec.axis]; i++) {
        printf("\n%.17g", job->info.on_cells ? (at[i] + at[i + 1]) / 2 : at[i]);
        for (const column_group *group = job->groups; group < end; group++) {
            if (group->is_pair)
                print_number(hblock_profile_covariances(group->profile)[i]);
            for (int c = 0; !group->is_pair && c < group->info.components; c++) {
                const hblock_plane *plane = &group->planes[i * group->info.components + c];
                const double row[] = {plane->mean, plane->sum / steps, plane->min, plane->max,
                                      plane->deviation};
                for (size_t s = 0; s < sizeof row / sizeof *row; s++)
                    print_number(row[s]);
            }
        }
    }
    putchar('\n');
    return HBLOCK_OK;
}

hblock_status run_profile(const hblock_comm *comm, const hblock_file *file, const arguments *given,
                          hblock_error *error)
{
    column_group groups[given->array_count + given->covariance_count];
    profile_job job = {file, given, memset(groups, 0, sizeof groups),
                       .group_count = given->array_count + given->covariance_count};
    const hblock_status measured = measure(&job, error);
    hblock_status status = hblock_comm_agree(comm, measured, error);
    if (status == HBLOCK_OK && job.on_sphere && given->weights == HBLOCK_WEIGHTS_AUTO &&
        hblock_comm_rank(comm) == 0)
        complain("note: ", "y is the latitude, so each sample weighs its area; see --weights");
    for (int i = 0; measured == HBLOCK_OK && status == HBLOCK_OK && i < job.group_count; i++)
        status = read_group(comm, &job, &groups[i], error);
    if (measured == HBLOCK_OK && status == HBLOCK_OK && hblock_comm_rank(comm) == 0)
        status = print_table(&job, error);
    for (int i = 0; i < job.group_count; i++)
        hblock_profile_destroy(&groups[i].profile);
    for (int a = 0; a < 3; a++)
        free(job.positions[a]);
    return status;
}
