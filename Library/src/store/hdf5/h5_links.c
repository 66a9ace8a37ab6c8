#include "store/hdf5/h5_links.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

h5_guard h5_guard_of(const node *dataset)
{
    while (dataset->parent)
        dataset = dataset->parent;
    return (h5_guard){.data_folders = dataset->data_folders};
}

typedef struct {
    const char *name;
    file_name *found;
    hblock_error *error;
} search;

/* HDF5 passes over a file that it cannot open, so the places after the first count too. */
static hblock_status look_in(const search *s, const char *folder, const char *subfolder)
{
    file_name path;
    if (snprintf(path.text, sizeof path.text, "%s%s%s%s", folder, subfolder, *folder ? "/" : "",
                 s->name) >= PATH_MAX ||
        !path_exists(path.text) || path_is_folder(path.text))
        return HBLOCK_OK;
    hblock_error cause;
    if (refuse_special_file(path.text, &cause) != HBLOCK_OK)
        return FAIL(s->error, HBLOCK_ERROR_ARGUMENT, "%s", cause.message);
    if (!*s->found->text)
        *s->found = path;
    return HBLOCK_OK;
}

/* The order is: an absolute path, the variable's folders, beside the holder, here, and beside the
 * file that a symbolic link leads to. */
hblock_status h5_find_named(h5_guard *guard, const char *holder, const char *name,
                            const char *variable, file_name *found, hblock_error *error)
{
    static const char origin[] = "${ORIGIN}";
    search s = {name, found, error};
    *found->text = '\0';
    if (name[0] == '/') {
        TRY(look_in(&s, "", ""));
        s.name = strrchr(name, '/') + 1;
    }
    char own[PATH_MAX], real[PATH_MAX], prefixes[PATH_MAX];
    snprintf(own, sizeof own, "%s", holder);
    const char *beside = dirname(own), *listed = getenv(variable);
    snprintf(prefixes, sizeof prefixes, "%s", listed ? listed : "");
    for (char *rest = prefixes, *prefix; (prefix = strtok_r(rest, ":", &rest));)
        TRY(strncmp(prefix, origin, strlen(origin)) == 0
                ? look_in(&s, beside, prefix + strlen(origin))
                : look_in(&s, prefix, ""));
    TRY(look_in(&s, beside, ""));
    TRY(look_in(&s, ".", ""));
    if (realpath(holder, real))
        TRY(look_in(&s, dirname(real), ""));
    return *found->text ? add_link(guard->list, found->text, true, error) : HBLOCK_OK;
}

static herr_t check_link(const char *holder, const char *group, const char *name,
                         const char *object, unsigned *flags, hid_t access, void *context)
{
    (void)group, (void)object, (void)flags, (void)access;
    h5_guard *guard = context;
    file_name found;
    return h5_find_named(guard, holder, name, "HDF5_EXT_PREFIX", &found, &guard->refusal) ? -1 : 0;
}

hid_t h5_guarded_access(h5_guard *guard)
{
    guard->refusal.status = HBLOCK_OK;
    const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    if (access >= 0 && H5Pset_elink_cb(access, check_link, guard) >= 0)
        return access;
    h5_release(&access);
    return H5I_INVALID_HID;
}
