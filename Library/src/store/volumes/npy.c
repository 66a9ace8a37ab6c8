/* numpy's .npy. It says nothing of its axes, so its one dataset is left to the plain rules. */
#include "store/direct/text_values.h"
#include "store/header_names.h"
#include "store/store.h"
#include "store/text_cursor.h"

#include <stdio.h>

#define MAGIC "\x93NUMPY"

static bool probe(const file_head *head)
{
    return memcmp(head->start, MAGIC, strlen(MAGIC)) == 0;
}

/* Python's dictionary has three keys, and the only numbers in it are the shape. */
static void read_dictionary(text_cursor *at, node *dataset)
{
    bool is_reversed = false;
    at->separators = "{}(),:'\"";
    for (int64_t size; *cursor_word(at);) {
        at->text[strcspn(at->text, "L")] = '\0'; /* Python 2 wrote long integers so. */
        if (strcmp(at->text, "descr") == 0) {
            if (!(dataset->element = numpy_element(cursor_word(at), &dataset->raw.is_swapped))
                     .parts)
                cursor_fail(at, "its type is %.40s, and only plain numbers are read",
                            *at->text == '[' ? "a record" : at->text);
        } else if (strcmp(at->text, "fortran_order") == 0) {
            is_reversed = strcmp(cursor_word(at), "True") == 0;
        } else if (parse_value(at->text, HBLOCK_INT64, &size) && size >= 0 &&
                   dataset->axis_count < MAX_DATASET_AXES) {
            dataset->shape[dataset->axis_count++] = size;
        } else if (strcmp(at->text, "shape") != 0) {
            cursor_fail(
                at, "its header is damaged at \"%.40s\", or it has more axes than the limit of %d",
                at->text, MAX_DATASET_AXES);
        }
    }
    if (!dataset->element.parts)
        cursor_fail(at, "its header is damaged: it has no descr");
    for (int d = 0, last = dataset->axis_count - 1; is_reversed && d < last; d++, last--) {
        const int64_t slower = dataset->shape[d];
        dataset->shape[d] = dataset->shape[last];
        dataset->shape[last] = slower;
    }
}

static hblock_status scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                          hblock_error *error)
{
    (void)rule;
    const char *name = name_after_file(memory, file->path);
    node *dataset = name && (*root = tree_create(memory)) ? node_add(memory, *root, name) : NULL;
    if (!dataset)
        return FAIL_MEMORY(error);
    text_cursor at = {file->lent, error, .position = (int64_t)strlen(MAGIC)};
    const int length_bytes = cursor_byte(&at) == 1 ? 2 : 4;
    cursor_byte(&at);
    int64_t length = 0;
    for (int i = 0; i < length_bytes; i++)
        length |= (int64_t)(cursor_byte(&at) & 0xff) << 8 * i;
    dataset->kind = NODE_DATASET;
    dataset->raw = (raw_place){true, .address = at.position + length};
    if (dataset->raw.address > at.file.size)
        cursor_fail(&at, "the file is truncated: it ends within its header");
    at.file.size = dataset->raw.address;
    read_dictionary(&at, dataset);
    const int64_t values = node_values(dataset),
                  width = (int64_t)element_bytes(dataset->element) * dataset->element.parts;
    if (values > MAX_SAMPLES)
        cursor_fail(&at, "its shape is beyond the limit of 2^50 values");
    if (values * width > file->lent.size - dataset->raw.address)
        cursor_fail(&at, "the file is truncated: it ends before its values do");
    return at.status;
}

const store_driver npy_driver = {"NumPy", probe, RAW_STORE, .scan = scan};
