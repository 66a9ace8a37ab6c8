#include "tool.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MOST_OPTIONS 100

void print_usage(void)
{
    puts("Usage: haloblock info FILE... [--json] [--ranges]\n"
         "       haloblock profile FILE... --array NAME --axis x|y|z\n"
         "       haloblock convert IN... OUT\n"
         "       haloblock picture FILE... OUT.png [--array NAME]\n"
         "       haloblock --version\n"
         "Run it alone or under mpirun. Several files are one run.\n"
         "\n"
         "info lists grids, arrays, steps, chunks, filters, and what was guessed or left out.\n"
         "  --ranges           each step's minimum, maximum and count of NaN, for each array\n"
         "profile prints each plane's mean, sum, min, max and standard deviation as CSV.\n"
         "  --covariance A,B   a column for that too; A:0 is a component; may be repeated\n"
         "  --weights W        cartesian, sphere, or auto: a sphere where y is the latitude\n"
         "convert writes one H5MultiBlock file, whole or not at all, and an XDMF sidecar.\n"
         "  --chunks X,Y,Z     by default 128,128,128\n"
         "  --compression C    none, gzip or zstd, with a level if wanted: gzip:6\n"
         "  --overwrite        replace OUT if it exists\n"
         "picture draws a slice or a projection, with a colour bar. It needs no display.\n"
         "  --axis x|y|z       the one to look along; by default z\n"
         "  --at POSITION      of the slice on that axis; by default the middle\n"
         "  --project METHOD   integral, mean, min or max along the axis, in place of a slice\n"
         "  --range LOW,HIGH   of the colours; by default that of all the frames\n"
         "  --size PIXELS      of the longer side; by default 800\n"
         "For every command:\n"
         "  --step N           counted from 0; profile and picture take the first by default\n"
         "  --steps FIRST,LAST a last one of -1 is the end; profile pools them, and picture\n"
         "                     writes OUT_0000.png and so on\n"
         "  --file-ranks N     at most N ranks read or write values at once\n"
         "\n"
         "Every command takes the reader's settings:");
    hblock_setting setting;
    for (int i = 0; hblock_setting_at(i, &setting); i++)
        printf("  --%s%s%s\n      %s: %s%s\n", setting.flag, setting.form ? " " : "",
               setting.form ? setting.form : "", setting.name, setting.help,
               setting.kind == HBLOCK_TEXTS && !setting.count ? "; may be repeated" : "");
    puts("\nExit status: 0 on success, 1 on failure, 2 if the arguments are wrong.");
}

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

/* The word's place in a list that ends with NULL, or -1. */
static int choice(const char *text, size_t length, const char *const words[])
{
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
            return i;
    return -1;
}

static bool parse_steps(const char *text, arguments *parsed)
{
    int64_t ends[2];
    if (!parse_integers(text, 2, -1, ends) || ends[0] < 0 || ends[0] > INT_MAX || ends[1] > INT_MAX)
        return false;
    parsed->steps[0] = (int)ends[0];
    parsed->steps[1] = (int)ends[1];
    return ends[1] == -1 || ends[1] >= ends[0];
}

static bool parse_reals(const char *text, int count, double numbers[])
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? ',' : '\0') || !isfinite(numbers[i]))
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_range(const char *text, hblock_range *range)
{
    double ends[2];
    if (!parse_reals(text, 2, ends))
        return false;
    *range = (hblock_range){ends[0], ends[1]};
    return ends[0] < ends[1];
}

static bool parse_compression(const char *text, hblock_convert_options *options)
{
    const size_t length = strcspn(text, ":");
    const int kind = choice(text, length, (const char *[]){"none", "gzip", "zstd", NULL});
    options->compression = (hblock_compression)kind;
    return kind >= 0 && (!text[length] || parse_int(text + length + 1, &options->level));
}

