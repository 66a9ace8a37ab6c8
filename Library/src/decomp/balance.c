#include "decomp/balance.h"

#include "base/numbers.h"

#include <math.h>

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

bool balance_layout(hblock_layout *layout, const hblock_layout_spec *spec, const chunking chunks[3])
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
