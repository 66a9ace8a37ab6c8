#include "tool.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char usage[] =
    "Usage: haloblock info FILE... [--json]\n"
    "       haloblock profile FILE... --array NAME --axis x|y|z\n"
    "       haloblock convert IN... OUT\n"
    "       haloblock --version\n"
    "Run it alone or under mpirun. Several files are one run.\n"
    "\n"
    "info lists grids, arrays, steps, chunks, filters, and what was guessed or left out.\n"
    "profile prints each plane's mean, sum, min, max and standard deviation as CSV.\n"
    "  --array NAME         may be repeated\n"
    "  --covariance A,B     a column for that too; A:0 is a component; may be repeated\n"
    "  --step N             counted from 0; by default the first that has the array\n"
    "  --steps FIRST,LAST   over all these steps; a last one of -1 is the end\n"
    "  --weights W          cartesian, sphere, or auto: a sphere where y is the latitude\n"
    "convert writes one H5MultiBlock file, which appears whole or not at all.\n"
    "  --array NAME          only this array; may be repeated\n"
    "  --chunks X,Y,Z        by default 128,128,128\n"
    "  --compression C       none, gzip or zstd, with a level if wanted: gzip:6\n"
    "  --cache-size MIB      for decoded chunks that hold further steps; by default 1024\n"
    "  --overwrite           replace OUT if it exists\n"
    "For profile and convert:\n"
    "  --region X0,X1,Y0,Y1,Z0,Z1   first and last samples; a last one of -1 is the end\n"
    "  --stride X,Y,Z        every n-th sample\n"
    "  --preview N          one stride that leaves at most N samples on any axis\n"
    "  --threads N           for each rank\n"
    "  --file-ranks N        at most N ranks read or write values at once\n"
    "How to read the file, as the reader's properties of these names say:\n"
    "  --axis-order LETTERS  --centering points|cells  --coordinates X,Y,Z  --origin X,Y,Z\n"
    "  --spacing X,Y,Z  --stored-ghost-layers X,Y,Z  --no-scaling  --collocate\n"
    "  --extra-index N  --vertical-scale S  --level N  --periodic X,Y,Z\n"
    "  --coordinate-system auto|stored|cylindrical|spherical|globe  --vector NAME=U,V,W\n"
    "  --data-folder FOLDER\n"
    "\n"
    "Exit status: 0 on success, 1 on failure, 2 if the arguments are wrong.\n";

const char *const system_names[] = {"auto", "stored", "cylindrical", "spherical", "globe", NULL};

