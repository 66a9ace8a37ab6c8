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

hblock_status run_convert(const hblock_comm *comm, const hblock_file *file, const arguments *given,
                          hblock_error *error)
{
    int *arrays = calloc((size_t)given->array_count + 1, sizeof *arrays);
    hblock_status status = arrays ? HBLOCK_OK : fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
    for (int i = 0; arrays && status == HBLOCK_OK && i < given->array_count; i++)
        status = find_array(file, given->arrays[i], &arrays[i], error);
    hblock_convert_options options = given->converting;
    options.arrays = given->array_count ? arrays : NULL;
    options.array_count = given->array_count;
    options.options.progress = hblock_comm_rank(comm) == 0 ? show_progress : NULL;
    status = hblock_comm_agree(comm, status, error);
    if (status == HBLOCK_OK)
        status = hblock_convert(comm, file, given->output, &options, error);
    if (options.options.progress)
        show_progress(1, NULL);
    free(arrays);
    return status;
}

static void complain(const char *kind, const char *text)
{
    fprintf(stderr, "haloblock: %s", kind);
    print_text(stderr, text);
    fputc('\n', stderr);
}

static void warn_of_curves(const hblock_file *file, const arguments *given)
{
    bool is_curved = false;
    hblock_array_info info;
    for (int i = 0; i < (given->array_count ? given->array_count : hblock_file_array_count(file));
         i++)
        if (hblock_file_array(
                file, given->array_count ? hblock_file_find_array(file, given->arrays[i]) : i, -1,
                &info))
            is_curved |= hblock_file_form(file, info.grid)->is_curved;
    if (is_curved)
        complain("warning: ", given->command == COMMAND_CONVERT
                                  ? "the copy cannot keep a curved mesh. It has the indices or 1D "
                                    "coordinates as x, y and z, and vectors as they are stored"
                                  : "the mesh is curved. The planes are those of its indices or 1D "
                                    "coordinates, with no weights for the curvature");
}

static hblock_status run(hblock_comm *comm, const arguments *given, hblock_error *error)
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
        else if (given->command == COMMAND_CONVERT) /* The copy will not tell of these. */
            complain("note: ", note.text);
    if (warns)
        warn_of_curves(file, given);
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
    const char *arrays[count];
    arguments given = {.arrays = arrays};
    hblock_error error;
    if (parse_arguments(count, words, &given, &error) != HBLOCK_OK) {
        if (speaks) {
            complain("", error.message);
            fputs("Try haloblock --help.\n", stderr);
        }
        return EXIT_USAGE;
    }
    if (given.wants_help && speaks)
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
