/* One structured grid whose blocks lie on several ranks, whatever made them. */
#ifndef HBLOCK_FRONT_SPREAD_GRID_H
#define HBLOCK_FRONT_SPREAD_GRID_H

#include "front/input.h"

/* Its boxes count from the first point of the whole. */
typedef struct {
    hblock_input_block given;
    hblock_box boxes[2]; /* Of its points and of its cells. */
    const uint8_t *marks[2];
} spread_block;

typedef struct {
    const hblock_comm *comm;
    spread_block *blocks; /* This rank's. */
    size_t block_count;
    int64_t size[2][3]; /* In points and in cells. Zeros if no rank has a block. */
    const double *positions[3];
    bool is_flat[3];   /* Otherwise the positions are indices. */
    array_list arrays; /* Without the marks. */
} spread_grid;

/* Collective. The grid starts with only its `comm`. `refusal` is for an unstructured input. */
hblock_status survey_grid(const hblock_input *input, const char *refusal, arena *memory,
                          spread_grid *grid, hblock_error *error);
/* Collective. Gives every rank the grid's kind and, for an image, where its first point lies and
 * how it goes on. */
hblock_status place_grid(const spread_grid *grid, hblock_output_block *whole, hblock_error *error);
/* The cells that are neither ghosts nor beyond the whole, or the points that go with them. A point
 * goes with the cell above it, or else with that below. */
hblock_box owned_box(const spread_grid *grid, const spread_block *block, bool on_cells);
/* Fails unless the block has values for that array of the list. */
hblock_status values_in(const spread_block *block, const char *name, bool on_cells, int components,
                        const hblock_output_array **found, hblock_error *error);
/* The same, and they must have its type. */
hblock_status values_like(const spread_block *block, const hblock_output_array *array,
                          void **values, hblock_error *error);

#endif
