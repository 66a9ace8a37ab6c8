/* Arrays that lie in a file as they would in memory: contiguous datasets and unfiltered chunks. */
#ifndef HBLOCK_STORE_DIRECT_RAW_H
#define HBLOCK_STORE_DIRECT_RAW_H

#include "base/numbers.h"
#include "store/direct/codec.h"
#include "store/hyperslab.h"

/* This much stays in a core's cache between the read and the copy. */
#define CACHED_BATCH_BYTES (272 * KIB)
/* Reading through a gap this small is cheaper than another call. */
#define GAP_BYTES (4 * KIB)

/* A dense part of a dataset. */
typedef struct {
    int64_t origin[MAX_AXES];
    const int64_t *shape;
    const int *order; /* NULL, or its axes as they are stored, slowest first. */
} dense_block;

/* Where `part` lies in a block of `element`-byte samples: gives its strides, returns its offset. */
int64_t dense_locate(const hyperslab_read *wanted, const dense_block *block, const hyperslab *part,
                     size_t element, ptrdiff_t stride[]);

/* An early end of the file is an error. */
hblock_status read_exactly(int descriptor, void *into, int64_t bytes, int64_t address,
                           hblock_cost *cost, hblock_error *error);

typedef struct {
    int descriptor;
    int64_t address;
    dense_block block;
    bool is_swapped;
} raw_array;

/* The axis that is fastest in memory, if another is faster in the file; else -1. */
int transposed_axis(const hyperslab_read *wanted);
/* Cuts `part` into shares that are each worth a thread's while. */
batching raw_shares(const hyperslab_read *wanted, const hyperslab *part);
hblock_status raw_read(const raw_array *array, const hyperslab_read *wanted, const hyperslab *part,
                       scratch *memory, hblock_cost *cost, hblock_error *error);

/* Gives `take` the runs of bytes that hold `part`, until it returns false. */
bool raw_list_runs(const raw_array *array, const hyperslab_read *wanted, const hyperslab *part,
                   bool (*take)(void *context, int64_t address, int64_t size), void *context);

#endif
