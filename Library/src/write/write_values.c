#include "write/writer.h"

#include "base/numbers.h"
#include "store/hdf5/chunk_output.h"
#include "store/tree.h"

#include <stdio.h>

#define LOCAL STEP_GROUP "/" LOCAL_GROUP
#define LOCAL_VALUES LOCAL "/" LOCAL_VALUES_GROUP
#define LOCAL_ARRAYS LOCAL "/" LOCAL_ARRAYS_GROUP

/* Global and local values are read by one call, so they cannot share a name. */
static hblock_status put_values(const h5_output *file, hblock_attributes values, const char *group,
                                const char *rival, hblock_error *error)
{
    for (size_t i = 0; rival && i < values.count; i++) {
        bool is_taken;
        TRY(output_has_attribute(file, rival, values.items[i].name, &is_taken, error));
        if (is_taken)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the name %s is used twice",
                        values.items[i].name);
    }
    return output_attributes(file, group, values, error);
}

static hblock_status put_global_values(const h5_output *file, void *values, hblock_error *error)
{
    bool has_locals;
    TRY(output_has_link(file, LOCAL, &has_locals, error));
    return put_values(file, *(hblock_attributes *)values, STEP_GROUP,
                      has_locals ? LOCAL_VALUES : NULL, error);
}

hblock_status write_values(const hblock_writer *writer, hblock_attributes values,
                           hblock_error *error)
{
    TRY(agree(writer->comm, check_attributes(values, error), error));
    return change_file(writer, attributes_bytes(values), put_global_values, &values, error);
}

hblock_status hblock_write_value(hblock_writer *writer, const char *name, hblock_type type,
                                 const void *value, hblock_error *error)
{
    TRY(check_in_step(writer, error));
    hblock_attribute one = {name, type, 1, .values = type == HBLOCK_TEXT && value ? &value : value};
    hblock_error cause;
    return note_outcome(writer, write_values(writer, (hblock_attributes){&one, 1}, &cause), &cause,
                        error);
}

static hblock_status require_local_groups(const h5_output *file, hblock_error *error)
{
    bool found;
    TRY(output_has_link(file, LOCAL, &found, error));
    if (found)
        return HBLOCK_OK;
    TRY(output_group(file, LOCAL, error));
    TRY(output_group(file, LOCAL_VALUES, error));
    TRY(output_group(file, LOCAL_ARRAYS, error));
    hblock_attribute version = {VERSION_ATTRIBUTE, HBLOCK_INT32, 1,
                                .values = &(int32_t){FORMAT_VERSION}};
    return output_attributes(file, LOCAL, (hblock_attributes){&version, 1}, error);
}

/* Collective. `all` gets a new list of each rank's `mine`, after one zeroed entry. */
static hblock_status gather_ranks(const hblock_writer *writer, const char *name, hblock_type type,
                                  const void *mine, size_t bytes, char **all, hblock_error *error)
{
    hblock_status status = check_variable(name, type, error);
    if (status == HBLOCK_OK && !mine)
        status = FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s lacks values or a valid length", name);
    if (status == HBLOCK_OK && !(*all = calloc((size_t)hblock_comm_size(writer->comm) + 1, bytes)))
        status = FAIL_MEMORY(error);
    TRY(agree(writer->comm, status, error));
    TRY(comm_require_same(writer->comm, hash_text(type, name),
                          "the ranks gave different names or types", error));
    return comm_gather(writer->comm, mine, bytes, *all + bytes, error);
}

static hblock_status put_local_values(const h5_output *file, void *values, hblock_error *error)
{
    TRY(require_local_groups(file, error));
    return put_values(file, *(hblock_attributes *)values, LOCAL_VALUES, STEP_GROUP, error);
}

hblock_status hblock_write_local_value(hblock_writer *writer, const char *name, hblock_type type,
                                       const void *value, hblock_error *error)
{
    TRY(check_in_step(writer, error));
    const size_t bytes = (unsigned)type < HBLOCK_TEXT ? hblock_type_size(type) : 1;
    char *all = NULL;
    hblock_error cause;
    hblock_status status = gather_ranks(writer, name, type, value, bytes, &all, &cause);
    if (status == HBLOCK_OK) {
        hblock_attribute one = {name, type, (size_t)hblock_comm_size(writer->comm),
                                .values = all + bytes};
        hblock_attributes values = {&one, 1};
        status = change_file(writer, attributes_bytes(values), put_local_values, &values, &cause);
    }
    free(all);
    return note_outcome(writer, status, &cause, error);
}

typedef struct {
    const char *name;
    hblock_type type;
    hblock_attributes layout;
    int64_t count, address;
} new_list;

