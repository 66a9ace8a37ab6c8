#include "read/maps.h"

#include "base/collective.h"
#include "base/comm.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/types.h"
#include "read/slicing.h"

/* Enough for a field and for the one that guides the cuts. Beyond that, the search would be slow.
 */
#define MAX_KNOWN_DATASETS (2 * (size_t)MAX_COMPONENTS)

typedef struct {
    uint64_t source; /* Which file and dataset this is about; 0 if there is nothing to tell. */
    known_dataset known;
} announcement;

const known_dataset *find_known(const reading *shared, const sampled_field *field,
                                const stored_block *block)
{
    for (size_t i = 0; i < shared->known.count; i++) {
        const known_dataset *known = &shared->known.items[i];
        if (known->dataset == block->dataset && known->time_index == field->at.time_index)
            return known;
    }
    return NULL;
}

/* A rank that sees a copy of its own must not use another copy's addresses. */
static uint64_t source_of(const stored_block *block)
{
    const file_stamp stamp = block->file->stamp;
    const uint64_t file = hash_number(stamp.identity, (int64_t)stamp.modified);
    return hash_text(hash_text(file, block->file->path), block->dataset->path) | 1;
}

/* After a failure each rank tries for itself, and so finds the error. */
static announcement look_up(reading *shared, const sampled_field *field,
                            const stored_component *component, const hblock_box *part)
{
    const stored_block *block = component->blocks.items;

    hblock_box box =
        box_intersect(all_samples(&field->samples), samples_within(&field->samples, block->box));
    if (part)
        box = box_intersect(box, *part);
    if (field->at.stored->problem || component->is_constant || hblock_box_volume(box) == 0 ||
        find_known(shared, field, block))
        return (announcement){0};
    const stored_dataset from = {block->file, block->dataset};
    const hyperslab_read wanted = hyperslab_read_of(field, block, box);
    announcement news = {.source = source_of(block)};
    known_dataset *known = &news.known;
    hblock_error ignored;
    if (describe_dataset(&shared->files, from, &known->stored, &ignored) != HBLOCK_OK ||
        map_dataset(&shared->files, from, &wanted, &shared->memory, &known->map, &known->is_mapped,
                    &ignored) != HBLOCK_OK)
        return (announcement){0};
    return news;
}

static hblock_status share_places(const hblock_comm *comm, arena *memory, known_dataset *known,
                                  hblock_error *error)
{
    dataset_map *map = &known->map;
    known->is_mapped = comm_all(comm, hblock_comm_rank(comm) == 0 ||
                                          map_make_places(map, memory, NULL) == HBLOCK_OK);
    if (!known->is_mapped)
        return HBLOCK_OK;
    return comm_broadcast(comm, map->places, (size_t)map_place_count(map) * sizeof *map->places,
                          error);
}

static hblock_status share_map(const hblock_comm *comm, reading *shared, const sampled_field *field,
                               const stored_component *component, const hblock_box *part,
                               hblock_error *error)
{
    announcement news =
        hblock_comm_rank(comm) == 0 ? look_up(shared, field, component, part) : (announcement){0};
    TRY(comm_broadcast(comm, &news, sizeof news, error));
    if (news.known.is_mapped && news.known.map.is_chunked)
        TRY(share_places(comm, &shared->memory, &news.known, error));
    const stored_block *block = component->blocks.items;
    if (news.source != source_of(block))
        return HBLOCK_OK;
    known_dataset *items =
        arena_grow(&shared->memory, shared->known.items, shared->known.count, sizeof *items);
    news.known.dataset = block->dataset;
    news.known.time_index = field->at.time_index;
    if (items)
        (shared->known.items = items)[shared->known.count++] = news.known;
    return HBLOCK_OK;
}

hblock_status share_maps(const hblock_comm *comm, reading *shared, const sampled_field *field,
                         const hblock_box *part, hblock_error *error)
{
    if (shared->known.count > MAX_KNOWN_DATASETS) {
        arena_free(&shared->memory);
        shared->known.count = 0;
    }
    const stored_field *stored = field->at.stored;
    for (size_t s = 0; s < stored->components.count; s++)
        if (stored->components.items[s].blocks.count == 1 && !levels_of(stored))
            TRY(share_map(comm, shared, field, &stored->components.items[s], part, error));
    if (comm && comm->file_ranks) /* It may not be rank 0's turn. */
        open_files_close(&shared->files);
    return HBLOCK_OK;
}
