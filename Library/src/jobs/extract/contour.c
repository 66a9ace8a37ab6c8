#include "jobs/extract/contour/job.h"

#include "base/text.h"

static hblock_status check(const extract_source *from, const contour_request *request,
                           hblock_error *error)
{
    const selected_mesh *selected = from->selected;
    const hierarchy *levels = selected->whole->levels;
    const char *path = from->shared->view->catalog->source.files->path, *problem = NULL;
    for (size_t i = 0; i < request->count; i++)
        if (!isfinite(request->values[i]))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "Isosurfaces must be finite, but one is %g",
                        request->values[i]);
    for (size_t i = 0; i < from->field_count; i++)
        TRY(check_readable(&from->fields[i].sampled, error));
    if (levels && (levels->has_points || selected->whole->geometry->curve))
        problem = "has levels of points, so choose a Level, or";
    for (int a = 0; a < 3; a++)
        if (selected->points.axes[a].count < 2)
            problem = "is flat, so";
    if (selected->whole->loose)
        problem = "has blocks that do not join, so";
    if (from->fields->sampled.at.stored->component_count != 1)
        problem = "has several components, so";
    return problem ? FAIL(error, HBLOCK_ERROR_ARGUMENT,
                          "%s: %s %s load it and use ParaView's filter Contour", path,
                          from->fields->sampled.name, problem)
                   : HBLOCK_OK;
}

/* Gives the bytes of a point's record. */
static size_t shape_arrays(const extract_source *from, bool has_normals, extract *made)
{
    size_t bytes = sizeof(float[3]) * (1 + has_normals);
    made->shape.kind = HBLOCK_OUTPUT_UNSTRUCTURED;
    made->shape.array_count = (int)from->field_count;
    for (size_t i = 0; i < from->field_count; i++) {
        hblock_output_array *array = &made->arrays[i];
        array->on_cells = false;
        array->type = output_type(from->fields[i].sampled.at.stored->type);
        bytes += i ? (size_t)array->components * hblock_type_size(array->type) : 0;
    }
    if (has_normals)
        made->arrays[made->shape.array_count++] = (hblock_output_array){
            "Normals", .type = HBLOCK_FLOAT32, .components = 3, .role = HBLOCK_ROLE_NORMALS};
    return bytes;
}

static hblock_status run(contour_job *job, const extract_source *from, extract *made,
                         hblock_error *error)
{
    const bool is_refined = job->selected->whole->levels;
    if (is_refined && has_curve(job))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "this contour does not follow terrain across levels. Choose a Level, or use "
                    "ParaView's Contour");
    TRY(list_channels(job, from, error));
    for (int a = 0; a < 3; a++) /* A curve's positions do not repeat, as its values do. */
        job->wraps[a] = job->selected->wraps[a] && !is_refined && !has_curve(job);
    bool has_memory = true;
    if (job->on_cells && memcmp(job->wraps, job->selected->wraps, sizeof job->wraps) != 0)
        has_memory = texts_add(&made->memory, &made->notes,
                               "The contour repeats the cells on each side of a periodic seam, so "
                               "it may have a step there.");
    TRY(agree(job->shared->comm, has_memory ? HBLOCK_OK : FAIL_MEMORY(error), error));
    make_cases(job->cases);
    TRY(is_refined ? contour_refined(job, error) : contour_uniform(job, error));
    return agree(job->shared->comm, weld_parts(job, made, error), error);
}

hblock_status contour_read(const extract_source *from, const contour_request *request,
                           brick_ranges *kept, extract *made, hblock_error *error)
{
    uint64_t hash = hash_number(request->has_normals, (int64_t)from->field_count);
    for (size_t i = 0; i < request->count; i++)
        hash = hash_real(hash, request->values[i]);
    TRY(reading_agree(from->shared, check(from, request, error), hash, error));
    contour_job job = {from->shared,
                       from->selected,
                       request,
                       .on_cells = from->fields->on_cells,
                       .record_bytes = shape_arrays(from, request->has_normals, made),
                       .kept = kept};
    const hblock_status status = run(&job, from, made, error);
    dismiss_workers(&job);
    arena_free(&job.memory);
    return status;
}
