#include "store/hdf5/h5_dataset.h"

#include "base/numbers.h"
#include "store/direct/chunk_workers.h"
#include "store/hdf5/h5_links.h"
#include "store/hdf5/h5_scan.h"
#include "store/paths.h"

/* NULL if the direct path is safe. */
static const char *obstacle(const h5_dataset *dataset)
{
    H5D_space_status_t space;

    if (((const h5_file *)dataset->base.file)->has_writer)
        return "a writer has the file open, and may move chunks";
    if (!dataset->type.is_plain)
        return "the type needs conversion";
    if (dataset->layout == H5D_CHUNKED && !dataset->has_fill)
        return "unwritten chunks have no defined value";
    if (dataset->layout == H5D_CHUNKED)
        return codecs_are_known(&dataset->map.codecs) ? NULL : "only HDF5 can undo the filters";
    if (dataset->layout != H5D_CONTIGUOUS || H5Pget_external_count(dataset->creation) != 0)
        return "the storage is compact, virtual or external";
    /* With a user block, H5Dget_offset gives unwritten data an address that looks good. */
    if (H5Dget_space_status(dataset->id, &space) < 0 || space != H5D_SPACE_STATUS_ALLOCATED)
        return "the dataset was never written";
    return NULL;
}

static hblock_status fill_entry(const h5_dataset *dataset, const hyperslab_read *wanted,
                                cached_chunk *kept, read_job *job, hblock_error *error)
{
    hyperslab_read whole = {wanted->axis_count, .element = wanted->element, .target_count = 1};
    hyperslab chunk = {0};
    for (int d = 0; d < whole.axis_count; d++) {
        whole.first[d] = kept->origin[d];
        whole.step[d] = 1;
        chunk.hi[d] = dataset->map.chunk[d];
        whole.indices.hi[d] = min64(chunk.hi[d], dataset->shape[d] - kept->origin[d]);
    }
    const hyperslab_memory target =
        hyperslab_memory_dense(&whole, &chunk, (char *)kept->bytes.data);
    whole.targets = &target;
    read_job own = {0}; /* Progress counts only the samples that are wanted. */
    TRY(h5_read_reference(dataset, &whole, &whole.indices, &own, error));
    cache_fill(kept, kept->bytes, false);
    job->cost.read_seconds += own.cost.read_seconds;
    job->cost.bytes_read += own.cost.bytes_read;
    return HBLOCK_OK;
}

static hblock_status read_chunk(const h5_dataset *dataset, const chunk_walk *walk, read_job *job,
                                hblock_error *error)
{
    const bool is_encoded = dataset->map.codecs.count > 0;
    cached_chunk *kept =
        is_encoded && !job->options.reference_path && !h5_is_unwritten(dataset, walk->origin)
            ? find_kept_chunk(job, dataset->base.scanned, &dataset->map, walk->wanted, walk->origin)
            : NULL;
    job->cost.chunks_decoded += is_encoded && !is_cached(kept);
    if (!kept)
        return h5_read_reference(dataset, walk->wanted, &walk->part, job, error);
    if (!is_cached(kept))
        TRY(fill_entry(dataset, walk->wanted, kept, job, error));
    scatter_chunk(walk->wanted, dataset->map.chunk, walk->origin, &walk->part, kept->bytes,
                  kept->is_swapped);
    job_advance(job, hyperslab_volume(walk->wanted, &walk->part));
    return HBLOCK_OK;
}

/* Behind a link, it is another file's version that cached chunks must have. */
static uint64_t holder_version(const h5_dataset *dataset, uint64_t own)
{
    file_name holder = {""};
    if (((const h5_file *)dataset->base.file)->has_writer)
        return 0;
    H5Fget_name(dataset->id, holder.text, sizeof holder.text);
    return strcmp(holder.text, dataset->base.file->path) == 0 ? own : stamp_of(holder.text).version;
}

hblock_status h5_read(store_dataset *opened, const hyperslab_read *wanted, chunk_workers *workers,
                      hblock_error *error)
{
    SCOPED_SILENCE;
    const h5_dataset *dataset = (h5_dataset *)opened;
    read_job *job = workers_job(workers);
    job->version = holder_version(dataset, job->version);
    const char *reason = job->options.reference_path ? "H5Dread was asked for" : obstacle(dataset);
    if (!reason)
        return h5_read_direct(dataset, wanted, workers, error);
    job_took_path(job, HBLOCK_PATH_LIBRARY, reason);
    if (dataset->layout == H5D_VIRTUAL) {
        TRY(h5_require_sources(dataset->id, opened->scanned, wanted, error));
        TRY(h5_list_unmapped(dataset, wanted, error));
    }
    chunk_walk walk = {.wanted = wanted, .shape = dataset->map.chunk};
    while (chunk_walk_next(&walk))
        TRY(read_chunk(dataset, &walk, job, error));
    return HBLOCK_OK;
}

hblock_status h5_map(store_dataset *opened, const hyperslab_read *wanted, arena *memory,
                     dataset_map *map, bool *is_mapped, hblock_error *error)
{
    SCOPED_SILENCE;
    const h5_dataset *dataset = (h5_dataset *)opened;
    H5O_info_t own, root;
    if (H5Oget_info2(dataset->id, &own, H5O_INFO_BASIC) < 0 ||
        H5Oget_info2(((h5_file *)opened->file)->id, &root, H5O_INFO_BASIC) < 0)
        return H5_FAIL(error, "cannot read the object's header");
    *is_mapped = false;
    if (own.fileno != root.fileno || obstacle(dataset))
        return HBLOCK_OK;
    h5_holder holder;
    TRY(h5_find_holder(dataset, &holder, error));
    opened->file->lent = holder.plain;
    return h5_find_addresses(dataset, &holder, wanted, memory, map, is_mapped, error);
}

hblock_status h5_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error)
{
    SCOPED_SILENCE;
    const hblock_attribute *kept = node_attribute(dataset, KEPT_VALUES);
    if (kept) {
        *values = *kept;
        return HBLOCK_OK;
    }
    __attribute__((cleanup(h5_release))) hid_t id = H5I_INVALID_HID;
    TRY(h5_open_guarded(((h5_file *)file)->id, dataset, &id, error));
    TRY(h5_require_sources(id, dataset, NULL, error));
    values->name = dataset->name;
    return h5_read_values(id, MAX_WHOLE_VALUES, memory, values, error);
}
