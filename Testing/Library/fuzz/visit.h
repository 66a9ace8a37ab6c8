#ifndef HBLOCK_TESTING_VISIT_H
#define HBLOCK_TESTING_VISIT_H

#include "haloblock.h"

/* Opens a file whose name begins with "fuzzed", and reads a corner of its first fields and steps.
 */
void visit_file(const char *path, const hblock_file_options *options);

#endif
