#include "store/hdf5/h5_links.h"

#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static file_name within(const char *folder, const char *name)
{
    file_name joined;
    if (snprintf(joined.text, sizeof joined.text, "%s/%s", name[0] == '/' ? "" : folder, name) >=
        (int)sizeof joined.text)
        joined.text[0] = '\0'; /* A part of the path might name another file. */
    return joined;
}

/* A writer that ran in a folder above the file may have named the raw files from there. For the
 * source of a virtual dataset we have no say, and HDF5 looks in the working folder. */
static void find_folder(const char *namer, const char *first_name, bool is_source,
                        char folder[PATH_MAX])
{
    static const char origin[] = "${ORIGIN}";
    char own[PATH_MAX], here[PATH_MAX];
    snprintf(own, sizeof own, "%s", namer);
    const char *beside = dirname(own), *chosen = getenv("HDF5_EXTFILE_PREFIX");
    const bool is_relative = chosen && strncmp(chosen, origin, strlen(origin)) == 0;
    if (chosen && *chosen)
        snprintf(folder, PATH_MAX, "%s%s", is_relative ? beside : "",
                 chosen + (is_relative ? strlen(origin) : 0));
    else if (is_source)
        snprintf(folder, PATH_MAX, ".");
    else if (!path_exists(within(beside, first_name).text) && getcwd(here, sizeof here) &&
             strncmp(beside, here, strlen(here)) == 0 && beside[strlen(here)] == '/')
        snprintf(folder, PATH_MAX, "%s", here);
    else
        snprintf(folder, PATH_MAX, "%s", beside);
}

static hblock_status check_length(const char *path, double needed, bool is_source,
                                  hblock_error *error)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return FAIL_ERRNO(error, path,
                          is_source && *path != '/'
                              ? "open the raw file, which HDF5 looks for in the working folder "
                                "unless HDF5_EXTFILE_PREFIX is ${ORIGIN}"
                              : "open the raw file");
    TRY(refuse_special_file(path, error));
    if ((double)found.st_size < needed)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "the raw file %s is truncated: it has %.0f of %.0f bytes", path,
                    (double)found.st_size, needed);
    return HBLOCK_OK;
}

/* A file that is missing does not hide a later one that is not allowed. */
hblock_status h5_check_raw_files(h5_guard *guard, hid_t dataset, hid_t creation, bool is_source,
                                 char folder[PATH_MAX], hblock_error *error)
{
    const int count = H5Pget_external_count(creation);
    if (count <= 0)
        return count == 0 ? HBLOCK_OK : H5_FAIL(error, "cannot tell how the dataset is stored");
    char named[PATH_MAX] = "", real[PATH_MAX];
    if (H5Fget_name(dataset, named, sizeof named) < 0)
        return H5_FAIL(error, "cannot tell the file's name");
    /* HDF5's own ${ORIGIN} does not follow a symbolic link. */
    const char *namer = !getenv("HDF5_EXTFILE_PREFIX") && realpath(named, real) ? real : named;
    SCOPED_ID space = H5Dget_space(dataset);
    SCOPED_ID type = H5Dget_type(dataset);
    double left = (double)H5Sget_simple_extent_npoints(space) * (double)H5Tget_size(type);
    hblock_status status = HBLOCK_OK;
    for (int i = 0; i < count; i++) {
        char name[PATH_MAX] = "";
        off_t offset;
        hsize_t size;
        if (H5Pget_external(creation, (unsigned)i, sizeof name - 1, name, &offset, &size) < 0)
            return H5_FAIL(error, "cannot list the raw files");
        if (i == 0)
            find_folder(namer, name, is_source, folder);
        const file_name path = within(folder, name);
        TRY(require_data_folder(namer, path.text, guard->data_folders, error));
        TRY(add_link(guard->list, path.text, false, error));
        const double needed = fmin(left, (double)size);
        if (status == HBLOCK_OK && left > 0)
            status = check_length(path.text, (double)offset + needed, is_source, error);
        left -= needed;
    }
    return status;
}

hblock_status h5_open_guarded(hid_t file, const node *dataset, hid_t *id, hblock_error *error)
{
    h5_guard guard = h5_guard_of(dataset);
    SCOPED_ID guarded = h5_guarded_access(&guard);
    if ((*id = H5Dopen2(file, path_in_file(dataset), guarded)) < 0)
        return H5_FAIL(error, "cannot open the dataset; if the file has changed, reload it");
    SCOPED_ID creation = H5Dget_create_plist(*id);
    char folder[PATH_MAX] = "";
    TRY(h5_check_raw_files(&guard, *id, creation, false, folder, error));
    if (!*folder && H5Pget_layout(creation) != H5D_VIRTUAL)
        return HBLOCK_OK;
    h5_release(id); /* A virtual dataset would keep the list, which points to the guard. */
    *id = H5I_INVALID_HID;
    SCOPED_ID access = H5Pcreate(H5P_DATASET_ACCESS);
    if ((*folder && H5Pset_efile_prefix(access, folder) < 0) ||
        (*id = H5Dopen2(file, path_in_file(dataset), access)) < 0)
        return H5_FAIL(error, "cannot open the dataset");
    return HBLOCK_OK;
}
