/* MetaImage: .mha and .mhd. */
#include "store/volumes/volume.h"

#include "base/ascii.h"

#define TRUTHS " true t 1 "

static bool probe(const file_head *head)
{
    return has_ending(head, ".mha") || has_ending(head, ".mhd");
}

static void take_geometry(volume *v, int count)
{
    double origin[4] = {0}, spacing[4] = {1, 1, 1, 1}, rows[16];
    field_numbers(v, "Offset Position Origin", origin, count);
    field_numbers(v, "ElementSpacing ElementSize", spacing, count);
    const bool is_turned =
        field_numbers(v, "TransformMatrix Rotation Orientation", rows, count * count);
    for (int a = 0; is_turned && a < count && a < 3; a++) {
        double way[3] = {0};
        memcpy(way, rows + a * count, (size_t)min64(count, 3) * sizeof *way);
        point_axis(v, a, way);
    }
    memcpy(v->origin, origin, sizeof v->origin);
    memcpy(v->spacing, spacing, sizeof v->spacing);
    if (count == 4) {
        v->time = origin[3];
        v->time_step = spacing[3];
    }
}

/* Its long has four bytes. */
static void take_values(volume *v)
{
    const squeezed_name type = squeezed(field_text(v, "ElementType"), SIZE_MAX);
    char *array = strstr(type.text, "array");
    const squeezed_name plain = squeezed(type.text, array ? (size_t)(array - type.text) : SIZE_MAX);
    const char *name = plain.text + (strncmp(plain.text, "met", 3) == 0 ? 3 : 0);
    take_type(v, strcmp(name, "long") == 0 ? "int" : strcmp(name, "ulong") == 0 ? "uint" : name);
    if (*field_text(v, "BinaryDataByteOrderMSB ElementByteOrderMSB"))
        v->is_big_endian = field_is(v, "BinaryDataByteOrderMSB ElementByteOrderMSB", TRUTHS);
    if (field_is(v, "CompressedData", TRUTHS))
        v->codecs = (codec_chain){1, {{.kind = CODEC_ZLIB}}};
    else if (field_is(v, "BinaryData", " false f 0 "))
        v->codecs = (codec_chain){1, {{CODEC_TEXT, v->element.type}}};
    v->skipped_bytes =
        v->codecs.count ? 0 : field_integer(v, "HeaderSize", 0, AT_THE_END, MAX_SAMPLES);
    field_numbers(v, "ElementToIntensityFunctionSlope", &v->scaling[0], 1);
    field_numbers(v, "ElementToIntensityFunctionOffset", &v->scaling[1], 1);
}

static void parse(volume *v)
{
    while (!field_is(v, "ElementDataFile", " local list list1d list2d list3d ") &&
           cursor_peek(&v->at) >= 0) {
        cursor_line(&v->at);
        keep_field(v, '=');
    }
    const int count = (int)field_integer(v, "NDims", 0, 1, 4);
    const int64_t channels = field_integer(v, "ElementNumberOfChannels", 1, 1, INT32_MAX);
    if (channels > 1)
        v->size[v->axis_count++] = channels;
    take_sizes(v, "DimSize", count);
    memcpy(v->axes, &"cxyzt"[channels == 1], (size_t)v -> axis_count);
    take_values(v);
    take_geometry(v, count);
    const char *file = field_text(v, "ElementDataFile");
    if (!*file)
        cursor_fail(&v->at, "its header has no ElementDataFile");
    else if (!is_alike(file, "LOCAL"))
        add_named_files(v, file);
    else if (v->skipped_bytes > 0) /* It then counts from the start of the file. */
        v->at.position = 0;
}

static hblock_status scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error)
{
    (void)rule;
    return scan_volume(file, memory, parse, root, error);
}

const store_driver metaimage_driver = {"MetaImage", probe, RAW_STORE, .scan = scan};
