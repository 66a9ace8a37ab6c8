/* The blocks of a piece, each described as one VTK data set. */
#ifndef HBLOCK_FRONT_BLOCKS_H
#define HBLOCK_FRONT_BLOCKS_H

#include "front/loaded_piece.h"

typedef struct {
    hblock_output_block shown;
    hblock_output_array *arrays; /* The piece owns the fields' values, and the positions. */
    hblock_piece_block boxes;
    hblock_box domain; /* The cells of the whole mesh, at the level of the block. */
    uint8_t *point_marks, *cell_marks, *levels;
    bool has_own_marks; /* They do not follow from the boxes alone. */
} output_block;

typedef struct {
    output_block *items;
    int64_t count;
} output_blocks;

/* Replaces the list. A block whose boxes have not changed keeps its ghost marks. */
hblock_status blocks_describe(output_blocks *blocks, const loaded_piece *loaded,
                              hblock_error *error);
void blocks_clear(output_blocks *blocks);

#endif
