#include "store/bp/bp_file.h"

#include "base/numbers.h"
#include "store/bp/coverage.h"

#include <stdlib.h>

/* For each batch ADIOS2 looks through all blocks, and decodes all of each block that it meets. */
#define BATCH_BYTES (16 * MIB)
#define SLICE_BYTES (256 * KIB)
#define COMPRESSED_SLICE_BYTES (256 * MIB)

static bp_file *file_of(const bp_array *array)
{
    return (bp_file *)array->base.file;
}

static bool is_unchanged(const bp_array *array)
{
    const node *dataset = array->base.scanned;
    adios2_type type;
    size_t axis_count, shape[MAX_DATASET_AXES];
    if (!array->variable || adios2_variable_type(&type, array->variable))
        return false;
    const element_kind element = bp_element(type);
    if (element.type != dataset->element.type ||
        bp_stored_bytes(element) != bp_stored_bytes(dataset->element))
        return false;
    if (dataset->stepped->is_local_array)
        return true;
    if (adios2_variable_ndims(&axis_count, array->variable) ||
        (int)axis_count != dataset->axis_count || adios2_variable_shape(shape, array->variable))
        return false;
    for (size_t d = 0; d < axis_count; d++)
        if ((int64_t)shape[d] != dataset->shape[d])
            return false;
    return true;
}

/* It is called again before each use, and does nothing unless the file has moved to another step.
 */
hblock_status bp_open_array(store_dataset *opened, hblock_error *error)
{
    bp_array *array = (bp_array *)opened;
    bp_file *file = file_of(array);
    if (array->blocks && array->moves == file->moves)
        return HBLOCK_OK;
    bp_close_array(opened);
    adios2_step_status outcome;
    TRY(bp_seek(file, opened->scanned->stepped->step, &outcome, error));
    array->moves = file->moves;
    if (outcome == adios2_step_status_ok)
        array->variable = adios2_inquire_variable(file->io, opened->scanned->stepped->name);
    if (!is_unchanged(array))
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "the file has changed since it was opened; reload it");
    array->blocks = bp_blocks(file, array->variable);
    return array->blocks ? HBLOCK_OK : BP_FAIL(error, "list the blocks");
}

void bp_close_array(store_dataset *opened)
{
    bp_array *array = (bp_array *)opened;
    bp_free_blocks(&array->blocks);
    *array = (bp_array){.base = *opened};
}

/* False if the block is empty. */
static bool block_at(const bp_array *array, size_t index, int64_t origin[], int64_t shape[])
{
    const adios2_blockinfo *block = &array->blocks->BlocksInfo[index];
    bool has_values = block->Count != NULL;
    for (int d = 0; has_values && d < array->base.scanned->axis_count; d++) {
        origin[d] = clamp64(block->Start ? (int64_t)block->Start[d] : 0, 0, MAX_SAMPLES);
        shape[d] = clamp64((int64_t)block->Count[d], 0, MAX_SAMPLES);
        has_values = shape[d] > 0;
    }
    origin[array->base.scanned->axis_count] = 0;
    shape[array->base.scanned->axis_count] = array->base.scanned->element.parts;
    return has_values;
}

/* The largest block's size on each axis. Result bit d is set if blocks start off that grid. */
static unsigned measure_blocks(const bp_array *array, int64_t widths[MAX_AXES])
{
    int64_t origin[MAX_AXES], shape[MAX_AXES];
    unsigned uneven = 0;
    for (int d = 0; d < MAX_AXES; d++)
        widths[d] = 1;
    for (int pass = 0; pass < 2; pass++)
        for (size_t b = 0; b < array->blocks->nblocks; b++) {
            const bool has_values = block_at(array, b, origin, shape);
            for (int d = 0; has_values && d <= array->base.scanned->axis_count; d++) {
                widths[d] = max64(widths[d], shape[d]);
                uneven |= (unsigned)(pass && origin[d] % widths[d]) << d;
            }
        }
    return uneven;
}

hblock_status bp_describe(store_dataset *opened, storage *stored, hblock_error *error)
{
    TRY(bp_open_array(opened, error));
    const unsigned uneven = measure_blocks((bp_array *)opened, stored->chunk);
    stored->is_chunked = !uneven;
    stored->is_encoded = !uneven && *opened->scanned->stepped->is_compressed;
    for (int d = 0; d < opened->scanned->axis_count; d++)
        stored->chunk[d] = uneven >> d & 1 ? 1 : stored->chunk[d];
    return HBLOCK_OK;
}

