/* HDF5's filters, and the codecs that undo them on the direct path. */
#ifndef HBLOCK_STORE_HDF5_H5_FILTERS_H
#define HBLOCK_STORE_HDF5_H5_FILTERS_H

#include "store/direct/codec.h"
#include "store/hdf5/h5.h"

/* The numbers that the HDF Group has registered. */
enum { FILTER_LZF = 32000, FILTER_BLOSC = 32001, FILTER_LZ4 = 32004, FILTER_ZSTD = 32015 };

typedef struct {
    int id;
    char name[64]; /* As the file gives it; it may be empty. */
} h5_filter;

/* The two lists have the same length and order. */
hblock_status h5_read_filters(hid_t creation, h5_filter filters[MAX_CODECS], codec_chain *codecs,
                              hblock_error *error);

#endif
