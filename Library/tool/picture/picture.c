/* The picture command: a slice or a projection of each step. */
#include "frame.h"

#include <limits.h>
#include <math.h>
#include <string.h>

typedef struct {
    const hblock_comm *comm;
    const arguments *given;
    hblock_reader *reader;
    hblock_filter *filter;
    frame shown;
    char title[256];
    int steps[2];
    progress state;
} drawing;

static bool speaks(const drawing *work)
{
    return hblock_comm_rank(work->comm) == 0;
}

static hblock_status open_run(drawing *work, hblock_error *error)
{
    const arguments *given = work->given;
    hblock_status status =
        hblock_reader_create_with((hblock_texts){given->inputs, given->input_count},
                                  (const char *const *)given->settings, &work->reader, error);
    if ((status = hblock_comm_agree(work->comm, status, error)) == HBLOCK_OK)
        status = hblock_reader_prepare_together(work->reader, work->comm, error);
    if (status != HBLOCK_OK || hblock_reader_contents(work->reader)->kind != HBLOCK_OUTPUT_CURVED)
        return status;
    if (speaks(work))
        complain("warning: ",
                 "the mesh is curved, and is drawn flat, by its indices or 1D coordinates");
    hblock_reader_set_numbers(work->reader, "CoordinateSystem", &(double){HBLOCK_SYSTEM_STORED}, 1);
    return hblock_reader_prepare(work->reader, error);
}

static hblock_status choose_field(drawing *work, hblock_error *error)
{
    const hblock_texts *arrays = hblock_reader_setting(work->reader, "Arrays");
    if (arrays->count > 1)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "a picture shows one --array");
    const hblock_status status = hblock_filter_create(
        work->given->picture.method < 0 ? HBLOCK_SLICE : HBLOCK_PROJECTION, &work->filter, error);
    if (status != HBLOCK_OK)
        return status;
    if (arrays->count)
        hblock_filter_put_text(work->filter, "Fields", arrays->items[0]);
    return hblock_filter_prepare(work->filter, work->reader, error);
}

/* By default a flat mesh is seen from the side that shows it. */
static hblock_status aim(drawing *work, hblock_error *error)
{
    static const char *const methods[] = {"integral", "mean", "minimum", "maximum"};
    const picture_options *asked = &work->given->picture;
    const hblock_filter_contents *contents = hblock_filter_contents_of(work->filter);
    const double *bounds = contents->bounds;
    const size_t axis = work->given->table.axis >= 0 ? (size_t)work->given->table.axis
                        : bounds[4] == bounds[5]     ? 2
                        : bounds[2] == bounds[3]     ? 1
                        : bounds[0] == bounds[1]     ? 0
                                                     : 2;
    if (asked->position < bounds[2 * axis] || asked->position > bounds[2 * axis + 1])
        return fail(error, HBLOCK_ERROR_ARGUMENT,
                    "on %c, the mesh lies from %.10g to %.10g, so --at cannot be %.10g",
                    "xyz"[axis], bounds[2 * axis], bounds[2 * axis + 1], asked -> position);
    double origin[3], normal[3];
    for (size_t a = 0; a < 3; a++) {
        normal[a] = a == axis;
        origin[a] = a == axis && !isnan(asked->position) ? asked->position
                                                         : (bounds[2 * a] + bounds[2 * a + 1]) / 2;
    }
    hblock_filter_set_numbers(work->filter, "Origin", origin, 3);
    hblock_filter_set_numbers(work->filter, "Normal", normal, 3);
    hblock_filter_set_numbers(work->filter, "Axis", &(double){(double)axis}, 1);
    hblock_filter_set_numbers(work->filter, "Method", &(double){fmax(asked->method, 0)}, 1);
    if (asked->method < 0)
        snprintf(work->title, sizeof work->title, "%.200s at %c = %.6g", contents->first_field,
                 "xyz"[axis], origin[axis]);
    else
        snprintf(work->title, sizeof work->title, "%.200s, %s along %c", contents->first_field,
                 methods[asked->method], "xyz"[axis]);
    work->shown = (frame){NULL, (int)axis, .range = asked->range, .size = asked->size};
    const int *steps = work->given->steps, count = contents->time_count ? contents->time_count : 1;
    work->steps[0] = steps[0] < 0 ? 0 : steps[0];
    work->steps[1] = steps[0] < 0 ? 0 : steps[1] < 0 ? count - 1 : steps[1];
    if (work->steps[0] >= count || work->steps[1] >= count)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "the steps are 0 to %d", count - 1);
    return hblock_filter_prepare(work->filter, work->reader, error);
}

