/* Following HDF5's names of other HDF5 files. HDF5 would open a pipe, and wait for ever. */
#ifndef HBLOCK_STORE_HDF5_H5_LINKS_H
#define HBLOCK_STORE_HDF5_H5_LINKS_H

#include "store/hdf5/h5.h"
#include "store/hyperslab.h"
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

/* Datasets whose values lie in raw files of their own. */

/* Fails with ARGUMENT if a raw file lies where the dataset may take no bytes from, and in another
 * way if one is missing or short. `folder` gets the folder to which their names are relative. */
hblock_status h5_check_raw_files(h5_guard *guard, hid_t dataset, hid_t creation, bool is_source,
                                 char folder[PATH_MAX], hblock_error *error);

/* HDF5 would look for such files in the working folder, and give zeros past their ends. Release
 * `id` even after a failure. */
hblock_status h5_open_guarded(hid_t file, const node *dataset, hid_t *id, hblock_error *error);

/* The sources of virtual datasets. Other datasets pass these checks. */

/* HDF5 reads a missing source as fill values, and says nothing. This fails if a source of `wanted`
 * (NULL for all) is missing, or may not be read. */
hblock_status h5_require_sources(hid_t id, const node *dataset, const hyperslab_read *wanted,
                                 hblock_error *error);

/* Goes through all sources, and passes over those that are missing. It fails with ARGUMENT if one
 * may not be read. Ask this before the dataset's shape, for which HDF5 may open them. A source is
 * read without h5_open_guarded. */
hblock_status h5_survey_sources(h5_guard *guard, hid_t id, bool is_source, hblock_error *error);

#endif
