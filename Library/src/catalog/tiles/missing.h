/* Telling the user which tile is missing. */
#ifndef HBLOCK_CATALOG_TILES_MISSING_H
#define HBLOCK_CATALOG_TILES_MISSING_H

#include "catalog/tiles/tile.h"

/* The file that the numbers in the tiles' names leave out, or NULL. If the set is known to be
 * `incomplete`, that may be the one before the first or after the last. */
const char *missing_file(builder *b, const tile tiles[], size_t count, bool incomplete);
/* The blocks must leave a gap in the box. Gives a sample in it. */
void find_gap(const block_list *blocks, hblock_box box, int64_t sample[3]);

#endif
