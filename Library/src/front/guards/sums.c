/* A Python Calculator's expression, with sums that leave out the marked samples. */
#include "base/numbers.h"
#include "front/guards/guards.h"

#include <ctype.h>

/* Each call of these gets only the samples that are not marked. A default argument is the one way
 * in which a lambda sees the calculator's arrays. The calculator would split the text at an "and".
 */
const char *masked_expression(arena *memory, const char *text)
{
    static const char *const sums[] = {"sum", "mean", "var", "std"};
    const char *made = "";
    while (made && *text) {
        size_t length = 0;
        while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.", text[length])))
            length++;
        bool is_sum = false;
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            is_sum |= strlen(sums[i]) == length && strncmp(text, sums[i], length) == 0 &&
                      text[length + strspn(text + length, " ")] == '(';
        length += length == 0;
        made =
            arena_format(memory,
                         is_sum ? "%s(lambda a, axis=None, m=" GHOST_MARKS_NAME
                                  ", **more: %.*s(a if axis or getattr(m, 'shape', ()) == (0,) or "
                                  "getattr(a, 'shape', ())[:1] != getattr(m, 'shape', ()) "
                                  "else a[m == 0], axis, **more))"
                                : "%s%.*s",
                         made, (int)length, text);
        text += length;
    }
    return made;
}
