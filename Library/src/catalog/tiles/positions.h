/* Where tiles lie in the whole field, and where the whole field lies in space. */
#ifndef HBLOCK_CATALOG_TILES_POSITIONS_H
#define HBLOCK_CATALOG_TILES_POSITIONS_H

#include "catalog/tiles/tile.h"

/* Finds each tile's `first` from its geometry. False if the tiles do not lie on one mesh. */
bool place_by_geometry(builder *b, tile tiles[], size_t count, geometry *whole);
/* The geometry of a field of that size, whose tiles have their `first` already. */
geometry geometry_by_index(builder *b, const tile tiles[], size_t count, const int64_t size[3]);

#endif
