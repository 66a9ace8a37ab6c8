/* Giving each sample to one tile, where tiles overlap. */
#ifndef HBLOCK_CATALOG_TILES_OVERLAP_H
#define HBLOCK_CATALOG_TILES_OVERLAP_H

#include "catalog/tiles/tile.h"

typedef struct {
    const tile *owner;
    hblock_box box;
} tile_share;

typedef struct {
    tile_share *items;
    size_t count;
    double deepest; /* The largest part of a tile's width that it shares with a neighbour. */
} tile_shares;

/* No two tiles may have the same box. False if one lies within another, or very many overlap. */
bool share_out(builder *b, const tile tiles[], size_t count, tile_shares *shares);

#endif
