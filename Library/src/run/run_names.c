#include "run/run_names.h"

#include <dirent.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "base/collective.h"
#include "base/comm.h"
#include "base/error.h"
#include "base/wire.h"
#include "catalog/catalog.h"
#include "store/drivers.h"
#include "store/xdmf/xdmf_tree.h"

static hblock_status add_wanted(arena *memory, const char *path, wanted_files *wanted,
                                hblock_error *error)
{
    wanted_file *items = arena_grow(memory, wanted->items, wanted->count, sizeof *items);
    if (!items || !(path = arena_copy(memory, path, strlen(path))))
        return FAIL_MEMORY(error);
    (wanted->items = items)[wanted->count++] = (wanted_file){.path = path};
    return HBLOCK_OK;
}

static void wire_wanted(wire *line, void *contents)
{
    wanted_files *wanted = contents;
    WIRE(line, wanted->count);
    wanted->items = wire_room(line, wanted->items, wanted->count, sizeof *wanted->items);
    for (size_t i = 0; wanted->items && i < wanted->count; i++)
        wire_text(line, &wanted->items[i].path);
}

/* `status` is rank 0's, from making the list. */
static hblock_status share_wanted(const hblock_comm *comm, arena *memory, hblock_status status,
                                  wanted_files *wanted, hblock_error *error)
{
    return comm_share(comm, 0, (wire_message){wire_wanted, wanted}, memory, status, error);
}

/* The folders at the start of a pattern that exist are taken as they are, as run[1] is. */
static const char *escaped_pattern(arena *memory, const char *path)
{
    char *pattern = arena_alloc(memory, 2 * strlen(path) + 1, 1), *end = pattern;
    size_t literal = 0;
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        file_name folder;
        snprintf(folder.text, sizeof folder.text, "%.*s/", (int)(slash - path), path);
        literal = path_is_folder(folder.text) ? (size_t)(slash - path) : literal;
    }
    for (size_t i = 0; pattern && path[i]; i++) {
        if (strchr(i < literal ? "\\*?[" : "\\", path[i]))
            *end++ = '\\';
        *end++ = path[i];
    }
    return pattern;
}

static hblock_status add_matches(arena *memory, const char *path, wanted_files *wanted,
                                 hblock_error *error)
{
    if (!strpbrk(path, "*?[") || path_exists(path))
        return add_wanted(memory, path, wanted, error);
    const char *pattern = escaped_pattern(memory, path);
    glob_t matches = {0};
    const int outcome = pattern ? glob(pattern, 0, NULL, &matches) : GLOB_NOSPACE;
    hblock_status status = outcome == GLOB_NOMATCH ? add_wanted(memory, path, wanted, error)
                           : outcome               ? FAIL_MEMORY(error)
                                                   : HBLOCK_OK;
    for (size_t i = 0; status == HBLOCK_OK && i < matches.gl_pathc; i++)
        status = add_wanted(memory, matches.gl_pathv[i], wanted, error);
    globfree(&matches);
    return status;
}

hblock_status expand_patterns(const hblock_comm *comm, arena *memory, hblock_texts paths,
                              wanted_files *wanted, hblock_error *error)
{
    hblock_status status = HBLOCK_OK;
    for (size_t i = 0; hblock_comm_rank(comm) == 0 && status == HBLOCK_OK && i < paths.count; i++)
        status = add_matches(memory, paths.items[i], wanted, error);
    return share_wanted(comm, memory, status, wanted, error);
}

/* The path with a slash in place of its number, which all tiles of a set share; NULL if it has
 * none. */
static const char *set_key(arena *memory, const char *path, bool *has_memory)
{
    file_number number;
    if (!find_file_number(path, &number))
        return NULL;
    const char *key = arena_format(memory, "%.*s/%s", (int)number.start, path,
                                   path + number.start + number.length);
    *has_memory &= key != NULL;
    return key;
}

static bool note_key(arena *memory, table *known, const char *key)
{
    void **slot = key ? table_slot(memory, known, key) : NULL;
    if (slot)
        *slot = known;
    return slot != NULL;
}

/* If the folder cannot be listed, the set is found to be incomplete later. */
static hblock_status list_folder(arena *memory, const char *folder, const table *sets,
                                 const table *paths, wanted_files *wanted, hblock_error *error)
{
    DIR *listing = opendir(folder);
    bool has_memory = true;
    for (const struct dirent *entry; listing && has_memory && (entry = readdir(listing));) {
        const char *path = arena_format(memory, "%s%s", folder, entry->d_name);
        has_memory = path != NULL;
        const char *key = path ? set_key(memory, path, &has_memory) : NULL;
        if (key && table_find(sets, key) && !table_find(paths, path))
            has_memory = add_wanted(memory, path, wanted, error) == HBLOCK_OK;
    }
    if (listing)
        closedir(listing);
    return has_memory ? HBLOCK_OK : FAIL_MEMORY(error);
}

