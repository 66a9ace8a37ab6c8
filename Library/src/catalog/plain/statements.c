/* Gathers what a dataset, the groups above it and their subgroups without fields state. */
#include "catalog/plain/statements.h"

#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/words.h"

#include <math.h>

/* Every field asks each of them, so their number must not grow with the file. */
#define MOST_STATEMENTS 64
#define MOST_SIBLINGS 16

typedef struct {
    statement *items;
    size_t count;
    bool is_of_geometry; /* By the name of its group. */
} statement_list;

/* A group's own statements come first. */
typedef struct {
    statement_list *items;
    size_t count;
} surroundings;

static bool is_small(const node *object)
{
    return object->kind == NODE_DATASET && object->element.parts == 1 && !object->scales &&
           node_values(object) > 0 && node_values(object) <= 9 &&
           !node_attribute(object, "CLASS") &&
           !(object->stepped && (object->stepped->is_local_array || object->stepped->has_gaps));
}

bool is_cell_matrix(const node *dataset)
{
    statement said;
    return is_small(dataset) && node_values(dataset) == 9 &&
           understand(dataset->name, false, &said) && said.meant.what == CELL_MATRIX;
}

/* A lone start may be a time, and whole numbers may be indices. */
static bool is_credible(const statement *said, bool is_integer)
{
    const quantity what = said->meant.what;
    for (int i = 0; i < said->count; i++) {
        const double number = said->numbers[i];
        if (!isfinite(number) || ((what == LENGTH || what == SPACING) && number == 0) ||
            (what >= COUNT && what < CELL_MATRIX &&
             (number != floor(number) || fabs(number) > 0x1p40)))
            return false;
    }
    if (what == CELL_MATRIX)
        return said->count == 9;
    if (said->traits & (OF_SPACE | BOTH_ENDS))
        return said->count > 0;
    return said->count > 1 && !(said->traits & IS_VAGUE) &&
           (!is_integer || what >= COUNT || said->traits & AS_STORED);
}

/* `dataset` is NULL for an attribute. A group that is named x gives its `axis` to what it holds. */
static void add_statement(builder *b, const node *holder, hblock_attribute values,
                          const node *dataset, int axis, statement_list *list)
{
    const bool is_integer = values.type != HBLOCK_TEXT && !type_is_float(values.type);
    statement said = {0};
    if (list->count == MOST_STATEMENTS ||
        !understand(axis < 0 ? values.name : text_of(b, "%s %c", values.name, axis_letter(axis)),
                    is_integer, &said) ||
        (dataset && read_small(b, dataset, &values) != HBLOCK_OK))
        return;
    said.count = attribute_numbers(&values, said.numbers, 9);
    said.source = dataset ? dataset->name : values.name;
    if (holder)
        said.source = text_of(b, "%s/%s", holder->name, said.source);
    if (is_credible(&said, is_integer))
        *APPEND(b, *list) = said;
}

static void add_statements(builder *b, const node *holder, bool is_sibling, int axis,
                           statement_list *list)
{
    const node *named = is_sibling ? holder : NULL;
    for (size_t i = 0; i < holder->attributes.count; i++)
        add_statement(b, named, holder->attributes.items[i], NULL, axis, list);
    for (size_t i = 0; i < holder->children.count; i++) {
        const node *child = holder->children.items[i];
        if (is_small(child))
            add_statement(b, named, (hblock_attribute){child->name, .type = child->element.type},
                          child, axis, list);
        if (child->kind != NODE_GROUP || !is_sibling)
            continue;
        const char letter = axis_of_label(child->name);
        if (letter >= 'x' || holds_coordinates(child))
            add_statements(b, child, true, letter >= 'x' ? letter - 'x' : ALL_AXES, list);
    }
}

static surroundings surroundings_of(builder *b, const node *holder)
{
    const bool is_kept = holder->kind == NODE_GROUP;
    const char *key = is_kept ? text_of(b, "stated %s", holder->path) : NULL;
    const surroundings *known = is_kept ? table_find(&b->nearby, key) : NULL;
    if (known)
        return *known;
    surroundings found = {0};
    statement_list own = {.is_of_geometry = true};
    add_statements(b, holder, false, ALL_AXES, &own);
    if (own.count)
        *APPEND(b, found) = own;
    for (int named = 1; named >= 0; named--)
        for (size_t i = 0; i < holder->children.count && found.count < MOST_SIBLINGS; i++) {
            const node *child = holder->children.items[i];
            statement_list list = {.is_of_geometry = named};
            if (holds_coordinates(child) == named && may_describe_siblings(child))
                add_statements(b, child, true, ALL_AXES, &list);
            if (list.count)
                *APPEND(b, found) = list;
        }
    if (is_kept)
        *slot_in(b, &b->nearby, key) = memcpy(NEW(b, surroundings, 1), &found, sizeof found);
    return found;
}

static void state(stated_mesh *mesh, meaning meant, const char *source, unsigned traits,
                  double value)
{
    if (!mesh->found.known[meant.what][meant.axis])
        mesh->traits[meant.what][meant.axis] = traits;
    learn(&mesh->found, meant, source, value);
}

