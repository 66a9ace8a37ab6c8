/* Decoded chunks that hold further steps. Only the thread that leads a read calls the cache; a
 * worker may fill the one entry that it is given. */
#ifndef HBLOCK_STORE_DIRECT_CHUNK_CACHE_H
#define HBLOCK_STORE_DIRECT_CHUNK_CACHE_H

#include <stdatomic.h>

#include "store/direct/codec.h"
#include "store/hyperslab.h"
#include "store/tree.h"

typedef struct cached_chunk {
    const node *dataset;
    uint64_t version; /* Of its file. */
    int64_t origin[MAX_AXES];
    chunk_bytes bytes; /* Its data is a buffer. */
    bool is_swapped;
    atomic_bool is_filled;
    uint64_t request; /* The last that used it. */
    struct cached_chunk *older, *newer;
} cached_chunk;

/* It starts zeroed. */
typedef struct chunk_cache {
    int64_t limit, used;
    int64_t ceiling; /* For its owner: the most that all caches on the machine should hold. */
    uint64_t edition, request;
    void *index;
    cached_chunk *oldest, *newest;
} chunk_cache;

/* Begins a request. The cache is emptied if `edition`, which stands for the datasets, has changed.
 */
void cache_begin(chunk_cache *cache, uint64_t edition, int64_t limit);
void cache_clear(chunk_cache *cache);

/* Gives an entry that is filled, or one that the caller should fill, or NULL. A chunk of the
 * present request is never dropped for another, so a cache that is too small still saves its share.
 */
cached_chunk *cache_find(chunk_cache *cache, const node *dataset, uint64_t version,
                         const int64_t origin[], int64_t bytes);
/* `decoded` has the entry's size, and may be the entry's own data. */
void cache_fill(cached_chunk *entry, chunk_bytes decoded, bool is_swapped);

static inline bool is_cached(const cached_chunk *entry)
{
    return entry && atomic_load(&entry->is_filled);
}

#endif
