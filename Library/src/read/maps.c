#include "base/collective.h"
#include "base/numbers.h"
#include "read/reading.h"
#include "read/slicing.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    size_t field, component;
    uint64_t source; /* Which file and dataset this is about. */
    known_dataset known;
} announcement;

typedef struct {
    announcement *items;
    size_t count;
} announcements;

typedef struct {
    char text[48];
} known_key;

static known_key key_of_block(const sampled_field *field, const stored_block *block)
{
    known_key key;
    snprintf(key.text, sizeof key.text, "%p %" PRId64, (const void *)block->dataset,
             field->at.time_index);
    return key;
}

const known_dataset *find_known(const reading *shared, const sampled_field *field,
                                const stored_block *block)
{
    return shared->known.count ? table_find(&shared->known, key_of_block(field, block).text) : NULL;
}

/* A rank that sees a copy of its own must not use another copy's addresses. */
static uint64_t source_of(const stored_block *block)
{
    const file_stamp stamp = block->file->stamp;
    const uint64_t file = hash_number(stamp.identity, (int64_t)stamp.modified);
    return hash_text(hash_text(file, block->file->path), block->dataset->path);
}

/* After a failure each rank tries for itself, and so finds the error. */
static bool look_up(reading *shared, const sampled_field *field, const stored_component *component,
                    const hblock_box *part, known_dataset *known)
{
    if (field->at.stored->problem || levels_of(field->at.stored) || component->is_constant ||
        component->blocks.count != 1)
        return false;
    const stored_block *block = component->blocks.items;
    hblock_box box =
        box_intersect(all_samples(&field->samples), samples_within(&field->samples, block->box));
    if (part)
        box = box_intersect(box, *part);
    if (hblock_box_volume(box) == 0 || find_known(shared, field, block))
        return false;
    const stored_dataset from = {block->file, block->dataset};
    const hyperslab_read wanted = hyperslab_read_of(field, block, box);
    hblock_error ignored;
    return describe_dataset(&shared->files, from, &known->stored, &ignored) == HBLOCK_OK &&
           map_dataset(&shared->files, from, &wanted, &shared->memory, &known->map,
                       &known->is_mapped, &ignored) == HBLOCK_OK;
}

static hblock_status keep_known(reading *shared, const sampled_field fields[], announcement news,
                                hblock_error *error)
{
    const stored_block *block =
        fields[news.field].at.stored->components.items[news.component].blocks.items;
    if (news.source != source_of(block))
        return HBLOCK_OK;
    const char *key =
        arena_format(&shared->memory, "%s", key_of_block(&fields[news.field], block).text);
    void **slot = key ? table_slot(&shared->memory, &shared->known, key) : NULL;
    known_dataset *kept = ARENA_NEW(&shared->memory, known_dataset, 1);
    if (!slot || !kept)
        return FAIL_MEMORY(error);
    *slot = memcpy(kept, &news.known, sizeof *kept);
    return HBLOCK_OK;
}

static hblock_status look_up_all(reading *shared, const sampled_field fields[],
                                 const hblock_box parts[], size_t count, announcements *list,
                                 hblock_error *error)
{
    for (size_t f = 0; f < count; f++)
        for (size_t s = 0; s < fields[f].at.stored->components.count; s++) {
            const stored_component *component = &fields[f].at.stored->components.items[s];
            announcement news = {.field = f, .component = s};
            if (!look_up(shared, &fields[f], component, parts ? &parts[f] : NULL, &news.known))
                continue;
            news.source = source_of(component->blocks.items);
            if (!(list->items = arena_grow(&shared->memory, list->items, list->count, sizeof news)))
                return FAIL_MEMORY(error);
            list->items[list->count++] = news;
            TRY(keep_known(shared, fields, news, error));
        }
    return HBLOCK_OK;
}

static void wire_announcements(wire *line, void *contents)
{
    announcements *list = contents;
    WIRE(line, list->count);
    list->items = wire_room(line, list->items, list->count, sizeof *list->items);
    for (size_t i = 0; list->items && i < list->count; i++) {
        WIRE(line, list->items[i]);
        if (list->items[i].known.is_mapped)
            wire_places(line, &list->items[i].known.map);
    }
}

hblock_status share_maps(reading *shared, const sampled_field fields[], const hblock_box parts[],
                         size_t count, hblock_error *error)
{
    const hblock_comm *comm = shared->comm;
    const bool leads = hblock_comm_rank(comm) == 0;
    announcements list = {0};
    const hblock_status status =
        leads ? look_up_all(shared, fields, parts, count, &list, error) : HBLOCK_OK;
    if (comm && comm->file_ranks) /* It may not be rank 0's turn. */
        open_files_close(&shared->files);
    TRY(comm_share(comm, 0, (wire_message){wire_announcements, &list}, &shared->memory, status,
                   error));
    for (size_t i = 0; !leads && i < list.count; i++)
        keep_known(shared, fields, list.items[i],
                   NULL); /* Without it, this rank looks for itself. */
    return HBLOCK_OK;
}
