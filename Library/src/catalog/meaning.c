#include "catalog/meaning.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "store/direct/dataset_map.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    arena *memory;
    bool counts_time;
    bool has_time_axes; /* Then a field without one holds for any time. */
    table known;        /* The datasets of the new catalog, and all that it says of each. */
    table *stale;
} comparison;

/* While a writer has added a record but not yet its time, the time axis may pass for another. */
const char *block_key(arena *memory, const stored_block *block)
{
    return arena_format(memory, "%s %s %d", block->file->path, block->dataset->path,
                        strchr(block->form->axes, 't') != NULL);
}

static uint64_t hash_reals(uint64_t hash, const double values[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_real(hash, values[i]);
    return hash;
}

/* A dataset may grow, and its driver checks its shape, unless a header states that. */
static uint64_t hash_block(uint64_t hash, const stored_block *block)
{
    const block_form *form = block->form;
    const packing *p = &form->packing;
    hash = hash_reals(hash, (double[]){p->scale, p->offset, p->least, p->most, p->wrap}, 5);
    hash = hash_reals(hash_text(hash, form->axes), p->missing, (size_t)p->missing_count);
    hash = hash_numbers(hash_numbers(hash, block->start, MAX_DATASET_AXES), form->step,
                        MAX_DATASET_AXES);
    hash = hash_number(hash, form->member);
    const node *dataset = block->dataset;
    const bool checks_itself = block->file->driver->open_dataset;
    if (dataset->map)
        hash = hash_number(hash, (int64_t)map_fingerprint(dataset->map));
    if (form->sidecar || !checks_itself)
        hash = hash_numbers(hash_numbers(hash, block->box.hi, 3),
                            (int64_t[]){dataset->element.type, dataset->raw.is_swapped,
                                        checks_itself ? 0 : dataset->raw.address},
                            3);
    return hash_number(hash_numbers(hash, block->box.lo, 3),
                       dataset->stepped ? dataset->stepped->step : 0);
}

static uint64_t hash_field(uint64_t hash, const stored_field *field)
{
    const char *units =
        attribute_text(node_attribute(&(node){.attributes = field->attributes}, "units"));
    hash =
        hash_numbers(hash_text(hash, units ? units : ""),
                     (int64_t[]){(int64_t)geometry_fingerprint(&field->geometry), field->centering,
                                 levels_of(field) ? (int64_t)levels_of(field)->fingerprint : 0},
                     3);
    const curve *bent = field->geometry.curve;
    for (int t = 0; bent && t < TERM_COUNT; t++)
        if (bent->terms[t].values)
            hash = hash_block(hash_number(hash, t), first_block(bent->terms[t].values));
    return bent ? hash_reals(hash, (double[]){bent->height, bent->depth_c, bent->a, bent->b}, 4)
                : hash;
}

static bool enter(comparison *c, table *into, const char *key)
{
    void **slot = table_slot(c->memory, into, key);
    if (slot)
        *slot = into;
    return slot;
}

/* Without `stale`, it learns what is said. */
static bool compare_field(comparison *c, const field_step *at, uint64_t when)
{
    const stored_field *field = at->stored;
    const uint64_t whole = hash_field(hash_number(when, at->time_index), field);
    for (size_t s = 0; s < field->components.count; s++) {
        const stored_component *part = &field->components.items[s];
        const uint64_t own = hash_reals(hash_real(whole, part->constant), part->position, 3);
        for (size_t i = 0; !part->is_padding && i < part->blocks.count; i++) {
            const stored_block *block = &part->blocks.items[i];
            const char *key = block_key(c->memory, block),
                       *said = key ? arena_format(c->memory, "%" PRIx64,
                                                  hash_block(hash_text(own, key), block))
                                   : NULL;
            if (!said || (!c->stale && !(enter(c, &c->known, key) && enter(c, &c->known, said))))
                return false;
            if (c->stale && table_find(&c->known, key) && !table_find(&c->known, said) &&
                !enter(c, c->stale, key))
                return false;
        }
    }
    return true;
}

static bool has_time_axis(const field_step *at)
{
    return block_axis_length(first_block(at->stored), 't') > 0;
}

static bool compare_steps(comparison *c, const catalog *all)
{
    const uint64_t units = hash_text(all->has_guessed_times, all->units ? all->units->text : "");
    for (size_t s = 0; s < all->steps.count; s++) {
        const step *moment = &all->steps.items[s];
        for (size_t i = 0; i < moment->fields.count; i++) {
            const field_step *at = &moment->fields.items[i];
            const bool is_timed = c->counts_time && (!c->has_time_axes || has_time_axis(at));
            if (!compare_field(c, at, is_timed ? hash_real(units, moment->time) : 0))
                return false;
        }
    }
    return true;
}

bool find_stale(arena *memory, const catalog *before, const catalog *now, table *stale)
{
    comparison c = {memory, .counts_time = before->has_time && !before->has_guessed_times};
    for (size_t i = 0; before->steps.count && i < before->steps.items->fields.count; i++)
        c.has_time_axes |= has_time_axis(&before->steps.items->fields.items[i]);
    if (!compare_steps(&c, now))
        return false;
    c.stale = stale;
    return compare_steps(&c, before);
}
