/* VisIt's brick of values. */
#include "store/volumes/volume.h"

#include "base/ascii.h"

#include <math.h>

static bool probe(const file_head *head)
{
    return has_ending(head, ".bov");
}

static const char *unquoted(volume *v, const char *key)
{
    const char *text = field_text(v, key),
               *inside =
                   *text == '"' ? arena_copy(v->memory, text + 1, strcspn(text + 1, "\"")) : text;
    return cursor_require(&v->at, inside) ? inside : "";
}

/* Bytes stand for the values between a stated least and most. */
static void take_values(volume *v)
{
    const char *type = *field_text(v, "DATA_FORMAT") ? field_text(v, "DATA_FORMAT") : "float";
    squeezed_name singular = squeezed(type, SIZE_MAX);
    const size_t length = strlen(singular.text);
    if (length && singular.text[length - 1] == 's')
        singular.text[length - 1] = '\0';
    take_type(v, strcmp(singular.text, "char") == 0 ? "byte" : singular.text);
    if (*field_text(v, "DATA_ENDIAN"))
        v->is_big_endian = !starts_alike(field_text(v, "DATA_ENDIAN"), "little", 6);
    v->skipped_bytes = field_integer(v, "BYTE_OFFSET", 0, 0, MAX_SAMPLES);
    double least = 0, most;
    if (v->element.type == HBLOCK_UINT8 &&
        field_numbers(v, "VARIABLE_MAX VARIABLE_PALETTE_MAX", &most, 1)) {
        field_numbers(v, "VARIABLE_MIN VARIABLE_PALETTE_MIN", &least, 1);
        v->scaling[0] = (most - least) / 255;
        v->scaling[1] = least;
    }
}

static void take_files(volume *v)
{
    const char *name = unquoted(v, "DATA_FILE"), *dot = strrchr(name, '.');
    if (!*name)
        cursor_fail(&v->at, "its header has no DATA_FILE");
    if (dot && is_alike(dot, ".gz"))
        v->codecs = (codec_chain){1, {{.kind = CODEC_GZIP}}};
    if (!strchr(name, '%')) {
        add_data_file(v, name);
        return;
    }
    double bricklet[3], count = 1;
    if (!field_is(v, "DIVIDE_BRICK", " true ") && field_numbers(v, "DATA_BRICKLETS", bricklet, 3))
        for (int i = 0; i < v->axis_count; i++) {
            const double size = (double)v->size[i],
                         own = v->axes[i] == 'c' ? size : bricklet[v->axes[i] - 'x'];
            if (!(own >= 1 && own == floor(own) && fmod(size, own) == 0) ||
                (count *= size / own) > MAX_OBJECTS) {
                cursor_fail(&v->at,
                            "its DATA_BRICKLETS do not divide its DATA_SIZE into at most %d",
                            MAX_OBJECTS);
                return;
            }
            v->brick[i] = (int64_t)own;
        }
    add_numbered_files(v, name, 0, (int64_t)count - 1, 1);
}

static void parse(volume *v)
{
    while (cursor_peek(&v->at) >= 0) {
        cursor_line(&v->at);
        keep_field(v, ':');
    }
    const int64_t components = field_is(v, "DATA_COMPONENTS", " complex ")
                                   ? 2
                                   : field_integer(v, "DATA_COMPONENTS", 1, 1, INT32_MAX);
    if (components > 1)
        v->size[v->axis_count++] = components;
    take_sizes(v, "DATA_SIZE", 3);
    memcpy(v->axes, &"cxyz"[components == 1], (size_t)v -> axis_count);
    take_values(v);
    v->name = unquoted(v, "VARIABLE");
    v->on_cells = starts_alike(unquoted(v, "CENTERING"), "zon", 3);
    field_numbers(v, "TIME", &v->time, 1);
    field_numbers(v, "BRICK_ORIGIN", v->origin, 3);
    double extent[3];
    const bool has_extent = field_numbers(v, "BRICK_SIZE", extent, 3);
    for (int a = 0; has_extent && a < 3; a++) {
        const int64_t cells = v->size[v->axis_count - 3 + a] - !v->on_cells;
        v->spacing[a] = cells && extent[a] != 0 ? extent[a] / (double)cells : 1;
    }
    take_files(v);
}

static hblock_status scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error)
{
    (void)rule;
    return scan_volume(file, memory, parse, root, error);
}

const store_driver bov_driver = {"BOV", probe, RAW_STORE, .scan = scan};
