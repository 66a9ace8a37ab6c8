/* Carrying out a filter at one step. */
#include "front/filter/filter.h"

#include <inttypes.h>

void clear_filter_output(hblock_filter *filter)
{
    extract *made = &filter->made;
    for (int i = 0; i < made->shape.array_count; i++)
        hblock_buffer_release(made->arrays[i].values);
    for (int a = 0; a < 3; a++)
        hblock_buffer_release(made->shape.coordinates[a]);
    hblock_buffer_release(made->points);
    hblock_buffer_release(made->corners);
    arena_free(&made->memory);
    *made = (extract){0};
    filter->output = (hblock_filter_output){.shape = &made->shape};
}

static void add_source(hblock_filter *filter, int index, int step, const selected_mesh *selected,
                       source_field fields[])
{
    const catalog *run = filter->view.catalog;
    extract *made = &filter->made;
    source_field *added = &fields[made->shape.array_count];
    if (holds_ghost_marks(&run->fields.items[index]) ||
        !sample_field(run, index, step, selected, &added->sampled))
        return;
    const stored_field *stored = added->sampled.at.stored;
    added->on_cells = run->fields.items[index].on_cells;
    made->arrays[made->shape.array_count++] =
        (hblock_output_array){added->sampled.name, added->on_cells, HBLOCK_FLOAT32,
                              stored->component_count, .component_names = stored->component_names};
}

/* The first field comes first. A contour is coloured by the next, since its own is constant. */
static hblock_status list_source(hblock_filter *filter, int step, selected_mesh *selected,
                                 extract_source *from, hblock_error *error)
{
    const view *chosen = &filter->view;
    extract *made = &filter->made;
    const size_t count = chosen->catalog->fields.count;
    source_field *fields = ARENA_NEW(&made->memory, source_field, count);
    if (!fields || !(made->arrays = ARENA_NEW(&made->memory, hblock_output_array, count + 1)))
        return FAIL_MEMORY(error);
    TRY(view_mesh(chosen, chosen->mesh, step, selected, error));
    add_source(filter, filter->first_field, step, selected, fields);
    const bool is_contour = filter->kind == HBLOCK_CONTOUR;
    for (int i = 0; i < (int)count && (made->shape.array_count || !is_contour); i++)
        if (chosen->is_chosen[i] && i != filter->first_field)
            add_source(filter, i, step, selected, fields);
    *from = (extract_source){NULL, selected, fields, (size_t)made->shape.array_count};
    hblock_output_array *shown = made->arrays + (is_contour && from->field_count > 1);
    shown->role = shown->components == 1   ? HBLOCK_ROLE_SCALARS
                  : shown->components == 3 ? HBLOCK_ROLE_VECTORS
                                           : HBLOCK_ROLE_NONE;
    return from->field_count ? shape_of_output(filter, selected, &(hblock_output_block){0}, error)
                             : HBLOCK_OK;
}

static hblock_status extract_from(hblock_filter *filter, const extract_source *from,
                                  hblock_error *error)
{
    const slice_request cut = slice_request_of(filter);
    if (filter->kind == HBLOCK_SLICE)
        return slice_read(from, &cut, &filter->made, error);
    if (filter->kind == HBLOCK_PROJECTION)
        return projection_read(from, &(projection_request){(int)filter->axis, (int)filter->method},
                               &filter->made, error);
    filter->ranges_field = first_field_hash(filter);
    return contour_read(
        from,
        &(contour_request){filter->isovalues, filter->isovalue_count, filter->has_normals != 0},
        &filter->ranges, &filter->made, error);
}

/* Such a piece has the arrays' names and types, and nothing in them. */
static void make_empty(hblock_filter *filter)
{
    extract *made = &filter->made;
    for (int i = 0; i < made->shape.array_count; i++) {
        hblock_buffer_release(made->arrays[i].values);
        made->arrays[i].values = NULL;
        made->arrays[i].samples = 0;
    }
    const hblock_output_block before = made->shape;
    made->shape = filter->contents.shape;
    made->shape.array_count = before.array_count;
    for (size_t a = 0; a < 3; a++) {
        hblock_buffer_release(before.coordinates[a]);
        made->shape.points[a] = made->shape.extent[2 * a] = 0;
        made->shape.extent[2 * a + 1] = -1;
    }
}

