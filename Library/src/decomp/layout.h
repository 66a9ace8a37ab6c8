/* Cuts along each axis make blocks, and blocks are dealt to a Cartesian grid of ranks. */
#ifndef HBLOCK_DECOMP_LAYOUT_H
#define HBLOCK_DECOMP_LAYOUT_H

#include "base/error.h"

/* Sample i lies in chunk (offset + i * step) / width. A width of 0 means that any cut is good. */
typedef struct {
    int64_t width, offset, step;
} chunking;

typedef struct {
    int64_t size;
    int64_t blocks;
    int ranks;
    int64_t width;    /* If set, every block but the last has this many samples. */
    chunking dealt;   /* If set, blocks are made of these whole chunks. */
    chunking snapped; /* If set, each cut then moves to the nearest of these borders. */
    int64_t tail;     /* Samples past `size` in the last block: a mesh's last plane of points. */
} layout_axis;

struct hblock_layout {
    layout_axis axes[3];
    int shift; /* From 0 up to the ranks. */
    bool z_fastest_ranks;
};

/* How far an array reaches beyond its block. */
typedef struct {
    int64_t below[3], above[3];
    hblock_boundary boundary[3];
} ghost_widths;

/* A block's place among the cuts. */
typedef struct {
    int64_t along[3];
} block_index;

int layout_ranks(const hblock_layout *layout);
hblock_box layout_domain(const hblock_layout *layout);
uint64_t layout_fingerprint(const hblock_layout *layout, const ghost_widths *widths);

int64_t chunking_count(chunking chunks, int64_t size);
/* Where block `block` starts, for 0 <= block <= blocks. Snapped blocks can be empty. */
int64_t axis_cut(const layout_axis *axis, int64_t block);
/* The width of every block but a narrower last one, or 0 if they have none in common. */
int64_t axis_uniform_width(const layout_axis *axis);
/* The block that holds a sample. */
int64_t axis_find(const layout_axis *axis, int64_t sample);

block_index layout_block(const hblock_layout *layout, int rank, int64_t slot);
/* Also gives the block's number among its owner's blocks. */
int layout_block_owner(const hblock_layout *layout, block_index block, int64_t *slot);
/* `widths` may be NULL. */
hblock_box layout_block_box(const hblock_layout *layout, block_index block,
                            const ghost_widths *widths);

/* `ghosts` may be NULL. */
hblock_status ghost_widths_of(const hblock_layout *layout, const hblock_ghosts *ghosts,
                              ghost_widths *widths, hblock_error *error);

#endif
