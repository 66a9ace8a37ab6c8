/* Text that VTK, Python and ParaView's state files can hold, and lists of texts. */
#ifndef HBLOCK_BASE_TEXT_H
#define HBLOCK_BASE_TEXT_H

#include "base/arena.h"
#include "front/haloblock_front.h"

/* Both show control characters, and bytes that are not UTF-8, as \xNN, but a text keeps its lines
 * and tabs. They return plain ASCII as it is given, and NULL without memory. */
const char *valid_name(arena *memory, const char *name);
const char *valid_text(arena *memory, const char *text);

/* As strtod, whatever locale the application has chosen. */
double read_decimal(const char *text, char **end);

/* Makes it a valid text, as a path in it may not be. */
void mend_message(hblock_error *error);

/* The text is not copied, and only this call may have made the list. False if the text is NULL, or
 * memory runs out. */
bool texts_add(arena *memory, hblock_texts *list, const char *text);

/* Some names, with commas between, and a count of the rest. It starts zeroed. */
typedef struct {
    char text[400];
    size_t length, unlisted;
} name_list;

void name_list_add(name_list *list, const char *name);
const char *name_list_text(name_list *list);

#endif
