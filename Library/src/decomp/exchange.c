#include "decomp/exchange.h"

#include "base/numbers.h"
#include "decomp/message.h"
#include "decomp/plan.h"

#include <stdlib.h>

/* A plan's first runs try datatypes and packing in turn. It then keeps the faster. */
#define TRIAL_RUNS 12

struct exchange {
    exchange_spec spec;
    plan plan;
    message *sends, *receives; /* Beside the plan's lists. */
    hblock_box *from_boxes;
    /* For each block, a chain of the sends that overhang. Entries count from 1, and 0 ends it. */
    size_t *first_overhang, *next_overhang;
    box_memory *to; /* Their data is that of the exchange under way. */
    int64_t to_count;
    bool under_way, packs;
    int trials;
    double seconds, best_seconds[2]; /* Of the run under way; without and with packing. */
};

exchange_spec exchange_in_place(const array_shape *shape, size_t sample_bytes, int rank)
{
    return (exchange_spec){shape->layout, *shape, *shape, true, sample_bytes, rank, MOVE_FASTEST};
}

box_memory block_memory(const array_shape *shape, int rank, int64_t slot, void *data,
                        size_t sample_bytes)
{
    const block_index block = layout_block(&shape->layout, rank, slot);
    return box_memory_dense(layout_block_box(&shape->layout, block, &shape->widths), data,
                            sample_bytes);
}

static bool overhangs(const exchange *run, const transfer *send)
{
    return !box_contains(run->from_boxes[send->from_slot], send->from);
}

static box_memory source_of(const exchange *run, const transfer *send, void *const from[])
{
    const hblock_box whole = run->from_boxes[send->from_slot];
    return box_memory_part(box_memory_dense(whole, from[send->from_slot], run->spec.sample_bytes),
                           send->from);
}

static box_memory staged(const exchange *run, const message *moving, hblock_box box)
{
    return box_memory_dense(box, moving->staging, run->spec.sample_bytes);
}

static hblock_status prepare_messages(exchange *run, hblock_error *error)
{
    const exchange_spec *spec = &run->spec;
    for (size_t i = 0; i < run->plan.sends.count; i++) {
        const transfer *send = &run->plan.sends.items[i];
        box_memory part =
            box_memory_dense(run->from_boxes[send->from_slot], NULL, spec->sample_bytes);
        part.box = send->from;
        if (overhangs(run, send)) {
            run->next_overhang[i] = run->first_overhang[send->from_slot];
            run->first_overhang[send->from_slot] = i + 1;
        }
        if (send->peer != spec->rank)
            TRY(message_init(&run->sends[i], send->peer, part,
                             overhangs(run, send) ? MOVE_PACKED : spec->method, error));
    }
    for (size_t i = 0; i < run->plan.receives.count; i++) {
        const transfer *receive = &run->plan.receives.items[i];
        box_memory part = run->to[receive->to_slot];
        part.box = receive->to;
        TRY(message_init(&run->receives[i], receive->peer, part, spec->method, error));
    }
    return HBLOCK_OK;
}

static hblock_status prepare(exchange *run, hblock_error *error)
{
    const exchange_spec *spec = &run->spec;
    TRY(plan_init(&run->plan, &spec->held, &spec->to.layout, &spec->to.widths, spec->rank, error));
    const int64_t from_count = hblock_layout_block_count(&spec->from.layout, spec->rank);
    run->to_count = hblock_layout_block_count(&spec->to.layout, spec->rank);
    run->from_boxes = calloc((size_t)from_count + 1, sizeof(hblock_box));
    run->to = calloc((size_t)run->to_count + 1, sizeof(box_memory));
    run->sends = calloc(run->plan.sends.count + 1, sizeof(message));
    run->receives = calloc(run->plan.receives.count + 1, sizeof(message));
    run->first_overhang = calloc((size_t)from_count + 1, sizeof(size_t));
    run->next_overhang = calloc(run->plan.sends.count + 1, sizeof(size_t));
    if (!run->from_boxes || !run->to || !run->sends || !run->receives || !run->first_overhang ||
        !run->next_overhang)
        return FAIL_MEMORY(error);
    for (int64_t slot = 0; slot < from_count; slot++)
        run->from_boxes[slot] = block_memory(&spec->from, spec->rank, slot, NULL, 1).box;
    for (int64_t slot = 0; slot < run->to_count; slot++)
        run->to[slot] = block_memory(&spec->to, spec->rank, slot, NULL, spec->sample_bytes);
    return prepare_messages(run, error);
}

hblock_status exchange_create(const exchange_spec *spec, exchange **made, hblock_error *error)
{
    *made = calloc(1, sizeof **made);
    if (!*made)
        return FAIL_MEMORY(error);
    (*made)->spec = *spec;
    const hblock_status status = prepare(*made, error);
    if (status != HBLOCK_OK)
        exchange_destroy(made);
    return status;
}

