/* How much memory the processes of a job may use on this machine. */
#ifndef HBLOCK_BASE_MEMORY_H
#define HBLOCK_BASE_MEMORY_H

#include <stdint.h>

/* The machine's memory, or the limit of this process's control group if that is lower. In bytes. */
double memory_limit(void);
/* The lowest limit of the groups that hold this process, or INFINITY. `root` is "" but in tests. */
double cgroup_memory_limit(const char *root);

/* How many threads the limit on this process's address space leaves room for. At least 1. */
int64_t threads_that_fit(void);

#endif
