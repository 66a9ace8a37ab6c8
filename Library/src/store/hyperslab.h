/* Which samples of a dataset to read, and where they go. Axes are the file's, slowest first. */
#ifndef HBLOCK_STORE_HYPERSLAB_H
#define HBLOCK_STORE_HYPERSLAB_H

#include "base/arena.h"
#include "base/copy.h"

/* A range of indices on each axis, counted in the steps of a read. */
typedef struct {
    int64_t lo[MAX_AXES], hi[MAX_AXES];
} hyperslab;

typedef struct {
    hyperslab indices;
    char *data; /* The sample at indices.lo. */
    ptrdiff_t stride[MAX_AXES];
} hyperslab_memory;

/* The parts of a read that were never written. */
typedef struct {
    arena *memory;
    hyperslab *items;
    size_t count;
} gap_list;

/* Index i along axis d is the dataset's first[d] + i * step[d]. */
typedef struct {
    int axis_count; /* The dataset's axes, and one more if its values have parts. */
    int64_t first[MAX_AXES], step[MAX_AXES];
    hyperslab indices;
    size_t element;
    const hyperslab_memory *targets; /* Each gets its overlap with `indices`. */
    size_t target_count;
    unsigned time_axes; /* Bit d is set if other steps lie along axis d. */
    gap_list *gaps;     /* It may be NULL. The targets get a fill value there. */
} hyperslab_read;

static inline int64_t stored_index(const hyperslab_read *wanted, int d, int64_t index)
{
    return wanted->first[d] + index * wanted->step[d];
}

int64_t hyperslab_volume(const hyperslab_read *wanted, const hyperslab *part);
/* The wanted samples that lie within a block of the dataset. */
hyperslab hyperslab_within(const hyperslab_read *wanted, const int64_t origin[],
                           const int64_t shape[]);
/* Describes memory that holds `part` with no gaps. */
hyperslab_memory hyperslab_memory_dense(const hyperslab_read *wanted, const hyperslab *part,
                                        void *data);
hyperslab_memory hyperslab_memory_part(const hyperslab_read *wanted, hyperslab_memory whole,
                                       const hyperslab *part);
/* Copies what `source` holds to every target. `swap` and `byte_plane` are as for copy_strided. */
void hyperslab_scatter(const hyperslab_read *wanted, const hyperslab_memory *source, bool swap,
                       ptrdiff_t byte_plane);

/* Puts NaN in the gaps of targets that hold `type`. It fails if there are any in integers. */
hblock_status gaps_fill(const hyperslab_read *wanted, hblock_type type, hblock_error *error);

/* Walks over a hyperslab in batches, last axis fastest. */
typedef struct {
    int axis_count;
    hyperslab whole, batch;
    int64_t shape[MAX_AXES];
    bool started;
} batching;

batching batching_of(const hyperslab_read *wanted, const hyperslab *whole, const int64_t shape[]);
bool batching_next(batching *batches);
/* Cuts the slowest axes first, until a batch has at most `samples`. */
batching batching_by_volume(const hyperslab_read *wanted, const hyperslab *whole, int64_t samples);

/* Walks over the chunks that hold a wanted sample, and no others. */
typedef struct {
    const hyperslab_read *wanted;
    const int64_t *shape;
    int64_t origin[MAX_AXES];
    hyperslab part;
    bool started;
} chunk_walk;

bool chunk_walk_next(chunk_walk *walk);

#endif
