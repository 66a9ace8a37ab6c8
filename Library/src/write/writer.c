/* A writer's files and steps: how they begin, and how they come into readers' sight. */
#include "write/writer.h"

#include "base/numbers.h"
#include "store/scanned_file.h"
#include "write/checks.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static hblock_status change_alone(const char *path, int64_t bytes, file_change *change,
                                  void *context, hblock_error *error)
{
    h5_output file;
    const hblock_status status = output_open(path, bytes, &file, error);
    return output_close(&file, status == HBLOCK_OK ? change(&file, context, error) : status, error);
}

static bool leads(const hblock_writer *writer)
{
    return hblock_comm_rank(writer->comm) == 0;
}

hblock_status change_file(const hblock_writer *writer, int64_t bytes, file_change *change,
                          void *context, hblock_error *error)
{
    return agree(writer->comm,
                 leads(writer) ? change_alone(writer->target.text, bytes, change, context, error)
                               : HBLOCK_OK,
                 error);
}

hblock_status check_in_step(const hblock_writer *writer, hblock_error *error)
{
    if (!writer->in_step)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: no step has begun", writer->path);
    const hblock_status status = writer->failure.status;
    return status == HBLOCK_OK ? status : FAIL(error, status, "%s", writer->failure.message);
}

hblock_status note_outcome(hblock_writer *writer, hblock_status status, const hblock_error *cause,
                           hblock_error *error)
{
    if (status == HBLOCK_OK)
        return status;
    writer->failure = *cause;
    return FAIL(error, status, "%s", cause->message);
}

static hblock_status refuse_existing(const char *path, hblock_error *error)
{
    return FAIL(error, HBLOCK_ERROR_FILE, "%s: the file exists; ask to append or to replace it",
                path);
}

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

static hblock_status prepare_one_file(hblock_writer *writer, hblock_error *error)
{
    if (writer->options.existing == HBLOCK_EXISTING_REPLACE)
        TRY(remove_file(writer->path, error));
    if (!path_exists(writer->path))
        return output_create(writer->path, writer->options.attributes, error);
    if (writer->options.existing != HBLOCK_EXISTING_APPEND)
        return refuse_existing(writer->path, error);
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

static hblock_status prepare_run(hblock_writer *writer, hblock_error *error)
{
    const hblock_existing existing = writer->options.existing;
    number_range old;
    TRY(run_survey(writer->path, 0, false, &old, error));
    if (old.lowest >= 0 && existing == HBLOCK_EXISTING_REFUSE) {
        const file_name first = run_step_file(writer->path, old.lowest);
        return refuse_existing(first.text, error);
    }
    const file_name marker = run_marker(writer->path);
    TRY(remove_file(marker.text, error));
    if (existing == HBLOCK_EXISTING_REPLACE)
        return run_survey(writer->path, 0, true, &old, error);
    writer->naming.number = old.highest + 1;
    return HBLOCK_OK;
}

static hblock_status take_options(hblock_writer *writer, const char *path,
                                  const hblock_writer_options *options, hblock_error *error)
{
    static const int default_level[] = {0, 4, 3}, top_level[] = {0, 9, 22};
    if ((unsigned)options->compression > HBLOCK_COMPRESSION_ZSTD ||
        (unsigned)options->existing > HBLOCK_EXISTING_REPLACE || options->chunk[0] < 0 ||
        options->chunk[1] < 0 || options->chunk[2] < 0 || !path || !*path)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the path is empty, or an option is not valid");
    if (options->level < 0 || options->level > top_level[options->compression])
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "this compression has levels up to %d, not %d",
                    top_level[options->compression], options->level);
    TRY(check_attributes(options->attributes, error));
    writer->options = *options;
    if (options->level == 0)
        writer->options.level = default_level[options->compression];
    writer->path = absolute_path(&writer->memory, path);
    return writer->path ? HBLOCK_OK : FAIL_MEMORY(error);
}

static hblock_status prepare(hblock_writer *writer, const char *path, hblock_error *error)
{
    const hblock_writer_options *set = &writer->options;
    const int64_t settings[] = {set->file_per_step, set->existing, set->compression, set->level,
                                set->chunk[0],      set->chunk[1], set->chunk[2]};
    TRY(comm_require_same(writer->comm,
                          hash_numbers(hash_text(0, path), settings, COUNT_OF(settings)),
                          "the ranks gave different paths or options", error));
    hblock_status status = HBLOCK_OK;
    if (leads(writer))
        status = set->file_per_step ? prepare_run(writer, error) : prepare_one_file(writer, error);
    TRY(agree(writer->comm, status, error));
    return comm_broadcast(writer->comm, &writer->naming, sizeof writer->naming, error);
}

static void destroy(hblock_writer **writer)
{
    if (*writer)
        arena_free(&(*writer)->memory);
    free(*writer);
    *writer = NULL;
}

hblock_status hblock_writer_open(const hblock_comm *comm, const char *path,
                                 const hblock_writer_options *options, hblock_writer **writer,
                                 hblock_error *error)
{
    static const hblock_writer_options defaults = {0};
    hblock_writer *made = malloc(sizeof *made);
    if (made)
        *made = (hblock_writer){.comm = comm, .naming.prefix = "Step"};
    hblock_status status = agree(
        comm,
        made ? take_options(made, path, options ? options : &defaults, error) : FAIL_MEMORY(error),
        error);
    if (status == HBLOCK_OK)
        status = prepare(made, path, error);
    if (status != HBLOCK_OK)
        destroy(&made);
    *writer = made;
    return status;
}

