#include "jobs/extract/sheet.h"

#include "base/collective.h"
#include "base/memory.h"
#include "base/numbers.h"

#include <stdlib.h>

#define MESSAGE_NUMBERS (64 * KIB)

static hblock_status allocate(const char *name, sheet *made, hblock_error *error)
{
    const bool has_weights = made->rule == SHEET_MEAN || made->rule == SHEET_HEAVIEST;
    const size_t bytes = (size_t)made->count * sizeof(double);
    if (bytes > 256 * MIB && (double)bytes * (1 + has_weights) > memory_limit())
        return FAIL(error, HBLOCK_ERROR_MEMORY,
                    "the image of %s does not fit in memory; choose a Region", name);
    if (!(made->values = hblock_buffer_create(bytes)) ||
        (has_weights && !(made->weights = hblock_buffer_create(bytes))))
        return FAIL_MEMORY(error);
    const double none = no_share(made->rule);
    for (int64_t i = 0; i < made->count; i++)
        made->values[i] = none;
    return HBLOCK_OK;
}

hblock_status sheet_begin(const hblock_comm *comm, sheet_rule rule, const int64_t size[2],
                          const hblock_output_array *array, sheet *made, hblock_error *error)
{
    *made = (sheet){rule, array->components, .width = max64(size[0] - array->on_cells, 1)};
    made->count = made->width * max64(size[1] - array->on_cells, 1) * made->components;
    return agree(comm, allocate(array->name, made, error), error);
}

static inline void combine(sheet *onto, int64_t first, int64_t stride, const share_run *run)
{
    double *values = onto->values + first, *weights = onto->weights ? onto->weights + first : NULL;
    for (int64_t i = 0; onto->rule <= SHEET_MEAN && i < run->count; i++)
        values[i * stride] += run->values[i];
    for (int64_t i = 0; onto->rule == SHEET_LEAST && i < run->count; i++)
        if (run->values[i] < values[i * stride] || isnan(values[i * stride]))
            values[i * stride] = run->values[i];
    for (int64_t i = 0; weights && i < run->count; i++)
        if (onto->rule == SHEET_MEAN) {
            weights[i * stride] += run->weights[i];
        } else if (run->weights[i] > weights[i * stride]) {
            weights[i * stride] = run->weights[i];
            values[i * stride] = run->values[i];
        }
}

void sheet_add(sheet *onto, share_run run)
{
    const int64_t first = (run.row * onto->width + run.column) * onto->components + run.component;
#pragma omp critical
    combine(onto, first, onto->components, &run);
}

static bool has_share(const sheet *own, int64_t i)
{
    const double value = own->values[i];
    return own->weights               ? own->weights[i] > 0
           : own->rule == SHEET_LEAST ? !isnan(value)
                                      : value != 0 || !signbit(value);
}

/* A message is a list of runs: the first index, the count, the values and any weights. */
static int64_t pack_runs(const sheet *own, int64_t *next, double message[])
{
    int64_t used = 0;
    for (; *next < own->count && used < MESSAGE_NUMBERS / 2; ++*next) {
        const int64_t first = *next, end = min64(own->count, first + MESSAGE_NUMBERS / 8);
        while (*next < end && has_share(own, *next))
            ++*next;
        const int64_t count = *next - first;
        if (count == 0)
            continue;
        --*next;
        message[used++] = (double)first;
        message[used++] = (double)count;
        memcpy(message + used, own->values + first, (size_t)count * sizeof *message);
        if (own->weights)
            memcpy(message + used + count, own->weights + first, (size_t)count * sizeof *message);
        used += own->weights ? 2 * count : count;
    }
    return used;
}

/* Only what a rank has touched travels, so the traffic hardly grows with the ranks. */
static hblock_status hand_in(sheet *own, const hblock_comm *comm, int sender, double message[],
                             hblock_error *error)
{
    for (int64_t next = 0;;) {
        int64_t used = comm->rank ? pack_runs(own, &next, message) : 0;
        TRY(comm_hand_in(comm, sender, &used, sizeof used, error));
        if (used == 0)
            return HBLOCK_OK;
        TRY(comm_hand_in(comm, sender, message, (size_t)used * sizeof *message, error));
        for (double *at = message; comm->rank == 0 && at < message + used;) {
            const int64_t count = (int64_t)at[1];
            combine(own, (int64_t)at[0], 1,
                    &(share_run){.count = count, .values = at + 2, .weights = at + 2 + count});
            at += 2 + (own->weights ? 2 * count : count);
        }
    }
}

static hblock_status gather(sheet *own, const hblock_comm *comm, hblock_error *error)
{
    double *message = calloc(MESSAGE_NUMBERS, sizeof *message);
    hblock_status status = agree(comm, message ? HBLOCK_OK : FAIL_MEMORY(error), error);
    for (int sender = 1; status == HBLOCK_OK && sender < comm->size; sender++)
        if (comm->rank == 0 || comm->rank == sender)
            status = hand_in(own, comm, sender, message, error);
    free(message);
    return agree(comm, status, error);
}

hblock_status sheet_finish(sheet *done, const hblock_comm *comm, const stored_field *field,
                           double sign, hblock_output_array *array, hblock_error *error)
{
    const bool is_narrow = field->type == HBLOCK_FLOAT32 || hblock_type_size(field->type) <= 2;
    array->type = is_narrow ? HBLOCK_FLOAT32 : HBLOCK_FLOAT64;
    if (hblock_comm_size(comm) > 1)
        TRY(gather(done, comm, error));
    if (hblock_comm_rank(comm) > 0)
        return HBLOCK_OK;
    for (int64_t i = 0; i < done->count; i++) {
        const double weight = done->rule == SHEET_MEAN ? done->weights[i] : 1,
                     value = has_share(done, i) ? sign * done->values[i] / weight : NAN;
        if (is_narrow) /* In place, so that the image is never in memory twice. */
            memcpy((float *)done->values + i, &(float){(float)value}, sizeof(float));
        else
            done->values[i] = value;
    }
    array->samples = done->count / done->components;
    array->values = done->values;
    done->values = NULL;
    return HBLOCK_OK;
}

void sheet_end(sheet *done)
{
    hblock_buffer_release(done->values);
    hblock_buffer_release(done->weights);
}
