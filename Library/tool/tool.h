/* The haloblock command. Every rank runs it; rank 0 speaks. */
#ifndef HBLOCK_TOOL_H
#define HBLOCK_TOOL_H

#include "front/haloblock_front.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

struct cJSON;

typedef enum { COMMAND_INFO, COMMAND_PROFILE, COMMAND_CONVERT, COMMAND_PICTURE } command;

typedef struct {
    int method;         /* That of a projection, or -1 for a slice. */
    double position;    /* NaN for the middle. */
    hblock_range range; /* NaN for that of the values. */
    int size;
    bool has_frames;
} picture_options;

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
    bool json, wants_ranges, wants_help, wants_version;
    hblock_convert_options converting;
    picture_options picture;
} arguments;

void print_usage(void);
/* Free them even after a failure. */
hblock_status parse_arguments(int count, char *words[], arguments *parsed, hblock_error *error);
void free_arguments(arguments *parsed);

typedef hblock_status subcommand(const hblock_comm *comm, const hblock_file *file,
                                 const arguments *given, hblock_error *error);
subcommand run_info, run_profile, run_convert;
/* It opens the run by itself, as a picture places its samples in another way. */
hblock_status run_picture(const hblock_comm *comm, const arguments *given, hblock_error *error);

/* Prints what run_info has found, for people. */
void print_tables(const struct cJSON *run);

__attribute__((format(printf, 3, 4))) hblock_status fail(hblock_error *error, hblock_status status,
                                                         const char *format, ...);
/* Prints a line on standard error. `kind` is "note: ", "warning: " or empty. */
void complain(const char *kind, const char *text);
/* Whether a note bears on the fields that are shown. */
bool is_worth_telling(const char *note);
/* So that no text from a file can steer the terminal. */
void print_text(FILE *stream, const char *text);

typedef struct {
    bool is_shown, counts_bytes; /* Otherwise it counts steps. */
    double total;
    double done, part; /* What earlier calls of the library did, and what the present one does. */
    double started, next_line;
} progress;

progress begin_progress(const hblock_comm *comm, double total, bool counts_bytes);
/* For a call that does the next `part` of the total. */
hblock_read_options report_progress(progress *state, double part);
/* Wipes the bar. */
void end_progress(const progress *state);
/* What the chosen arrays hold in these steps. A last one of -1 is the end. */
double bytes_in_steps(const hblock_file *file, int first, int last);
double bytes_of_array(const hblock_array_info *info);

#endif
