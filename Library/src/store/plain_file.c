#include "store/paths.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

hblock_status plain_file_open(const char *path, plain_file *file, hblock_error *error)
{
    *file = (plain_file){.descriptor = -1};
    TRY(refuse_special_file(path, error));
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->descriptor < 0)
        return FAIL_ERRNO(error, path, "open the file");
    struct stat found;
    if (fstat(file->descriptor, &found) != 0) {
        explain_errno(error, path, "open the file");
        close(file->descriptor);
        file->descriptor = -1;
        return HBLOCK_ERROR_FILE;
    }
    file->size = found.st_size;
    /* Widens read-ahead, which decides the speed of a file that is not in the cache. */
    posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
    return HBLOCK_OK;
}
