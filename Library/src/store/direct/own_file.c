#include "store/direct/own_file.h"

#include "store/links.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

file_name own_file_name(const node *dataset, const dataset_map *map, const int64_t origin[],
                        int number)
{
    const file_grid *grid = &map->files;
    char key[MAX_AXES * 24] = "";
    int length = grid->separator ? sprintf(key, grid->has_prefix ? "/c" : "/") : 0;
    for (int d = 0; d < grid->axis_count; d++) {
        if (d > 0 || grid->has_prefix)
            key[length++] = grid->separator;
        length += sprintf(key + length, "%" PRId64, origin[d] / grid->shape[d]);
    }
    file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", dataset->own_files.items[number], key);
    return name;
}

static bool share_a_folder(const char *path, const char *other)
{
    const size_t length = (size_t)(strrchr(path, '/') + 1 - path);
    return strncmp(path, other, length) == 0 && !strchr(other + length, '/');
}

static hblock_status require_allowed(const char *path, const char *namer, const node *object,
                                     hblock_error *error)
{
    while (object->parent)
        object = object->parent;
    return require_data_folder(namer, path, object->data_folders, error);
}

/* A file that is no link may be read if its neighbour could, which spares resolving each path. */
hblock_status own_file_open(own_file *file, const char *path, const char *namer,
                            const node *dataset, bool may_be_absent, hblock_error *error)
{
    if (file->is_open && strcmp(path, file->name.text) == 0)
        return HBLOCK_OK;
    own_file_close(file);
    file->is_in_allowed_folder =
        file->is_in_allowed_folder && share_a_folder(path, file->name.text);
    snprintf(file->name.text, sizeof file->name.text, "%s", path);
    if (!file->is_in_allowed_folder)
        TRY(require_allowed(path, namer, dataset, error));
    enum { FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK };
    int descriptor = open(path, FLAGS | O_NOFOLLOW);
    file->is_in_allowed_folder |= descriptor >= 0;
    if (descriptor < 0 && errno == ENOENT && may_be_absent)
        return HBLOCK_OK;
    if (descriptor < 0 && errno == ELOOP) {
        TRY(require_allowed(path, namer, dataset, error));
        descriptor = open(path, FLAGS);
    }
    struct stat found;
    file->plain.descriptor = descriptor;
    if (!(file->is_open = descriptor >= 0) || fstat(descriptor, &found) != 0)
        return FAIL_ERRNO(error, path, "open the file");
    file->plain.size = found.st_size;
    return S_ISREG(found.st_mode)
               ? HBLOCK_OK
               : FAIL(error, HBLOCK_ERROR_FILE, "%s: this is not a regular file", path);
}

void own_file_close(own_file *file)
{
    if (file->is_open)
        close(file->plain.descriptor);
    file->is_open = false;
}
