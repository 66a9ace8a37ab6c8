/* Drawing a filter's image, with its colour bar and labels. */
#ifndef HBLOCK_TOOL_FRAME_H
#define HBLOCK_TOOL_FRAME_H

#include "../tool.h"

typedef struct {
    const hblock_filter_output *image;
    int axis; /* The one that it is seen along. */
    const char *title, *time;
    hblock_range range;
    int size;
} frame;

/* Takes in the image's finite values. Those of a vector are its magnitudes. */
void widen_range(const hblock_filter_output *image, hblock_range *range);
hblock_status write_frame(const frame *shown, const char *path, hblock_error *error);

#endif
