#include "tool.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

hblock_status find_array(const hblock_file *file, const char *name, int *index, hblock_error *error)
{
    *index = hblock_file_find_array(file, name);
    hblock_step_info first;
    hblock_file_step(file, 0, &first);
    return *index >= 0
               ? HBLOCK_OK
               : fail(error, HBLOCK_ERROR_ARGUMENT,
                      "%s: there is no array %s; haloblock info lists them", first.path, name);
}

void complain(const char *kind, const char *text)
{
    fprintf(stderr, "haloblock: %s", kind);
    print_text(stderr, text);
    fputc('\n', stderr);
}

static bool chosen_array(const hblock_file *file, const arguments *given, int place,
                         hblock_array_info *info)
{
    const int index = !given->array_count ? place
                      : place < given->array_count
                          ? hblock_file_find_array(file, given->arrays[place])
                          : -1;
    return hblock_file_array(file, index, -1, info);
}

static void choose_preview(const hblock_file *file, arguments *given)
{
    hblock_convert_options *options = &given->converting;
    int64_t longest = 1;
    hblock_array_info info;
    for (int i = 0; chosen_array(file, given, i, &info); i++)
        for (int a = 0; a < 3; a++) {
            const int64_t end = options->end[a] > 0 && options->end[a] < info.size[a]
                                    ? options->end[a]
                                    : info.size[a];
            longest = end - options->first[a] > longest ? end - options->first[a] : longest;
        }
    for (int a = 0; a < 3; a++)
        if (options->stride[a] * given->preview < longest)
            options->stride[a] = (longest - 1) / given->preview + 1;
}

static void tell_of_losses(const hblock_file *file, const arguments *given)
{
    const bool converts = given->command == COMMAND_CONVERT;
    bool is_curved = false, has_slash = false;
    hblock_array_info info;
    for (int i = 0; chosen_array(file, given, i, &info); i++) {
        is_curved |= hblock_file_form(file, info.grid)->is_curved;
        has_slash |= strchr(info.name, '/') != NULL;
    }
    if (is_curved)
        complain("warning: ", converts
                                  ? "the copy cannot keep a curved mesh. It has the indices or 1D "
                                    "coordinates as x, y and z, and vectors as they are stored"
                                  : "the mesh is curved. The planes are those of its indices or 1D "
                                    "coordinates, with no weights for the curvature");
    if (converts && has_slash)
        complain("note: ", "a / in a name becomes _, and a name that is then taken gets a number");
    if (converts && given->reading.file.skip_scaling)
        complain("note: ",
                 "the copy is read with its scale_factor, add_offset and missing values. Other "
                 "units, such as openPMD's unitSI, and netCDF's default fill value are left out");
}

static hblock_status run(hblock_comm *comm, arguments *given, hblock_error *error)
{
    static subcommand *const commands[] = {run_info, run_profile, run_convert};
    hblock_file *file = NULL;
    hblock_status status = hblock_comm_limit_file_ranks(comm, given->file_ranks, error);
    if (status == HBLOCK_OK)
        status =
            hblock_run_open(comm, given->inputs, given->input_count, &given->reading, &file, error);
    const bool warns =
        status == HBLOCK_OK && given->command != COMMAND_INFO && !hblock_comm_rank(comm);
    hblock_note note;
    for (int i = 0; warns && hblock_file_note(file, i, &note); i++)
        if (note.is_warning)
            complain("warning: ", note.text);
        else if (given->command == COMMAND_CONVERT || strncmp(note.text, "Not a field", 11) != 0)
            complain("note: ", note.text);
    if (warns)
        tell_of_losses(file, given);
    if (status == HBLOCK_OK && given->preview)
        choose_preview(file, given);
    if (status == HBLOCK_OK)
        status = commands[given->command](comm, file, given, error);
    if (status == HBLOCK_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = fail(error, HBLOCK_ERROR_FILE, "cannot write the output: %s", strerror(errno));
    hblock_file_close(&file);
    return hblock_comm_agree(comm, status, error);
}

static int run_command_line(hblock_comm *comm, int count, char *words[])
{
    const bool speaks = hblock_comm_rank(comm) == 0;
    const char *arrays[count], *covariances[count], *vectors[count], *data_folders[count];
    arguments given = {.arrays = arrays,
                       .covariances = covariances,
                       .vectors = vectors,
                       .data_folders = data_folders};
    hblock_error error;
    if (parse_arguments(count, words, &given, &error) != HBLOCK_OK) {
        if (speaks) {
            complain("", error.message);
            fputs("Try haloblock --help.\n", stderr);
        }
        return EXIT_USAGE;
    }
    if (given.wants_version && speaks)
        printf("haloblock %s\n", hblock_version());
    else if (given.wants_help && speaks)
        fputs(usage, stdout);
    if (given.wants_help || run(comm, &given, &error) == HBLOCK_OK)
        return EXIT_SUCCESS;
    if (speaks)
        complain("", error.message);
    return EXIT_FAILURE;
}

int main(int count, char *words[])
{
    setlocale(LC_CTYPE, "C.UTF-8");
#ifdef HBLOCK_WITH_MPI
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    hblock_comm *comm;
    hblock_error error;
    int result = EXIT_FAILURE;
    if (hblock_comm_create(MPI_COMM_WORLD, &comm, &error) == HBLOCK_OK)
        result = run_command_line(comm, count, words);
    else
        complain("", error.message);
    hblock_comm_destroy(&comm);
    MPI_Finalize();
    return result;
#else
    return run_command_line(NULL, count, words);
#endif
}
