/* One structured grid whose blocks lie on several ranks, whatever made them. */
#ifndef HBLOCK_FRONT_SPREAD_GRID_H
#define HBLOCK_FRONT_SPREAD_GRID_H

#include "base/arena.h"
#include "haloblock.h"

/* Its boxes count from the first point of the whole. */
typedef struct {
    hblock_average_block given;
    hblock_box boxes[2]; /* Of its points and of its cells. */
    const uint8_t *marks[2];
} spread_block;

typedef struct {
    spread_block *blocks; /* This rank's. The rest is of the whole. */
    size_t block_count;
    int64_t size[2][3]; /* In points and in cells. */
    double *positions[3];
    bool is_flat[3]; /* Otherwise the positions are indices. */
    bool
        repeats[3]; /* The last plane of points is the first again, and both would weigh in full. */
    hblock_output_array *arrays; /* Those on points come first. They have no values. */
    size_t array_count;
} spread_grid;

/* Collective. */
hblock_status survey_grid(const hblock_comm *comm, const hblock_average_request *request,
                          arena *memory, spread_grid *grid, hblock_error *error);
/* Each sample counts in one block: a point goes with the cell above it, or else with that below. */
hblock_box counted_box(const spread_grid *grid, const spread_block *block, bool on_cells,
                       int normal);
/* Marks the ghosts and the hidden samples, with a byte for each of the block's. */
void mark_skipped(const spread_grid *grid, const spread_block *block, bool on_cells,
                  uint8_t skipped[]);
/* NULL if the block lacks it. */
const hblock_output_array *array_named(const hblock_average_block *block, const char *name,
                                       bool on_cells);

#endif
