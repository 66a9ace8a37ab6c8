/* NRRD, with the values after the header or in other files. */
#include "store/volumes/volume.h"

#include "base/ascii.h"

#include <math.h>

static bool probe(const file_head *head)
{
    return starts_alike(head->start + strspn(head->start, BYTE_ORDER_MARK), "NRRD0", 5);
}

/* An empty line ends the header, and the user's own keys have := after them. */
static void read_fields(volume *v)
{
    cursor_line(&v->at);
    while (!field_is(v, "data_file", " list list1 list2 list3 ") && *cursor_line(&v->at))
        if (!strstr(v->at.text, ":="))
            keep_field(v, ':');
}

/* A list with a word for each axis. */
static squeezed_name word_for_axis(const volume *v, const char *keys, int axis)
{
    const char *text = field_text(v, keys);
    for (; axis > 0; axis--) {
        text += strcspn(text, *text == '(' ? ")" : " \t");
        text += strspn(text, ") \t");
    }
    return squeezed(text, strcspn(text, " \t"));
}

/* x for any axis of space, and 0 if the header does not say. */
static char stated_kind(const volume *v, int axis)
{
    const squeezed_name kind = word_for_axis(v, "kinds", axis),
                        step = word_for_axis(v, "space_directions spacings", axis);
    const bool is_known = *kind.text && strcmp(kind.text, "none") != 0;
    if (strcmp(kind.text, "time") == 0)
        return 't';
    if (is_known && strcmp(kind.text, "domain") != 0 && strcmp(kind.text, "space") != 0)
        return 'c';
    if (strcmp(step.text, "none") == 0 ||
        (!is_known && strcmp(step.text, "nan") == 0 && v->axis_count > 3))
        return 'c';
    return is_known || *field_text(v, "space_directions") ? 'x' : '\0';
}

static void name_axes(volume *v)
{
    int spare = v->axis_count - 3;
    for (int i = 0; i < v->axis_count; i++)
        spare -= (v->axes[i] = stated_kind(v, i)) == 'c' || v->axes[i] == 't';
    if (!v->axes[0] && v->axis_count > 2 && v->size[0] <= (spare > 0 ? 9 : 4) &&
        (spare > 0 || v->size[1] > 4 * v->size[0])) {
        v->axes[0] = 'c';
        v->note = "Guessed axis order: the fastest axis holds components, as the header has no "
                  "kinds; see AxisOrder";
    }
    char next = 'x';
    for (int i = 0; i < v->axis_count; i++) {
        const bool is_space = !v->axes[i] || v->axes[i] == 'x';
        if (is_space && next <= 'z') {
            v->axes[i] = next++;
        } else if (is_space || (v->axes[i] == 'c' &&
                                (v->size[i] > MAX_PARTS || memchr(v->axes, 'c', (size_t)i)))) {
            v->axes[i] = 't';
            v->note = "Guessed time: the axis that is not space holds the steps; see AxisOrder";
        }
        if (memchr(v->axes, v->axes[i], (size_t)i))
            cursor_fail(&v->at, "it has more axes than those of space, components and time");
    }
    if (next == 'x')
        cursor_fail(&v->at, "it has no axis of space");
}

static void take_directions(volume *v)
{
    const char *text = field_text(v, "space_directions");
    int width = 1, count = 0;
    for (text += strcspn(text, "("); *text && *text != ')'; text++)
        width += *text == ',';
    for (int i = 0; i < v->axis_count; i++)
        count += strcmp(word_for_axis(v, "space_directions", i).text, "none") == 0 ? 1 : width;
    double numbers[4 * MAX_VOLUME_AXES], origin[4] = {0};
    if (width > 4)
        cursor_fail(&v->at, "its space has more than four dimensions");
    if (width > 4 || !field_numbers(v, "space_directions", numbers, count))
        return;
    field_numbers(v, "space_origin", origin, width);
    for (int a = 0; a < 3; a++)
        v->origin[a] = isnan(origin[a]) ? 0 : origin[a];
    for (int i = 0, next = 0; i < v->axis_count; i++) {
        const bool is_none = strcmp(word_for_axis(v, "space_directions", i).text, "none") == 0;
        double step[4] = {0};
        memcpy(step, numbers + next, (size_t)(is_none ? 1 : width) * sizeof *step);
        next += is_none ? 1 : width;
        if (v->axes[i] >= 'x')
            point_axis(v, v->axes[i] - 'x', step);
        if (v->axes[i] == 't' && width == 4 && !is_none) {
            v->time = origin[3];
            v->time_step = step[3];
        }
    }
}

/* The ends of an axis are those of its samples only if its centring is by nodes. */
static void take_spacings(volume *v)
{
    double spacings[MAX_VOLUME_AXES], least[MAX_VOLUME_AXES], most[MAX_VOLUME_AXES];
    for (int i = 0; i < MAX_VOLUME_AXES; i++)
        spacings[i] = least[i] = most[i] = NAN;
    field_numbers(v, "spacings", spacings, v->axis_count);
    field_numbers(v, "axis_mins", least, v->axis_count);
    field_numbers(v, "axis_maxs", most, v->axis_count);
    for (int i = 0; i < v->axis_count; i++) {
        const bool has_nodes = strcmp(word_for_axis(v, "centers centerings", i).text, "node") == 0;
        const double step = isnan(spacings[i])
                                ? (most[i] - least[i]) / (double)(v->size[i] - has_nodes)
                                : spacings[i];
        const double first = isnan(least[i]) ? 0 : least[i] + (has_nodes ? 0 : step / 2);
        if (isfinite(step) && v->axes[i] >= 'x') {
            v->origin[v->axes[i] - 'x'] = first;
            v->spacing[v->axes[i] - 'x'] = step;
        } else if (isfinite(step) && v->axes[i] == 't') {
            v->time = first;
            v->time_step = step;
        }
    }
}

static void take_encoding(volume *v)
{
    const bool is_text = field_is(v, "encoding", " ascii text txt ");
    if (is_text || field_is(v, "encoding", " gzip gz "))
        v->codecs = (codec_chain){1, {{is_text ? CODEC_TEXT : CODEC_GZIP, v->element.type}}};
    else if (!field_is(v, "encoding", " raw "))
        cursor_fail(&v->at, "its encoding is \"%.40s\", and only raw, gzip and text are read",
                    field_text(v, "encoding"));
    if (!is_text && element_bytes(v->element) > 1 && !field_is(v, "endian", " big little "))
        cursor_fail(&v->at, "its header does not say whether its endian is big or little");
    v->is_big_endian = field_is(v, "endian", " big ");
    v->skipped_lines = field_integer(v, "line_skip", 0, 0, INT32_MAX);
    v->skipped_bytes = field_integer(v, "byte_skip", 0, AT_THE_END, MAX_SAMPLES);
}

static void parse(volume *v)
{
    read_fields(v);
    take_sizes(v, "sizes", (int)field_integer(v, "dimension", 0, 1, MAX_VOLUME_AXES));
    take_type(v, field_text(v, "type"));
    take_encoding(v);
    name_axes(v);
    take_spacings(v);
    take_directions(v);
    if (*field_text(v, "data_file") && cursor_is_good(&v->at))
        add_named_files(v, field_text(v, "data_file"));
}

static hblock_status scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error)
{
    (void)rule;
    return scan_volume(file, memory, parse, root, error);
}

const store_driver nrrd_driver = {"NRRD", probe, RAW_STORE, .scan = scan};
