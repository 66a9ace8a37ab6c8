#include "read/bricks.h"

#include "base/numbers.h"
#include "read/slicing.h"

#include <omp.h>
#include <stdatomic.h>

/* A brick grows to this many samples, and is no thinner than this where the field allows. */
#define BRICK_SAMPLES (256 * KIB)
#define LEAST_WIDTH 16
#define MOST_ROW 8192

/* Only the leading thread may call a format's library, so others need every address. */
static bool is_mapped(reading *shared, const sampled_field *field)
{
    const stored_field *stored = field->at.stored;
    if (levels_of(stored) || shared->job.options.reference_path)
        return false;
    for (size_t s = 0; s < stored->components.count; s++) {
        const stored_component *part = &stored->components.items[s];
        const known_dataset *known =
            part->is_constant ? NULL : find_known(shared, field, part->blocks.items);
        const bool is_moved = part->shift[0] != 0 || part->shift[1] != 0 || part->shift[2] != 0;
        if (!part->is_constant && (part->blocks.count > 1 || !known || !known->is_mapped ||
                                   (is_moved && known->map.is_chunked)))
            return false;
    }
    for (int a = 0; a < 3; a++) /* A part of a period may cross its seam. */
        if (field->samples.axes[a].count < field->samples.axes[a].period)
            return false;
    return !field->mask;
}

/* Raw bytes may be cut anywhere, but long rows and whole chunks take the fewest reads. */
static void choose_grains(const sampling *samples, bool is_encoded, chunking grains[3])
{
    int64_t widths[3], volume = 1;
    for (int a = 0; a < 3; a++) {
        grains[a] = grains[a].width ? grains[a] : (chunking){1, 0, 1};
        widths[a] = ceil_div(grains[a].width, grains[a].step);
        volume *= min64(widths[a], samples->axes[a].count);
    }
    for (int a = 2; !is_encoded && a >= 0; a--)
        for (; widths[a] > LEAST_WIDTH && (volume > 2 * BRICK_SAMPLES || widths[a] > MOST_ROW);
             volume /= 2)
            grains[a] = (chunking){widths[a] = ceil_div(widths[a], 2), 0, 1};
    for (;;) {
        int thinnest = -1;
        for (int a = 0; a < 3; a++)
            if (widths[a] < samples->axes[a].count &&
                (thinnest < 0 || widths[a] < widths[thinnest]))
                thinnest = a;
        const int64_t most = thinnest >= 0 && widths[thinnest] < LEAST_WIDTH ? 8 : 1;
        if (thinnest < 0 || 2 * volume > most * BRICK_SAMPLES)
            return;
        widths[thinnest] *= 2;
        grains[thinnest].width *= 2;
        volume *= 2;
    }
}

static hblock_status cut_axis(reading *shared, chunking grain, int64_t size, bricks *made, int a,
                              hblock_error *error)
{
    const int64_t most = (grain.offset + (size - 1) * grain.step) / grain.width + 1;
    int64_t *cuts = made->cuts[a] = ARENA_NEW(&shared->memory, int64_t, (size_t)most + 1),
            widest = 0;
    if (!cuts)
        return FAIL_MEMORY(error);
    for (int64_t i = 1; i <= most; i++) {
        const int64_t cut = clamp64(ceil_div(i * grain.width - grain.offset, grain.step), 0, size);
        widest = max64(widest, cut - cuts[made->counts[a]]);
        if (cut > cuts[made->counts[a]])
            cuts[++made->counts[a]] = cut;
    }
    made->most_samples *= widest;
    return HBLOCK_OK;
}

typedef struct {
    reading *shared;
    const sampled_field *fields;
    size_t count;
    bricks *made;
} cutting;

