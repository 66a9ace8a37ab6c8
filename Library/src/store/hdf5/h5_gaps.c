#include "store/hdf5/h5_gaps.h"

#include "base/numbers.h"
#include "base/types.h"
#include "store/hdf5/h5_links.h"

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

static bool lacks_chunk(hid_t id, const int64_t origin[], bool has_filters)
{
    hsize_t size;
    if (H5Dget_chunk_storage_size(id, (const hsize_t *)origin, &size) < 0 || size == 0)
        return true;
    /* Without filters, HDF5 gives a size unseen. Asking for an address would walk the whole index.
     */
    char *bytes = has_filters ? NULL : malloc(size);
    const bool is_absent =
        bytes && h5_fetch_chunk(id, (const hsize_t *)origin, &(uint32_t){0}, bytes, size) < 0;
    free(bytes);
    return is_absent;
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

static bool has_gaps(hid_t id, hid_t creation, const node *dataset)
{
    const H5D_layout_t layout = H5Pget_layout(creation);
    return !has_chosen_fill(creation, dataset) &&
           (layout == H5D_CHUNKED ? lacks_chunks(id, creation, dataset)
                                  : layout == H5D_CONTIGUOUS && has_no_storage(id));
}

/* `more` is empty, or made of hyperslabs. */
static herr_t add_selection(hid_t all, hid_t more)
{
    return H5Sget_select_npoints(more) == 0  ? 0
           : H5Sget_select_npoints(all) == 0 ? H5Sselect_copy(all, more)
                                             : H5Smodify_select(all, H5S_SELECT_OR, more);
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

/* The scan has found that it may be opened. */
static hid_t open_source(hid_t id, hid_t creation, size_t mapping, h5_guard *guard)
{
    file_name holder_path = {""}, file = {""}, name = {""}, path;
    SCOPED_ID holder = H5Iget_file_id(id);
    if (H5Fget_name(holder, holder_path.text, PATH_MAX) < 0 ||
        H5Pget_virtual_filename(creation, mapping, file.text, PATH_MAX) < 0 ||
        H5Pget_virtual_dsetname(creation, mapping, name.text, PATH_MAX) < 0)
        return H5I_INVALID_HID;
    const bool is_own = strcmp(file.text, ".") == 0;
    if (!is_own && h5_find_named(guard, holder_path.text, file.text, "HDF5_VDS_PREFIX", &path,
                                 &guard->refusal) != HBLOCK_OK)
        return H5I_INVALID_HID;
    SCOPED_ID opening = H5Fget_access_plist(holder);
    SCOPED_ID other = is_own ? H5I_INVALID_HID : H5Fopen(path.text, H5F_ACC_RDONLY, opening);
    SCOPED_ID access = h5_guarded_access(guard);
    return H5Dopen2(is_own ? holder : other, name.text, access);
}

/* The part of a virtual dataset that is being looked into. */
typedef struct {
    hid_t id, creation;
    const node *scanned;
    const int64_t *shape;
    hsize_t start[MAX_DATASET_AXES], count[MAX_DATASET_AXES];
    bool is_rough; /* A source with any gap then counts as unwritten. */
} virtual_box;

/* Selects in `absent` the chunks that were never written, within the bounds of `needed`. */
static herr_t select_absent(hid_t source, hid_t creation, hid_t needed, hid_t absent)
{
    hyperslab_read all = {.axis_count = H5Sget_simple_extent_ndims(needed)};
    int64_t chunk[MAX_AXES];
    if (H5Pget_chunk(creation, MAX_DATASET_AXES, (hsize_t *)chunk) < 0 ||
        H5Sselect_none(absent) < 0 ||
        H5Sget_select_bounds(needed, (hsize_t *)all.indices.lo, (hsize_t *)all.indices.hi) < 0)
        return -1;
    for (int d = 0; d < all.axis_count; d++) {
        all.indices.hi[d]++;
        all.step[d] = 1;
    }
    for (chunk_walk walk = {.wanted = &all, .shape = chunk}; chunk_walk_next(&walk);) {
        hsize_t count[MAX_DATASET_AXES];
        for (int d = 0; d < all.axis_count; d++)
            count[d] = (hsize_t)(walk.part.hi[d] - walk.part.lo[d]);
        if (lacks_chunk(source, walk.origin, H5Pget_nfilters(creation) > 0) &&
            H5Sselect_hyperslab(absent, H5S_SELECT_OR, (hsize_t *)walk.part.lo, NULL, count, NULL) <
                0)
            return -1;
    }
    return 0;
}

/* Adds to `holes` what a mapping takes from unwritten parts of its source. */
static herr_t add_holes(const virtual_box *box, size_t mapping, hid_t mapped, hid_t holes)
{
    SCOPED_ID own = H5Scopy(mapped);
    if (H5Sselect_hyperslab(own, H5S_SELECT_AND, box->start, NULL, box->count, NULL) < 0)
        return -1;
    if (H5Sget_select_npoints(own) == 0)
        return 0;
    h5_guard guard = h5_guard_of(box->scanned);
    SCOPED_ID source = open_source(box->id, box->creation, mapping, &guard);
    SCOPED_ID creation = H5Dget_create_plist(source);
    node measured = {0};
    if (creation < 0 || h5_measure(source, &measured, &guard.refusal) != HBLOCK_OK ||
        measured.axis_count > MAX_DATASET_AXES || !has_gaps(source, creation, &measured))
        return 0;
    if (box->is_rough || H5Pget_layout(creation) != H5D_CHUNKED)
        return add_selection(holes, own);
    SCOPED_ID absent = H5Dget_space(source);
    SCOPED_ID taken = H5Pget_virtual_srcspace(box->creation, mapping);
    const bool takes_all = H5Sget_select_type(taken) == H5S_SEL_ALL;
    if (H5Sextent_copy(taken, absent) < 0 || (takes_all && H5Sselect_all(taken) < 0))
        return -1;
    SCOPED_ID needed = H5Sselect_project_intersection(mapped, taken, own);
    if (needed < 0 || select_absent(source, creation, needed, absent) < 0)
        return -1;
    SCOPED_ID found = H5Sselect_project_intersection(taken, mapped, absent);
    return found < 0 ? -1
                     : add_selection(holes, H5Sget_select_type(found) == H5S_SEL_ALL ? own : found);
}

/* Selects the box's gaps. Returns the number of their blocks, or -1. */
static hssize_t select_gaps(const virtual_box *box, hid_t gaps)
{
    size_t mappings;
    SCOPED_ID bare = H5Scopy(gaps);
    if (H5Pget_virtual_count(box->creation, &mappings) < 0 || H5Sselect_none(gaps) < 0 ||
        (has_chosen_fill(box->creation, box->scanned)
             ? H5Sselect_none(bare)
             : H5Sselect_hyperslab(bare, H5S_SELECT_SET, box->start, NULL, box->count, NULL)) < 0)
        return -1;
    for (size_t i = 0; i < mappings; i++) {
        SCOPED_ID mapped = H5Pget_virtual_vspace(box->creation, i);
        const bool has_end = H5Sget_select_npoints(mapped) > 0;
        if (mapped < 0 || (has_end && add_holes(box, i, mapped, gaps) < 0) ||
            (H5Sget_select_npoints(bare) > 0 && deselect(bare, mapped, box->shape) < 0))
            return -1;
    }
    if (add_selection(gaps, bare) < 0)
        return -1;
    return H5Sget_select_npoints(gaps) > 0 ? H5Sget_select_hyper_nblocks(gaps) : 0;
}

bool h5_integers_have_gaps(hid_t id, const node *dataset)
{
    if (dataset->raw.is_known || !dataset->element.parts || type_is_float(dataset->element.type) ||
        dataset->axis_count > MAX_DATASET_AXES || node_values(dataset) == 0)
        return false;
    SCOPED_ID creation = H5Dget_create_plist(id);
    if (H5Pget_layout(creation) != H5D_VIRTUAL)
        return has_gaps(id, creation, dataset);
    virtual_box all = {id, creation, dataset, dataset->shape, .is_rough = true};
    memcpy(all.count, dataset->shape, sizeof all.count);
    SCOPED_ID gaps = H5Dget_space(id);
    return select_gaps(&all, gaps) > 0;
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
    return lacks_chunk(dataset->id, origin, dataset->map.codecs.count > 0);
}

hblock_status h5_list_unmapped(const h5_dataset *dataset, const hyperslab_read *wanted,
                               hblock_error *error)
{
    const int axis_count = dataset->map.axis_count;
    virtual_box box = {dataset->id, dataset->creation, dataset->base.scanned,
                       .shape = dataset->shape};
    for (int d = 0; d < axis_count; d++) {
        box.start[d] = (hsize_t)stored_index(wanted, d, wanted->indices.lo[d]);
        box.count[d] =
            (hsize_t)stored_index(wanted, d, wanted->indices.hi[d] - 1) + 1 - box.start[d];
    }
    SCOPED_ID gaps = H5Dget_space(dataset->id);
    const hssize_t blocks = wanted->gaps ? select_gaps(&box, gaps) : 0;
    if (blocks < 0)
        return H5_FAIL(error, "cannot tell what the sources cover");
    for (hsize_t b = 0; b < (hsize_t)blocks; b++) {
        hsize_t corners[2 * MAX_DATASET_AXES];
        if (H5Sget_select_hyper_blocklist(gaps, b, 1, corners) < 0)
            return H5_FAIL(error, "cannot tell what the sources cover");
        int64_t origin[MAX_AXES] = {0}, shape[MAX_AXES];
        memcpy(shape, dataset->shape, sizeof shape);
        for (int d = 0; d < axis_count; d++) {
            origin[d] = (int64_t)corners[d];
            shape[d] = (int64_t)(corners[axis_count + d] + 1 - corners[d]);
        }
        const hyperslab part = hyperslab_within(wanted, origin, shape);
        if (hyperslab_volume(wanted, &part) > 0)
            TRY(map_add_gap(&(dataset_map){.has_chosen_fill = false}, wanted, &part, error));
    }
    return HBLOCK_OK;
}
