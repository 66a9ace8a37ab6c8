/* Making one step of all that the files hold at one time. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "catalog/assembly/assemble.h"
#include "catalog/builder.h"
#include "catalog/tiles/tiles.h"
#include "store/multiblock.h"

typedef struct {
    const step *moment;
    size_t precedence;
} file_step;

/* The most tiles that a field has had in one step. */
typedef struct {
    size_t count;
    double samples, time;
} tile_record;

typedef struct {
    builder *builder;
    table joins; /* Steps along a time axis have the same parts, which are joined once. */
    table warned, records;
    table sources, left; /* The file that last gave each field, and those that did before. */
} merger;

static int by_precedence(const void *left, const void *right)
{
    const file_step *a = left, *b = right;
    return (a->precedence > b->precedence) - (a->precedence < b->precedence);
}

static int by_time(const void *left, const void *right)
{
    const double a = ((const file_step *)left)->moment->time,
                 b = ((const file_step *)right)->moment->time;
    return a != b ? (a > b) - (a < b) : by_precedence(left, right);
}

static bool share_a_field(const step *a, const step *b)
{
    for (size_t i = 0; i < a->fields.count; i++)
        for (size_t j = 0; j < b->fields.count; j++)
            if (!a->fields.items[i].stored->is_auxiliary &&
                strcmp(a->fields.items[i].stored->key, b->fields.items[j].stored->key) == 0)
                return true;
    return false;
}

/* One variable's file may hold the time in float32, and another's in float64. */
static bool are_at_one_time(const step *a, const step *b)
{
    return times_are_equal(a->time, b->time) ||
           (((float)a->time == b->time || (float)b->time == a->time) &&
            a->file->path != b->file->path && !share_a_field(a, b));
}

static bool is_first_warning(merger *m, const char *about)
{
    void **slot = slot_in(m->builder, &m->warned, about);
    const bool is_first = !*slot;
    *slot = m;
    return is_first;
}

static void warn_of_replacing(merger *m, const stored_field *winner, double time)
{
    const char *path = first_block(winner)->file->path;
    if (!winner->is_auxiliary && is_first_warning(m, path))
        add_warning(m->builder,
                    "%s replaces the %s of an earlier file, from time %g on: they have the same "
                    "times and %s",
                    path, winner->key, time,
                    geometry_is_stated(&winner->geometry)
                        ? "the same place"
                        : "nothing that places them side by side");
}

/* Tiles that state no set may lack one at their edge, and only other steps can show that. */
static void check_tile_count(merger *m, const joined_field *joined, double time)
{
    const stored_field *field = joined->field.stored;
    const tile_record now = {joined->tile_count, sample_count(field), time};
    tile_record *before = table_find(&m->records, field->key);
    if (before && before->count != now.count && before->samples != now.samples &&
        is_first_warning(m, field->key))
        add_warning(m->builder,
                    "%s has %zu tiles at time %g, but %zu at time %g. A tile may be missing",
                    field->key, before->count, before->time, now.count, now.time);
    if (!before)
        *slot_in(m->builder, &m->records, field->key) = before = NEW(m->builder, tile_record, 1);
    *before = now;
}

/* A field that comes back to a file which it has left mixes two runs. */
static void follow_source(merger *m, const stored_field *field, const step *from)
{
    builder *b = m->builder;
    void **source = slot_in(b, &m->sources, field->key);
    const char *before = *source, *path = from->file->path;
    *source = (void *)path;
    if (!before || before == path || field->is_auxiliary)
        return;
    *slot_in(b, &m->left, text_of(b, "%s %s", field->key, before)) = m;
    const bool is_ordered = strcmp(before, path) < 0;
    if (table_find(&m->left, text_of(b, "%s %s", field->key, path)))
        add_warning(b,
                    "%s and %s overlap in time, as after a restart. The steps of both are shown, "
                    "in the order of their times",
                    is_ordered ? before : path, is_ordered ? path : before);
}

