#include "write/draft.h"

#include "base/numbers.h"
#include "catalog/words.h"
#include "front/haloblock_front.h"

#include <sys/stat.h>
#include <unistd.h>

/* A link stays, even one that leads nowhere yet, and the file that it names is written. */
static file_name link_target(const char *path)
{
    enum { MOST_LINKS = 40 };
    file_name name, next;
    snprintf(name.text, sizeof name.text, "%s", path);
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(name.text, next.text, PATH_MAX)) > 0;
         i++) {
        const char *slash = strrchr(name.text, '/');
        const size_t kept = slash && next.text[0] != '/' ? (size_t)(slash + 1 - name.text) : 0;
        snprintf(name.text + kept, sizeof name.text - kept, "%.*s", (int)length, next.text);
    }
    return name;
}

bool hblock_convert_draft(const char *path, char draft[], size_t size)
{
    return (size_t)snprintf(draft, size, "%s.%d.part", link_target(path).text, (int)getpid()) <
           size;
}

hblock_status check_draft_name(const char *path, hblock_error *error)
{
    struct stat found;
    if (stat(path, &found) == 0 && !S_ISREG(found.st_mode))
        return FAIL(error, HBLOCK_ERROR_FILE,
                    "%s: it is not a regular file, and cannot be replaced", path);
    const char *dot = strrchr(path, '.');
    if (dot && !strchr(dot, '/') &&
        word_in(word_of(dot + 1), "nc nc3 nc4 cdf netcdf bp bp4 bp5 xmf xdmf xmf2 xmf3 xdmf2 xdmf3 "
                                  "vtk vtkhdf vti vtr vts vtu vtm pvti pvd zarr npy npz csv raw"))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                    "%s: a copy cannot be a %s file. It is always HDF5 in the layout of "
                    "H5MultiBlock, so end its name in .h5",
                    path, dot);
    return *path ? HBLOCK_OK : FAIL(error, HBLOCK_ERROR_ARGUMENT, "the file has no name");
}

static bool leads(const draft *file)
{
    return hblock_comm_rank(file->comm) == 0;
}

static hblock_status choose_names(draft *file, const char *path, hblock_error *error)
{
    TRY(check_draft_name(path, error));
    hblock_convert_draft(path, file->file.text, sizeof file->file.text);
    file->target = link_target(path);
    return sidecar_begin(&file->sidecar, file->target.text, file->steps_left, error);
}

hblock_status draft_open(const hblock_comm *comm, const char *path,
                         const hblock_writer_options *options, int steps, draft *made,
                         hblock_error *error)
{
    made->comm = comm;
    made->steps_left = steps;
    TRY(agree(comm, leads(made) ? choose_names(made, path, error) : HBLOCK_OK, error));
    TRY(comm_broadcast(comm, &made->file, sizeof made->file, error));
    return hblock_writer_open(comm, made->file.text, options, &made->writer, error);
}

hblock_status draft_begin_step(draft *file, double time, hblock_error *error)
{
    /* Nobody sees the draft, so once is enough. */
    hblock_writer_set_sync(file->writer, file->steps_left == 1);
    file->sidecar.time = time;
    return hblock_writer_begin_step(file->writer, time, error);
}

static void put(hblock_field *field, const char *name, hblock_type type, size_t count,
                const void *values)
{
    field->attributes.items[field->attributes.count++] =
        (hblock_attribute){name, type, count, .values = values};
}

hblock_status draft_write_field(draft *file, field_output *output, hblock_field *field,
                                field_place place, hblock_error *error)
{
    static const char *const points = "points";
    static const int32_t yes = 1;
    char letters[4] = "";
    const char *flat = letters;
    bool is_turned = false;
    for (int a = 0; a < 3; a++)
        if (place.points[a] == 1)
            letters[strlen(letters)] = (char)('x' + a);
    for (int i = 0; i < 9; i++)
        is_turned |= place.direction[i] != (i % 4 == 0);
    const size_t given = field->attributes.count;
    if (field->on_cells && *flat)
        put(field, FLAT_AXES_ATTRIBUTE, HBLOCK_TEXT, 1, &flat);
    if (!field->on_cells && place.states_points)
        put(field, CENTERING_ATTRIBUTE, HBLOCK_TEXT, 1, &points);
    if (place.component_names)
        put(field, COMPONENTS_ATTRIBUTE, HBLOCK_TEXT, (size_t)field->components,
            place.component_names);
    if (is_turned)
        put(field, DIRECTION_ATTRIBUTE, HBLOCK_FLOAT64, 9, place.direction);
    if (place.has_latitudes)
        put(field, LATITUDE_ATTRIBUTE, HBLOCK_INT32, 1, &yes);
    if (place.positions)
        put(field, POINTS_ATTRIBUTE, HBLOCK_TEXT, 1, &place.positions);
    output->field = field;
    hblock_status status = agree(file->comm, check_attributes(field->attributes, error), error);
    if (status == HBLOCK_OK)
        status = write_chunks(file->writer, output, error);
    field->attributes.count = given;
    if (status == HBLOCK_OK && !place.cartesian)
        status = make_turned_positions(file, field, &place, &place.cartesian, error);
    if (status != HBLOCK_OK)
        return status;
    const file_name step = step_name(file->writer);
    return agree(file->comm,
                 !leads(file) || sidecar_add(&file->sidecar, step.text, field, output->size, &place)
                     ? HBLOCK_OK
                     : FAIL_MEMORY(error),
                 error);
}

/* The name must be on the disk before the user deletes the original. */
static hblock_status name_files(draft *file, hblock_error *error)
{
    const char *path = file->target.text;
    const bool replaces = path_exists(path);
    TRY(sidecar_write(&file->sidecar, error));
    TRY(rename_file(file->file.text, path, error));
    hblock_status status = rename_file(file->sidecar.draft.text, file->sidecar.path.text, error);
    if (status == HBLOCK_OK)
        status = sync_folder_of(path, error);
    if (status != HBLOCK_OK && !replaces) {
        unlink(path);
        unlink(file->sidecar.path.text);
    }
    return status;
}

hblock_status draft_end_step(draft *file, hblock_error *error)
{
    TRY(hblock_writer_end_step(file->writer, error));
    if (leads(file))
        sidecar_end_step(&file->sidecar);
    if (--file->steps_left > 0)
        return HBLOCK_OK;
    TRY(hblock_writer_close(&file->writer, error));
    return agree(file->comm, leads(file) ? name_files(file, error) : HBLOCK_OK, error);
}

void draft_close(draft *file)
{
    hblock_writer_close(&file->writer, NULL);
    if (leads(file) && *file->file.text)
        unlink(file->file.text);
    sidecar_free(&file->sidecar);
    arena_free(&file->memory);
}
