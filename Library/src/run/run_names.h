/* Finding the files of a run that the user has not named one by one. Rank 0 looks, and tells the
 * others. */
#ifndef HBLOCK_RUN_RUN_NAMES_H
#define HBLOCK_RUN_RUN_NAMES_H

#include "run/scan.h"

/* A file that is to be scanned. */
typedef struct {
    const char *path;
    const store_driver *driver; /* NULL unless its contents cannot tell. */
    struct {
        const char **items;
        size_t count;
    } lists; /* Small datasets that will be needed. */
} wanted_file;

typedef struct {
    wanted_file *items;
    size_t count;
} wanted_files;

/* Collective. A path that does not exist, and has a *, a ? or a [, stands for all that match it. */
hblock_status expand_patterns(const hblock_comm *comm, arena *memory, hblock_texts paths,
                              wanted_files *wanted, hblock_error *error);
/* Collective. The files whose names differ from those of the run's tiles in their number alone. */
hblock_status find_siblings(const hblock_comm *comm, arena *memory, const scanned_run *run,
                            wanted_files *wanted, hblock_error *error);
/* The path of an XDMF file that seems to describe this one, or NULL. */
const char *find_sidecar(arena *memory, const char *path);

/* The files that the run's sidecars refer to, and that it does not have yet. */
hblock_status find_heavy_files(arena *memory, const scanned_run *run, wanted_files *wanted,
                               hblock_error *error);

#endif
