#include "decomp/balance.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* How much larger than the even share a block may grow, so that cuts fall on chunk borders. */
#define ALIGNMENT_SLACK 1.25
/* No int has more divisors. */
#define MAX_DIVISORS 1600

typedef struct {
    layout_axis axis;
    int64_t widest; /* The most samples that a rank has. */
    bool crosses_chunks;
} axis_choice;

static axis_choice cut_evenly(int64_t size, int ranks, chunking chunks)
{
    const int64_t blocks = min64(ranks, size);
    return (axis_choice){{.size = size, .blocks = blocks, .ranks = ranks},
                         ceil_div(size, blocks),
                         blocks > 1 && chunks.width > chunks.step};
}

/* False if the rule cannot serve that many ranks. */
static bool cut_by_rule(const hblock_layout_spec *spec, int a, int ranks, axis_choice *choice)
{
    const int64_t size = spec->size[a];
    const bool is_cyclic = spec->rule[a] == HBLOCK_RULE_CYCLIC;
    int64_t width = spec->block_size[a];
    if (width == 0 || spec->rule[a] == HBLOCK_RULE_NONE)
        width = is_cyclic ? 1 : ceil_div(size, ranks);
    width = clamp64(width, 1, size);
    const int64_t blocks = ceil_div(size, width), rounds = (blocks - 1) / ranks;
    *choice = (axis_choice){{.size = size, .blocks = blocks, .ranks = ranks, .width = width},
                            rounds * width + min64(width, size - rounds * ranks * width),
                            false};
    return is_cyclic || (spec->rule[a] == HBLOCK_RULE_BLOCK ? blocks <= ranks : ranks == 1);
}

/* False if that is not needed, or would leave a rank without a chunk. */
static bool cut_on_chunks(axis_choice *choice, chunking chunks)
{
    layout_axis *axis = &choice->axis;
    if (!choice->crosses_chunks || chunking_count(chunks, axis->size) < axis->blocks)
        return false;
    axis->dealt = chunks;
    choice->crosses_chunks = false;
    for (int64_t block = 0; block < axis->blocks; block++)
        choice->widest = max64(choice->widest, axis_cut(axis, block + 1) - axis_cut(axis, block));
    return true;
}

/* The busiest rank's work: its samples, a share of the cut faces, and chunks read twice. */
static double cost_of(const axis_choice *const choice[3], const hblock_layout_spec *spec)
{
    static const double face_weight[3] = {2.04, 2.02, 2.0}; /* Planes of z are contiguous. */
    const double share =
        (double)spec->size[0] * (double)spec->size[1] * (double)spec->size[2] / spec->ranks;
    double volume = 1, faces = 0, penalty = 1;
    bool aligned = false;
    for (int a = 0; a < 3; a++) {
        volume *= (double)choice[a]->widest;
        faces += face_weight[a] *
                 (double)(min64(choice[a]->axis.blocks, choice[a]->axis.ranks) - 1) * share /
                 (double)spec->size[a];
        penalty *= choice[a]->crosses_chunks ? ALIGNMENT_SLACK + 0.01 : 1;
        aligned |= choice[a]->axis.dealt.width != 0;
    }
    return aligned && volume > ALIGNMENT_SLACK * share ? INFINITY : (volume + faces) * penalty;
}

static void try_grid(const int grid[3], const hblock_layout_spec *spec, const chunking chunks[3],
                     hblock_layout *best, double *best_cost)
{
    for (int a = 0; a < 3; a++)
        if (spec->grid[a] && spec->grid[a] != grid[a])
            return;
    axis_choice even[3], aligned[3];
    unsigned alignable = 0;
    for (int a = 0; a < 3; a++) {
        if (spec->rule[a] == HBLOCK_RULE_BALANCED)
            even[a] = cut_evenly(spec->size[a], grid[a], chunks[a]);
        else if (!cut_by_rule(spec, a, grid[a], &even[a]))
            return;
        aligned[a] = even[a];
        alignable |= (unsigned)cut_on_chunks(&aligned[a], chunks[a]) << a;
    }
    for (unsigned mask = 0; mask <= alignable; mask++) {
        const axis_choice *choice[3];
        for (int a = 0; a < 3; a++)
            choice[a] = mask >> a & 1 ? &aligned[a] : &even[a];
        const double cost = cost_of(choice, spec);
        if (cost < *best_cost) {
            *best_cost = cost;
            for (int a = 0; a < 3; a++)
                best->axes[a] = choice[a]->axis;
        }
    }
}

