#include "base/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Time spent asleep counts too, but a slow file system must not pass for a hang. */
#define WAITING_FACTOR 10

/* The application's handlers would report the child's crash as their own. */
static void isolate(int64_t cpu_seconds)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){(rlim_t)cpu_seconds, (rlim_t)cpu_seconds});
    alarm((unsigned)(WAITING_FACTOR * cpu_seconds));
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

hblock_status try_in_child(hblock_status (*action)(void *context, hblock_error *error),
                           void *context, int64_t cpu_seconds, const char *if_it_dies,
                           hblock_error *error)
{
    hblock_error *verdict =
        mmap(NULL, sizeof *verdict, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (verdict == MAP_FAILED)
        return FAIL_MEMORY(error);
    error_set(verdict, HBLOCK_ERROR_FORMAT, "%s", if_it_dies);
    const pid_t child = fork();
    if (child == 0) {
        isolate(cpu_seconds);
        verdict->status = action(context, verdict);
        _exit(0);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        ;
    const hblock_status status = child > 0 ? verdict->status : HBLOCK_OK;
    if (status != HBLOCK_OK)
        error_set(error, status, "%s", verdict->message);
    munmap(verdict, sizeof *verdict);
    return status;
}
