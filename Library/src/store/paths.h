/* The names of files: absolute ones, and those of a run that has a file for each step. */
#ifndef HBLOCK_STORE_PATHS_H
#define HBLOCK_STORE_PATHS_H

#include "base/arena.h"
#include "base/error.h"
#include "haloblock.h"

#include <limits.h>

/* Files are opened again and again, and the working folder may change. NULL if memory runs out. */
const char *absolute_path(arena *memory, const char *path);
bool path_exists(const char *path);
bool path_is_folder(const char *path);
/* Fails for a pipe, a socket or a device, without opening it. */
hblock_status refuse_special_file(const char *path, hblock_error *error);
/* 0 if the file is not there. */
int64_t file_size(const char *path);

/* Zeros if the file is not there. */
typedef struct {
    uint64_t identity, modified;
    /* Equal versions mean equal contents. It is 0 for a file that has just changed, because a
     * further change within the same tick of the file system's clock would not show. */
    uint64_t version;
} file_stamp;

file_stamp stamp_of(const char *path);
/* A file that has only been changed in place, as by a running simulation, is not replaced. */
bool was_replaced(file_stamp before, file_stamp now);

/* "<path>: cannot <action>: <errno's text>". */
void explain_errno(hblock_error *error, const char *path, const char *action);
#define FAIL_ERRNO(error, path, action) (explain_errno(error, path, action), HBLOCK_ERROR_FILE)
/* One that is not there is no error. */
hblock_status remove_file(const char *path, hblock_error *error);
hblock_status rename_file(const char *from, const char *to, hblock_error *error);

/* Waits until a file, or the list of names in its folder, is on the disk. */
hblock_status sync_file(const char *path, hblock_error *error);
hblock_status sync_folder_of(const char *path, hblock_error *error);

/* Longer than any that the system accepts, so a name that is cut short opens nothing. */
typedef struct {
    char text[PATH_MAX + 64];
} file_name;

/* For /a/run.h5 these are /a/run_000007.h5 and /a/run.done. `run` is absolute. */
file_name run_step_file(const char *run, int64_t number);
file_name run_marker(const char *run);

typedef struct {
    int64_t lowest, highest; /* -1 if there is none. */
} number_range;

/* Looks for the step files that are numbered `from` or higher, and perhaps removes them. */
hblock_status run_survey(const char *run, int64_t from, bool removing, number_range *found,
                         hblock_error *error);

/* The last digits in a file's name, as in a.nc.0003 or a_12.h5, but not the 5 of .h5. */
typedef struct {
    size_t start, length; /* Within the path. */
    int64_t value;
} file_number;

bool find_file_number(const char *path, file_number *found);
/* Whether the paths differ in that number at most. */
bool differ_in_file_number(const char *a, const char *b);

/* A file that is read by address, without its format's library. */

typedef struct {
    int descriptor;
    int64_t size;
} plain_file;

/* The message names the file. After a failure the descriptor is -1. */
hblock_status plain_file_open(const char *path, plain_file *file, hblock_error *error);

#endif
