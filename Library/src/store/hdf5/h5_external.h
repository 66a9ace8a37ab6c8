/* Opening a dataset, whose values may lie in raw files of their own. */
#ifndef HBLOCK_STORE_HDF5_H5_EXTERNAL_H
#define HBLOCK_STORE_HDF5_H5_EXTERNAL_H

#include "store/hdf5/h5.h"

/* HDF5 would look for such files in the working folder, and give zeros past their ends. Release
 * `id` even after a failure. */
hblock_status h5_open_with_raw_files(hid_t file, const char *path, hid_t *id, hblock_error *error);

#endif
