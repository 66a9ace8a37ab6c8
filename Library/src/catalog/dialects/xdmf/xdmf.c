/*
 * XDMF sidecars of structured grids. Reading one has these steps:
 *
 * 1. Go down through the collections, and list each uniform grid with its time.
 * 2. Make a step of the grids at each time. A grid that has no time is in all of them.
 * 3. Join the attributes of one name in a step into one field.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/error.h"
#include "catalog/dialect.h"
#include "catalog/dialects/xdmf/xdmf.h"
#include "catalog/tiles/tiles.h"
#include "store/xdmf/xdmf_tree.h"

typedef struct {
    const node *element;
    const node *topology, *geometry; /* A collection may hold them for all. */
    bool has_time, has_number;
    bool is_block;       /* It is a member of a spatial collection. */
    double time, number; /* The number is its place in a temporal collection. */
    double when;         /* Whichever of the two orders the steps. */
    size_t order;
    field_list fields;
} grid;

typedef struct {
    grid *items;
    size_t count;
} grid_list;

static bool recognises(const node *root)
{
    return root->children.count == 1 && xdmf_is(root->children.items[0], "Xdmf");
}

/* The times of a collection's grids: a list, or else a start and a stride. */
typedef struct {
    number_list numbers;
    bool is_strided;
} collection_times;

static hblock_status read_times(builder *b, grid *own, collection_times *times)
{
    const node *time = xdmf_child(own->element, "Time", 0), *item = xdmf_child(time, "DataItem", 0);
    const char *kind = xdmf_type(time, "TimeType", "Single"), *fault = NULL;
    *times = (collection_times){.is_strided = is_alike(kind, "HyperSlab")};
    if (item)
        TRY(read_item(b, item, &times->numbers, &fault));
    const number_list single =
        times->numbers.count == 1 ? times->numbers : xdmf_numbers(b, xdmf_text(time, "Value"), 1);
    const double value = single.count == 1 ? single.values[0] : NAN;
    if (is_alike(kind, "Single") && isfinite(value)) {
        own->has_time = true;
        own->time = value;
    }
    if (fault || (!is_alike(kind, "List") && !times->is_strided) ||
        (times->is_strided && times->numbers.count < 2))
        times->numbers.count = 0;
    if (time && times->numbers.count == 0 && !(is_alike(kind, "Single") && isfinite(value)))
        add_warning(b, "Left out a Time of type %s: %s", kind,
                    fault ? fault : "it gives no usable times");
    return HBLOCK_OK;
}

static void warn_of_unreadable(builder *b, const node *element)
{
    if (element->kind == NODE_UNREADABLE)
        add_warning(b, "Left out a part of the sidecar: %s", element->problem);
    if (xdmf_is(element, "Set"))
        add_note(b, "Left out the sidecar's sets");
    for (size_t i = 0; i < element->children.count; i++)
        warn_of_unreadable(b, element->children.items[i]);
}

static hblock_status list_grids(builder *b, grid own, grid_list *grids)
{
    collection_times times;
    TRY(read_times(b, &own, &times));
    const node *element = own.element, *topology = xdmf_child(element, "Topology", 0),
               *placement = xdmf_child(element, "Geometry", 0);
    own.topology = topology ? topology : own.topology;
    own.geometry = placement ? placement : own.geometry;
    if (xdmf_is(element, "Grid") && is_alike(xdmf_type(element, "GridType", "Uniform"), "Subset")) {
        add_warning(b, "Left out the grid %s: it is a Subset", xdmf_text(element, "Name"));
        return HBLOCK_OK;
    }
    if (xdmf_is(element, "Grid") && xdmf_child(element, "Attribute", 0) &&
        !xdmf_child(element, "Grid", 0)) {
        own.order = grids->count;
        TRY(read_xdmf_grid(b, element, own.topology, own.geometry, &own.fields));
        *APPEND(b, *grids) = own;
        return HBLOCK_OK;
    }
    const bool is_temporal = is_alike(xdmf_text(element, "CollectionType"), "Temporal");
    int64_t place = 0;
    for (size_t i = 0; i < element->children.count; i++) {
        grid member = own;
        member.element = element->children.items[i];
        if (!xdmf_is(member.element, "Grid") && !xdmf_is(member.element, "Domain") &&
            member.element->kind != NODE_UNREADABLE)
            continue;
        const double *listed = times.numbers.values;
        if (is_temporal &&
            (times.is_strided ? times.numbers.count > 0 : place < times.numbers.count))
            member.has_time =
                isfinite(member.time = times.is_strided ? listed[0] + (double)place * listed[1]
                                                        : listed[place]);
        if (is_temporal)
            member.number = own.has_number
                                ? own.number + (double)place / (double)element->children.count
                                : (double)place;
        member.has_number |= is_temporal;
        member.is_block |= !is_temporal && xdmf_is(element, "Grid");
        place++;
        TRY(list_grids(b, member, grids));
    }
    return HBLOCK_OK;
}

