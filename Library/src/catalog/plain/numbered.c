#include "catalog/plain/plain.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/words.h"

#include <ctype.h>
#include <string.h>

/* Siblings whose names differ only in their last number. */
typedef struct {
    const node *first, *second;
    size_t most_digits;
    bool is_judged, is_time;
} family;

static const char *stem_of(builder *b, const node *object, name_number number)
{
    return text_of(b, "%.*s%s", (int)number.start, object->name,
                   object->name + number.start + number.length);
}

static const char *family_key(builder *b, const node *object, name_number number)
{
    return text_of(b, "%s//%d%s", object->parent->path, object->kind == NODE_GROUP,
                   stem_of(b, object, number));
}

static void list_families(builder *b, table *families, const node *group)
{
    *slot_in(b, families, group->path) = families;
    for (size_t i = 0; i < group->children.count; i++) {
        const node *child = group->children.items[i];
        name_number number;
        if (!last_number(child->name, &number))
            continue;
        void **slot = slot_in(b, families, family_key(b, child, number));
        family *members = *slot = *slot ? *slot : NEW(b, family, 1);
        members->second = members->first ? child : NULL;
        members->first = members->first ? members->first : child;
        if (number.length > members->most_digits)
            members->most_digits = number.length;
    }
}

static bool share_a_field(const node *a, const node *b)
{
    if (!b || a->kind != b->kind)
        return false;
    if (a->kind == NODE_DATASET)
        return a->axis_count >= 2 && a->axis_count == b->axis_count &&
               memcmp(a->shape, b->shape, sizeof a->shape) == 0;
    for (size_t i = 0; i < a->children.count; i++)
        if (share_a_field(a->children.items[i], node_child(b, a->children.items[i]->name)))
            return true;
    return false;
}

const node *time_of_same_name(const node *object)
{
    static const char *const groups[] = {"t", "time", "times"};
    for (size_t i = 0; object->parent && i < COUNT_OF(groups); i++) {
        const node *time = node_child(node_child(object->parent->parent, groups[i]), object->name);
        if (time && time != object && time->kind == NODE_DATASET && node_values(time) == 1)
            return time;
    }
    return NULL;
}

static bool is_time_with_unit(word stem)
{
    return strncmp(stem.text, "time", 4) == 0 &&
           word_in(word_of(stem.text + 4), "s m h d w mo y yr");
}

bool time_in_name(builder *b, const node *object, double *time)
{
    name_number number;
    if (!last_number(object->name, &number) ||
        !is_time_with_unit(word_of(stem_of(b, object, number))) ||
        !object->name[number.start + number.length])
        return false;
    *time = number.value;
    return true;
}

static bool says_time(word stem)
{
    return is_time_with_unit(stem) ||
           word_in(stem,
                   "t n it ts time step timestep iter iteration cycle snap snapshot frame dump "
                   "out output checkpoint timepoint");
}

static bool judge(const family *members, word stem)
{
    const node *first = members->first;
    double times[2];
    if (first->axis_count >= 2 && time_of_same_name(first))
        return true;
    if (members->second && time_attribute(first, &times[0]) &&
        time_attribute(members->second, &times[1]))
        return times[0] != times[1] || says_time(stem);
    if (first->kind != NODE_GROUP) /* B1, B2 and B3 are not steps, but rho_0010 and rho_0020 are. */
        return first->axis_count >= 2 && share_a_field(first, members->second) &&
               (members->most_digits >= 3 || (says_time(stem) && strlen(stem.text) > 2));
    if (says_time(stem) && (members->second || strcmp(stem.text, "n") != 0))
        return true;
    if (word_in(stem,
                "l lev level res scale block patch box tile rank proc cpu p r part piece domain "
                "zone grid mesh species s fluid channel ch component comp mode run case member"))
        return false;
    return share_a_field(first, members->second);
}

bool is_numbered_step(builder *b, table *families, const node *object, step_name *name)
{
    name_number number;
    if (!last_number(object->name, &number))
        return false;
    if (!table_find(families, object->parent->path))
        list_families(b, families, object->parent);
    family *members = table_find(families, family_key(b, object, number));
    char *label = (char *)stem_of(b, object, number);
    const word stem = word_of(label);
    if (!members->is_judged) {
        members->is_judged = true;
        members->is_time = judge(members, stem);
        if (members->is_time)
            add_note(b, "Guessed time: %s and those numbered like it are steps",
                     members->first->path);
    }
    for (size_t end = strlen(label); end > 0 && ispunct((unsigned char)label[end - 1]);)
        label[--end] = '\0';
    *name = (step_name){number.value, says_time(stem) ? "" : label};
    return members->is_time;
}
