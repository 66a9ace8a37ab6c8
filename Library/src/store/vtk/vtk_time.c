/* The format has no time, so each code has found its own place for it. */
#include "store/vtk/vtk_file.h"

#include "base/ascii.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each line of vtk.out begins with a file's number and its time. */
static bool find_listed_time(const char *path, double *time)
{
    file_number number;
    file_name name;
    plain_file list;
    snprintf(name.text, sizeof name.text, "%.*s/vtk.out", (int)(strrchr(path, '/') - path), path);
    if (!find_file_number(path, &number) || plain_file_open(name.text, &list, NULL) != HBLOCK_OK)
        return false;
    text_cursor at = cursor_at_start(list, NULL);
    bool is_found = false;
    for (; cursor_peek(&at) >= 0; cursor_line(&at)) {
        const double own = cursor_number(&at, ""), own_time = cursor_number(&at, "");
        if (cursor_is_good(&at) && own == (double)number.value) {
            *time = own_time;
            is_found = true;
        }
    }
    close(list.descriptor);
    return is_found;
}

bool vtk_find_time(vtk_file *file, const char *path, const char *title)
{
    double time;
    if (starts_alike(title, "PLUTO", 5) && find_listed_time(path, &time))
        return node_attach_numbers(file->memory, file->root, GRID_TIME, &time, 1);
    for (const char *word = title; *word; word++) {
        if (!starts_alike(word, "time", 4) || (word > title && is_letter_or_digit(word[-1])))
            continue;
        const char *sign = word + 4 + strspn(word + 4, " ");
        char *end = NULL;
        if (*sign == '=')
            time = read_decimal(sign + 1, &end);
        const bool is_athenas = word - title >= 4 && starts_alike(word - 4, " at ", 4);
        if (end && end > sign + 1)
            return node_attach_numbers(file->memory, file->root, GRID_TIME, &time, 1) &&
                   (is_athenas ||
                    node_attach_text(file->memory, file->root, GRID_NOTE,
                                     "Guessed time: it is the one in the file's title"));
    }
    return true;
}
