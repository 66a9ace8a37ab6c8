#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"

#include <stdlib.h>

#define BATCH_BYTES (8 * MIB)

/* HDF5 reports a missing filter as trouble with its plugin folder. */
static hblock_status explain_failure(const h5_dataset *dataset, hblock_error *error)
{
    h5_explain(error, HBLOCK_ERROR_FORMAT, "cannot read the values");
    for (int i = 0; i < dataset->map.codecs.count; i++) {
        const h5_filter *stage = &dataset->filters[i];
        if (H5Zfilter_avail(stage->id) <= 0)
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "it needs HDF5 filter %d (%s), which is not installed; add its plugin to "
                        "HDF5_PLUGIN_PATH",
                        stage->id, stage->name[0] ? stage->name : "unnamed");
    }
    return HBLOCK_ERROR_FORMAT;
}

static hblock_status read_batch(const h5_dataset *dataset, const hyperslab_read *wanted,
                                const hyperslab_memory *batch, hblock_error *error)
{
    /* With a fill time of "never", HDF5 leaves what was not written as it finds it. */
    hyperslab_read batch_alone = *wanted;
    batch_alone.targets = batch;
    batch_alone.target_count = 1;
    const hyperslab_memory fill = map_fill(&dataset->map, wanted, &batch->indices);
    hyperslab_scatter(&batch_alone, &fill, false, 0);

    hsize_t start[MAX_DATASET_AXES], step[MAX_DATASET_AXES], count[MAX_DATASET_AXES];
    for (int d = 0; d < dataset->map.axis_count; d++) {
        start[d] = (hsize_t)stored_index(wanted, d, batch->indices.lo[d]);
        step[d] = (hsize_t)wanted->step[d];
        count[d] = (hsize_t)(batch->indices.hi[d] - batch->indices.lo[d]);
    }
    SCOPED_ID in_file = H5Dget_space(dataset->id);
    SCOPED_ID in_memory = H5Screate_simple(dataset->map.axis_count, count, NULL);
    if (in_memory < 0 || H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, step, count, NULL) < 0)
        return H5_FAIL(error, "cannot select the values");
    if (H5Dread(dataset->id, dataset->memory_type, in_memory, in_file, H5P_DEFAULT, batch->data) <
        0)
        return explain_failure(dataset, error);
    return HBLOCK_OK;
}

static hblock_status add_if_gap(const h5_dataset *dataset, const hyperslab_read *wanted,
                                const hyperslab *part, hblock_error *error)
{
    dataset_map map;
    TRY(h5_map_of(dataset, &map, error));
    int64_t origin[MAX_AXES] = {0};
    for (int d = 0; d < map.axis_count; d++)
        origin[d] = stored_index(wanted, d, part->lo[d]) / map.chunk[d] * map.chunk[d];
    const htri_t is_gap = map.has_chosen_fill ? 0 : h5_is_unwritten(dataset, origin);
    if (is_gap < 0)
        return H5_FAIL(error, "cannot tell whether the values were written");
    return is_gap ? map_add_gap(&map, wanted, part, error) : HBLOCK_OK;
}

hblock_status h5_read_reference(const h5_dataset *dataset, const hyperslab_read *wanted,
                                const hyperslab *part, read_job *job, hblock_error *error)
{
    /* H5Dread gives all the parts of a value, whichever are wanted. */
    hyperslab whole_values = *part;
    if (wanted->axis_count > dataset->map.axis_count) {
        whole_values.lo[dataset->map.axis_count] = 0;
        whole_values.hi[dataset->map.axis_count] = dataset->shape[dataset->map.axis_count];
    }
    const int64_t element = (int64_t)wanted->element,
                  volume = hyperslab_volume(wanted, &whole_values);
    /* An encoded chunk is one batch, or it would be decoded for each. */
    const int64_t samples =
        dataset->map.codecs.count ? volume : min64(volume, BATCH_BYTES / element);
    char *scratch = malloc((size_t)(samples * element));
    hblock_status status = scratch ? HBLOCK_OK : FAIL_MEMORY(error);
    batching batches = batching_by_volume(wanted, &whole_values, samples);
    while (status == HBLOCK_OK && batching_next(&batches)) {
        const double started = seconds_now();
        const hyperslab_memory batch = hyperslab_memory_dense(wanted, &batches.batch, scratch);
        status = read_batch(dataset, wanted, &batch, error);
        if (status == HBLOCK_OK)
            hyperslab_scatter(wanted, &batch, false, 0);
        job->cost.read_seconds += seconds_now() - started;
        job->cost.bytes_read += hyperslab_volume(wanted, &batches.batch) * element;
        job_advance(job, hyperslab_volume(wanted, &batches.batch));
    }
    /* Asking costs time, and any value but the fill value shows that the chunk was written. */
    if (status == HBLOCK_OK && wanted->gaps &&
        memcmp(scratch, dataset->map.fill, wanted->element) == 0)
        status = add_if_gap(dataset, wanted, part, error);
    free(scratch);
    return status;
}
