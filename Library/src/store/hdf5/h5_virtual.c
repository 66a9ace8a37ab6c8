#include "store/hdf5/h5_virtual.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NESTING 8

/* In a name, %b is a block number, of which 0 must exist, and %% is a percent sign. */
static void expand_pattern(char *name)
{
    char *out = name;
    for (const char *in = name; *in; in++) {
        if (in[0] == '%' && (in[1] == 'b' || in[1] == '%'))
            *out++ = *++in == 'b' ? '0' : '%';
        else
            *out++ = *in;
    }
    *out = '\0';
}

static hid_t open_in(const char *folder, const char *subfolder, const char *name, hid_t access)
{
    char path[3 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s/%s", folder, subfolder, name);
    return H5Fopen(path, H5F_ACC_RDONLY, access);
}

/* Looks where HDF5 does: at an absolute path, in HDF5_VDS_PREFIX, beside the file, here, and
 * then beside the file that a symbolic link leads to. */
static hid_t open_source(hid_t dataset, const char *name)
{
    static const char origin[] = "${ORIGIN}";
    if (strcmp(name, ".") == 0)
        return H5Iget_file_id(dataset);
    SCOPED_ID holder = H5Iget_file_id(dataset);
    SCOPED_ID access = H5Fget_access_plist(holder);
    hid_t source = H5I_INVALID_HID;
    if (name[0] == '/') {
        source = H5Fopen(name, H5F_ACC_RDONLY, access);
        name = strrchr(name, '/') + 1;
    }
    char holder_path[PATH_MAX] = "", prefixes[PATH_MAX];
    H5Fget_name(holder, holder_path, sizeof holder_path);
    char real_path[PATH_MAX];
    const bool has_real_path = realpath(holder_path, real_path) != NULL;
    const char *beside = dirname(holder_path), *listed = getenv("HDF5_VDS_PREFIX");
    snprintf(prefixes, sizeof prefixes, "%s", listed ? listed : "");
    for (char *rest = prefixes, *prefix; source < 0 && (prefix = strtok_r(rest, ":", &rest));)
        source = strncmp(prefix, origin, strlen(origin)) == 0
                     ? open_in(beside, prefix + strlen(origin), name, access)
                     : open_in(prefix, "", name, access);
    if (source < 0)
        source = open_in(beside, "", name, access);
    if (source < 0)
        source = open_in(".", "", name, access);
    return source < 0 && has_real_path ? open_in(dirname(real_path), "", name, access) : source;
}

static bool is_needed(hid_t creation, size_t mapping, const hyperslab_read *wanted)
{
    SCOPED_ID mapped = H5Pget_virtual_vspace(creation, mapping);
    hsize_t lo[H5S_MAX_RANK], hi[H5S_MAX_RANK];
    if (!wanted || H5Sget_select_bounds(mapped, lo, hi) < 0)
        return true;
    for (int d = H5Sget_simple_extent_ndims(mapped) - 1; d >= 0; d--)
        if (hi[d] < (hsize_t)stored_index(wanted, d, wanted->indices.lo[d]) ||
            lo[d] > (hsize_t)stored_index(wanted, d, wanted->indices.hi[d] - 1))
            return false;
    return true;
}

static hblock_status check_nested(hid_t dataset, const hyperslab_read *wanted, int depth,
                                  hblock_error *error)
{
    SCOPED_ID creation = H5Dget_create_plist(dataset);
    const H5D_layout_t layout = H5Pget_layout(creation);
    size_t mappings = 0;
    if (layout < 0 || (layout == H5D_VIRTUAL && H5Pget_virtual_count(creation, &mappings) < 0))
        return H5_FAIL(error, "cannot tell how the dataset is stored");
    if (depth > MAX_NESTING)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "virtual datasets form a cycle, or nest deeper than the limit of %d",
                    MAX_NESTING);
    for (size_t i = 0; i < mappings; i++) {
        if (!is_needed(creation, i, wanted))
            continue;
        char file_name[PATH_MAX] = "", dataset_name[PATH_MAX] = "";
        H5Pget_virtual_filename(creation, i, file_name, sizeof file_name - 1);
        H5Pget_virtual_dsetname(creation, i, dataset_name, sizeof dataset_name - 1);
        expand_pattern(file_name);
        expand_pattern(dataset_name);
        SCOPED_ID file = open_source(dataset, file_name);
        SCOPED_ID source = H5Dopen2(file, dataset_name, H5P_DEFAULT);
        if (source < 0)
            return FAIL(error, HBLOCK_ERROR_FILE,
                        "the virtual dataset's source %s in %s is missing or cannot be opened",
                        dataset_name, file_name);
        TRY(check_nested(source, NULL, depth + 1, error));
    }
    return HBLOCK_OK;
}

hblock_status h5_check_sources(hid_t dataset, const hyperslab_read *wanted, hblock_error *error)
{
    return check_nested(dataset, wanted, 0, error);
}
