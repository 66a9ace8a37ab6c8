/* The haloblock command. Every rank runs it; rank 0 speaks. */
#ifndef HBLOCK_TOOL_H
#define HBLOCK_TOOL_H

#include "haloblock.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

struct cJSON;

typedef enum { COMMAND_INFO, COMMAND_PROFILE, COMMAND_CONVERT } command;

typedef struct {
    command command;
    const char *const *inputs;
    size_t input_count;
    const char *output, *region;
    const char **arrays;
    int array_count;
    const char **covariances, **vectors, **data_folders;
    int covariance_count;
    int axis, step, last_step, file_ranks, preview;
    bool json, wants_help, wants_version;
    hblock_weights weights;
    hblock_run_options reading;
    hblock_convert_options converting; /* Its region and stride serve a profile too. */
} arguments;

extern const char usage[];
extern const char *const system_names[];
/* The lists in `parsed` come with room for `count` texts each. */
hblock_status parse_arguments(int count, char *words[], arguments *parsed, hblock_error *error);

typedef hblock_status subcommand(const hblock_comm *comm, const hblock_file *file,
                                 const arguments *given, hblock_error *error);
subcommand run_info, run_profile, run_convert;

__attribute__((format(printf, 3, 4))) hblock_status fail(hblock_error *error, hblock_status status,
                                                         const char *format, ...);
hblock_status find_array(const hblock_file *file, const char *name, int *index,
                         hblock_error *error);

/* Prints a line on standard error. `kind` is "note: ", "warning: " or empty. */
void complain(const char *kind, const char *text);

/* Prints what run_info has found, for people. */
void print_tables(const struct cJSON *run);

/* Text from a file, with what is not UTF-8, and control characters if asked, as \xNN. Free it. */
char *escape_text(const char *text, bool escapes_controls);
/* So that no text from a file can steer the terminal. */
void print_text(FILE *stream, const char *text);
/* Draws on a terminal only. A fraction of 1 wipes the bar. */
void show_progress(double fraction, void *context);

#endif
