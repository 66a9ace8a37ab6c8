/* Joining the parts of a field that a code's ranks wrote to files of their own. */
#ifndef HBLOCK_CATALOG_TILES_TILES_H
#define HBLOCK_CATALOG_TILES_TILES_H

#include "catalog/builder.h"

/* One part of a field that is being joined from several files or grids. */

typedef struct {
    field_step at;
    int64_t first[3]; /* The index in the whole field of its own first sample. */
    hblock_box box;   /* What it gives of the whole field. */
} tile;

static inline const char *tile_path(const field_step *at)
{
    return first_block(at->stored)->file->path;
}

static inline uint64_t curve_mark(const stored_field *field)
{
    return field->geometry.curve ? field->geometry.curve->fingerprint : 0;
}

/* Whether two parts have the same components and centring. */
bool are_alike(const stored_field *a, const stored_field *b);

/* Joining the parts that several files, or several grids, have of one field at one time. */

typedef struct {
    field_step *items; /* Where two coincide, the later one wins. */
    size_t count;
} field_parts;

typedef struct {
    field_step field;
    /* A part that has replaced another, or NULL. */
    const stored_field *replacing;
    size_t tile_count;
} joined_field;

/* False if the parts do not lie on one mesh, or fill little of it. A missing tile becomes the
 * joined field's problem, unless it `may_have_gaps`. */
bool join_parts(builder *b, field_parts parts, bool may_have_gaps, joined_field *joined);
/* Whether parts that have no time to go by look like the tiles of one field, and not like its
 * steps. */
bool look_like_tiles(builder *b, field_parts parts);
/* Makes one field of parts that cannot be joined, in which each is a loose block. False unless this
 * is for a picture, and the parts have places that make them look like the blocks of one whole.
 * They may overlap only if the file says that they `belong_together`. */
bool keep_loose(builder *b, field_parts parts, bool belong_together, joined_field *joined);
/* A copy of a part that cannot be joined, as a field of its own whose name starts with `label`. */
field_step set_apart(builder *b, field_step part, const char *label);

/* Where tiles lie in the whole field, and where the whole field lies in space. */

/* Finds each tile's `first` from its geometry. False if the tiles do not lie on one mesh. */
bool place_by_geometry(builder *b, tile tiles[], size_t count, geometry *whole);
/* The geometry of a field of that size, whose tiles have their `first` already. */
geometry geometry_by_index(builder *b, const tile tiles[], size_t count, const int64_t size[3]);

/* Giving each sample to one tile, where tiles overlap. */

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
/* `field` is a copy of the `first` tile's, with the whole size. It gets the values of all shares.
 */
void join_values(builder *b, const field_step *first, tile_shares shares, stored_field *field);

/* Telling the user which tile is missing. */

/* The file that the numbers in the tiles' names leave out, or NULL. If the set is known to be
 * `incomplete`, that may be the one before the first or after the last. */
const char *missing_file(builder *b, const tile tiles[], size_t count, bool incomplete);
/* The blocks must leave a gap in the box. Gives a sample in it. */
void find_gap(const block_list *blocks, hblock_box box, int64_t sample[3]);

#endif
