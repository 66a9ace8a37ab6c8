#include "store/hdf5/h5_scan.h"

#include <string.h>

#define MAX_ROWS 512
#define TEXT_BYTES 128

typedef struct {
    char name[TEXT_BYTES], text[TEXT_BYTES];
    double number;
} table_row;

/* H5T_NO_CLASS if there is no such member, or if it is text of no fixed length. */
static H5T_class_t class_of(hid_t type, const char *name)
{
    const int index = H5Tget_member_index(type, name);
    SCOPED_ID member = index < 0 ? H5I_INVALID_HID : H5Tget_member_type(type, (unsigned)index);
    return member < 0 || H5Tis_variable_str(member) > 0 ? H5T_NO_CLASS : H5Tget_class(member);
}

static const char *trimmed(char *text)
{
    for (size_t end = strlen(text); end > 0 && text[end - 1] == ' ';)
        text[--end] = '\0';
    return text;
}

hblock_status h5_read_table(hid_t dataset, arena *memory, node *holder, hblock_error *error)
{
    if (holder->axis_count != 1 || holder->element.parts != 0 || holder->shape[0] > MAX_ROWS)
        return HBLOCK_OK;
    SCOPED_ID stored = H5Dget_type(dataset);
    if (H5Tget_class(stored) != H5T_COMPOUND || class_of(stored, "name") != H5T_STRING)
        return HBLOCK_OK;
    const H5T_class_t kind = class_of(stored, "value");
    const bool is_text = kind == H5T_STRING;
    if (!is_text && kind != H5T_INTEGER && kind != H5T_FLOAT)
        return HBLOCK_OK;
    table_row *rows = ARENA_NEW(memory, table_row, (size_t)holder->shape[0]);
    const char **texts = ARENA_NEW(memory, const char *, (size_t)holder->shape[0]);
    if (!rows || !texts)
        return FAIL_MEMORY(error);
    SCOPED_ID text = H5Tcopy(H5T_C_S1);
    SCOPED_ID row = H5Tcreate(H5T_COMPOUND, sizeof *rows);
    if (H5Tset_size(text, TEXT_BYTES) < 0 ||
        H5Tinsert(row, "name", offsetof(table_row, name), text) < 0 ||
        H5Tinsert(row, "value", is_text ? offsetof(table_row, text) : offsetof(table_row, number),
                  is_text ? text : H5T_NATIVE_DOUBLE) < 0 ||
        H5Dread(dataset, row, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows) < 0)
        return HBLOCK_OK; /* Most files have no use for the table, and their fields can still be
                             read. */
    for (int64_t i = 0; i < holder->shape[0]; i++) {
        texts[i] = trimmed(rows[i].text);
        if (!node_attach(
                memory, holder,
                (hblock_attribute){trimmed(rows[i].name), is_text ? HBLOCK_TEXT : HBLOCK_FLOAT64, 1,
                                   .values = is_text ? (const void *)&texts[i] : &rows[i].number}))
            return FAIL_MEMORY(error);
    }
    return HBLOCK_OK;
}
