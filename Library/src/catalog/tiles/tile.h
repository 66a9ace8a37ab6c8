/* One part of a field that is being joined from several files or grids. */
#ifndef HBLOCK_CATALOG_TILES_TILE_H
#define HBLOCK_CATALOG_TILES_TILE_H

#include "catalog/builder.h"

typedef struct {
    field_step at;
    int64_t first[3]; /* The index in the whole field of its own first sample. */
    hblock_box box;   /* What it gives of the whole field. */
} tile;

static inline const char *tile_path(const field_step *at)
{
    return first_block(at->stored)->file->path;
}

#endif
