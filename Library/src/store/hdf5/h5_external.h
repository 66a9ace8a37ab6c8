/* Datasets whose values lie in raw files of their own. */
#ifndef HBLOCK_STORE_HDF5_H5_EXTERNAL_H
#define HBLOCK_STORE_HDF5_H5_EXTERNAL_H

#include "store/hdf5/h5_links.h"

/* Fails with ARGUMENT if a raw file lies where the dataset may take no bytes from, and in another
 * way if one is missing or short. `folder` gets the folder to which their names are relative. */
hblock_status h5_check_raw_files(h5_guard *guard, hid_t dataset, hid_t creation, bool is_source,
                                 char folder[PATH_MAX], hblock_error *error);

/* HDF5 would look for such files in the working folder, and give zeros past their ends. Release
 * `id` even after a failure. */
hblock_status h5_open_guarded(hid_t file, const node *dataset, hid_t *id, hblock_error *error);

#endif