static hblock_status list_siblings(arena *memory, const scanned_run *run, wanted_files *wanted,
                                   hblock_error *error)
{
    table sets = {0}, paths = {0}, listed = {0};
    bool has_memory = true;
    for (const scanned_file *file = run->items; has_memory && file < run->items + run->count;
         file++) {
        const char *key =
            file->root && file_is_tile(file) ? set_key(memory, file->path, &has_memory) : NULL;
        has_memory = has_memory && note_key(memory, &paths, file->path) &&
                     (!key || note_key(memory, &sets, key));
    }
    for (const scanned_file *file = run->items;
         has_memory && sets.count && file < run->items + run->count; file++) {
        const char *folder =
            arena_copy(memory, file->path, (size_t)(strrchr(file->path, '/') + 1 - file->path));
        if (folder && !table_find(&listed, folder))
            TRY(list_folder(memory, folder, &sets, &paths, wanted, error));
        has_memory = note_key(memory, &listed, folder);
    }
    return has_memory ? HBLOCK_OK : FAIL_MEMORY(error);
}

hblock_status find_siblings(const hblock_comm *comm, arena *memory, const scanned_run *run,
                            wanted_files *wanted, hblock_error *error)
{
    const hblock_status status =
        hblock_comm_rank(comm) == 0 ? list_siblings(memory, run, wanted, error) : HBLOCK_OK;
    return share_wanted(comm, memory, status, wanted, error);
}

/* Some writers add their rank to the name of the heavy file, as in run.0012_p000000.h5. */
const char *find_sidecar(arena *memory, const char *path)
{
    static const char *const endings[] = {".xmf", ".xdmf", ".xdmf2", ".xdmf3"};
    const char *name = strrchr(path, '/'), *dot = strrchr(name, '.'), *rank = strrchr(name, '_');
    const char *stems[] = {dot, name + strlen(name), rank && rank[1] == 'p' ? rank : NULL};
    for (size_t s = 0; s < COUNT_OF(stems); s++)
        for (size_t e = 0; stems[s] && e < COUNT_OF(endings); e++) {
            file_name sidecar;
            snprintf(sidecar.text, sizeof sidecar.text, "%.*s%s", (int)(stems[s] - path), path,
                     endings[e]);
            if (strcmp(sidecar.text, path) != 0 && path_exists(sidecar.text))
                return arena_copy(memory, sidecar.text, strlen(sidecar.text));
        }
    return NULL;
}

typedef struct {
    arena *memory;
    table numbers; /* From a path to its place in the list; or to the table itself, for a file of
                      the run. */
    wanted_files *wanted;
} heavy_search;

static hblock_status add_heavy_file(heavy_search *search, const heavy_reference *reference,
                                    hblock_error *error)
{
    wanted_files *wanted = search->wanted;
    void **slot = table_slot(search->memory, &search->numbers, reference->path);
    if (slot && !*slot) {
        TRY(add_wanted(search->memory, reference->path, wanted, error));
        wanted->items[wanted->count - 1].driver = reference->dataset ? NULL : &binary_driver;
        if ((*slot = ARENA_NEW(search->memory, size_t, 1)))
            *(size_t *)*slot = wanted->count - 1;
    }
    if (!slot || !*slot)
        return FAIL_MEMORY(error);
    if (*slot == &search->numbers || !reference->is_list || !reference->dataset)
        return HBLOCK_OK;
    wanted_file *file = &wanted->items[*(size_t *)*slot];
    const char **lists =
        arena_grow(search->memory, file->lists.items, file->lists.count, sizeof(char *));
    if (!lists)
        return FAIL_MEMORY(error);
    (file->lists.items = lists)[file->lists.count++] = reference->dataset;
    return HBLOCK_OK;
}

static hblock_status add_heavy_files(heavy_search *search, const node *element, hblock_error *error)
{
    heavy_reference reference;
    if (xdmf_refers_to_file(element, &reference))
        TRY(add_heavy_file(search, &reference, error));
    for (size_t i = 0; i < element->children.count; i++)
        TRY(add_heavy_files(search, element->children.items[i], error));
    return HBLOCK_OK;
}

hblock_status find_heavy_files(arena *memory, const scanned_run *run, wanted_files *wanted,
                               hblock_error *error)
{
    heavy_search search = {memory, .wanted = wanted};
    for (size_t i = 0; i < run->count; i++)
        if (!note_key(memory, &search.numbers, run->items[i].path))
            return FAIL_MEMORY(error);
    for (const scanned_file *file = run->items; file < run->items + run->count; file++)
        if (file->root && strcmp(file->driver->name, XDMF_NAME) == 0)
            TRY(add_heavy_files(&search, file->root, error));
    return HBLOCK_OK;
}
