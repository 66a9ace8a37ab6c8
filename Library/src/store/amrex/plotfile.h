/*
 * The tree of an AMReX plotfile. The root has a group for each set of arrays that are stored
 * together, such as Cell. That has a group for each level, and that a dataset for each box, of
 * shape (components, z, y, x). Lists of indices are int64, with three for each corner.
 */
#ifndef HBLOCK_STORE_AMREX_PLOTFILE_H
#define HBLOCK_STORE_AMREX_PLOTFILE_H

#include "store/text_cursor.h"
#include "store/tree.h"

/* Of the root. */
#define PLOTFILE_ENDS \
    "_HaloBlockEnds" /* The low corner and then the high one, with a number for each axis. */
#define PLOTFILE_DOMAINS "_HaloBlockDomains" /* Each level's first and last cell. */
#define PLOTFILE_TIME "_HaloBlockTime"
#define PLOTFILE_STEP "_HaloBlockStep"
#define PLOTFILE_SYSTEM "_HaloBlockSystem"
/* Of a set. */
#define PLOTFILE_NAMES "_HaloBlockNames"
/* Of a level. */
#define PLOTFILE_BOXES "_HaloBlockBoxes" /* Each box's first and last sample, without ghosts. */
#define PLOTFILE_NODAL "_HaloBlockNodal" /* 1 on each axis along which the samples are nodes. */
#define PLOTFILE_GHOSTS "_HaloBlockGhosts"
#define PLOTFILE_EXTREMES \
    "_HaloBlockExtremes" /* All minima by box and component, then all maxima. It may be absent. */

typedef struct {
    arena *memory;
    const char *folder;
    node *root;
    int axis_count;
    int64_t box_count;
} plotfile;

typedef struct {
    int64_t lo[3], hi[3], nodal[3];
} stored_box;

stored_box take_box(text_cursor *at, int axis_count);
/* Opens a text file that the plotfile names, lets `read` go through it, and closes it. */
hblock_status read_member(const plotfile *file, const char *path,
                          void read(text_cursor *at, void *context), void *context,
                          hblock_error *error);
/* Fills the group of one level from `<prefix>_H`. */
hblock_status read_level(plotfile *file, const char *prefix, int64_t components, node *level,
                         hblock_error *error);

#endif
