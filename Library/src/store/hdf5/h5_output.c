#include "store/hdf5/h5_output.h"

#include "base/numbers.h"
#include "store/hdf5/h5_dataset.h"
#include "store/hdf5/h5_type.h"
#include "store/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define METADATA_BYTES (256 * KIB)

#define H5_WRITE_FAIL(error, what) (h5_explain(error, HBLOCK_ERROR_FILE, what), HBLOCK_ERROR_FILE)

/* Where the file system cannot reserve space, posix_fallocate would write to every block. */
static int allocate_space(int descriptor, int64_t start, int64_t bytes)
{
    while (fallocate(descriptor, 0, start, bytes) != 0)
        if (errno != EINTR)
            return errno == EOPNOTSUPP || errno == ENOSYS ? 0 : errno;
    return 0;
}

/* HDF5 cuts the file back to what it has used when it closes it. */
static hblock_status reserve(const char *path, int flags, int64_t bytes, hblock_error *error)
{
    const int descriptor = open(path, O_RDWR | O_CLOEXEC | flags, 0666);
    if (descriptor < 0)
        return FAIL_ERRNO(error, path, flags ? "create the file" : "open the file for writing");
    struct stat found = {0};
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit); /* Going past it would kill the process. */
    bytes += METADATA_BYTES;
    int fault = fstat(descriptor, &found) != 0 ? errno : 0;
    if (!fault && (rlim_t)(found.st_size + bytes) > limit.rlim_cur)
        fault = EFBIG;
    if (!fault && (fault = allocate_space(descriptor, found.st_size, bytes)) != 0 &&
        ftruncate(descriptor, found.st_size) != 0)
        fault = errno;
    close(descriptor);
    if (fault && flags)
        unlink(path);
    errno = fault;
    return fault ? FAIL_ERRNO(error, path, "reserve space") : HBLOCK_OK;
}

/* HDF5 1.8's format takes attributes of any size, and a kill leaves no mark that bars readers. */
static hblock_status open_reserved(h5_output *file, bool is_new, hblock_error *error)
{
    SCOPED_ID access = H5Pcreate(H5P_FILE_ACCESS);
    if (access >= 0 && H5Pset_fapl_sec2(access) >= 0 &&
        H5Pset_file_locking(access, false, true) >= 0 &&
        H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST) >= 0)
        file->id = is_new ? H5Fcreate(file->path, H5F_ACC_TRUNC, H5P_DEFAULT, access)
                   : file->overlay
                       ? h5_overlay_open(file->overlay, file->path, H5F_ACC_RDWR, access)
                       : H5Fopen(file->path, H5F_ACC_RDWR, access);
    if (file->id >= 0)
        return HBLOCK_OK;
    h5_explain(error, HBLOCK_ERROR_FILE, "HDF5 cannot open the file for writing");
    error_prefix(error, "%s", file->path);
    return HBLOCK_ERROR_FILE;
}

hblock_status output_open(const char *path, h5_overlay *overlay, int64_t bytes, h5_output *file,
                          hblock_error *error)
{
    *file = (h5_output){path, H5I_INVALID_HID, h5_silence_begin(), overlay};
    TRY(reserve(path, 0, bytes, error));
    return open_reserved(file, false, error);
}

hblock_status output_close(h5_output *file, hblock_status status, hblock_error *error)
{
    if (file->id >= 0) {
        if (H5Fclose(file->id) < 0 && status == HBLOCK_OK)
            status = H5_WRITE_FAIL(error, "cannot finish writing");
        if (status != HBLOCK_OK)
            error_prefix(error, "%s", file->path);
    }
    if (file->overlay)
        h5_overlay_detach(file->overlay);
    h5_silence_end(file->silence);
    if (file->overlay && (errno = file->overlay->fault) != 0)
        return FAIL_ERRNO(error, file->path, "write");
    return status;
}

hblock_status output_create(const char *path, hblock_attributes attributes, hblock_error *error)
{
    TRY(remove_file(path, error));
    TRY(reserve(path, O_CREAT | O_EXCL, 0, error));
    h5_output file = {path, H5I_INVALID_HID, h5_silence_begin(), NULL};
    hblock_status status = output_close(&file, open_reserved(&file, true, error), error);
    if (status == HBLOCK_OK && attributes.count) {
        status = output_open(path, NULL, attributes_bytes(attributes), &file, error);
        if (status == HBLOCK_OK)
            status = output_attributes(&file, "/", attributes, error);
        status = output_close(&file, status, error);
    }
    if (status != HBLOCK_OK)
        unlink(path);
    return status;
}