static hblock_status put_list(const h5_output *file, void *context, hblock_error *error)
{
    new_list *list = context;
    TRY(require_local_groups(file, error));
    file_name path;
    snprintf(path.text, sizeof path.text, LOCAL_ARRAYS "/%s", list->name);
    TRY(output_list(file, path.text, list->type, list->count, &list->address, error));
    return output_attributes(file, path.text, list->layout, error);
}

hblock_status create_local_array(const hblock_writer *writer, const char *name, hblock_type type,
                                 hblock_attributes layout, int64_t *address, hblock_error *error)
{
    const int64_t count = ((const int64_t *)layout.items->values)[layout.items->count - 1];
    new_list list = {name, type, layout, count, 0};
    TRY(change_file(writer, count * (int64_t)hblock_type_size(type) + attributes_bytes(layout),
                    put_list, &list, error));
    *address = list.address;
    return comm_broadcast(writer->comm, address, sizeof *address, error);
}

typedef struct {
    const char *path;
    const void *values;
    int64_t bytes, address;
} own_block;

static hblock_status write_own_block(void *context, hblock_error *error)
{
    const own_block *block = context;
    raw_output file;
    TRY(raw_output_open(block->path, &file, error));
    return raw_output_close(
        &file, raw_output_write(&file, block->values, block->bytes, block->address, error), error);
}

/* Rank 0 writes each rank's block, a batch at a time. It takes them all even after a failure, since
 * their senders are waiting. `whole` is the array's place, with this rank's values. */
static hblock_status funnel_blocks(const hblock_comm *comm, own_block whole,
                                   const int64_t offsets[], int64_t size, hblock_error *error)
{
    const int rank = hblock_comm_rank(comm);
    char *batch = rank == 0 ? malloc(BATCH_BYTES) : NULL;
    hblock_status status = agree(comm, batch || rank ? HBLOCK_OK : FAIL_MEMORY(error), error);
    const int senders = status != HBLOCK_OK ? 0 : rank ? rank + 1 : hblock_comm_size(comm);
    for (int sender = rank; sender < senders; sender++) {
        const int64_t first = offsets[sender] * size, end = offsets[sender + 1] * size;
        for (int64_t at = first; at < end; at += BATCH_BYTES) {
            char *values = sender == rank ? (char *)whole.values + (at - first) : batch;
            own_block part = {whole.path, values, min64(BATCH_BYTES, end - at), whole.address + at};
            if (sender > 0 && comm_hand_in(comm, sender, values, (size_t)part.bytes, error))
                status = HBLOCK_ERROR_MPI;
            if (rank == 0 && status == HBLOCK_OK)
                status = write_own_block(&part, error);
        }
    }
    free(batch);
    return agree(comm, status, error);
}

/* `offsets` comes with each rank's length in the entry after its own. */
static hblock_status write_blocks(const hblock_writer *writer, const char *name, hblock_type type,
                                  const void *values, int64_t offsets[], hblock_error *error)
{
    const int ranks = hblock_comm_size(writer->comm), rank = hblock_comm_rank(writer->comm);
    for (int r = 0; r < ranks; r++)
        if ((offsets[r + 1] += offsets[r]) > MAX_SAMPLES)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s has more than 2^50 values", name);
    hblock_attribute layout = {OFFSETS_ATTRIBUTE, HBLOCK_INT64, (size_t)ranks + 1,
                               .values = offsets};
    int64_t address;
    TRY(create_local_array(writer, name, type, (hblock_attributes){&layout, 1}, &address, error));
    const int64_t size = (int64_t)hblock_type_size(type);
    if (writer->funnels)
        return funnel_blocks(writer->comm, (own_block){writer->target.text, values, 0, address},
                             offsets, size, error);
    own_block block = {writer->target.text, values, (offsets[rank + 1] - offsets[rank]) * size,
                       address + offsets[rank] * size};
    return comm_use_file(writer->comm, write_own_block, &block, error);
}

hblock_status hblock_write_local_array(hblock_writer *writer, const char *name, hblock_type type,
                                       const void *values, int64_t length, hblock_error *error)
{
    TRY(check_in_step(writer, error));
    const bool is_valid = length == 0 || (values && length > 0 && length <= MAX_SAMPLES);
    char *offsets = NULL;
    hblock_error cause;
    hblock_status status = gather_ranks(writer, name, type, is_valid ? &length : NULL,
                                        sizeof length, &offsets, &cause);
    if (status == HBLOCK_OK)
        status = write_blocks(writer, name, type, values, (int64_t *)offsets, &cause);
    free(offsets);
    return note_outcome(writer, status, &cause, error);
}
