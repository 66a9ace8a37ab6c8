#include "store/hdf5/h5_file.h"

#include "store/paths.h"

#include <fcntl.h>
#include <libdeflate.h>
#include <string.h>
#include <unistd.h>

/* The driver is named, or HDF5_DRIVER could replace it: the direct path uses its descriptor. */
static hblock_status try_open(h5_file *self, unsigned flags, bool unlocked,
                              H5F_close_degree_t closing, hblock_error *cause)
{
    SCOPED_ID access = H5Pcreate(H5P_FILE_ACCESS);
    if (access < 0 || H5Pset_fapl_sec2(access) < 0 || H5Pset_fclose_degree(access, closing) < 0 ||
        (unlocked && H5Pset_file_locking(access, false, true) < 0))
        return H5_FAIL(cause, "cannot set up HDF5");
    h5_release(&self->id);
    self->id = H5Fopen(self->base.path, flags, access);
    unsigned intent;
    if (self->id < 0 || H5Fget_intent(self->id, &intent) < 0)
        return H5_FAIL(cause, "HDF5 cannot open the file");
    self->has_writer = intent & (H5F_ACC_SWMR_READ | H5F_ACC_RDWR);
    return HBLOCK_OK;
}

/* Differs before, during and after each commit, which gives the superblock a new end. */
static bool commit_state(int descriptor, patches *journal, uint32_t *state)
{
    char superblock[2][64];
    patches_clear(journal);
    if (!read_fully(descriptor, 0, superblock[0], sizeof *superblock) ||
        !journal_load(descriptor, journal) ||
        !read_fully(descriptor, 0, superblock[1], sizeof *superblock))
        return false;
    *state =
        libdeflate_crc32(journal->bytes ? libdeflate_crc32(0, journal->records, journal->bytes) : 0,
                         superblock, sizeof superblock);
    return true;
}

static herr_t pass_link(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    (void)group, (void)name, (void)link, (void)context;
    return 0;
}

/* A new step changes only the superblock and the root group, so those are read now, and kept. */
static hblock_status keep_root(h5_file *self, hblock_error *cause)
{
    SCOPED_ID access = H5Pcreate(H5P_FILE_ACCESS);
    self->snapshot.keeps_reads = true;
    self->id = h5_overlay_open(&self->snapshot, self->base.path, H5F_ACC_RDONLY, access);
    if (self->id < 0 ||
        H5Literate(self->id, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, pass_link, NULL) < 0)
        return H5_FAIL(cause, "HDF5 cannot open the file");
    self->snapshot.keeps_reads = false;
    return HBLOCK_OK;
}

/* Shows the file as its writer's last whole commit left it, whatever the writer does next. */
static hblock_status open_snapshot(h5_file *self, hblock_error *cause)
{
    enum { MOST_TRIES = 1000 };
    const int descriptor = open(self->base.path, O_RDONLY | O_CLOEXEC);
    hblock_status status = HBLOCK_OK;
    patches later = {0};
    uint32_t before = 0, after = 1;
    for (int i = 0; before != after && i < MOST_TRIES; i++) {
        h5_close(&self->base);
        if (!commit_state(descriptor, &self->snapshot.held, &before) ||
            (status = keep_root(self, cause), !commit_state(descriptor, &later, &after))) {
            status = FAIL_ERRNO(cause, self->base.path, "read the file");
            after = before;
        }
    }
    patches_clear(&later);
    if (descriptor >= 0)
        close(descriptor);
    return before == after
               ? status
               : FAIL(cause, HBLOCK_ERROR_FILE, "its writer never pauses between steps");
}

/* Our writer leaves bytes after HDF5's until it closes the file. */
static hblock_status heed_writer(h5_file *self, hblock_error *error)
{
    haddr_t end;
    hsize_t size;
    if (H5Fget_eoa(self->id, &end) < 0 || H5Fget_filesize(self->id, &size) < 0)
        return H5_FAIL(error, "cannot tell the file's size");
    return size > end && !self->has_writer ? open_snapshot(self, error) : HBLOCK_OK;
}

