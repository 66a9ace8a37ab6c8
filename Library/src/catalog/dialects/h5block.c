/* H5Block and H5MultiBlock: /<prefix>#<number>/Block/<field>/<component>. */
#include "catalog/attributes.h"
#include "catalog/builder.h"
#include "catalog/curves.h"
#include "catalog/dialect.h"
#include "catalog/placement.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/plain.h"
#include "catalog/staggering.h"
#include "catalog/words.h"
#include "store/multiblock.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool step_number(const node *group, int64_t *number)
{
    return group->kind == NODE_GROUP && multiblock_step_number(group->name, number);
}

static const node *block_group(const node *step_group)
{
    const node *block = node_child_any_case(step_group, "Block");
    return block && block->kind == NODE_GROUP ? block : NULL;
}

static bool recognises(const node *root)
{
    int64_t number;
    for (size_t i = 0; i < root->children.count; i++)
        if (step_number(root->children.items[i], &number) && block_group(root->children.items[i]))
            return true;
    return node_child(root, UNFINISHED_STEP) != NULL;
}

/* H5Part stores a field's strings as arrays of int8. */
static hblock_attribute restore_text(builder *b, hblock_attribute attribute)
{
    if (attribute.type != HBLOCK_INT8 || attribute.count == 0)
        return attribute;
    const char *bytes = attribute.values;
    const size_t length = strnlen(bytes, attribute.count);
    if (length == 0 || length + 1 < attribute.count)
        return attribute;
    for (size_t i = 0; i < length; i++)
        if (iscntrl((unsigned char)bytes[i]) && !isspace((unsigned char)bytes[i]))
            return attribute;
    const char **text = NEW(b, const char *, 1);
    *text = or_abandon(b, (void *)valid_text(b->memory, copy_text(b, bytes, length)));
    return (hblock_attribute){attribute.name, HBLOCK_TEXT, 1, .values = text};
}

static bool read_triple(builder *b, stored_field *field, const node *group, const char *name,
                        double triple[3])
{
    const hblock_attribute *attribute = node_attribute(group, name);
    if (attribute_numbers(attribute, triple, 3) == 3)
        return true;
    if (attribute)
        field->geometry_problem =
            text_of(b, "its attribute %s is not three numbers", attribute->name);
    return false;
}

/* What our writer adds where H5Block has no word for it. */
static void read_extensions(builder *b, stored_field *field, const node *group)
{
    const char *centering = attribute_text(node_attribute(group, CENTERING_ATTRIBUTE));
    if (centering && word_in(word_of(centering), "cells"))
        field->centering = CENTERING_CELLS;
    if (centering && word_in(word_of(centering), "points"))
        field->centering = CENTERING_POINTS;
    const char *flat = attribute_text(node_attribute(group, FLAT_AXES_ATTRIBUTE));
    for (int a = 0; flat && a < 3; a++)
        field->lacks_axis[a] = field->size[a] == 1 && strchr(flat, axis_letter(a));
    const hblock_attribute *names = node_attribute(group, COMPONENTS_ATTRIBUTE);
    if (names && names->type == HBLOCK_TEXT && names->count == (size_t)field->component_count) {
        const char **shown = NEW(b, const char *, names->count);
        for (size_t c = 0; c < names->count; c++)
            shown[c] = shown_name(b, attribute_texts(names).items[c]);
        field->component_names = shown;
    }
    const hblock_attribute *direction = node_attribute(group, DIRECTION_ATTRIBUTE);
    if (direction && attribute_numbers(direction, field->geometry.direction, 9) != 9)
        field->geometry_problem =
            text_of(b, "its attribute %s is not nine numbers", direction->name);
}

static void read_staggering(builder *b, stored_field *field, const node *group)
{
    const hblock_attribute *positions = node_attribute(group, POSITIONS_ATTRIBUTE);
    if (!positions)
        return;
    const number_list list = numbers_of(b, positions);
    bool is_valid = list.count == 3 * (int64_t)field->components.count;
    for (int64_t i = 0; is_valid && i < list.count; i++)
        is_valid = fabs(list.values[i]) <= 1;
    for (int64_t i = 0; is_valid && i < list.count; i++)
        field->components.items[i / 3].position[i % 3] = list.values[i];
    field->is_staggered = is_valid && node_attribute(group, FACES_ATTRIBUTE);
    if (!is_valid)
        set_problem(b, field, "its attribute %s is not a place in a cell for each component",
                    positions->name);
}

