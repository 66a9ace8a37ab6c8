#include "jobs/convert/convert_array.h"

#include "base/numbers.h"
#include "catalog/attributes.h"
#include "catalog/staggering.h"
#include "catalog/words.h"
#include "read/maps.h"
#include "write/checks.h"
#include "write/write_chunks.h"

#define DEFAULT_CHUNK 128
/* A tile has at least one chunk. */
#define TILE_BYTES (64 * MIB)

static const int32_t yes = 1;

typedef struct {
    conversion *conversion;
    const sampled_field *field;
    chunking stored[3];
    hblock_box whole;
    int64_t shape[3];
    int64_t next;
    void *buffer;
} tile_reader;

const char *flat_name(arena *memory, const char *name)
{
    char *flat = arena_copy(memory, name, strlen(name));
    for (char *slash = flat; slash && (slash = strchr(slash, '/'));)
        *slash = '_';
    return flat;
}

/* Tiles are dealt round the ranks. */
static hblock_status next_tile(void *context, box_memory *part, hblock_error *error)
{
    tile_reader *tiles = context;
    int64_t number = tiles->next, corner[3];
    tiles->next += hblock_comm_size(tiles->conversion->writer->comm);
    for (int a = 0; a < 3; a++) {
        const int64_t along = ceil_div(tiles->whole.hi[a], tiles->shape[a]);
        corner[a] = number % along * tiles->shape[a];
        number /= along;
    }
    *part = (box_memory){0};
    if (number > 0)
        return HBLOCK_OK;
    *part =
        box_memory_dense(box_intersect(box_shift(box_of_size(tiles->shape), corner), tiles->whole),
                         tiles->buffer, sample_bytes(tiles->field));
    conversion *c = tiles->conversion;
    const hblock_status status = read_box_alone(&c->input, tiles->field, *part, error);
    if (c->writer->comm && c->writer->comm->file_ranks) /* Its turn may end with this tile. */
        open_files_close(&c->input.files);
    return status;
}

/* A tile grows first over a stored chunk, which is then decoded less often, and then along rows. */
static void shape_tiles(tile_reader *tiles, const int64_t chunk[3], int ranks)
{
    const int64_t bytes = (int64_t)sample_bytes(tiles->field);
    const int64_t most_samples = min64(TILE_BYTES / bytes, hblock_box_volume(tiles->whole) / ranks);
    memcpy(tiles->shape, chunk, sizeof tiles->shape);
    for (int pass = 0; pass < 6; pass++) {
        const int a = pass % 3;
        const chunking *stored = &tiles->stored[a];
        const int64_t goal = pass >= 3 ? tiles->whole.hi[a]
                             : stored->width
                                 ? min64(stored->width / stored->step, tiles->whole.hi[a])
                                 : 1;
        const int64_t layer = hblock_box_volume(box_of_size(tiles->shape)) / tiles->shape[a];
        const int64_t chunks = min64(ceil_div(goal, chunk[a]), most_samples / layer / chunk[a]);
        tiles->shape[a] = max64(tiles->shape[a], chunks * chunk[a]);
    }
}

/* The values no longer have the packing or the place that these describe. */
static bool is_outdated(const hblock_attribute *attribute, const stored_field *v)
{
    return attribute->count == 0 || is_bookkeeping(attribute) ||
           strncmp(attribute->name, "__", 2) == 0 ||
           (!packing_is_trivial(&first_block(v)->form->packing) &&
            word_in(word_of(attribute->name), "scalefactor addoffset fillvalue missingvalue "
                                              "validmin validmax validrange unsigned unitsi"));
}

