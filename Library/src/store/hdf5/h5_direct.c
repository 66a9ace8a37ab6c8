/* The direct path's side of HDF5: finding the stored bytes, on the caller's thread. */
#include "base/numbers.h"
#include "store/direct/chunk_workers.h"
#include "store/hdf5/h5_dataset.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    const h5_dataset *dataset;
    const hyperslab_read *wanted;
    read_job *job;
    int descriptor;
    int64_t file_size, chunk_bytes;
    bool uses_addresses;
    bool edges_are_unfiltered;
} direct_read;

/* An external link can lead to another file, so the dataset says which. */
static hblock_status find_file(direct_read *read, bool *has_user_block, hblock_error *error)
{
    SCOPED_ID file = H5Iget_file_id(read->dataset->id);
    SCOPED_ID access = H5Fget_access_plist(file);
    SCOPED_ID creation = H5Fget_create_plist(file);
    void *handle;
    hsize_t user_block;
    struct stat found;
    if (H5Pget_driver(access) != H5FD_SEC2 || H5Fget_vfd_handle(file, access, &handle) < 0 ||
        H5Pget_userblock(creation, &user_block) < 0 || fstat(*(int *)handle, &found) != 0)
        return H5_FAIL(error, "cannot get at the file that holds the dataset");
    read->descriptor = *(int *)handle;
    read->file_size = found.st_size;
    /* Widens read-ahead, which decides the speed of a file that is not in the cache. */
    posix_fadvise(read->descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
    *has_user_block = user_block > 0;
    return HBLOCK_OK;
}

/* HDF5 gives wrong addresses if the only unlimited axis is not the first. */
static bool index_misleads(const h5_dataset *dataset)
{
    SCOPED_ID space = H5Dget_space(dataset->id);
    hsize_t most[H5S_MAX_RANK];
    if (H5Sget_simple_extent_dims(space, NULL, most) < 0)
        return true;
    int unlimited = 0;
    for (int d = 0; d < dataset->axis_count; d++)
        unlimited += most[d] == H5S_UNLIMITED;
    return unlimited == 1 && most[0] != H5S_UNLIMITED;
}

/* Each look-up of an address walks the whole index, so it pays only for few, large chunks. */
static bool addresses_are_cheap(const direct_read *read)
{
    double chunks = 1;
    for (int d = 0; d < read->dataset->axis_count; d++)
        chunks *= (double)ceil_div(read->dataset->shape[d], read->dataset->chunk[d]);
    return chunks <= 64 || chunks * 1024 <= (double)read->chunk_bytes;
}

static hblock_status check_extent(const direct_read *read, uint64_t address, uint64_t size,
                                  hblock_error *error)
{
    const uint64_t end = (uint64_t)read->file_size;
    if (address > end || size > end - address)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "the file is truncated: %llu bytes at %llu lie beyond its end at %llu",
                    (unsigned long long)size, (unsigned long long)address, (unsigned long long)end);
    return HBLOCK_OK;
}

static hblock_status submit_raw(chunk_workers *workers, const direct_read *read, chunk_task task,
                                hblock_error *error)
{
    task.is_raw = true;
    for (tiling shares = raw_shares(read->wanted, &task.part); tiling_next(&shares);) {
        task.part = shares.tile;
        TRY(workers_submit(workers, &task, error));
    }
    return HBLOCK_OK;
}

/* Such a chunk's own mask does not say so. */
static bool is_unfiltered_edge(const direct_read *read, const chunk_task *task)
{
    const h5_dataset *dataset = read->dataset;
    for (int d = 0; read->edges_are_unfiltered && d < dataset->axis_count; d++)
        if (task->origin[d] + dataset->chunk[d] > dataset->shape[d])
            return true;
    return false;
}

static hblock_status submit_by_address(chunk_workers *workers, const direct_read *read,
                                       chunk_task task, const hsize_t offset[], hblock_error *error)
{
    unsigned skipped = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t size = 0;
    if (H5Dget_chunk_info_by_coord(read->dataset->id, offset, &skipped, &address, &size) < 0)
        return H5_FAIL(error, "cannot find it");
    if (address == HADDR_UNDEF) {
        const hyperslab_memory fill = h5_fill_memory(read->dataset, &task.part);
        hyperslab_scatter(read->wanted, &fill, false, 0);
        job_advance(read->job, hyperslab_volume(read->wanted, &task.part));
        return HBLOCK_OK;
    }
    TRY(check_extent(read, address, size, error));
    task.skipped |= skipped;
    task.address = (int64_t)address;
    task.size = (int64_t)size;
    if (read->dataset->filters.count == 0 && task.size == read->chunk_bytes)
        return submit_raw(workers, read, task, error);
    return workers_submit(workers, &task, error);
}

