#include "base/numbers.h"
#include "read/reading.h"

/* A batch has at least one grain. */
#define BATCH_BYTES (64 * MIB)

static int64_t samples_along(const batch_walk *walk, int a)
{
    return walk->fields->samples.axes[a].count;
}

/* The first sample in or after a grain, where the first sample's grain is number 0. */
static int64_t grain_start(const batch_walk *walk, int a, int64_t grain)
{
    const chunking *along = &walk->grain[a];
    return clamp64(ceil_div(grain * along->width - along->offset, along->step), 0,
                   samples_along(walk, a));
}

static int64_t grains_along(const batch_walk *walk, int a)
{
    const chunking *along = &walk->grain[a];
    return (along->offset + (samples_along(walk, a) - 1) * along->step) / along->width + 1;
}

/* A batch grows first over a stored chunk, which is then decoded less often, and then along x, y
 * and z. Returns the most samples that one can have. */
static int64_t shape_batches(batch_walk *walk, const chunking stored[3], bool is_encoded)
{
    int64_t samples = 1, bytes = 0;
    for (size_t i = 0; i < walk->count; i++)
        bytes += (int64_t)sample_bytes(&walk->fields[i]);
    for (int a = 0; a < 3; a++) {
        walk->grain[a] = !walk->unit && is_encoded && stored[a].width
                             ? stored[a]
                             : (chunking){walk->unit ? walk->unit[a] : 1, 0, 1};
        samples *=
            min64(ceil_div(walk->grain[a].width, walk->grain[a].step), samples_along(walk, a));
        walk->grains[a] = 1;
    }
    const int64_t most = min64(BATCH_BYTES / max64(bytes, 1),
                               hblock_box_volume(all_samples(&walk->fields->samples)) /
                                   hblock_comm_size(walk->shared->comm));
    for (int pass = walk->unit ? 0 : 3; pass < 6; pass++) {
        const int a = pass % 3;
        const int64_t layer = samples / walk->grains[a],
                      goal = pass >= 3 ? INT64_MAX
                             : stored[a].width
                                 ? ceil_div(stored[a].width / stored[a].step, walk->grain[a].width)
                                 : 1;
        walk->grains[a] =
            max64(walk->grains[a], min64(min64(goal, grains_along(walk, a)), most / layer));
        samples = layer * walk->grains[a];
    }
    return samples;
}

static hblock_status make_room(void *context, hblock_error *error)
{
    batch_walk *walk = context;
    chunking chunks[3];
    storage stored;
    TRY(describe_field(walk->shared, walk->fields, chunks, &stored, error));
    const size_t samples = (size_t)shape_batches(walk, chunks, stored.is_encoded);
    for (size_t i = 0; i < walk->count; i++)
        if (!(walk->values[i].data =
                  hblock_buffer_create(samples * sample_bytes(&walk->fields[i]))))
            return FAIL_MEMORY(error);
    return HBLOCK_OK;
}

hblock_status batches_begin(batch_walk *walk, hblock_error *error)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < walk->count; i++)
        hash = hash_field(hash, &walk->fields[i]);
    TRY(reading_agree(walk->shared, HBLOCK_OK, hash, error));
    TRY(share_maps(walk->shared, walk->fields, NULL, walk->count, error));
    TRY(reading_turn(walk->shared, make_room, walk, error));
    walk->next = hblock_comm_rank(walk->shared->comm);
    for (int a = 0; a < 3; a++)
        hash = hash_number(hash_number(hash, walk->grains[a]), walk->grain[a].width);
    return reading_agree(walk->shared, HBLOCK_OK, hash, error);
}

hblock_status batches_next(batch_walk *walk, hblock_error *error)
{
    hblock_box box = {0};
    for (bool is_past = false;
         !is_past && hblock_box_volume(box) == 0;) { /* A stride may pass over a batch. */
        int64_t number = walk->next;
        walk->next += hblock_comm_size(walk->shared->comm);
        for (int a = 0; a < 3; a++) {
            const int64_t width = walk->grains[a], batches = ceil_div(grains_along(walk, a), width);
            box.lo[a] = grain_start(walk, a, number % batches * width);
            box.hi[a] = grain_start(walk, a, (number % batches + 1) * width);
            number /= batches;
        }
        if ((is_past = number > 0))
            box = (hblock_box){0};
    }
    for (size_t i = 0; i < walk->count; i++) {
        box_memory place = walk->values[i] =
            box_memory_dense(box, walk->values[i].data, sample_bytes(&walk->fields[i]));
        if (hblock_box_volume(box))
            TRY(reading_fill(walk->shared, &walk->fields[i], box, &place, 1, error));
    }
    return HBLOCK_OK;
}

void batches_end(batch_walk *walk)
{
    for (size_t i = 0; i < walk->count; i++)
        hblock_buffer_release(walk->values[i].data);
}

typedef struct {
    batch_walk walk;
    batch_visitor *visitor;
    void *context;
} visit;

static hblock_status visit_own(void *context, hblock_error *error)
{
    visit *own = context;
    for (;;) {
        TRY(batches_next(&own->walk, error));
        if (hblock_box_volume(own->walk.values->box) == 0)
            return HBLOCK_OK;
        own->visitor(own->walk.values, own->context);
    }
}

hblock_status reading_visit(reading *shared, const sampled_field fields[], size_t count,
                            batch_visitor *visitor, void *context, hblock_error *error)
{
    visit own = {{shared, fields, .count = count}, visitor, context};
    for (size_t i = 0; i < count; i++)
        shared->job.samples_wanted += value_count(&fields[i]) / hblock_comm_size(shared->comm);
    hblock_status status = batches_begin(&own.walk, error);
    if (status == HBLOCK_OK)
        status = reading_turn(shared, visit_own, &own, error);
    batches_end(&own.walk);
    return status;
}
