/* Small tables of names and values, as FLASH keeps its scalars. */
#ifndef HBLOCK_STORE_HDF5_H5_TABLE_H
#define HBLOCK_STORE_HDF5_H5_TABLE_H

#include "store/hdf5/h5.h"
#include "store/tree.h"

/* If the dataset is such a table, gives its node an attribute for each row. */
hblock_status h5_read_table(hid_t dataset, arena *memory, node *holder, hblock_error *error);

#endif
