/* What a filter takes of its reader's run, and what it will give. */
#include "catalog/catalog.h"
#include "front/filter/filter.h"

#include <math.h>

static bool is_scalar(const run_field *field)
{
    return field->steps.items->stored->component_count == 1 && !holds_ghost_marks(field);
}

static int best_field(const view *chosen)
{
    const run_field *fields = chosen->catalog->fields.items;
    int best = -1, most = -1;
    for (int i = 0; i < (int)chosen->catalog->fields.count; i++) {
        const int merit = colour_merit(&fields[i]);
        if (chosen->is_chosen[i] && !holds_ghost_marks(&fields[i]) &&
            merit + 8 * (merit && is_scalar(&fields[i])) > most)
            best = i, most = merit + 8 * (merit && is_scalar(&fields[i]));
    }
    return best;
}

static hblock_status take_catalog(hblock_filter *filter, hblock_reader *reader, hblock_error *error)
{
    const hblock_file *run = reader->run;
    if (reader->is_stale)
        hblock_reader_prepare(reader, NULL);
    if (!run->catalog || run->settings.pending != REDO_NOTHING)
        return FAIL(error, reader->failure.status ? reader->failure.status : HBLOCK_ERROR_ARGUMENT,
                    "%s", reader->failure.message);
    run_settings *settings = memcpy(&filter->settings, &run->settings, sizeof *settings);
    settings->preview = 0;
    settings->arrays = (hblock_texts){0};
    settings->stride[0] = settings->stride[1] = settings->stride[2] = 1;
    catalog_destroy(&filter->own_catalog);
    if (run->settings.preview) /* It has chosen the coarsest level. */
        TRY(catalog_create(run->scanned.items, run->scanned.count, settings, &filter->own_catalog,
                           error));
    filter->view.catalog = filter->own_catalog ? filter->own_catalog : run->catalog;
    filter->view.settings = settings;
    filter->view.edition = run->view.edition;
    filter->view.values_edition = run->view.values_edition;
    return HBLOCK_OK;
}

hblock_status choose_source(hblock_filter *filter, hblock_reader *reader, hblock_error *error)
{
    filter->view.catalog = NULL;
    if (!reader)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "this filter reads from the files, so its input must be a HaloBlock reader "
                    "itself. After other filters, use ParaView's own");
    TRY(take_catalog(filter, reader, error));
    const catalog *run = filter->view.catalog;
    run_settings *settings = &filter->settings;
    const char *contoured = text_at(filter->contour_by, 0);
    settings->arrays = filter->kind == HBLOCK_CONTOUR ? (hblock_texts){0} : filter->fields;
    if (*contoured || settings->arrays.count)
        settings->mesh = (hblock_texts){0};
    if (*contoured)
        settings->arrays = filter->contour_by;
    TRY(view_choose(&filter->view, NULL, error));
    if ((filter->first_field = best_field(&filter->view)) < 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: there is no field", run->source.files->path);
    const run_field *first = &run->fields.items[filter->first_field];
    if (filter->kind == HBLOCK_CONTOUR && !is_scalar(first))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: %s is no scalar; load it, and use the filters Calculator and Contour",
                    run->source.files->path, first->name);
    settings->mesh = (hblock_texts){&first->name, 1};
    settings->arrays = (hblock_texts){0};
    for (size_t i = 0; i <= filter->fields.count; i++)
        if (!texts_add(&filter->contents_memory, &settings->arrays,
                       i ? filter->fields.items[i - 1] : first->name))
            return FAIL_MEMORY(error);
    return view_choose(&filter->view, NULL, error);
}

slice_request slice_request_of(const hblock_filter *filter)
{
    slice_request request = {.resolution = (int)fmin(filter->resolution, INT32_MAX)};
    memcpy(request.origin, filter->origin, sizeof request.origin);
    memcpy(request.normal, filter->normal, sizeof request.normal);
    return request;
}

hblock_status shape_of_output(const hblock_filter *filter, const selected_mesh *selected,
                              hblock_output_block *shape, hblock_error *error)
{
    const slice_request cut = slice_request_of(filter);
    *shape = (hblock_output_block){.kind = HBLOCK_OUTPUT_UNSTRUCTURED};
    TRY(error_pass_on(&filter->bad_property, error));
    if (!(filter->resolution >= 0) || !(filter->axis >= 0 && filter->axis <= 2) ||
        !(filter->method >= 0 && filter->method <= PROJECT_MAX) ||
        filter->isovalue_count > MOST_ISOVALUES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "Resolution must not be negative, Axis is X, Y or Z, Method is Integral, Mean, "
                    "Min or Max, and there may be %d Isosurfaces",
                    MOST_ISOVALUES);
    if (filter->kind == HBLOCK_CONTOUR)
        return HBLOCK_OK;
    return filter->kind == HBLOCK_SLICE
               ? slice_shape(selected, &cut, shape, error)
               : projection_shape(selected,
                                  &(projection_request){(int)filter->axis, (int)filter->method},
                                  shape, error);
}

