/* The members of a compound are fields of their own, unless their names are those of components. */
#include "catalog/plain/plain.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/words.h"

#define COMPLEX_WORDS "r i re im real imag imaginary"

/* What may be left of each name without the start or the end that all share. */
static const char *const component_words[] = {COMPLEX_WORDS,
                                              "x y z",
                                              "u v w",
                                              "i j k",
                                              "r theta phi z",
                                              "xx xy xz yx yy yz zx zy zz",
                                              "r g b a red green blue alpha",
                                              "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"};

static bool all_are_in(hblock_texts names, size_t start, size_t end, const char *words)
{
    const word first = word_of(names.items[0]);
    const size_t first_length = strlen(first.text);
    for (size_t i = 0; i < names.count; i++) {
        word own = word_of(names.items[i]);
        const size_t length = strlen(own.text);
        if (length <= start + end || strncmp(own.text, first.text, start) != 0 ||
            strcmp(own.text + length - end, first.text + first_length - end) != 0)
            return false;
        own.text[length - end] = '\0';
        if (!word_in(word_of(own.text + start), words))
            return false;
    }
    return true;
}

static bool are_components(hblock_texts names)
{
    for (size_t shared = 0; shared < strlen(word_of(names.items[0]).text); shared++)
        for (size_t i = 0; i < COUNT_OF(component_words); i++)
            if (all_are_in(names, shared, 0, component_words[i]) ||
                all_are_in(names, 0, shared, component_words[i]))
                return true;
    return false;
}

static stored_field *member_of(builder *b, const stored_field *whole, int member, const char *name)
{
    block_form *form = NEW(b, block_form, 1);
    *form = *first_block(whole)->form;
    form->member = member + 1;
    form->packing.has_default_fill = false;
    stored_block *block = NEW(b, stored_block, 1);
    *block = *first_block(whole);
    block->form = form;
    stored_field *field = NEW(b, stored_field, 1);
    *field = *whole;
    field->key = text_of(b, "%s/%s", whole->key, shown_name(b, name));
    field->components.items = NULL;
    field->components.count = 0;
    stored_component *part = APPEND(b, field->components);
    *part = *whole->components.items;
    part->component_count = field->component_count = 1;
    part->blocks = list_blocks(b, block, 1);
    return field;
}

void add_members(builder *b, stored_field *field, field_list *found)
{
    const node *dataset = first_block(field)->dataset;
    const hblock_texts names = attribute_texts(node_attribute(dataset, MEMBERS_ATTRIBUTE));
    const bool is_named = names.count > 1 && names.count == (size_t)dataset->element.parts &&
                          field->component_count == dataset->element.parts;
    if (is_named && !are_components(names)) {
        for (size_t i = 0; i < names.count; i++)
            *APPEND(b, *found) = member_of(b, field, (int)i, names.items[i]);
        return;
    }
    if (is_named && !all_are_in(names, 0, 0, COMPLEX_WORDS))
        field->component_names = names.items;
    *APPEND(b, *found) = field;
}
