/* The calls of the Fortran module that take an array: they check its type and shape. */
#include <ISO_Fortran_binding.h>
#include <haloblock.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* These two are as in haloblock_c.f90. */
typedef struct {
    const hblock_comm *comm;
    hblock_layout *layout;
    hblock_ghosts ghosts;
} fortran_layout;

typedef struct {
    fortran_layout cut;
    hblock_halo *halo;
    hblock_type type;
    int components;
    void *block; /* The library keeps this address from begin to end. */
} fortran_halo;

#define REFUSE(error, ...)                                            \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), \
     (error)->status = HBLOCK_ERROR_ARGUMENT)

static hblock_status find_type(const CFI_cdesc_t *array, hblock_type *type, hblock_error *error)
{
    static const struct {
        CFI_type_t theirs;
        hblock_type ours;
    } types[] = {{CFI_type_int8_t, HBLOCK_INT8},   {CFI_type_int16_t, HBLOCK_INT16},
                 {CFI_type_int32_t, HBLOCK_INT32}, {CFI_type_int64_t, HBLOCK_INT64},
                 {CFI_type_float, HBLOCK_FLOAT32}, {CFI_type_double, HBLOCK_FLOAT64}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (types[i].theirs == array->type) {
            *type = types[i].ours;
            return HBLOCK_OK;
        }
    return REFUSE(error, "values must be integers of up to 64 bits, or reals of 32 or 64 bits");
}

static int components_of(const CFI_cdesc_t *array)
{
    return array->rank == 4 ? (int)array->dim[0].extent : 1;
}

static hblock_status check_alone(const fortran_layout *cut, const CFI_cdesc_t *array,
                                 hblock_type *type, hblock_error *error)
{
    if (!cut->layout)
        return REFUSE(error, "the layout or halo has not been created");
    if (array->rank < 1 || array->rank > 4)
        return REFUSE(error, "an array has 1 to 3 dimensions, or 4 with its components first");
    const hblock_box box =
        hblock_layout_box(cut->layout, hblock_comm_rank(cut->comm), 0, &cut->ghosts);
    const bool is_spare = hblock_box_volume(box) == 0;
    for (int a = 0, dimension = array->rank == 4; a < 3 && !is_spare; a++, dimension++) {
        const int64_t extent = dimension < array->rank ? array->dim[dimension].extent : 1;
        if (extent != box.hi[a] - box.lo[a])
            return REFUSE(error,
                          "on %c, the array has %" PRId64
                          " samples, and the block with its ghosts %" PRId64,
                          "xyz"[a], extent, box.hi[a] - box.lo[a]);
    }
    if (!is_spare && !CFI_is_contiguous(array))
        return REFUSE(error, "the array is a section with gaps; pass a contiguous one");
    return find_type(array, type, error);
}

static hblock_status check(const fortran_layout *cut, const CFI_cdesc_t *array, hblock_type *type,
                           hblock_error *error)
{
    return hblock_comm_agree(cut->comm, check_alone(cut, array, type, error), error);
}

hblock_status fortran_comm_create(int handle, hblock_comm **comm, hblock_error *error)
{
    return hblock_comm_create(MPI_Comm_f2c(handle), comm, error);
}

hblock_status fortran_halo_create(fortran_halo *halo, const CFI_cdesc_t *array, hblock_error *error)
{
    const fortran_layout *cut = &halo->cut;
    halo->components = components_of(array);
    return check(cut, array, &halo->type, error)
               ? error->status
               : hblock_halo_create(cut->comm, cut->layout, &cut->ghosts,
                                    hblock_type_size(halo->type) * (size_t)halo->components,
                                    &halo->halo, error);
}

hblock_status fortran_halo_begin(fortran_halo *halo, const CFI_cdesc_t *array, hblock_error *error)
{
    hblock_type type = HBLOCK_TEXT;
    hblock_status status = halo->halo ? check_alone(&halo->cut, array, &type, error)
                                      : REFUSE(error, "the halo has not been created");
    if (status == HBLOCK_OK && (type != halo->type || components_of(array) != halo->components))
        status =
            REFUSE(error, "the halo is for %d of %s in each sample, and the array has %d of %s",
                   halo->components, hblock_type_name(halo->type), components_of(array),
                   hblock_type_name(type));
    halo->block = array->base_addr;
    return hblock_comm_agree(halo->cut.comm, status, error)
               ? error->status
               : hblock_halo_begin(halo->halo, &halo->block, error);
}

hblock_status fortran_write_field(hblock_writer *writer, const char *name,
                                  const fortran_layout *cut, const CFI_cdesc_t *array,
                                  const double origin[3], const double spacing[3], bool on_cells,
                                  hblock_error *error)
{
    hblock_field field = {name, .components = components_of(array), .layout = cut->layout,
                          .ghosts = &cut->ghosts, .on_cells = on_cells};
    for (int a = 0; a < 3; a++) {
        field.origin[a] = origin ? origin[a] : 0;
        field.spacing[a] = spacing ? spacing[a] : origin != NULL;
    }
    return check(cut, array, &field.type, error)
               ? error->status
               : hblock_write_field(writer, &field, &array->base_addr, error);
}

hblock_status fortran_write_value(hblock_writer *writer, const char *name, const CFI_cdesc_t *value,
                                  hblock_error *error)
{
    hblock_type type = HBLOCK_TEXT;
    if (value->rank != 0)
        return REFUSE(error, "%s: a value is one number", name);
    return find_type(value, &type, error)
               ? error->status
               : hblock_write_value(writer, name, type, value->base_addr, error);
}

/* Steps count from 1 here. */
static hblock_status find_field(const hblock_file *file, int step, const char *name,
                                hblock_array_info *info, hblock_error *error)
{
    if (step < 1 || !hblock_file_array(file, hblock_file_find_array(file, name), step - 1, info))
        return REFUSE(error, "step %d of the run's %d has no field %s", step,
                      hblock_file_step_count(file), name);
    return HBLOCK_OK;
}

hblock_status fortran_field_size(const hblock_file *file, int step, const char *name,
                                 int64_t size[4], hblock_error *error)
{
    hblock_array_info info = {0};
    const hblock_status status = find_field(file, step, name, &info, error);
    for (int a = 0; a < 4; a++)
        size[a] = a < 3 ? info.size[a] : info.components;
    return status;
}

double fortran_step_time(const hblock_file *file, int step)
{
    hblock_step_info info;
    return hblock_file_step(file, step - 1, &info) ? info.time : NAN;
}

/* The settings lie end to end, and an empty one follows the last. */
hblock_status fortran_open(const hblock_comm *comm, const char *path, const char *settings,
                           hblock_file **file, hblock_error *error)
{
    size_t count = 0;
    for (const char *at = settings; *at; at += strlen(at) + 1)
        count++;
    const char *texts[count + 1];
    for (size_t i = 0; i < count; settings += strlen(settings) + 1)
        texts[i++] = settings;
    texts[count] = NULL;
    return hblock_run_open(comm, &path, 1, texts, file, error);
}

hblock_status fortran_read(const hblock_file *file, int step, const char *name,
                           const fortran_layout *cut, const CFI_cdesc_t *array, hblock_error *error)
{
    hblock_type type = HBLOCK_TEXT;
    hblock_array_info info = {0};
    hblock_status status = find_field(file, step, name, &info, error);
    if (status == HBLOCK_OK && info.components != components_of(array))
        status = REFUSE(error, "%s has %d components, and the array %d", name, info.components,
                        components_of(array));
    if (hblock_comm_agree(cut->comm, status, error) || check(cut, array, &type, error))
        return error->status;
    return hblock_read_as(cut->comm, file, step - 1, name, type, cut->layout, &cut->ghosts,
                          &array->base_addr, NULL, error);
}