static bool list_run(hblock_filter *filter)
{
    const catalog *run = filter->view.catalog;
    hblock_filter_contents *shown = &filter->contents;
    arena *memory = &filter->contents_memory;
    double *times = ARENA_NEW(memory, double, run->steps.count);
    bool has_memory =
        times && (!*shown->first_field || texts_add(memory, &shown->scalars, shown->first_field));
    for (size_t i = 0; has_memory && i < run->fields.count; i++) {
        const char *name = arena_format(memory, "%s", run->fields.items[i].name);
        has_memory = texts_add(memory, &shown->fields, name) &&
                     (!is_scalar(&run->fields.items[i]) || strcmp(name, shown->first_field) == 0 ||
                      texts_add(memory, &shown->scalars, name));
    }
    for (size_t i = 0; times && i < run->steps.count; i++)
        times[i] = run->steps.items[i].time;
    shown->times = times;
    shown->time_count = times && run->has_time ? (int)run->steps.count : 0;
    return has_memory;
}

static void take_bounds(const selected_mesh *selected, double bounds[6])
{
    const double *direction = selected->whole->geometry->direction;
    memset(bounds, 0, 6 * sizeof *bounds);
    for (size_t row = 0; row < 3; row++)
        for (int a = 0; a < 3; a++) {
            const double along = direction[3 * row + (size_t)a],
                         first = along * position_along(selected, a, 0),
                         last = along *
                                position_along(selected, a, selected->points.axes[a].count - 1);
            bounds[2 * row] += fmin(first, last);
            bounds[2 * row + 1] += fmax(first, last);
        }
}

/* The whole extent covers every step, as the reader's does. */
static void measure(hblock_filter *filter)
{
    hblock_filter_contents *shown = &filter->contents;
    const run_mesh *mesh = &filter->view.catalog->meshes.items[filter->view.mesh];
    for (size_t i = mesh->steps.count, shapes = 0; i-- > 0;) {
        selected_mesh selected;
        hblock_output_block shape;
        if (view_mesh(&filter->view, filter->view.mesh, mesh->steps.items[i].step, &selected,
                      NULL) != HBLOCK_OK ||
            !selected.whole)
            continue;
        take_bounds(&selected, shown->bounds);
        if (shape_of_output(filter, &selected, &shape, NULL) != HBLOCK_OK)
            continue;
        for (size_t a = 0; shapes && a < 3; a++) {
            shape.extent[2 * a] = (int)min64(shape.extent[2 * a], shown->shape.extent[2 * a]);
            shape.extent[2 * a + 1] =
                (int)max64(shape.extent[2 * a + 1], shown->shape.extent[2 * a + 1]);
        }
        for (size_t a = 0; a < 3; a++) /* The pipeline would skip an empty extent. */
            shape.extent[2 * a + 1] = (int)max64(shape.extent[2 * a + 1], shape.extent[2 * a]);
        shown->shape = shape;
        shapes++;
    }
}

hblock_status hblock_filter_prepare(hblock_filter *filter, hblock_reader *reader,
                                    hblock_error *error)
{
    arena_free(&filter->contents_memory);
    filter->last_failure = 0;
    filter->contents = (hblock_filter_contents){
        .first_field = "",
        .shape = {filter->kind == HBLOCK_CONTOUR ? HBLOCK_OUTPUT_UNSTRUCTURED : HBLOCK_OUTPUT_IMAGE,
                  .spacing = {1, 1, 1}, .direction = {1, [4] = 1, [8] = 1}}};
    const hblock_status status = choose_source(filter, reader, error);
    const bool has_source = status == HBLOCK_OK;
    const char *first =
        has_source ? arena_format(&filter->contents_memory, "%s",
                                  filter->view.catalog->fields.items[filter->first_field].name)
                   : NULL;
    filter->contents.first_field = first ? first : "";
    if (filter->view.catalog && !list_run(filter))
        error_set(&filter->bad_property, HBLOCK_ERROR_MEMORY, "out of memory");
    if (has_source && filter->view.catalog)
        measure(filter);
    return status;
}