/* False if the spec's grid cannot hold its ranks. */
static bool balance_layout(hblock_layout *layout, const hblock_layout_spec *spec,
                           const chunking chunks[3])
{
    const int ranks = spec->ranks;
    int divisors[MAX_DIVISORS], count = 0;
    for (int divisor = 1; divisor <= ranks / divisor; divisor++) {
        if (ranks % divisor)
            continue;
        divisors[count++] = divisor;
        if (divisor != ranks / divisor)
            divisors[count++] = ranks / divisor;
    }
    *layout = (hblock_layout){0};
    double best_cost = INFINITY;
    for (int i = 0; i < count; i++) {
        const int rest = ranks / divisors[i];
        for (int j = 0; j < count; j++)
            if (rest % divisors[j] == 0)
                try_grid((int[]){divisors[i], divisors[j], rest / divisors[j]}, spec, chunks,
                         layout, &best_cost);
    }
    return best_cost < INFINITY;
}

static hblock_status check_spec(const hblock_layout_spec *spec, hblock_error *error)
{
    if (spec->ranks < 1)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a layout needs at least one rank, not %d",
                    spec->ranks);
    double samples = 1;
    for (int a = 0; a < 3; a++) {
        if (spec->size[a] < 1 || spec->grid[a] < 0 || spec->chunk[a] < 0 || spec->block_size[a] < 0)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "on %c, the size (%" PRId64 ") must be positive, and no setting negative",
                        axis_letter(a), spec->size[a]);
        if ((unsigned)spec->rule[a] > HBLOCK_RULE_NONE)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "there is no rule %d", (int)spec->rule[a]);
        samples *= (double)spec->size[a];
    }
    if (samples > (double)MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%g samples are more than the limit of 2^50",
                    samples);
    return HBLOCK_OK;
}

hblock_status layout_init(hblock_layout *layout, const hblock_layout_spec *spec,
                          const chunking chunks[3], hblock_error *error)
{
    TRY(check_spec(spec, error));
    if (!balance_layout(layout, spec, chunks))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "no process grid of %d x %d x %d (0 is free) has exactly %d ranks, with one on "
                    "an axis that is not cut, and enough for the blocks of the block rule",
                    spec->grid[0], spec->grid[1], spec->grid[2], spec->ranks);
    layout->shift = (int)modulo(spec->shift, spec->ranks);
    layout->z_fastest_ranks = spec->z_fastest_ranks;
    return HBLOCK_OK;
}

void layout_scatter(hblock_layout *layout, const chunking chunks[3])
{
    bool is_cut[3];
    int cut_axes = 0;
    for (int a = 2; a >= 0; a--) {
        is_cut[a] = layout_ranks(layout) > 1 ? layout->axes[a].ranks > 1
                                             : !cut_axes && layout->axes[a].size > 1;
        cut_axes += is_cut[a];
    }
    for (int a = 0; a < 3; a++) {
        layout_axis *axis = &layout->axes[a];
        if (!is_cut[a])
            continue;
        const int64_t wanted = axis->ranks * (int64_t[]){8, 3, 2}[cut_axes - 1];
        const int64_t whole = chunks[a].width ? chunking_count(chunks[a], axis->size) : 0;
        const bool chunks_go_round = whole >= 2 * (int64_t)axis->ranks;
        axis->dealt = chunks_go_round ? chunks[a] : (chunking){0};
        axis->blocks = min64(wanted, chunks_go_round ? whole : axis->size);
    }
}

hblock_status hblock_layout_create(const hblock_layout_spec *spec, hblock_layout **layout,
                                   hblock_error *error)
{
    *layout = NULL;
    chunking chunks[3];
    for (int a = 0; a < 3; a++)
        chunks[a] = (chunking){.width = spec->chunk[a], .step = 1};
    hblock_layout made;
    TRY(layout_init(&made, spec, chunks, error));
    *layout = malloc(sizeof made);
    if (!*layout)
        return FAIL_MEMORY(error);
    **layout = made;
    return HBLOCK_OK;
}

void hblock_layout_destroy(hblock_layout **layout)
{
    free(*layout);
    *layout = NULL;
}
