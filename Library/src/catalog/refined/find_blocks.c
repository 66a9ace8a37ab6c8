/*
 * Blocks in a file of no known dialect. They are datasets whose paths differ only in their numbers
 * and which each have an origin and a spacing, or the entries of an array beside tables of both.
 */
#include "catalog/refined/block_lists.h"

#include "base/ascii.h"
#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/plain/plain.h"
#include "catalog/words.h"

#include <math.h>

/* Names for all axes, then for x, y and z. Each may follow one of the prefixes. */
static const char *const origin_names[] = {
    "origin origins lower lowerbounds lowercorner lowerleft leftedge leftedges corner corners xyz0",
    "x0 xmin xlo xorigin originx", "y0 ymin ylo yorigin originy", "z0 zmin zlo zorigin originz"};
static const char *const spacing_names[] = {
    "spacing spacings delta deltas dx dxyz dxdydz cellsize cellsizes cellwidth voxelsize",
    "dx deltax xspacing spacingx", "dy deltay yspacing spacingy", "dz deltaz zspacing spacingz"};
static const char *const prefixes[] = {"",     "coords", "coord", "blocks", "block",
                                       "grid", "patch",  "box",   "tile"};
static const char ghost_names[] = "ghosts nghost nghosts ghostzones nghostzones numghostzones "
                                  "ghostcells ghostlayers ghostwidth halo nhalo halowidth";
static const char centring_names[] = "centering centring center centre location association";
static const char cell_words[] = "cell cells zone zonal cellcentered cellcentred";
static const char point_words[] = "point points node nodes nodal vertex vertexcentered";
static const char packing_names[] = "scalefactor addoffset fillvalue missingvalue";
/* What the word before a number says that it counts. */
static const char step_words[] = "t it ts time step timestep iter iteration cycle snap snapshot "
                                 "frame dump out output checkpoint";
static const char block_words[] = "b blk block box c chunk data domain grid l lev level lvl p part "
                                  "patch piece proc rank rl tile zone";

static bool is_named(const char *name, const char *names)
{
    const word whole = word_of(name);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(whole.text, prefixes[i], strlen(prefixes[i])) == 0 &&
            word_in(word_of(whole.text + strlen(prefixes[i])), names))
            return true;
    return false;
}

static const hblock_attribute *attribute_named(const node *holder, const char *names)
{
    for (size_t i = 0; i < holder->attributes.count; i++)
        if (is_named(holder->attributes.items[i].name, names))
            return &holder->attributes.items[i];
    return NULL;
}

static bool read_vector(const node *holder, const char *const names[4], int axis_count,
                        double vector[3])
{
    int count = 0;
    while (count < 3 &&
           attribute_numbers(attribute_named(holder, names[count + 1]), &vector[count], 1))
        count++;
    if (count < axis_count)
        count = attribute_numbers(attribute_named(holder, names[0]), vector, 3);
    for (int a = 1; count == 1 && a < axis_count; a++)
        vector[a] = vector[0];
    return count == 1 || count >= axis_count;
}

bool read_block_place(const node *holder, int axis_count, double origin[3], double spacing[3])
{
    if (!read_vector(holder, origin_names, axis_count, origin) ||
        !read_vector(holder, spacing_names, axis_count, spacing))
        return false;
    spacing[2] = axis_count == 3 ? spacing[2] : 0;
    return spacing[0] > 0 && spacing[1] > 0 && (axis_count < 3 || spacing[2] > 0);
}

/* What the dataset or the nearest group above it says. */
static const hblock_attribute *inherited(const node *dataset, const char *names)
{
    const hblock_attribute *found = NULL;
    for (; dataset && !found; dataset = dataset->parent)
        found = attribute_named(dataset, names);
    return found;
}

static double time_of(const node *dataset)
{
    double time;
    for (; dataset; dataset = dataset->parent)
        if (time_attribute(dataset, &time))
            return time;
    return NAN;
}

static origin_kind kind_of(const node *dataset)
{
    const char *text = attribute_text(inherited(dataset, centring_names));
    const word stated = word_of(text ? text : "");
    return word_in(stated, cell_words)    ? ORIGIN_CORNER
           : word_in(stated, point_words) ? ORIGIN_POINT
                                          : ORIGIN_UNKNOWN;
}

