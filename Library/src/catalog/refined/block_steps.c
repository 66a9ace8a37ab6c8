/* Sorting the blocks of a file into its steps and fields. */
#include "catalog/refined/block_lists.h"

#include "base/numbers.h"
#include "catalog/refined/patches.h"

#include <math.h>
#include <stdlib.h>

typedef struct listed_field {
    const char *key;
    double time, number;
    origin_kind *kind; /* All steps of a field share it. */
    bool is_refined, is_centring_guessed;
    placed_blocks blocks;
    stored_field *joined;
} listed_field;

placed_block whole_block(builder *b, const scanned_file *file, const node *dataset,
                         const char *axes)
{
    block_form *form = NEW(b, block_form, 1);
    form->packing = packing_scaled(1);
    placed_block block = {.stored = {file, dataset, form, .box.hi = {1, 1, 1}}};
    for (int d = 0; d < dataset->axis_count; d++)
        if ((form->axes[d] = axes[d]) >= 'x')
            block.stored.box.hi[axes[d] - 'x'] = dataset->shape[d];
    return block;
}

stored_block part_of_block(stored_block block, hblock_box box)
{
    for (int d = 0; block.form->axes[d]; d++) {
        const int a = block.form->axes[d] - 'x';
        if (a >= 0)
            block.start[d] += box.lo[a] - block.box.lo[a];
    }
    block.box = box;
    return block;
}

static double step_of(const listed_field *field)
{
    return !isnan(field->number) ? field->number : !isnan(field->time) ? field->time : -INFINITY;
}

void list_block(builder *b, block_series *series, const char *key, double time, double number,
                origin_kind kind, placed_block block)
{
    listed_field *field = series->fields.count ? series->fields.items[series->fields.count - 1] : 0;
    listed_field wanted = {key, time, number, .is_centring_guessed = kind == ORIGIN_UNKNOWN};
    if (!field || field->key != key || step_of(field) != step_of(&wanted)) {
        void **slot = slot_in(b, &series->by_step, text_of(b, "%a %s", step_of(&wanted), key));
        if (!*slot) {
            void **known = slot_in(b, &series->kinds, key);
            wanted.kind = *known =
                *known ? *known : memcpy(NEW(b, origin_kind, 1), &kind, sizeof kind);
            *slot = *APPEND(b, series->fields) =
                memcpy(NEW(b, listed_field, 1), &wanted, sizeof wanted);
        }
        field = *slot;
    }
    *APPEND(b, field->blocks) = block;
    for (int a = 0; a < 3; a++)
        field->is_refined |= block.spacing[a] != field->blocks.items->spacing[a];
}

static int by_step_and_key(const void *left, const void *right)
{
    const listed_field *a = *(listed_field *const *)left, *b = *(listed_field *const *)right;
    return step_of(a) != step_of(b) ? (step_of(a) > step_of(b) ? 1 : -1) : strcmp(a->key, b->key);
}

/* Only a step with levels can show where the samples lie, so those come first. */
static hblock_status join_fields(builder *b, const block_series *series)
{
    size_t most_blocks = 0;
    for (size_t i = 0; i < series->fields.count; i++)
        if (series->fields.items[i]->blocks.count > most_blocks)
            most_blocks = series->fields.items[i]->blocks.count;
    if (series->is_guess && most_blocks < 2)
        return FAIL(b->error, HBLOCK_ERROR_FORMAT, "no field has several blocks");
    for (size_t i = 0; i < 2 * series->fields.count; i++) {
        listed_field *own = series->fields.items[i % series->fields.count];
        if (own->is_refined != (i < series->fields.count))
            continue;
        own->joined = new_field(b, own->key);
        TRY(join_blocks(b, own->blocks, series->is_guess, own->kind, own->joined));
    }
    return HBLOCK_OK;
}

static void tell_of(builder *b, const listed_field *own, table *coarsest)
{
    if (own->is_centring_guessed && b->settings->centering == CENTERING_AUTO)
        add_note(b, "Guessed centring: the values of the blocks lie on %s; see Centering",
                 *own->kind == ORIGIN_POINT ? "points" : "cells");
    void **slot = slot_in(b, coarsest, own->key);
    const placed_block *before = *slot;
    if (before && fabs(before->spacing[0] - own->blocks.items->spacing[0]) > before->spacing[0] / 4)
        add_note(b, "Some steps lack the coarsest blocks. Level 0 is the coarsest that a step has");
    *slot = own->blocks.items;
}

hblock_status add_block_steps(builder *b, block_series *series)
{
    listed_field **all = series->fields.items;
    if (series->fields.count)
        qsort(all, series->fields.count, sizeof(listed_field *), by_step_and_key);
    TRY(join_fields(b, series));
    table coarsest = {0};
    for (size_t first = 0, end = 0; first < series->fields.count; first = end) {
        field_list fields = {0};
        for (; end < series->fields.count && step_of(all[end]) == step_of(all[first]); end++) {
            *APPEND(b, fields) = all[end]->joined;
            tell_of(b, all[end], &coarsest);
        }
        TRY(add_refined_step(b, fields, all[first]->time, (hblock_attributes){0}));
        step *added = &b->steps.items[b->steps.count - 1];
        added->has_number = !isnan(all[first]->number);
        added->number = added->has_number ? all[first]->number : 0;
    }
    return HBLOCK_OK;
}

void leave_out_of_blocks(builder *b, const node *dataset)
{
    const char *reason = why_no_field(b, dataset);
    if (reason)
        pass_over(b, dataset, dataset->path, reason);
    else if (!is_used(b, dataset))
        add_warning(b, "Left out %s: it is no block of single numbers with an origin and a spacing",
                    dataset->path);
}
