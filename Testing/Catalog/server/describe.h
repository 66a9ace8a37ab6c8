/* What a reader holds, as records of a reply. */
#ifndef HBLOCK_TESTING_DESCRIBE_H
#define HBLOCK_TESTING_DESCRIBE_H

#include "front/haloblock_front.h"

#include <stdio.h>

void describe_run(FILE *reply, const hblock_reader *reader);
/* This rank's blocks, as the last read gave them. */
void describe_output(FILE *reply, const hblock_reader *reader);
void describe_array(FILE *reply, const char *key, const hblock_output_array *array);

#endif
