#ifndef HBLOCK_TESTING_VISIT_H
#define HBLOCK_TESTING_VISIT_H

#include <stdbool.h>

enum { MOST_SETTINGS = 8 };

/* What the visits so far have read without an error. */
extern struct reached {
    bool curves, refined_blocks, periods, vectors, tiles, table_of_input, table_of_run;
} reached;

/* Takes the numbers and the pictures of the first fields and steps of a run, or of a corner if it
 * is large. The path begins with "fuzzed", and the settings are a list of valid ones. */
void visit_file(const char *path, const char *const settings[]);

#endif
