/* The blocks that a filter is given, whatever made them. */
#ifndef HBLOCK_FRONT_INPUT_H
#define HBLOCK_FRONT_INPUT_H

#include "base/comm.h"
#include "front/ghost_marks.h"

/* Field data by which the reader tells later filters of its mesh. */
#define PERIOD_NAME "HaloBlockPeriod"
#define LATITUDES_NAME "HaloBlockLatitudes"

/* NULL if the input lacks it. */
const hblock_attribute *field_data_named(const hblock_input *input, const char *name);

/* Its points or its cells. An unstructured block's are one row. */
hblock_box box_of_block(const hblock_input_block *block, bool on_cells);
/* Both are NULL if the block lacks it. */
const hblock_output_array *array_named(const hblock_input_block *block, const char *name,
                                       bool on_cells);
const uint8_t *marks_of(const hblock_input_block *block, bool on_cells);
/* Where an image's point with that index lies, measured along the image's own axis. */
double image_position(const hblock_output_block *image, int axis, int64_t index);

/* The arrays, with no values. Those on points come first. */
typedef struct {
    hblock_output_array *items;
    size_t count;
    hblock_texts left_out;
} array_list;

/* Collective. Empty ranks may have no arrays, so the first rank with a block lists them for all. */
hblock_status share_arrays(const hblock_comm *comm, const hblock_input *input, bool with_marks,
                           arena *memory, array_list *list, hblock_error *error);

#endif