void exchange_destroy(exchange **doomed)
{
    exchange *run = *doomed;
    if (!run)
        return;
    if (run->under_way) /* MPI still points into the staging memory. */
        exchange_end(run, NULL);
    for (size_t i = 0; run->sends && i < run->plan.sends.count; i++)
        message_free(&run->sends[i]);
    for (size_t i = 0; run->receives && i < run->plan.receives.count; i++)
        message_free(&run->receives[i]);
    free(run->sends);
    free(run->receives);
    free(run->from_boxes);
    free(run->first_overhang);
    free(run->next_overhang);
    free(run->to);
    plan_free(&run->plan);
    free(run);
    *doomed = NULL;
}

size_t exchange_overhang(const exchange *run, int64_t slot, void *const to[], box_memory places[])
{
    size_t count = 0;
    for (size_t link = run->first_overhang[slot]; link; link = run->next_overhang[link - 1]) {
        const size_t i = link - 1;
        const transfer *send = &run->plan.sends.items[i];
        if (places && send->peer == run->spec.rank) {
            box_memory array = run->to[send->to_slot];
            array.data = to[send->to_slot];
            places[count] = box_memory_part(array, send->to);
            places[count].box = send->from;
        } else if (places) {
            places[count] = staged(run, &run->sends[i], send->from);
        }
        count++;
    }
    return count;
}

static void zero_beyond_edges(const exchange *run, box_memory array)
{
    const hblock_box domain = layout_domain(&run->spec.to.layout);
    for (int a = 0; a < 3; a++) {
        if (run->spec.to.widths.boundary[a] != HBLOCK_BOUNDARY_ZERO)
            continue;
        hblock_box below = array.box, above = array.box;
        below.hi[a] = 0;
        above.lo[a] = domain.hi[a];
        if (hblock_box_volume(below))
            box_zero(box_memory_part(array, below));
        if (hblock_box_volume(above))
            box_zero(box_memory_part(array, above));
    }
}

static void work_locally(const exchange *run, void *const from[])
{
    for (size_t i = 0; i < run->plan.sends.count; i++) {
        const transfer *send = &run->plan.sends.items[i];
        if (send->peer != run->spec.rank || overhangs(run, send))
            continue;
        const box_memory source = source_of(run, send, from);
        const box_memory target = box_memory_part(run->to[send->to_slot], send->to);
        if (!run->spec.in_place || source.data != target.data)
            box_copy(source, target);
    }
    for (int64_t slot = 0; slot < run->to_count; slot++)
        zero_beyond_edges(run, run->to[slot]);
}

/* The two ends of a message need not choose alike. */
static void choose_method(message *moving, bool packs)
{
    if (moving->can_switch)
        moving->is_packed = packs;
}

static void judge_trial(exchange *run)
{
    if (run->trials == TRIAL_RUNS)
        return;
    double *best = run->best_seconds;
    if (run->trials < 2 || run->seconds < best[run->packs])
        best[run->packs] = run->seconds;
    run->packs = ++run->trials < TRIAL_RUNS ? !run->packs : best[true] < best[false];
}

hblock_status exchange_begin(exchange *run, const hblock_comm *comm, void *const from[],
                             void *const to[], hblock_error *error)
{
    if (run->under_way)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the exchange has already begun");
    run->under_way = true;
    const double started = seconds_now();
    for (int64_t slot = 0; slot < run->to_count; slot++)
        run->to[slot].data = to[slot];
    for (size_t i = 0; i < run->plan.receives.count; i++) {
        const transfer *receive = &run->plan.receives.items[i];
        const box_memory target = box_memory_part(run->to[receive->to_slot], receive->to);
        choose_method(&run->receives[i], run->packs);
        TRY(message_start(&run->receives[i], comm, target.data, false, error));
    }
    for (size_t i = 0; i < run->plan.sends.count; i++) {
        const transfer *send = &run->plan.sends.items[i];
        if (send->peer == run->spec.rank)
            continue;
        box_memory source = {0};
        if (!overhangs(run, send)) {
            source = source_of(run, send, from);
            choose_method(&run->sends[i], run->packs);
            if (run->sends[i].is_packed)
                box_copy(source, staged(run, &run->sends[i], send->from));
        }
        TRY(message_start(&run->sends[i], comm, source.data, true, error));
    }
    work_locally(run, from);
    run->seconds = seconds_now() - started;
    return HBLOCK_OK;
}

hblock_status exchange_end(exchange *run, hblock_error *error)
{
    if (!run->under_way)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the exchange has not begun");
    run->under_way = false;
    const double started = seconds_now();
    for (size_t i = 0; i < run->plan.receives.count; i++) {
        const transfer *receive = &run->plan.receives.items[i];
        TRY(message_wait(&run->receives[i], error));
        if (run->receives[i].is_packed)
            box_copy(staged(run, &run->receives[i], receive->to),
                     box_memory_part(run->to[receive->to_slot], receive->to));
    }
    for (size_t i = 0; i < run->plan.sends.count; i++)
        if (run->plan.sends.items[i].peer != run->spec.rank)
            TRY(message_wait(&run->sends[i], error));
    run->seconds += seconds_now() - started;
    judge_trial(run);
    return HBLOCK_OK;
}

hblock_status exchange_run(exchange *run, const hblock_comm *comm, void *const from[],
                           void *const to[], hblock_error *error)
{
    TRY(exchange_begin(run, comm, from, to, error));
    return exchange_end(run, error);
}
