#include "outline.h"

#include "store/hdf5/h5.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 7, MOST_VALUES = 512, TEXT_WIDTH = 32 };

typedef struct {
    hid_t stored, in_memory;
    hsize_t shape[MOST_AXES];
    int axis_count;
    double count;
    union {
        double numbers[MOST_VALUES];
        char texts[MOST_VALUES][TEXT_WIDTH];
    };
} contents;

static const char *next_part(char **rest, const char *separator)
{
    return *rest ? strsep(rest, separator) : "";
}

static void take_shape(const char *text, contents *found)
{
    found->count = 1;
    for (char *end; *text && found->axis_count < MOST_AXES; text = end + (*end != '\0')) {
        found->shape[found->axis_count] = strtoull(text, &end, 0);
        found->count *= (double)found->shape[found->axis_count++];
    }
}

static void take_values(char *rest, bool is_text, contents *found)
{
    for (int i = 0; i < MOST_VALUES && i < found->count; i++) {
        const char *value = next_part(&rest, ";");
        if (is_text)
            strncpy(found->texts[i], value, TEXT_WIDTH - 1);
        else
            found->numbers[i] = *value ? strtod(value, NULL) : i ? found->numbers[i - 1] + 1 : 0;
    }
}

static void put_attribute(hid_t file, const char *path, const char *name, hid_t links,
                          const contents *given)
{
    H5Gclose(H5Gcreate2(file, path, links, H5P_DEFAULT, H5P_DEFAULT));
    SCOPED_ID space = H5Screate_simple(given->axis_count, given->shape, NULL);
    SCOPED_ID made = H5Acreate_by_name(file, *path ? path : "/", name, given->stored, space,
                                       H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(made, given->in_memory, given->numbers);
}

/* A large one is declared, and not written. */
static void put_dataset(hid_t file, const char *path, hid_t links, const contents *given)
{
    SCOPED_ID space = H5Screate_simple(given->axis_count, given->shape, NULL);
    SCOPED_ID made = H5Dcreate2(file, path, given->stored, space, links, H5P_DEFAULT, H5P_DEFAULT);
    if (given->count <= MOST_VALUES)
        H5Dwrite(made, given->in_memory, H5S_ALL, H5S_ALL, H5P_DEFAULT, given->numbers);
}

static void put_line(hid_t file, hid_t links, hid_t text, char *line)
{
    static const char letters[] = "bBhiqfds";
    const hid_t types[] = {H5T_STD_I8LE,  H5T_STD_U8LE,   H5T_STD_I16BE,  H5T_STD_I32LE,
                           H5T_STD_I64LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE, text};
    char *attribute = strsep(&line, "|");
    const char *path = strsep(&attribute, "@"), letter = *next_part(&line, "|");
    contents given = {0};
    take_shape(next_part(&line, "|"), &given);
    if (letter == 'l')
        H5Lcreate_soft(line, file, path, links, H5P_DEFAULT);
    if (!letter || !strchr(letters, letter))
        return;
    given.stored = types[strchr(letters, letter) - letters];
    given.in_memory = letter == 's' ? text : H5T_NATIVE_DOUBLE;
    take_values(line, letter == 's', &given);
    if (!attribute)
        put_dataset(file, path, links, &given);
    else if (given.count <= MOST_VALUES)
        put_attribute(file, path, attribute, links, &given);
}

void write_outline(const char *path, char *outline)
{
    const h5_silence silence = h5_silence_begin();
    remove(path); /* A file system may write a truncated file to disk when it is closed. */
    SCOPED_ID file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    SCOPED_ID links = H5Pcreate(H5P_LINK_CREATE);
    SCOPED_ID text = H5Tcopy(H5T_C_S1);
    H5Pset_create_intermediate_group(links, 1);
    H5Tset_size(text, TEXT_WIDTH);
    for (char *line; (line = strsep(&outline, "\n"));)
        put_line(file, links, text, line);
    h5_silence_end(silence);
}
