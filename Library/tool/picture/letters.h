/* A small font, since a login node may have none. */
#ifndef HBLOCK_TOOL_LETTERS_H
#define HBLOCK_TOOL_LETTERS_H

#include <stdbool.h>

enum { LETTER_WIDTH = 6, LETTER_HEIGHT = 8 };

/* What is not ASCII looks like a question mark. */
bool is_inked(char letter, int column, int row);

#endif
