/* Reading the chunk index of HDF5's default format, the version 1 B-tree. HDF5 gives addresses
 * only by walking the whole index, which 1.10 does again for each chunk. */
#ifndef HBLOCK_STORE_HDF5_H5_BTREE_H
#define HBLOCK_STORE_HDF5_H5_BTREE_H

#include "store/direct/dataset_map.h"
#include "store/plain_file.h"

/* Fills in the places that the map lists. `header` is the address of the dataset's object header,
 * and `node_capacity` the most children of a node. It returns false for another kind of index, or
 * for anything that looks wrong: HDF5 is then the judge. */
bool h5_read_btree(plain_file file, uint64_t header, unsigned node_capacity,
                   const dataset_map *map);

#endif
