/* Telling ADIOS2's BP files from others. This part is built without ADIOS2 too. */
#ifndef HBLOCK_STORE_BP_PATH_H
#define HBLOCK_STORE_BP_PATH_H

#include "store/store.h"

#define BP_INDEX_NAME "/md.idx"

/* The length of the path without a last "/" or "/md.idx": these name the folder. */
size_t bp_name_length(const char *path);
/* A folder with a BP file's name or one of its parts, or a file that is named so and is not HDF5.
 */
bool bp_is_meant(const file_head *head);
/*
 * Gives the version, which is 3, 4 or 5. It refuses a file that is incomplete or of another kind,
 * because ADIOS2 might wait for ever on the first, and abort on the second.
 */
hblock_status bp_version(const char *path, int *version, hblock_error *error);
/* The size of all its data files. */
int64_t bp_data_bytes(const char *path, int version);
/* The size of its metadata, which no string in the file can exceed. */
int64_t bp_metadata_bytes(const char *path, int version);
/* Changes when a folder's writer adds a step or ends. 0 before the first step. */
uint64_t bp_stamp(const char *path);
/* The number of a BP3 file's first step, which ADIOS2 does not tell; or 0. */
size_t bp3_first_step(const char *path);

#endif
