#include "injection.h"

#include "base/comm.h"
#include "store/hdf5/h5.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define MOST_IDS 100000

static bool is_armed;
static struct {
    atomic_long countdown;
    const char *struck; /* The call that was made to fail. */
} fault;
static hid_t ids[MOST_IDS];
static int id_count;

void arm(void)
{
    is_armed = true;
}

hblock_status disarm(hblock_status status)
{
    is_armed = false;
    return status;
}

static bool strikes(const char *name)
{
    if (!is_armed || atomic_fetch_sub(&fault.countdown, 1) != 1)
        return false;
    fault.struck = name;
    return true;
}

/* Faults strike only this process, so files are scanned here unless a test wants the helper. */
__attribute__((constructor)) static void scan_here(void)
{
    uses_helper = false;
}

int spawn_if_wanted(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                    const posix_spawnattr_t *attributes, char *const words[],
                    char *const settings[])
{
    return uses_helper && !strikes("posix_spawn")
               ? posix_spawn(child, path, actions, attributes, words, settings)
               : ENOENT;
}

/* HDF5 cannot count its ids of all kinds, but they are the only results that are so large. */
static long note_result(const char *name, long result)
{
    if (name[0] == 'H' && result >> 56 > 0 && strcmp(name, "H5Pget_driver") != 0) {
        REQUIRE(id_count < MOST_IDS, "too many ids");
        ids[id_count++] = result;
    }
    return result;
}

/* No call takes more than ten arguments, or a floating-point one that goes elsewhere. */
typedef long any_call(long, long, long, long, long, long, long, long, long, long);

static long pass_on(const char *name, any_call *real, long failure, const long a[])
{
    const bool fails = strikes(name);
    long result = 0;
    if (!fails || strstr(name, "close")) /* A close that fails still lets go. */
        result = real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
    if (fails)
        errno = EIO;
    return fails ? failure : note_result(name, result);
}

#define FAULTY(name, failure)                                                                  \
    any_call real_##name __asm__(#name);                                                       \
    static atomic_long count_of_##name;                                                        \
    long faulty_##name(long a, long b, long c, long d, long e, long f, long g, long h, long i, \
                       long j)                                                                 \
    {                                                                                          \
        count_of_##name += is_armed;                                                           \
        return pass_on(#name, real_##name, failure, (long[]){a, b, c, d, e, f, g, h, i, j});   \
    }
#include "calls.h"

long take_call_count(const char *wanted)
{
#undef FAULTY
#define FAULTY(name, failure)       \
    if (strcmp(wanted, #name) == 0) \
        return atomic_exchange(&count_of_##name, 0);
#include "calls.h"
    give_up(__FILE__, __LINE__, "the library never calls %s", wanted);
}

static int count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    REQUIRE(folder, "cannot list the descriptors");
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void name_the_fault(int signal)
{
    (void)signal;
    if (fault.struck) // NOLINTNEXTLINE(bugprone-signal-handler): the test is over.
        fprintf(stderr, "The last fault was in %s, on rank %d\n", fault.struck, my_rank);
}

void try_each_fault(const char *title, int victim, hblock_status (*attempt)(const void *context),
                    const void *context)
{
    signal(SIGABRT, name_the_fault);
    signal(SIGTERM, name_the_fault);
    OK(attempt(context));
    const int descriptors = count_descriptors();
    long faults = 0, refusals = 0;
    for (;; faults++) {
        fault.struck = NULL;
        fault.countdown = my_rank == victim % rank_count ? faults + 1 : 0;
        const hblock_status status = attempt(context);
        fault.countdown = 0;
        OK(comm_require_same(world, status, "the ranks' statuses differ", &error));
        if (comm_all(world, !fault.struck)) {
            OK(status);
            break;
        }
        if (status != HBLOCK_OK) {
            REFUSED(status, status, " ");
            if (refusals++ % 16 == 0)
                OK(attempt(context));
        }
        assert_int_equal(count_descriptors(), descriptors);
        while (id_count > 0)
            REQUIRE(H5Iis_valid(ids[--id_count]) <= 0, "an HDF5 id was left open");
    }
    assert_true(refusals > 0);
    if (my_rank == 0)
        printf("%s: %ld faults, %ld refusals\n", title, faults, refusals);
}
