#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"
#include "store/hdf5/h5_scan.h"
#include "store/hdf5/h5_values.h"
#include "store/hdf5/h5_virtual.h"

#include <stdio.h>

#define MAX_WHOLE_VALUES (128 * MIB)

/* It may have grown: a running simulation appends along its time axis. */
static hblock_status check_unchanged(hid_t id, const node *now, const node *scanned,
                                     hblock_error *error)
{
    SCOPED_ID space = H5Dget_space(id);
    hsize_t most[H5S_MAX_RANK];
    if (H5Sget_simple_extent_dims(space, NULL, most) < 0)
        return H5_FAIL(error, "cannot tell the shape");
    bool same = now->axis_count == scanned->axis_count &&
                now->element.type == scanned->element.type &&
                now->element.parts == scanned->element.parts &&
                now->element.is_half == scanned->element.is_half;
    for (int d = 0; same && d < now->axis_count; d++)
        same = now->shape[d] == scanned->shape[d] ||
               (now->shape[d] > scanned->shape[d] && most[d] > (hsize_t)now->shape[d]);
    return same ? HBLOCK_OK
                : FAIL(error, HBLOCK_ERROR_FILE,
                       "its shape or type has changed since the file was opened; reload the file");
}

static hblock_status read_pipeline(h5_dataset *dataset, hblock_error *error)
{
    pipeline *filters = &dataset->filters;
    filters->count = H5Pget_nfilters(dataset->creation);
    if (filters->count < 0 || filters->count > MAX_FILTERS)
        return H5_FAIL(error, "cannot list the filters");
    for (int i = 0; i < filters->count; i++) {
        filter *stage = &filters->stages[i];
        size_t parameters = 1;
        unsigned flags;
        stage->id = H5Pget_filter2(dataset->creation, (unsigned)i, &flags, &parameters,
                                   &stage->parameter, sizeof stage->name - 1, stage->name, NULL);
        if (stage->id < 0)
            return H5_FAIL(error, "cannot list the filters");
    }
    return HBLOCK_OK;
}

static hblock_status read_storage(h5_dataset *dataset, hblock_error *error)
{
    dataset->creation = H5Dget_create_plist(dataset->id);
    dataset->layout = H5Pget_layout(dataset->creation);
    H5D_fill_value_t fill;
    if (dataset->layout < 0 || H5Pfill_value_defined(dataset->creation, &fill) < 0)
        return H5_FAIL(error, "cannot tell how the dataset is stored");
    dataset->has_fill = fill != H5D_FILL_VALUE_UNDEFINED;
    if (fill == H5D_FILL_VALUE_USER_DEFINED &&
        H5Pget_fill_value(dataset->creation, dataset->memory_type, dataset->fill) < 0)
        return H5_FAIL(error, "cannot read the fill value");

    memcpy(dataset->chunk, dataset->shape, sizeof dataset->chunk);
    if (dataset->layout != H5D_CHUNKED)
        return HBLOCK_OK;
    hsize_t chunk[MAX_DATASET_AXES];
    if (H5Pget_chunk(dataset->creation, MAX_DATASET_AXES, chunk) != dataset->axis_count)
        return H5_FAIL(error, "cannot tell the chunks' shape");
    double samples = 1;
    for (int d = 0; d < dataset->axis_count; d++) {
        dataset->chunk[d] = (int64_t)chunk[d];
        samples *= (double)chunk[d];
    }
    if (samples < 1 || samples > (double)MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "a chunk is said to hold %g samples", samples);
    return read_pipeline(dataset, error);
}

static hblock_status open_dataset(store *file, const node *scanned, h5_dataset *dataset,
                                  hblock_error *error)
{
    *dataset = (h5_dataset){.creation = H5I_INVALID_HID, .memory_type = H5I_INVALID_HID};
    dataset->id = H5Dopen2(((h5_file *)file)->id, scanned->path, H5P_DEFAULT);
    if (dataset->id < 0)
        return H5_FAIL(error, "cannot open the dataset; if the file has changed, reload it");
    node now = {0};
    TRY(h5_measure(dataset->id, &now, error));
    TRY(check_unchanged(dataset->id, &now, scanned, error));
    dataset->axis_count = now.axis_count;
    memcpy(dataset->shape, now.shape, sizeof now.shape);
    dataset->shape[now.axis_count] = now.element.parts;

    SCOPED_ID type = H5Dget_type(dataset->id);
    if (!h5_classify(type, &dataset->type) ||
        (dataset->memory_type = h5_memory_type(type, now.element)) < 0)
        return H5_FAIL(error, "cannot tell the type");
    return read_storage(dataset, error);
}