static void read_ghosts(const node *dataset, int64_t ghosts[3])
{
    const hblock_attribute *stated = inherited(dataset, ghost_names);
    int64_t widths[3] = {0};
    if (stated && stated->count <= 3 && attribute_indices(stated, widths, (int)stated->count))
        for (int a = 0; a < 3; a++)
            ghosts[a] = widths[stated->count == 1 ? 0 : a];
}

/* The user's order, if it is one of that many axes of space. */
static const char *space_axes(const builder *b, int count)
{
    const char *own = &"zyx"[3 - count];
    return strlen(b->axis_order) == (size_t)count && strspn(b->axis_order, own) == (size_t)count
               ? b->axis_order
               : own;
}

static bool is_table(const node *table, int64_t rows)
{
    return table->kind == NODE_DATASET && table->element.parts == 1 && table->axis_count >= 1 &&
           table->axis_count <= 2 && table->shape[0] == rows && rows <= MAX_LIST_LENGTH / 3 &&
           (table->axis_count == 1 || (table->shape[1] >= 1 && table->shape[1] <= 3));
}

/* The first table beside the dataset that has such a name. Each group is searched once. */
static const node *table_beside(builder *b, block_series *series, const node *dataset,
                                const char *names)
{
    const node *group = dataset->parent;
    void **slot =
        slot_in(b, &series->tables, text_of(b, "%p %p", (const void *)group, (const void *)names));
    for (size_t i = 0; !*slot && i < group->children.count; i++)
        if (is_named(group->children.items[i]->name, names))
            *slot = group->children.items[i];
    *slot = *slot ? *slot : (void *)group;
    return is_table(*slot, dataset->shape[0]) ? *slot : NULL;
}

static hblock_status list_entries(builder *b, block_series *series, const node *dataset,
                                  const char *key, double number, origin_kind kind, bool z_first)
{
    const int count = dataset->axis_count - 1;
    if (count < 2 || count > 3)
        return HBLOCK_OK;
    const node *origins = table_beside(b, series, dataset, origin_names[0]),
               *spacings = origins ? table_beside(b, series, dataset, spacing_names[0]) : NULL;
    if (!spacings || origins->axis_count != 2 || origins->shape[1] < count)
        return HBLOCK_OK;
    const int64_t width = node_values(spacings) / dataset->shape[0];
    if (width > 1 && width < count)
        return HBLOCK_OK;
    hblock_attribute origin, spacing;
    TRY(read_small(b, origins, &origin));
    TRY(read_small(b, spacings, &spacing));
    placed_block block = whole_block(b, b->file, dataset, text_of(b, "i%s", space_axes(b, count)));
    read_ghosts(dataset, block.ghosts);
    const double time = time_of(dataset);
    for (int64_t i = 0; i < dataset->shape[0]; i++) {
        for (int a = 0; a < count; a++) {
            const int column = z_first ? count - 1 - a : a;
            block.origin[a] = number_at(&origin, i * origins->shape[1] + column);
            block.spacing[a] = number_at(&spacing, i * width + (width > 1 ? column : 0));
            if (!(block.spacing[a] > 0))
                return FAIL(b->error, HBLOCK_ERROR_FORMAT, "%s holds the spacing %g",
                            spacings->path, block.spacing[a]);
        }
        block.stored.start[0] = i;
        list_block(b, series, key, time, number, kind, block);
        series->values += (double)node_values(dataset) / (double)dataset->shape[0];
    }
    b->axis_order_was_used |= space_axes(b, count) == b->axis_order;
    return HBLOCK_OK;
}

hblock_status list_stacked_blocks(builder *b, block_series *series, const node *dataset,
                                  const char *key, origin_kind kind, bool z_first)
{
    return list_entries(b, series, dataset, key, NAN, kind, z_first);
}

/* The dataset's path without the numbers of blocks and steps. That of B1 or vel[0] stays if another
 * number, or the place in an array, tells the blocks apart. Gives the step's number, or NaN. */