/* Nothing else can show that a tile is missing at the edge of all steps. */
static void note_tiles(builder *b, field_parts parts, const joined_field *joined)
{
    const stored_field *field = joined->field.stored;
    if (joined->tile_count < 2 || parts.items->stored->tile.set_size || field->is_auxiliary)
        return;
    file_number first, last;
    const char *first_path = tile_path(parts.items),
               *last_path = tile_path(&parts.items[parts.count - 1]);
    const bool has_numbers = differ_in_file_number(first_path, last_path) &&
                             find_file_number(first_path, &first) &&
                             find_file_number(last_path, &last);
    const axis_geometry *axes = field->geometry.axes;
    add_note(b,
             "Guessed tiles: joined %zu%s, which cover %" PRId64 " x %" PRId64 " x %" PRId64
             " samples from (%g, %g, %g). They do not say whether there are more",
             joined->tile_count,
             has_numbers ? text_of(b, ", numbered %" PRId64 " to %" PRId64, first.value, last.value)
                         : "",
             field->size[0], field->size[1], field->size[2], axis_position(&axes[0], 0),
             axis_position(&axes[1], 0), axis_position(&axes[2], 0));
}

static const joined_field *join_once(merger *m, field_parts parts)
{
    builder *b = m->builder;
    uint64_t hash = 0;
    for (size_t i = 0; i < parts.count; i++)
        hash = hash_numbers(hash,
                            (int64_t[]){(intptr_t)parts.items[i].stored,
                                        parts.items[i].time_index - parts.items->time_index},
                            2);
    const char *key = text_of(b, "%" PRIx64, hash);
    joined_field *joined = table_find(&m->joins, key);
    if (!joined) {
        *slot_in(b, &m->joins, key) = joined = NEW(b, joined_field, 1);
        if (join_parts(b, parts, false, joined) || keep_loose(b, parts, false, joined)) {
            joined->field.time_index -= parts.items->time_index;
            note_tiles(b, parts, joined);
        }
    }
    return joined->field.stored ? joined : NULL;
}

static void add_joined(merger *m, field_parts parts, step *merged)
{
    builder *b = m->builder;
    const bool stands_alone = parts.count == 1 && (parts.items->stored->tile.set_size == 0 ||
                                                   b->settings->only_named_files);
    const joined_field *joined =
        stands_alone ? &(joined_field){{.stored = parts.items->stored}, .tile_count = 1}
                     : join_once(m, parts);
    if (joined) {
        *APPEND(b, merged->fields) =
            (field_step){.stored = joined->field.stored,
                         .time_index = joined->field.time_index + parts.items->time_index};
        if (joined->replacing)
            warn_of_replacing(m, joined->replacing, merged->time);
        check_tile_count(m, joined, merged->time);
        return;
    }
    const field_step last = parts.items[parts.count - 1];
    *APPEND(b, merged->fields) = last;
    for (size_t i = 0; i + 1 < parts.count; i++)
        *APPEND(b, merged->fields) = set_apart(b, parts.items[i], text_of(b, "part_%zu", i + 1));
    if (!last.stored->is_auxiliary && is_first_warning(m, last.stored->key))
        add_warning(b,
                    "%zu files have %s at time %g, on meshes that do not fit together. All but %s "
                    "are shown as fields of their own, from part_1 on",
                    parts.count, last.stored->key, merged->time,
                    first_block(last.stored)->file->path);
}

static void merge_fields(merger *m, const file_step group[], size_t count, step *merged)
{
    builder *b = m->builder;
    table by_key = {0}, givers = {0};
    struct {
        field_parts **items;
        size_t count;
    } all = {0};
    for (const file_step *each = group; each < group + count; each++)
        for (size_t i = 0; i < each->moment->fields.count; i++) {
            const field_step at = each->moment->fields.items[i];
            void **slot = slot_in(b, &by_key, at.stored->key);
            field_parts *parts = *slot = *slot ? *slot : (*APPEND(b, all) = NEW(b, field_parts, 1));
            if (parts->count && tile_path(&parts->items[parts->count - 1]) == tile_path(&at))
                add_note(b, "Left out %s: the steps have a field of that path", at.stored->key);
            else
                *APPEND(b, *parts) = at;
            *slot_in(b, &givers, at.stored->key) = (void *)each->moment;
        }
    for (size_t i = 0; i < all.count; i++) {
        const stored_field *field = all.items[i]->items->stored;
        add_joined(m, *all.items[i], merged);
        follow_source(m, field, table_find(&givers, field->key));
    }
}

