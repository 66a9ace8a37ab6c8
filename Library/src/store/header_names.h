/* What the names in a header mean. */
#ifndef HBLOCK_STORE_HEADER_NAMES_H
#define HBLOCK_STORE_HEADER_NAMES_H

#include "store/tree.h"

typedef struct {
    char text[48];
} squeezed_name;

/* Its letters and digits, in lower case. */
squeezed_name squeezed(const char *name, size_t length);
/* For C's names and their like, such as unsigned_short or float32. It has no parts if the name is
 * not known. */
element_kind element_named(const char *name);
/* The same for numpy's codes, such as <f4. */
element_kind numpy_element(const char *code, bool *is_swapped);
/* The name of an array that has none: that of its file, without the ending and the step's number.
 * NULL if memory runs out. */
const char *name_after_file(arena *memory, const char *path);
/* `name` as it is if that is absolute, and else in the folder. NULL if memory runs out. */
const char *path_in_folder(arena *memory, const char *folder, const char *name);

#endif
