/*
 * Points that several unstructured blocks have:
 *   1. All ranks learn the bounds of all blocks.
 *   2. They share the points that lie within another block's bounds, which are few.
 *   3. Of those at one place, only the earliest block's stay unmarked.
 */
#include "base/numbers.h"
#include "front/guards/guards.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double low[3], high[3];
} bounds;

typedef struct {
    float at[3];   /* Two ranks may differ in the last digits of a double. */
    int64_t block; /* Counted over all ranks. */
    int64_t point;
} candidate;

typedef struct {
    const hblock_comm *comm;
    arena memory;
    hblock_error *error;
} matching;

/* Collective. Gives the items of all ranks in order, and where this rank's start. */
static hblock_status share_items(matching *work, const void *own, size_t size, int64_t *count,
                                 int64_t *first, void **all)
{
    const int ranks = hblock_comm_size(work->comm), rank = hblock_comm_rank(work->comm);
    int64_t *counts = ARENA_NEW(&work->memory, int64_t, (size_t)ranks), total = 0;
    TRY(agree(work->comm, counts && (own || !*count) ? HBLOCK_OK : FAIL_MEMORY(work->error),
              work->error));
    TRY(comm_gather(work->comm, count, sizeof *count, counts, work->error));
    for (int r = 0; r < ranks; total += counts[r++])
        *first = r == rank ? total : *first;
    *all = arena_alloc(&work->memory, (size_t)total + 1, size);
    TRY(agree(work->comm, *all ? HBLOCK_OK : FAIL_MEMORY(work->error), work->error));
    if (own)
        memcpy((char *)*all + (size_t)*first * size, own, (size_t)*count * size);
    *count = total;
    return comm_merge(work->comm, *all, (size_t)total * size, work->error);
}

static int64_t point_count(const hblock_input_block *block)
{
    return block->shape->kind == HBLOCK_OUTPUT_UNSTRUCTURED && block->shape->positions
               ? block->shape->points[0]
               : 0;
}

static bounds bounds_of(const hblock_input_block *block)
{
    bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int64_t i = 0; i < 3 * point_count(block); i++) {
        box.low[i % 3] = fmin(box.low[i % 3], (float)block->shape->positions[i]);
        box.high[i % 3] = fmax(box.high[i % 3], (float)block->shape->positions[i]);
    }
    return box;
}

static bool meet(const bounds *a, const bounds *b)
{
    for (int k = 0; k < 3; k++)
        if (a->low[k] > b->high[k] || b->low[k] > a->high[k])
            return false;
    return true;
}

/* False if memory runs out. `near` has room for all blocks. */
static bool list_candidates(matching *work, const hblock_input_block *block, int64_t number,
                            const bounds all[], int64_t blocks, bounds near[], candidate **list,
                            int64_t *count)
{
    int64_t near_count = 0;
    for (int64_t other = 0; point_count(block) && other < blocks; other++)
        if (other != number && meet(&all[number], &all[other]))
            near[near_count++] = all[other];
    const uint8_t *marks = marks_of(block, false);
    for (int64_t i = 0; near_count && i < point_count(block); i++) {
        const double *at = block->shape->positions + 3 * i;
        const candidate own = {{(float)at[0], (float)at[1], (float)at[2]}, number, i};
        const bounds spot = {{own.at[0], own.at[1], own.at[2]}, {own.at[0], own.at[1], own.at[2]}};
        bool is_near = false;
        for (int64_t k = 0; !is_near && k < near_count; k++)
            is_near = meet(&spot, &near[k]);
        if (!is_near || isnan(at[0] + at[1] + at[2]) || (marks && marks[i] & MARK_DUPLICATE))
            continue;
        if (!(*list = arena_grow(&work->memory, *list, (size_t)*count, sizeof own)))
            return false;
        (*list)[(*count)++] = own;
    }
    return true;
}

static int by_place(const candidate *a, const candidate *b)
{
    for (int k = 0; k < 3; k++)
        if (a->at[k] != b->at[k])
            return a->at[k] < b->at[k] ? -1 : 1;
    return 0;
}

static int by_place_and_block(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    return by_place(a, b) ? by_place(a, b) : (a->block > b->block) - (a->block < b->block);
}

static hblock_status match(matching *work, const hblock_input *input, guard_changes *made)
{
    int64_t blocks = input->block_count, first_block = 0, count = 0, first = 0;
    bounds *own = ARENA_NEW(&work->memory, bounds, (size_t)blocks + 1), *all;
    for (int64_t b = 0; own && b < blocks; b++)
        own[b] = bounds_of(&input->blocks[b]);
    TRY(share_items(work, own, sizeof *own, &blocks, &first_block, (void **)&all));
    bounds *near = ARENA_NEW(&work->memory, bounds, (size_t)blocks + 1);
    candidate *list = NULL;
    bool has_memory = near;
    for (int64_t b = 0; has_memory && b < input->block_count; b++) {
        has_memory = list_candidates(work, &input->blocks[b], first_block + b, all, blocks, near,
                                     &list, &count);
        for (int on_cells = 0; has_memory && point_count(&input->blocks[b]) && on_cells < 2;
             on_cells++)
            has_memory =
                (made->blocks[b].marks[on_cells] = copy_marks(&input->blocks[b], on_cells));
    }
    TRY(agree(work->comm, has_memory ? HBLOCK_OK : FAIL_MEMORY(work->error), work->error));
    TRY(share_items(work, list, sizeof *list, &count, &first, (void **)&list));
    qsort(list, (size_t)count, sizeof *list, by_place_and_block);
    for (const candidate *at = list, *earliest = list; at < list + count; at++) {
        earliest = by_place(earliest, at) ? at : earliest;
        const int64_t b = at->block - first_block;
        if (at->block != earliest->block && b >= 0 && b < input->block_count)
            made->blocks[b].marks[false][at->point] |= MARK_DUPLICATE;
    }
    return HBLOCK_OK;
}

hblock_status match_points(const hblock_comm *comm, const hblock_input *input, guard_changes *made,
                           hblock_error *error)
{
    matching work = {comm, .error = error};
    const hblock_status status = match(&work, input, made);
    arena_free(&work.memory);
    return status;
}
