/*
 * Where a dataset's bytes lie in its file, and how they are encoded. With a map and a descriptor,
 * the direct path needs nothing more from the format's library.
 */
#ifndef HBLOCK_STORE_DIRECT_DATASET_MAP_H
#define HBLOCK_STORE_DIRECT_DATASET_MAP_H

#include "base/wire.h"
#include "store/direct/codec.h"
#include "store/hyperslab.h"
#include "store/tree.h"

#define NEVER_WRITTEN (-1)
/* The size of a chunk that is all of its file. If there is no such file, it was never written. */
#define WHOLE_FILE (-1)

typedef struct {
    int64_t address; /* NEVER_WRITTEN if the chunk holds only the fill value. */
    int64_t size;
    uint32_t skipped; /* Bit i is set if codec i was not applied. */
    int32_t file;     /* Which of the dataset's own files holds it, if it has any. */
} chunk_place;

/* How Zarr names a file for each part of a dataset. The dataset's one own file is their folder. */
typedef struct {
    char separator;  /* Between the indices in a name; 0 if the files are not named so. */
    bool has_prefix; /* The names begin with a c. */
    int axis_count;
    int64_t shape[MAX_AXES]; /* What one file holds: a chunk, or a shard of chunks with an index. */
    bool is_sharded, has_index_first, has_index_checksum, is_index_swapped;
} file_grid;

typedef struct dataset_map {
    int axis_count;
    /* The whole shape if there are no chunks. The parts of a compound value are one more axis. */
    int64_t chunk[MAX_AXES];
    bool is_chunked;
    bool is_swapped;
    bool is_transposed;
    int order[MAX_AXES]; /* If it is transposed, a chunk's axes as they are stored, slowest first.
                          */
    codec_chain codecs;
    _Alignas(double) char fill[MAX_PARTS * sizeof(double)];
    bool has_chosen_fill; /* Then what was never written is that value, and no gap. */

    int64_t address;      /* Of the values, if there are no chunks. */
    int64_t record_bytes; /* As in a raw place. Each record then counts as a chunk here. */
    hyperslab listed;     /* Which chunks have a place below, counted in chunks. */
    chunk_place *places;  /* The last axis varies fastest. */
    file_grid files;      /* Unless these are shards, no chunk needs to be listed. */
} dataset_map;

/* For a dataset whose raw place is known. */
dataset_map map_of_raw(const node *dataset);
/* Lists the box of chunks around `wanted`, and returns how many they are. */
double map_list_around(dataset_map *map, const hyperslab_read *wanted);
int64_t map_place_count(const dataset_map *map);
/* Gives each listed chunk a place, which is NEVER_WRITTEN at first. */
hblock_status map_make_places(dataset_map *map, arena *memory, hblock_error *error);
void map_clear_places(const dataset_map *map);
/* Sends the places, after the map itself. */
void wire_places(wire *line, dataset_map *map);
/* Of where and how the values are stored. */
uint64_t map_fingerprint(const dataset_map *map);
/* The place of the chunk that starts at `origin`, or NULL if it is not listed. */
chunk_place *map_place(const dataset_map *map, const int64_t origin[]);
/* The size of one chunk when it is decoded. */
int64_t map_chunk_bytes(const dataset_map *map, const hyperslab_read *wanted);
bool map_covers(const dataset_map *map, const hyperslab_read *wanted);
/* Where the chunk, the record or the whole dataset that starts at `origin` lies. */
chunk_place map_locate(const dataset_map *map, const hyperslab_read *wanted,
                       const int64_t origin[]);
/* Lists a part of `wanted` that was never written, unless that is no gap. */
hblock_status map_add_gap(const dataset_map *map, const hyperslab_read *wanted,
                          const hyperslab *part, hblock_error *error);
/* The fill value, as a source for any part of `wanted`. */
hyperslab_memory map_fill(const dataset_map *map, const hyperslab_read *wanted,
                          const hyperslab *part);

#endif
