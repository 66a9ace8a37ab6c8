#include "store/bp/bp_path.h"

#include "base/ascii.h"
#include "base/numbers.h"
#include "store/paths.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_BYTES = 64, BYTE_ORDER_AT = 36, VERSION_AT = 37, FOOTER_BYTES = 28 };

static bool ends_with(const char *text, size_t length, const char *ending)
{
    const size_t size = strlen(ending);
    return length > size && starts_alike(text + length - size, ending, size);
}

size_t bp_name_length(const char *path)
{
    size_t length = strlen(path);
    if (ends_with(path, length, BP_INDEX_NAME))
        length -= strlen(BP_INDEX_NAME);
    while (ends_with(path, length, "/") || ends_with(path, length, "/."))
        length--;
    return length;
}

static file_name member(const char *folder, const char *name)
{
    file_name joined;
    snprintf(joined.text, sizeof joined.text, "%.*s%s", PATH_MAX, folder, name);
    return joined;
}

/* -1 unless it is a regular file. */
static int64_t size_of(const char *folder, const char *name)
{
    struct stat found;
    const file_name path = member(folder, name);
    return stat(path.text, &found) == 0 && S_ISREG(found.st_mode) ? found.st_size : -1;
}

static bool read_bytes(const char *folder, const char *name, int64_t offset, void *into,
                       size_t size)
{
    const file_name path = member(folder, name);
    const int descriptor = open(path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    const bool is_whole = pread(descriptor, into, size, offset) == (ssize_t)size;
    close(descriptor);
    return is_whole;
}

bool bp_is_meant(const file_head *head)
{
    const char *path = head->path;
    const size_t length = strlen(path);
    const bool is_named_so = ends_with(path, length, ".bp");
    if (head->is_folder)
        return is_named_so || ends_with(path, length, ".bp4") || ends_with(path, length, ".bp5") ||
               size_of(path, BP_INDEX_NAME) >= 0 || size_of(path, "/md.0") >= 0;
    const file_name data = member(path, ".dir");
    return memcmp(head->start, "\x89HDF", 4) != 0 && (is_named_so || path_is_folder(data.text));
}

static hblock_status check_byte_order(int flag, hblock_error *error)
{
    if (flag == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return HBLOCK_OK;
    return FAIL(error, HBLOCK_ERROR_FORMAT,
                "the BP file is %s-endian, which ADIOS2 does not read on this machine",
                flag ? "big" : "little");
}

/* A BP3 file ends with its byte order, two other flags and its version. */
static bool read_flags(const char *path, unsigned char flags[4])
{
    const int64_t size = size_of(path, "");
    return size >= FOOTER_BYTES && read_bytes(path, "", size - 4, flags, 4) && flags[0] <= 1 &&
           flags[3] >= 1 && flags[3] <= 3;
}

/* The footer leads to the index of writers. Its first entry has the step, counted from 1, after two
 * texts. */
size_t bp3_first_step(const char *path)
{
    static const int before_text[] = {18, 5};
    int64_t at;
    uint16_t length;
    uint32_t step;
    if (!read_bytes(path, "", size_of(path, "") - FOOTER_BYTES, &at, sizeof at) ||
        at > INT64_MAX / 2)
        return 0;
    for (size_t i = 0; i < COUNT_OF(before_text); i++) {
        if (!read_bytes(path, "", at + before_text[i], &length, sizeof length))
            return 0;
        at += before_text[i] + (int64_t)sizeof length + length;
    }
    return read_bytes(path, "", at, &step, sizeof step) && step > 0 ? step - 1 : 0;
}

static file_name data_file(const char *path, int version, int number)
{
    const char *slash = strrchr(path, '/');
    file_name name;
    if (version == 3)
        snprintf(name.text, sizeof name.text, "%s.dir/%s.%d", path, slash ? slash + 1 : path,
                 number);
    else
        snprintf(name.text, sizeof name.text, "%s/data.%d", path, number);
    return name;
}

/* ADIOS2 would wait for ever at the end of one that is truncated. */
static hblock_status check_data_files(const char *path, hblock_error *error)
{
    for (int number = 0;; number++) {
        const file_name data = data_file(path, 3, number);
        if (size_of(data.text, "") < 0)
            return HBLOCK_OK;
        if (!read_flags(data.text, (unsigned char[4]){0}))
            return FAIL(error, HBLOCK_ERROR_FORMAT, "its data file %d is truncated", number);
    }
}

static hblock_status refuse_special_data(const char *path, int version, hblock_error *error)
{
    for (int number = 0;; number++) {
        const file_name data = data_file(path, version, number);
        if (!path_exists(data.text))
            return HBLOCK_OK;
        TRY(refuse_special_file(data.text, error));
    }
}

static hblock_status check_single_file(const char *path, hblock_error *error)
{
    unsigned char flags[4];
    if (!read_flags(path, flags))
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "this is neither an HDF5 file nor a BP3 file, or it is truncated");
    if (flags[3] < 3)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "this is ADIOS 1's BP format %d, which ADIOS2 does not read", flags[3]);
    TRY(check_byte_order(flags[0], error));
    TRY(refuse_special_data(path, 3, error));
    return check_data_files(path, error);
}

hblock_status bp_version(const char *path, int *version, hblock_error *error)
{
    *version = 3;
    if (size_of(path, "") >= 0)
        return check_single_file(path, error);
    if (size_of(path, BP_INDEX_NAME) < 0)
        return FAIL(error, HBLOCK_ERROR_FILE,
                    "this folder has no md.idx, so it is not an ADIOS2 BP file");
    unsigned char header[HEADER_BYTES];
    if (!read_bytes(path, BP_INDEX_NAME, 0, header, sizeof header))
        return FAIL(
            error, HBLOCK_ERROR_FORMAT,
            "its md.idx is truncated or unreadable, or its writer has not ended a step yet");
    *version = header[VERSION_AT];
    if (header[BYTE_ORDER_AT] > 1 || (*version != 4 && *version != 5))
        return FAIL(error, HBLOCK_ERROR_FORMAT, "its md.idx is not that of a BP4 or BP5 file");
    static const char *const parts[] = {"/md.0", "/mmd.0"};
    for (int i = 0; i <= *version - 4; i++)
        if (size_of(path, parts[i]) < 0)
            return FAIL(error, HBLOCK_ERROR_FILE, "the BP file lacks its %s", parts[i] + 1);
    TRY(refuse_special_data(path, *version, error));
    return check_byte_order(header[BYTE_ORDER_AT], error);
}

int64_t bp_data_bytes(const char *path, int version)
{
    int64_t total = 0;
    for (int number = 0;; number++) {
        const file_name data = data_file(path, version, number);
        const int64_t size = size_of(data.text, "");
        if (size < 0)
            return total;
        total += size;
    }
}

int64_t bp_metadata_bytes(const char *path, int version)
{
    return max64(size_of(path, version == 3 ? "" : "/md.0"), 0);
}

uint64_t bp_stamp(const char *path)
{
    int64_t header[HEADER_BYTES / sizeof(int64_t)];
    const int64_t size = size_of(path, BP_INDEX_NAME);
    return size > HEADER_BYTES && read_bytes(path, BP_INDEX_NAME, 0, header, sizeof header)
               ? hash_numbers((uint64_t)size, header, COUNT_OF(header)) | 1
               : 0;
}
