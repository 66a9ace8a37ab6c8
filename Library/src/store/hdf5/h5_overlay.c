#include "store/hdf5/h5_overlay.h"

#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct overlaid_file {
    H5FD_t base;
    int descriptor;
    struct stat found;
    haddr_t end;
    h5_overlay *overlay, own; /* A file behind a link has its own, which is empty. */
} overlaid_file;

static H5FD_t *open_file(const char *path, unsigned flags, hid_t access, haddr_t most)
{
    (void)most;
    overlaid_file *file = calloc(1, sizeof *file);
    if (!file)
        return NULL;
    file->descriptor = open(path, (flags & H5F_ACC_RDWR ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (file->descriptor < 0 || fstat(file->descriptor, &file->found) != 0) {
        if (file->descriptor >= 0)
            close(file->descriptor);
        free(file);
        return NULL;
    }
    h5_overlay *const *given = H5Pget_driver_info(access);
    file->overlay = given ? *given : &file->own;
    file->overlay->file = file;
    return &file->base;
}

static herr_t close_file(H5FD_t *base)
{
    overlaid_file *file = (overlaid_file *)base;
    if (close(file->descriptor) != 0)
        file->overlay->fault = errno;
    file->overlay->file = NULL;
    free(file);
    return 0;
}

static int compare_files(const H5FD_t *one, const H5FD_t *other)
{
    const struct stat *a = &((const overlaid_file *)one)->found,
                      *b = &((const overlaid_file *)other)->found;
    const int order = memcmp(&a->st_dev, &b->st_dev, sizeof a->st_dev);
    return order ? order : memcmp(&a->st_ino, &b->st_ino, sizeof a->st_ino);
}

static herr_t list_features(const H5FD_t *file, unsigned long *features)
{
    (void)file;
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA |
                H5FD_FEAT_DATA_SIEVE | H5FD_FEAT_POSIX_COMPAT_HANDLE;
    return 0;
}

/* Old bytes are never given out again, since other ranks would write values over them. */
static herr_t free_space(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                         hsize_t size)
{
    (void)kind, (void)transfer;
    overlaid_file *file = (overlaid_file *)base;
    if (address + size == file->end && (int64_t)address >= file->overlay->old_end)
        file->end = address;
    return 0;
}

static haddr_t get_end(const H5FD_t *base, H5FD_mem_t kind)
{
    (void)kind;
    return ((const overlaid_file *)base)->end;
}

static herr_t set_end(H5FD_t *base, H5FD_mem_t kind, haddr_t end)
{
    (void)kind;
    ((overlaid_file *)base)->end = end;
    return 0;
}

static haddr_t get_size(const H5FD_t *base, H5FD_mem_t kind)
{
    (void)kind;
    return (haddr_t)((const overlaid_file *)base)->found.st_size;
}

static herr_t get_descriptor(H5FD_t *base, hid_t access, void **handle)
{
    (void)access;
    *handle = &((overlaid_file *)base)->descriptor;
    return 0;
}

static herr_t read_bytes(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                         size_t size, void *data)
{
    (void)kind, (void)transfer;
    const overlaid_file *file = (overlaid_file *)base;
    patches *held = &file->overlay->held;
    if (!read_fully(file->descriptor, (int64_t)address, data, size))
        return -1;
    patches_cover(held, (int64_t)address, data, size);
    return !file->overlay->keeps_reads || patches_put(held, (int64_t)address, data, size) ? 0 : -1;
}

static herr_t write_bytes(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                          size_t size, const void *data)
{
    (void)kind, (void)transfer;
    const overlaid_file *file = (overlaid_file *)base;
    h5_overlay *overlay = file->overlay;
    const int64_t at = (int64_t)address,
                  old = overlay->old_end ? clamp64(overlay->old_end - at, 0, (int64_t)size)
                                         : (int64_t)size;
    if (!overlay->fault &&
        !(patches_put(&overlay->held, at, data, (size_t)old) &&
          write_fully(file->descriptor, at + old, (const char *)data + old, size - (size_t)old)))
        overlay->fault = errno;
    return 0;
}

static herr_t cut_file(H5FD_t *base, hid_t transfer, hbool_t is_closing)
{
    (void)transfer, (void)is_closing;
    overlaid_file *file = (overlaid_file *)base;
    const int64_t size = (int64_t)file->end + WRITER_MARK_BYTES;
    if (file->overlay->old_end && !file->overlay->fault && size != file->found.st_size &&
        ftruncate(file->descriptor, file->found.st_size = size) != 0)
        file->overlay->fault = errno;
    return 0;
}

static const H5FD_class_t overlay_class = {
#ifdef H5FD_CLASS_VERSION
    .version = H5FD_CLASS_VERSION,
    .value = 511, /* Of those that HDF5 leaves free. No file records it. */
#endif
    .name = "haloblock",
    .maxaddr = INT64_MAX,
    .fc_degree = H5F_CLOSE_WEAK,
    .fapl_size = sizeof(h5_overlay *),
    .open = open_file,
    .close = close_file,
    .cmp = compare_files,
    .query = list_features,
    .free = free_space,
    .get_eoa = get_end,
    .set_eoa = set_end,
    .get_eof = get_size,
    .get_handle = get_descriptor,
    .read = read_bytes,
    .write = write_bytes,
    .truncate = cut_file,
    .fl_map = H5FD_FLMAP_DICHOTOMY};

hid_t h5_overlay_open(h5_overlay *overlay, const char *path, unsigned flags, hid_t access)
{
    overlay->driver = H5FDregister(&overlay_class);
    if (overlay->driver < 0 || H5Pset_driver(access, overlay->driver, (const void *)&overlay) < 0)
        return H5I_INVALID_HID;
    const hid_t id = H5Fopen(path, flags, access);
    if (id >= 0 && !overlay->old_end)
        overlay->old_end = (int64_t)overlay->file->end;
    return id;
}

void h5_overlay_detach(h5_overlay *overlay)
{
    overlaid_file *left = overlay->file; /* HDF5 could not close it, and may try again at exit. */
    if (left) {
        left->own.fault = EIO;
        left->overlay = &left->own;
    } else if (overlay->driver > 0) {
        h5_release(&overlay->driver);
    }
    overlay->file = NULL;
    overlay->driver = 0;
}