hblock_status output_check_appendable(const h5_output *file, hblock_error *error)
{
    SCOPED_ID creation = H5Fget_create_plist(file->id);
    hsize_t user_block;
    hbool_t reuses_space;
    if (H5Pget_userblock(creation, &user_block) < 0 ||
        H5Pget_file_space_strategy(creation, NULL, &reuses_space, NULL) < 0)
        return H5_WRITE_FAIL(error, "cannot tell how the file was made");
    /* Whether an address counts the user block depends on HDF5's release. */
    if (user_block || reuses_space)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "cannot append to a file that has %s",
                    user_block ? "a user block" : "a lasting list of its free space");
    return HBLOCK_OK;
}

hblock_status output_has_link(const h5_output *file, const char *path, bool *found,
                              hblock_error *error)
{
    const htri_t answer = H5Lexists(file->id, path, H5P_DEFAULT);
    *found = answer > 0;
    return answer < 0 ? H5_WRITE_FAIL(error, "cannot look into a group") : HBLOCK_OK;
}

hblock_status output_has_attribute(const h5_output *file, const char *path, const char *name,
                                   bool *found, hblock_error *error)
{
    const htri_t answer = H5Aexists_by_name(file->id, path, name, H5P_DEFAULT);
    *found = answer > 0;
    return answer < 0 ? H5_WRITE_FAIL(error, "cannot look for an attribute") : HBLOCK_OK;
}

static hblock_status check_free(const h5_output *file, const char *path, hblock_error *error)
{
    bool is_taken;
    TRY(output_has_link(file, path, &is_taken, error));
    return is_taken ? FAIL(error, HBLOCK_ERROR_ARGUMENT, "the name %s is used twice",
                           strrchr(path, '/') + 1)
                    : HBLOCK_OK;
}

hblock_status output_group(const h5_output *file, const char *path, hblock_error *error)
{
    TRY(check_free(file, path, error));
    SCOPED_ID group = H5Gcreate2(file->id, path, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    return group < 0 ? H5_WRITE_FAIL(error, "cannot make a group") : HBLOCK_OK;
}

hblock_status output_move(const h5_output *file, const char *from, const char *to,
                          hblock_error *error)
{
    return H5Lmove(file->id, from, file->id, to, H5P_DEFAULT, H5P_DEFAULT) < 0
               ? H5_WRITE_FAIL(error, "cannot rename a group")
               : HBLOCK_OK;
}

hblock_status output_remove(const h5_output *file, const char *path, hblock_error *error)
{
    bool found;
    TRY(output_has_link(file, path, &found, error));
    return found && H5Ldelete(file->id, path, H5P_DEFAULT) < 0
               ? H5_WRITE_FAIL(error, "cannot remove a group")
               : HBLOCK_OK;
}

/* Text is of fixed length and ends with a NUL, as H5Part's does. */
static size_t value_bytes(const hblock_attribute *attribute)
{
    if (attribute->type != HBLOCK_TEXT)
        return hblock_type_size(attribute->type);
    int64_t longest = 0;
    for (size_t i = 0; i < attribute->count; i++)
        longest = max64(longest, (int64_t)strlen(((const char *const *)attribute->values)[i]));
    return (size_t)longest + 1;
}

int64_t attributes_bytes(hblock_attributes attributes)
{
    size_t bytes = 0;
    for (const hblock_attribute *one = attributes.items; attributes.count--; one++)
        bytes += 2 * (KIB + strlen(one->name) + one->count * value_bytes(one));
    return (int64_t)bytes;
}

static hblock_status put_attribute(const h5_output *file, const char *path,
                                   const hblock_attribute *attribute, hid_t type,
                                   const void *values, hblock_error *error)
{
    const bool is_string = attribute->type == HBLOCK_TEXT && attribute->count == 1;
    SCOPED_ID space = is_string ? H5Screate(H5S_SCALAR)
                                : H5Screate_simple(1, (hsize_t[]){attribute->count}, NULL);
    SCOPED_ID made = H5Acreate_by_name(file->id, path, attribute->name, type, space, H5P_DEFAULT,
                                       H5P_DEFAULT, H5P_DEFAULT);
    if (made < 0 || (attribute->count && H5Awrite(made, type, values) < 0))
        return H5_WRITE_FAIL(error, "cannot write an attribute");
    return HBLOCK_OK;
}

static hblock_status put_text(const h5_output *file, const char *path,
                              const hblock_attribute *attribute, hblock_error *error)
{
    const size_t width = value_bytes(attribute);
    SCOPED_ID type = H5Tcopy(H5T_C_S1);
    if (H5Tset_size(type, width) < 0)
        return H5_WRITE_FAIL(error, "cannot make a type for text");
    char *packed = calloc(attribute->count + 1, width);
    if (!packed)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < attribute->count; i++)
        snprintf(packed + i * width, width, "%s", ((const char *const *)attribute->values)[i]);
    const hblock_status status = put_attribute(file, path, attribute, type, packed, error);
    free(packed);
    return status;
}

