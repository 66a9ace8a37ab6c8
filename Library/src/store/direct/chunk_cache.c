#include "store/direct/chunk_cache.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int by_dataset_and_origin(const void *left, const void *right)
{
    const cached_chunk *a = left, *b = right;
    if (a->dataset != b->dataset)
        return (uintptr_t)a->dataset < (uintptr_t)b->dataset ? -1 : 1;
    if (a->version != b->version)
        return a->version < b->version ? -1 : 1;
    return memcmp(a->origin, b->origin, sizeof a->origin);
}

static int64_t weight_of(int64_t bytes)
{
    return bytes + 2 * (int64_t)sizeof(cached_chunk); /* With the index, and malloc's own. */
}

static void unlink_entry(chunk_cache *cache, cached_chunk *entry)
{
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
}

static cached_chunk *make_newest(chunk_cache *cache, cached_chunk *entry)
{
    entry->request = cache->request;
    entry->older = cache->newest;
    entry->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    return cache->newest = entry;
}

static void free_entry(cached_chunk *entry)
{
    hblock_buffer_release((void *)entry->bytes.data);
    free(entry);
}

static bool make_room(chunk_cache *cache, int64_t weight)
{
    for (cached_chunk *doomed = cache->oldest, *next;
         doomed && cache->used > cache->limit - weight && doomed->request != cache->request;
         doomed = next) {
        next = doomed->newer;
        unlink_entry(cache, doomed);
        tdelete(doomed, &cache->index, by_dataset_and_origin);
        cache->used -= weight_of((int64_t)doomed->bytes.size);
        free_entry(doomed);
    }
    return cache->used <= cache->limit - weight;
}

void cache_begin(chunk_cache *cache, uint64_t edition, int64_t limit)
{
    cache->request++;
    cache->limit = edition == cache->edition ? limit : 0;
    make_room(cache, 0);
    cache->edition = edition;
    cache->limit = limit;
}

void cache_clear(chunk_cache *cache)
{
    cache_begin(cache, 0, 0);
}

cached_chunk *cache_find(chunk_cache *cache, const node *dataset, uint64_t version,
                         const int64_t origin[], int64_t bytes)
{
    cached_chunk key = {dataset, version, .bytes.size = (size_t)bytes};
    memcpy(key.origin, origin, sizeof key.origin);
    cached_chunk **found = tfind(&key, &cache->index, by_dataset_and_origin);
    if (found) {
        cached_chunk *entry = *found;
        const bool is_being_filled = entry->request == cache->request && !is_cached(entry);
        if (is_being_filled || entry->bytes.size != (size_t)bytes)
            return NULL;
        unlink_entry(cache, entry);
        return make_newest(cache, entry);
    }
    cached_chunk *entry = weight_of(bytes) <= cache->limit && make_room(cache, weight_of(bytes))
                              ? malloc(sizeof key)
                              : NULL;
    if (!entry)
        return NULL;
    memcpy(entry, &key, sizeof key);
    if (!(entry->bytes.data = hblock_buffer_create((size_t)bytes)) ||
        !tsearch(entry, &cache->index, by_dataset_and_origin)) {
        free_entry(entry);
        return NULL;
    }
    cache->used += weight_of(bytes);
    return make_newest(cache, entry);
}

void cache_fill(cached_chunk *entry, chunk_bytes decoded, bool is_swapped)
{
    if (decoded.data != entry->bytes.data)
        memcpy((char *)entry->bytes.data, decoded.data, decoded.size);
    entry->bytes.is_shuffled = decoded.is_shuffled;
    entry->is_swapped = is_swapped;
    atomic_store(&entry->is_filled, true);
}
