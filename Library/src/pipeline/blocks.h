/* The blocks of a piece, each described as one VTK data set. */
#ifndef HBLOCK_PIPELINE_BLOCKS_H
#define HBLOCK_PIPELINE_BLOCKS_H

#include "pipeline/loaded_piece.h"

typedef struct {
    hblock_output_block shown;
    hblock_output_array *arrays; /* The piece owns the fields' values. */
    uint8_t *point_marks, *cell_marks;
} output_block;

typedef struct {
    output_block *items;
    int64_t count;
} output_blocks;

/* The list must be empty. Clear it even after a failure. */
hblock_status blocks_describe(output_blocks *blocks, const loaded_piece *loaded,
                              hblock_error *error);
void blocks_clear(output_blocks *blocks);

#endif
