/* Reading the words and lines of a header. After the first failure, every call gives nothing. */
#ifndef HBLOCK_STORE_TEXT_CURSOR_H
#define HBLOCK_STORE_TEXT_CURSOR_H

#include "store/paths.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    plain_file file;
    hblock_error *error;
    const char *separators; /* What parts words, beside blanks. It may be NULL. */
    hblock_status status;
    int64_t position; /* It may be set. */
    int64_t buffer_start, buffer_end;
    char buffer[8192];
    char text[4096]; /* The last word or line. A longer line is cut. */
} text_cursor;

/* It starts after any mark of UTF-8. */
text_cursor cursor_at_start(plain_file file, hblock_error *error);

static inline bool cursor_is_good(const text_cursor *at)
{
    return at->status == HBLOCK_OK;
}

__attribute__((format(printf, 2, 3))) void cursor_fail(text_cursor *at, const char *format, ...);
/* Fails for want of memory, unless `has_memory`. Returns whether all is still good. */
static inline bool cursor_require(text_cursor *at, bool has_memory)
{
    if (!has_memory && cursor_is_good(at))
        at->status = FAIL_MEMORY(at->error);
    return has_memory && cursor_is_good(at);
}

/* The next byte, or -1 at the end. */
int cursor_byte(text_cursor *at);
/* Moves to the first byte that is no blank, and gives it without taking it; -1 at the end. */
int cursor_peek(text_cursor *at);
/* It is empty at the end. */
const char *cursor_word(text_cursor *at);
/* Takes the next word only if it is this one, in any letter case. */
bool cursor_takes(text_cursor *at, const char *word);
/* The rest of the line, without the blanks round it. */
const char *cursor_line(text_cursor *at);
/* `what` names the number in a message. */
double cursor_number(text_cursor *at, const char *what);
/* After a failure it gives `least`. */
int64_t cursor_integer(text_cursor *at, const char *what, int64_t least, int64_t most);

#endif
