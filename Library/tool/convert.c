/* The convert command. */
#include "tool.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The writer makes the draft under the second name. */
static char draft[PATH_MAX], newborn_draft[PATH_MAX + sizeof ".part"];

static void remove_draft(int number)
{
    unlink(newborn_draft);
    unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

/* A signal that the caller ignores, as nohup does, stays ignored. */
static void remove_draft_if_interrupted(const char *path)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    if (!hblock_convert_draft(path, draft, sizeof draft))
        return;
    snprintf(newborn_draft, sizeof newborn_draft, "%s.part", draft);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], remove_draft) == SIG_IGN)
            signal(signals[i], SIG_IGN);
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
    if (hblock_comm_rank(comm) == 0)
        remove_draft_if_interrupted(given->output);
    status = hblock_comm_agree(comm, status, error);
    if (status == HBLOCK_OK)
        status = hblock_convert(comm, file, given->output, &options, error);
    if (options.options.progress)
        show_progress(1, NULL);
    free(arrays);
    return status;
}
