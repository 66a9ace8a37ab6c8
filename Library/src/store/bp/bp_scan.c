#include "store/bp/bp_file.h"

#include "base/numbers.h"
#include "store/bp/flat_names.h"
#include "store/multiblock.h"
#include "store/paths.h"

#include <stdlib.h>

typedef struct {
    bp_file *file;
    steps_are_flushes *rule;
    flat_tree tree;
    node *first;
    double array_bytes;
    bool *is_compressed;
} scan;

/* Its blocks are offered end to end, as the writer stores them in HDF5. */
static hblock_status describe_local(arena *memory, const adios2_varinfo *blocks, size_t axis_count,
                                    node *dataset, hblock_error *error)
{
    int64_t *offsets = ARENA_NEW(memory, int64_t, blocks->nblocks + 1);
    int64_t *shapes = ARENA_NEW(memory, int64_t, blocks->nblocks * axis_count);
    if (!offsets || !shapes)
        return FAIL_MEMORY(error);
    for (size_t b = 0; b < blocks->nblocks; b++) {
        const size_t *count = blocks->BlocksInfo[b].Count;
        double length = 1;
        for (size_t d = 0; d < axis_count; d++) {
            shapes[b * axis_count + axis_count - 1 - d] = count ? (int64_t)count[d] : 0;
            length *= count ? (double)count[d] : 0;
        }
        if ((double)offsets[b] + length > (double)MAX_SAMPLES)
            return BP_FAIL(error, "give a local array's size");
        offsets[b + 1] = offsets[b] + (int64_t)length;
    }
    dataset->axis_count = 1;
    dataset->shape[0] = offsets[blocks->nblocks];
    return node_attach(memory, dataset,
                       (hblock_attribute){OFFSETS_ATTRIBUTE, HBLOCK_INT64, blocks->nblocks + 1,
                                          .values = offsets}) &&
                   node_attach(memory, dataset,
                               (hblock_attribute){SHAPES_ATTRIBUTE, HBLOCK_INT64,
                                                  blocks->nblocks * axis_count, .values = shapes})
               ? HBLOCK_OK
               : FAIL_MEMORY(error);
}

static double values_written(const adios2_varinfo *blocks, size_t axis_count)
{
    double written = 0;
    for (size_t b = 0; b < blocks->nblocks; b++) {
        const size_t *count = blocks->BlocksInfo[b].Count;
        double volume = count != NULL;
        for (size_t d = 0; count && d < axis_count; d++)
            volume *= (double)count[d];
        written += volume;
    }
    return written;
}

static hblock_status list_written(arena *memory, const adios2_varinfo *blocks, size_t axis_count,
                                  hblock_attribute *written, hblock_error *error)
{
    int64_t *next = ARENA_NEW(memory, int64_t, 2 * axis_count * blocks->nblocks);
    if (!next)
        return FAIL_MEMORY(error);
    *written = (hblock_attribute){"written", HBLOCK_INT64, 2 * axis_count * blocks->nblocks,
                                  .values = next};
    for (size_t b = 0; b < blocks->nblocks; b++, next += 2 * axis_count)
        for (size_t d = 0;
             blocks->BlocksInfo[b].Start && blocks->BlocksInfo[b].Count && d < axis_count; d++) {
            next[d] = (int64_t)blocks->BlocksInfo[b].Start[d];
            next[axis_count + d] = (int64_t)blocks->BlocksInfo[b].Count[d];
        }
    return HBLOCK_OK;
}

static hblock_status describe_variable(scan *s, adios2_variable *variable, node *dataset,
                                       stepped *origin, hblock_error *error)
{
    adios2_type type;
    adios2_shapeid kind;
    size_t axis_count, shape[MAX_DATASET_AXES];
    if (adios2_variable_type(&type, variable) || adios2_variable_shapeid(&kind, variable) ||
        adios2_variable_ndims(&axis_count, variable))
        return BP_FAIL(error, "describe a variable");
    dataset->element = bp_element(type);
    origin->is_local_array = kind == adios2_shapeid_local_array;
    dataset->axis_count = (int)axis_count;
    if ((axis_count > MAX_DATASET_AXES && !origin->is_local_array) || type == adios2_type_unknown)
        return HBLOCK_OK;
    SCOPED_BLOCKS blocks = bp_blocks(s->file, variable);
    if (!blocks)
        return BP_FAIL(error, "list a variable's blocks");
    if (kind == adios2_shapeid_global_value && !blocks->IsValue) {
        dataset->kind = NODE_UNREADABLE;
        dataset->problem =
            "it is a local array whose first block is empty, which ADIOS2 reads only from BP5";
        return HBLOCK_OK;
    }
    origin->is_value = kind == adios2_shapeid_global_value;
    if (origin->is_value)
        return bp_value(s->file, variable, dataset->element, 0, s->tree.memory, &origin->value,
                        error);
    const double written = values_written(blocks, axis_count);
    if (origin->is_local_array || axis_count > 1)
        s->array_bytes += written * (double)bp_stored_bytes(dataset->element);
    if (origin->is_local_array)
        return describe_local(s->tree.memory, blocks, axis_count, dataset, error);
    if (adios2_variable_shape(shape, variable))
        return BP_FAIL(error, "give a variable's shape");
    for (size_t d = 0; d < axis_count; d++)
        dataset->shape[d] = shape[d] > MAX_SAMPLES ? MAX_SAMPLES + 1 : (int64_t)shape[d];
    origin->is_reversed = blocks->IsReverseDims;
    origin->has_gaps = written < (double)node_values(dataset);
    if (origin->has_gaps)
        TRY(list_written(s->tree.memory, blocks, axis_count, &origin->written, error));
    /* BP5 shows a local value only as a list with a block for each item. */
    origin->is_value =
        axis_count == 1 && shape[0] > 0 && shape[0] == blocks->nblocks && !origin->has_gaps;
    if (origin->is_value)
        return bp_value(s->file, variable, dataset->element, shape[0], s->tree.memory,
                        &origin->value, error);
    return HBLOCK_OK;
}

