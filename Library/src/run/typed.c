#include "run/typed.h"

#include "base/types.h"
#include "decomp/halo.h"
#include "read/read.h"

#include <stdlib.h>

static hblock_status find_array(const hblock_file *file, int step, const char *name,
                                hblock_type type, sampled_field *field, hblock_error *error)
{
    if ((unsigned)type >= HBLOCK_TEXT)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s can be read only into a type of number",
                    name);
    return find_whole_array(file, step, name, field, error);
}

hblock_status read_as(const hblock_comm *comm, reading *shared, const hblock_file *file, int step,
                      const char *name, hblock_type type, const hblock_layout *layout,
                      const hblock_ghosts *ghosts, void *const blocks[], hblock_error *error)
{
    sampled_field field;
    array_shape shape;
    TRY(shape_of_arguments(comm, layout, ghosts, &shape, error));
    TRY(agree(comm, find_array(file, step, name, type, &field, error), error));
    const stored_field *stored = field.at.stored;
    if (comm_all(comm, stored->type == type))
        return read_by_name(comm, shared, file, step, name, layout, ghosts, blocks, error);

    const int rank = hblock_comm_rank(comm);
    const int64_t count = hblock_layout_block_count(layout, rank);
    void **as_stored = calloc((size_t)count + 1, sizeof *as_stored);
    bool has_memory = as_stored;
    for (int64_t b = 0; has_memory && b < count; b++)
        has_memory = (as_stored[b] = hblock_buffer_create(
                          (size_t)hblock_box_volume(hblock_layout_box(layout, rank, b, ghosts)) *
                          sample_bytes(&field)));
    hblock_status status = agree(comm, has_memory ? HBLOCK_OK : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK)
        status = read_by_name(comm, shared, file, step, name, layout, ghosts, as_stored, error);
    for (int64_t b = 0; as_stored && b < count; b++) {
        const int64_t values =
            hblock_box_volume(hblock_layout_box(layout, rank, b, ghosts)) * stored->component_count;
        if (status == HBLOCK_OK &&
            !change_type(stored->type, as_stored[b], values, type, blocks[b]))
            status =
                FAIL(error, HBLOCK_ERROR_ARGUMENT,
                     "%s: array %s has a value of type %s that %s cannot hold", field.file->path,
                     name, hblock_type_name(stored->type), hblock_type_name(type));
        hblock_buffer_release(as_stored[b]);
    }
    free(as_stored);
    return agree(comm, status, error);
}

hblock_status hblock_read_as(const hblock_comm *comm, const hblock_file *file, int step,
                             const char *name, hblock_type type, const hblock_layout *layout,
                             const hblock_ghosts *ghosts, void *const blocks[],
                             const hblock_read_options *options, hblock_error *error)
{
    reading shared = reading_begin(options, comm ? comm->core_sharers : 1);
    const hblock_status status =
        read_as(comm, &shared, file, step, name, type, layout, ghosts, blocks, error);
    reading_end(&shared);
    return status;
}
