/* An input is the name of an object or file, or the text of an attribute. */
#include "target.h"

#include "catalog/attributes.h"
#include "catalog/plain/axes.h"
#include "catalog/words.h"
#include "store/bp/bp_path.h"
#include "store/bp/flat_names.h"
#include "store/multiblock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void take_as_name(const char *name)
{
    name_number found;
    if (last_number(name, &found))
        REQUIRE(isfinite(found.value) && found.start + found.length <= strlen(name) &&
                    !strpbrk(name + found.start + found.length, "0123456789"),
                "that is not the last number");
    const word once = word_of(name), twice = word_of(once.text);
    REQUIRE(strcmp(once.text, twice.text) == 0, "a word is not its own word");
    REQUIRE(axis_of_label(name) == axis_of_label(once.text) && strchr("xyztc", axis_of_label(name)),
            "a label's spelling changes its axis");
    REQUIRE(!axes_are_valid(name) || strlen(name) <= 5, "an axis is named twice");
    REQUIRE(!multiblock_step_number(name, &(int64_t){0}) || strchr(name, '#'), "that is no step");
    REQUIRE(bp_name_length(name) <= strlen(name), "a BP file's name has grown");
}

static void take_as_numbers(const char *text)
{
    const hblock_attribute attribute = {"", HBLOCK_TEXT, 1, .values = &text};
    double few[3], many[9];
    const int count = attribute_numbers(&attribute, many, 9);
    REQUIRE(attribute_numbers(&attribute, few, 3) == (count > 3 ? 0 : count), "the counts differ");
}

/* Each line names a BP file's variable, and an attribute. */
static void take_as_paths(char *lines)
{
    arena memory = {0};
    flat_tree tree = {.memory = &memory};
    hblock_status status = flat_begin(&tree, &error);
    for (char *line; status == HBLOCK_OK && (line = strsep(&lines, "\n"));) {
        node *added;
        status = line[0] == '@' ? flat_attach(&tree, (hblock_attribute){.name = line + 1}, &error)
                                : flat_add(&tree, line, &added, &error);
    }
    REQUIRE(status == HBLOCK_OK || strstr(error.message, "limit"), "%s", error.message);
    flat_finish(&tree);
    arena_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    take_as_name(text);
    take_as_numbers(text);
    take_as_paths(text);
    free(text);
    return 0;
}
