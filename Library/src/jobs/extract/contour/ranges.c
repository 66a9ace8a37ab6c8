/* The ranges of values that tell where a surface may lie, and when they may be used again. */
#include "jobs/extract/contour/job.h"

#include "base/collective.h"

#include <stdlib.h>

#define COLUMNS 256

typedef struct {
    contour_job *job;
    table seen;
    uint64_t hash;
} subject;

/* Each rank looks at a share of the files. */
static void add_files(subject *found, const block_list *blocks)
{
    contour_job *job = found->job;
    const hblock_comm *comm = job->shared->comm;
    for (size_t i = 0; i < blocks->count; i++) {
        const stored_block *block = &blocks->items[i];
        void **slot = table_slot(&job->memory, &found->seen, block->file->path);
        if (slot && *slot)
            continue;
        if (slot)
            *slot = found;
        if (slot &&
            (int)(found->seen.count % (size_t)hblock_comm_size(comm)) != hblock_comm_rank(comm))
            continue;
        const uint64_t version = slot ? version_of_block(job->channels->sampled.run, block) : 0;
        found->hash = version ? hash_number(found->hash, (int64_t)version)
                              : hash_real(found->hash, seconds_now());
    }
}

static void add_field(subject *found, const stored_field *field)
{
    for (size_t s = 0; s < field->components.count; s++) {
        const stored_component *stored = &field->components.items[s];
        const patch_source *patches = stored->patches;
        add_files(found, &stored->blocks);
        if (patches && patches->layout == PATCHES_IN_PLACE)
            for (int level = 0; level < patches->levels->level_count; level++)
                if (patches->sources[level].whole)
                    add_files(found, &patches->sources[level].whole->blocks);
    }
}

static uint64_t subject_of(contour_job *job, int64_t count)
{
    const view *chosen = job->shared->view;
    const sampled_field *field = &job->channels->sampled;
    const int64_t facts[] = {(int64_t)chosen->edition, (int64_t)chosen->values_edition,
                             field->at.step, count, hblock_comm_size(job->shared->comm)};
    subject found = {job, .hash = hash_field(hash_numbers(0, facts, COUNT_OF(facts)), field)};
    add_field(&found, field->at.stored);
    if (field->mask)
        add_field(&found, field->mask->stored);
    return found.hash | 1;
}

hblock_status ranges_begin(contour_job *job, int64_t count, hblock_error *error)
{
    brick_ranges *kept = job->kept;
    job->subject = subject_of(job, count);
    if ((job->knows_ranges = comm_all(job->shared->comm, kept->subject == job->subject)))
        return HBLOCK_OK;
    free(kept->items);
    value_range *ranges = malloc(((size_t)count + 1) * sizeof *ranges);
    *kept = (brick_ranges){.items = ranges};
    for (int64_t i = 0; ranges && i < count; i++)
        ranges[i] = NO_VALUES;
    return agree(job->shared->comm, ranges ? HBLOCK_OK : FAIL_MEMORY(error), error);
}

#define DEFINE_SURVEY(enumerator, c_type)                                                        \
    ALSO_FOR_AVX2 static void survey_##c_type(box_memory values, int count, value_range found[]) \
    {                                                                                            \
        __typeof__(_Generic((c_type)0, float : 0.0F, default : 0.0)) least[COLUMNS],             \
            most[COLUMNS];                                                                       \
        for (int x = 0; x < count; x++)                                                          \
            least[x] = INFINITY, most[x] = -INFINITY;                                            \
        const int64_t last = values.box.hi[1] - values.box.lo[1] - 1;                            \
        for (int64_t z = 0; z < values.box.hi[2] - values.box.lo[2]; z++)                        \
            for (int64_t y = 0; y <= last; y += 4) {                                             \
                const c_type *rows[4];                                                           \
                for (int r = 0; r < 4; r++)                                                      \
                    rows[r] = (const c_type *)(values.data + z * values.stride[2] +              \
                                               min64(y + r, last) * values.stride[1]);           \
                _Pragma("omp simd") for (int x = 0; x < count; x++)                              \
                {                                                                                \
                    __typeof__(*least) low = least[x], high = most[x];                           \
                    for (int r = 0; r < 4; r++) {                                                \
                        const __typeof__(low) value = (__typeof__(low))rows[r][x];               \
                        low = value < low ? value : low;                                         \
                        high = value > high ? value : high;                                      \
                    }                                                                            \
                    least[x] = low, most[x] = high;                                              \
                }                                                                                \
            }                                                                                    \
        for (int x = 0; x < count; x++)                                                          \
            found[x] = (value_range){least[x], -most[x]};                                        \
    }
FOR_EACH_NUMERIC_TYPE(DEFINE_SURVEY)

void survey_columns(hblock_type type, box_memory values, value_range columns[])
{
    const int64_t width = values.box.hi[0] - values.box.lo[0];
    for (int64_t x = 0; x < width; x += COLUMNS) {
        box_memory rest = values;
        rest.data += x * values.stride[0];
#define SURVEY(enumerator, c_type) \
    if (type == (enumerator))      \
        survey_##c_type(rest, (int)min64(width - x, COLUMNS), columns + x);
        FOR_EACH_NUMERIC_TYPE(SURVEY)
    }
}

void survey_finite(worker *own, hblock_type type, box_memory values, value_range range)
{
    if (isinf(range.least) || isinf(range.minus_most)) {
        extremes found = no_extremes();
        scan_extremes(type, 1, values.data, hblock_box_volume(values.box), &found);
        range = (value_range){found.finite.least, -found.finite.most};
    }
    own->range[0] = fmin(own->range[0], range.least);
    own->range[1] = fmin(own->range[1], range.minus_most);
}

hblock_status ranges_end(contour_job *job, int64_t count, hblock_error *error)
{
    if (job->knows_ranges)
        return HBLOCK_OK;
    const hblock_comm *comm = job->shared->comm;
    brick_ranges *kept = job->kept;
    kept->range[0] = kept->range[1] = INFINITY;
    for (int i = 0; i < 2 * job->threads; i++)
        kept->range[i % 2] = fmin(kept->range[i % 2], job->workers[i / 2]->range[i % 2]);
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MIN, kept->range, 2, error));
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MIN, kept->items, 2 * count, error));
    kept->range[1] = -kept->range[1];
    kept->subject = job->subject;
    return HBLOCK_OK;
}