static int by_when(const void *left, const void *right)
{
    const grid *a = left, *b = right;
    return a->when != b->when ? (a->when > b->when) - (a->when < b->when)
                              : (a->order > b->order) - (a->order < b->order);
}

/* An attribute of one name in the grids of a step. */
typedef struct {
    field_parts parts;
    struct {
        const char **items;
        size_t count;
    } labels;
    double number;     /* Of the first grid. */
    bool is_rewritten; /* A later member of the temporal collection has it too. */
    bool has_stray;    /* One of its grids is in no spatial collection. */
} attribute_parts;

static hblock_status add_attribute(builder *b, const attribute_parts *found, step *moment)
{
    joined_field joined = {.field = *found->parts.items};
    if (found->parts.count == 1 || ((join_parts(b, found->parts, true, &joined) ||
                                     keep_loose(b, found->parts, !found->has_stray, &joined)) &&
                                    (!joined.replacing || found->is_rewritten))) {
        if (joined.replacing)
            warn_of_repeated_time(b, b->file->path, moment->time);
        return add_field(b, moment, joined.field.stored, 0);
    }
    add_warning(
        b, "The grids that have %s do not fit together, so each is shown as a field of its own",
        found->parts.items->stored->key + 1);
    table taken = {0};
    for (size_t i = 0; i < found->parts.count; i++) {
        const char *label = found->labels.items[i];
        void **holder = slot_in(b, &taken, label);
        label = *label && !*holder ? label : text_of(b, "grid_%zu", i + 1);
        *holder = &taken;
        TRY(add_field(b, moment, set_apart(b, found->parts.items[i], label).stored, 0));
    }
    return HBLOCK_OK;
}

static hblock_status fill_step(builder *b, const grid_list lists[2], step *moment)
{
    table by_key = {0};
    struct {
        attribute_parts **items;
        size_t count;
    } all = {0};
    for (size_t g = 0; g < lists[0].count + lists[1].count; g++) {
        const grid *own =
            g < lists[0].count ? &lists[0].items[g] : &lists[1].items[g - lists[0].count];
        for (size_t i = 0; i < own->fields.count; i++) {
            void **slot = slot_in(b, &by_key, own->fields.items[i]->key);
            attribute_parts *found = *slot =
                *slot ? *slot : (*APPEND(b, all) = NEW(b, attribute_parts, 1));
            found->number = found->parts.count ? found->number : own->number;
            found->has_stray |= !own->is_block;
            found->is_rewritten |= own->number != found->number;
            *APPEND(b, found->parts) = (field_step){.stored = own->fields.items[i]};
            *APPEND(b, found->labels) = xdmf_text(own->element, "Name");
        }
    }
    for (size_t i = 0; i < all.count; i++)
        TRY(add_attribute(b, all.items[i], moment));
    return HBLOCK_OK;
}

/* Some writers give every member of a temporal collection the time 0. */
static bool has_one_time_for_all(grid_list timed)
{
    bool numbers_differ = false;
    for (size_t i = 1; i < timed.count; i++) {
        if (timed.items[i].time != timed.items->time)
            return false;
        numbers_differ |= timed.items[i].number != timed.items->number;
    }
    return numbers_differ;
}

static hblock_status interpret(builder *b)
{
    warn_of_unreadable(b, b->file->root);
    grid_list all = {0}, timed = {0}, timeless = {0};
    TRY(list_grids(b, (grid){.element = b->file->root->children.items[0]}, &all));
    bool has_times = true;
    for (const grid *own = all.items; own && own < all.items + all.count; own++) {
        grid_list *list = own->has_time || own->has_number ? &timed : &timeless;
        *APPEND(b, *list) = *own;
        has_times &= own->has_time || !own->has_number;
    }
    has_times &= !has_one_time_for_all(timed);
    if (timed.count == 0)
        return fill_step(b, (grid_list[]){timeless, timed}, add_step(b));
    for (grid *own = timed.items; own < timed.items + timed.count; own++)
        own->when = has_times ? own->time : own->number;
    for (const grid *own = timed.items + 1; own < timed.items + timed.count; own++)
        if (own->number > own[-1].number && own->when < own[-1].when) {
            warn_of_falling_time(b, b->file->path, own[-1].when, own->when);
            break;
        }
    qsort(timed.items, timed.count, sizeof *timed.items, by_when);
    for (size_t first = 0, end = 0; first < timed.count; first = end) {
        while (end < timed.count && timed.items[end].when == timed.items[first].when)
            end++;
        step *moment = add_step(b);
        moment->has_time = has_times;
        moment->has_number = !has_times;
        moment->time = moment->number = timed.items[first].when;
        TRY(fill_step(b, (grid_list[]){timeless, {timed.items + first, end - first}}, moment));
    }
    return HBLOCK_OK;
}

const dialect xdmf_dialect = {"XDMF", .recognises = recognises, .interpret = interpret};