static const char *family_of(builder *b, const node *dataset, bool is_stacked, double *number)
{
    const char *path = dataset->path, *name = strrchr(path, '/'), *digits = "0123456789";
    const bool has_others =
        is_stacked || strpbrk(skip_digits(path + strcspn(path, digits)), digits);
    char *key = NEW(b, char, strlen(path) + 1), *end = key;
    *number = NAN;
    for (const char *at = path; *at;) {
        const size_t length = (size_t)(skip_digits(at) - at);
        if (length == 0) {
            *end++ = *at++;
            continue;
        }
        char *stop = end - (end[-1] != '/' && !is_letter_or_digit(end[-1])), *start = stop;
        while (is_letter_or_digit(start[-1]))
            start--;
        const word before = word_of(copy_text(b, start, (size_t)(stop - start)));
        name_number own;
        if (word_in(before, step_words) && last_number(copy_text(b, at, length), &own))
            *number = own.value;
        const bool is_counter = word_in(before, step_words) || word_in(before, block_words);
        if (at > name && has_others && length <= 2 && (stop == end || end[-1] == '[') &&
            (!is_counter || (stop - start == 1 && start[-1] == '/')))
            end = (char *)memcpy(end, at, length) + length;
        else if (is_counter && start[-1] != '/') /* As in rho_block_3. */
            end = start - 1;
        else
            end = stop;
        at += length;
    }
    *end = '\0';
    return end[-1] == '/' ? text_of(b, "%sblocks", key) : key;
}

typedef struct {
    block_series series;
    struct {
        const node **items;
        size_t count;
    } others;
} survey;

/* A block's place is its own, or that of a numbered group which holds it. */
static void list_single(builder *b, block_series *series, const node *dataset)
{
    double origin[3] = {0}, spacing[3] = {0}, number;
    const node *holder = dataset;
    while (holder && strpbrk(holder->path, "0123456789") &&
           !read_block_place(holder, dataset->axis_count, origin, spacing))
        holder = holder->parent;
    if (!holder || !strpbrk(holder->path, "0123456789"))
        return;
    placed_block block = whole_block(b, b->file, dataset, space_axes(b, dataset->axis_count));
    memcpy(block.origin, origin, sizeof origin);
    memcpy(block.spacing, spacing, sizeof spacing);
    read_ghosts(dataset, block.ghosts);
    const char *key = family_of(b, dataset, false, &number);
    list_block(b, series, key, time_of(dataset), number, kind_of(dataset), block);
    series->values += (double)node_values(dataset);
    b->axis_order_was_used |= space_axes(b, dataset->axis_count) == b->axis_order;
}

static hblock_status survey_object(builder *b, const node *object, survey *found)
{
    for (size_t i = 0; i < object->children.count; i++)
        TRY(survey_object(b, object->children.items[i], found));
    if (object->kind == NODE_GROUP)
        return HBLOCK_OK;
    const double before = found->series.values;
    const bool may_be_block = object->axis_count >= 2 && !why_no_field(b, object) &&
                              object->element.parts == 1 && !object->scales &&
                              !attribute_named(object, packing_names);
    if (may_be_block && object->axis_count > 2 &&
        table_beside(b, &found->series, object, origin_names[0])) {
        double number;
        const char *key = family_of(b, object, true, &number);
        TRY(list_entries(b, &found->series, object, key, number, kind_of(object), false));
    }
    if (may_be_block && found->series.values == before && object->axis_count <= 3)
        list_single(b, &found->series, object);
    if (found->series.values == before)
        *APPEND(b, found->others) = object;
    return HBLOCK_OK;
}

hblock_status interpret_blocks_or_plain(builder *b)
{
    survey found = {.series.is_guess = true};
    const bool order_was_used = b->axis_order_was_used;
    hblock_status status = survey_object(b, b->file->root, &found);
    double other_values = 0;
    for (size_t i = 0; found.series.values > 0 && i < found.others.count; i++)
        if (!why_no_field(b, found.others.items[i]) && !is_used(b, found.others.items[i]))
            other_values += (double)node_values(found.others.items[i]);
    const bool has_blocks = status == HBLOCK_OK && found.series.values > 4 * other_values;
    status = has_blocks ? add_block_steps(b, &found.series) : status;
    if (status != HBLOCK_OK && (status != HBLOCK_ERROR_FORMAT || b->steps.count))
        return status;
    if (!has_blocks || status != HBLOCK_OK) {
        b->axis_order_was_used = order_was_used;
        return plain_interpret(b);
    }
    add_note(b, "Guessed blocks: datasets with an origin and a spacing each are joined. If x is "
                "not their last axis, set AxisOrder");
    for (size_t i = 0; i < found.others.count; i++)
        leave_out_of_blocks(b, found.others.items[i]);
    return HBLOCK_OK;
}
