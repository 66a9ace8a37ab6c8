#include "catalog/curves.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/lists.h"
#include "catalog/words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

curve *changed_curve(builder *b, const stored_field *field)
{
    curve *made = NEW(b, curve, 1);
    if (field->geometry.curve)
        *made = *field->geometry.curve;
    return made;
}

/* How much longer an axis of that length is than the field's. */
static int64_t excess_of(const stored_field *field, char letter, int64_t length)
{
    return length - field->size[letter - 'x'] - 2 * field->skipped[letter - 'x'];
}

static bool match_by_dimensions(const stored_field *field, const node *dataset, char axes[MAX_AXES])
{
    const stored_block *own = first_block(field);
    for (int d = 0; d < dataset->axis_count; d++) {
        const node *scale = dataset->scales && dataset->scales[d] ? dataset->scales[d]
                            : dataset->axis_count == 1            ? dataset
                                                                  : NULL;
        char letter = (char)(scale ? axis_of_label(scale->name) : 0);
        bool is_shared = false;
        for (int e = 0; scale && e < own->dataset->axis_count; e++)
            if (own->dataset->scales[e] &&
                strcmp(own->dataset->scales[e]->name, scale->name) == 0) {
                letter = own->form->axes[e];
                is_shared = true;
            }
        const bool is_space = letter >= 'x' && !field->lacks_axis[letter - 'x'];
        /* A tile does not show on which side of its cells a staggered array starts. */
        const int64_t leeway = !is_shared && (!field->tile.set_size || letter == 'z');
        if (is_space && (is_shared || leeway) &&
            llabs(excess_of(field, letter, dataset->shape[d])) <= leeway)
            axes[d] = letter;
        else if (letter == 't' || (!is_space && dataset->shape[d] == 1))
            axes[d] = (char)(letter == 't' ? 't' : 'i');
        if (!axes[d] || (axes[d] != 'i' && memchr(axes, axes[d], (size_t)d)))
            return false;
    }
    return true;
}

static bool match_by_shape(const stored_field *field, const node *dataset, const char *letters,
                           char axes[MAX_AXES])
{
    int count = 0;
    int64_t least = INT64_MAX, most = INT64_MIN;
    const stored_block *own = first_block(field);
    for (const char *letter = own->form->axes; *letter; letter++) {
        if (!strchr(letters, *letter))
            continue;
        if (count == dataset->axis_count ||
            (*letter == 't' && dataset->shape[count] != block_axis_length(own, 't')))
            return false;
        if (*letter != 't') {
            least = min64(least, excess_of(field, *letter, dataset->shape[count]));
            most = max64(most, excess_of(field, *letter, dataset->shape[count]));
        }
        axes[count++] = *letter;
    }
    axes[count] = '\0';
    return count == dataset->axis_count && least == most &&
           (most == 0 || (most == 1 && field->centering != CENTERING_POINTS));
}

bool match_term_axes(const stored_field *field, const node *dataset, char axes[MAX_AXES])
{
    memset(axes, 0, MAX_AXES);
    if (!dataset || dataset->kind != NODE_DATASET || dataset->element.parts != 1 ||
        dataset->axis_count < 1 || dataset->axis_count > MAX_DATASET_AXES ||
        node_values(dataset) < 1 || node_values(dataset) > MAX_SAMPLES)
        return false;
    if ((dataset->scales || dataset->axis_count == 1) && first_block(field)->dataset->scales)
        return match_by_dimensions(field, dataset, axes);
    static const char *const choices[] = {"xy", "xz", "yz", "xyz", "txyz"};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (match_by_shape(field, dataset, choices[i], axes))
            return true;
    return false;
}

void set_term(const stored_field *field, stored_field *values, curve *bent, int term)
{
    bent->terms[term].values = values;
    for (int a = 0; a < 3; a++)
        bent->terms[term].offset[a] =
            values->size[a] > 1 ? (double)(values->size[a] - field->size[a]) / 2 : 0;
}

bool gives_corners(const stored_field *field, const curve_term *term)
{
    for (int a = 0; a < 3; a++)
        if (!term->values->lacks_axis[a] && term->values->size[a] != field->size[a] + 1)
            return false;
    return true;
}

bool holds_longitudes(const node *dataset)
{
    const char *units = attribute_text(node_attribute(dataset, "units"));
    const word name = word_of(dataset->name);
    return word_in(word_of(units ? units : ""), "degreeseast degreeeast degreese degreee") ||
           strstr(name.text, "lon") || starts_alike(name.text, "glam", 4);
}

static hblock_status is_list_in(builder *b, stored_dataset from, int along, bool *is_list)
{
    hblock_attribute line;
    TRY(read_separable(b, from, along, &line));
    const number_list list = numbers_of(b, &line);
    bool rises = true, falls = true;
    for (int64_t i = 1; i < list.count; i++) {
        rises &= list.values[i] > list.values[i - 1];
        falls &= list.values[i] < list.values[i - 1];
    }
    *is_list = list.count > 0 && (rises || falls);
    return HBLOCK_OK;
}

