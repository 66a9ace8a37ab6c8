/* Reading all that a contour needs in one box of samples. */
#include "jobs/extract/contour/job.h"

#include "read/piece/held.h"
#include "read/refined/refined.h"

#include <math.h>
#include <stdlib.h>

static void add_field(contour_job *job, sampled_field sampled, bool on_cells)
{
    const stored_field *stored = sampled.at.stored;
    job->turns_vectors |= is_turned(&sampled);
    job->channels[job->channel_count++] =
        (channel){sampled, on_cells, stored->type, stored->component_count, sample_bytes(&sampled)};
}

static hblock_status begin_bending(void *context, hblock_error *error)
{
    contour_job *job = context;
    return begin_curve(job->shared, job->selected, &job->bent, error);
}

hblock_status list_channels(contour_job *job, const extract_source *from, hblock_error *error)
{
    const catalog *run = from->fields->sampled.run;
    job->channels = ARENA_NEW(&job->memory, channel, from->field_count + run->fields.count + 2);
    TRY(agree(job->shared->comm, job->channels ? HBLOCK_OK : FAIL_MEMORY(error), error));
    for (size_t i = 0; i < from->field_count; i++)
        add_field(job, from->fields[i].sampled, from->fields[i].on_cells);
    job->field_count = job->channel_count;
    for (int i = 0; i < (int)run->fields.count; i++) {
        sampled_field marks;
        if (holds_ghost_marks(&run->fields.items[i]) &&
            sample_field(run, i, from->fields->sampled.at.step, job->selected, &marks) &&
            sample_bytes(&marks) == 1)
            add_field(job, marks, run->fields.items[i].on_cells);
    }
    job->marks_end = job->channel_count;
    if (job->selected->mesh->form.is_curved && job->selected->whole->geometry->curve) {
        job->channels[job->marks_end++] =
            (channel){.on_cells = true, HBLOCK_UINT8, 1, sizeof(uint8_t)};
        job->channels[job->marks_end] =
            (channel){.on_cells = false, HBLOCK_FLOAT64, 3, sizeof(double[3])};
        job->channel_count += 2;
    }
    return reading_turn(job->shared, begin_bending, job, error);
}

hblock_status hire_workers(contour_job *job, int threads, int64_t samples, hblock_error *error)
{
    const size_t count = (size_t)job->channel_count;
    if (!(job->workers = ARENA_NEW(&job->memory, worker *, (size_t)threads)))
        return FAIL_MEMORY(error);
    while (job->threads < threads) {
        box_memory *places = ARENA_NEW(&job->memory, box_memory, 2 * count);
        worker *own = places ? calloc(1, sizeof *own) : NULL;
        if (!own)
            return FAIL_MEMORY(error);
        job->workers[job->threads++] = own;
        own->read = places;
        own->view.channels = places + count;
        own->view.mesh = job->selected;
        own->range[0] = own->range[1] = INFINITY;
        for (size_t c = 0; c < count; c++) {
            places[c].data = hblock_buffer_create((size_t)samples * job->channels[c].bytes);
            places[count + c].data = hblock_buffer_create(c ? job->channels[c].bytes * NODES : 0);
            if (!places[c].data || !places[count + c].data)
                return FAIL_MEMORY(error);
        }
    }
    return HBLOCK_OK;
}

void dismiss_workers(contour_job *job)
{
    for (int t = 0; t < job->threads; t++) {
        for (int c = 0; c < 2 * job->channel_count; c++)
            hblock_buffer_release(job->workers[t]->read[c].data);
        pool_free(&job->workers[t]->parts);
        pool_free(&job->workers[t]->kept);
        free(job->workers[t]);
    }
}

hblock_status read_channel(const contour_job *job, reading *own, const selected_mesh *mesh,
                           int number, box_memory place, hblock_error *error)
{
    const channel *wanted = &job->channels[number];
    if (!mesh->whole->levels)
        return reading_fill(own, &wanted->sampled, place.box, &place, 1, error);
    canvas onto = {mesh->scale, samples_of(mesh, wanted->on_cells), place};
    return reading_fill_canvases(own, &wanted->sampled, &onto, 1, error);
}

