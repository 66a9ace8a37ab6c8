#include "store/hdf5/h5_external.h"

#include "store/paths.h"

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

/* A writer that ran in a folder above the file may have named the raw files from there. */
static void find_folder(hid_t dataset, const char *first_name, char folder[PATH_MAX])
{
    static const char origin[] = "${ORIGIN}";
    char named[PATH_MAX] = "", real[PATH_MAX], here[PATH_MAX];
    H5Fget_name(dataset, named, sizeof named);
    const char *beside = dirname(realpath(named, real) ? real : named),
               *chosen = getenv("HDF5_EXTFILE_PREFIX");
    const bool is_relative = chosen && strncmp(chosen, origin, strlen(origin)) == 0;
    if (chosen && *chosen)
        snprintf(folder, PATH_MAX, "%s%s", is_relative ? beside : "",
                 chosen + (is_relative ? strlen(origin) : 0));
    else if (!path_exists(within(beside, first_name).text) && getcwd(here, sizeof here) &&
             strncmp(beside, here, strlen(here)) == 0 && beside[strlen(here)] == '/')
        snprintf(folder, PATH_MAX, "%s", here);
    else
        snprintf(folder, PATH_MAX, "%s", beside);
}

static hblock_status check_raw_files(hid_t dataset, hid_t creation, int count,
                                     char folder[PATH_MAX], hblock_error *error)
{
    SCOPED_ID space = H5Dget_space(dataset);
    SCOPED_ID type = H5Dget_type(dataset);
    double left = (double)H5Sget_simple_extent_npoints(space) * (double)H5Tget_size(type);
    for (int i = 0; i < count && left > 0; i++) {
        char name[PATH_MAX] = "";
        off_t offset;
        hsize_t size;
        if (H5Pget_external(creation, (unsigned)i, sizeof name - 1, name, &offset, &size) < 0)
            return H5_FAIL(error, "cannot list the raw files");
        if (i == 0)
            find_folder(dataset, name, folder);
        const file_name path = within(folder, name);
        struct stat found;
        if (stat(path.text, &found) != 0)
            return FAIL_ERRNO(error, path.text, "open the raw file");
        const double needed = fmin(left, (double)size);
        if ((double)found.st_size < (double)offset + needed)
            return FAIL(error, HBLOCK_ERROR_FORMAT,
                        "the raw file %s is truncated: it has %.0f of %.0f bytes", name,
                        (double)found.st_size, (double)offset + needed);
        left -= needed;
    }
    return HBLOCK_OK;
}

hblock_status h5_open_with_raw_files(hid_t file, const char *path, hid_t *id, hblock_error *error)
{
    if ((*id = H5Dopen2(file, path, H5P_DEFAULT)) < 0)
        return H5_FAIL(error, "cannot open the dataset; if the file has changed, reload it");
    SCOPED_ID creation = H5Dget_create_plist(*id);
    const int count = H5Pget_external_count(creation);
    if (count <= 0)
        return count == 0 ? HBLOCK_OK : H5_FAIL(error, "cannot tell how the dataset is stored");
    char folder[PATH_MAX] = ".";
    TRY(check_raw_files(*id, creation, count, folder, error));
    h5_release(id);
    SCOPED_ID access = H5Pcreate(H5P_DATASET_ACCESS);
    if (H5Pset_efile_prefix(access, folder) < 0 || (*id = H5Dopen2(file, path, access)) < 0)
        return H5_FAIL(error, "cannot open the dataset");
    return HBLOCK_OK;
}