static hblock_status diagnose(const char *cause, hblock_error *error)
{
    static const struct {
        const char *sign, *meaning;
    } known[] = {
        {"file signature not found",
         "this is not an HDF5 file, nor of another format that is read"},
        {"truncated file", "the file is truncated, or its writer has not flushed it yet"},
        {"already open for write",
         "the file is marked as open for writing without SWMR, which in HDF5's latest format bars "
         "all readers. Wait for the writer, or let it use SWMR or the default format; after a "
         "crash, run h5clear -s"},
        {"unable to lock",
         "a writer has locked the file, and HDF5_USE_FILE_LOCKING makes HDF5 obey that; unset it"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strstr(cause, known[i].sign))
            return FAIL(error, HBLOCK_ERROR_FORMAT, "%s (%s)", known[i].meaning, cause);
    return FAIL(error, HBLOCK_ERROR_FORMAT, "the file is damaged or truncated (%s)", cause);
}

/* The superblock names a driver that spreads a file over several. NULL if it names none. */
static const char *driver_of_parts(const char *path)
{
    char start[1024];
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = descriptor < 0 ? 0 : pread(descriptor, start, sizeof start, 0);
    if (descriptor >= 0)
        close(descriptor);
    if (length > 0 && memmem(start, (size_t)length, "NCSAfami", 8))
        return "family";
    return length > 0 && memmem(start, (size_t)length, "NCSAmult", 8) ? "split or multi" : NULL;
}

hblock_status h5_open(store *file, hblock_error *error)
{
    SCOPED_SILENCE;
    h5_file *self = (h5_file *)file;
    self->id = H5I_INVALID_HID;
    hblock_error cause;
    if (try_open(self, H5F_ACC_RDONLY, true, H5F_CLOSE_DEFAULT, &cause) == HBLOCK_OK)
        return heed_writer(self, error);
    /* Another user of HDF5 in this process has it open, and HDF5 insists on that one's settings. */
    static const H5F_close_degree_t degrees[] = {H5F_CLOSE_DEFAULT, H5F_CLOSE_SEMI,
                                                 H5F_CLOSE_STRONG};
    for (int i = 1;
         i < 6 && (strstr(cause.message, "locking") || strstr(cause.message, "close degree")); i++)
        if (try_open(self, H5F_ACC_RDONLY, i % 2 == 0, degrees[i / 2], NULL) == HBLOCK_OK)
            return heed_writer(self, error);
    if (strstr(cause.message, "already open for write") &&
        try_open(self, H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, true, H5F_CLOSE_DEFAULT, NULL) ==
            HBLOCK_OK)
        return HBLOCK_OK;
    /* It may have been caught in the middle of a commit. */
    if (!strstr(cause.message, "unable to lock") &&
        !strstr(cause.message, "already open for write") && open_snapshot(self, NULL) == HBLOCK_OK)
        return HBLOCK_OK;
    const char *driver = driver_of_parts(file->path);
    if (driver)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "this is one part of a file that was written with HDF5's %s driver, which is "
                    "not supported; join the parts with %s",
                    driver, strcmp(driver, "family") == 0 ? "h5repart" : "h5repack");
    return diagnose(cause.message, error);
}

void h5_close(store *file)
{
    SCOPED_SILENCE;
    h5_file *self = (h5_file *)file;
    h5_release(&self->id);
    self->id = H5I_INVALID_HID;
    h5_overlay_detach(&self->snapshot);
    patches_clear(&self->snapshot.held);
}

/* Whether an address counts the user block depends on HDF5's release. */
bool h5_has_plain_addresses(const h5_file *file)
{
    SCOPED_ID creation = H5Fget_create_plist(file->id);
    hsize_t user_block;
    return !file->has_writer && H5Pget_userblock(creation, &user_block) >= 0 && user_block == 0;
}

bool h5_has_writer_here(void)
{
    SCOPED_SILENCE;
    hid_t files[64];
    const ssize_t count = H5Fget_obj_ids((hid_t)H5F_OBJ_ALL, H5F_OBJ_FILE, COUNT_OF(files), files);
    unsigned intent = 0;
    for (ssize_t i = 0; i < count && !(intent & H5F_ACC_RDWR); i++)
        H5Fget_intent(files[i], &intent);
    return intent & H5F_ACC_RDWR || count == (ssize_t)COUNT_OF(files);
}
