/* VTK's field data: the attributes of the step, the file and the fields, and the notes. */
#ifndef HBLOCK_FRONT_FIELD_DATA_H
#define HBLOCK_FRONT_FIELD_DATA_H

#include "front/loaded_piece.h"
#include "front/texts.h"

typedef struct {
    hblock_attributes shown; /* The values stay in the file and in the list of notes. */
    int *widths;             /* As in hblock_output. */
    text_list names;
    text_set taken;
} field_data;

/* The data must be empty. Clear it even after a failure. */
hblock_status field_data_collect(field_data *data, const loaded_piece *loaded, hblock_texts notes,
                                 hblock_error *error);
void field_data_clear(field_data *data);

#endif
