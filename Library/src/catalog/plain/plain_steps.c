/* Time in a plain file: numbered groups, a time axis, or neither. */
#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/plain.h"
#include "catalog/plain/plain_geometry.h"
#include "catalog/words.h"

#include <math.h>
#include <stdlib.h>

/* Something that belongs to the step of that number, or time. */
typedef struct {
    double when;
    const node *object;
    const char *key;
    field_step field;
} member;

typedef struct {
    builder *builder;
    table families;
    const time_units *units;
    struct {
        member *items;
        size_t count;
    } members;
} survey;

static bool takes_steps(void *context, const node *object, const char *parent_key)
{
    survey *s = context;
    step_name name;
    if (s->builder->store_has_steps || !is_numbered_step(s->builder, &s->families, object, &name))
        return false;
    const char *key =
        *name.label ? text_of(s->builder, "%s/%s", parent_key, name.label) : parent_key;
    if (!*key && object->kind != NODE_GROUP)
        key = "/data";
    *APPEND(s->builder, s->members) = (member){name.number, object, key, {0}};
    return true;
}

static int by_when(const void *left, const void *right)
{
    const member *a = left, *b = right;
    const int64_t later = a->field.time_index - b->field.time_index;
    return a->when != b->when ? (a->when > b->when) - (a->when < b->when)
                              : (later > 0) - (later < 0);
}

static hblock_status take_time_from(builder *b, const node *dataset, step *moment)
{
    if (moment->has_time || !dataset || dataset->kind != NODE_DATASET || node_values(dataset) != 1)
        return HBLOCK_OK;
    number_list list;
    TRY(read_list(b, dataset, &list));
    moment->has_time = list.count == 1 && isfinite(moment->time = list.values[0]) &&
                       !cf_is_unwritten(dataset, moment->time);
    moment->units = moment->has_time ? cf_time_units(b, dataset) : NULL;
    return HBLOCK_OK;
}

static hblock_status find_time_at(builder *b, const node *holder, step *moment)
{
    moment->has_time = time_attribute(holder, &moment->time);
    const node_list near = holder->kind == NODE_GROUP ? nearby_in(b, holder) : (node_list){0};
    for (size_t i = 0; i < near.count; i++)
        if (is_time_name(near.items[i]->name))
            TRY(take_time_from(b, near.items[i], moment));
    if (holder->parent || b->store_has_steps)
        return HBLOCK_OK;
    const char *named = b->dialect->time_name ? b->dialect->time_name(holder) : NULL;
    TRY(take_time_from(b, named ? node_child(holder, named) : NULL, moment));
    return take_time_from(b, cf_time_variable(b, NULL), moment);
}

/* The time is on the step's own object, or else on one between that and one of its fields. */
static hblock_status find_time(builder *b, const node *top, field_list fields, step *moment)
{
    if (!moment->has_time)
        TRY(find_time_at(b, top, moment));
    TRY(take_time_from(b, time_of_same_name(top), moment));
    if (!moment->has_time)
        moment->has_time = time_attribute(node_child_any_case(top, "header"), &moment->time) ||
                           time_in_name(b, top, &moment->time);
    for (size_t i = 0; i < fields.count; i++)
        for (const node *holder = first_block(fields.items[i])->dataset;
             !moment->has_time && holder != top; holder = holder->parent)
            TRY(find_time_at(b, holder, moment));
    return HBLOCK_OK;
}

static hblock_status add_numbered_step(builder *b, const member members[], size_t count)
{
    step *moment = add_step(b);
    moment->has_number = true;
    moment->number = members->when;
    moment->attributes = members->object->attributes;
    field_list fields = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t before = fields.count;
        plain_describe(b, members[i].object, members[i].key, NULL, &fields);
        TRY(find_time(
            b, members[i].object,
            (field_list){fields.count ? fields.items + before : NULL, fields.count - before},
            moment));
    }
    TRY(plain_place(b, fields));
    for (size_t i = 0; i < fields.count; i++)
        if (time_axis_length(fields.items[i]) > 1)
            add_warning(b, "Left out all but the first time of %s: its group is a step",
                        fields.items[i]->key);
    return add_fields(b, moment, fields);
}

