#ifndef HBLOCK_STORE_HDF5_H5_TYPE_H
#define HBLOCK_STORE_HDF5_H5_TYPE_H

#include "store/hdf5/h5.h"
#include "store/tree.h"

typedef struct {
    element_kind element;
    bool is_plain; /* The stored bytes are the delivered ones, but perhaps for their order. */
    bool is_swapped;
} h5_type;

/* False if HDF5 fails. A type that is no number gets 0 parts. */
bool h5_classify(hid_t type, h5_type *found);
/* The type to give H5Dread; the caller closes it. */
hid_t h5_memory_type(hid_t type, element_kind element);
hid_t h5_native(hblock_type type);
/* Gives a compound of numbers its MEMBERS_ATTRIBUTE. */
hblock_status h5_name_members(hid_t id, arena *memory, node *dataset, hblock_error *error);
/* Fills in a dataset's shape and element. */
hblock_status h5_measure(hid_t dataset, node *measured, hblock_error *error);

#endif
