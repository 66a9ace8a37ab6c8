/* The program that scans files for the library, so that a damaged one cannot end the caller. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "catalog/catalog.h"
#include "store/drivers.h"
#include "store/scan_wire.h"

#define TICKS_IN_A_SECOND 4
/* Time spent asleep counts too, but a slow file system must not pass for a hang. */
#define WAITING_FACTOR 60

/* A scan that gets on takes memory for its results. One that takes none for too long has stalled.
 */
static volatile struct {
    const arena *results; /* NULL between scans. */
    const void *page;
    size_t used;
    int64_t patience, idle_ticks;
    double idle_since;
} watch;

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void check_progress(int signal)
{
    (void)signal;
    const arena *results = watch.results;
    if (!results)
        return;
    if (watch.idle_ticks++ == 0 || watch.page != results->pages || watch.used != results->used) {
        watch.page = results->pages;
        watch.used = results->used;
        watch.idle_ticks = 1;
        watch.idle_since = processor_seconds();
    }
    if (processor_seconds() - watch.idle_since > (double)watch.patience ||
        watch.idle_ticks > watch.patience * WAITING_FACTOR * TICKS_IN_A_SECOND)
        _exit(TRIAL_STALLED_STATUS);
}

/* The application may have blocked the signal, and may outlive an interrupt from its terminal. */
static void start_watch(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGINT, SIG_IGN);
    signal(SIGALRM, check_progress);
    const struct timeval tick = {.tv_usec = 1000000 / TICKS_IN_A_SECOND};
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
}

static bool answer(const scan_question *asked)
{
    scanned_file file;
    bool has_memory = scanned_file_create(asked->path, &file, NULL) == HBLOCK_OK;
    if (has_memory) {
        trial wants = {asked->settings, asked->lists, .is_helper = true};
        file.driver = numbered_driver(asked->driver);
        file.role = asked->role;
        watch.patience = asked->patience;
        watch.idle_ticks = 0;
        watch.results = &file.results->memory;
        has_memory = catalog_scan(&file, &wants, asked->settings, NULL) == HBLOCK_OK;
    }
    const bool is_sent =
        has_memory && trial_send(STDIN_FILENO, scan_answer_message(&file)) == TRIAL_DONE;
    watch.results = NULL;
    scanned_file_destroy(&file);
    return is_sent;
}

/* The portable library holds this function too, under another name. */
__attribute__((visibility("default"))) int main(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    start_watch();
    for (bool goes_on = trial_greet(STDIN_FILENO); goes_on;) {
        arena memory = {0};
        scan_question asked = {0};
        goes_on =
            trial_receive(STDIN_FILENO, scan_question_message(&asked), &memory) == TRIAL_DONE &&
            answer(&asked);
        arena_free(&memory);
    }
    _exit(0); /* The caller waits, and the libraries have nothing to save. */
}
