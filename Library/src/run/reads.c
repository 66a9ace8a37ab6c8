/* The public calls that read from a run. Each is one reading. */
#include "run/run.h"

#include <inttypes.h>

hblock_status hblock_read(const hblock_comm *comm, const hblock_file *file, int step,
                          const char *name, const hblock_layout *layout,
                          const hblock_ghosts *ghosts, void *const blocks[],
                          const hblock_read_options *options, hblock_cost *cost,
                          hblock_error *error)
{
    reading shared = run_reading(file, comm, options);
    const hblock_status status =
        read_array(&shared, step, name, NULL, layout, ghosts, blocks, error);
    reading_end(&shared);
    if (cost)
        *cost = shared.job.cost;
    return status;
}

hblock_status hblock_read_as(const hblock_comm *comm, const hblock_file *file, int step,
                             const char *name, hblock_type type, const hblock_layout *layout,
                             const hblock_ghosts *ghosts, void *const blocks[],
                             const hblock_read_options *options, hblock_error *error)
{
    reading shared = run_reading(file, comm, options);
    const hblock_status status =
        read_array(&shared, step, name, &type, layout, ghosts, blocks, error);
    reading_end(&shared);
    return status;
}

static hblock_status narrow(sampled_field *field, const hblock_slice *slice, hblock_error *error)
{
    for (int a = 0; a < 3; a++) {
        axis_sampling *axis = &field->samples.axes[a];
        const int64_t size = axis->count, first = slice->first[a], count = slice->count[a];
        const int64_t stride = count > 1 && slice->stride[a] ? slice->stride[a] : 1;
        if (first < 0 || count < 0 || stride < 0 ||
            (count > 0 && (first >= size || count - 1 > (size - 1 - first) / stride)))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: on %c, the slice lies outside the %" PRId64 " samples of %s",
                        field->file->path, axis_letter(a), size, field->name);
        *axis = (axis_sampling){axis->first + (count ? first : 0) * axis->step, axis->step * stride,
                                count, axis->period};
    }
    return HBLOCK_OK;
}

hblock_status hblock_read_slice(const hblock_file *file, int step, const char *name,
                                const hblock_slice *slice, void *values,
                                const hblock_read_options *options, hblock_error *error)
{
    sampled_field field;
    TRY(view_field(&file->view, step, name, &field, error));
    TRY(check_readable(&field, error));
    TRY(narrow(&field, slice, error));
    box_memory place = box_memory_dense(all_samples(&field.samples), values, sample_bytes(&field));
    if (hblock_box_volume(place.box) == 0)
        return HBLOCK_OK;
    reading shared = run_reading(file, NULL, options);
    shared.job.samples_wanted = value_count(&field);
    const hblock_status status = reading_fill(&shared, &field, place.box, &place, 1, error);
    reading_end(&shared);
    return status;
}

hblock_status hblock_read_block(const hblock_file *file, int step, const char *name, int64_t block,
                                void *values, hblock_error *error)
{
    reading shared = run_reading(file, NULL, NULL);
    const hblock_status status = read_local_block(&shared, step, name, block, values, error);
    reading_end(&shared);
    return status;
}

hblock_status hblock_file_storage(const hblock_file *file, int array, int step,
                                  hblock_storage *stored, hblock_error *error)
{
    hblock_array_info info;
    if (!hblock_file_array(file, array, -1, &info))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "there is no array %d", array);
    sampled_field field;
    TRY(view_field(&file->view, step, info.name, &field, error));
    TRY(check_readable(&field, error));
    *stored = (hblock_storage){0};
    const block_list *blocks = first_stored_blocks(field.at.stored);
    if (!blocks)
        return HBLOCK_OK;
    const stored_block *first = blocks->items;
    open_files files = {0};
    storage found;
    const hblock_status status =
        describe_dataset(&files, (stored_dataset){first->file, first->dataset}, &found, error);
    open_files_close(&files);
    TRY(status);
    memcpy(stored->filters, found.filters, sizeof stored->filters);
    for (int a = 0; found.is_chunked && a < 3; a++) {
        const char *at = strchr(first->form->axes, axis_letter(a));
        stored->chunk[a] = at ? found.chunk[at - first->form->axes] : 1;
    }
    return HBLOCK_OK;
}
