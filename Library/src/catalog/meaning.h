/* Comparing what two catalogs of one file say about its stored values. */
#ifndef HBLOCK_CATALOG_MEANING_H
#define HBLOCK_CATALOG_MEANING_H

#include "catalog/model.h"

/* Names a block's dataset in a table. NULL if memory runs out. */
const char *block_key(arena *memory, const stored_block *block);
/* Enters in `stale` the datasets whose values have another time, place, packing or unit `now`.
 * Added steps do not count, nor do datasets that are gone. False if memory runs out. */
bool find_stale(arena *memory, const catalog *before, const catalog *now, table *stale);

#endif
