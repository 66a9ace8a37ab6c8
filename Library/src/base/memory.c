#include "base/memory.h"

#include "base/numbers.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A group without a limit has no such file, or the word "max" in it. */
static double limit_in(const char *path)
{
    char text[32];
    FILE *file = fopen(path, "re");
    if (!file)
        return INFINITY;
    const double bytes = (double)strtoull(fgets(text, sizeof text, file) ? text : "", NULL, 10);
    fclose(file);
    return bytes > 0 ? bytes : INFINITY;
}

/* A batch system sets the limit on the job, some levels above the task's own group. */
static double lowest_above(const char *root, const char *mount, char *group, const char *name)
{
    double lowest = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/sys/fs/cgroup%s%s/%s", root, mount, group, name);
        lowest = fmin(lowest, limit_in(path));
    }
    return lowest;
}

/* Each line is "number:controllers:group". Version 2 of cgroups names no controller. */
double cgroup_memory_limit(const char *root)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    double lowest = INFINITY;
    while (groups && fgets(line, sizeof line, groups)) {
        char *group = line;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            lowest = fmin(lowest, lowest_above(root, "", group, "memory.max"));
        else if (group && strstr(controllers, "memory"))
            lowest = fmin(lowest, lowest_above(root, "/memory", group, "memory.limit_in_bytes"));
    }
    if (groups)
        fclose(groups);
    return lowest;
}

double memory_limit(void)
{
    return fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                cgroup_memory_limit(""));
}

/* OpenMP ends the process if it cannot start a thread. Each takes a stack and a heap of its own. */
int64_t threads_that_fit(void)
{
    struct rlimit space, stack = {.rlim_cur = 8 * MIB};
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
        return INT32_MAX;
    getrlimit(RLIMIT_STACK, &stack);
    char pages[32] = "";
    FILE *usage = fopen("/proc/self/statm", "re");
    if (usage) {
        if (!fgets(pages, sizeof pages, usage))
            pages[0] = '\0';
        fclose(usage);
    }
    const double left =
        (double)space.rlim_cur - strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE);
    const double each =
        64.0 * MIB + (stack.rlim_cur == RLIM_INFINITY ? 8.0 * MIB : (double)stack.rlim_cur);
    return (int64_t)fmax(left / 2 / each, 1);
}
