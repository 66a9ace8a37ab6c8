/* The settings that a test gives to read(). They have the names of the reader's properties. */
#ifndef HBLOCK_TESTING_SETTINGS_H
#define HBLOCK_TESTING_SETTINGS_H

#include "haloblock.h"

#include <cJSON.h>

typedef struct {
    hblock_run_options run;
    hblock_piece_request piece;
    const char *grid;
    const cJSON *arrays; /* Their names, or NULL for all. */
    bool exchanges_ghosts;
} settings;

/* The result points into `given`. A setting of an unknown name ends the program. */
settings parse_settings(cJSON *given);

/* Ends the program over a mistake in the test, which must not pass for the library's refusal. */
__attribute__((noreturn)) void reject(const char *what, const char *name);

#endif
