#include "store/direct/read_ahead.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/direct/raw.h"

#define MAX_RANGES ((size_t)1 << 18)
/* Linux cuts each request down to the device's read-ahead, which may be as small as this. */
#define ADVICE_BYTES (128 * KIB)

static bool add_range(void *context, int64_t address, int64_t size)
{
    read_ahead *ahead = context;
    if (address < 0 || size < 0 || size > INT64_MAX / 2 - address)
        return false;
    ahead->bytes = min64(ahead->bytes + size, INT64_MAX / 2);
    byte_range *last = ahead->count ? &ahead->ranges[ahead->count - 1] : NULL;
    if (last && last->path == ahead->path && address >= last->address &&
        address <= last->address + last->size + GAP_BYTES) {
        last->size = max64(last->size, address + size - last->address);
        return true;
    }
    byte_range *ranges = ahead->count < MAX_RANGES ? arena_grow(&ahead->memory, ahead->ranges,
                                                                ahead->count, sizeof *ranges)
                                                   : NULL;
    if (ranges)
        (ahead->ranges = ranges)[ahead->count++] = (byte_range){ahead->path, address, size};
    return ranges != NULL;
}

void read_ahead_add(read_ahead *ahead, const char *path, const dataset_map *map,
                    const hyperslab_read *wanted)
{
    if (!ahead->path || strcmp(ahead->path, path) != 0)
        ahead->path = arena_copy(&ahead->memory, path, strlen(path));
    bool has_room = ahead->path != NULL;
    for (chunk_walk walk = {.wanted = wanted, .shape = map->chunk};
         has_room && chunk_walk_next(&walk);) {
        const chunk_place place = map_locate(map, wanted, walk.origin);
        raw_array array = {.address = place.address, .block.shape = map->chunk};
        memcpy(array.block.origin, walk.origin, sizeof walk.origin);
        if (place.address != NEVER_WRITTEN && place.address < INT64_MAX / 2)
            has_room = map->codecs.count
                           ? add_range(ahead, place.address, place.size)
                           : raw_list_runs(&array, wanted, &walk.part, add_range, ahead);
    }
}

static void *advise(void *context)
{
    read_ahead *ahead = context;
    int descriptor = -1;
    for (size_t i = 0; i < ahead->count && !atomic_load(&ahead->must_stop); i++) {
        const byte_range *range = &ahead->ranges[i];
        if (i == 0 || range->path != range[-1].path) {
            if (descriptor >= 0)
                close(descriptor);
            descriptor = open(range->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        }
        for (int64_t done = 0;
             descriptor >= 0 && done < range->size && !atomic_load(&ahead->must_stop);
             done += ADVICE_BYTES)
            posix_fadvise(descriptor, range->address + done,
                          min64(ADVICE_BYTES, range->size - done), POSIX_FADV_WILLNEED);
    }
    if (descriptor >= 0)
        close(descriptor);
    return NULL;
}

/* The advice itself can block, while the device's queue is full. */
void read_ahead_start(read_ahead *ahead)
{
    ahead->is_running =
        ahead->count > 0 && pthread_create(&ahead->thread, NULL, advise, ahead) == 0;
}

void read_ahead_stop(read_ahead *ahead)
{
    atomic_store(&ahead->must_stop, true);
    if (ahead->is_running)
        pthread_join(ahead->thread, NULL);
    arena_free(&ahead->memory);
    memset(ahead, 0, sizeof *ahead);
}