static file_name step_name(const hblock_writer *writer)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "/%s#%0*" PRId64, writer->naming.prefix,
             writer->naming.digits, writer->naming.number);
    return name;
}

static hblock_status clear_step(const h5_output *file, void *context, hblock_error *error)
{
    const hblock_writer *writer = context;
    const file_name name = step_name(writer);
    return output_remove(file, writer->is_named ? name.text : STEP_GROUP, error);
}

static hblock_status start_step(const h5_output *file, void *time, hblock_error *error)
{
    TRY(output_remove(file, STEP_GROUP, error));
    TRY(output_group(file, STEP_GROUP, error));
    TRY(output_group(file, STEP_GROUP "/Block", error));
    hblock_attribute stamp = {TIME_ATTRIBUTE, HBLOCK_FLOAT64, 1, time};
    return output_attributes(file, STEP_GROUP, (hblock_attributes){&stamp, !isnan(*(double *)time)},
                             error);
}

/* If this fails too, readers pass over what is left, and the next step clears it. */
static void drop_step(hblock_writer *writer)
{
    if (leads(writer) && writer->options.file_per_step)
        remove_file(writer->target.text, NULL);
    else if (leads(writer))
        change_alone(writer->target.text, 0, clear_step, writer, NULL);
    writer->in_step = false;
}

static hblock_status create_step_file(const hblock_writer *writer, hblock_error *error)
{
    TRY(remove_file(writer->target.text, error));
    return output_create(writer->target.text, writer->options.attributes, error);
}

hblock_status hblock_writer_begin_step(hblock_writer *writer, double time, hblock_error *error)
{
    if (writer->in_step)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: the last step has not ended", writer->path);
    const bool has_own_file = writer->options.file_per_step;
    const file_name own = run_step_file(writer->path, writer->naming.number);
    snprintf(writer->target.text, sizeof writer->target.text, "%.*s%s", PATH_MAX,
             has_own_file ? own.text : writer->path, has_own_file ? ".part" : "");
    if (has_own_file)
        TRY(agree(writer->comm, leads(writer) ? create_step_file(writer, error) : HBLOCK_OK,
                  error));
    const hblock_status status = change_file(writer, 0, start_step, &time, error);
    writer->in_step = true;
    writer->failure = (hblock_error){0};
    if (status != HBLOCK_OK)
        drop_step(writer);
    return status;
}

static hblock_status name_step(const h5_output *file, void *context, hblock_error *error)
{
    hblock_writer *writer = context;
    const file_name name = step_name(writer);
    TRY(output_move(file, STEP_GROUP, name.text, error));
    writer->is_named = true;
    return HBLOCK_OK;
}

/* Each rank does so, since the pages that it has written are on its own machine. */
static hblock_status sync_target(void *writer, hblock_error *error)
{
    return sync_file(((const hblock_writer *)writer)->target.text, error);
}

static hblock_status publish(hblock_writer *writer, hblock_error *error)
{
    if (writer->syncs)
        TRY(sync_target(writer, error));
    const file_name name = run_step_file(writer->path, writer->naming.number);
    if (writer->options.file_per_step)
        TRY(rename_file(writer->target.text, name.text, error));
    return writer->syncs ? sync_folder_of(writer->path, error) : HBLOCK_OK;
}

void hblock_writer_set_sync(hblock_writer *writer, bool syncs)
{
    writer->syncs = syncs;
}

static hblock_status show_step(hblock_writer *writer, hblock_error *error)
{
    TRY(check_in_step(writer, error));
    if (writer->syncs)
        TRY(comm_use_file(writer->comm, sync_target, writer, error));
    /* The root's table of links doubles when it is full. */
    const int64_t links =
        writer->options.file_per_step ? 0 : clamp64(writer->naming.number, 0, MIB);
    TRY(change_file(writer, 64 * links, name_step, writer, error));
    return agree(writer->comm, leads(writer) ? publish(writer, error) : HBLOCK_OK, error);
}

hblock_status hblock_writer_end_step(hblock_writer *writer, hblock_error *error)
{
    const hblock_status status = show_step(writer, error);
    if (status == HBLOCK_OK)
        writer->naming.number++;
    else if (writer->in_step)
        drop_step(writer);
    writer->in_step = writer->is_named = false;
    return status;
}

static hblock_status mark_end(const hblock_writer *writer, hblock_error *error)
{
    const file_name marker = run_marker(writer->path);
    const int descriptor = open(marker.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0 || close(descriptor) != 0)
        return FAIL_ERRNO(error, marker.text, "create the file");
    return HBLOCK_OK;
}

hblock_status hblock_writer_close(hblock_writer **writer, hblock_error *error)
{
    hblock_writer *self = *writer;
    if (!self)
        return HBLOCK_OK;
    if (self->in_step)
        drop_step(self);
    const bool marks = leads(self) && self->options.file_per_step;
    const hblock_status status =
        agree(self->comm, marks ? mark_end(self, error) : HBLOCK_OK, error);
    destroy(writer);
    return status;
}
