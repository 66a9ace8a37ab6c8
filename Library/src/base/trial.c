#include "base/trial.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numbers.h"

/* From the shared library, the plugin, a Python package, and a program with the static library. */
static const char *const helper_folders[] = {"haloblock", "../../../haloblock", ".",
                                             "../" HBLOCK_LIBRARY_FOLDER "/haloblock"};

/* The loader's record of our folder holds even if the working folder has changed since. */
static bool find_helper(const char *program, char path[PATH_MAX])
{
    struct link_map *self;
    char folder[PATH_MAX];
    if (!dladdr1(helper_folders, &(Dl_info){0}, (void **)&self, RTLD_DL_LINKMAP) ||
        (*self->l_name ? dlinfo(self, RTLD_DI_ORIGIN, folder) != 0
                       : !realpath("/proc/self/exe", folder)))
        return false;
    const char *own = *self->l_name ? folder : dirname(folder);
    for (size_t i = 0; i < COUNT_OF(helper_folders); i++)
        if (snprintf(path, PATH_MAX, "%s/%s/%s", own, helper_folders[i], program) < PATH_MAX &&
            access(path, F_OK) == 0)
            return true;
    return false;
}

static bool transfer(int line, wire_direction direction, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t moved = direction == WIRE_PACK
                                  ? send(line, (char *)data + done, bytes - done, MSG_NOSIGNAL)
                                  : recv(line, (char *)data + done, bytes - done, 0);
        if (moved == 0 || (moved < 0 && errno != EINTR))
            return false;
        done += (size_t)max64(moved, 0);
    }
    return true;
}

trial_outcome trial_send(int line, wire_message message)
{
    wire measured = {.direction = WIRE_MEASURE};
    message.describe(&measured, message.contents);
    const size_t bytes = measured.used > MAX_WIRE_BYTES ? 0 : measured.used;
    wire packed = {WIRE_PACK, .data = malloc(sizeof bytes + bytes)};
    if (!packed.data)
        return TRIAL_NO_MEMORY;
    wire_bytes(&packed, (void *)&bytes, sizeof bytes);
    if (bytes)
        message.describe(&packed, message.contents);
    const bool is_sent = transfer(line, WIRE_PACK, packed.data, packed.used);
    free(packed.data);
    return is_sent ? TRIAL_DONE : TRIAL_CRASHED;
}

trial_outcome trial_receive(int line, wire_message message, arena *memory)
{
    size_t bytes;
    if (!transfer(line, WIRE_UNPACK, &bytes, sizeof bytes))
        return TRIAL_CRASHED;
    if (bytes == 0)
        return TRIAL_TOO_LARGE;
    wire packed = {WIRE_UNPACK, malloc(bytes), .memory = memory};
    if (!packed.data)
        return TRIAL_NO_MEMORY;
    const bool is_whole = transfer(line, WIRE_UNPACK, packed.data, bytes);
    if (is_whole)
        message.describe(&packed, message.contents);
    free(packed.data);
    return !is_whole ? TRIAL_CRASHED : packed.failed ? TRIAL_NO_MEMORY : TRIAL_DONE;
}

/* A helper of another release would pack its answers in another way. */
static uint64_t greeting(void)
{
    return hash_text(sizeof(hblock_attribute), hblock_version());
}

bool trial_greet(int line)
{
    return transfer(line, WIRE_PACK, &(uint64_t){greeting()}, sizeof(uint64_t));
}

/* The line becomes the helper's standard input, and what it prints is not shown. A zip or a wheel
 * may have lost the right to run it, which the system's loader does not ask for. */
static pid_t spawn(char *program, int line)
{
    Dl_info loader;
    char *words[] = {program, NULL, NULL};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the address as a number.
    if (access(program, X_OK) != 0 && dladdr((void *)getauxval(AT_BASE), &loader)) {
        words[0] = (char *)loader.dli_fname;
        words[1] = program;
    }
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0)
        return 0;
    pid_t helper;
    const bool failed =
        posix_spawn_file_actions_adddup2(&actions, line, STDIN_FILENO) ||
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
#ifndef __SANITIZE_ADDRESS__ /* A sanitizer's report is wanted. */
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) ||
#endif
        posix_spawn(&helper, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failed ? 0 : helper;
}

/* The helper speaks first, so that a failure to load it is not blamed on a file. */
static bool start(trial *trials, const char *program)
{
    char path[PATH_MAX];
    int ends[2];
    if (!find_helper(program, path) || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return false;
    trials->program = program;
    trials->helper = spawn(path, ends[1]);
    trials->line = ends[0];
    close(ends[1]);
    uint64_t heard;
    if (!trials->helper)
        close(ends[0]);
    else if (!transfer(trials->line, WIRE_UNPACK, &heard, sizeof heard) || heard != greeting())
        trial_end(trials);
    return trials->helper != 0;
}

/* Gives the helper's exit status. A child that the application has forked may share the line, so
 * closing it is not enough. */
static int hang_up(trial *trials)
{
    shutdown(trials->line, SHUT_RDWR);
    close(trials->line);
    int status = 0;
    while (waitpid(trials->helper, &status, 0) < 0 && errno == EINTR)
        ;
    trials->helper = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

void trial_end(trial *trials)
{
    if (trials->helper)
        hang_up(trials);
}

trial_outcome trial_ask(trial *trials, const char *program, wire_message question,
                        wire_message answer, arena *memory)
{
    if (trials->program != program)
        trial_end(trials);
    const bool is_fresh = !trials->helper;
    if (is_fresh && (trials->missing_program == program || !start(trials, program))) {
        trials->missing_program = program;
        return TRIAL_NO_HELPER;
    }
    trial_outcome outcome = trial_send(trials->line, question);
    if (outcome == TRIAL_DONE)
        outcome = trial_receive(trials->line, answer, memory);
    if (outcome != TRIAL_CRASHED && outcome != TRIAL_NO_MEMORY)
        return outcome;
    if (hang_up(trials) == TRIAL_STALLED_STATUS)
        return TRIAL_STALLED;
    /* An earlier file may have damaged its memory. */
    return outcome == TRIAL_CRASHED && !is_fresh
               ? trial_ask(trials, program, question, answer, memory)
               : outcome;
}
