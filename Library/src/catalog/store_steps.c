#include "catalog/dialect.h"

#include "catalog/attributes.h"
#include "catalog/builder.h"

#include <math.h>
#include <string.h>

/* A value changes with the steps, so it is a better time than an attribute. */
static void take_time(const builder *b, const hblock_attribute *value, step *moment)
{
    const char *named = b->dialect->time_name ? b->dialect->time_name(b->file->root) : NULL;
    const char *name = value->name + (*value->name == '/');
    double time;
    if ((named ? strcmp(named, value->name) == 0 : is_time_name(name)) &&
        attribute_numbers(value, &time, 1) && isfinite(time)) {
        moment->time = time;
        moment->has_time = true;
    }
}

/* `index` is the tree's step, or -1 if it holds them all. */
static void take_variables(builder *b, const node *object, int64_t index, step *moment)
{
    for (size_t i = 0; i < object->children.count; i++)
        take_variables(b, object->children.items[i], index, moment);
    const stepped *origin = object->stepped;
    if (!origin || (index >= 0 && origin->step != index))
        return;
    if (origin->is_value) {
        *APPEND(b, moment->attributes) = origin->value;
        if (b->steps.count == 1)
            take_time(b, &origin->value, moment);
    }
    if (origin->is_local_array)
        add_local_array(b, moment, origin->value.name, object);
    if (origin->has_gaps && !is_used(b, object))
        add_note(b, "The blocks of %s leave gaps: only a Region that was written can be read",
                 object->path);
}

static void add_variables(builder *b, int64_t index)
{
    step own = b->steps.count ? *b->steps.items : (step){0};
    own.attributes = (hblock_attributes){0};
    own.locals.count = 0;
    take_variables(b, b->file->root, index, &own);
    for (size_t s = 0; (own.attributes.count || own.locals.count) && s < b->steps.count; s++) {
        step *moment = &b->steps.items[s];
        moment->attributes = join_attributes(b, moment->attributes, own.attributes);
        moment->locals = own.locals;
    }
    if (b->steps.count) {
        b->steps.items->time = own.time;
        b->steps.items->has_time = own.has_time;
    }
}

static void number_in_order(step_list steps)
{
    bool numbers_rise = true;
    for (size_t i = 0; i < steps.count; i++)
        numbers_rise &=
            steps.items[i].has_number && (!i || steps.items[i].number > steps.items[i - 1].number);
    for (size_t i = 0; !numbers_rise && i < steps.count; i++) {
        steps.items[i].has_number = true;
        steps.items[i].number = (double)i;
    }
}

hblock_status interpret_store_steps(builder *b, hblock_status (*interpret)(builder *b))
{
    const scanned_file *whole = b->file;
    b->store_has_steps = whole->root->next_step != NULL;
    step_list all = {0};
    int64_t index = 0;
    for (const node *root = whole->root; root; root = root->next_step, index++) {
        scanned_file *part = NEW(b, scanned_file, 1);
        *part = *whole;
        part->root = root;
        b->file = part;
        b->steps = (step_list){0};
        b->nearby = b->lists = (table){0};
        b->cf_survey = NULL;
        TRY(interpret(b));
        add_variables(b, b->store_has_steps ? index : -1);
        for (size_t s = 0; s < b->steps.count; s++)
            *APPEND(b, all) = b->steps.items[s];
    }
    if (b->store_has_steps)
        number_in_order(all);
    b->file = whole;
    b->steps = all;
    return HBLOCK_OK;
}