/* ADIOS2 leaves what no block covers as it finds it. */
static hblock_status check_coverage(const bp_array *array, const hyperslab_read *wanted,
                                    hblock_error *error)
{
    hyperslab *parts = malloc((array->blocks->nblocks + 1) * sizeof *parts);
    if (!parts)
        return FAIL_MEMORY(error);
    size_t count = 0;
    int64_t origin[MAX_AXES], shape[MAX_AXES];
    for (size_t b = 0; b < array->blocks->nblocks; b++)
        if (block_at(array, b, origin, shape)) {
            parts[count] = hyperslab_within(wanted, origin, shape);
            count += hyperslab_volume(wanted, &parts[count]) > 0;
        }
    const hblock_status status =
        require_coverage(wanted, array->base.scanned->axis_count, parts, count, error);
    free(parts);
    return status;
}

/* Shortens the slowest axes first. Returns the bytes that are left. */
static double shrink(int64_t batch[], int axis_count, double bytes, double most)
{
    for (int d = 0; d < axis_count && bytes > most; d++) {
        const int64_t kept = max64((int64_t)((double)batch[d] * most / bytes), 1);
        bytes *= (double)kept / (double)batch[d];
        batch[d] = kept;
    }
    return bytes;
}

/* Thin slices of many blocks make whole planes, which ADIOS2 can put straight into their place. */
static void shape_batches(const bp_array *array, int64_t batch[MAX_AXES])
{
    const node *dataset = array->base.scanned;
    measure_blocks(array, batch);
    double bytes = (double)bp_stored_bytes(dataset->element);
    for (int d = 0; d < dataset->axis_count; d++)
        bytes *= (double)batch[d];
    bytes = shrink(batch, dataset->axis_count, bytes,
                   *dataset->stepped->is_compressed ? COMPRESSED_SLICE_BYTES : SLICE_BYTES);
    for (int d = dataset->axis_count - 1; d >= 0; d--) {
        const int64_t joined =
            clamp64((int64_t)(BATCH_BYTES / bytes), 1, ceil_div(dataset->shape[d], batch[d]));
        batch[d] *= joined;
        bytes *= (double)joined;
    }
}

/* The place of `dense` in the only target that it meets, if it lies there as it is. */
static char *place_in_target(const hyperslab_read *wanted, const hyperslab_memory *dense)
{
    char *place = NULL;
    for (size_t i = 0; i < wanted->target_count; i++) {
        const hyperslab_memory *target = &wanted->targets[i];
        bool meets = true, fits = true;
        for (int d = 0; d < wanted->axis_count; d++) {
            const int64_t lo = dense->indices.lo[d], hi = dense->indices.hi[d];
            meets &= lo < target->indices.hi[d] && hi > target->indices.lo[d];
            fits &=
                lo >= target->indices.lo[d] && hi <= target->indices.hi[d] &&
                (hi - lo == 1 || (wanted->step[d] == 1 && dense->stride[d] == target->stride[d]));
        }
        if (meets && (place || !fits))
            return NULL;
        if (meets)
            place = hyperslab_memory_part(wanted, *target, &dense->indices).data;
    }
    return place;
}

/* Gets the `values` that are selected, among which `source` starts `offset` bytes in. */
static hblock_status fetch(bp_array *array, const hyperslab_read *wanted, hyperslab_memory source,
                           int64_t offset, int64_t values, read_job *job, hblock_error *error)
{
    const double started = seconds_now();
    const element_kind element = array->base.scanned->element;
    const int64_t samples = hyperslab_volume(wanted, &source.indices);
    const size_t bytes = (size_t)values * bp_stored_bytes(element);
    char *place = samples == values * element.parts && !element.is_narrowed
                      ? place_in_target(wanted, &source)
                      : NULL;
    char *into = place ? place : scratch_reserve(&array->memory, bytes);
    if (!into)
        return FAIL_MEMORY(error);
    if (adios2_get(file_of(array)->engine, array->variable, into, adios2_mode_sync))
        return BP_FAIL(error, "read the values");
    bp_narrow(element, into, values);
    source.data = into + offset;
    if (!place)
        hyperslab_scatter(wanted, &source, false, 0);
    job->cost.read_seconds += seconds_now() - started;
    job->cost.bytes_read += (int64_t)bytes;
    job_advance(job, samples);
    return HBLOCK_OK;
}