static void read_geometry(builder *b, stored_field *field, const node *group)
{
    double origin[3], spacing[3];
    const bool has_origin = read_triple(b, field, group, ORIGIN_ATTRIBUTE, origin);
    const bool has_spacing = read_triple(b, field, group, SPACING_ATTRIBUTE, spacing);
    for (int a = 0; a < 3; a++)
        field->geometry.axes[a] = (axis_geometry){.origin = has_origin ? origin[a] : 0,
                                                  .spacing = has_spacing ? spacing[a] : 1,
                                                  .is_stated = has_origin || has_spacing};
    for (int a = 0; a < 3; a++) {
        const hblock_attribute *listed = node_attribute(group, COORDINATES_ATTRIBUTE(a));
        if (listed)
            place_or_warn(b, field, a, numbers_of(b, listed), listed->name);
    }
    field->geometry.axes[1].is_latitude = node_attribute(group, LATITUDE_ATTRIBUTE) != NULL;
}

/* NULL unless the group has a 3D dataset of that number. */
static const node *component_in(builder *b, const node *group, size_t number)
{
    char name[24];
    snprintf(name, sizeof name, "%zu", number);
    const node *component = node_child(group, name);
    return component && !why_no_field(b, component) && component->axis_count == 3 ? component
                                                                                  : NULL;
}

/* Fields and steps share them, so each set is looked at once. NULL if it is not one. */
static const curve *points_in(builder *b, const node *group)
{
    void **known = slot_in(b, &b->terms, text_of(b, "points %p", (const void *)group));
    if (*known)
        return *known;
    const node *rows = component_in(b, group, 0);
    if (!rows || rows->shape[2] % 3)
        return NULL;
    curve *points = NEW(b, curve, 1);
    stored_field *terms[3];
    for (int a = 0; a < 3; a++) {
        dataset_part taken = all_of(rows);
        taken.start[2] = a;
        taken.step[2] = 3;
        taken.count[2] /= 3;
        points->terms[a].values = terms[a] = new_field(b, rows->path);
        add_part(b, terms[a], (stored_dataset){b->file, rows}, &taken, "zyx", packing_scaled(1));
    }
    points->fingerprint = fingerprint_of_positions(b, terms);
    return *known = points;
}

static void read_curve(builder *b, stored_field *field, const char *path, const char *traits)
{
    const node *group = node_find(b->file->root, path);
    const curve *points = group ? points_in(b, group) : NULL;
    bool fits = points;
    for (int i = 0; fits && i < 9; i++)
        fits = points->terms[i / 3].values->size[i % 3] ==
               field->size[i % 3] + 2 * field->skipped[i % 3] +
                   (field->centering == CENTERING_CELLS && !field->lacks_axis[i % 3]);
    if (!fits) {
        field->geometry_problem = text_of(b, "%s does not hold the positions of its points", path);
        return;
    }
    curve *bent = memcpy(NEW(b, curve, 1), points, sizeof *points);
    for (int a = 0; a < 3; a++)
        set_term(field, points->terms[a].values, bent, a);
    bent->has_longitudes = word_in(word_of("longitudes"), traits);
    bent->has_depths = word_in(word_of("down"), traits);
    field->geometry.curve = bent;
}

static void read_system(stored_field *field, const node *group, const char *traits)
{
    double given[3] = {0, 1, 2};
    attribute_numbers(node_attribute(group, SYSTEM_AXES_ATTRIBUTE), given, 3);
    int axes[3], seen = 0;
    for (int c = 0; c < 3; c++)
        seen |= 1 << (axes[c] = given[c] == 2 ? 2 : given[c] == 1);
    coordinate_system *system = &field->geometry.system;
    for (int kind = HBLOCK_SYSTEM_CYLINDRICAL; kind <= HBLOCK_SYSTEM_GLOBE; kind++) {
        if (!word_in(word_of(SYSTEM_TRAIT(kind)), traits))
            continue;
        if (seen != 7)
            field->geometry_problem = "its attribute " SYSTEM_AXES_ATTRIBUTE " is not 0, 1 and 2";
        *system = system_of((hblock_system)kind, axes);
        system->has_degrees = word_in(word_of("degrees"), traits);
        system->is_named = word_in(word_of("named"), traits);
    }
}

/* How a picture places the field in space. */
static void read_traits(builder *b, stored_field *field, const node *group)
{
    const char *traits = cf_text(group, TRAITS_ATTRIBUTE),
               *points = cf_text(group, POINTS_ATTRIBUTE);
    field->geometry.axes[2].points_down = word_in(word_of("down"), traits);
    for (int basis = BASIS_UNSTATED; basis <= BASIS_DENIED; basis++)
        if (word_in(word_of(BASIS_TRAIT(basis)), traits))
            field->basis = (vector_basis)basis;
    read_system(field, group, traits);
    if (*points && may_curve(b))
        read_curve(b, field, points, traits);
}

