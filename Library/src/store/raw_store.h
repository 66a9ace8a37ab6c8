/* The calls of a driver whose datasets all have a raw place, so that it needs no library. */
#ifndef HBLOCK_STORE_RAW_STORE_H
#define HBLOCK_STORE_RAW_STORE_H

#include "store/store.h"

/* The file's descriptor is the store's `lent` one. */
hblock_status raw_store_open(store *file, hblock_error *error);
void raw_store_close(store *file);
hblock_status raw_store_read(store_dataset *dataset, const hyperslab_read *wanted,
                             chunk_workers *workers, hblock_error *error);
hblock_status raw_store_read_whole(store *file, const node *dataset, arena *memory,
                                   hblock_attribute *values, hblock_error *error);

#endif