static hblock_status describe(hblock_filter *filter, hblock_reader *reader, int step,
                              const extract_source *from, bool warns, hblock_error *error)
{
    extract *made = &filter->made;
    hblock_output *shown = &filter->output.output;
    const hblock_cost *cost = &from->shared->job.cost;
    double *stretch = ARENA_NEW(&made->memory, double, 1);
    if (stretch)
        *stretch = !from->selected->mesh->form.is_curved ? straight_stretch(reader, from->selected)
                   : reader->stretch > 0                 ? reader->stretch
                                                         : 1;
    bool has_memory =
        stretch &&
        add_step_data(&made->memory, &shown->field_data, &filter->view, step, stretch,
                      made->notes) &&
        texts_add(&made->memory, &shown->costs,
                  arena_format(&made->memory,
                               "HaloBlock filter: %" PRId64 " bytes, %" PRId64 " chunks decoded",
                               cost->bytes_read, cost->chunks_decoded));
    for (size_t i = 0; warns && i < made->warnings.count; i++)
        has_memory &= texts_add(&made->memory, &shown->warnings, made->warnings.items[i]);
    if (!has_memory)
        return FAIL_MEMORY(error);
    return warns ? list_new_warnings(reader, &filter->view, &made->memory, &shown->warnings, error)
                 : HBLOCK_OK;
}

static hblock_status run(hblock_filter *filter, hblock_reader *reader, const hblock_comm *comm,
                         const hblock_update *update, int step, hblock_error *error)
{
    selected_mesh selected;
    extract_source from = {0};
    hblock_status status = error_pass_on(update->failure, error);
    if (status == HBLOCK_OK)
        status = choose_source(filter, reader, error);
    if (status == HBLOCK_OK)
        status = list_source(filter, step, &selected, &from, error);
    TRY(agree(comm, status, error));
    reading shared = reading_begin(comm, &filter->view, reader->run->cache, &update->options);
    shared.is_aborted = &filter->is_aborted;
    from.shared = &shared;
    const bool is_first = update->piece == 0, takes_part = from.field_count && (comm || is_first);
    status = reading_agree(&shared, HBLOCK_OK, from.field_count, error);
    if (status == HBLOCK_OK && takes_part)
        status = agree(comm, extract_from(filter, &from, error), error);
    reading_end(&shared);
    TRY(status);
    if (!takes_part || (!is_first && filter->kind != HBLOCK_CONTOUR))
        make_empty(filter);
    return agree(comm, describe(filter, reader, step, &from, is_first, error), error);
}

hblock_status hblock_filter_run(hblock_filter *filter, hblock_reader *reader,
                                const hblock_comm *comm, const hblock_update *update,
                                hblock_error *error)
{
    const hblock_filter_contents *contents = &filter->contents;
    const int step = step_for(contents->times, contents->time_count, update);
    clear_filter_output(filter);
    filter->is_aborted = false;
    const hblock_status status = run(filter, reader, comm, update, step, error);
    hblock_filter_output *shown = &filter->output;
    if (status != HBLOCK_OK) {
        mend_message(error);
        clear_filter_output(filter);
        make_empty(filter);
    }
    shown->arrays = filter->made.arrays;
    shown->points = filter->made.points;
    shown->corners = filter->made.corners;
    shown->output.fails_again = is_repeated_failure(&filter->last_failure, status, step, error) ||
                                (status != HBLOCK_OK && error && strstr(error->message, ABORTED));
    shown->output.ghost_levels = update->ghost_levels;
    if ((shown->output.has_time = contents->time_count > 0))
        shown->output.time = contents->times[step];
    return status;
}