static hblock_status read_global(bp_array *array, const hyperslab_read *wanted, read_job *job,
                                 hblock_error *error)
{
    TRY(check_coverage(array, wanted, error));
    const int axis_count = array->base.scanned->axis_count;
    int64_t batch[MAX_AXES];
    shape_batches(array, batch);
    for (chunk_walk walk = {wanted, .shape = batch}; chunk_walk_next(&walk);) {
        size_t start[MAX_DATASET_AXES], count[MAX_DATASET_AXES];
        hyperslab_memory source = {.indices = walk.part};
        source.stride[axis_count] = (ptrdiff_t)wanted->element;
        int64_t values = 1;
        for (int d = axis_count - 1; d >= 0; d--) {
            start[d] = (size_t)stored_index(wanted, d, walk.part.lo[d]);
            count[d] = (size_t)stored_index(wanted, d, walk.part.hi[d] - 1) + 1 - start[d];
            source.stride[d] = values * wanted->step[d] * source.stride[axis_count] *
                               array->base.scanned->element.parts;
            values *= (int64_t)count[d];
        }
        if (adios2_set_selection(array->variable, (size_t)axis_count, start, count))
            return BP_FAIL(error, "select the values");
        TRY(fetch(array, wanted, source, 0, values, job, error));
    }
    return HBLOCK_OK;
}

static hblock_status read_local(bp_array *array, const hyperslab_read *wanted, read_job *job,
                                hblock_error *error)
{
    const hblock_attribute *listed = array->base.scanned->attributes.items;
    const int64_t *offsets = listed->values, element = (int64_t)wanted->element;
    for (size_t b = 0; b + 1 < listed->count; b++) {
        const int64_t length = offsets[b + 1] - offsets[b];
        const hyperslab_memory source = {hyperslab_within(wanted, &offsets[b], &length),
                                         .stride = {element * wanted->step[0]}};
        size_t selected;
        if (hyperslab_volume(wanted, &source.indices) == 0)
            continue;
        if (adios2_set_block_selection(array->variable, b) ||
            adios2_selection_size(&selected, array->variable) || (int64_t)selected != length)
            return BP_FAIL(error, "select a block");
        const int64_t skipped = stored_index(wanted, 0, source.indices.lo[0]) - offsets[b];
        TRY(fetch(array, wanted, source, skipped * element, length, job, error));
    }
    return HBLOCK_OK;
}

static hblock_status read_array(bp_array *array, const hyperslab_read *wanted, read_job *job,
                                hblock_error *error)
{
    job_took_path(job, HBLOCK_PATH_LIBRARY, "ADIOS2 reads BP files");
    TRY(bp_open_array(&array->base, error));
    const hblock_status status = array->base.scanned->stepped->is_local_array
                                     ? read_local(array, wanted, job, error)
                                     : read_global(array, wanted, job, error);
    hblock_buffer_release(array->memory.data);
    array->memory = (scratch){0};
    return status;
}

hblock_status bp_read(store_dataset *opened, const hyperslab_read *wanted, chunk_workers *workers,
                      hblock_error *error)
{
    return read_array((bp_array *)opened, wanted, workers_job(workers), error);
}

hblock_status bp_read_whole(store *file, const node *dataset, arena *memory,
                            hblock_attribute *values, hblock_error *error)
{
    *values = dataset->stepped->value;
    if (dataset->stepped->is_value || dataset->element.parts != 1 ||
        dataset->axis_count > MAX_DATASET_AXES)
        return HBLOCK_OK;
    hyperslab_read wanted = {.axis_count = dataset->axis_count,
                             .element = element_bytes(dataset->element),
                             .target_count = 1};
    for (int d = 0; d < dataset->axis_count; d++) {
        wanted.step[d] = 1;
        wanted.indices.hi[d] = dataset->shape[d];
    }
    const size_t count = (size_t)node_values(dataset);
    const hyperslab_memory all = hyperslab_memory_dense(&wanted, &wanted.indices,
                                                        arena_alloc(memory, count, wanted.element));
    if (!all.data)
        return FAIL_MEMORY(error);
    wanted.targets = &all;
    *values = (hblock_attribute){dataset->name, dataset->element.type, count, .values = all.data};
    bp_array array = {.base = {file, dataset}};
    const hblock_status status =
        count ? read_array(&array, &wanted, &(read_job){0}, error) : HBLOCK_OK;
    bp_close_array(&array.base);
    return status;
}
