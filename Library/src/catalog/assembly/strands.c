#include "catalog/assembly/assemble.h"

#include <inttypes.h>
#include <string.h>

#include "catalog/tiles/tiles.h"

static size_t leader_of(size_t leaders[], size_t file)
{
    while (leaders[file] != file)
        file = leaders[file] = leaders[leaders[file]];
    return file;
}

static bool link_holders(builder *b, table *holders, const char *key, size_t leaders[], size_t file)
{
    void **holder = slot_in(b, holders, key);
    if (*holder) {
        const size_t earlier = leader_of(leaders, (size_t)((size_t *)*holder - leaders));
        leaders[leader_of(leaders, file)] = earlier;
    }
    *holder = &leaders[file];
    return true;
}

/* Files that share a field get one leader. Coordinates, which files for each variable repeat, do
 * not count. */
static size_t *find_leaders(builder *b, file_list files)
{
    size_t *leaders = NEW(b, size_t, files.count);
    table holders = {0};
    for (size_t f = 0; f < files.count; f++) {
        leaders[f] = f;
        bool has_field = false;
        for (const step *moment = files.items[f].items;
             moment < files.items[f].items + files.items[f].count; moment++)
            for (size_t i = 0; i < moment->fields.count; i++)
                if (!moment->fields.items[i].stored->is_auxiliary)
                    has_field =
                        link_holders(b, &holders, moment->fields.items[i].stored->key, leaders, f);
        if (!has_field)
            link_holders(b, &holders, "", leaders, f);
    }
    return leaders;
}

static strand *strand_for(builder *b, strand_list *all, table *by_key, const char *key)
{
    void **slot = slot_in(b, by_key, key);
    if (!*slot)
        *slot = *APPEND(b, *all) = NEW(b, strand, 1);
    return *slot;
}

/* The field of the file's first step that has that key or, for NULL, the largest. */
static const field_step *main_field(const step_list *file, const char *key)
{
    const field_step *best = NULL;
    double most = 0;
    for (size_t i = 0; i < file->items->fields.count; i++) {
        const stored_field *field = file->items->fields.items[i].stored;
        const double samples = sample_count(field);
        if (key ? strcmp(field->key, key) == 0 : samples > most) {
            best = &file->items->fields.items[i];
            most = samples;
        }
    }
    return best;
}

static const char *place_key(builder *b, const stored_field *field)
{
    const geometry *placed = field->overridden ? field->overridden : &field->geometry;
    return field->tile.set_size ? size_key(b, field->tile.first)
                                : text_of(b, "%" PRIx64 " %s", geometry_fingerprint(placed),
                                          size_key(b, field->size));
}

static strand_list split_by_place(builder *b, const strand *whole)
{
    const field_step *first = main_field(whole->files.items[0], NULL);
    strand_list places = {0};
    field_parts samples = {0};
    table by_place = {0};
    for (size_t f = 0; f < whole->files.count; f++) {
        const field_step *own =
            first ? main_field(whole->files.items[f], first->stored->key) : NULL;
        if (!own && first && first->stored->tile.set_size) /* A slice misses some writers. */
            own = main_field(whole->files.items[f], NULL);
        if (!own)
            return (strand_list){0};
        strand *place =
            strand_for(b, &places, &by_place,
                       text_of(b, "%s %s", own->stored->key, place_key(b, own->stored)));
        if (place->files.count == 0)
            *APPEND(b, samples) = *own;
        *APPEND(b, place->files) = whole->files.items[f];
        place->is_tile = true;
    }
    return places.count > 1 && look_like_tiles(b, samples) ? places : (strand_list){0};
}

strand_list find_strands(builder *b, file_list files, bool by_place)
{
    size_t *leaders = find_leaders(b, files);
    strand_list by_field = {0}, all = {0};
    table by_leader = {0};
    for (size_t f = 0; f < files.count; f++) {
        strand *own =
            strand_for(b, &by_field, &by_leader, text_of(b, "%zu", leader_of(leaders, f)));
        *APPEND(b, own->files) = &files.items[f];
    }
    for (size_t s = 0; s < by_field.count; s++) {
        const strand_list places =
            by_place ? split_by_place(b, by_field.items[s]) : (strand_list){0};
        for (size_t p = 0; p < places.count; p++)
            *APPEND(b, all) = places.items[p];
        if (places.count == 0)
            *APPEND(b, all) = by_field.items[s];
    }
    return all;
}