/* Which axis each entry of a list is for. It is empty if the list has no entry for each. */
static word axes_listed(const statement *said, int count, const char *axes)
{
    word listed = {""};
    size_t length = 0;
    if (said->meant.axis > 0 || (said->meant.axis == 0 && count == 1)) {
        listed.text[0] = (char)(count == 1 ? axis_letter(said->meant.axis) : '\0');
        return listed;
    }
    const bool is_stored = axes && said->traits & AS_STORED && count > 1;
    for (const char *letter = is_stored ? axes : "xyz"; *letter; letter++)
        if (*letter >= 'x' &&
            (!axes ? count != 2 || *letter != 'z' : count == 3 || strchr(axes, *letter) != NULL))
            listed.text[length++] = *letter;
    return count == 1 || (size_t)count == length ? listed : (word){""};
}

static void apply(const statement *said, const node *dataset, const char *axes, stated_mesh *mesh)
{
    quantity what = said->meant.what;
    if (what == CELL_MATRIX) {
        mesh->matrix = mesh->matrix ? mesh->matrix : said;
        return;
    }
    const bool is_pairs = said->traits & IS_PAIRS;
    const int count = is_pairs ? said->count / 2 : said->count;
    if (is_pairs && (said->count % 2 || (count == 1 && !(said->traits & OF_SPACE))))
        return;
    unsigned traits = said->traits | (count > 1 ? IS_COMPLETE : 0);
    if (what == SPACING && traits & AS_STORED) {
        /* A resolution may also be the number of samples. */
        double product = 1;
        for (int i = 0; i < count; i++)
            product *= said->numbers[i];
        if (product == (double)node_values(dataset))
            return;
        traits |= count == 1 ? IS_WEAK : 0;
    }
    const word listed = axes_listed(said, count, axes);
    for (size_t i = 0; is_pairs && i < (size_t)count; i++)
        if (said->numbers[2 * i] > said->numbers[2 * i + 1] && count > 1)
            return;
    for (size_t i = 0; listed.text[i]; i++) {
        const int axis = listed.text[i] - 'x';
        const double *value = said->numbers + (count > 1 ? i : 0) * (1 + is_pairs);
        state(mesh, (meaning){what, axis}, said->source, traits,
              what == HALO_BELOW || what == HALO_ABOVE ? fabs(*value) : *value);
        if (is_pairs || traits & BOTH_ENDS)
            state(mesh, (meaning){is_pairs ? UPPER : HALO_ABOVE, axis}, said->source, traits,
                  is_pairs ? value[1] : fabs(*value));
    }
}

bool fits_count(const stated_mesh *stated, int axis, int64_t length)
{
    const extents *found = &stated->found;
    const double more = (double)length - found->value[COUNT][axis],
                 halo = found->value[HALO_BELOW][axis] + found->value[HALO_ABOVE][axis];
    return found->known[COUNT][axis] &&
           (more == 0 || more == 1 || more == halo || more == halo + 1);
}

/* A group whose counts are not the dataset's describes another mesh. */
static bool has_other_counts(const stated_mesh *stated, const node *dataset)
{
    for (int a = 0; a < 3; a++) {
        bool fits = stated->found.value[COUNT][a] <= 1 || (a == 2 && dataset->axis_count == 2);
        for (int d = 0; d < dataset->axis_count; d++)
            fits |= fits_count(stated, a, dataset->shape[d]);
        if (!fits)
            return true;
    }
    return false;
}

/* Drops what may be a stray: the x0 of a laser, a scale of units, or the offset of an index. */
static void drop_strays(stated_mesh *own, bool is_of_geometry)
{
    for (int a = 0; a < 3; a++) {
        bool(*known)[3] = own->found.known;
        known[SPACING][a] &=
            !(own->traits[SPACING][a] & IS_WEAK) || known[ORIGIN][a] || known[UPPER_LEFT][a];
        known[ORIGIN][a] &= !(own->traits[ORIGIN][a] & AS_STORED) ||
                            (known[SPACING][a] && own->traits[SPACING][a] & AS_STORED);
        if (!is_of_geometry && !known[SPACING][a] && !known[COUNT][a] &&
            known[ORIGIN][a] + known[UPPER][a] + known[LENGTH][a] < 2)
            known[ORIGIN][a] = known[UPPER][a] = known[LENGTH][a] = false;
    }
}

stated_mesh mesh_stated_for(builder *b, const node *dataset, const char *axes)
{
    stated_mesh all = {0};
    /* These dialects know what their codes' names mean. */
    if (b->dialect->learn_extents || b->dialect->is_tile ||
        (b->dialect->name && b->dialect->interpret))
        return all;
    for (const node *holder = dataset; holder; holder = holder->parent) {
        const surroundings near = surroundings_of(b, holder);
        for (size_t g = 0; g < near.count; g++) {
            stated_mesh own = {0};
            for (size_t i = 0; i < near.items[g].count; i++)
                apply(&near.items[g].items[i], dataset, axes, &own);
            if (!near.items[g].is_of_geometry && has_other_counts(&own, dataset))
                continue;
            drop_strays(&own, near.items[g].is_of_geometry);
            all.matrix = all.matrix ? all.matrix : own.matrix;
            for (quantity what = ORIGIN; what < QUANTITIES; what++)
                for (int a = 0; a < 3; a++)
                    if (own.found.known[what][a])
                        state(&all, (meaning){what, a}, own.found.source[what][a],
                              own.traits[what][a], own.found.value[what][a]);
        }
    }
    return all;
}
