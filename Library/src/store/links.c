#include "store/links.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "store/paths.h"

#define MAX_FOLDER_LIST_BYTES 800

static bool lies_in(const char *real_path, const char *folder)
{
    char real[PATH_MAX];
    if (!realpath(folder, real))
        return false;
    const size_t length = real[1] ? strlen(real) : 0;
    return strncmp(real_path, real, length) == 0 && real_path[length] == '/';
}

static bool lies_beside(const char *real_path, const char *file)
{
    if (path_is_folder(file))
        return lies_in(real_path, file);
    file_name copy;
    snprintf(copy.text, sizeof copy.text, "%s", file);
    return lies_in(real_path, dirname(copy.text));
}

hblock_status require_data_folder(const char *namer, const char *path, hblock_texts data_folders,
                                  hblock_error *error)
{
    char real[PATH_MAX];
    const bool is_resolved = realpath(path, real);
    bool is_allowed = is_resolved ? lies_beside(real, namer) : access(path, F_OK) != 0;
    for (size_t i = 0; is_resolved && !is_allowed && i < data_folders.count; i++)
        is_allowed = lies_in(real, data_folders.items[i]);
    return is_allowed
               ? HBLOCK_OK
               : FAIL(error, HBLOCK_ERROR_ARGUMENT,
                      "%s lies outside the folder of %s, which names it. " DATA_FOLDERS_ADVICE,
                      is_resolved ? real : path, namer);
}

/* Gives a lasting copy of a text that is new, and else NULL. Each call takes a little memory, from
 * which the helper sees that the scan gets on. */
static hblock_status meet(link_list *list, const char *text, const char **kept, hblock_error *error)
{
    const bool is_known = table_find(&list->met, text);
    char *copy = arena_copy(list->memory, text, is_known ? 0 : strlen(text));
    void **slot = copy ? table_slot(list->memory, &list->met, is_known ? text : copy) : NULL;
    if (!slot)
        return FAIL_MEMORY(error);
    *slot = list;
    *kept = is_known ? NULL : copy;
    return HBLOCK_OK;
}

static hblock_status add_folder(link_list *list, const char *folder, hblock_error *error)
{
    const char *before = list->root->linked_folders;
    TRY(meet(list, folder, &folder, error));
    if (!folder || (before && strlen(before) > MAX_FOLDER_LIST_BYTES))
        return HBLOCK_OK;
    const char *all = before ? arena_format(list->memory, "%s, %s", before, folder) : folder;
    if (all && strlen(all) > MAX_FOLDER_LIST_BYTES)
        all = arena_format(list->memory, "%s and perhaps more", all);
    return (list->root->linked_folders = all) ? HBLOCK_OK : FAIL_MEMORY(error);
}

hblock_status add_link(link_list *list, const char *path, bool is_hdf5, hblock_error *error)
{
    const char *kept = NULL;
    char real[PATH_MAX];
    if (list)
        TRY(meet(list, path, &kept, error));
    if (!kept || !realpath(path, real))
        return HBLOCK_OK;
    if (strcmp(real, path) != 0)
        TRY(meet(list, real, &kept, error));
    if (!kept)
        return HBLOCK_OK;
    if (!texts_add(list->memory, &list->root->linked, kept))
        return FAIL_MEMORY(error);
    return is_hdf5 && !lies_beside(real, list->own_path) ? add_folder(list, dirname(real), error)
                                                         : HBLOCK_OK;
}
