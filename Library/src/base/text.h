/* Text from a file, in the form in which ParaView can show it and save it in a state file. */
#ifndef HBLOCK_BASE_TEXT_H
#define HBLOCK_BASE_TEXT_H

#include "base/arena.h"

/* Bytes that are not UTF-8 are taken for Latin-1, and control characters become \xNN. It gives the
 * same pointer for text that is valid already, and NULL if memory runs out. */
const char *valid_text(arena *memory, const char *text);
const char *const *valid_texts(arena *memory, const char *const texts[], size_t count);

#endif
