#include "store/store.h"

#include "store/bp/bp_path.h"
#include "store/hdf5/h5_file.h"
#include "store/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void job_advance(read_job *job, int64_t samples)
{
    job->samples_done += samples;
    if (!job->options.progress || job->samples_wanted < job->samples_done)
        return;
    const double fraction = (double)job->samples_done / (double)job->samples_wanted;
    if (fraction >= job->reported + 0.02) {
        job->reported = fraction;
        job->options.progress(fraction, job->options.progress_context);
    }
}

void job_took_path(read_job *job, hblock_path path, const char *reason)
{
    if (path >= job->cost.path) { /* The slower path is the one to tell of. */
        job->cost.path = path;
        job->cost.reason = reason;
    }
}

void storage_add_filter(storage *stored, const char *name)
{
    const size_t used = strlen(stored->filters);
    snprintf(stored->filters + used, sizeof stored->filters - used, "%s%s", used ? ", " : "", name);
    stored->is_encoded = true;
}

static hblock_status open_bp(const char *path, store **file, hblock_error *error)
{
    int version;
    TRY(bp_version(path, &version, error));
#ifdef HBLOCK_WITH_ADIOS2
    return bp_open(path, version, file, error);
#else
    (void)file;
    return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                "this is a BP%d file, and HaloBlock was built without ADIOS2; install ADIOS2 and "
                "build it again",
                version);
#endif
}

static hblock_status open_by_kind(const char *path, store **file, hblock_error *error)
{
    struct stat found;
    if (stat(path, &found) != 0 || access(path, R_OK) != 0)
        return FAIL(error, HBLOCK_ERROR_FILE, "cannot open the file: %s", strerror(errno));
    if (!S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode))
        return FAIL(error, HBLOCK_ERROR_FILE, "this is a pipe or device, not an HDF5 file");
    if (S_ISREG(found.st_mode) && found.st_size == 0)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "the file is empty");
    return bp_is_meant(path) ? open_bp(path, file, error) : h5_open(path, file, error);
}

static hblock_status in_file(const char *path, hblock_status status, hblock_error *error)
{
    if (status != HBLOCK_OK)
        error_prefix(error, "%s", path);
    return status;
}

static hblock_status in_dataset(const store *file, const node *dataset, hblock_status status,
                                hblock_error *error)
{
    if (status != HBLOCK_OK)
        error_prefix(error, "%s", dataset->path);
    return in_file(file->path, status, error);
}

const char *store_name(arena *memory, const char *path)
{
    const char *absolute = absolute_path(memory, path);
    return absolute ? arena_copy(memory, absolute, bp_name_length(absolute)) : NULL;
}

hblock_status store_open(const char *path, store **file, hblock_error *error)
{
    *file = NULL;
    return in_file(path, open_by_kind(path, file, error), error);
}

void store_close(store **file)
{
    if (*file)
        (*file)->driver->close(*file);
    *file = NULL;
}

hblock_status store_scan(store *file, arena *memory, node **root, hblock_error *error)
{
    return in_file(file->path, file->driver->scan(file, memory, root, error), error);
}

hblock_status store_describe(store *file, const node *dataset, storage *stored, hblock_error *error)
{
    return in_dataset(file, dataset, file->driver->describe(file, dataset, stored, error), error);
}

hblock_status store_read(store *file, const node *dataset, const hyperslab_read *wanted,
                         read_job *job, hblock_error *error)
{
    if (hyperslab_volume(wanted, &wanted->indices) == 0)
        return HBLOCK_OK;
    return in_dataset(file, dataset, file->driver->read(file, dataset, wanted, job, error), error);
}

hblock_status store_read_whole(store *file, const node *dataset, arena *memory,
                               hblock_attribute *values, hblock_error *error)
{
    return in_dataset(file, dataset, file->driver->read_whole(file, dataset, memory, values, error),
                      error);
}