/* Collective. Rank 0 gets the image. */
static hblock_status extract(drawing *work, int step, hblock_error *error)
{
    const hblock_filter_contents *contents = hblock_filter_contents_of(work->filter);
    const hblock_update update = {hblock_comm_rank(work->comm), hblock_comm_size(work->comm),
                                  .has_time = contents->time_count,
                                  .time = contents->time_count ? contents->times[step] : 0,
                                  .options = report_progress(&work->state, 1)};
    hblock_status status =
        hblock_filter_run(work->filter, work->reader, work->comm, &update, error);
    const hblock_filter_output *image = work->shown.image = hblock_filter_output_of(work->filter);
    for (size_t i = 0; i < image->output.warnings.count; i++)
        complain("warning: ", image->output.warnings.items[i]);
    if (status == HBLOCK_OK && speaks(work) &&
        !(image->shape->array_count && image->arrays->samples))
        status = fail(error, HBLOCK_ERROR_ARGUMENT, "step %d has no values of %s there", step,
                      contents->first_field);
    return hblock_comm_agree(work->comm, status, error);
}

/* Empty if the output lacks it. */
static hblock_texts texts_named(const hblock_output *output, const char *name)
{
    for (size_t i = 0; i < output->field_data.count; i++)
        if (strcmp(output->field_data.items[i].name, name) == 0)
            return (hblock_texts){output->field_data.items[i].values,
                                  output->field_data.items[i].count};
    return (hblock_texts){0};
}

static hblock_status save(const drawing *work, int step, hblock_error *error)
{
    const hblock_output *output = &work->shown.image->output;
    const hblock_texts date = texts_named(output, "time_date"),
                       notes = texts_named(output, "HaloBlockNotes");
    for (size_t i = 0; step == work->steps[0] && i < notes.count; i++)
        if (is_worth_telling(notes.items[i]))
            complain("note: ", notes.items[i]);
    char time[96] = "", title[sizeof work->title + 16], path[PATH_MAX + 16];
    if (date.count)
        snprintf(time, sizeof time, "%s (step %d)", date.items[0], step);
    else if (output->has_time)
        snprintf(time, sizeof time, "time %.10g (step %d)", output->time, step);
    snprintf(title, sizeof title, "%s%s",
             work->shown.image->arrays->components > 1 ? "magnitude of " : "", work->title);
    const char *name = work->given->output, *suffix = strrchr(name, '.');
    snprintf(path, sizeof path, "%.*s_%04d%s", (int)(suffix - name), name, step, suffix);
    frame shown = work->shown;
    shown.title = title;
    shown.time = time;
    return write_frame(&shown, work->given->picture.has_frames ? path : name, error);
}

/* One scale for all frames takes a pass of its own, so that no more than one is in memory. */
static hblock_status draw(drawing *work, hblock_error *error)
{
    const int first = work->steps[0], count = work->steps[1] - first + 1;
    const bool finds_range = isnan(work->shown.range.least);
    const int surveyed = finds_range && count > 1 ? count : 0;
    work->state = begin_progress(work->comm, surveyed + count, false);
    hblock_status status = HBLOCK_OK;
    for (int i = 0; status == HBLOCK_OK && i < surveyed + count; i++) {
        if ((status = extract(work, first + i % count, error)) == HBLOCK_OK && speaks(work)) {
            if (finds_range)
                widen_range(work->shown.image, &work->shown.range);
            if (i >= surveyed)
                status = save(work, first + i % count, error);
        }
        status = hblock_comm_agree(work->comm, status, error);
    }
    end_progress(&work->state);
    return status;
}

hblock_status run_picture(const hblock_comm *comm, const arguments *given, hblock_error *error)
{
    static hblock_status (*const stages[])(drawing *, hblock_error *) = {open_run, choose_field,
                                                                         aim, draw};
    drawing work = {comm, .given = given};
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < sizeof stages / sizeof *stages; i++)
        status = hblock_comm_agree(comm, stages[i](&work, error), error);
    hblock_filter_destroy(&work.filter);
    hblock_reader_destroy(&work.reader);
    return status;
}
