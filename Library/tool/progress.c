/* A bar on a terminal, and a line now and then in a log. */
#include "tool.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

#define BAR_WIDTH 30
/* The lines of a log come after twice the time so far, within these seconds. */
#define FIRST_LINE 4
#define LONGEST_SILENCE 300

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

progress begin_progress(const hblock_comm *comm, double total, bool counts_bytes)
{
    return (progress){hblock_comm_rank(comm) == 0, counts_bytes, total, .started = now(),
                      .next_line = isatty(STDERR_FILENO) ? 0 : FIRST_LINE};
}

static void print_outlook(const progress *state, double done, double seconds)
{
    const long left = lround(fmin(seconds * (state->total - done) / done, 1e9));
    fprintf(stderr, "%3.0f%%, ", floor(100 * done / state->total));
    if (state->counts_bytes)
        fprintf(stderr, "%s/s", hblock_size_text(done / seconds).text);
    else
        fprintf(stderr, "%.3g steps/s", done / seconds);
    fprintf(stderr, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
}

static void show(double fraction, void *context)
{
    progress *state = context;
    const double seconds = now() - state->started,
                 done = fmin(state->done + fraction * state->part, state->total);
    if (seconds < state->next_line || !(done > 0))
        return;
    const bool is_terminal = isatty(STDERR_FILENO);
    state->next_line = seconds + (is_terminal ? 0.1 : fmin(seconds, LONGEST_SILENCE));
    fputs(is_terminal ? "\r[" : "haloblock: ", stderr);
    for (int i = 0; is_terminal && i < BAR_WIDTH; i++)
        fputc(i < done / state->total * BAR_WIDTH ? '#' : '.', stderr);
    fputs(is_terminal ? "] " : "", stderr);
    print_outlook(state, done, seconds);
    fputs(is_terminal ? "\033[K" : "\n", stderr);
}

hblock_read_options report_progress(progress *state, double part)
{
    state->done += state->part;
    state->part = part;
    if (state->is_shown)
        show(0, state);
    return (hblock_read_options){.progress = state->is_shown ? show : NULL,
                                 .progress_context = state};
}

void end_progress(const progress *state)
{
    if (state->is_shown && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

double bytes_of_array(const hblock_array_info *info)
{
    return (double)info->size[0] * (double)info->size[1] * (double)info->size[2] *
           info->components * (double)hblock_type_size(info->type);
}

double bytes_in_steps(const hblock_file *file, int first, int last)
{
    double bytes = 0;
    hblock_array_info info;
    for (int step = first; step < hblock_file_step_count(file) && (last < 0 || step <= last);
         step++)
        for (int i = 0; i < hblock_file_array_count(file); i++)
            if (hblock_file_array(file, i, step, &info) && info.is_chosen)
                bytes += bytes_of_array(&info);
    return bytes;
}
