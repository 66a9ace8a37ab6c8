/* An input is a line of options, and then the outline of a file, which is opened and read. */
#include "outline.h"
#include "target.h"
#include "visit.h"

#include <stdlib.h>
#include <string.h>

/* In `axis order|flags|path of x`, the flags are letters. */
static hblock_file_options take_options(char *line)
{
    hblock_file_options options = {.axis_order = strsep(&line, "|")};
    const char *flags = line ? strsep(&line, "|") : "";
    options.coordinates[0] = line;
    options.centering = strchr(flags, 'c') ? HBLOCK_CENTERING_CELLS : HBLOCK_CENTERING_AUTO;
    options.collocate = strchr(flags, 'l');
    options.skip_scaling = strchr(flags, 's');
    options.fields_optional = strchr(flags, 'o');
    options.stored_ghosts[1] = strchr(flags, 'g') != NULL;
    return options;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *outline = text;
    const hblock_file_options options = take_options(strsep(&outline, "\n"));
    write_outline("fuzzed.h5", outline);
    visit_file("fuzzed.h5", &options);
    free(text);
    return 0;
}
