#include "store/drivers.h"

#include "base/numbers.h"
#include "store/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first whose probe accepts a file gets it. */
#define DRIVERS(X) \
    X(nc3) X(vtk) X(nrrd) X(npy) X(metaimage) X(bov) X(amrex) X(zarr) X(xdmf) X(bp) X(h5) X(binary)

#define DECLARE(name) extern const store_driver name##_driver;
#define LIST(name) &name##_driver,

DRIVERS(DECLARE)
static const store_driver *const drivers[] = {DRIVERS(LIST)};

const char *store_name(arena *memory, const char *path)
{
    const char *absolute = absolute_path(memory, path);
    size_t length = absolute ? strlen(absolute) : 0;
    for (size_t i = 0; absolute && i < COUNT_OF(drivers); i++)
        if (drivers[i]->name_length)
            length = (size_t)min64((int64_t)length, (int64_t)drivers[i]->name_length(absolute));
    return absolute ? arena_copy(memory, absolute, length) : NULL;
}

static hblock_status read_start(file_head *head, hblock_error *error)
{
    const int descriptor = open(head->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return FAIL_ERRNO(error, head->path, "open the file");
    const hblock_status status = pread(descriptor, head->start, sizeof head->start - 1, 0) < 0
                                     ? FAIL_ERRNO(error, head->path, "read the file")
                                     : HBLOCK_OK;
    close(descriptor);
    return status;
}

static hblock_status read_head(file_head *head, hblock_error *error)
{
    struct stat found;
    if (stat(head->path, &found) != 0)
        return FAIL_ERRNO(error, head->path, "open the file");
    head->is_folder = S_ISDIR(found.st_mode);
    if (head->is_folder)
        return access(head->path, R_OK) ? FAIL_ERRNO(error, head->path, "open the file")
                                        : HBLOCK_OK;
    if (!S_ISREG(found.st_mode))
        return FAIL(error, HBLOCK_ERROR_FILE, "%s: this is a pipe or device, not an HDF5 file",
                    head->path);
    if (found.st_size == 0)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "%s: the file is empty", head->path);
    return read_start(head, error);
}

hblock_status find_driver(const char *path, const store_driver **driver, hblock_error *error)
{
    file_head head = {.path = path};
    TRY(read_head(&head, error));
    for (size_t i = 0; i < COUNT_OF(drivers); i++)
        if ((*driver = drivers[i])->probe && (*driver)->probe(&head))
            return HBLOCK_OK;
    return FAIL(
        error, HBLOCK_ERROR_FILE,
        "%s: this is a folder, and has no md.idx as an ADIOS2 BP file would, no Header as a "
        "plotfile would, and no zarr.json, .zgroup or .zarray; name the files in it",
        path);
}

hblock_status store_open(const store_driver *driver, const char *path, int threads, store **file,
                         hblock_error *error)
{
    if (!(*file = calloc(1, driver->file_bytes)))
        return FAIL_MEMORY(error);
    **file = (store){driver, path, threads, .lent.descriptor = -1};
    const hblock_status status = driver->open(*file, error);
    if (status != HBLOCK_OK) {
        error_name_file(error, path);
        store_close(file);
    }
    return status;
}

void store_close(store **file)
{
    if (*file && (*file)->driver->close)
        (*file)->driver->close(*file);
    free(*file);
    *file = NULL;
}

uint64_t store_growth(const char *path)
{
    const store_driver *driver;
    if (!path_is_folder(path))
        return 1;
    if (find_driver(path, &driver, NULL) != HBLOCK_OK)
        return 0;
    return driver->growth ? driver->growth(path) : 1;
}

int driver_number(const store_driver *driver)
{
    int number = COUNT_OF(drivers) - 1;
    while (number >= 0 && drivers[number] != driver)
        number--;
    return number;
}

const store_driver *numbered_driver(int number)
{
    return number < 0 ? NULL : drivers[number];
}
