#include "store/hdf5/h5_links.h"

#include <stdio.h>
#include <string.h>

#define MAX_NESTING 8

typedef struct {
    h5_guard *guard;
    bool is_survey;
    hblock_error *error;
} source_walk;

/* In a name, %b is a block's number and %% is a percent sign. Returns whether it has a number. */
static bool expand_pattern(const char *pattern, int block, file_name *name)
{
    bool has_number = false;
    char *out = name->text;
    for (const char *in = pattern; *in && out < name->text + PATH_MAX; in++) {
        const bool is_number = in[0] == '%' && in[1] == 'b';
        in += is_number || (in[0] == '%' && in[1] == '%');
        out += is_number ? snprintf(out, 16, "%d", block) : (*out = *in, 1);
        has_number |= is_number;
    }
    *out = '\0';
    return has_number;
}

static bool is_needed(hid_t creation, size_t mapping, const hyperslab_read *wanted)
{
    if (!wanted)
        return true;
    SCOPED_ID mapped = H5Pget_virtual_vspace(creation, mapping);
    hsize_t lo[H5S_MAX_RANK], hi[H5S_MAX_RANK];
    if (H5Sget_select_bounds(mapped, lo, hi) < 0)
        return true;
    for (int d = H5Sget_simple_extent_ndims(mapped) - 1; d >= 0; d--)
        if (hi[d] < (hsize_t)stored_index(wanted, d, wanted->indices.lo[d]) ||
            lo[d] > (hsize_t)stored_index(wanted, d, wanted->indices.hi[d] - 1))
            return false;
    return true;
}

static hblock_status check_nested(const source_walk *walk, hid_t dataset,
                                  const hyperslab_read *wanted, int depth);

static hblock_status check_source(const source_walk *walk, hid_t holder, const char *name,
                                  const char *dataset_name, int depth, bool *is_found)
{
    const bool is_own = strcmp(name, ".") == 0;
    char holder_path[PATH_MAX] = "";
    file_name path;
    if (H5Fget_name(holder, holder_path, sizeof holder_path) < 0)
        return H5_FAIL(walk->error, "cannot tell the file's name");
    if (!is_own)
        TRY(h5_find_named(walk->guard, holder_path, name, "HDF5_VDS_PREFIX", &path, walk->error));
    SCOPED_ID opening = H5Fget_access_plist(holder);
    SCOPED_ID file = is_own ? H5I_INVALID_HID : H5Fopen(path.text, H5F_ACC_RDONLY, opening);
    SCOPED_ID access = h5_guarded_access(walk->guard);
    SCOPED_ID source = H5Dopen2(is_own ? holder : file, dataset_name, access);
    if (walk->guard->refusal.status != HBLOCK_OK)
        return FAIL(walk->error, walk->guard->refusal.status, "%s", walk->guard->refusal.message);
    return (*is_found = source >= 0) ? check_nested(walk, source, NULL, depth + 1) : HBLOCK_OK;
}

/* Of numbered blocks, the first must exist, and HDF5 takes the others up to the first gap. */
static hblock_status check_mapping(const source_walk *walk, hid_t dataset, hid_t creation,
                                   size_t mapping, int depth)
{
    char file_pattern[PATH_MAX] = "", dataset_pattern[PATH_MAX] = "";
    SCOPED_ID holder = H5Iget_file_id(dataset);
    if (H5Pget_virtual_filename(creation, mapping, file_pattern, PATH_MAX - 1) < 0 ||
        H5Pget_virtual_dsetname(creation, mapping, dataset_pattern, PATH_MAX - 1) < 0)
        return H5_FAIL(walk->error, "cannot list the virtual dataset's sources");
    bool goes_on = true;
    for (int block = 0; goes_on; block++) {
        file_name file, name;
        goes_on = expand_pattern(file_pattern, block, &file);
        goes_on |= expand_pattern(dataset_pattern, block, &name);
        bool is_found = false;
        TRY(check_source(walk, holder, file.text, name.text, depth, &is_found));
        if (!is_found && block == 0 && !walk->is_survey)
            return FAIL(walk->error, HBLOCK_ERROR_FILE,
                        "the virtual dataset's source %s in %s is missing or cannot be opened",
                        name.text, file.text);
        goes_on &= is_found;
    }
    return HBLOCK_OK;
}

static hblock_status check_nested(const source_walk *walk, hid_t dataset,
                                  const hyperslab_read *wanted, int depth)
{
    SCOPED_ID creation = H5Dget_create_plist(dataset);
    const H5D_layout_t layout = H5Pget_layout(creation);
    size_t mappings = 0;
    if (layout < 0 || (layout == H5D_VIRTUAL && H5Pget_virtual_count(creation, &mappings) < 0))
        return H5_FAIL(walk->error, "cannot tell how the dataset is stored");
    if (depth > MAX_NESTING)
        return FAIL(walk->error, HBLOCK_ERROR_ARGUMENT,
                    "virtual datasets form a cycle, or nest deeper than the limit of %d",
                    MAX_NESTING);
    for (size_t i = 0; i < mappings; i++)
        if (is_needed(creation, i, wanted))
            TRY(check_mapping(walk, dataset, creation, i, depth));
    if (layout != H5D_CONTIGUOUS || (depth == 0 && !walk->is_survey))
        return HBLOCK_OK;
    const hblock_status status = h5_check_raw_files(walk->guard, dataset, creation, depth > 0,
                                                    (char[PATH_MAX]){0}, walk->error);
    const bool is_incomplete = status == HBLOCK_ERROR_FILE || status == HBLOCK_ERROR_FORMAT;
    return walk->is_survey && is_incomplete ? HBLOCK_OK : status;
}

hblock_status h5_require_sources(hid_t id, const node *dataset, const hyperslab_read *wanted,
                                 hblock_error *error)
{
    h5_guard guard = h5_guard_of(dataset);
    return check_nested(&(source_walk){&guard, false, error}, id, wanted, 0);
}

hblock_status h5_survey_sources(h5_guard *guard, hid_t id, bool is_source, hblock_error *error)
{
    return check_nested(&(source_walk){guard, true, error}, id, NULL, is_source);
}
