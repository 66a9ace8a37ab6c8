/* Following HDF5's names of other HDF5 files. HDF5 would open a pipe, and wait for ever. */
#ifndef HBLOCK_STORE_HDF5_H5_LINKS_H
#define HBLOCK_STORE_HDF5_H5_LINKS_H

#include "store/hdf5/h5.h"
#include "store/links.h"
#include "store/paths.h"

typedef struct {
    hblock_texts data_folders;
    link_list *list;      /* NULL after the scan. */
    hblock_error refusal; /* Why the last link was not followed, if that was our choice. */
} h5_guard;

/* For a dataset of a tree that has been scanned. */
h5_guard h5_guard_of(const node *dataset);

/* Looks where HDF5 does for the file that `holder` names. `variable` is that of the environment
 * which lists further folders. `found` is empty if there is no such file. A pipe or a device
 * fails with ARGUMENT. */
hblock_status h5_find_named(h5_guard *guard, const char *holder, const char *name,
                            const char *variable, file_name *found, hblock_error *error);

/* A new access list for datasets and links, which asks the guard at each external link. */
hid_t h5_guarded_access(h5_guard *guard);

#endif
