/* What the library calls and glibc 2.17 lacks. */
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Kernels before 4.11 lack it too. It then fills only the members that the library reads. */
int statx(int folder, const char *path, int flags, unsigned mask, struct statx *found)
{
    const int code = (int)syscall(SYS_statx, folder, path, flags, mask, found);
    struct stat plain;
    if (code == 0 || errno != ENOSYS || fstatat(folder, path, &plain, flags) != 0)
        return code;
    *found = (struct statx){
        .stx_ino = plain.st_ino,
        .stx_size = (uint64_t)plain.st_size,
        .stx_mtime = {.tv_sec = plain.st_mtim.tv_sec, .tv_nsec = (uint32_t)plain.st_mtim.tv_nsec},
        .stx_ctime = {.tv_sec = plain.st_ctim.tv_sec, .tv_nsec = (uint32_t)plain.st_ctim.tv_nsec}};
    return 0;
}

/* For libxml2's HTTP client, which the library never lets it use. */
int fcntl64(int descriptor, int command, ...)
{
    (void)descriptor, (void)command;
    errno = ENOSYS;
    return -1;
}
