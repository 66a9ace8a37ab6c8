#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"

#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

#define MAX_LISTED_CHUNKS MIB

hblock_status h5_find_holder(const h5_dataset *dataset, h5_holder *holder, hblock_error *error)
{
    SCOPED_ID file = H5Iget_file_id(dataset->id);
    SCOPED_ID access = H5Fget_access_plist(file);
    SCOPED_ID creation = H5Fget_create_plist(file);
    void *handle;
    hsize_t user_block;
    size_t address_bytes, length_bytes;
    unsigned half_capacity;
    struct stat found;
    if (H5Fget_vfd_handle(file, access, &handle) < 0 ||
        H5Pget_userblock(creation, &user_block) < 0 ||
        H5Pget_sizes(creation, &address_bytes, &length_bytes) < 0 ||
        H5Pget_istore_k(creation, &half_capacity) < 0 || fstat(*(int *)handle, &found) != 0)
        return H5_FAIL(error, "cannot get at the file that holds the dataset");
    *holder = (h5_holder){{*(int *)handle, found.st_size},
                          (int64_t)user_block,
                          address_bytes == 8 && length_bytes == 8 ? 2 * half_capacity : 0};
    /* Widens read-ahead, which decides the speed of a file that is not in the cache. */
    posix_fadvise(holder->plain.descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
    return HBLOCK_OK;
}

hblock_status h5_edges_are_unfiltered(const h5_dataset *dataset, bool *are_unfiltered,
                                      hblock_error *error)
{
    unsigned options;
    if (H5Pget_chunk_opts(dataset->creation, &options) < 0)
        return H5_FAIL(error, "cannot tell how the chunks are stored");
    *are_unfiltered = options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS;
    return HBLOCK_OK;
}

bool h5_overhangs(const h5_dataset *dataset, const int64_t origin[])
{
    for (int d = 0; d < dataset->map.axis_count; d++)
        if (origin[d] + dataset->map.chunk[d] > dataset->shape[d])
            return true;
    return false;
}

/* HDF5 gives wrong addresses if the only unlimited axis is not the first. */
static bool index_misleads(const h5_dataset *dataset)
{
    SCOPED_ID space = H5Dget_space(dataset->id);
    hsize_t most[H5S_MAX_RANK];
    if (H5Sget_simple_extent_dims(space, NULL, most) < 0)
        return true;
    int unlimited = 0;
    for (int d = 0; d < dataset->map.axis_count; d++)
        unlimited += most[d] == H5S_UNLIMITED;
    return unlimited == 1 && most[0] != H5S_UNLIMITED;
}

/* Each look-up of an address walks the whole index, so it pays only for few, large chunks. */
static double chunk_count(const h5_dataset *dataset)
{
    double chunks = 1;
    for (int d = 0; d < dataset->map.axis_count; d++)
        chunks *= (double)ceil_div(dataset->shape[d], dataset->map.chunk[d]);
    return chunks;
}

/* A stride may pass over most of the chunks in the box around what is wanted. */
static bool list_is_dense(const dataset_map *map, const hyperslab_read *wanted, double listed)
{
    double needed = 1;
    for (int d = 0; d < map->axis_count; d++)
        needed *= (double)min64(wanted->indices.hi[d] - wanted->indices.lo[d],
                                map->listed.hi[d] - map->listed.lo[d]);
    return listed <= (double)MAX_LISTED_CHUNKS && listed <= 64 * needed;
}

#if H5_VERSION_GE(1, 14, 1)

/* The iteration walks the whole index once. */
static bool look_ups_are_cheap(const h5_dataset *dataset, const hyperslab_read *wanted,
                               double listed)
{
    (void)wanted;
    return chunk_count(dataset) <= fmax(16 * listed, 4096);
}

static int take_chunk(const hsize_t offset[], unsigned skipped, haddr_t address, hsize_t size,
                      void *context)
{
    const dataset_map *map = context;
    int64_t origin[MAX_AXES] = {0};
    for (int d = 0; d < map->axis_count; d++)
        origin[d] = (int64_t)offset[d];
    chunk_place *place = map_place(map, origin);
    if (place && address != HADDR_UNDEF)
        *place = (chunk_place){(int64_t)address, (int64_t)size, .skipped = skipped};
    return H5_ITER_CONT;
}

static hblock_status look_up_chunks(const h5_dataset *dataset, const hyperslab_read *wanted,
                                    dataset_map *map, hblock_error *error)
{
    (void)wanted;
    return H5Dchunk_iter(dataset->id, H5P_DEFAULT, take_chunk, map) < 0
               ? H5_FAIL(error, "cannot list the chunks")
               : HBLOCK_OK;
}

#else

/* Each look-up of an address walks the whole index, so it pays only for few, large chunks. */
static bool look_ups_are_cheap(const h5_dataset *dataset, const hyperslab_read *wanted,
                               double listed)
{
    double chunk_bytes = (double)wanted->element;
    for (int d = 0; d < wanted->axis_count; d++)
        chunk_bytes *= (double)dataset->map.chunk[d];
    const double chunks = chunk_count(dataset);
    return chunks <= 64 || (chunks * 1024 <= chunk_bytes && listed <= 1024);
}

static hblock_status look_up_chunks(const h5_dataset *dataset, const hyperslab_read *wanted,
                                    dataset_map *map, hblock_error *error)
{
    for (chunk_walk walk = {.wanted = wanted, .shape = map->chunk}; chunk_walk_next(&walk);) {
        hsize_t offset[MAX_AXES], size = 0;
        for (int d = 0; d < MAX_AXES; d++)
            offset[d] = (hsize_t)walk.origin[d];
        unsigned skipped = 0;
        haddr_t address = HADDR_UNDEF;
        if (H5Dget_chunk_info_by_coord(dataset->id, offset, &skipped, &address, &size) < 0) {
            h5_explain(error, HBLOCK_ERROR_FORMAT, "cannot find it");
            name_chunk(map->axis_count, walk.origin, error);
            return HBLOCK_ERROR_FORMAT;
        }
        if (address != HADDR_UNDEF)
            *map_place(map, walk.origin) =
                (chunk_place){(int64_t)address, (int64_t)size, .skipped = skipped};
    }
    return HBLOCK_OK;
}

#endif

static hblock_status mark_unfiltered_edges(const h5_dataset *dataset, const hyperslab_read *wanted,
                                           const dataset_map *map, hblock_error *error)
{
    bool are_unfiltered;
    TRY(h5_edges_are_unfiltered(dataset, &are_unfiltered, error));
    for (chunk_walk walk = {.wanted = wanted, .shape = map->chunk};
         are_unfiltered && chunk_walk_next(&walk);)
        if (h5_overhangs(dataset, walk.origin))
            map_place(map, walk.origin)->skipped = UINT32_MAX;
    return HBLOCK_OK;
}

static bool read_own_index(const h5_dataset *dataset, const h5_holder *holder,
                           const dataset_map *map)
{
    H5O_info_t info;
    return holder->btree_capacity && H5Oget_info2(dataset->id, &info, H5O_INFO_BASIC) >= 0 &&
           h5_read_btree(holder->plain, info.addr, holder->btree_capacity, map);
}

hblock_status h5_find_addresses(const h5_dataset *dataset, const h5_holder *holder,
                                const hyperslab_read *wanted, arena *memory, dataset_map *map,
                                bool *is_mapped, hblock_error *error)
{
    TRY(h5_map_of(dataset, map, error));
    *is_mapped = true;
    if (!map->is_chunked) {
        const haddr_t address = H5Dget_offset(dataset->id);
        map->address = (int64_t)address;
        return address == HADDR_UNDEF ? H5_FAIL(error, "cannot find the values") : HBLOCK_OK;
    }
    const double listed = map_list_around(map, wanted);
    /* Whether an address counts the user block depends on HDF5's release. */
    *is_mapped = !holder->user_block && list_is_dense(map, wanted, listed);
    if (!*is_mapped)
        return HBLOCK_OK;
    TRY(map_make_places(map, memory, error));
    if (read_own_index(dataset, holder, map))
        return HBLOCK_OK;
    *is_mapped = !index_misleads(dataset) && look_ups_are_cheap(dataset, wanted, listed);
    if (!*is_mapped)
        return HBLOCK_OK;
    map_clear_places(map);
    TRY(look_up_chunks(dataset, wanted, map, error));
    return mark_unfiltered_edges(dataset, wanted, map, error);
}
