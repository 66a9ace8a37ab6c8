/* A writer's files and steps: how they begin, and how they come into readers' sight. */
#include "write/writer.h"

#include "base/numbers.h"

#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <linux/magic.h>
#include <math.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <unistd.h>

static hblock_status change_alone(const hblock_writer *writer, int64_t bytes, file_change *change,
                                  void *context, hblock_error *error)
{
    h5_output file;
    const hblock_status status =
        output_open(writer->target.text, writer->overlay, bytes, &file, error);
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
                 leads(writer) ? change_alone(writer, bytes, change, context, error) : HBLOCK_OK,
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

/* A client of these may write back whole pages, with its old copy of another rank's bytes. */
static bool keeps_ranks_apart(const char *path)
{
    static const uint32_t cached[] = {NFS_SUPER_MAGIC, 0xFF534D42 /* CIFS */, 0xFE534D42 /* SMB2 */,
                                      0x65735546 /* FUSE */};
    file_name copy;
    snprintf(copy.text, sizeof copy.text, "%s", path);
    struct statfs found;
    bool is_safe = statfs(path, &found) == 0 || statfs(dirname(copy.text), &found) == 0;
    for (size_t i = 0; is_safe && i < COUNT_OF(cached); i++)
        is_safe = (uint32_t)found.f_type != cached[i];
    return is_safe;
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
    if (leads(writer) && set->file_per_step)
        status = prepare_run(writer, error);
    else if (leads(writer))
        status = set->existing == HBLOCK_EXISTING_REFUSE && path_exists(writer->path)
                     ? refuse_existing(writer->path, error)
                     : prepare_one_file(writer, error);
    TRY(agree(writer->comm, status, error));
    writer->funnels = hblock_comm_size(writer->comm) > 1 &&
                      !comm_all(writer->comm, keeps_ranks_apart(writer->path));
    return comm_broadcast(writer->comm, &writer->naming, sizeof writer->naming, error);
}

static void destroy(hblock_writer **writer)
{
    if (*writer && (*writer)->overlay)
        patches_clear(&(*writer)->overlay->held);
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
        *made = (hblock_writer){.comm = comm, .naming.prefix = "Step", .syncs = true};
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

file_name step_name(const hblock_writer *writer)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "/%s#%0*" PRId64, writer->naming.prefix,
             writer->naming.digits, writer->naming.number);
    return name;
}

static hblock_status start_step(const h5_output *file, void *time, hblock_error *error)
{
    TRY(output_remove(file, STEP_GROUP, error)); /* An earlier release may have left one. */
    TRY(output_group(file, STEP_GROUP, error));
    TRY(output_group(file, STEP_GROUP "/Block", error));
    hblock_attribute stamp = {TIME_ATTRIBUTE, HBLOCK_FLOAT64, 1, .values = time};
    return output_attributes(file, STEP_GROUP, (hblock_attributes){&stamp, !isnan(*(double *)time)},
                             error);
}

/* If this fails too, readers pass over what is left, and the next step clears it. */
static void drop_step(hblock_writer *writer)
{
    if (leads(writer) && writer->options.file_per_step)
        remove_file(writer->target.text, NULL);
    else if (leads(writer))
        undo_step(writer, NULL);
    comm_all(writer->comm, true); /* No rank may return, and abort the job, before it is gone. */
    writer->in_step = false;
}

hblock_status hblock_writer_begin_step(hblock_writer *writer, double time, hblock_error *error)
{
    if (writer->in_step)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s: the last step has not ended", writer->path);
    const bool has_own_file = writer->options.file_per_step;
    const file_name own = run_step_file(writer->path, writer->naming.number);
    snprintf(writer->target.text, sizeof writer->target.text, "%.*s%s", PATH_MAX,
             has_own_file ? own.text : writer->path, has_own_file ? ".part" : "");
    hblock_status status = HBLOCK_OK;
    if (leads(writer))
        status = has_own_file
                     ? output_create(writer->target.text, writer->options.attributes, error)
                     : rewind_file(writer, error);
    TRY(agree(writer->comm, status, error));
    status = change_file(writer, 0, start_step, &time, error);
    writer->in_step = true;
    writer->failure = (hblock_error){0};
    if (status != HBLOCK_OK)
        drop_step(writer);
    return status;
}

static hblock_status name_step(const h5_output *file, void *writer, hblock_error *error)
{
    const file_name name = step_name(writer);
    return output_move(file, STEP_GROUP, name.text, error);
}

/* The pages that a rank has written are on its own machine. Rank 0 syncs as it publishes. */
static hblock_status sync_values(void *context, hblock_error *error)
{
    const hblock_writer *writer = context;
    return leads(writer) ? HBLOCK_OK : sync_file(writer->target.text, error);
}

static hblock_status publish(hblock_writer *writer, hblock_error *error)
{
    if (writer->overlay)
        return commit_step(writer, error);
    if (writer->syncs)
        TRY(sync_file(writer->target.text, error));
    const file_name name = run_step_file(writer->path, writer->naming.number);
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
    if (!writer->funnels && !comm_all(writer->comm, !writer->syncs))
        TRY(comm_use_file(writer->comm, sync_values, writer, error));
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
    writer->in_step = false;
    return status;
}

static hblock_status mark_end(const hblock_writer *writer, hblock_error *error)
{
    if (writer->overlay)
        return unmark_file(writer, error);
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
    const hblock_status status =
        agree(self->comm, leads(self) ? mark_end(self, error) : HBLOCK_OK, error);
    destroy(writer);
    return status;
}
