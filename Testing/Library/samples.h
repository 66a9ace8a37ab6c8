/* Files that HDF5 itself writes, with one dataset, /f, that holds the formula. */
#ifndef HBLOCK_TESTING_SAMPLES_H
#define HBLOCK_TESTING_SAMPLES_H

#include "store/hdf5/h5.h"
#include "support.h"

typedef struct {
    int64_t size[3], chunk[3]; /* x, y, z. Without a chunk it is contiguous. */
    hblock_type type;
    bool big_endian;
    const char *filters; /* In order: s shuffle, d deflate, f Fletcher-32, n N-bit. */
    bool latest_format, user_block, unfiltered_edges, compact, never_filled;
    bool unlimited[3];
    int64_t unwritten_planes; /* The last ones of z. */
    double fill;
} sample;

/* Collective; rank 0 writes. */
void write_sample(const char *path, const sample *spec);
/* Small types hold the formula modulo a prime. */
double sample_value(const sample *spec, const int64_t at[3]);
/* Collective. Checks this rank's blocks, ghosts included, against sample_value. */
hblock_cost check_sample(const hblock_file *file, const sample *spec, const hblock_layout *layout,
                         const hblock_ghosts *ghosts, hblock_read_options options);
hblock_layout *layout_for(const int64_t size[3]);

#endif
