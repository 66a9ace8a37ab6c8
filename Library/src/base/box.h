#ifndef HBLOCK_BASE_BOX_H
#define HBLOCK_BASE_BOX_H

#include "haloblock.h"

hblock_box box_of_size(const int64_t size[3]);
hblock_box box_intersect(hblock_box a, hblock_box b);
hblock_box box_shift(hblock_box box, const int64_t shift[3]);
/* The smallest box that holds both. */
hblock_box box_around(hblock_box a, hblock_box b);
bool boxes_meet(hblock_box a, hblock_box b);
bool box_contains(hblock_box outer, hblock_box inner);

/* A box of samples somewhere in memory. */
typedef struct {
    hblock_box box;
    char *data; /* The sample at box.lo. */
    ptrdiff_t stride[3];
} box_memory;

box_memory box_memory_dense(hblock_box box, void *data, size_t sample_bytes);
/* `part` lies within `whole`. */
box_memory box_memory_part(box_memory whole, hblock_box part);
/* The boxes have one shape, and samples are adjacent along x. */
void box_copy(box_memory from, box_memory to);
void box_zero(box_memory to);

#endif
