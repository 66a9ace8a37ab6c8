#include "store/scanned_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "store/drivers.h"
#include "store/scan_wire.h"

hblock_status scanned_file_create(const char *path, scanned_file *file, hblock_error *error)
{
    *file = (scanned_file){.results = calloc(1, sizeof *file->results)};
    if (!file->results || !(file->path = store_name(&file->results->memory, path)))
        return FAIL_MEMORY(error);
    return HBLOCK_OK;
}

void scanned_file_destroy(scanned_file *file)
{
    if (file->results)
        arena_free(&file->results->memory);
    free(file->results);
    *file = (scanned_file){0};
}

/* A folder's own stamp does not show changes to its members. */
static uint64_t version_of(const scanned_file *file, file_stamp own)
{
    if (!file->driver->index_name || !path_is_folder(file->path))
        return own.version;
    file_name index;
    snprintf(index.text, sizeof index.text, "%s%s", file->path, file->driver->index_name);
    return stamp_of(index.text).version;
}

static hblock_status copy_data_folders(arena *memory, const run_settings *settings,
                                       hblock_texts *folders, hblock_error *error)
{
    if (!settings || settings->data_folders.count == 0)
        return HBLOCK_OK;
    const char **items = ARENA_NEW(memory, const char *, settings->data_folders.count);
    *folders = (hblock_texts){items, 0};
    for (size_t i = 0; i < settings->data_folders.count; i++)
        if (*settings->data_folders.items[i] && /* An empty row of the panel names no folder. */
            (!items ||
             !(items[folders->count++] = absolute_path(memory, settings->data_folders.items[i]))))
            return FAIL_MEMORY(error);
    return HBLOCK_OK;
}

static hblock_status scan_open_file(scanned_file *file, store *opened, steps_are_flushes *rule,
                                    const run_settings *settings, hblock_error *error)
{
    arena *memory = &file->results->memory;
    TRY(copy_data_folders(memory, settings, &opened->data_folders, error));
    node *root;
    const hblock_status status = file->driver->scan(opened, memory, rule, &root, error);
    if (status != HBLOCK_OK) {
        error_name_file(error, file->path);
        return status;
    }
    for (node *tree = root; tree; tree = tree->next_step)
        if (!make_tree_valid(memory, tree))
            return FAIL_MEMORY(error);
    file->root = root;
    return HBLOCK_OK;
}

/* Leaves the file without a tree if it is to be scanned here after all. The helper does not see
 * what a writer in this process has yet to flush, so then it only shows that the scan is safe. */
static hblock_status ask_helper(scanned_file *file, trial *trials, hblock_error *error)
{
    const store_driver *driver = file->driver;
    scan_question asked = {file->path,       driver_number(driver),
                           file->role,       driver->patience(file->path),
                           trials->settings, trials->lists};
    scanned_file answer;
    const hblock_status status = scanned_file_create(file->path, &answer, error);
    const trial_outcome outcome =
        status != HBLOCK_OK ? TRIAL_NO_MEMORY
                            : trial_ask(trials, driver->helper, scan_question_message(&asked),
                                        scan_answer_message(&answer), &answer.results->memory);
    const bool is_taken = outcome == TRIAL_DONE && !has_unseen_changes(file);
    if (is_taken) {
        answer.role = file->role;
        answer.keeps_records = file->keeps_records;
        const scanned_file unused = *file;
        *file = answer;
        answer = unused;
    }
    scanned_file_destroy(&answer);
    file->lacked_helper = outcome == TRIAL_NO_HELPER;
    if (outcome == TRIAL_NO_MEMORY)
        return FAIL_MEMORY(error);
    if (outcome == TRIAL_CRASHED || outcome == TRIAL_STALLED)
        return FAIL(error, HBLOCK_ERROR_FORMAT,
                    "%s: the %s file's metadata is damaged or truncated: %s", file->path,
                    driver->name,
                    outcome == TRIAL_CRASHED ? "its scan crashed, or ran out of memory"
                                             : "its scan made no progress, and was stopped");
    return is_taken && !file->root ? FAIL(error, file->status, "%s", file->problem) : HBLOCK_OK;
}

hblock_status scan_file(scanned_file *file, steps_are_flushes *rule, trial *trials, store **opened,
                        hblock_error *error)
{
    file->stamp = stamp_of(file->path);
    if (!file->driver)
        TRY(find_driver(file->path, &file->driver, error));
    file->stamp.version = version_of(file, file->stamp);
    if (trials && !trials->is_helper && file->driver->helper)
        TRY(ask_helper(file, trials, error));
    if (file->root)
        return HBLOCK_OK;
    store *own;
    TRY(store_open(file->driver, file->path, 1, &own, error));
    const hblock_status status =
        scan_open_file(file, own, rule, trials ? trials->settings : NULL, error);
    if (status == HBLOCK_OK && opened)
        *opened = own;
    else
        store_close(&own);
    return status;
}

bool scan_is_current(const scanned_file *file)
{
    return file->root && !has_unseen_changes(file) && !file->root->may_differ &&
           !file->root->may_grow && file->stamp.version &&
           file->stamp.version == version_of(file, stamp_of(file->path));
}