enum {
    INFO = 1 << COMMAND_INFO,
    PROFILE = 1 << COMMAND_PROFILE,
    CONVERT = 1 << COMMAND_CONVERT,
    PICTURE = 1 << COMMAND_PICTURE
};
#define ANY (INFO | PROFILE | CONVERT | PICTURE)
/* getopt's value holds the option's letter, and the commands that take it. */
#define OPTION(name, has_value, letter, commands)         \
    {                                                     \
        name, has_value, NULL, (commands) << 8 | (letter) \
    }

static const struct option own_options[] = {
    OPTION("help", false, 'h', ANY),          OPTION("json", false, 'j', INFO),
    OPTION("ranges", false, 'R', INFO),       OPTION("axis", true, 'x', PROFILE | PICTURE),
    OPTION("at", true, 'a', PICTURE),         OPTION("project", true, 'p', PICTURE),
    OPTION("range", true, 'r', PICTURE),      OPTION("size", true, 's', PICTURE),
    OPTION("step", true, 'n', ANY),           OPTION("steps", true, 'T', ANY),
    OPTION("covariance", true, 'c', PROFILE), OPTION("weights", true, 'w', PROFILE),
    OPTION("chunks", true, 'k', CONVERT),     OPTION("compression", true, 'z', CONVERT),
    OPTION("overwrite", false, 'f', CONVERT), OPTION("file-ranks", true, 'l', ANY)};

/* The settings come first, so that an option's index is that of its setting. */
static void list_options(struct option options[MOST_OPTIONS])
{
    hblock_setting setting;
    int count = 0;
    for (; hblock_setting_at(count, &setting); count++)
        options[count] =
            (struct option){setting.flag, setting.form ? required_argument : optional_argument,
                            NULL, (count + 1) << 16 | ANY << 8};
    memcpy(options + count, own_options, sizeof own_options);
}

static bool take_option(char letter, char *value, arguments *parsed)
{
    switch (letter) {
    case 'h':
        return parsed->wants_help = true;
    case 'j':
        return parsed->json = true;
    case 'x':
        parsed->table.axis = choice(value, strlen(value), (const char *[]){"x", "y", "z", NULL});
        return parsed->table.axis >= 0;
    case 'n':
        return parse_int(value, &parsed->steps[0]) && parse_int(value, &parsed->steps[1]);
    case 'T':
        return parsed->picture.has_frames = parse_steps(value, parsed);
    case 'R':
        return parsed->wants_ranges = true;
    case 'a':
        return parse_reals(value, 1, &parsed->picture.position);
    case 'p':
        parsed->picture.method =
            choice(value, strlen(value), (const char *[]){"integral", "mean", "min", "max", NULL});
        return parsed->picture.method >= 0;
    case 'r':
        return parse_range(value, &parsed->picture.range);
    case 's':
        return parse_int(value, &parsed->picture.size) && parsed->picture.size >= 64 &&
               parsed->picture.size <= 8192;
    case 'c':
        return strchr(parsed->covariances[parsed->table.covariances.count++] = value, ',') != NULL;
    case 'w':
        parsed->table.weights = (hblock_weights)choice(
            value, strlen(value), (const char *[]){"cartesian", "sphere", "auto", NULL});
        return (int)parsed->table.weights >= 0;
    case 'k':
        return parse_integers(value, 3, 1, parsed->converting.chunk);
    case 'z':
        return parse_compression(value, &parsed->converting);
    case 'f':
        return parsed->converting.overwrite = true;
    default:
        return parse_int(value, &parsed->file_ranks);
    }
}

static hblock_status add_setting(arguments *parsed, const char *name, const char *value,
                                 hblock_error *error)
{
    char **settings = realloc(parsed->settings, (parsed->setting_count + 2) * sizeof *settings);
    parsed->settings = settings ? settings : parsed->settings;
    if (!settings || asprintf(&settings[parsed->setting_count], "%s=%s", name, value) < 0)
        return fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
    settings[++parsed->setting_count] = NULL;
    return hblock_setting_check(settings[parsed->setting_count - 1], error);
}