static void aim(const channel *wanted, const selected_mesh *mesh, hblock_box box, box_memory *place)
{
    *place = box_memory_dense(box_intersect(box, all_samples(samples_of(mesh, wanted->on_cells))),
                              place->data, wanted->bytes);
}

hblock_status read_contoured(const contour_job *job, reading *own, const selected_mesh *mesh,
                             hblock_box box, box_memory read[], hblock_error *error)
{
    aim(job->channels, mesh, box, read);
    return read_channel(job, own, mesh, 0, *read, error);
}

static hblock_status find_place(const contour_job *job, const curved_block *block,
                                hblock_error *error)
{
    if (!block->selected->mesh->form.is_curved)
        return HBLOCK_OK;
    for (int a = 0; a < 3; a++) {
        const int64_t first = block->points.lo[a], count = block->points.hi[a] - first;
        double *along = block->place->coordinates[a] =
            hblock_buffer_create((size_t)count * sizeof *along);
        if (!along)
            return FAIL_MEMORY(error);
        for (int64_t i = 0; i < count; i++)
            along[i] = point_position(block->selected, a, first + i);
    }
    return find_coordinates(&job->bent, block, error);
}

static void take_positions(const curved_block *block, box_memory hidden, box_memory positions)
{
    const uint8_t *strays = block->place->hidden_cells;
    make_cartesian(block, block->selected->mesh->form.vertical_scale);
    const box_memory all =
        box_memory_dense(block->points, block->place->positions, sizeof(double[3]));
    box_copy(box_memory_part(all, positions.box), positions);
    for (int64_t i = 0, cells = hblock_box_volume(block->cells); i < cells; i++)
        hidden.data[i] = strays && strays[i] ? HIDDEN_CELL : 0;
}

/* Turns the vectors that lie there. The cells' corners also give the positions. */
static hblock_status place_samples(const contour_job *job, const selected_mesh *mesh,
                                   hblock_box box, bool on_cells, box_memory read[],
                                   hblock_error *error)
{
    const bool gives_positions = on_cells && has_curve(job);
    bool is_needed = gives_positions;
    for (int c = 1; c < job->field_count; c++)
        is_needed |= job->channels[c].on_cells == on_cells && is_turned(&job->channels[c].sampled);
    if (!is_needed)
        return HBLOCK_OK;
    box = box_intersect(box, all_samples(samples_of(mesh, on_cells)));
    block_place place = {0};
    curved_block block = {mesh, box, box, &place, 1};
    for (int a = 0; a < 3; a++) {
        block.points.hi[a] += on_cells;
        block.cells.hi[a] -= !on_cells && box.hi[a] - box.lo[a] > 1;
    }
    hblock_status status = find_place(job, &block, error);
    for (int c = 1; status == HBLOCK_OK && c < job->field_count; c++)
        if (job->channels[c].on_cells == on_cells && is_turned(&job->channels[c].sampled))
            status = turn_vectors(&job->bent, &block, on_cells, &job->channels[c].sampled.at,
                                  read[c].data, error);
    if (status == HBLOCK_OK && gives_positions)
        take_positions(&block, read[job->marks_end - 1], read[job->marks_end]);
    for_each_buffer(&place, hblock_buffer_release);
    return status;
}

hblock_status read_others(const contour_job *job, reading *own, const selected_mesh *mesh,
                          hblock_box box, box_memory read[], hblock_error *error)
{
    for (int c = 1; c < job->channel_count; c++) {
        aim(&job->channels[c], mesh, box, &read[c]);
        if (job->channels[c].sampled.name)
            TRY(read_channel(job, own, mesh, c, read[c], error));
    }
    TRY(place_samples(job, mesh, box, false, read, error));
    return place_samples(job, mesh, box, true, read, error);
}
