/* The fuzzer must see the scanning code and its crashes, so no helper starts. */
#include <errno.h>

int __wrap_posix_spawn(void) // NOLINT(bugprone-reserved-identifier)
{
    return ENOENT;
}
