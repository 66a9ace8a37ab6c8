/* Attributes and small datasets, read whole into an arena. */
#ifndef HBLOCK_STORE_HDF5_H5_VALUES_H
#define HBLOCK_STORE_HDF5_H5_VALUES_H

#include "store/hdf5/h5.h"
#include "store/tree.h"

/* `object` is an attribute or a dataset. What is neither numbers nor text gets a count of 0. */
hblock_status h5_read_values(hid_t object, int64_t most_values, arena *memory,
                             hblock_attribute *values, hblock_error *error);
hblock_status h5_read_attributes(hid_t object, arena *memory, hblock_attributes *attributes,
                                 hblock_error *error);

#endif
