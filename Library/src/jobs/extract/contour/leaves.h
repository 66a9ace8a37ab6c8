/*
 * The dual of a refined mesh. A window has the nodes of one level, and each stands for the leaf
 * cell in which it lies. Where several stand for one coarser cell, their cube has fewer corners.
 */
#ifndef HBLOCK_JOBS_EXTRACT_CONTOUR_LEAVES_H
#define HBLOCK_JOBS_EXTRACT_CONTOUR_LEAVES_H

#include "jobs/extract/contour/job.h"

/* The cells of one level around a tile. Coarser cells are repeated, and finer ones averaged. */
typedef struct {
    box_memory values;
    box_memory levels; /* A byte for each: the finest level that it meets. */
} layer;

typedef struct leaf_view {
    const stored_block *tile;
    const selected_mesh *meshes; /* For each level. */
    layer layers[MAX_LEVELS];    /* For the tile's level, and the coarser ones that it touches. */
} leaf_view;

/* A cube belongs to the tile that has the first of its finest corners. */
bool tile_owns(const window *view, const int cube[3]);
/* It is the same from any window. */
uint64_t leaf_name(const window *view, const int node[3]);
/* False if the node is not near a coarser cell, and so is as on a uniform mesh. `gradient` may be
 * NULL. */
bool describe_leaf(const contour_job *job, const window *view, const int node[3],
                   double position[3], double gradient[3]);

#endif
