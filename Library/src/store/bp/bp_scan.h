/* A BP file as one tree for each step. */
#ifndef HBLOCK_STORE_BP_BP_SCAN_H
#define HBLOCK_STORE_BP_BP_SCAN_H

#include "store/bp/bp_file.h"

hblock_status bp_scan(store *file, arena *memory, steps_are_flushes *rule, node **root,
                      hblock_error *error);

int64_t bp_patience(const char *path);

#endif
