/* The haloblock command. Every rank runs it; rank 0 speaks. */
#ifndef HBLOCK_TOOL_H
#define HBLOCK_TOOL_H

#include "front/haloblock_front.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

struct cJSON;

typedef enum { COMMAND_INFO, COMMAND_PROFILE, COMMAND_CONVERT } command;

typedef struct {
    command command;
    const char *const *inputs;
    size_t input_count;
    const char *output;
    char **settings; /* As hblock_run_open takes them. */
    size_t setting_count;
    const char **covariances;
    hblock_table_request table;
    int steps[2], file_ranks;
    bool json, wants_help, wants_version;
    hblock_convert_options converting;
} arguments;

void print_usage(void);
/* Free them even after a failure. */
hblock_status parse_arguments(int count, char *words[], arguments *parsed, hblock_error *error);
void free_arguments(arguments *parsed);

typedef hblock_status subcommand(const hblock_comm *comm, const hblock_file *file,
                                 const arguments *given, hblock_error *error);
subcommand run_info, run_profile, run_convert;

/* Prints what run_info has found, for people. */
void print_tables(const struct cJSON *run);

__attribute__((format(printf, 3, 4))) hblock_status fail(hblock_error *error, hblock_status status,
                                                         const char *format, ...);
/* Prints a line on standard error. `kind` is "note: ", "warning: " or empty. */
void complain(const char *kind, const char *text);
/* So that no text from a file can steer the terminal. */
void print_text(FILE *stream, const char *text);
/* Draws on a terminal only. A fraction of 1 wipes the bar. */
void show_progress(double fraction, void *context);

#endif
