/*
 * What a dialect works with. The builder's own calls give it memory, and they abandon the whole
 * build if there is none. So the catalog's code checks no allocation, and it must hold nothing that
 * would have to be released.
 */
#ifndef HBLOCK_CATALOG_BUILDER_H
#define HBLOCK_CATALOG_BUILDER_H

#include "base/error.h"
#include "base/types.h"
#include "catalog/model.h"
#include "store/open_files.h"

#include <setjmp.h>

#define MAX_STEPS 1000000
#define MAX_FIELD_STEPS 16000000
#define MAX_FIELD_AXES 5

typedef struct {
    catalog *catalog;
    arena *memory;
    const run_settings *settings;
    hblock_error *error;
    jmp_buf abandon;
    table noted, note_kinds;
    struct {
        struct note_kind **items;
        size_t count;
    } kinds; /* The notes that are no warnings. */
    struct {
        struct passed_dataset *items;
        size_t count;
    } passed;
    int64_t notes_dropped, field_step_count;

    char axis_order[MAX_AXES]; /* The user's, in lower case. */
    bool axis_order_was_used;
    const char *ambiguity; /* What the user could settle with it. */
    bool extra_index_was_used;
    struct {
        const scanned_file *items;
        size_t count;
    } run_files;
    table files_by_path;
    table used;        /* The datasets that give positions, by their addresses. */
    table terms;       /* What is known about the arrays that give positions. */
    bool is_rehearsal; /* The result will be dropped. */

    /* These belong to the file that is being interpreted. */
    const scanned_file *file;
    const struct dialect *dialect;
    step_list steps;
    open_files files;
    table nearby, lists;
    struct cf_survey *cf_survey;
    bool store_has_steps;
} builder;

typedef struct {
    stored_field **items;
    size_t count;
} field_list;

/* Returns `allocated`, unless that is NULL. */
__attribute__((returns_nonnull)) static inline void *or_abandon(builder *b, void *allocated)
{
    if (!allocated)
        longjmp(b->abandon, 1);
    return allocated;
}

#define NEW(b, type, count) ((type *)or_abandon(b, ARENA_NEW((b)->memory, type, count)))
/* For a struct with `items` and `count`. It gives the new, last item, which is zeroed. */
#define APPEND(b, list)                                                               \
    ((list).items = or_abandon(b, arena_grow((b)->memory, (list).items, (list).count, \
                                             sizeof(__typeof__(*(list).items)))),     \
     &(list).items[(list).count++])
#define text_of(b, ...) ((char *)or_abandon(b, arena_format((b)->memory, __VA_ARGS__)))

static inline char *copy_text(builder *b, const char *text, size_t length)
{
    return or_abandon(b, arena_copy(b->memory, text, length));
}

/* For a name that a user gave, or that a file holds as a text, which may have several lines. */
static inline const char *shown_name(builder *b, const char *text)
{
    return or_abandon(b, (void *)valid_name(b->memory, text));
}

/* The place of a key's value, which is NULL at first. The key is not copied. */
static inline void **slot_in(builder *b, table *map, const char *key)
{
    return or_abandon(b, table_slot(b->memory, map, key));
}

/* Each text is kept once. Notes that differ in one name become one line. */
__attribute__((format(printf, 2, 3))) void add_note(builder *b, const char *format, ...);
__attribute__((format(printf, 2, 3))) void add_warning(builder *b, const char *format, ...);
/* Only the first of each kind in a file is named. */
void warn_of_repeated_time(builder *b, const char *path, double time);
void warn_of_falling_time(builder *b, const char *path, double earlier, double later);
/* Notes that a dataset is no field, unless it turns out to describe one. */
void pass_over(builder *b, const node *dataset, const char *key, const char *reason);
/* Gives the catalog its notes, after the warnings: first those that name a setting. */
void finish_notes(builder *b);

/* The pointer lasts until the next step is added. */
step *add_step(builder *b);
hblock_status add_field(builder *b, step *moment, stored_field *field, int64_t time_index);
hblock_status refuse_field_steps(builder *b);
hblock_status add_fields(builder *b, step *moment, field_list fields);

stored_field *new_field(builder *b, const char *key);
/* Sorts the blocks, and gives them an index. */
block_list list_blocks(builder *b, stored_block blocks[], size_t count);
/* Appends the dataset's components, as one block. `axes` has a letter for each of its axes. */
stored_component *add_component(builder *b, stored_field *field, const node *dataset,
                                const char *axes, packing packed);
/* Which entries of each axis of a dataset hold a field. */
typedef struct {
    int64_t start[MAX_DATASET_AXES], step[MAX_DATASET_AXES], count[MAX_DATASET_AXES];
} dataset_part;

/* As add_component, for a part of a dataset in any file. */
stored_component *add_part(builder *b, stored_field *field, stored_dataset from,
                           const dataset_part *taken, const char *axes, packing packed);
/* The part that is all of the dataset. */
dataset_part all_of(const node *dataset);
/* Gives the field a type that can hold it. */
void make_room_for_nan(stored_field *field);
/* Lets the field hold NaN where it has no block. */
void allow_gaps(stored_field *field);
/* Appends another field's components. */
void merge_field(builder *b, stored_field *field, const stored_field *part);
/* 0 if it has no time axis. */
int64_t time_axis_length(const stored_field *field);
/* The first problem is the one that is kept. */
__attribute__((format(printf, 3, 4))) void set_problem(builder *b, stored_field *field,
                                                       const char *format, ...);

/* The object's path with that of its step's group cut out; `step_group` may be NULL. */
const char *key_of(builder *b, const node *object, const node *step_group);
/* For a table that is keyed by size. */
const char *size_key(builder *b, const int64_t size[3]);
/* As in "(4, 5, 6)". */
const char *shape_text(builder *b, const node *dataset);
/* NULL if the node is a dataset of numbers that could be a field; otherwise what it is instead. */
const char *why_no_field(builder *b, const node *object);
/* Says that a dataset describes other fields, and asks whether it does. */
void mark_used(builder *b, const node *dataset);
bool is_used(builder *b, const node *dataset);
/* Whether the user lets meshes be curved. */
static inline bool may_curve(const builder *b)
{
    return b->settings->system != HBLOCK_SYSTEM_STORED;
}

/* Local values and arrays, which have one value or one block for each writer. */

/* Leaves it out, with a warning, unless its attributes say where its blocks lie. */
void add_local_array(builder *b, step *moment, const char *name, const node *dataset);

hblock_attributes join_attributes(builder *b, hblock_attributes first, hblock_attributes second);

#endif
