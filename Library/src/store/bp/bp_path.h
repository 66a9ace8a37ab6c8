/* Telling ADIOS2's BP files from others. This part is built without ADIOS2 too. */
#ifndef HBLOCK_STORE_BP_PATH_H
#define HBLOCK_STORE_BP_PATH_H

#include "store/store.h"

/* The length of the path without a last "/" or "/md.idx": these name the folder. */
size_t bp_name_length(const char *path);
/* Whether it is meant to be one: a folder, or a file that is named so and is not HDF5. */
bool bp_is_meant(const char *path);
/* 3, 4 or 5. It refuses what ADIOS2 would take for another format, or wait for. */
hblock_status bp_version(const char *path, int *version, hblock_error *error);
/* No string in the file is longer. */
int64_t bp_data_bytes(const char *path, int version);
int64_t bp_metadata_bytes(const char *path, int version);
/* Changes when a folder's writer adds a step or ends. 0 before the first step. */
uint64_t bp_stamp(const char *path);

/* In bp/bp_file.c, if ADIOS2 is built in. */
hblock_status bp_open(const char *path, int version, store **file, hblock_error *error);

#endif
