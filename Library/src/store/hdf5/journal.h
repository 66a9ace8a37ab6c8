/*
 * An undo journal, which makes changes to a file's old bytes happen together or not at all. It lies
 * at the end of the file itself, so it goes wherever the file goes, and never meets another file.
 */
#ifndef HBLOCK_STORE_HDF5_JOURNAL_H
#define HBLOCK_STORE_HDF5_JOURNAL_H

#include "base/error.h"

/* Bytes that stand in for some of a file's. It starts zeroed. */
typedef struct {
    char *records;
    size_t bytes;
} patches;

/* False if memory runs out. */
bool patches_put(patches *all, int64_t address, const void *data, size_t size);
/* Lays them over `data`, which was read at that address. */
void patches_cover(const patches *all, int64_t address, void *data, size_t size);
void patches_clear(patches *all);

/* These three set errno if they fail. Zeros are read past the end. */
bool read_fully(int descriptor, int64_t address, void *data, size_t size);
bool write_fully(int descriptor, int64_t address, const void *data, size_t size);
/* The old bytes, if a commit is under way or was cut short. Otherwise there are none. */
bool journal_load(int descriptor, patches *old);

/* With `syncs`, all that this machine has written to the file is on the disk before the changes. */
hblock_status journal_commit(const char *path, const patches *changes, bool syncs,
                             hblock_error *error);
/* Undoes a commit that failed or was cut short, if there is one. */
hblock_status journal_roll_back(const char *path, hblock_error *error);

#endif
