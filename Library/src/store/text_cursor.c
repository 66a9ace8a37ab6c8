#include "store/text_cursor.h"

#include "base/ascii.h"
#include "store/direct/raw.h"
#include "store/direct/text_values.h"

#include <inttypes.h>
#include <stdio.h>

/* So that a file of another kind is refused quickly. */
#define MAX_LINE_BYTES (16 * MIB)

text_cursor cursor_at_start(plain_file file, hblock_error *error)
{
    text_cursor at = {file, .error = error};
    for (const char *mark = BYTE_ORDER_MARK; *mark; mark++)
        if (cursor_byte(&at) != (unsigned char)*mark) {
            at.position = 0;
            break;
        }
    return at;
}

void cursor_fail(text_cursor *at, const char *format, ...)
{
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (cursor_is_good(at))
        at->status = FAIL(at->error, HBLOCK_ERROR_FORMAT, "%s", message);
}

static int look(text_cursor *at)
{
    if (!cursor_is_good(at) || at->position >= at->file.size)
        return -1;
    if (at->position < at->buffer_start || at->position >= at->buffer_end) {
        at->buffer_start = at->position;
        at->buffer_end = min64(at->position + (int64_t)sizeof at->buffer, at->file.size);
        at->status = read_exactly(at->file.descriptor, at->buffer, at->buffer_end - at->position,
                                  at->position, &(hblock_cost){0}, at->error);
    }
    return cursor_is_good(at) ? (unsigned char)at->buffer[at->position - at->buffer_start] : -1;
}

int cursor_byte(text_cursor *at)
{
    const int byte = look(at);
    at->position += byte >= 0;
    return byte;
}

int cursor_peek(text_cursor *at)
{
    while (is_blank(look(at)))
        at->position++;
    return look(at);
}

static void refuse_zero(text_cursor *at)
{
    cursor_fail(
        at,
        "there is a zero at byte %" PRId64
        ", where text should be. The file is damaged, or is in UTF-16 and must be saved as UTF-8",
        at->position);
}

static bool parts_words(const text_cursor *at, int byte)
{
    return is_blank(byte) || (byte > 0 && at->separators && strchr(at->separators, byte));
}

const char *cursor_word(text_cursor *at)
{
    while (parts_words(at, look(at)))
        at->position++;
    size_t length = 0;
    for (int byte; (byte = look(at)) >= 0 && !parts_words(at, byte); at->position++) {
        if (byte == 0)
            refuse_zero(at);
        else if (length + 1 == sizeof at->text)
            cursor_fail(at, "the word at byte %" PRId64 " is too long", at->position);
        else
            at->text[length++] = (char)byte;
    }
    at->text[cursor_is_good(at) ? length : 0] = '\0';
    return at->text;
}

/* What follows may be no text, so it is compared as it stands. */
bool cursor_takes(text_cursor *at, const char *word)
{
    const int64_t start = at->position;
    cursor_peek(at);
    for (; *word && ascii_lower((char)look(at)) == ascii_lower(*word); word++)
        at->position++;
    const bool is_taken = !*word && (look(at) < 0 || parts_words(at, look(at)));
    at->position = is_taken ? at->position : start;
    return is_taken;
}

const char *cursor_line(text_cursor *at)
{
    const int64_t start = at->position;
    size_t length = 0;
    int byte;
    while ((byte = cursor_byte(at)) >= 0 && byte != '\n' && byte != '\r') {
        if (byte == 0)
            refuse_zero(at);
        else if (at->position - start > MAX_LINE_BYTES)
            cursor_fail(at, "the line at byte %" PRId64 " is longer than the limit of 16 MiB",
                        start);
        else if (length + 1 < sizeof at->text && (length || !is_blank(byte)))
            at->text[length++] = (char)byte;
    }
    at->position += byte == '\r' && look(at) == '\n';
    while (length && is_blank(at->text[length - 1]))
        length--;
    at->text[cursor_is_good(at) ? length : 0] = '\0';
    return at->text;
}

static bool take_value(text_cursor *at, const char *what, hblock_type type, void *value)
{
    if (!*cursor_word(at))
        cursor_fail(at, "the file is truncated: it ends before %s", what);
    else if (!parse_value(at->text, type, value))
        cursor_fail(at, "\"%.40s\" stands where %s should be", at->text, what);
    return cursor_is_good(at);
}

double cursor_number(text_cursor *at, const char *what)
{
    double number = 0;
    return take_value(at, what, HBLOCK_FLOAT64, &number) ? number : 0;
}

int64_t cursor_integer(text_cursor *at, const char *what, int64_t least, int64_t most)
{
    int64_t number = least;
    if (take_value(at, what, HBLOCK_INT64, &number) && (number < least || number > most))
        cursor_fail(at, "%s is %" PRId64 ", outside the limits of %" PRId64 " to %" PRId64, what,
                    number, least, most);
    return cursor_is_good(at) ? number : least;
}