static bool parse_integers(const char *text, int count, int64_t least, int64_t numbers[])
{
    for (int i = 0; i < count; i++) {
        char *end;
        errno = 0;
        numbers[i] = strtoll(text, &end, 10);
        if (errno || end == text || *end != (i + 1 < count ? ',' : '\0') || numbers[i] < least ||
            numbers[i] == INT64_MAX)
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_int(const char *text, int *number)
{
    int64_t wide;
    const bool is_valid = parse_integers(text, 1, 0, &wide) && wide <= INT_MAX;
    *number = is_valid ? (int)wide : 0;
    return is_valid;
}

static bool parse_reals(const char *text, int count, double numbers[])
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

/* The word's place in a list that ends with NULL, or -1. */
static int choice(const char *text, size_t length, const char *const words[])
{
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
            return i;
    return -1;
}

static bool parse_region(const char *text, const hblock_periodic periodic[3],
                         hblock_convert_options *options)
{
    int64_t ends[3][2];
    if (!parse_integers(text, 6, -INT64_MAX, (int64_t *)ends))
        return false;
    for (int a = 0; a < 3; a++) {
        if (!periodic[a] && (ends[a][0] < 0 || (ends[a][1] != -1 && ends[a][1] < ends[a][0])))
            return false;
        options->first[a] = ends[a][0];
        options->end[a] = ends[a][1] + 1;
    }
    return true;
}

static bool parse_periodic(const char *text, hblock_periodic periodic[3])
{
    int64_t kinds[3];
    bool is_valid = parse_integers(text, 3, 0, kinds);
    for (int a = 0; is_valid && a < 3; a++) {
        is_valid = kinds[a] <= HBLOCK_PERIODIC_CLOSED;
        periodic[a] = (hblock_periodic)kinds[a];
    }
    return is_valid;
}

static bool parse_steps(const char *text, arguments *parsed)
{
    int64_t ends[2];
    if (!parse_integers(text, 2, -1, ends) || ends[0] < 0 || ends[0] > INT_MAX || ends[1] > INT_MAX)
        return false;
    parsed->step = (int)ends[0];
    parsed->last_step = (int)ends[1];
    return ends[1] == -1 || ends[1] >= ends[0];
}

static bool parse_compression(const char *text, hblock_convert_options *options)
{
    const size_t length = strcspn(text, ":");
    const int kind = choice(text, length, (const char *[]){"none", "gzip", "zstd", NULL});
    options->compression = (hblock_compression)kind;
    return kind >= 0 && (!text[length] || parse_int(text + length + 1, &options->level));
}

static bool parse_paths(char *text, const char *paths[3])
{
    for (int a = 0; a < 3; a++)
        paths[a] = strsep(&text, ",");
    return !text;
}

enum { INFO = 1 << COMMAND_INFO, PROFILE = 1 << COMMAND_PROFILE, CONVERT = 1 << COMMAND_CONVERT };
#define ANY (INFO | PROFILE | CONVERT)
/* getopt's value holds the option's letter, and the commands that take it. */
#define OPTION(name, has_value, letter, commands)         \
    {                                                     \
        name, has_value, NULL, (commands) << 8 | (letter) \
    }

static const struct option options[] = {OPTION("help", false, 'h', ANY),
                                        OPTION("json", false, 'j', INFO),
                                        OPTION("array", true, 'a', PROFILE | CONVERT),
                                        OPTION("axis", true, 'x', PROFILE),
                                        OPTION("step", true, 'n', PROFILE),
                                        OPTION("steps", true, 'T', PROFILE),
                                        OPTION("covariance", true, 'c', PROFILE),
                                        OPTION("weights", true, 'w', PROFILE),
                                        OPTION("vector", true, 'U', ANY),
                                        OPTION("data-folder", true, 'D', ANY),
                                        OPTION("preview", true, 'p', PROFILE | CONVERT),
                                        OPTION("chunks", true, 'k', CONVERT),
                                        OPTION("compression", true, 'z', CONVERT),
                                        OPTION("cache-size", true, 'm', CONVERT),
                                        OPTION("overwrite", false, 'f', CONVERT),
                                        OPTION("region", true, 'r', PROFILE | CONVERT),
                                        OPTION("stride", true, 's', PROFILE | CONVERT),
                                        OPTION("threads", true, 't', PROFILE | CONVERT),
                                        OPTION("file-ranks", true, 'l', PROFILE | CONVERT),
                                        OPTION("axis-order", true, 'A', ANY),
                                        OPTION("centering", true, 'C', ANY),
                                        OPTION("coordinates", true, 'X', ANY),
                                        OPTION("origin", true, 'O', ANY),
                                        OPTION("spacing", true, 'S', ANY),
                                        OPTION("stored-ghost-layers", true, 'G', ANY),
                                        OPTION("extra-index", true, 'E', ANY),
                                        OPTION("vertical-scale", true, 'V', ANY),
                                        OPTION("level", true, 'R', ANY),
                                        OPTION("coordinate-system", true, 'Y', ANY),
                                        OPTION("periodic", true, 'P', ANY),
                                        OPTION("no-scaling", false, 'N', ANY),
                                        OPTION("collocate", false, 'L', ANY),
                                        {0}};

static bool take_option(char letter, char *value, arguments *parsed)
{
    hblock_file_options *reading = &parsed->reading.file;
    hblock_convert_options *converting = &parsed->converting;
    reading->override_geometry |= letter == 'O' || letter == 'S';
    switch (letter) {
    case 'h':
        return parsed->wants_help = true;
    case 'j':
        return parsed->json = true;
    case 'a':
        return (parsed->arrays[parsed->array_count++] = value) != NULL;
    case 'x':
        parsed->axis = choice(value, strlen(value), (const char *[]){"x", "y", "z", NULL});
        return parsed->axis >= 0;
    case 'n':
        return parse_int(value, &parsed->step) && parse_int(value, &parsed->last_step);
    case 'T':
        return parse_steps(value, parsed);
    case 'c':
        return strchr(parsed->covariances[parsed->covariance_count++] = value, ',') != NULL;
    case 'w':
        parsed->weights = (hblock_weights)choice(
            value, strlen(value), (const char *[]){"cartesian", "sphere", "auto", NULL});
        return (int)parsed->weights >= 0;
    case 'U':
        return (parsed->vectors[parsed->reading.vector_count++] = value) != NULL;
    case 'D':
        return (parsed->data_folders[parsed->reading.data_folder_count++] = value) != NULL;
    case 'p':
        return parse_int(value, &parsed->preview);
    case 'k':
        return parse_integers(value, 3, 1, converting->chunk);
    case 'z':
        return parse_compression(value, converting);
    case 'm':
        if (!parse_int(value, &parsed->reading.cache_size))
            return false;
        parsed->reading.cache_size -= parsed->reading.cache_size == 0;
        return true;
    case 'f':
        return converting->overwrite = true;
    case 'r':
        return (parsed->region = value) != NULL;
    case 's':
        return parse_integers(value, 3, 1, converting->stride);
    case 't':
        return parse_int(value, &converting->options.threads);
    case 'l':
        return parse_int(value, &parsed->file_ranks);
    case 'A':
        return (reading->axis_order = value) != NULL;
    case 'C':
        reading->centering = (hblock_centering)choice(
            value, strlen(value), (const char *[]){"auto", "points", "cells", NULL});
        return (int)reading->centering >= 0;
    case 'X':
        return parse_paths(value, reading->coordinates);
    case 'O':
        return parse_reals(value, 3, reading->origin);
    case 'S':
        return parse_reals(value, 3, reading->spacing);
    case 'G':
        return parse_integers(value, 3, 0, reading->stored_ghosts);
    case 'E':
        return parse_integers(value, 1, 0, &parsed->reading.extra_index);
    case 'V':
        return parse_reals(value, 1, &parsed->reading.vertical_scale) &&
               parsed->reading.vertical_scale != 0;
    case 'R':
        return parsed->reading.has_level = parse_int(value, &parsed->reading.level);
    case 'Y':
        parsed->reading.system = (hblock_system)choice(value, strlen(value), system_names);
        return (int)parsed->reading.system >= 0;
    case 'P':
        return parse_periodic(value, parsed->reading.periodic);
    case 'N':
        return reading->skip_scaling = true;
    default:
        return reading->collocate = true;
    }
}

static hblock_status take_files(int count, char *names[], arguments *parsed, hblock_error *error)
{
    if (parsed->command == COMMAND_CONVERT && count > 0)
        parsed->output = names[--count];
    parsed->inputs = (const char *const *)names;
    parsed->input_count = (size_t)count;
    if (count == 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "a file name is missing");
    if (parsed->command == COMMAND_PROFILE &&
        (parsed->array_count + parsed->covariance_count == 0 || parsed->axis < 0))
        return fail(error, HBLOCK_ERROR_ARGUMENT, "profile needs an --array and an --axis");
    return HBLOCK_OK;
}

hblock_status parse_arguments(int count, char *words[], arguments *parsed, hblock_error *error)
{
    *parsed = (arguments){.arrays = parsed->arrays,
                          .covariances = parsed->covariances,
                          .vectors = parsed->vectors,
                          .data_folders = parsed->data_folders,
                          .axis = -1,
                          .weights = HBLOCK_WEIGHTS_AUTO,
                          .step = -1};
    parsed->reading = (hblock_run_options){
        sizeof parsed->reading, .file = {.spacing = {1, 1, 1}, .fields_optional = true},
        .vectors = parsed->vectors, .data_folders = parsed->data_folders};
    const char *name = count > 1 ? words[1] : "";
    const int chosen =
        choice(name, strlen(name),
               (const char *[]){"info", "profile", "convert", "--help", "-h", "--version", NULL});
    if (chosen < 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "the commands are info, profile and convert");
    parsed->command = (command)chosen;
    parsed->wants_help = chosen > COMMAND_CONVERT;
    parsed->wants_version = strcasecmp(name, "--version") == 0;
    count--, words++;
    opterr = 0;
    for (int found, index;
         !parsed->wants_help && (found = getopt_long(count, words, "h", options, &index)) != -1;) {
        if (found == '?')
            return fail(error, HBLOCK_ERROR_ARGUMENT, "%s is not an option, or lacks its value",
                        words[optind - 1]);
        if (found != 'h' && !(found >> 8 & 1 << chosen))
            return fail(error, HBLOCK_ERROR_ARGUMENT, "%s takes no --%s", name,
                        options[index].name);
        if (!take_option((char)found, optarg, parsed))
            return fail(error, HBLOCK_ERROR_ARGUMENT, "--%s cannot be %s", options[index].name,
                        optarg);
    }
    if (parsed->region &&
        !parse_region(parsed->region, parsed->reading.periodic, &parsed->converting))
        return fail(error, HBLOCK_ERROR_ARGUMENT, "--region cannot be %s", parsed->region);
    return parsed->wants_help ? HBLOCK_OK
                              : take_files(count - optind, words + optind, parsed, error);
}