static hblock_status cut_field(void *context, hblock_error *error)
{
    const cutting *work = context;
    chunking grains[3];
    storage stored;
    TRY(describe_field(work->shared, work->fields, grains, &stored, error));
    const block_list *blocks = first_stored_blocks(work->fields->at.stored);
    choose_grains(&work->fields->samples, stored.is_encoded || (blocks && blocks->count > 1),
                  grains);
    const char *slowest = blocks ? strpbrk(blocks->items->form->axes, "xyz") : NULL;
    if (slowest && !stored.is_encoded && is_mapped(work->shared, work->fields))
        work->made->raw_axis = *slowest - 'x';
    for (int a = 0; a < 3; a++)
        TRY(cut_axis(work->shared, grains[a], work->fields->samples.axes[a].count, work->made, a,
                     error));
    for (const sampled_field *field = work->fields; field < work->fields + work->count; field++) {
        TRY(check_readable(field, error));
        if (!is_mapped(work->shared, field))
            work->made->threads = 1;
        for (size_t s = 0; work->made->threads > 1 && s < field->at.stored->components.count; s++)
            TRY(reading_check(work->shared, field->run,
                              field->at.stored->components.items[s].blocks.items, error));
    }
    return HBLOCK_OK;
}

hblock_status bricks_begin(reading *shared, const sampled_field fields[], size_t count,
                           bricks *made, hblock_error *error)
{
    *made = (bricks){.most_samples = 1, .threads = shared->job.threads, .raw_axis = -1};
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash_field(hash, &fields[i]);
    TRY(reading_agree(shared, HBLOCK_OK, hash, error));
    TRY(share_maps(shared, fields, NULL, count, error));
    TRY(reading_turn(shared, cut_field, &(cutting){shared, fields, count, made}, error));
    return reading_agree(shared, HBLOCK_OK, hash_numbers(0, made->counts, 3), error);
}

hblock_box brick_box(const bricks *all, int64_t number)
{
    hblock_box box;
    for (int a = 0; a < 3; number /= all->counts[a++]) {
        box.lo[a] = all->cuts[a][number % all->counts[a]];
        box.hi[a] = all->cuts[a][number % all->counts[a] + 1];
    }
    return box;
}

typedef struct {
    reading *shared;
    int threads;
    int64_t items;
    brick_task *task;
    void *context;
    atomic_int_fast64_t next;
    atomic_bool has_failed;
    hblock_error failure;
} brick_run;

static void take_items(brick_run *run, reading *own, int thread)
{
    const hblock_read_options *options = &run->shared->job.options;
    const bool *is_aborted = run->shared->is_aborted;
    for (int64_t item, told = 0;
         !atomic_load(&run->has_failed) && (item = atomic_fetch_add(&run->next, 1)) < run->items;) {
        hblock_error error;
        if (thread == 0 && options->progress && 50 * (item - told) > run->items)
            options->progress((double)(told = item) / (double)run->items,
                              options->progress_context);
        const hblock_status status = thread == 0 && is_aborted && *is_aborted
                                         ? FAIL(&error, HBLOCK_ERROR_ARGUMENT, ABORTED)
                                         : run->task(own, thread, item, run->context, &error);
        if (status != HBLOCK_OK && !atomic_exchange(&run->has_failed, true))
            run->failure = error;
    }
}

static hblock_status run_own_items(void *context, hblock_error *error)
{
    brick_run *run = context;
    reading *shared = run->shared;
    if (run->threads == 1) {
        take_items(run, shared, 0);
    } else {
#pragma omp parallel num_threads(run->threads)
        {
            reading own = {NULL, shared->view, .job.threads = 1, .known = shared->known,
                           .trusts_scans = true};
            take_items(run, &own, omp_get_thread_num());
#pragma omp critical
            {
                shared->job.cost.bytes_read += own.job.cost.bytes_read;
                shared->job.cost.chunks_decoded += own.job.cost.chunks_decoded;
            }
            reading_end(&own);
        }
    }
    return atomic_load(&run->has_failed)
               ? FAIL(error, run->failure.status, "%s", run->failure.message)
               : HBLOCK_OK;
}

hblock_status bricks_run(reading *shared, int threads, int64_t items, brick_task *task,
                         void *context, hblock_error *error)
{
    brick_run run = {shared, threads, items, task, .context = context};
    return reading_turn(shared, run_own_items, &run, error);
}
