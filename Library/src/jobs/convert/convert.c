/* Copying a whole file to H5MultiBlock. */
#include "jobs/convert/convert.h"

#include "base/numbers.h"
#include "store/hdf5/chunk_output.h"

#include <math.h>

#define BATCH_VALUES MIB

typedef hblock_status array_visit(conversion *c, const selected_mesh *selected,
                                  const sampled_field *field, bool on_cells, hblock_error *error);

static hblock_status visit_arrays(conversion *c, int step_index, array_visit *visit,
                                  hblock_error *error)
{
    const catalog *run = c->file->catalog;
    for (int i = 0; i < (int)run->fields.count; i++) {
        if (!c->file->view.is_chosen[i])
            continue;
        selected_mesh selected;
        TRY(view_mesh(&c->file->view, run->fields.items[i].mesh, step_index, &selected, error));
        TRY(require_one_level(run, &selected, error));
        sampled_field field;
        if (sample_field(run, i, step_index, &selected, &field))
            TRY(visit(c, &selected, &field, run->fields.items[i].on_cells, error));
    }
    return HBLOCK_OK;
}

static hblock_status count_samples(conversion *c, const selected_mesh *selected,
                                   const sampled_field *field, bool on_cells, hblock_error *error)
{
    (void)selected, (void)on_cells, (void)error;
    c->input.job.samples_wanted =
        min64(c->input.job.samples_wanted + value_count(field), INT64_MAX / 2);
    return HBLOCK_OK;
}

/* Finds what is wrong with the request before anything is written. */
static hblock_status measure(conversion *c, const char *path, hblock_error *error)
{
    TRY(check_output(c->file, path, c->options->overwrite, error));
    for (int end = 0; end < 2; end++)
        TRY(check_step(c->file->catalog, c->steps[end], error));
    for (int s = c->steps[0]; s <= c->steps[1]; s++)
        TRY(visit_arrays(c, s, count_samples, error));
    return check_whole(c->file, error);
}

typedef struct {
    const hblock_writer *writer;
    const local_array *local;
    int64_t address;
    reading *input;
} local_copy;

static hblock_status copy_batches(void *context, hblock_error *error)
{
    local_copy *copy = context;
    const hblock_comm *comm = copy->writer->comm;
    const int64_t writers = copy->writer->funnels ? 1 : hblock_comm_size(comm);
    if (hblock_comm_rank(comm) >= writers)
        return HBLOCK_OK;
    const int64_t total = copy->local->offsets[copy->local->info.blocks];
    const int64_t size = (int64_t)hblock_type_size(copy->local->info.type);
    raw_output file;
    TRY(raw_output_open(copy->writer->target.text, &file, error));
    void *values = malloc((size_t)(BATCH_VALUES * size));
    hblock_status status = values ? HBLOCK_OK : FAIL_MEMORY(error);
    for (int64_t first = hblock_comm_rank(comm) * BATCH_VALUES;
         status == HBLOCK_OK && first < total; first += writers * BATCH_VALUES) {
        const int64_t count = min64(BATCH_VALUES, total - first);
        status = read_local_range(copy->input, copy->local, first, count, values, error);
        if (status == HBLOCK_OK)
            status =
                raw_output_write(&file, values, count * size, copy->address + first * size, error);
    }
    free(values);
    return raw_output_close(&file, status, error);
}

static hblock_status convert_local(conversion *c, const local_array *local, hblock_error *error)
{
    const hblock_local_array *info = &local->info;
    const char *name = flat_name(&c->memory, info->name);
    TRY(agree(c->copy.writer->comm,
              name ? check_variable(name, info->type, error) : FAIL_MEMORY(error), error));
    hblock_attribute layout[] = {
        {OFFSETS_ATTRIBUTE, HBLOCK_INT64, (size_t)info->blocks + 1, .values = local->offsets},
        {SHAPES_ATTRIBUTE, HBLOCK_INT64, (size_t)(info->blocks * info->axes),
         .values = info->shapes}};
    local_copy copy = {c->copy.writer, local, 0, &c->input};
    TRY(create_local_array(c->copy.writer, name, info->type,
                           (hblock_attributes){layout, info->axes > 1 ? 2 : 1}, &copy.address,
                           error));
    return reading_turn(&c->input, copy_batches, &copy, error);
}

static hblock_status convert_step(conversion *c, int step_index, hblock_error *error)
{
    const step *moment = &c->file->catalog->steps.items[step_index];
    const bool has_time = hblock_file_has_time(c->file);
    hblock_attributes values;
    TRY(agree(c->copy.writer->comm,
              attributes_of_step(c->file, step_index, c->copy.writer->options.attributes,
                                 &c->memory, &values, error),
              error));
    TRY(draft_begin_step(&c->copy, has_time ? moment->time : NAN, error));
    TRY(write_values(c->copy.writer, values, error));
    TRY(visit_arrays(c, step_index, convert_array, error));
    for (size_t i = 0; i < moment->locals.count; i++)
        TRY(convert_local(c, &moment->locals.items[i], error));
    return draft_end_step(&c->copy, error);
}

static uint64_t outline(const conversion *c)
{
    const catalog *contents = c->file->catalog;
    uint64_t hash = hash_number(contents->steps.count, c->input.job.samples_wanted);
    for (size_t s = 0; s < contents->steps.count; s++)
        hash = hash_numbers(hash,
                            (int64_t[]){(int64_t)contents->steps.items[s].fields.count,
                                        (int64_t)contents->steps.items[s].locals.count},
                            2);
    return hash;
}

static hblock_status open_copy(const hblock_comm *comm, conversion *c, const char *path,
                               hblock_error *error)
{
    TRY(agree(comm, measure(c, path, error), error));
    TRY(comm_require_same(comm, outline(c),
                          "the ranks see different files, or ask for different parts", error));
    c->input.job.samples_wanted /= hblock_comm_size(comm);
    hblock_writer_options options = {.compression = c->options->compression,
                                     .level = c->options->level};
    memcpy(options.chunk, c->options->chunk, sizeof options.chunk);
    TRY(agree(comm, attributes_of_copy(c->file, &c->lasting_memory, &options.attributes, error),
              error));
    return draft_open(comm, path, &options, c->steps[1] - c->steps[0] + 1, &c->copy, error);
}

hblock_status hblock_convert_steps(const hblock_comm *comm, const hblock_file *file,
                                   const char *path, const int steps[2],
                                   const hblock_convert_options *options, hblock_error *error)
{
    static const hblock_convert_options defaults = {0};
    conversion c = {
        file, options ? options : &defaults,
        .steps = {steps[0], steps[1] < 0 ? hblock_file_step_count(file) - 1 : steps[1]}};
    c.input = run_reading(file, comm, &c.options->options);
    hblock_status status = open_copy(comm, &c, path, error);
    for (int s = c.steps[0]; status == HBLOCK_OK && s <= c.steps[1]; s++) {
        cache_begin(file->cache, file->cache->edition, file->cache->limit);
        status = convert_step(&c, s, error);
        reading_end(&c.input);
        arena_free(&c.memory);
    }
    draft_close(&c.copy);
    arena_free(&c.lasting_memory);
    return status;
}

hblock_status hblock_convert(const hblock_comm *comm, const hblock_file *file, const char *path,
                             const hblock_convert_options *options, hblock_error *error)
{
    return hblock_convert_steps(comm, file, path, (int[]){0, -1}, options, error);
}
