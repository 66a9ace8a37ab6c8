/*
 * Preloaded into a job, this makes each open, stat and read of a file under SLOW_FOLDER take as
 * long as on a parallel file system. At the end, each process adds its counts to SLOW_COUNTS.
 */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef enum { OPEN, STAT, READ, KINDS } call_kind;

enum { MOST_DESCRIPTORS = 4096 };

static const long delay_microseconds[KINDS] = {1000, 500, 250};
static atomic_long counts[KINDS];
static bool is_slow[MOST_DESCRIPTORS];

static bool delay(bool applies, call_kind kind)
{
    if (applies) {
        counts[kind]++;
        nanosleep(&(struct timespec){.tv_nsec = 1000 * delay_microseconds[kind]}, NULL);
    }
    return applies;
}

static bool is_in_folder(long path)
{
    const char *folder = getenv("SLOW_FOLDER");
    // NOLINTNEXTLINE(performance-no-int-to-ptr): all arguments are passed on as numbers.
    return folder && path && strncmp((const char *)path, folder, strlen(folder)) == 0;
}

static bool *flag_of(long descriptor)
{
    static _Thread_local bool other;
    other = false;
    return (int)descriptor >= 0 && (int)descriptor < MOST_DESCRIPTORS ? &is_slow[(int)descriptor]
                                                                      : &other;
}

typedef long any_call(long, long, long, long, long);

/* The wrappers have other names in C, so that they do not clash with the headers' declarations. */
#define WRAP(name, before, after)                                            \
    long slow_##name(long a, long b, long c, long d, long e) __asm__(#name); \
    long slow_##name(long a, long b, long c, long d, long e)                 \
    {                                                                        \
        static any_call *real;                                               \
        if (!real)                                                           \
            real = (any_call *)dlsym(RTLD_NEXT, #name);                      \
        const bool applies = before;                                         \
        const long result = real(a, b, c, d, e);                             \
        (after) = applies;                                                   \
        return result;                                                       \
    }

WRAP(open, delay(is_in_folder(a), OPEN), *flag_of(result))
WRAP(open64, delay(is_in_folder(a), OPEN), *flag_of(result))
WRAP(close, false, *flag_of(a))
WRAP(stat, delay(is_in_folder(a), STAT), *flag_of(-1))
WRAP(stat64, delay(is_in_folder(a), STAT), *flag_of(-1))
WRAP(lstat, delay(is_in_folder(a), STAT), *flag_of(-1))
WRAP(lstat64, delay(is_in_folder(a), STAT), *flag_of(-1))
WRAP(statx, delay(is_in_folder(b), STAT), *flag_of(-1))
WRAP(read, delay(*flag_of(a), READ), *flag_of(-1))
WRAP(pread, delay(*flag_of(a), READ), *flag_of(-1))
WRAP(pread64, delay(*flag_of(a), READ), *flag_of(-1))

__attribute__((destructor)) static void report(void)
{
    const char *path = getenv("SLOW_COUNTS");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file) {
        fprintf(file, "%ld %ld %ld\n", counts[OPEN], counts[STAT], counts[READ]);
        fclose(file);
    }
}