hblock_status output_attributes(const h5_output *file, const char *path,
                                hblock_attributes attributes, hblock_error *error)
{
    for (const hblock_attribute *one = attributes.items; attributes.count--; one++) {
        bool is_taken;
        TRY(output_has_attribute(file, path, one->name, &is_taken, error));
        if (is_taken)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the name %s is used twice", one->name);
        TRY(one->type == HBLOCK_TEXT
                ? put_text(file, path, one, error)
                : put_attribute(file, path, one, h5_native(one->type), one->values, error));
    }
    return HBLOCK_OK;
}

typedef struct {
    hsize_t on_disk[3];
} triple;

static triple reversed(const int64_t xyz[3])
{
    return (triple){{(hsize_t)xyz[2], (hsize_t)xyz[1], (hsize_t)xyz[0]}};
}

static bool set_filters(hid_t creation, const chunked_form *form)
{
    const unsigned level = (unsigned)form->level;
    if (form->compression == HBLOCK_COMPRESSION_NONE)
        return true;
    /* Optional, so that HDF5 need not have the filter. */
    return H5Pset_shuffle(creation) >= 0 &&
           H5Pset_filter(creation,
                         form->compression == HBLOCK_COMPRESSION_GZIP ? H5Z_FILTER_DEFLATE
                                                                      : FILTER_ZSTD,
                         H5Z_FLAG_OPTIONAL, 1, &level) >= 0;
}

static bool allocate_now(hid_t creation)
{
    return H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY) >= 0 &&
           H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER) >= 0;
}

static hblock_status list_addresses(hid_t dataset, const chunked_form *form, int64_t addresses[],
                                    hblock_error *error)
{
    for (int64_t z = 0; z < form->size[2]; z += form->chunk[2])
        for (int64_t y = 0; y < form->size[1]; y += form->chunk[1])
            for (int64_t x = 0; x < form->size[0]; x += form->chunk[0]) {
                const triple origin = reversed((int64_t[]){x, y, z});
                haddr_t address = HADDR_UNDEF;
                if (H5Dget_chunk_info_by_coord(dataset, origin.on_disk, &(unsigned){0}, &address,
                                               &(hsize_t){0}) < 0 ||
                    address == HADDR_UNDEF)
                    return H5_WRITE_FAIL(error, "cannot find a chunk");
                *addresses++ = (int64_t)address;
            }
    return HBLOCK_OK;
}

hblock_status output_chunked(const h5_output *file, const char *path, const chunked_form *form,
                             int64_t addresses[], hblock_error *error)
{
    const triple size = reversed(form->size), chunk = reversed(form->chunk);
    SCOPED_ID space = H5Screate_simple(3, size.on_disk, NULL);
    SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_chunk(creation, 3, chunk.on_disk) < 0 || !set_filters(creation, form) ||
        (addresses && !allocate_now(creation)))
        return H5_WRITE_FAIL(error, "cannot describe a dataset");
    SCOPED_ID dataset = H5Dcreate2(file->id, path, h5_native(form->type), space, H5P_DEFAULT,
                                   creation, H5P_DEFAULT);
    if (dataset < 0)
        return H5_WRITE_FAIL(error, "cannot make a dataset");
    return addresses ? list_addresses(dataset, form, addresses, error) : HBLOCK_OK;
}

hblock_status output_list(const h5_output *file, const char *path, hblock_type type, int64_t count,
                          int64_t *address, hblock_error *error)
{
    TRY(check_free(file, path, error));
    SCOPED_ID space = H5Screate_simple(1, (hsize_t[]){(hsize_t)count}, NULL);
    SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
    if (!allocate_now(creation))
        return H5_WRITE_FAIL(error, "cannot describe a dataset");
    SCOPED_ID dataset =
        H5Dcreate2(file->id, path, h5_native(type), space, H5P_DEFAULT, creation, H5P_DEFAULT);
    const haddr_t found = dataset < 0 ? HADDR_UNDEF : count ? H5Dget_offset(dataset) : 0;
    *address = (int64_t)found;
    return found == HADDR_UNDEF ? H5_WRITE_FAIL(error, "cannot make a dataset") : HBLOCK_OK;
}

hblock_status output_chunks(const h5_output *file, const char *group, const char *records,
                            size_t bytes, hblock_error *error)
{
    for (size_t done = 0; done < bytes;) {
        const chunk_record *record = (const chunk_record *)(records + done);
        file_name path;
        snprintf(path.text, sizeof path.text, "%s/%" PRId64, group, record->component);
        const triple origin = reversed(record->origin);
        SCOPED_ID dataset = H5Dopen2(file->id, path.text, H5P_DEFAULT);
        if (dataset < 0 || H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, origin.on_disk,
                                          (size_t)record->bytes, record + 1) < 0)
            return H5_WRITE_FAIL(error, "cannot write a chunk");
        done += record_size(record->bytes);
    }
    return HBLOCK_OK;
}
