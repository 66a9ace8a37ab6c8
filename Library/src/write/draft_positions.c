#include "write/draft.h"

#include "base/numbers.h"

#include <inttypes.h>

static file_name key_of(const position_set *set)
{
    file_name key;
    snprintf(key.text, sizeof key.text, "%" PRIx64, set->subject);
    return key;
}

hblock_status recall_positions(draft *file, position_set *set, hblock_error *error)
{
    const uint64_t own =
        hash_number(hash_number(set->subject, set->has_depth), hblock_comm_rank(file->comm));
    double halves[2] = {(double)(own >> 32), (double)(own & UINT32_MAX)};
    TRY(comm_reduce(file->comm, HBLOCK_REDUCE_SUM, halves, 2, error));
    set->subject = hash_real(hash_real(0, halves[0]), halves[1]);
    const file_name key = key_of(set);
    set->path = table_find(&file->known_positions, key.text);
    return HBLOCK_OK;
}

/* XDMF's readers agree only on one dataset with x, y and z side by side, so rows are thrice as
 * long. */
static hblock_status next_rows(void *context, box_memory *part, hblock_error *error)
{
    const field_output *points = context;
    TRY(points->next_part(points->context, part, error));
    part->box.lo[0] *= 3;
    part->box.hi[0] *= 3;
    part->stride[0] /= 3;
    return HBLOCK_OK;
}

typedef struct {
    field_output flat;
    double *positions;
} deepening;

static hblock_status next_deepened(void *context, box_memory *part, hblock_error *error)
{
    deepening *work = context;
    TRY(work->flat.next_part(work->flat.context, part, error));
    box_memory from = *part;
    for (int a = 0; a < 3 && hblock_box_volume(from.box); a++)
        if (work->flat.size[a] == 1)
            from.box.hi[a] = 2, from.stride[a] = 0;
    hblock_buffer_release(work->positions);
    if (!(work->positions =
              hblock_buffer_create((size_t)hblock_box_volume(from.box) * sizeof(double[3]))))
        return FAIL_MEMORY(error);
    *part = box_memory_dense(from.box, work->positions, sizeof(double[3]));
    double *next = work->positions;
    for (int64_t z = 0; z < width_of(from.box, 2); z++)
        for (int64_t y = 0; y < width_of(from.box, 1); y++)
            for (int64_t x = 0; x < width_of(from.box, 0); x++, next += 3)
                memcpy(next,
                       from.data + x * from.stride[0] + y * from.stride[1] + z * from.stride[2],
                       sizeof(double[3]));
    return HBLOCK_OK;
}

hblock_status write_positions(draft *file, position_set *set, field_output output,
                              hblock_error *error)
{
    const file_name step = step_name(file->writer), key = key_of(set);
    char *path = arena_format(&file->memory, "%s/" POINTS_GROUP "%zu", step.text,
                              file->known_positions.count);
    const char *kept = arena_format(&file->memory, "%s", key.text);
    void **slot = path && kept ? table_slot(&file->memory, &file->known_positions, kept) : NULL;
    TRY(agree(file->comm, slot ? HBLOCK_OK : FAIL_MEMORY(error), error));
    set->path = *slot = path;
    hblock_attribute mark = {POINTS_ATTRIBUTE, HBLOCK_TEXT, 1, .values = &set->path};
    const hblock_field field = {strrchr(path, '/') + 1, HBLOCK_FLOAT64, 1,
                                .attributes = {&mark, 1}};
    deepening deep = {output, NULL};
    for (int a = 0; set->has_depth && a < 3; a++) {
        if (output.size[a] == 1)
            output.size[a] = output.chunk[a] = 2;
        output.next_part = next_deepened;
        output.context = &deep;
    }
    field_output rows = output;
    rows.field = &field;
    rows.size[0] *= 3;
    rows.chunk[0] *= 3;
    rows.next_part = next_rows;
    rows.context = &output;
    rows.is_beside_block = true;
    const hblock_status status = write_chunks(file->writer, &rows, error);
    hblock_buffer_release(deep.positions);
    return status;
}

/* The chunks are dealt round the ranks. */
typedef struct {
    field_output output;
    position_maker *make;
    void *context;
    int64_t next, ranks;
    double *positions;
} making;

static hblock_status next_made(void *context, box_memory *part, hblock_error *error)
{
    making *work = context;
    const hblock_box box = chunk_box(work->output.size, work->output.chunk, work->next);
    work->next += work->ranks;
    hblock_buffer_release(work->positions);
    work->positions = NULL;
    if (hblock_box_volume(box))
        TRY(work->make(work->context, box, &work->positions, error));
    *part = box_memory_dense(box, work->positions, 3 * sizeof(double));
    return HBLOCK_OK;
}

hblock_status make_positions(draft *file, position_set *set, const int64_t points[3],
                             position_maker *make, void *context, hblock_error *error)
{
    TRY(recall_positions(file, set, error));
    if (set->path)
        return HBLOCK_OK;
    making work = {{.size = {points[0], points[1], points[2]},
                    .next_part = next_made,
                    .context = &work,
                    .reads_parts = true},
                   make,
                   context,
                   hblock_comm_rank(file->comm),
                   hblock_comm_size(file->comm),
                   NULL};
    choose_cubes(points, work.output.chunk);
    const hblock_status status = write_positions(file, set, work.output, error);
    hblock_buffer_release(work.positions);
    return status;
}

/* The first point, and then one step along each axis. */
typedef double lattice[4][3];

static hblock_status make_lattice(void *context, hblock_box points, double **positions,
                                  hblock_error *error)
{
    const double(*steps)[3] = context;
    double *next = *positions =
        hblock_buffer_create((size_t)hblock_box_volume(points) * sizeof *steps);
    if (!next)
        return FAIL_MEMORY(error);
    for (int64_t z = points.lo[2]; z < points.hi[2]; z++)
        for (int64_t y = points.lo[1]; y < points.hi[1]; y++)
            for (int64_t x = points.lo[0]; x < points.hi[0]; x++)
                for (int a = 0; a < 3; a++)
                    *next++ = steps[0][a] + (double)x * steps[1][a] + (double)y * steps[2][a] +
                              (double)z * steps[3][a];
    return HBLOCK_OK;
}

hblock_status make_turned_positions(draft *file, const hblock_field *field,
                                    const field_place *place, const char **path,
                                    hblock_error *error)
{
    lattice steps;
    bool is_oblique = false;
    position_set set = {hash_numbers(0, place->points, 3), needs_depth(place, field->on_cells),
                        NULL};
    for (int i = 0; i < 12; i++) {
        const int along = i / 3 - 1, a = i % 3;
        steps[along + 1][a] =
            along < 0 ? field->origin[a] : place->direction[3 * a + along] * field->spacing[along];
        is_oblique |= along >= 0 && along != a && steps[along + 1][a] != 0;
        set.subject = hash_real(set.subject, steps[along + 1][a]);
    }
    if (!is_oblique)
        return HBLOCK_OK;
    TRY(make_positions(file, &set, place->points, make_lattice, steps, error));
    *path = set.path;
    return HBLOCK_OK;
}