static void close_dataset(const h5_dataset *dataset)
{
    h5_release(&dataset->memory_type);
    h5_release(&dataset->creation);
    h5_release(&dataset->id);
}

hyperslab_memory h5_fill_memory(const h5_dataset *dataset, const hyperslab *part)
{
    hyperslab_memory fill = {.indices = *part, .data = (char *)dataset->fill};
    if (dataset->type.element.parts > 1) {
        fill.stride[dataset->axis_count] = (ptrdiff_t)element_bytes(dataset->type.element);
        fill.data += part->lo[dataset->axis_count] * fill.stride[dataset->axis_count];
    }
    return fill;
}

hblock_status h5_describe(store *file, const node *dataset, storage *stored, hblock_error *error)
{
    h5_dataset opened;
    const hblock_status status = open_dataset(file, dataset, &opened, error);
    for (int d = 0; status == HBLOCK_OK && d < opened.axis_count; d++)
        stored->chunk[d] =
            opened.layout == H5D_CHUNKED || d == opened.axis_count - 1 ? opened.chunk[d] : 1;
    stored->is_chunked = opened.layout == H5D_CHUNKED;
    for (int i = 0; status == HBLOCK_OK && i < opened.filters.count; i++) {
        const filter *stage = &opened.filters.stages[i];
        const compression *known = find_compression(stage->id);
        char number[24];
        snprintf(number, sizeof number, "filter %d", stage->id);
        storage_add_filter(stored, known ? known->name : stage->name[0] ? stage->name : number);
    }
    close_dataset(&opened);
    return status;
}

/* NULL if the direct path is safe. */
static const char *obstacle(const h5_file *file, const h5_dataset *dataset, const read_job *job)
{
    H5D_space_status_t space;
    if (job->options.reference_path)
        return "H5Dread was asked for";
    if (file->has_writer)
        return "a SWMR writer may move chunks";
    if (!dataset->type.is_plain)
        return "the type needs conversion";
    if (dataset->layout == H5D_CHUNKED && !dataset->has_fill)
        return "unwritten chunks have no defined value";
    if (dataset->layout == H5D_CHUNKED)
        return pipeline_is_known(&dataset->filters) ? NULL : "only HDF5 can undo the filters";
    if (dataset->layout != H5D_CONTIGUOUS || H5Pget_external_count(dataset->creation) != 0)
        return "the storage is compact, virtual or external";
    /* With a user block, H5Dget_offset gives unwritten data an address that looks good. */
    if (H5Dget_space_status(dataset->id, &space) < 0 || space != H5D_SPACE_STATUS_ALLOCATED)
        return "the dataset was never written";
    return NULL;
}

static hblock_status read_opened(const h5_file *file, const h5_dataset *dataset,
                                 const hyperslab_read *wanted, read_job *job, hblock_error *error)
{
    const char *reason = obstacle(file, dataset, job);
    if (!reason)
        return h5_read_direct(dataset, wanted, job, error);
    job_took_path(job, HBLOCK_PATH_LIBRARY, reason);
    if (dataset->layout == H5D_VIRTUAL)
        TRY(h5_check_sources(dataset->id, wanted, error));
    chunk_walk walk = {.wanted = wanted, .shape = dataset->chunk};
    while (chunk_walk_next(&walk)) {
        TRY(h5_read_reference(dataset, wanted, &walk.part, job, error));
        job->cost.chunks_decoded += dataset->filters.count > 0;
    }
    return HBLOCK_OK;
}

hblock_status h5_read(store *file, const node *dataset, const hyperslab_read *wanted, read_job *job,
                      hblock_error *error)
{
    h5_dataset opened;
    hblock_status status = open_dataset(file, dataset, &opened, error);
    if (status == HBLOCK_OK)
        status = read_opened((h5_file *)file, &opened, wanted, job, error);
    close_dataset(&opened);
    return status;
}

hblock_status h5_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error)
{
    SCOPED_ID id = H5Dopen2(((h5_file *)file)->id, dataset->path, H5P_DEFAULT);
    if (id < 0)
        return H5_FAIL(error, "cannot open the dataset");
    TRY(h5_check_sources(id, NULL, error));
    values->name = dataset->name;
    return h5_read_values(id, MAX_WHOLE_VALUES, memory, values, error);
}
