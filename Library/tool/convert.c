/* The convert command. */
#include "tool.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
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
    hblock_convert_options options = given->converting;
    const int steps[] = {given->steps[0] < 0 ? 0 : given->steps[0], given->steps[1]};
    progress state = begin_progress(comm, bytes_in_steps(file, steps[0], steps[1]), true);
    options.options = report_progress(&state, state.total);
    if (hblock_comm_rank(comm) == 0)
        remove_draft_if_interrupted(given->output);
    const hblock_status status =
        hblock_convert_steps(comm, file, given->output, steps, &options, error);
    end_progress(&state);
    return status;
}