static hblock_status list_attributes(conversion *c, const stored_field *v, const hblock_mesh *mesh,
                                     hblock_field *field, hblock_error *error)
{
    arena *memory = &c->memory;
    hblock_attributes *list = &field->attributes;
    list->items = ARENA_NEW(memory, hblock_attribute, v->attributes.count + 8);
    const char **flat = ARENA_NEW(memory, const char *, 1);
    if (!list->items || !flat ||
        !(*flat = arena_format(memory, "%s%s%s", mesh->points[0] == 1 ? "x" : "",
                               mesh->points[1] == 1 ? "y" : "", mesh->points[2] == 1 ? "z" : "")))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < v->attributes.count; i++)
        if (!is_outdated(&v->attributes.items[i], v))
            list->items[list->count++] = v->attributes.items[i];
    if (field->on_cells && **flat)
        list->items[list->count++] = (hblock_attribute){FLAT_AXES_ATTRIBUTE, HBLOCK_TEXT, 1, flat};
    /* Beside another mesh, points could pass for its cells. */
    static const char *const points = "points";
    if (!field->on_cells && (v->centering || c->file->catalog->meshes.count > 1))
        list->items[list->count++] =
            (hblock_attribute){CENTERING_ATTRIBUTE, HBLOCK_TEXT, 1, &points};
    if (c->file->catalog->skips_scaling)
        list->items[list->count++] = (hblock_attribute){PACKED_ATTRIBUTE, HBLOCK_INT32, 1, &yes};
    if (v->component_names)
        list->items[list->count++] = (hblock_attribute){
            COMPONENTS_ATTRIBUTE, HBLOCK_TEXT, (size_t)v->component_count, v->component_names};
    bool is_turned = false;
    for (int i = 0; i < 9; i++)
        is_turned |= mesh->direction[i] != (i % 4 == 0);
    if (is_turned)
        list->items[list->count++] =
            (hblock_attribute){DIRECTION_ATTRIBUTE, HBLOCK_FLOAT64, 9, mesh->direction};
    return HBLOCK_OK;
}

/* How many more samples a field on faces has than its centres. */
static int64_t extra_faces(const conversion *c, const field_step *at, int axis)
{
    const step *moment = &c->file->catalog->steps.items[at->step];
    for (size_t i = 0; i < moment->fields.count; i++)
        if (shows_centres(moment->fields.items[i].stored, at->stored, axis))
            return at->stored->size[axis] - moment->fields.items[i].stored->size[axis];
    return 0;
}

/* Where staggered components lie, counted in the copy's samples. */
static hblock_status add_positions(conversion *c, const sampled_field *from,
                                   hblock_attributes *list, hblock_error *error)
{
    const stored_field *v = from->at.stored;
    double *positions = ARENA_NEW(&c->memory, double, 3 * (size_t)v->component_count);
    if (!positions)
        return FAIL_MEMORY(error);
    size_t count = 0;
    bool has_any = false;
    for (const stored_component *part = v->components.items;
         part < v->components.items + v->components.count; part++)
        for (int i = 0; i < 3 * part->component_count; i++) {
            const int64_t stride = from->samples.axes[i % 3].step;
            double position = part->position[i % 3];
            if (position != 0 && stride < 0 &&
                v->is_staggered) /* Both count from their other ends. */
                position += (double)extra_faces(c, &from->at, i % 3);
            has_any |= position != 0;
            positions[count++] = position / (double)stride;
        }
    if (has_any)
        list->items[list->count++] =
            (hblock_attribute){POSITIONS_ATTRIBUTE, HBLOCK_FLOAT64, count, positions};
    if (has_any && v->is_staggered)
        list->items[list->count++] = (hblock_attribute){FACES_ATTRIBUTE, HBLOCK_INT32, 1, &yes};
    return HBLOCK_OK;
}

/* H5Block's indices start at 0, so the origin moves to the first point. */
static hblock_status place_field(conversion *c, const hblock_selection *selection,
                                 const hblock_mesh *mesh, hblock_field *field, hblock_error *error)
{
    for (int a = 0; a < 3; a++) {
        field->spacing[a] = mesh->spacing[a];
        field->origin[a] = mesh->origin[a];
        for (int along = 0; along < 3; along++)
            field->origin[a] += mesh->direction[3 * a + along] * mesh->spacing[along] *
                                (double)mesh->first_index[along];
        if (!mesh->uneven)
            continue;
        double *positions = ARENA_NEW(&c->memory, double, (size_t)mesh->points[a]);
        if (!positions)
            return FAIL_MEMORY(error);
        TRY(hblock_file_coordinates(c->file, selection, a, 0, mesh->points[a], positions, error));
        field->origin[a] = positions[0];
        field->coordinates[a] = mesh->points[a] > 1 ? positions : NULL;
    }
    return HBLOCK_OK;
}

