#include "store/hdf5/h5_gaps.h"

#include "base/numbers.h"
#include "base/types.h"

#include <stdlib.h>

/* netCDF gives HDF5 a fill value of its own, and states the writer's in an attribute. */
static bool has_chosen_fill(hid_t creation, const node *dataset)
{
    const node *root = dataset;
    while (root->parent)
        root = root->parent;
    H5D_fill_value_t fill;
    return H5Pfill_value_defined(creation, &fill) >= 0 && fill == H5D_FILL_VALUE_USER_DEFINED &&
           (node_attribute(dataset, "_FillValue") || !node_attribute(root, "_NCProperties") ||
            !node_attribute(dataset, "DIMENSION_LIST"));
}

static bool has_no_storage(hid_t id)
{
    H5D_space_status_t space;
    return H5Dget_space_status(id, &space) >= 0 && space == H5D_SPACE_STATUS_NOT_ALLOCATED;
}

static bool lacks_chunks(hid_t id, hid_t creation, const node *dataset)
{
    SCOPED_ID space = H5Dget_space(id);
    hsize_t chunk[MAX_DATASET_AXES], stored;
    if (H5Pget_chunk(creation, MAX_DATASET_AXES, chunk) != dataset->axis_count ||
        H5Dget_num_chunks(id, space, &stored) < 0)
        return false;
    double needed = 1;
    for (int d = 0; d < dataset->axis_count; d++)
        needed *= (double)ceil_div(dataset->shape[d], max64((int64_t)chunk[d], 1));
    return (double)stored < needed;
}

/* Takes a mapping out of what is `left`. One without an end is cut off at the dataset's. */
static herr_t deselect(hid_t left, hid_t mapped, const int64_t shape[])
{
    hsize_t start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK], block[H5S_MAX_RANK];
    if (H5Sget_select_type(mapped) != H5S_SEL_HYPERSLABS)
        return H5Sget_select_type(mapped) == H5S_SEL_ALL ? H5Sselect_none(left) : 0;
    if (H5Sis_regular_hyperslab(mapped) <= 0)
        return H5Smodify_select(left, H5S_SELECT_NOTB, mapped);
    if (H5Sget_regular_hyperslab(mapped, start, stride, count, block) < 0)
        return -1;
    for (int d = H5Sget_simple_extent_ndims(left) - 1; d >= 0; d--) {
        if (count[d] == H5S_UNLIMITED)
            count[d] = (hsize_t)shape[d] / (stride[d] ? stride[d] : 1) + 1;
        if (block[d] == H5S_UNLIMITED)
            block[d] = (hsize_t)shape[d];
    }
    return H5Sselect_hyperslab(left, H5S_SELECT_NOTB, start, stride, count, block);
}

/* Selects in `left` what no mapping covers of a box. Gives its blocks' count, or -1. */
static hssize_t select_unmapped(hid_t left, hid_t creation, const int64_t shape[],
                                const hsize_t start[], const hsize_t count[])
{
    size_t mappings;
    if (H5Pget_virtual_count(creation, &mappings) < 0 ||
        H5Sselect_hyperslab(left, H5S_SELECT_SET, start, NULL, count, NULL) < 0)
        return -1;
    for (size_t i = 0; i < mappings && H5Sget_select_npoints(left) > 0; i++) {
        SCOPED_ID mapped = H5Pget_virtual_vspace(creation, i);
        if (mapped < 0 || deselect(left, mapped, shape) < 0)
            return -1;
    }
    return H5Sget_select_npoints(left) > 0 ? H5Sget_select_hyper_nblocks(left) : 0;
}

static bool lacks_sources(hid_t id, hid_t creation, const node *dataset)
{
    SCOPED_ID left = H5Dget_space(id);
    const hsize_t start[MAX_DATASET_AXES] = {0};
    return select_unmapped(left, creation, dataset->shape, start, (const hsize_t *)dataset->shape) >
           0;
}

bool h5_integers_have_gaps(hid_t id, const node *dataset)
{
    if (dataset->raw.is_known || !dataset->element.parts || type_is_float(dataset->element.type) ||
        dataset->axis_count > MAX_DATASET_AXES || node_values(dataset) == 0)
        return false;
    SCOPED_ID creation = H5Dget_create_plist(id);
    const H5D_layout_t layout = H5Pget_layout(creation);
    return !has_chosen_fill(creation, dataset) &&
           (layout == H5D_CHUNKED   ? lacks_chunks(id, creation, dataset)
            : layout == H5D_VIRTUAL ? lacks_sources(id, creation, dataset)
                                    : has_no_storage(id));
}

dataset_map h5_map_of(const h5_dataset *dataset)
{
    dataset_map map = dataset->map;
    map.has_chosen_fill = has_chosen_fill(dataset->creation, dataset->base.scanned);
    return map;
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

bool h5_is_unwritten(const h5_dataset *dataset, const int64_t origin[])
{
    if (dataset->layout != H5D_CHUNKED)
        return dataset->layout == H5D_CONTIGUOUS && has_no_storage(dataset->id);
    /* A writer in this process may hold a chunk that has no place in the file yet. */
    if (((const h5_file *)dataset->base.file)->has_writer)
        H5Dflush(dataset->id);
    hsize_t size;
    if (H5Dget_chunk_storage_size(dataset->id, (const hsize_t *)origin, &size) < 0 || size == 0)
        return true;
    /* Without filters, HDF5 gives a size unseen. Asking for an address would walk the whole index.
     */
    char *bytes = dataset->map.codecs.count ? NULL : malloc(size);
    const bool is_absent = bytes && h5_fetch_chunk(dataset->id, (const hsize_t *)origin,
                                                   &(uint32_t){0}, bytes, size) < 0;
    free(bytes);
    return is_absent;
}

hblock_status h5_list_unmapped(const h5_dataset *dataset, const hyperslab_read *wanted,
                               hblock_error *error)
{
    const dataset_map map = h5_map_of(dataset);
    if (!wanted->gaps || map.has_chosen_fill)
        return HBLOCK_OK;
    const int axis_count = map.axis_count;
    hsize_t start[MAX_DATASET_AXES], count[MAX_DATASET_AXES], corners[2 * MAX_DATASET_AXES];
    for (int d = 0; d < axis_count; d++) {
        start[d] = (hsize_t)stored_index(wanted, d, wanted->indices.lo[d]);
        count[d] = (hsize_t)stored_index(wanted, d, wanted->indices.hi[d] - 1) + 1 - start[d];
    }
    SCOPED_ID left = H5Dget_space(dataset->id);
    const hssize_t blocks = select_unmapped(left, dataset->creation, dataset->shape, start, count);
    if (blocks < 0)
        return H5_FAIL(error, "cannot tell what the sources cover");
    for (hsize_t b = 0; b < (hsize_t)blocks; b++) {
        if (H5Sget_select_hyper_blocklist(left, b, 1, corners) < 0)
            return H5_FAIL(error, "cannot tell what the sources cover");
        int64_t origin[MAX_AXES] = {0}, shape[MAX_AXES];
        memcpy(shape, dataset->shape, sizeof shape);
        for (int d = 0; d < axis_count; d++) {
            origin[d] = (int64_t)corners[d];
            shape[d] = (int64_t)(corners[axis_count + d] + 1 - corners[d]);
        }
        const hyperslab part = hyperslab_within(wanted, origin, shape);
        if (hyperslab_volume(wanted, &part) > 0)
            TRY(map_add_gap(&map, wanted, &part, error));
    }
    return HBLOCK_OK;
}