static herr_t read_stored_chunk(hid_t dataset, const hsize_t offset[], uint32_t *skipped,
                                char *bytes, size_t size)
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

static hblock_status submit_fetched(chunk_workers *workers, const direct_read *read,
                                    chunk_task task, const hsize_t offset[], hblock_error *error)
{
    const double started = seconds_now();
    hsize_t size = 0;
    /* This fails alike for an unwritten chunk and a broken index; H5Dread tells them apart. */
    if (H5Dget_chunk_storage_size(read->dataset->id, offset, &size) < 0 || size == 0)
        return h5_read_reference(read->dataset, read->wanted, &task.part, read->job, error);
    TRY(check_extent(read, 0, size, error));
    task.size = (int64_t)size;
    task.fetched = malloc(size);
    if (!task.fetched)
        return FAIL_MEMORY(error);
    uint32_t skipped = 0;
    if (read_stored_chunk(read->dataset->id, offset, &skipped, task.fetched, size) < 0) {
        free(task.fetched);
        return H5_FAIL(error, "cannot read it");
    }
    task.skipped |= skipped;
    read->job->cost.read_seconds += seconds_now() - started;
    read->job->cost.bytes_read += task.size;
    return workers_submit(workers, &task, error);
}

static hblock_status lead_chunked(chunk_workers *workers, void *context, hblock_error *error)
{
    const direct_read *read = context;
    for (chunk_walk walk = {.wanted = read->wanted, .shape = read->dataset->chunk};
         chunk_walk_next(&walk);) {
        chunk_task task = {.part = walk.part};
        hsize_t offset[MAX_AXES];
        for (int d = 0; d < MAX_AXES; d++)
            offset[d] = (hsize_t)(task.origin[d] = walk.origin[d]);
        task.skipped = is_unfiltered_edge(read, &task) ? UINT32_MAX : 0;
        const hblock_status status = read->uses_addresses
                                         ? submit_by_address(workers, read, task, offset, error)
                                         : submit_fetched(workers, read, task, offset, error);
        if (status != HBLOCK_OK) {
            name_chunk(read->dataset->axis_count, walk.origin, error);
            return status;
        }
    }
    return HBLOCK_OK;
}

static hblock_status lead_contiguous(chunk_workers *workers, void *context, hblock_error *error)
{
    const direct_read *read = context;
    const haddr_t address = H5Dget_offset(read->dataset->id);
    if (address == HADDR_UNDEF)
        return H5_FAIL(error, "cannot find the values");
    TRY(check_extent(read, address, (uint64_t)read->chunk_bytes, error));
    return submit_raw(workers, read,
                      (chunk_task){.part = read->wanted->indices, .address = (int64_t)address},
                      error);
}

hblock_status h5_read_direct(const h5_dataset *dataset, const hyperslab_read *wanted, read_job *job,
                             hblock_error *error)
{
    direct_read read = {dataset, wanted, job, .chunk_bytes = (int64_t)wanted->element};
    for (int d = 0; d < wanted->axis_count; d++)
        read.chunk_bytes *= dataset->chunk[d];
    bool has_user_block;
    TRY(find_file(&read, &has_user_block, error));
    const worker_orders orders = {wanted,
                                  read.descriptor,
                                  dataset->axis_count,
                                  dataset->chunk,
                                  &dataset->filters,
                                  dataset->type.is_swapped,
                                  dataset->layout == H5D_CHUNKED || transposed_axis(wanted) >= 0};
    if (dataset->layout == H5D_CONTIGUOUS) {
        job_took_path(job, HBLOCK_PATH_DIRECT, "contiguous, with pread");
        return workers_run(&orders, lead_contiguous, &read, job, error);
    }

    unsigned options;
    if (H5Pget_chunk_opts(dataset->creation, &options) < 0)
        return H5_FAIL(error, "cannot tell how the chunks are stored");
    read.edges_are_unfiltered = options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS;
    /* Whether an address counts the user block depends on HDF5's release. */
    read.uses_addresses = !has_user_block && !index_misleads(dataset) && addresses_are_cheap(&read);
    job_took_path(job, HBLOCK_PATH_DIRECT,
                  read.uses_addresses
                      ? "chunks by address, with pread"
                      : "chunks from H5Dread_chunk: addresses are slow or unsafe here");
    return workers_run(&orders, lead_chunked, &read, job, error);
}
