#ifndef HBLOCK_BASE_BOX_H
#define HBLOCK_BASE_BOX_H

#include "haloblock.h"

static inline int64_t width_of(hblock_box box, int a)
{
    return box.hi[a] - box.lo[a];
}

hblock_box box_of_size(const int64_t size[3]);
hblock_box box_intersect(hblock_box a, hblock_box b);
hblock_box box_shift(hblock_box box, const int64_t shift[3]);
/* The smallest box that holds both. */
hblock_box box_around(hblock_box a, hblock_box b);
bool boxes_meet(hblock_box a, hblock_box b);
bool box_contains(hblock_box outer, hblock_box inner);

int64_t count_chunks(const int64_t size[3], const int64_t chunk[3]);
/* Chunks are numbered with x fastest, and end where the whole does. Past the last, it is empty. */
hblock_box chunk_box(const int64_t size[3], const int64_t chunk[3], int64_t number);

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
