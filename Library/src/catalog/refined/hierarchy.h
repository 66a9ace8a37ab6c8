/*
 * The levels of a refined mesh in one file, and where a field's values lie among them.
 *
 * A patch is a box of cells that the file stores. A leaf is a part of a patch that no finer patch
 * covers, so each place lies in one leaf. All fields of a file share these lists.
 */
#ifndef HBLOCK_CATALOG_REFINED_HIERARCHY_H
#define HBLOCK_CATALOG_REFINED_HIERARCHY_H

#include "catalog/blocks.h"
#include "catalog/geometry.h"

#define MAX_LEVELS 40
#define MAX_PATCHES (16 * MIB)
/* No level has more cells along one axis. */
#define MAX_LEVEL_CELLS ((int64_t)1 << 40)

typedef struct {
    hblock_box box; /* In the cells of its level. */
    int level;
    int64_t entry; /* Its number in the datasets of its level. */
} patch;

typedef struct hierarchy {
    int level_count;
    int64_t scale[MAX_LEVELS][3]; /* The cells of each level along one cell of level 0. */
    int64_t size[3];              /* Of level 0. */
    bool lacks_axis[3];
    geometry geometry; /* Of the corners of level 0. */
    patch *patches;
    size_t patch_count;
    /* If each patch stores only a share of its values: the entries that hold the other shares,
     * `addend_count` for each patch. */
    const int64_t *addends;
    int64_t addend_count;
    bool has_coordinate_basis; /* The components of vectors are rates of the coordinates. */
    block_list
        leaves;      /* A leaf has only a box and a level, and in `start[0]` its patch's number. */
    bool has_points; /* Its samples are the corners of its cells, and lie in place. */
    bool has_gaps;
    bool splits_cells; /* Some leaf covers a cell of level 0 only in part. */
    uint64_t fingerprint;
} hierarchy;

typedef enum {
    PATCHES_STACKED,    /* One axis of a dataset counts them, and its last three are z, y and x. */
    PATCHES_END_TO_END, /* They follow each other along the first axis of each level's dataset. */
    PATCHES_APART,      /* Each has a dataset of its own, whose last three axes are z, y and x. */
    PATCHES_IN_PLACE    /* Each level is a field over the whole domain, written only in part. */
} patch_layout;

/* Where one level keeps one component. */
typedef struct {
    const node *dataset;
    int64_t start[MAX_DATASET_AXES]; /* On the axes that pick the component. */
    int64_t ghosts[3];               /* Layers that are stored round each patch. */
    /* End to end: where each patch starts, and how many components it has before this one. */
    const int64_t *offsets;
    int64_t components_before;
    const struct stored_component *whole; /* In place. */
    const node *const *datasets;          /* Apart: one for each patch. */
    /* NULL, or each patch's least and greatest value, as far apart as `dataset` has components. */
    const double *extremes[2];
} level_source;

typedef struct {
    const hierarchy *levels;
    patch_layout layout;
    int patch_axis;              /* Of stacked patches. */
    const level_source *sources; /* One for each level, or one for all if they are stacked. */
} patch_source;

static inline const patch *patch_of(const hierarchy *levels, const stored_block *leaf)
{
    return &levels->patches[leaf->start[0]];
}

/* A box on a deep level may have more samples than an integer holds. */
static inline double wide_volume(hblock_box box)
{
    return (double)(box.hi[0] - box.lo[0]) * (double)(box.hi[1] - box.lo[1]) *
           (double)(box.hi[2] - box.lo[2]);
}

/* The cells at one scale that meet a box of cells at another. */
hblock_box box_at_scale(hblock_box box, const int64_t from[3], const int64_t to[3]);
/* Whether those cells fill the box exactly. */
bool box_fits_scale(hblock_box box, const int64_t from[3], const int64_t to[3]);
/* Visits the leaves of all levels that meet a box of cells at that scale. */
hblock_status leaves_meeting(const hierarchy *levels, hblock_box box, const int64_t scale[3],
                             block_visit *visit, void *context);

#endif