static hblock_status add_variable(scan *s, adios2_variable *variable, hblock_error *error)
{
    size_t length;
    if (adios2_variable_name(NULL, &length, variable))
        return BP_FAIL(error, "name a variable");
    char *name = arena_alloc(s->tree.memory, length + 1, 1);
    stepped *origin = ARENA_NEW(s->tree.memory, stepped, 1);
    if (!name || !origin)
        return FAIL_MEMORY(error);
    if (adios2_variable_name(name, &length, variable))
        return BP_FAIL(error, "name a variable");
    *origin = (stepped){s->file->step, name, .is_compressed = s->is_compressed, .value.name = name};
    node *dataset;
    TRY(flat_add(&s->tree, name, &dataset, error));
    if (!dataset)
        return node_add_unreadable(s->tree.memory, s->tree.root, name,
                                   "another variable has its path")
                   ? HBLOCK_OK
                   : FAIL_MEMORY(error);
    dataset->stepped = origin;
    return describe_variable(s, variable, dataset, origin, error);
}

static hblock_status add_variables(scan *s, hblock_error *error)
{
    adios2_variable **variables = NULL;
    size_t count = 0;
    hblock_status status = adios2_inquire_all_variables(&variables, &count, s->file->io)
                               ? BP_FAIL(error, "list the variables")
                               : HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < count; i++)
        if (variables[i]) /* BP3 and BP4 list those of other steps as NULL. */
            status = add_variable(s, variables[i], error);
    free(variables);
    return status;
}

static hblock_status add_attributes(scan *s, hblock_error *error)
{
    adios2_attribute **attributes = NULL;
    size_t count = 0;
    hblock_status status = adios2_inquire_all_attributes(&attributes, &count, s->file->io)
                               ? BP_FAIL(error, "list the attributes")
                               : HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < count; i++) {
        hblock_attribute found;
        if (attributes[i] && (status = bp_attribute(s->file, attributes[i], s->tree.memory, &found,
                                                    error)) == HBLOCK_OK)
            status = flat_attach(&s->tree, found, error);
    }
    free(attributes);
    return status;
}

/* Coordinates and spacings are often written in the first step alone. */
static hblock_status carry_lists(scan *s, const node *earlier, hblock_error *error)
{
    for (size_t i = 0; i < earlier->children.count; i++)
        TRY(carry_lists(s, earlier->children.items[i], error));
    if (!earlier->stepped || earlier->axis_count > 1 || earlier->stepped->is_local_array)
        return HBLOCK_OK;
    node *copy;
    TRY(flat_add(&s->tree, earlier->path, &copy, error));
    if (copy) {
        copy->axis_count = earlier->axis_count;
        copy->shape[0] = earlier->shape[0];
        copy->element = earlier->element;
        copy->stepped = earlier->stepped;
    }
    return HBLOCK_OK;
}

/* The rule is shown a tree that has only the first step's attributes. */
static hblock_status ask_rule(const scan *s, bool *is_one_tree, hblock_error *error)
{
    arena memory = {0};
    scan first = {s->file, .tree.memory = &memory};
    hblock_status status = flat_begin(&first.tree, error);
    if (status == HBLOCK_OK)
        status = add_attributes(&first, error);
    flat_finish(&first.tree);
    *is_one_tree = status == HBLOCK_OK && s->rule && s->rule(first.tree.root);
    arena_free(&memory);
    return status;
}

static hblock_status scan_steps(scan *s, hblock_error *error)
{
    adios2_step_status outcome;
    TRY(bp_seek(s->file, 0, &outcome, error));
    if (outcome != adios2_step_status_ok)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "the BP file holds no step: it is truncated, or its writer has not ended one");
    bool is_one_tree;
    TRY(ask_rule(s, &is_one_tree, error));
    while (outcome == adios2_step_status_ok) {
        node *last = s->tree.root;
        if (!last || !is_one_tree) {
            flat_finish(&s->tree);
            TRY(flat_begin(&s->tree, error));
            *(last ? &last->next_step : &s->first) = s->tree.root;
        }
        TRY(add_variables(s, error));
        if (last && !is_one_tree)
            TRY(carry_lists(s, s->first, error));
        if (!is_one_tree)
            TRY(add_attributes(s, error));
        TRY(bp_seek(s->file, s->file->step + 1, &outcome, error));
    }
    s->first->may_grow = outcome == adios2_step_status_not_ready;
    return is_one_tree ? add_attributes(s, error) : HBLOCK_OK;
}

hblock_status bp_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                      hblock_error *error)
{
    scan s = {(bp_file *)file, rule, .tree.memory = memory};
    if (!(s.is_compressed = ARENA_NEW(memory, bool, 1)))
        return FAIL_MEMORY(error);
    const hblock_status status = scan_steps(&s, error);
    /* ADIOS2's C interface does not tell. A wrong guess costs only time. */
    *s.is_compressed = (double)bp_data_bytes(file->path, s.file->version) < s.array_bytes;
    flat_finish(&s.tree);
    *root = s.first;
    return status;
}

int64_t bp_patience(const char *path)
{
    return 20 + bp_metadata_bytes(path, path_is_folder(path) ? 4 : 3) / (256 * KIB);
}
