#include "store/direct/chunk_workers.h"

#include <stdlib.h>

#include "base/error.h"
#include "store/direct/raw.h"

#define SMALL_CHUNK_BYTES (64 * KIB)
#define MOST_WAITING 8192
/* Chunks that compress very well would otherwise make a few long tasks. */
#define MOST_DECODED_BYTES MIB

/* Of an unfiltered chunk that is mostly not wanted, it is cheaper to read a part. */
bool chunk_is_small(const chunk_task *task)
{
    const hyperslab_read *wanted = task->read->wanted;
    const int64_t size = task->place.size;
    return size <= SMALL_CHUNK_BYTES && (!task->is_raw || size <= GAP_BYTES ||
                                         size <= 2 * task_samples(task) * (int64_t)wanted->element);
}

hblock_status small_chunks_add(small_chunks *waiting, const chunk_task *task,
                               chunk_workers *workers, hblock_error *error)
{
    if (waiting->count == waiting->capacity) {
        const size_t capacity = waiting->capacity ? 2 * waiting->capacity : 16;
        chunk_task *items = realloc(waiting->items, capacity * sizeof *items);
        if (!items)
            return FAIL_MEMORY(error);
        waiting->items = items;
        waiting->capacity = capacity;
    }
    waiting->items[waiting->count++] = *task;
    return waiting->count == MOST_WAITING ? small_chunks_submit(waiting, workers, error)
                                          : HBLOCK_OK;
}

static int by_address(const void *left, const void *right)
{
    const chunk_task *a = left, *b = right;
    return (a->place.address > b->place.address) - (a->place.address < b->place.address);
}

/* Takes as many of the chunks as one call should read. */
static chunk_task group_of(const chunk_task chunks[], size_t count)
{
    const int64_t decoded = map_chunk_bytes(chunks->read->map, chunks->read->wanted);
    chunk_task group = *chunks;
    for (group.member_count = 1; group.member_count < count; group.member_count++) {
        const chunk_place next = chunks[group.member_count].place;
        const int64_t start = next.address - group.place.address;
        if (start > group.place.size + GAP_BYTES || start + next.size > CACHED_BATCH_BYTES ||
            decoded > MOST_DECODED_BYTES / (int64_t)(group.member_count + 1))
            break;
        group.place.size = max64(group.place.size, start + next.size);
    }
    return group;
}

hblock_status small_chunks_submit(small_chunks *waiting, chunk_workers *workers,
                                  hblock_error *error)
{
    const size_t count = waiting->count;
    waiting->count = 0;
    if (count > 1)
        qsort(waiting->items, count, sizeof *waiting->items, by_address);
    for (size_t first = 0; first < count;) {
        chunk_task group = group_of(waiting->items + first, count - first);
        if (!(group.members = malloc(group.member_count * sizeof group)))
            return FAIL_MEMORY(error);
        memcpy(group.members, waiting->items + first, group.member_count * sizeof group);
        first += group.member_count;
        TRY(workers_submit(workers, &group, error));
    }
    return HBLOCK_OK;
}
