#include "store/store.h"

#include <stdio.h>
#include <string.h>

void storage_add_filter(storage *stored, const char *name)
{
    const size_t used = strlen(stored->filters);
    snprintf(stored->filters + used, sizeof stored->filters - used, "%s%s", used ? ", " : "", name);
    stored->is_encoded = true;
}

hyperslab_read whole_dataset(const node *dataset)
{
    hyperslab_read wanted = {.axis_count = dataset->axis_count + (dataset->element.parts > 1),
                             .element = element_bytes(dataset->element)};
    for (int d = 0; d < wanted.axis_count; d++) {
        wanted.step[d] = 1;
        wanted.indices.hi[d] = d < dataset->axis_count ? dataset->shape[d] : dataset->element.parts;
    }
    return wanted;
}

bool folder_has_member(const file_head *head, const char *const members[])
{
    for (; head->is_folder && *members; members++) {
        file_name member;
        snprintf(member.text, sizeof member.text, "%s%s", head->path, *members);
        if (path_exists(member.text))
            return true;
    }
    return false;
}

size_t length_without_member(const char *path, const char *const members[])
{
    const char *slash = strrchr(path, '/');
    for (; slash > path && *members; members++)
        if (strcmp(slash, *members) == 0 && !path_is_folder(path))
            return (size_t)(slash - path);
    return strlen(path);
}
