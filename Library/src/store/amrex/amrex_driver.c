/* An AMReX plotfile, and its Header. */
#include "store/amrex/plotfile.h"

#include "base/ascii.h"
#include "store/header_names.h"
#include "store/links.h"
#include "store/store.h"

#include <stdio.h>
#include <unistd.h>

#define HEADER_NAME "/Header"
#define MOST_LEVELS 40
#define MOST_NAMES 65536

static const char *const members[] = {HEADER_NAME, NULL};

static bool probe(const file_head *head)
{
    return folder_has_member(head, members);
}

static size_t name_length(const char *path)
{
    return length_without_member(path, members);
}

stored_box take_box(text_cursor *at, int axis_count)
{
    stored_box box = {0};
    for (int a = 0; a < axis_count; a++)
        box.lo[a] = cursor_integer(at, "a box's first index", -GIB * KIB, GIB * KIB);
    for (int a = 0; a < axis_count; a++)
        box.hi[a] = cursor_integer(at, "a box's last index", box.lo[a], GIB * KIB);
    for (int a = 0; a < axis_count; a++)
        box.nodal[a] = cursor_integer(at, "a box's centring", 0, 1);
    return box;
}

hblock_status read_member(const plotfile *file, const char *path,
                          void read(text_cursor *at, void *context), void *context,
                          hblock_error *error)
{
    if (!path)
        return FAIL_MEMORY(error);
    plain_file plain;
    TRY(require_data_folder(file->folder, path, file->root->data_folders, error));
    TRY(plain_file_open(path, &plain, error));
    text_cursor at = cursor_at_start(plain, error);
    at.separators = "(),";
    read(&at, context);
    close(plain.descriptor);
    if (!cursor_is_good(&at) && !strstr(error->message, file->folder))
        error_name_file(error, path);
    return at.status;
}

/* A name may have blanks and brackets, so each has a line. */
static hblock_attribute take_names(plotfile *file, text_cursor *at)
{
    const size_t count = (size_t)cursor_integer(at, "the number of variables", 1, MOST_NAMES);
    const char **names = ARENA_NEW(file->memory, const char *, count);
    for (size_t i = 0; i < count && cursor_require(at, names); i++) {
        cursor_peek(at);
        names[i] = arena_format(file->memory, "%s", cursor_line(at));
        cursor_require(at, names[i]);
    }
    return (hblock_attribute){PLOTFILE_NAMES, HBLOCK_TEXT, count, .values = names};
}

static void attach_number(plotfile *file, text_cursor *at, const char *name, const char *what)
{
    cursor_require(at, node_attach_numbers(file->memory, file->root, name,
                                           &(double){cursor_number(at, what)}, 1));
}

/* The ratios follow from the domains. A Header from which a level was cut may have too many. */
static int take_domain(plotfile *file, text_cursor *at)
{
    const int axes = file->axis_count = (int)cursor_integer(at, "the dimension", 1, 3);
    attach_number(file, at, PLOTFILE_TIME, "the time");
    const int levels = 1 + (int)cursor_integer(at, "the finest level", 0, MOST_LEVELS - 1);
    double ends[6];
    for (int i = 0; i < 2 * axes; i++)
        ends[i] = cursor_number(at, "a corner of the domain");
    while (cursor_peek(at) != '(' && cursor_is_good(at))
        cursor_number(at, "a ratio");
    int64_t(*domains)[6] = arena_alloc(file->memory, (size_t)levels, sizeof *domains);
    for (int level = 0; level < levels && cursor_require(at, domains); level++) {
        const stored_box box = take_box(at, axes);
        memcpy(domains[level], &box, sizeof *domains);
    }
    cursor_require(
        at, node_attach_numbers(file->memory, file->root, PLOTFILE_ENDS, ends, 2 * (size_t)axes) &&
                node_attach(file->memory, file->root,
                            (hblock_attribute){PLOTFILE_DOMAINS, HBLOCK_INT64, 6 * (size_t)levels,
                                               .values = domains}));
    attach_number(file, at, PLOTFILE_STEP, "a step");
    for (int i = 1; i < levels * (1 + axes); i++)
        cursor_number(at, "a step or a cell's size");
    attach_number(file, at, PLOTFILE_SYSTEM, "the coordinate system");
    cursor_number(at, "the width of the boundary");
    return levels;
}

/* The Header repeats the boxes as positions. */
static void skip_boxes(const plotfile *file, text_cursor *at, int level)
{
    cursor_integer(at, "a level's number", level, level);
    const int64_t boxes = cursor_integer(at, "a level's number of boxes", 0, MAX_OBJECTS);
    for (int64_t i = 0; i < 2 + 2 * boxes * file->axis_count && cursor_is_good(at); i++)
        cursor_word(at);
}

static void take_set(plotfile *file, text_cursor *at, hblock_attribute names, int levels)
{
    const bool is_first = file->root->children.count == 0;
    node *set = NULL;
    for (int level = 0; level < levels && cursor_is_good(at); level++) {
        if (is_first)
            skip_boxes(file, at, level);
        const char *prefix = path_in_folder(file->memory, file->folder, cursor_word(at));
        if (!*at->text)
            cursor_fail(at, "the file is truncated: it ends before the name of level %d", level);
        if (!set && prefix && (set = node_add(file->memory, file->root, strrchr(prefix, '/') + 1)))
            cursor_require(at, node_attach(file->memory, set, names));
        char name[20];
        snprintf(name, sizeof name, "Level_%02d", level);
        node *group = set && prefix ? node_add(file->memory, set, name) : NULL;
        if (cursor_require(at, group))
            at->status = read_level(file, prefix, (int64_t)names.count, group, at->error);
    }
}

/* Further sets may follow. A file with embedded walls has small fractions there instead. */
static void read_header(text_cursor *at, void *context)
{
    plotfile *file = context;
    cursor_peek(at);
    if (starts_alike(cursor_line(at), "Check", 5) || starts_alike(at->text, "Version_", 8))
        cursor_fail(
            at,
            "it begins with %.40s, as checkpoints and particles do, and only plotfiles are read",
            at->text);
    const hblock_attribute names = take_names(file, at);
    const int levels = take_domain(file, at);
    take_set(file, at, names, levels);
    const int64_t end = at->position;
    if (!*cursor_word(at) || at->text[strspn(at->text, "0123456789")])
        return;
    at->position = end;
    for (int64_t left = cursor_integer(at, "the number of further sets", 0, KIB);
         left > 0 && cursor_is_good(at); left--)
        take_set(file, at, take_names(file, at), levels);
}

static hblock_status scan(store *opened, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error)
{
    (void)rule;
    if (!(*root = tree_create(memory)))
        return FAIL_MEMORY(error);
    (*root)->data_folders = opened->data_folders;
    (*root)->may_differ = true;
    plotfile file = {memory, opened->path, .root = *root};
    TRY(read_member(&file, arena_format(memory, "%s" HEADER_NAME, opened->path), read_header, &file,
                    error));
    node_sort_children(*root);
    return HBLOCK_OK;
}

const store_driver amrex_driver = {"AMReX plotfile",          probe,       name_length, RAW_STORE,
                                   .index_name = HEADER_NAME, .scan = scan};
