/*
 * An input is a line of settings with | between them, and then the outlines of files, with a line
 * of -- between them. The first file is opened, or all of them if one of the settings is a *.
 */
#include "outline.h"
#include "target.h"
#include "visit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 4 };

static void write_files(char *outlines)
{
    char path[] = "fuzzed.h5.0";
    for (int i = 0; i < MOST_FILES; i++, path[sizeof path - 2]++) {
        char *end = outlines ? strstr(outlines, "\n--\n") : NULL;
        if (end)
            *end = '\0';
        if (outlines || i == 0)
            write_outline(path, outlines);
        else
            remove(path);
        outlines = end ? end + strlen("\n--\n") : NULL;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *outlines = text,
         *line = strsep(&outlines, "\n");
    const char *settings[MOST_SETTINGS + 1] = {0}, *path = "fuzzed.h5.0", *setting;
    for (int count = 0; count < MOST_SETTINGS && (setting = strsep(&line, "|"));)
        if (strcmp(setting, "*") == 0)
            path = "fuzzed.h5.?";
        else if (hblock_setting_check(setting, NULL) == HBLOCK_OK)
            settings[count++] = setting;
    write_files(outlines);
    visit_file(path, settings);
    free(text);
    return 0;
}

void check_seeds(void)
{
    assert_true(reached.curves);
    assert_true(reached.refined_blocks);
    assert_true(reached.periods);
    assert_true(reached.vectors);
    assert_true(reached.tiles);
    assert_true(reached.table_of_input);
    assert_true(reached.table_of_run);
}