/* NULL unless the members are the 3D datasets 0, 1, 2 and so on. */
static stored_field *read_field(builder *b, const node *group, const node *step_group)
{
    if (group->children.count == 0 || group->children.count > MAX_COMPONENTS)
        return NULL;
    stored_field *field = new_field(b, key_of(b, group, step_group));
    for (size_t c = 0; c < group->children.count; c++) {
        const node *component = component_in(b, group, c);
        if (!component)
            return NULL;
        node described = *component;
        described.attributes = group->attributes;
        add_component(b, field, component, "zyx",
                      node_attribute(group, PACKED_ATTRIBUTE) ? cf_packing(b, &described)
                                                              : packing_scaled(1));
    }
    read_extensions(b, field, group);
    read_geometry(b, field, group);
    read_staggering(b, field, group);
    read_traits(b, field, group);
    for (size_t i = 0; i < group->attributes.count; i++)
        *APPEND(b, field->attributes) = restore_text(b, group->attributes.items[i]);
    return field;
}

/* The values and arrays that our writer stores for each rank. */
static void read_locals(builder *b, step *moment, const node *local)
{
    const double version = attribute_number_or(local, VERSION_ATTRIBUTE, 0);
    if (version != FORMAT_VERSION) {
        add_warning(b,
                    "Left out the local variables: their format version is %g, and this "
                    "release reads %d",
                    version, FORMAT_VERSION);
        return;
    }
    const node *values = node_child(local, LOCAL_VALUES_GROUP);
    if (values)
        moment->attributes = join_attributes(b, moment->attributes, values->attributes);
    const node *arrays = node_child(local, LOCAL_ARRAYS_GROUP);
    for (size_t i = 0; arrays && i < arrays->children.count; i++)
        add_local_array(b, moment, arrays->children.items[i]->name, arrays->children.items[i]);
}

static hblock_status read_step(builder *b, const node *group, int64_t number)
{
    const node *block = block_group(group), *local = node_child(group, LOCAL_GROUP);
    if (!node_attribute(local, VERSION_ATTRIBUTE))
        local = NULL;
    field_list fields = {0}, own = {0}, in_cells = {0};
    for (size_t i = 0; block && i < block->children.count; i++) {
        stored_field *field = read_field(b, block->children.items[i], group);
        if (field)
            *APPEND(b, fields) = *APPEND(b, own) = field;
        else
            TRY(plain_collect(b, block->children.items[i], group, &fields));
        if (field && !field->is_staggered)
            *APPEND(b, in_cells) = field;
    }
    settle_positions(b, in_cells);
    settle_marked_faces(b, own);
    for (size_t i = 0; i < own.count; i++)
        TRY(finish_placement(b, own.items[i]));
    for (size_t i = 0; i < group->children.count; i++)
        if (group->children.items[i] != block && group->children.items[i] != local &&
            !node_attribute(group->children.items[i], POINTS_ATTRIBUTE))
            TRY(plain_collect(b, group->children.items[i], group, &fields));

    step *moment = add_step(b);
    moment->has_number = true;
    moment->number = (double)number;
    moment->has_time = time_attribute(group, &moment->time);
    moment->attributes = group->attributes;
    const char *units = attribute_text(node_attribute(group, TIME_UNITS_ATTRIBUTE));
    if (units && moment->has_time) {
        time_units *stated = NEW(b, time_units, 1);
        *stated = time_units_of(units, attribute_text(node_attribute(group, CALENDAR_ATTRIBUTE)));
        moment->units = stated;
    }
    if (local)
        read_locals(b, moment, local);
    return add_fields(b, moment, fields);
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root;
    field_list timeless = {0};
    for (size_t i = 0; i < root->children.count; i++) {
        const node *child = root->children.items[i];
        int64_t number;
        if (strcmp(child->name, UNFINISHED_STEP) == 0) {
            add_note(b, "Left out a step that its writer has not finished");
            continue;
        }
        TRY(step_number(child, &number) ? read_step(b, child, number)
                                        : plain_collect(b, child, NULL, &timeless));
    }
    for (size_t i = 0; i < b->steps.count; i++)
        TRY(add_fields(b, &b->steps.items[i], timeless));
    return HBLOCK_OK;
}

const dialect h5block_dialect = {"H5Block", .recognises = recognises, .interpret = interpret};
