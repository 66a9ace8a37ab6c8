#include "tool.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void tell_of_losses(const hblock_file *file, const arguments *given)
{
    const bool converts = given->command == COMMAND_CONVERT;
    bool is_curved = false, has_slash = false, has_latitudes = false, is_packed = false;
    hblock_array_info info;
    hblock_mesh mesh;
    for (int i = 0; hblock_file_array(file, i, -1, &info); i++)
        if (info.is_chosen && hblock_file_mesh(file, info.grid, 0, &mesh, NULL) == HBLOCK_OK) {
            is_curved |= mesh.is_curved;
            has_latitudes |= mesh.has_latitudes;
            has_slash |= strchr(info.name, '/') != NULL;
        }
    for (size_t i = 0; i < given->setting_count; i++)
        is_packed |= strcmp(given->settings[i], "ApplyScaling=0") == 0;
    if (!converts && has_latitudes && given->table.weights == HBLOCK_WEIGHTS_AUTO)
        complain("note: ", "y is the latitude, so each sample weighs its area; see --weights");
    if (is_curved && !converts)
        complain("warning: ", "the mesh is curved. The planes are those of its indices or 1D "
                              "coordinates, with no weights for the curvature");
    if (converts && has_slash)
        complain("note: ", "a / in a name becomes _, and a name that is then taken gets a number");
    if (converts && is_packed)
        complain("note: ",
                 "the copy is read with its scale_factor, add_offset and missing values. Other "
                 "units, such as openPMD's unitSI, and netCDF's default fill value are left out");
}

static hblock_status run(hblock_comm *comm, const arguments *given, hblock_error *error)
{
    static subcommand *const commands[] = {run_info, run_profile, run_convert};
    hblock_file *file = NULL;
    hblock_status status = hblock_comm_limit_file_ranks(comm, given->file_ranks, error);
    if (status == HBLOCK_OK && given->command == COMMAND_PICTURE)
        return run_picture(comm, given, error);
    if (status == HBLOCK_OK)
        status = hblock_run_open(comm, given->inputs, given->input_count,
                                 (const char *const *)given->settings, &file, error);
    const bool warns =
        status == HBLOCK_OK && given->command != COMMAND_INFO && !hblock_comm_rank(comm);
    hblock_note note;
    for (int i = 0; warns && hblock_file_note(file, i, &note); i++)
        if (note.is_warning)
            complain("warning: ", note.text);
        else if (given->command == COMMAND_CONVERT || is_worth_telling(note.text))
            complain("note: ", note.text);
    if (warns)
        tell_of_losses(file, given);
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
    arguments given;
    hblock_error error;
    int result =
        parse_arguments(count, words, &given, &error) == HBLOCK_OK ? EXIT_SUCCESS : EXIT_USAGE;
    if (result == EXIT_SUCCESS && !given.wants_help && run(comm, &given, &error) != HBLOCK_OK)
        result = EXIT_FAILURE;
    if (speaks && result != EXIT_SUCCESS)
        complain("", error.message);
    if (speaks && result == EXIT_USAGE)
        fputs("Try haloblock --help.\n", stderr);
    else if (speaks && given.wants_version)
        printf("haloblock %s\n", hblock_version());
    else if (speaks && given.wants_help)
        print_usage();
    free_arguments(&given);
    return result;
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
