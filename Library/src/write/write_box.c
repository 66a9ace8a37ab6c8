/* Writing a field of which each rank has a box of its own choice. */
#include "base/numbers.h"
#include "decomp/regroup.h"
#include "front/haloblock_front.h"
#include "write/writer.h"

#include <inttypes.h>

static hblock_status check_box(const hblock_field *field, const int64_t listed[3], hblock_box box,
                               const int64_t size[3], hblock_error *error)
{
    TRY(check_field(field, size, error));
    if (!size[0] || (double)size[0] * (double)size[1] * (double)size[2] > (double)MAX_SAMPLES)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s must have from 1 to 2^50 samples",
                    field->name);
    for (int a = 0; a < 3; a++) {
        if (box.lo[a] < 0)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "a part of %s starts before 0", field->name);
        if (field->coordinates[a] && listed[a] != size[a] + field->on_cells)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s needs %" PRId64 " coordinates on %c, not %" PRId64, field->name,
                        size[a] + field->on_cells, axis_letter(a), listed[a]);
    }
    return HBLOCK_OK;
}

static hblock_status write_box(const hblock_writer *writer, const hblock_field *field,
                               const int64_t listed[3], hblock_box box, const void *values,
                               hblock_error *error)
{
    const hblock_comm *comm = writer->comm;
    double whole[4] = {[3] = (double)hblock_box_volume(box)};
    for (int a = 0; a < 3 && hblock_box_volume(box); a++)
        whole[a] = (double)box.hi[a];
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, whole, 3, error));
    TRY(comm_reduce(comm, HBLOCK_REDUCE_SUM, whole + 3, 1, error));
    field_output output = {field,
                           {(int64_t)whole[0], (int64_t)whole[1], (int64_t)whole[2]},
                           .next_part = next_regrouped};
    TRY(agree(comm, check_box(field, listed, box, output.size, error), error));
    if (whole[3] != whole[0] * whole[1] * whole[2])
        return FAIL(
            error, HBLOCK_ERROR_ARGUMENT,
            "the parts of %s leave gaps or overlap; each rank must say where its own starts",
            field->name);
    const size_t bytes = hblock_type_size(field->type) * (size_t)max64(field->components, 1);
    TRY(comm_require_same(comm, hash_number(hash_text(field->type, field->name), (int64_t)bytes),
                          "the ranks gave different names, types or components", error));
    choose_cubes(output.size, output.chunk);
    const box_memory own = box_memory_dense(box, (void *)values, bytes);
    regrouping parts = {comm, output.size, output.chunk, bytes, &own, .own_count = 1};
    output.context = &parts;
    hblock_status status = regroup(&parts, error);
    if (status == HBLOCK_OK)
        status = write_chunks(writer, &output, error);
    regrouping_free(&parts);
    return status;
}

hblock_status hblock_write_box(hblock_writer *writer, const hblock_field *field,
                               const int64_t listed[3], hblock_box box, const void *values,
                               hblock_error *error)
{
    TRY(check_in_step(writer, error));
    hblock_error cause;
    return note_outcome(writer, write_box(writer, field, listed, box, values, &cause), &cause,
                        error);
}