static hblock_status add_numbered_steps(builder *b, survey *s)
{
    const member *members = s->members.items;
    for (size_t first = 0, end = 0; first < s->members.count; first = end) {
        while (end < s->members.count && members[end].when == members[first].when)
            end++;
        TRY(add_numbered_step(b, members + first, end - first));
    }
    const node *listed = nearby_list(b, members->object, 't', (int64_t)b->steps.count);
    number_list times = {0};
    if (listed && !b->steps.items->has_time)
        TRY(read_list(b, listed, &times));
    for (size_t i = 0; i < (size_t)times.count && i < b->steps.count; i++)
        b->steps.items[i].has_time = isfinite(b->steps.items[i].time = times.values[i]);
    return HBLOCK_OK;
}

/* The times along a field's time axis. One that was never written is NaN. */
typedef struct {
    number_list list;
    const time_units *units;
} axis_times;

static const node *find_axis_times(builder *b, const stored_field *field)
{
    const stored_block *first = first_block(field);
    const node *dataset = first->dataset;
    const node *list = dataset->scales
                           ? dataset->scales[strchr(first->form->axes, 't') - first->form->axes]
                           : NULL;
    if (list)
        list = cf_times_along(b, dataset, list);
    for (int i = 0; !list && i < 3; i++)
        list = nearby_list(b, dataset, 't', time_axis_length(field) + (int[]){0, -1, 1}[i]);
    return list;
}

/* HDF5 gives zeros for the end of a list that was made in advance, and not filled. */
static int64_t count_written(number_list times)
{
    int64_t count = times.count;
    while (count > 0 && times.values[count - 1] == 0)
        count--;
    return count == 0 ? times.count : min64(count + (times.values[count - 1] < 0), times.count);
}

/* The list is empty if a time is no number. A running writer may have stored fewer times than
 * fields, or more. */
static hblock_status read_axis_times(builder *b, const stored_field *field, axis_times *times)
{
    const node *dataset = find_axis_times(b, field);
    number_list stored = {0};
    if (dataset)
        TRY(read_list(b, dataset, &stored));
    const int64_t count = min64(stored.count, time_axis_length(field));
    const int64_t written = count_written(stored);
    double *values = NEW(b, double, (size_t)count), last = -INFINITY;
    if (written < count)
        add_warning(b,
                    "Left out the last steps of %s: their times in %s are 0, as if never written",
                    field->key, dataset->path);
    *times = (axis_times){{.values = values, .count = count}, cf_time_units(b, dataset)};
    for (int64_t i = 0; i < count; i++) {
        values[i] = NAN;
        if (i >= written || cf_is_unwritten(dataset, stored.values[i]))
            continue;
        if (!isfinite(values[i] = stored.values[i]))
            times->list.count = 0;
        else if (values[i] < last)
            warn_of_falling_time(b, b->file->path, last, values[i]);
        last = values[i];
    }
    return HBLOCK_OK;
}

/* Fields may count time in different units. All are given in those of the first. */
static double time_in_units(builder *b, const axis_times *times, int64_t index,
                            const time_units *common)
{
    const double time = times->list.values[index];
    if (!common || !times->units)
        return time;
    if (can_convert_time(times->units, common))
        return convert_time(time, times->units, common);
    add_warning(b, "Times in %s are shown as if they were in %s", times->units->text, common->text);
    return time;
}

