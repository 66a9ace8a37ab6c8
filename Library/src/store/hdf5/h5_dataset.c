#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"
#include "store/hdf5/h5_links.h"

#include <stdio.h>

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

/* Our own decoders check a chunk's length. HDF5 would read past the end of one that is shorter than
 * its shape says. */
static hblock_status check_chunk_shape(const h5_dataset *dataset, hblock_error *error)
{
    if (dataset->type.is_plain && codecs_are_known(&dataset->map.codecs))
        return HBLOCK_OK;
    SCOPED_ID space = H5Dget_space(dataset->id);
    hsize_t most[H5S_MAX_RANK];
    if (H5Sget_simple_extent_dims(space, NULL, most) < 0)
        return H5_FAIL(error, "cannot tell the shape");
    for (int d = 0; d < dataset->map.axis_count; d++)
        if ((hsize_t)dataset->map.chunk[d] > most[d])
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "its metadata is damaged: a chunk is larger than the dataset can become");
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
        H5Pget_fill_value(dataset->creation, dataset->memory_type, dataset->map.fill) < 0)
        return H5_FAIL(error, "cannot read the fill value");

    memcpy(dataset->map.chunk, dataset->shape, sizeof dataset->map.chunk);
    dataset->map.is_chunked = dataset->layout == H5D_CHUNKED;
    if (!dataset->map.is_chunked)
        return HBLOCK_OK;
    hsize_t chunk[MAX_DATASET_AXES];
    if (H5Pget_chunk(dataset->creation, MAX_DATASET_AXES, chunk) != dataset->map.axis_count)
        return H5_FAIL(error, "cannot tell the chunks' shape");
    double samples = 1;
    for (int d = 0; d < dataset->map.axis_count; d++) {
        dataset->map.chunk[d] = (int64_t)chunk[d];
        samples *= (double)chunk[d];
    }
    if (samples < 1 || samples > (double)MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "a chunk is said to hold %g samples", samples);
    TRY(h5_read_filters(dataset->creation, dataset->filters, &dataset->map.codecs, error));
    return check_chunk_shape(dataset, error);
}

hblock_status h5_open_dataset(store_dataset *opened, hblock_error *error)
{
    SCOPED_SILENCE;
    h5_dataset *dataset = (h5_dataset *)opened;
    const node *scanned = opened->scanned;
    dataset->creation = dataset->memory_type = H5I_INVALID_HID;
    TRY(h5_open_guarded(((h5_file *)opened->file)->id, scanned, &dataset->id, error));
    node now = {0};
    TRY(h5_measure(dataset->id, &now, error));
    TRY(check_unchanged(dataset->id, &now, scanned, error));
    dataset->map.axis_count = now.axis_count;
    memcpy(dataset->shape, now.shape, sizeof now.shape);
    dataset->shape[now.axis_count] = now.element.parts;

    SCOPED_ID type = H5Dget_type(dataset->id);
    if (!h5_classify(type, &dataset->type) ||
        (dataset->memory_type = h5_memory_type(type, now.element)) < 0)
        return H5_FAIL(error, "cannot tell the type");
    dataset->map.is_swapped = dataset->type.is_swapped;
    return read_storage(dataset, error);
}

void h5_close_dataset(store_dataset *opened)
{
    SCOPED_SILENCE;
    const h5_dataset *dataset = (h5_dataset *)opened;
    h5_release(&dataset->memory_type);
    h5_release(&dataset->creation);
    h5_release(&dataset->id);
}

hblock_status h5_describe(store_dataset *opened, storage *stored, hblock_error *error)
{
    (void)error;
    const h5_dataset *dataset = (h5_dataset *)opened;
    const dataset_map *map = &dataset->map;
    stored->is_chunked = map->is_chunked;
    for (int d = 0; d < map->axis_count; d++)
        stored->chunk[d] = map->is_chunked || d == map->axis_count - 1 ? map->chunk[d] : 1;
    for (int i = 0; i < map->codecs.count; i++) {
        const h5_filter *filter = &dataset->filters[i];
        const compression *known = find_compression(map->codecs.stages[i].kind);
        char number[24];
        snprintf(number, sizeof number, "filter %d", filter->id);
        storage_add_filter(stored, known ? known->name : filter->name[0] ? filter->name : number);
    }
    return HBLOCK_OK;
}
