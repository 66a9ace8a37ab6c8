/* Joining the parts that several files, or several grids, have of one field at one time. */
#ifndef HBLOCK_CATALOG_TILES_JOIN_H
#define HBLOCK_CATALOG_TILES_JOIN_H

#include "catalog/builder.h"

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

/* False if the parts do not lie on one mesh. A missing tile becomes the joined field's problem,
 * unless it `may_have_gaps`. */
bool join_parts(builder *b, field_parts parts, bool may_have_gaps, joined_field *joined);
/* Whether parts that have no time to go by look like the tiles of one field, and not like its
 * steps. */
bool look_like_tiles(builder *b, field_parts parts);
/* A copy of a part that cannot be joined, as a field of its own whose name starts with `label`. */
field_step set_apart(builder *b, field_step part, const char *label);

#endif
