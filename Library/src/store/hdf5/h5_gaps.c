#include "store/hdf5/h5_dataset.h"

#include "base/types.h"
#include "store/hdf5/h5_links.h"

/* The part of a virtual dataset that is being looked into. */
typedef struct {
    hid_t id, creation;
    const node *scanned;
    const int64_t *shape;
    hsize_t start[MAX_DATASET_AXES], count[MAX_DATASET_AXES];
    bool is_rough; /* A source with any gap then counts as unwritten. */
    bool has_failed;
} virtual_box;

/* Every answer of HDF5 goes through this, and nothing is used if one was a failure. */
static int64_t heed(virtual_box *box, int64_t answer)
{
    box->has_failed |= answer < 0;
    return answer;
}

static bool is_empty(virtual_box *box, hid_t selection)
{
    return heed(box, H5Sget_select_npoints(selection)) <= 0;
}

static bool is_all(virtual_box *box, hid_t selection)
{
    return heed(box, H5Sget_select_type(selection)) == H5S_SEL_ALL;
}

/* `more` is empty, or made of hyperslabs. */
static void add_selection(virtual_box *box, hid_t all, hid_t more)
{
    if (!is_empty(box, more))
        heed(box, is_empty(box, all) ? H5Sselect_copy(all, more)
                                     : H5Smodify_select(all, H5S_SELECT_OR, more));
}

