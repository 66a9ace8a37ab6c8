#include "catalog/plain/cf.h"

#include "base/numbers.h"
#include "store/datasets.h"

#include <stdlib.h>

#define END_VALUES MIB
#define MOST_VALUES (16 * MIB)
#define ROWS_ALONG_AXIS 5
/* Among the parts of a dataset that its file remembers. */
#define VERDICT_PART (-2)

/* A failure is left for the read to report, which a Region may avoid. */
static bool part_holds_fill(builder *b, stored_dataset from, hyperslab_read wanted)
{
    const int64_t count = hyperslab_volume(&wanted, &wanted.indices);
    char *values = count <= MOST_VALUES ? malloc((size_t)count * wanted.element) : NULL;
    const hyperslab_memory target = hyperslab_memory_dense(&wanted, &wanted.indices, values);
    wanted.targets = &target;
    wanted.target_count = 1;
    const bool is_found =
        values &&
        read_datasets(&b->files, &(dataset_read){.from = from, .wanted = wanted}, 1,
                      &(read_job){.threads = 1}, &(hblock_error){0}) == HBLOCK_OK &&
        holds_default_fill(from.dataset->element.type, values, (ptrdiff_t)wanted.element, count);
    free(values);
    return is_found;
}

static bool search(builder *b, stored_dataset from)
{
    storage stored;
    if (describe_dataset(&b->files, from, &stored, &(hblock_error){0}) != HBLOCK_OK)
        return false;
    const int last = from.dataset->axis_count - 1;
    hyperslab_read end = whole_dataset(from.dataset), rows = end;
    int64_t chunks_left = END_VALUES;
    for (int d = 0; d <= last; d++)
        chunks_left /= min64(stored.chunk[d], from.dataset->shape[d]);
    bool is_whole = true;
    for (int d = last; d >= 0; d--) {
        const int64_t length = from.dataset->shape[d], chunks = ceil_div(length, stored.chunk[d]),
                      taken = clamp64(chunks_left, 1, chunks);
        chunks_left /= taken;
        is_whole &= taken == chunks;
        end.indices.lo[d] = (chunks - taken) * stored.chunk[d];
        if (d < last && length > ROWS_ALONG_AXIS) {
            rows.indices.hi[d] = ROWS_ALONG_AXIS;
            rows.step[d] = (length - 1) / (ROWS_ALONG_AXIS - 1);
        }
    }
    return part_holds_fill(b, from, end) ||
           (!is_whole && !stored.is_encoded && part_holds_fill(b, from, rows));
}

bool cf_finds_default_fill(builder *b, const node *dataset)
{
    static const uint8_t verdicts[] = {false, true};
    const char *key = or_abandon(b, values_key(b->memory, dataset, VERDICT_PART));
    const hblock_attribute *known = recall_values(b->file->results, key);
    if (known)
        return *(const uint8_t *)known->values;
    const bool is_found = search(b, (stored_dataset){b->file, dataset});
    const hblock_attribute verdict = {dataset->name, HBLOCK_UINT8, 1,
                                      .values = &verdicts[is_found]};
    or_abandon(b, remember_values(b->file->results, key, verdict) ? b : NULL);
    return is_found;
}
