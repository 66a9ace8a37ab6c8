/* Raw volumes: one array, and a header of keys and values that describes it. */
#ifndef HBLOCK_STORE_VOLUMES_VOLUME_H
#define HBLOCK_STORE_VOLUMES_VOLUME_H

#include "base/table.h"
#include "store/header_names.h"
#include "store/store.h"
#include "store/text_cursor.h"

#define MAX_VOLUME_AXES 5
/* As `skipped_bytes`: the values end where their file does. */
#define AT_THE_END (-1)

/* Axes are counted from the fastest, as the headers count them. */
typedef struct {
    text_cursor at;
    arena *memory;
    const store *file;
    table fields; /* The header's values, by their squeezed keys. */

    const char *name, *note; /* Each may be NULL. */
    int axis_count;
    int64_t size[MAX_VOLUME_AXES];
    char axes[MAX_VOLUME_AXES + 1];
    element_kind element;
    bool is_big_endian, on_cells;
    double scaling[2];
    double origin[3], spacing[3], direction[9], time, time_step;

    codec_chain codecs;
    hblock_texts files; /* If there are none, the values follow the header. */
    int64_t
        brick[MAX_VOLUME_AXES]; /* What each file holds. If it is 0, they share the slowest axes. */
    int64_t skipped_lines, skipped_bytes;
} volume;

/* ---- header_fields.c ------------------------------------------------------------------------- */

/* Keeps the field on the cursor's last line, and gives its value. NULL if the line has none. */
const char *keep_field(volume *v, char sign);
/* `keys` has a blank between its choices. The text is empty if the header has none of them. */
const char *field_text(const volume *v, const char *keys);
/* Whether the squeezed value is one of those words, with a blank before and after each. */
bool field_is(const volume *v, const char *keys, const char *words);
/* False if it is absent. It must be `count` numbers, where "none" and "???" are NaN. */
bool field_numbers(volume *v, const char *keys, double numbers[], int count);
int64_t field_integer(volume *v, const char *keys, int64_t absent, int64_t least, int64_t most);
/* Appends `count` axes, whose sizes the header must state. */
void take_sizes(volume *v, const char *keys, int count);
void take_type(volume *v, const char *name);

/* ---- data_files.c ---------------------------------------------------------------------------- */

void add_data_file(volume *v, const char *name);
/* The pattern has one number in it, as in slice%03d.raw. */
void add_numbered_files(volume *v, const char *pattern, int64_t first, int64_t last, int64_t step);
/* Takes one name, a pattern and its range, or LIST and the header's remaining lines. */
void add_named_files(volume *v, const char *value);
/* Gives the dataset its raw place or its map, and checks the files' lengths. */
void locate_volume(volume *v, node *root, node *dataset);

/* ---- volume.c -------------------------------------------------------------------------------- */

/* An axis of space whose samples are that vector apart. */
void point_axis(volume *v, int axis, const double step[3]);
/* A driver's scan, once `parse` has filled in the volume. */
hblock_status scan_volume(const store *file, arena *memory, void parse(volume *v), node **root,
                          hblock_error *error);
bool has_ending(const file_head *head, const char *ending);

#endif
