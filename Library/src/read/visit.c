/* Reading a field for a profile, a tile at a time. */
#include "base/comm.h"
#include "base/error.h"
#include "base/numbers.h"
#include "read/maps.h"
#include "read/read.h"
#include "stats/profile.h"

/* A tile of an encoded field has at least one chunk. */
#define TILE_BYTES (64 * MIB)

typedef struct {
    hblock_profile *profile;
    const hblock_comm *comm;
    reading shared;
    sampled_field field;
    chunking chunks[3];
    int64_t chunks_in_tile[3];
    void *buffer;
    const int *components; /* NULL unless it is for a pair. */
    sampled_field other;
    void *other_buffer;
} profile_read;

static hblock_status find_field(profile_read *job, const hblock_file *file,
                                const hblock_selection *selection, int array, sampled_field *field,
                                int component, hblock_error *error)
{
    selected_mesh selected;
    TRY(select_mesh(file, selection, &selected, error));
    TRY(require_one_level(file, &selected, error));
    if (array < 0 || array >= hblock_file_array_count(file) ||
        !sample_field(file, array, selection->step, &selected, field))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the selection has no array %d", array);
    const stored_field *stored = field->at.stored;
    if (component < 0 || component >= stored->component_count)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s has no component %d", field->name, component);
    TRY(check_readable(field, error));
    if (!profile_takes(job->profile, all_samples(&field->samples).hi,
                       job->components ? HBLOCK_TEXT : stored->type,
                       job->components ? 1 : stored->component_count))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "the profile does not have the size, type and components of %s", field->name);
    return HBLOCK_OK;
}

/* The first sample in or after a chunk, where the first sample's chunk is number 0. */
static int64_t chunk_start(const profile_read *job, int a, int64_t chunk)
{
    const chunking *along = &job->chunks[a];
    return clamp64(ceil_div(chunk * along->width - along->offset, along->step), 0,
                   job->field.samples.axes[a].count);
}

static int64_t chunks_along(const profile_read *job, int a)
{
    const chunking *along = &job->chunks[a];
    return (along->offset + (job->field.samples.axes[a].count - 1) * along->step) / along->width +
           1;
}

/* A tile grows along x, then y, then z. Returns the most samples that one can have. */
static int64_t shape_tiles(profile_read *job, bool is_encoded)
{
    int64_t all = 1, samples = 1;
    for (int a = 0; a < 3; a++) {
        if (!is_encoded || job->chunks[a].width == 0)
            job->chunks[a] = (chunking){1, 0, 1};
        all *= job->field.samples.axes[a].count;
        samples *= min64(ceil_div(job->chunks[a].width, job->chunks[a].step),
                         job->field.samples.axes[a].count);
    }
    const int64_t most =
        min64(TILE_BYTES / (int64_t)sample_bytes(&job->field), all / hblock_comm_size(job->comm));
    for (int a = 0; a < 3; a++)
        samples *= job->chunks_in_tile[a] = clamp64(most / samples, 1, chunks_along(job, a));
    return samples;
}

/* False past the last tile. */
static bool find_tile(const profile_read *job, int64_t number, hblock_box *tile)
{
    for (int a = 0; a < 3; a++) {
        const int64_t width = job->chunks_in_tile[a], tiles = ceil_div(chunks_along(job, a), width);
        tile->lo[a] = chunk_start(job, a, number % tiles * width);
        tile->hi[a] = chunk_start(job, a, (number % tiles + 1) * width);
        number /= tiles;
    }
    return number == 0;
}

static hblock_status add_pair(profile_read *job, hblock_box tile, hblock_error *error)
{
    TRY(read_box_alone(&job->shared, &job->other,
                       box_memory_dense(tile, job->other_buffer, sample_bytes(&job->other)),
                       error));
    const stored_field *first = job->field.at.stored, *second = job->other.at.stored;
    const hblock_component pair[] = {
        {job->buffer, first->type, first->component_count, job->components[0]},
        {job->other_buffer, second->type, second->component_count, job->components[1]}};
    hblock_profile_add_pair(job->profile, pair, tile, tile, NULL);
    return HBLOCK_OK;
}

static hblock_status add_tiles(void *context, hblock_error *error)
{
    profile_read *job = context;
    storage stored;
    TRY(describe_field(&job->shared, &job->field, job->chunks, &stored, error));
    const size_t bytes = sample_bytes(&job->field);
    const size_t samples = (size_t)shape_tiles(job, stored.is_encoded);
    if (!(job->buffer = hblock_buffer_create(samples * bytes)) ||
        (job->components &&
         !(job->other_buffer = hblock_buffer_create(samples * sample_bytes(&job->other)))))
        return FAIL_MEMORY(error);
    const int rank = hblock_comm_rank(job->comm), ranks = hblock_comm_size(job->comm);
    hblock_box tile;
    for (int64_t number = rank; find_tile(job, number, &tile); number += ranks)
        job->shared.job.samples_wanted +=
            hblock_box_volume(tile) * job->field.at.stored->component_count;
    for (int64_t number = rank; find_tile(job, number, &tile); number += ranks) {
        TRY(read_box_alone(&job->shared, &job->field, box_memory_dense(tile, job->buffer, bytes),
                           error));
        if (job->components)
            TRY(add_pair(job, tile, error));
        else
            hblock_profile_add(job->profile, job->buffer, tile, tile, NULL);
    }
    return HBLOCK_OK;
}

static hblock_status read_tiles(profile_read *job, hblock_error *error)
{
    TRY(require_same_array(job->comm, &job->field, error));
    TRY(share_maps(job->comm, &job->shared, &job->field, NULL, error));
    if (job->components)
        TRY(require_same_array(job->comm, &job->other, error));
    TRY(reading_turn(&job->shared, job->comm, add_tiles, job, error));
    uint64_t cuts = hash_numbers(0, job->chunks_in_tile, 3);
    for (int a = 0; a < 3; a++)
        cuts = hash_number(cuts, job->chunks[a].width);
    return require_same_contents(job->comm, job->field.file->path, cuts, error);
}

hblock_status hblock_profile_read_pair(hblock_profile *profile, const hblock_comm *comm,
                                       const hblock_file *file, const hblock_selection *selection,
                                       const int arrays[2], const int components[2],
                                       const hblock_read_options *options, hblock_error *error)
{
    profile_read job = {profile, comm,
                        .shared = reading_begin(options, comm ? comm->core_sharers : 1),
                        .components = components};
    hblock_status status = find_field(&job, file, selection, arrays[0], &job.field,
                                      components ? components[0] : 0, error);
    if (status == HBLOCK_OK && components)
        status = find_field(&job, file, selection, arrays[1], &job.other, components[1], error);
    status = agree(comm, status, error);
    if (status == HBLOCK_OK)
        status = read_tiles(&job, error);
    reading_end(&job.shared);
    hblock_buffer_release(job.buffer);
    hblock_buffer_release(job.other_buffer);
    return status;
}

hblock_status hblock_profile_read(hblock_profile *profile, const hblock_comm *comm,
                                  const hblock_file *file, const hblock_selection *selection,
                                  int array, const hblock_read_options *options,
                                  hblock_error *error)
{
    return hblock_profile_read_pair(profile, comm, file, selection, (int[]){array, array}, NULL,
                                    options, error);
}