/* If a mapping has no end, cuts it off at the dataset's, and returns true. */
static bool cut_off(virtual_box *box, hid_t mapped)
{
    hsize_t start[H5S_MAX_RANK], stride[H5S_MAX_RANK], count[H5S_MAX_RANK], block[H5S_MAX_RANK];
    if (heed(box, H5Sget_select_type(mapped)) != H5S_SEL_HYPERSLABS ||
        heed(box, H5Sis_regular_hyperslab(mapped)) <= 0 ||
        heed(box, H5Sget_regular_hyperslab(mapped, start, stride, count, block)) < 0)
        return false;
    for (int d = 0; d < box->scanned->axis_count; d++) {
        if (count[d] == H5S_UNLIMITED)
            count[d] = (hsize_t)box->shape[d] / (stride[d] ? stride[d] : 1) + 1;
        else if (block[d] == H5S_UNLIMITED)
            block[d] = (hsize_t)box->shape[d];
        else
            continue;
        heed(box, H5Sselect_hyperslab(mapped, H5S_SELECT_SET, start, stride, count, block));
        return true;
    }
    return false;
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

/* Selects in `absent` the chunks that were never written, within the bounds of `needed`. */
static void select_absent(virtual_box *box, hid_t source, hid_t creation, hid_t needed,
                          hid_t absent)
{
    hyperslab_read all = {0};
    int64_t chunk[MAX_AXES];
    all.axis_count = (int)heed(box, H5Pget_chunk(creation, MAX_DATASET_AXES, (hsize_t *)chunk));
    const bool has_filters = heed(box, H5Pget_nfilters(creation)) > 0;
    heed(box, H5Sselect_none(absent));
    heed(box, H5Sget_select_bounds(needed, (hsize_t *)all.indices.lo, (hsize_t *)all.indices.hi));
    for (int d = 0; d < all.axis_count; d++) {
        all.indices.hi[d]++;
        all.step[d] = 1;
    }
    for (chunk_walk walk = {.wanted = &all, .shape = chunk};
         !box->has_failed && chunk_walk_next(&walk);) {
        hsize_t count[MAX_DATASET_AXES];
        for (int d = 0; d < all.axis_count; d++)
            count[d] = (hsize_t)(walk.part.hi[d] - walk.part.lo[d]);
        if (heed(box, h5_lacks_chunk(source, walk.origin, has_filters)) > 0)
            heed(box, H5Sselect_hyperslab(absent, H5S_SELECT_OR, (hsize_t *)walk.part.lo, NULL,
                                          count, NULL));
    }
}

/* Adds to `holes` what a mapping takes from unwritten parts of its source. */
static void add_holes(virtual_box *box, size_t mapping, hid_t mapped, hid_t holes)
{
    SCOPED_ID own = H5Scopy(mapped);
    heed(box, H5Sselect_hyperslab(own, H5S_SELECT_AND, box->start, NULL, box->count, NULL));
    if (is_empty(box, own))
        return;
    h5_guard guard = h5_guard_of(box->scanned);
    SCOPED_ID source = open_source(box->id, box->creation, mapping, &guard);
    if (source < 0 && box->is_rough) /* It is an error only to read from it. */
        return;
    SCOPED_ID creation = H5Dget_create_plist(source);
    node measured = {0};
    box->has_failed |= h5_measure(source, &measured, &guard.refusal) != HBLOCK_OK;
    if (box->has_failed || measured.axis_count > MAX_DATASET_AXES ||
        heed(box, h5_has_gaps(source, creation, &measured)) <= 0)
        return;
    if (box->is_rough || heed(box, H5Pget_layout(creation)) != H5D_CHUNKED) {
        add_selection(box, holes, own);
        return;
    }
    SCOPED_ID absent = H5Dget_space(source);
    SCOPED_ID taken = H5Pget_virtual_srcspace(box->creation, mapping);
    heed(box, H5Sextent_copy(taken, absent));
    if (is_all(box, taken)) /* It counts its samples anew. */
        heed(box, H5Sselect_all(taken));
    SCOPED_ID needed = H5Sselect_project_intersection(mapped, taken, own);
    select_absent(box, source, creation, needed, absent);
    SCOPED_ID found = H5Sselect_project_intersection(taken, mapped, absent);
    add_selection(box, holes, is_all(box, found) ? own : found);
}

/* Selects the box's gaps, and returns the number of their blocks. */
static int64_t select_gaps(virtual_box *box, hid_t gaps)
{
    size_t mappings = 0;
    heed(box, H5Pget_virtual_count(box->creation, &mappings));
    heed(box, H5Sselect_none(gaps));
    SCOPED_ID bare = H5Scopy(gaps);
    if (!heed(box, h5_has_chosen_fill(box->creation, box->scanned)))
        heed(box, H5Sselect_hyperslab(bare, H5S_SELECT_SET, box->start, NULL, box->count, NULL));
    for (size_t i = 0; i < mappings && !box->has_failed; i++) {
        SCOPED_ID mapped = H5Pget_virtual_vspace(box->creation, i);
        if (!cut_off(box, mapped) && !is_empty(box, mapped))
            add_holes(box, i, mapped, gaps);
        if (!is_empty(box, bare) && !is_empty(box, mapped))
            heed(box, is_all(box, mapped) ? H5Sselect_none(bare)
                                          : H5Smodify_select(bare, H5S_SELECT_NOTB, mapped));
    }
    add_selection(box, gaps, bare);
    return is_empty(box, gaps) ? 0 : heed(box, H5Sget_select_hyper_nblocks(gaps));
}

/* A wrong answer here gives no wrong value: the read finds the gaps, or fails. */
bool h5_integers_have_gaps(hid_t id, const node *dataset)
{
    if (dataset->raw.is_known || !dataset->element.parts || type_is_float(dataset->element.type) ||
        dataset->axis_count > MAX_DATASET_AXES || node_values(dataset) == 0)
        return false;
    SCOPED_ID creation = H5Dget_create_plist(id);
    if (H5Pget_layout(creation) != H5D_VIRTUAL)
        return h5_has_gaps(id, creation, dataset) > 0;
    virtual_box all = {id, creation, dataset, dataset->shape, .is_rough = true};
    memcpy(all.count, dataset->shape, sizeof all.count);
    SCOPED_ID gaps = H5Dget_space(id);
    return select_gaps(&all, gaps) > 0;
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
    const int64_t blocks = wanted->gaps ? select_gaps(&box, gaps) : 0;
    if (box.has_failed)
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