static hblock_status list_time_axes(builder *b, field_list fields, survey *s, bool *has_times)
{
    axis_times *times = NEW(b, axis_times, fields.count);
    *has_times = true;
    for (size_t i = 0; i < fields.count; i++) {
        if (time_axis_length(fields.items[i]) > MAX_STEPS)
            return FAIL(b->error, HBLOCK_ERROR_FORMAT, "%s has more steps than the limit of %d",
                        fields.items[i]->key, MAX_STEPS);
        TRY(read_axis_times(b, fields.items[i], &times[i]));
        *has_times = *has_times && times[i].list.count > 0;
        s->units = s->units ? s->units : times[i].units;
    }
    for (size_t i = 0; i < fields.count; i++) {
        const int64_t length = time_axis_length(fields.items[i]),
                      count = *has_times ? times[i].list.count : length;
        if (count < length)
            add_note(b, "Left out the last steps of %s: they have no time yet",
                     fields.items[i]->key);
        if (s->members.count + (size_t)count > MAX_FIELD_STEPS)
            return refuse_field_steps(b);
        for (int64_t t = 0; t < count; t++) {
            const double when = *has_times ? time_in_units(b, &times[i], t, s->units) : (double)t;
            if (isfinite(when))
                *APPEND(b, s->members) =
                    (member){.when = when, .field = {.stored = fields.items[i], .time_index = t}};
            else
                add_note(b, "Left out the steps of %s whose time was never written",
                         fields.items[i]->key);
        }
    }
    return HBLOCK_OK;
}

static bool holds(const step *moment, const stored_field *field)
{
    for (size_t i = 0; i < moment->fields.count; i++)
        if (moment->fields.items[i].stored == field)
            return true;
    return false;
}

/* Records that repeat a time stay steps of their own, until the run is assembled. */
static hblock_status add_axis_steps(builder *b, field_list fields)
{
    survey s = {0};
    bool has_times;
    TRY(list_time_axes(b, fields, &s, &has_times));
    if (s.members.count)
        qsort(s.members.items, s.members.count, sizeof(member), by_when);
    for (size_t i = 0; i < s.members.count; i++) {
        const member *at = &s.members.items[i];
        if (i == 0 || !times_are_equal(at->when, at[-1].when) ||
            (at->field.time_index != at[-1].field.time_index &&
             holds(&b->steps.items[b->steps.count - 1], at->field.stored)))
            *add_step(b) = (step){b->file,
                                  has_times,
                                  true,
                                  .time = at->when,
                                  .units = has_times ? s.units : NULL,
                                  .number = at->when};
        TRY(add_field(b, &b->steps.items[b->steps.count - 1], at->field.stored,
                      at->field.time_index));
    }
    return HBLOCK_OK;
}

/* Fields outside the steps' groups appear in every step. */
static hblock_status add_to_all_steps(builder *b, stored_field *field)
{
    const int64_t length = time_axis_length(field);
    if (length > 1 && length != (int64_t)b->steps.count) {
        add_warning(b, "Left out %s: its time axis does not match the numbered steps", field->key);
        return HBLOCK_OK;
    }
    for (size_t i = 0; i < b->steps.count; i++)
        TRY(add_field(b, &b->steps.items[i], field, length > 1 ? (int64_t)i : 0));
    return HBLOCK_OK;
}

hblock_status plain_interpret(builder *b)
{
    survey s = {.builder = b};
    field_list fields = {0}, timed = {0};
    plain_describe(b, b->file->root, "", &(member_filter){takes_steps, &s}, &fields);
    TRY(plain_place(b, fields));
    const int64_t fields_before = b->field_step_count;
    if (s.members.count) {
        qsort(s.members.items, s.members.count, sizeof(member), by_when);
        TRY(add_numbered_steps(b, &s));
    }
    if (b->field_step_count == fields_before) { /* Any numbered groups hold something else. */
        b->steps = (step_list){0};
        for (size_t i = 0; i < fields.count; i++)
            if (time_axis_length(fields.items[i]))
                *APPEND(b, timed) = fields.items[i];
        TRY(add_axis_steps(b, timed));
    }
    if (b->steps.count == 0 && timed.count) /* Its writer has only begun. */
        return HBLOCK_OK;
    if (b->steps.count == 0)
        add_step(b);
    if (b->steps.count == 1 && !b->steps.items->has_time)
        TRY(find_time(b, b->file->root, fields, b->steps.items));
    for (size_t i = 0; i < fields.count; i++)
        if (!timed.count || !time_axis_length(fields.items[i]))
            TRY(add_to_all_steps(b, fields.items[i]));
    return HBLOCK_OK;
}