hblock_status read_as_list(builder *b, const stored_field *field, const node *dataset, int along,
                           number_list *list)
{
    TRY(read_list_along(b, dataset, along, list));
    if (!field->tile.set_size || !list->count || dataset->axis_count < 2)
        return HBLOCK_OK;
    const char *key = text_of(b, "list %d %s", along, dataset->path);
    bool *is_list = table_find(&b->terms, key);
    if (!is_list) {
        *slot_in(b, &b->terms, key) = is_list = NEW(b, bool, 1);
        *is_list = true;
        for (size_t i = 0; *is_list && i < b->run_files.count; i++) {
            const scanned_file *other = &b->run_files.items[i];
            const node *same = node_find(other->root, dataset->path);
            if (same && !why_no_field(b, same) && same->axis_count == dataset->axis_count &&
                same->element.parts == 1 && same->shape[along] <= MAX_LIST_LENGTH)
                TRY(is_list_in(b, (stored_dataset){other, same}, along, is_list));
        }
    }
    if (!*is_list)
        *list = (number_list){0};
    return HBLOCK_OK;
}

/* Many fields share a term, so this is found once. */
typedef struct {
    stored_field *values;
    uint64_t fingerprint;
    bool goes_round;
} known_term;

static bool stops_one_step_short(number_list longitudes)
{
    double span = 0, step = 0;
    for (int64_t i = 1; i < longitudes.count; i++)
        span += step = remainder(longitudes.values[i] - longitudes.values[i - 1], 360);
    return longitudes.count > 2 && fabs(fabs(span + step) - 360) < fabs(step) / 2;
}

static hblock_status survey(builder *b, stored_dataset from, const char *axes, known_term *known)
{
    const node *dataset = from.dataset;
    number_list some = {0};
    if ((dataset->axis_count == 2 || dataset->axis_count == 3) && !strchr(axes, 't'))
        TRY(read_lattice(b, from, -1, &some));
    for (int64_t i = 0; i < some.count; i++)
        known->fingerprint = hash_real(known->fingerprint, (float)some.values[i]);
    const char *along = strchr(axes, 'x');
    if (dataset->axis_count != 2 || !along || !holds_longitudes(dataset) ||
        dataset->shape[along - axes] > MAX_LIST_LENGTH)
        return HBLOCK_OK;
    TRY(read_middle_line(b, from, (int)(along - axes), &some));
    known->goes_round = stops_one_step_short(some);
    return HBLOCK_OK;
}

hblock_status take_term(builder *b, const stored_field *field, stored_dataset from,
                        const char *axes, packing packed, curve *bent, int term)
{
    char key[64];
    snprintf(key, sizeof key, "%p %s %d", (const void *)from.dataset, axes, term);
    known_term *known = table_find(&b->terms, key);
    if (!known) {
        known = NEW(b, known_term, 1);
        known->values = new_field(b, from.dataset->path);
        const dataset_part all = all_of(from.dataset);
        /* ApplyScaling is about the fields. Positions are of no use as they are packed. */
        const stored_component *added = add_part(b, known->values, from, &all, axes, packed);
        ((block_form *)added->blocks.items->form)->packing = packed;
        if (term <= TERM_Y)
            TRY(survey(b, from, axes, known));
        *slot_in(b, &b->terms, text_of(b, "%s", key)) = known;
    }
    set_term(field, known->values, bent, term);
    if (term <= TERM_Y || from.dataset->axis_count == 1)
        mark_used(b, from.dataset);
    bent->fingerprint ^= known->fingerprint << (term == TERM_Y);
    if (term == TERM_X) {
        bent->has_longitudes = holds_longitudes(from.dataset);
        bent->goes_round = known->goes_round && !field->tile.set_size;
    }
    return HBLOCK_OK;
}

void straighten(builder *b, stored_field *field, int axis)
{
    if (!field->geometry.curve)
        return;
    curve *bent = changed_curve(b, field);
    for (int t = axis; t < (axis == 2 ? TERM_COUNT : axis + 1); t++)
        bent->terms[t] = (curve_term){0};
    bent->height = axis == 2 ? HEIGHT_AS_STORED : bent->height;
    bent->has_longitudes &= axis != 0;
    bent->goes_round &= axis != 0;
    bent->fingerprint = axis == 2 ? bent->fingerprint : 0;
    const bool says_anything = bent->terms[TERM_X].values || bent->terms[TERM_Y].values ||
                               bent->terms[TERM_Z].values || bent->height != HEIGHT_AS_STORED;
    field->geometry.curve = says_anything ? bent : NULL;
}
