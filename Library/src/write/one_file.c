#include "write/writer.h"

#include "base/numbers.h"
#include "store/scanned_file.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* New steps are named as the last one is, or H5Block's readers would not find them. */
static hblock_status continue_steps(hblock_writer *writer, const node *root, hblock_error *error)
{
    bool has_steps = false, has_others = false;
    for (size_t i = 0; i < root->children.count; i++) {
        const char *name = root->children.items[i]->name, *mark = strrchr(name, '#');
        int64_t number;
        if (!multiblock_step_number(name, &number)) {
            has_others |= strcmp(name, UNFINISHED_STEP) != 0;
        } else if (!has_steps || number >= writer->naming.number) {
            has_steps = true;
            writer->naming.number = min64(number, INT64_MAX / 2) + 1;
            writer->naming.digits = number < 0 ? 0 : (int)strlen(mark + 1);
            snprintf(writer->naming.prefix, sizeof writer->naming.prefix, "%.*s",
                     (int)(mark - name), name);
        }
    }
    if (has_others && !has_steps)
        return FAIL(error, HBLOCK_ERROR_FORMAT, "%s: cannot append, as it is not an H5Block file",
                    writer->path);
    return HBLOCK_OK;
}

/* It gets its name once it is whole, or a restart could not append to it. */
static hblock_status create_one_file(const hblock_writer *writer, hblock_error *error)
{
    file_name draft;
    snprintf(draft.text, sizeof draft.text, "%s.part", writer->path);
    TRY(output_create(draft.text, writer->options.attributes, error));
    if (sync_file(draft.text, error) == HBLOCK_OK &&
        rename_file(draft.text, writer->path, error) == HBLOCK_OK)
        return sync_folder_of(writer->path, error);
    unlink(draft.text);
    return HBLOCK_ERROR_FILE;
}

static hblock_status find_last_step(hblock_writer *writer, hblock_error *error)
{
    scanned_file file;
    hblock_status status = scanned_file_create(writer->path, &file, error);
    trial trials = {0};
    if (status == HBLOCK_OK)
        status = scan_file(&file, NULL, &trials, NULL, error);
    trial_end(&trials);
    if (status == HBLOCK_OK)
        status = continue_steps(writer, file.root, error);
    scanned_file_destroy(&file);
    return status;
}

hblock_status rewind_file(const hblock_writer *writer, hblock_error *error)
{
    patches_clear(&writer->overlay->held);
    *writer->overlay = (h5_overlay){0};
    return journal_roll_back(writer->path, error);
}

hblock_status undo_step(const hblock_writer *writer, hblock_error *error)
{
    const int64_t end = writer->overlay->old_end;
    TRY(rewind_file(writer, error));
    return end && truncate(writer->path, end + WRITER_MARK_BYTES) != 0
               ? FAIL_ERRNO(error, writer->path, "cut the file")
               : HBLOCK_OK;
}

static int64_t size_of(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 ? found.st_size : -1;
}

/* A file of another size is no longer as we left it. */
hblock_status unmark_file(const hblock_writer *writer, hblock_error *error)
{
    if (size_of(writer->path) == writer->marked_size &&
        truncate(writer->path, writer->marked_size - WRITER_MARK_BYTES) != 0)
        return FAIL_ERRNO(error, writer->path, "cut the file");
    return HBLOCK_OK;
}

hblock_status commit_step(hblock_writer *writer, hblock_error *error)
{
    TRY(journal_commit(writer->path, &writer->overlay->held, writer->syncs, error));
    writer->marked_size = size_of(writer->path);
    return HBLOCK_OK;
}

/* Opening the file finds the end of its data, and closing it cuts off what a killed step left. */
static hblock_status take_over(hblock_writer *writer, hblock_error *error)
{
    if (!(writer->overlay = ARENA_NEW(&writer->memory, h5_overlay, 1)))
        return FAIL_MEMORY(error);
    snprintf(writer->target.text, sizeof writer->target.text, "%s", writer->path);
    TRY(rewind_file(writer, error));
    const int64_t size = size_of(writer->path);
    h5_output file;
    hblock_status status = output_open(writer->path, writer->overlay, 0, &file, error);
    status = output_close(
        &file, status == HBLOCK_OK ? output_check_appendable(&file, error) : status, error);
    writer->marked_size = writer->overlay->old_end + WRITER_MARK_BYTES;
    if (status != HBLOCK_OK)
        unmark_file(writer, NULL);
    /* HDF5 2 adds a new list of free space as it closes a file that has one. */
    if (status != HBLOCK_OK && size_of(writer->path) > size && truncate(writer->path, size) != 0)
        return FAIL_ERRNO(error, writer->path, "cut the file");
    return status;
}

hblock_status prepare_one_file(hblock_writer *writer, hblock_error *error)
{
    const bool exists = path_exists(writer->path);
    hblock_status status = exists && writer->options.existing == HBLOCK_EXISTING_APPEND
                               ? find_last_step(writer, error)
                               : create_one_file(writer, error);
    if (status == HBLOCK_OK)
        status = take_over(writer, error);
    if (status != HBLOCK_OK && !exists)
        unlink(writer->path);
    return status;
}
