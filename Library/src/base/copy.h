/* The one kernel that moves samples: it crops, strides, transposes, unshuffles and swaps. */
#ifndef HBLOCK_BASE_COPY_H
#define HBLOCK_BASE_COPY_H

#include "haloblock.h"

/* Five axes on disk, and one for the parts of a compound value. */
#define MAX_AXES 7

typedef struct {
    int64_t count;
    ptrdiff_t from, to; /* Strides in bytes. */
} copy_axis;

typedef struct {
    int axis_count;
    copy_axis axes[MAX_AXES];
    size_t element;
    bool swap; /* Reverse each element's bytes. */
    /* Not 0 if the source is shuffled: the distance between an element's bytes. */
    ptrdiff_t byte_plane;
    bool past_cache; /* The destination is too large to stay in the cache, so do not load it. */
} strided_copy;

void copy_strided(strided_copy copy, const char *from, char *to);

#endif
