#include "catalog/assembly/assemble.h"

#include "catalog/assembly/tensors.h"
#include "catalog/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A name is a run of the parts of a key. */
typedef struct {
    const char *start, *end;
} key_part;

static const char *part_before(const char *key, const char *end)
{
    const char *slash = end > key ? memrchr(key, '/', (size_t)(end - key)) : NULL;
    return slash ? slash + 1 : key;
}

static bool has_more_parts(const char *key, key_part name)
{
    return name.start > key + 1;
}

/* Where every dataset is called "data", their groups' names say more, unless they are numbers. */
static bool drop_shared_ending(const catalog *c, key_part names[])
{
    const size_t length = (size_t)(names->end - names->start);
    for (size_t i = 0; i < c->fields.count; i++) {
        const char *key = c->fields.items[i].key;
        if (!has_more_parts(key, names[i]) || (size_t)(names[i].end - names[i].start) != length ||
            memcmp(names[i].start, names->start, length) != 0)
            return false;
        const char *above = part_before(key, names[i].start - 1);
        if (*skip_digits(above) == '/')
            return false;
    }
    for (size_t i = 0; i < c->fields.count; i++) {
        names[i].end = names[i].start - 1;
        names[i].start = part_before(c->fields.items[i].key, names[i].end);
    }
    return true;
}

static bool lengthen_clashing_names(builder *b, key_part names[])
{
    catalog *c = b->catalog;
    bool *clashes = NEW(b, bool, c->fields.count), lengthened = false;
    c->fields_by_name = (table){0};
    for (size_t i = 0; i < c->fields.count; i++) {
        run_field *field = &c->fields.items[i];
        field->name = copy_text(b, names[i].start, (size_t)(names[i].end - names[i].start));
        void **holder = slot_in(b, &c->fields_by_name, field->name);
        if (*holder)
            clashes[i] = clashes[(run_field *)*holder - c->fields.items] = true;
        *holder = field;
    }
    for (size_t i = 0; i < c->fields.count; i++) {
        if (clashes[i] && has_more_parts(c->fields.items[i].key, names[i])) {
            names[i].start = part_before(c->fields.items[i].key, names[i].start - 1);
            lengthened = true;
        }
    }
    return lengthened;
}

static const char **field_name(void *fields, size_t index)
{
    return &((run_field *)fields)[index].name;
}

static void name_fields(builder *b)
{
    catalog *c = b->catalog;
    key_part *names = NEW(b, key_part, c->fields.count);
    for (size_t i = 0; i < c->fields.count; i++) {
        const char *key = c->fields.items[i].key, *end = key + strlen(key);
        const bool is_whole = c->fields.items[i].steps.items->stored->keeps_whole_key;
        names[i] = (key_part){is_whole ? key + 1 : part_before(key, end), end};
    }
    while (c->fields.count > 1 && drop_shared_ending(c, names))
        ;
    while (lengthen_clashing_names(b, names))
        ;
    /* Some dialects take names from texts, which may have several lines. */
    or_abandon(b, make_names_valid(b->memory, c->fields.count, field_name, c->fields.items) ? b
                                                                                            : NULL);
    for (size_t i = 0; i < c->fields.count; i++)
        *slot_in(b, &c->fields_by_name, c->fields.items[i].name) = &c->fields.items[i];
}

/* Components that are stored apart keep their names, so E/x and E/z do not pass for x and y. */
static void name_components(builder *b, stored_field *field)
{
    if (field->component_names || field->component_count < 2 ||
        field->components.count != (size_t)field->component_count)
        return;
    const char **names = NEW(b, const char *, field->components.count);
    for (size_t s = 0; s < field->components.count; s++)
        if (!(names[s] = field->components.items[s].name))
            return;
    field->component_names = names;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const run_field *)a)->key, ((const run_field *)b)->key);
}

void gather_fields(builder *b)
{
    catalog *c = b->catalog;
    table places = {0};
    for (size_t s = 0; s < c->steps.count; s++) {
        const step *moment = &c->steps.items[s];
        for (size_t i = 0; i < moment->fields.count; i++) {
            field_step found = moment->fields.items[i];
            found.step = (int)s;
            void **place = slot_in(b, &places, found.stored->key);
            if (!*place) {
                *place = NEW(b, size_t, 1);
                *(size_t *)*place = c->fields.count;
                *APPEND(b, c->fields) = (run_field){.key = found.stored->key};
            }
            run_field *field = &c->fields.items[*(size_t *)*place];
            name_components(b, found.stored);
            order_tensor(b, found.stored);
            found.stored->is_auxiliary |=
                !levels_of(found.stored) && is_used(b, first_block(found.stored)->dataset);
            field->most_values = fmax(field->most_values,
                                      sample_count(found.stored) * found.stored->component_count);
            const size_t seen = field->steps.count;
            if (seen == 0 || field->steps.items[seen - 1].step != (int)s)
                *APPEND(b, field->steps) = found;
            else if (field->steps.items[seen - 1].stored != found.stored &&
                     !found.stored->is_auxiliary)
                add_note(b, "Left out %s: the steps have a field of that path", field->key);
        }
    }
    if (c->fields.count)
        qsort(c->fields.items, c->fields.count, sizeof(run_field), by_key);
    name_fields(b);
}
