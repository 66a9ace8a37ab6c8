/* Which samples of a dataset to read, and where they go. Axes are the file's, slowest first. */
#ifndef HBLOCK_STORE_HYPERSLAB_H
#define HBLOCK_STORE_HYPERSLAB_H

#include "base/copy.h"

/* In units of the slab's steps. */
typedef struct {
    int64_t lo[MAX_DIMS], hi[MAX_DIMS];
} span;

typedef struct {
    span span;
    char *data; /* The sample at span.lo. */
    ptrdiff_t stride[MAX_DIMS];
} window;

/* Index i along axis d is the dataset's first[d] + i * step[d]. */
typedef struct {
    int dims; /* The dataset's rank, and one more if its values have parts. */
    int64_t first[MAX_DIMS], step[MAX_DIMS];
    span span;
    size_t element;
    const window *targets; /* Each gets its overlap with `span`. */
    size_t target_count;
} slab;

static inline int64_t slab_stored_index(const slab *wanted, int d, int64_t index)
{
    return wanted->first[d] + index * wanted->step[d];
}

int64_t span_volume(const slab *wanted, const span *part);
/* The slab's samples within a block of the dataset. */
span slab_within(const slab *wanted, const int64_t origin[], const int64_t shape[]);
/* A window onto memory that holds `part` with no gaps. */
window window_packed(const slab *wanted, const span *part, void *data);
window window_part(const slab *wanted, window whole, const span *part);
/* Copies what `source` holds to every target. `swap` and `byte_plane` are as for copy_strided. */
void slab_scatter(const slab *wanted, const window *source, bool swap, ptrdiff_t byte_plane);

/* Walks over a span in tiles, last axis fastest. */
typedef struct {
    int dims;
    span whole, tile;
    int64_t shape[MAX_DIMS];
    bool started;
} tiling;

tiling tiling_of(const slab *wanted, const span *whole, const int64_t shape[]);
bool tiling_next(tiling *tiles);
/* Cuts the slowest axes first, until a tile has at most `samples`. */
tiling tiling_by_volume(const slab *wanted, const span *whole, int64_t samples);

/* Walks over the chunks that hold a wanted sample, and no others. */
typedef struct {
    const slab *wanted;
    const int64_t *shape;
    int64_t origin[MAX_DIMS];
    span part;
    bool started;
} chunk_walk;

bool chunk_walk_next(chunk_walk *walk);

#endif
