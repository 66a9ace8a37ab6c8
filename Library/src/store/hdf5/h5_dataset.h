/* An open HDF5 dataset: how it is stored, and the ways to read it. */
#ifndef HBLOCK_STORE_HDF5_H5_DATASET_H
#define HBLOCK_STORE_HDF5_H5_DATASET_H

#include "store/direct/codec.h"
#include "store/direct/dataset_map.h"
#include "store/hdf5/h5.h"
#include "store/hdf5/h5_file.h"
#include "store/hdf5/h5_type.h"
#include "store/paths.h"

/* HDF5's filters, and the codecs that undo them on the direct path. */

/* The numbers that the HDF Group has registered. */
enum { FILTER_LZF = 32000, FILTER_BLOSC = 32001, FILTER_LZ4 = 32004, FILTER_ZSTD = 32015 };

typedef struct {
    int id;
    char name[64]; /* As the file gives it; it may be empty. */
} h5_filter;

/* The two lists have the same length and order. */
hblock_status h5_read_filters(hid_t creation, h5_filter filters[MAX_CODECS], codec_chain *codecs,
                              hblock_error *error);

/* An open dataset, and how it is stored. */

typedef struct {
    store_dataset base;
    hid_t id, creation, memory_type;
    h5_type type;
    int64_t shape[MAX_AXES]; /* The parts of a compound value are one more axis. */
    H5D_layout_t layout;
    dataset_map map; /* Without its addresses. */
    h5_filter filters[MAX_CODECS];
    bool has_fill;
} h5_dataset;

hblock_status h5_open_dataset(store_dataset *opened, hblock_error *error);
void h5_close_dataset(store_dataset *opened);
hblock_status h5_describe(store_dataset *opened, storage *stored, hblock_error *error);

/* Reading a dataset: the choice between the direct path and H5Dread. */

hblock_status h5_read(store_dataset *opened, const hyperslab_read *wanted, chunk_workers *workers,
                      hblock_error *error);
hblock_status h5_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error);

hblock_status h5_map(store_dataset *opened, const hyperslab_read *wanted, arena *memory,
                     dataset_map *map, bool *is_mapped, hblock_error *error);

/* Reading through H5Dread, which reads anything. It goes in batches, so that memory stays bounded.
 */

/* `part` lies within what is wanted, and within one chunk. */
hblock_status h5_read_reference(const h5_dataset *dataset, const hyperslab_read *wanted,
                                const hyperslab *part, read_job *job, hblock_error *error);

/* The direct path's side of HDF5: finding the stored bytes, on the caller's thread. */
hblock_status h5_read_direct(const h5_dataset *dataset, const hyperslab_read *wanted,
                             chunk_workers *workers, hblock_error *error);

/* Asking where a dataset's bytes lie, where the answer is safe and cheap. */

/* The file that holds a dataset's values. An external link can lead to another than was opened. */
typedef struct {
    plain_file plain;
    int64_t user_block;
    unsigned btree_capacity; /* 0 if the file's addresses or lengths are not 8 bytes long. */
} h5_holder;

hblock_status h5_find_holder(const h5_dataset *dataset, h5_holder *holder, hblock_error *error);
/*
 * Gives the dataset's map the addresses of all that is wanted, with its places in `memory`. If that
 * would be slow or unsafe, `is_mapped` becomes false.
 */
hblock_status h5_find_addresses(const h5_dataset *dataset, const h5_holder *holder,
                                const hyperslab_read *wanted, arena *memory, dataset_map *map,
                                bool *is_mapped, hblock_error *error);
/* Whether chunks that overhang the dataset's edge skip all filters. Their own masks do not say so.
 */
hblock_status h5_edges_are_unfiltered(const h5_dataset *dataset, bool *are_unfiltered,
                                      hblock_error *error);
bool h5_overhangs(const h5_dataset *dataset, const int64_t origin[]);

/* Reading the chunk index of HDF5's default format, the version 1 B-tree. HDF5 gives addresses
 * only by walking the whole index, which 1.10 does again for each chunk. */

/* Fills in the places that the map lists. `header` is the address of the dataset's object header,
 * and `node_capacity` the most children of a node. It returns false for another kind of index, or
 * for anything that looks wrong: HDF5 is then the judge. */
bool h5_read_btree(plain_file file, uint64_t header, unsigned node_capacity,
                   const dataset_map *map);

/* Asking HDF5 what was never written. An answer is negative if HDF5 fails. */

/* What was never written is then that value, and no gap. */
htri_t h5_has_chosen_fill(hid_t creation, const node *dataset);
/* For a dataset that is not virtual. It walks the whole index of chunks. */
htri_t h5_has_gaps(hid_t id, hid_t creation, const node *dataset);
/* A broken index looks so too, which only H5Dread can tell. */
htri_t h5_lacks_chunk(hid_t id, const int64_t origin[], bool has_filters);
/* The same for an open dataset, which is one chunk if it has none. */
htri_t h5_is_unwritten(const h5_dataset *dataset, const int64_t origin[]);

/* The dataset's map, which now knows whether it can have gaps. It has no addresses. */
hblock_status h5_map_of(const h5_dataset *dataset, dataset_map *map, hblock_error *error);
/* Gets a chunk's `size` stored bytes. It fails for one that was never written. */
herr_t h5_fetch_chunk(hid_t dataset, const hsize_t offset[], uint32_t *skipped, char *bytes,
                      size_t size);

/* Gaps that cannot be found one chunk at a time: in a whole dataset, and in a virtual one. */

/* For the scan, once `dataset` has its shape and attributes. Only a field of integers needs the
 * answer before it is read, so nothing else pays for it. */
bool h5_integers_have_gaps(hid_t id, const node *dataset);

/* Lists what no source of a virtual dataset covers, or has written. */
hblock_status h5_list_unmapped(const h5_dataset *dataset, const hyperslab_read *wanted,
                               hblock_error *error);

#endif
