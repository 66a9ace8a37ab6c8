#include "base/trial.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/numbers.h"

/* Time spent asleep counts too, but a slow file system must not pass for a hang. */
#define WAITING_FACTOR 10

typedef struct {
    int64_t cpu_seconds;
    char path[PATH_MAX];
} question;

/* From the shared library, from the plugin, and from a program that has the static library. */
static const char *const helper_folders[] = {".", "../../..", "../lib"};

static bool find_helper(char path[PATH_MAX])
{
    Dl_info self;
    const char *slash = dladdr(helper_folders, &self) ? strrchr(self.dli_fname, '/') : NULL;
    for (size_t i = 0; slash && i < COUNT_OF(helper_folders); i++) {
        snprintf(path, PATH_MAX, "%.*s/%s/haloblock/scan_helper", (int)(slash - self.dli_fname),
                 self.dli_fname, helper_folders[i]);
        if (access(path, X_OK) == 0)
            return true;
    }
    return false;
}

static bool receive(int line, void *message, size_t bytes)
{
    ssize_t got;
    while ((got = recv(line, message, bytes, 0)) < 0 && errno == EINTR)
        ;
    return got == (ssize_t)bytes;
}

/* The line becomes the helper's standard input, and what it prints is not shown. */
static pid_t spawn(char *program, int line)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return 0;
    pid_t helper;
    const bool failed =
        posix_spawn_file_actions_adddup2(&actions, line, STDIN_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) ||
        posix_spawn(&helper, program, &actions, NULL, (char *[]){program, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failed ? 0 : helper;
}

/* The helper speaks first, so that a failure to load it is not blamed on a file. */
static bool start(trial *trials)
{
    char program[PATH_MAX];
    int ends[2];
    if (!find_helper(program) || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *trials = (trial){.helper = spawn(program, ends[1]), .line = ends[0]};
    close(ends[1]);
    if (!trials->helper)
        close(ends[0]);
    else if (!receive(trials->line, &(hblock_error){0}, sizeof(hblock_error)))
        trial_end(trials);
    return trials->helper != 0;
}

hblock_status trial_ask(trial *trials, const char *path, int64_t cpu_seconds,
                        const char *if_it_dies, hblock_error *error)
{
    if (!trials->helper && (trials->has_no_helper || !start(trials))) {
        trials->has_no_helper = true;
        return HBLOCK_OK;
    }
    question asked = {.cpu_seconds = cpu_seconds};
    snprintf(asked.path, sizeof asked.path, "%s", path);
    hblock_error verdict;
    if (send(trials->line, &asked, sizeof asked, MSG_NOSIGNAL) < 0 ||
        !receive(trials->line, &verdict, sizeof verdict))
        error_set(&verdict, HBLOCK_ERROR_FORMAT, "%s: %s", path, if_it_dies);
    if (verdict.status == HBLOCK_OK)
        return HBLOCK_OK;
    trial_end(trials); /* A bad file may have damaged its memory. */
    return FAIL(error, verdict.status, "%s", verdict.message);
}

void trial_end(trial *trials)
{
    if (!trials->helper)
        return;
    close(trials->line);
    while (waitpid(trials->helper, NULL, 0) < 0 && errno == EINTR)
        ;
    trials->helper = 0;
}

/* The application may have blocked or ignored the signals that end a trial. */
static void accept_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

void trial_serve(hblock_status (*action)(const char *path, hblock_error *error))
{
    accept_signals();
    hblock_error verdict = {0};
    question asked;
    while (send(STDIN_FILENO, &verdict, sizeof verdict, 0) > 0 &&
           receive(STDIN_FILENO, &asked, sizeof asked)) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = asked.cpu_seconds}, NULL);
        alarm((unsigned)(WAITING_FACTOR * asked.cpu_seconds));
        verdict.status = action(asked.path, &verdict);
        alarm(0);
    }
    _exit(0);
}