/* Values and local arrays of the same name are those of the last file. */
static void merge_values(builder *b, const file_step group[], size_t count, step *merged)
{
    table owners = {0};
    for (const file_step *each = group + count; each-- > group;) {
        const step *own = each->moment;
        for (size_t i = 0; i < own->attributes.count + own->locals.count; i++) {
            const size_t local = i - own->attributes.count;
            const bool is_local = i >= own->attributes.count;
            void **owner = slot_in(b, &owners,
                                   is_local ? text_of(b, "//%s", own->locals.items[local].info.name)
                                            : own->attributes.items[i].name);
            *owner = *owner ? *owner : (void *)own;
            if (*owner == own && is_local)
                *APPEND(b, merged->locals) = own->locals.items[local];
            else if (*owner == own)
                *APPEND(b, merged->attributes) = own->attributes.items[i];
        }
    }
}

/* ParaView's own netCDF reader gives the units and the calendar under these names. */
static void add_units(builder *b, step *merged)
{
    const time_units *units = b->catalog->units;
    hblock_attribute own[] = {
        {TIME_UNITS_ATTRIBUTE, HBLOCK_TEXT, 1, .values = &units->text},
        {CALENDAR_ATTRIBUTE, HBLOCK_TEXT, 1, .values = &units->calendar_text}};
    const hblock_attributes stored = merged->attributes;
    merged->attributes = join_attributes(b, (hblock_attributes){own, units->calendar_text ? 2 : 1},
                                         (hblock_attributes){0});
    for (size_t i = 0; i < stored.count; i++)
        if (strcmp(stored.items[i].name, own[0].name) != 0 &&
            strcmp(stored.items[i].name, own[1].name) != 0)
            *APPEND(b, merged->attributes) = stored.items[i];
}

static bool has_tiles(const step *moment)
{
    for (size_t i = 0; i < moment->fields.count; i++)
        if (moment->fields.items[i].stored->tile.set_size)
            return true;
    return false;
}

static step merge_group(merger *m, file_step group[], size_t count, bool is_only_file)
{
    qsort(group, count, sizeof *group, by_precedence);
    step merged = *group[count - 1].moment;
    if (count > 1) {
        merged.attributes = (hblock_attributes){0};
        merged.locals.count = 0;
        merge_values(m->builder, group, count, &merged);
    }
    if (!is_only_file || has_tiles(&merged)) {
        merged.fields.count = 0;
        merge_fields(m, group, count, &merged);
    }
    return merged;
}

/* Those of the lasting files that are tiles are joined once, for all steps. */
static step merge_lasting(builder *b, file_list lasting)
{
    file_step *tiles = NEW(b, file_step, lasting.count);
    size_t count = 0;
    step all = {0};
    for (size_t f = 0; f < lasting.count; f++) {
        step *own = lasting.items[f].items;
        const bool is_tile = has_tiles(own);
        if (is_tile)
            tiles[count++] = (file_step){own, f};
        for (size_t i = 0; !is_tile && i < own->fields.count; i++)
            *APPEND(b, all.fields) = own->fields.items[i];
    }
    const step joined =
        count ? merge_group(&(merger){.builder = b}, tiles, count, false) : (step){0};
    for (size_t i = 0; i < joined.fields.count; i++)
        *APPEND(b, all.fields) = joined.fields.items[i];
    return all;
}

void merge_steps(builder *b, file_list files, file_list lasting)
{
    struct {
        file_step *items;
        size_t count;
    } all = {0};
    for (size_t f = 0; f < files.count; f++)
        for (size_t i = 0; i < files.items[f].count; i++)
            *APPEND(b, all) = (file_step){&files.items[f].items[i], f};
    const bool keeps_records = files.count == 1 && files.items->items->file->keeps_records;
    if (all.count > 1 && !keeps_records)
        qsort(all.items, all.count, sizeof *all.items, by_time);
    merger m = {.builder = b};
    const step always = merge_lasting(b, lasting);
    for (size_t first = 0, end; first < all.count; first = end) {
        for (end = first + 1; end < all.count && !keeps_records &&
                              are_at_one_time(all.items[first].moment, all.items[end].moment);
             end++)
            ;
        const double time = all.items[first].moment->time;
        step merged =
            merge_group(&m, all.items + first, end - first, files.count + lasting.count == 1);
        merged.time = time;
        for (size_t i = 0; i < always.fields.count; i++)
            *APPEND(b, merged.fields) = always.fields.items[i];
        if (b->catalog->units)
            add_units(b, &merged);
        *APPEND(b, b->catalog->steps) = merged;
    }
}