/* A bare switch is on, unless that is the default. A list with a text for each axis has commas. */
static hblock_status take_setting(int index, char *value, arguments *parsed, hblock_error *error)
{
    hblock_setting setting;
    hblock_setting_at(index, &setting);
    if (!value || setting.kind != HBLOCK_TEXTS || !setting.count)
        return add_setting(parsed, setting.name,
                           value                     ? value
                           : *setting.initial == '1' ? "0"
                                                     : "1",
                           error);
    hblock_status status = HBLOCK_OK;
    while (status == HBLOCK_OK && value)
        status = add_setting(parsed, setting.name, strsep(&value, ","), error);
    return status;
}

static hblock_status take_files(int count, char *names[], arguments *parsed, hblock_error *error)
{
    if (parsed->command >= COMMAND_CONVERT && count > 0)
        parsed->output = names[--count];
    parsed->inputs = (const char *const *)names;
    parsed->input_count = (size_t)count;
    if (count == 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "a file name is missing");
    if (parsed->command == COMMAND_PROFILE && parsed->table.axis < 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT, "profile needs an --axis");
    if (parsed->command == COMMAND_INFO && parsed->steps[0] >= 0 && !parsed->wants_ranges)
        return fail(error, HBLOCK_ERROR_ARGUMENT,
                    "info takes --step and --steps only with --ranges");
    if (parsed->picture.method >= 0 && !isnan(parsed->picture.position))
        return fail(error, HBLOCK_ERROR_ARGUMENT, "a projection takes no --at");
    const char *suffix = parsed->command == COMMAND_PICTURE ? strrchr(parsed->output, '.') : ".png";
    if (!suffix || strcasecmp(suffix, ".png") != 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT,
                    "the last name is that of the picture, and must end in .png");
    return HBLOCK_OK;
}

hblock_status parse_arguments(int count, char *words[], arguments *parsed, hblock_error *error)
{
    const char **covariances = calloc((size_t)count, sizeof *covariances);
    *parsed = (arguments){.covariances = covariances,
                          .table = {-1, HBLOCK_WEIGHTS_AUTO, {covariances, 0}},
                          .steps = {-1, -1},
                          .picture = {-1, NAN, {NAN, NAN}, .size = 800}};
    if (!covariances || add_setting(parsed, "FieldsOptional", "On", error) != HBLOCK_OK)
        return fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
    const char *name = count > 1 ? words[1] : "";
    const int chosen = choice(name, strlen(name),
                              (const char *[]){"info", "profile", "convert", "picture", "--help",
                                               "-h", "--version", NULL});
    if (chosen < 0)
        return fail(error, HBLOCK_ERROR_ARGUMENT,
                    "the commands are info, profile, convert and picture");
    parsed->command = (command)chosen;
    parsed->wants_help = chosen > COMMAND_PICTURE;
    parsed->wants_version = strcasecmp(name, "--version") == 0;
    count--, words++;
    opterr = 0;
    struct option options[MOST_OPTIONS] = {0};
    list_options(options);
    for (int found, index;
         !parsed->wants_help && (found = getopt_long(count, words, "h", options, &index)) != -1;) {
        if (found == '?')
            return fail(error, HBLOCK_ERROR_ARGUMENT, "%s is not an option, or lacks its value",
                        words[optind - 1]);
        if (found != 'h' && !(found >> 8 & 1 << chosen))
            return fail(error, HBLOCK_ERROR_ARGUMENT, "%s takes no --%s", name,
                        options[index].name);
        if (found >> 16 && take_setting(index, optarg, parsed, error) != HBLOCK_OK)
            return error->status;
        if (!(found >> 16) && !take_option((char)found, optarg, parsed))
            return fail(error, HBLOCK_ERROR_ARGUMENT, "--%s cannot be %s", options[index].name,
                        optarg);
    }
    return parsed->wants_help ? HBLOCK_OK
                              : take_files(count - optind, words + optind, parsed, error);
}

void free_arguments(arguments *parsed)
{
    for (size_t i = 0; i < parsed->setting_count; i++)
        free(parsed->settings[i]);
    free(parsed->settings);
    free(parsed->covariances);
}
