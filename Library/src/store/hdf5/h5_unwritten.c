#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"

#include <stdlib.h>

/* netCDF gives HDF5 a fill value of its own, and states the writer's in an attribute. */
htri_t h5_has_chosen_fill(hid_t creation, const node *dataset)
{
    const node *root = dataset;
    while (root->parent)
        root = root->parent;
    H5D_fill_value_t fill;
    if (H5Pfill_value_defined(creation, &fill) < 0)
        return -1;
    return fill == H5D_FILL_VALUE_USER_DEFINED &&
           (node_attribute(dataset, "_FillValue") || !node_attribute(root, "_NCProperties") ||
            !node_attribute(dataset, "DIMENSION_LIST"));
}

static htri_t has_no_storage(hid_t id)
{
    H5D_space_status_t space;
    return H5Dget_space_status(id, &space) < 0 ? -1 : space == H5D_SPACE_STATUS_NOT_ALLOCATED;
}

static htri_t lacks_chunks(hid_t id, hid_t creation, const node *dataset)
{
    SCOPED_ID space = H5Dget_space(id);
    hsize_t chunk[MAX_DATASET_AXES], stored;
    if (H5Pget_chunk(creation, MAX_DATASET_AXES, chunk) != dataset->axis_count ||
        H5Dget_num_chunks(id, space, &stored) < 0)
        return -1;
    double needed = 1;
    for (int d = 0; d < dataset->axis_count; d++)
        needed *= (double)ceil_div(dataset->shape[d], max64((int64_t)chunk[d], 1));
    return (double)stored < needed;
}

htri_t h5_has_gaps(hid_t id, hid_t creation, const node *dataset)
{
    const H5D_layout_t layout = H5Pget_layout(creation);
    const htri_t has_fill = h5_has_chosen_fill(creation, dataset);
    if (layout < 0 || has_fill < 0)
        return -1;
    return has_fill                   ? 0
           : layout == H5D_CHUNKED    ? lacks_chunks(id, creation, dataset)
           : layout == H5D_CONTIGUOUS ? has_no_storage(id)
                                      : 0;
}

herr_t h5_fetch_chunk(hid_t dataset, const hsize_t offset[], uint32_t *skipped, char *bytes,
                      size_t size)
{
#if H5_VERS_MAJOR >= 2
    size_t needed = size; /* Given too little room, this succeeds without reading. */
    return H5Dread_chunk2(dataset, H5P_DEFAULT, offset, skipped, bytes, &needed) < 0 ||
                   needed != size
               ? -1
               : 0;
#else
    (void)size;
    return H5Dread_chunk(dataset, H5P_DEFAULT, offset, skipped, bytes);
#endif
}

static htri_t seems_absent(hid_t id, const hsize_t offset[], bool has_filters)
{
    hsize_t size = 0; /* From 1.14 on, it is not set if the dataset has no chunk at all. */
    if (H5Dget_chunk_storage_size(id, offset, &size) < 0 || size == 0)
        return true;
    if (has_filters)
        return false;
    /* Without filters, HDF5 gives a size unseen. Asking for an address walks the whole index. */
    char *bytes = malloc(size);
    const htri_t is_absent =
        bytes ? h5_fetch_chunk(id, offset, &(uint32_t){0}, bytes, size) < 0 : -1;
    free(bytes);
    return is_absent;
}

/* HDF5 tells of an absent chunk by failing, and a failure that passes must not look like one. */
htri_t h5_lacks_chunk(hid_t id, const int64_t origin[], bool has_filters)
{
    const htri_t at_first = seems_absent(id, (const hsize_t *)origin, has_filters);
    return at_first > 0 ? seems_absent(id, (const hsize_t *)origin, has_filters) : at_first;
}

htri_t h5_is_unwritten(const h5_dataset *dataset, const int64_t origin[])
{
    if (dataset->layout != H5D_CHUNKED)
        return dataset->layout == H5D_CONTIGUOUS ? has_no_storage(dataset->id) : 0;
    /* A writer in this process may hold a chunk that has no place in the file yet. */
    if (((const h5_file *)dataset->base.file)->has_writer)
        H5Dflush(dataset->id);
    return h5_lacks_chunk(dataset->id, origin, dataset->map.codecs.count > 0);
}

hblock_status h5_map_of(const h5_dataset *dataset, dataset_map *map, hblock_error *error)
{
    const htri_t has_fill = h5_has_chosen_fill(dataset->creation, dataset->base.scanned);
    *map = dataset->map;
    map->has_chosen_fill = has_fill > 0;
    return has_fill < 0 ? H5_FAIL(error, "cannot read the fill value") : HBLOCK_OK;
}
