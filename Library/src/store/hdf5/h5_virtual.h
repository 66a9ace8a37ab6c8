/* The sources of virtual datasets. Other datasets pass these checks. */
#ifndef HBLOCK_STORE_HDF5_H5_VIRTUAL_H
#define HBLOCK_STORE_HDF5_H5_VIRTUAL_H

#include "store/hdf5/h5_links.h"
#include "store/hyperslab.h"

/* HDF5 reads a missing source as fill values, and says nothing. This fails if a source of `wanted`
 * (NULL for all) is missing, or may not be read. */
hblock_status h5_require_sources(hid_t id, const node *dataset, const hyperslab_read *wanted,
                                 hblock_error *error);

/* Goes through all sources, and passes over those that are missing. It fails with ARGUMENT if one
 * may not be read. Ask this before the dataset's shape, for which HDF5 may open them. A source is
 * read without h5_open_guarded. */
hblock_status h5_survey_sources(h5_guard *guard, hid_t id, bool is_source, hblock_error *error);

#endif