/* A name that had a slash yields to one that had none, and to those before it, by a number. */
static const char *distinct_name(conversion *c, const char *name)
{
    const char *flat = flat_name(&c->memory, name);
    if (!flat || !strchr(name, '/'))
        return flat;
    int place = hblock_file_find_array(c->file, flat) >= 0 ? 2 : 1;
    for (const run_field *other = c->file->catalog->fields.items; strcmp(other->name, name) != 0;
         other++) {
        size_t i = 0;
        while (flat[i] && flat[i] == (other->name[i] == '/' ? '_' : other->name[i]))
            i++;
        place += !flat[i] && !other->name[i] && strchr(other->name, '/');
    }
    const char *numbered = place > 1 ? arena_format(&c->memory, "%s_%d", flat, place) : flat;
    while (numbered && place > 1 && hblock_file_find_array(c->file, numbered) >= 0)
        numbered = arena_format(&c->memory, "%s_", numbered);
    return numbered;
}

static hblock_status describe(conversion *c, const hblock_selection *selection,
                              const sampled_field *from, hblock_mesh *mesh, hblock_field *field,
                              hblock_error *error)
{
    field->name = distinct_name(c, from->name);
    if (!field->name)
        return FAIL_MEMORY(error);
    TRY(check_variable(field->name, field->type, error));
    TRY(hblock_file_mesh(c->file, selection, mesh, error));
    TRY(place_field(c, selection, mesh, field, error));
    TRY(list_attributes(c, from->at.stored, mesh, field, error));
    TRY(add_positions(c, from, &field->attributes, error));
    if (hblock_file_form(c->file, selection->grid)->has_latitudes)
        field->attributes.items[field->attributes.count++] =
            (hblock_attribute){LATITUDE_ATTRIBUTE, HBLOCK_INT32, 1, &yes};
    return check_attributes(field->attributes, error);
}

static hblock_status look_at_input(void *context, hblock_error *error)
{
    tile_reader *tiles = context;
    return look_at_chunks(&tiles->conversion->input, tiles->field, tiles->stored, error);
}

hblock_status convert_array(conversion *c, const hblock_selection *selection,
                            const sampled_field *from, bool on_cells, hblock_error *error)
{
    const hblock_comm *comm = c->writer->comm;
    const stored_field *v = from->at.stored;
    tile_reader tiles = {c, from, .next = hblock_comm_rank(comm)};
    TRY(require_same_array(comm, from, error));
    TRY(share_maps(comm, &c->input, from, NULL, error));
    TRY(reading_turn(&c->input, comm, look_at_input, &tiles, error));
    hblock_mesh mesh;
    hblock_field field = {.type = v->type, .components = v->component_count, .on_cells = on_cells};
    TRY(agree(comm, describe(c, selection, from, &mesh, &field, error), error));

    field_output output = {&field, .next_part = next_tile, .context = &tiles, .reads_parts = true};
    for (int a = 0; a < 3; a++) {
        tiles.whole.hi[a] = output.size[a] = from->samples.axes[a].count;
        output.block[a] = output.chunk[a] =
            min64(c->options->chunk[a] ? c->options->chunk[a] : DEFAULT_CHUNK, output.size[a]);
    }
    shape_tiles(&tiles, output.chunk, hblock_comm_size(comm));
    TRY(comm_require_same(comm, hash_numbers(0, tiles.shape, 3), "the ranks see different chunks",
                          error));
    tiles.buffer = hblock_buffer_create((size_t)hblock_box_volume(box_of_size(tiles.shape)) *
                                        sample_bytes(from));
    hblock_status status = agree(comm, tiles.buffer ? HBLOCK_OK : FAIL_MEMORY(error), error);
    if (status == HBLOCK_OK)
        status = write_chunks(c->writer, &output, error);
    hblock_buffer_release(tiles.buffer);
    return status;
}
