/*
 * The reader's calls. A read has these steps:
 *   1. Turn the pipeline's update into a request for a piece: its step and its ghost levels.
 *   2. Read the piece, which agrees on any failure that a rank has met alone.
 *   3. Describe its blocks, field data and costs, and agree again.
 */
#include "front/reader.h"

#include "base/collective.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/* A time that has been through text or float32 may fall short of its step by this much of a gap. */
#define TIME_TOLERANCE 1e-3

hblock_status hblock_reader_create(hblock_reader **reader, hblock_error *error)
{
    return hblock_reader_create_with((hblock_texts){0}, NULL, reader, error);
}

hblock_status hblock_reader_create_with(hblock_texts paths, const char *const settings[],
                                        hblock_reader **reader, hblock_error *error)
{
    hblock_reader *made = *reader = calloc(1, sizeof *made);
    const hblock_status status =
        made ? run_create(settings, &made->run, error) : FAIL_MEMORY(error);
    if (status != HBLOCK_OK) {
        hblock_reader_destroy(reader);
        return status;
    }
    made->run->settings.is_picture = true;
    update_contents(made, NULL);
    made->contents.notes = "";
    for (size_t i = 0; i < paths.count; i++)
        hblock_reader_put_text(made, "FileName", paths.items[i]);
    return error_pass_on(&made->bad_setting, error);
}

static void clear_output(hblock_reader *reader)
{
    reader->output = (hblock_output){0};
    arena_free(&reader->output_memory);
}

void hblock_reader_destroy(hblock_reader **reader)
{
    hblock_reader *doomed = *reader;
    if (!doomed)
        return;
    clear_blocks(doomed->blocks, doomed->block_count);
    piece_clear(&doomed->piece);
    hblock_file_close(&doomed->run);
    arena *arenas[] = {&doomed->path_memory, &doomed->status_memory, &doomed->list_memory,
                       &doomed->contents_memory, &doomed->output_memory};
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arena_free(arenas[i]);
    free(doomed);
    *reader = NULL;
}

/* The paths are the same, so the warnings that have been shown are not shown again. */
void hblock_reader_reload(hblock_reader *reader)
{
    clear_output(reader);
    settings_ask_for(&reader->run->settings, REDO_RELOAD);
    reader->is_stale = true;
}

hblock_status hblock_reader_prepare(hblock_reader *reader, hblock_error *error)
{
    clear_output(reader);
    reader->last_failure = 0;
    update_contents(reader, NULL);
    return error_pass_on(&reader->failure, error);
}

hblock_status hblock_reader_prepare_together(hblock_reader *reader, const hblock_comm *comm,
                                             hblock_error *error)
{
    hblock_reader_reload(reader);
    update_contents(reader, comm);
    return error_pass_on(&reader->failure, error);
}

/* A script that runs on every rank may make a reader on some of them only. */
bool hblock_reader_shares_scan(const hblock_reader *reader, bool is_symmetric)
{
    const run_settings *settings = &reader->run->settings;
    return reader->paths.count > 0 && settings->exchange_ghosts &&
           (settings->share_scan == SHARE_SCAN_AUTO ? !is_symmetric
                                                    : settings->share_scan == SHARE_SCAN_ON);
}

const hblock_contents *hblock_reader_contents(const hblock_reader *reader)
{
    return &reader->contents;
}

bool hblock_pieces_match_ranks(int piece, int pieces, int rank, int ranks)
{
    return pieces > 1 && pieces == ranks && piece == rank;
}

int step_for(const double times[], int time_count, const hblock_update *update)
{
    const double time = update->time;
    const int count = update->has_time ? time_count : 0;
    int next = 0; /* Becomes the first step that is after `time`. */
    for (int end = count; next < end;) {
        const int middle = next + (end - next) / 2;
        if (time < times[middle])
            end = middle;
        else
            next = middle + 1;
    }
    if (next == 0)
        return 0;
    const bool falls_short =
        next < count && times[next] - time < TIME_TOLERANCE * (times[next] - times[next - 1]);
    return falls_short ? next : next - 1;
}

static bool wraps(const hblock_reader *reader)
{
    return reader->period[0] || reader->period[1] || reader->period[2];
}

static bool has_no_seam(const hblock_reader *reader, const hblock_update *update)
{
    return update->pieces <= 1 && reader->contents.has_whole_extent && !wraps(reader);
}

/* One block on each rank has no ghosts unless they are needed, as they probably are by filters that
 * cannot be seen, on cells or round a periodic mesh. Partitions have one level, or every surface
 * would show the faces between them. */
static int ghost_levels_for(const hblock_reader *reader, const hblock_update *update)
{
    const int asked = reader->run->settings.ghost_levels,
              least = asked >= 0 ? asked
                                 : !reader->contents.has_whole_extent ||
                                       (reader->has_unseen_filters &&
                                        (reader->has_cell_data || wraps(reader)));
    return has_no_seam(reader, update)
               ? 0
               : (int)max64(max64(least, reader->guard_levels), update->ghost_levels);
}

bool hblock_reader_need_ghosts(hblock_reader *reader, int levels, bool sees_all)
{
    const bool loses_sight = !sees_all && !reader->has_unseen_filters;
    reader->guard_levels = levels;
    reader->has_unseen_filters = !sees_all;
    return max64(levels, loses_sight) > reader->served_levels;
}

static uint64_t subject_of(const hblock_reader *reader, const hblock_update *update)
{
    const view *chosen = &reader->run->view;
    if (reader->is_stale || reader->failure.status != HBLOCK_OK)
        return 0;
    const selection *part = &chosen->selections[chosen->mesh];
    const int *size = chosen->settings->block_size;
    const int64_t request[] = {
        step_for(reader->contents.times, reader->contents.time_count, update),
        ghost_levels_for(reader, update),
        update->piece,
        update->pieces,
        chosen->mesh,
        chosen->settings->distribution,
        size[0],
        size[1],
        size[2]};
    uint64_t subject = hash_numbers(chosen->values_edition, request, COUNT_OF(request));
    return hash_numbers(hash_numbers(hash_numbers(subject, part->first, 3), part->end, 3),
                        part->stride, 3) |
           1;
}

bool hblock_reader_repeats(const hblock_reader *reader, const hblock_update *update)
{
    return reader->last_subject && subject_of(reader, update) == reader->last_subject;
}

static hblock_status list_costs(hblock_reader *reader, hblock_error *error)
{
    static const char *const paths[] = {"no", "direct", "library"};
    const held_values *held = &reader->piece.held;
    for (const held_array *values = held->arrays; values < held->arrays + held->array_count;
         values++) {
        const hblock_cost *cost = &values->cost;
        const char *text = arena_format(
            &reader->output_memory,
            "HaloBlock %s: read %.4f s, decode %.4f s, exchange %.4f s; %" PRId64 " bytes, %" PRId64
            " chunks decoded; %s path (%s)",
            values->field.name, cost->read_seconds, cost->decode_seconds, cost->exchange_seconds,
            cost->bytes_read, cost->chunks_decoded, paths[cost->path], cost->reason);
        if (!texts_add(&reader->output_memory, &reader->output.costs, text))
            return FAIL_MEMORY(error);
    }
    return HBLOCK_OK;
}

hblock_status list_new_warnings(hblock_reader *reader, const view *chosen, arena *memory,
                                hblock_texts *list, hblock_error *error)
{
    for (const hblock_note *note = chosen->notes.items;
         note < chosen->notes.items + chosen->notes.count; note++) {
        if (!note->is_warning || table_find(&reader->warned, note->text))
            continue;
        const char *kept = arena_format(&reader->path_memory, "%s", note->text);
        void **slot = kept ? table_slot(&reader->path_memory, &reader->warned, kept) : NULL;
        if (!slot || !texts_add(memory, list, note->text))
            return FAIL_MEMORY(error);
        *slot = reader;
    }
    return HBLOCK_OK;
}

static hblock_status describe(hblock_reader *reader, const selected_mesh *selected, int64_t blocks,
                              bool warns, hblock_error *error)
{
    TRY(describe_blocks(reader, selected, blocks, error));
    reader->output.block_count = reader->block_count;
    TRY(collect_field_data(reader, selected, error));
    TRY(list_costs(reader, error));
    return warns ? list_new_warnings(reader, &reader->run->view, &reader->output_memory,
                                     &reader->output.warnings, error)
                 : HBLOCK_OK;
}

/* An animation keeps its direction, and skips as many steps as it last did if it did so twice. */
static int predict_move(hblock_reader *reader, int step)
{
    const int move = step - reader->step, before = reader->last_move;
    reader->step = step;
    if (move != 0)
        reader->last_move = move;
    if (reader->contents.time_count < 2)
        return 0;
    return move != 0 && move == before ? move : reader->last_move < 0 && step > 0 ? -1 : 1;
}

static hblock_status check_alone(const hblock_reader *reader, const hblock_update *update,
                                 selected_mesh *selected, hblock_error *error)
{
    TRY(error_pass_on(update->failure, error));
    TRY(error_pass_on(&reader->bad_setting, error));
    TRY(error_pass_on(&reader->failure, error));
    return view_mesh(&reader->run->view, reader->run->view.mesh, reader->step, selected, error);
}

static hblock_status read_output(hblock_reader *reader, const hblock_comm *comm,
                                 const hblock_update *update, hblock_error *error)
{
    const int step = step_for(reader->contents.times, reader->contents.time_count, update);
    piece_request request = {step, .piece = update->piece, .pieces = update->pieces,
                             .steps_ahead = predict_move(reader, step)};
    selected_mesh selected;
    const hblock_status checked = check_alone(reader, update, &selected, error);
    hblock_box asked;
    for (size_t a = 0; checked == HBLOCK_OK && a < 3; a++) {
        const hblock_mesh mesh = mesh_of(&selected);
        reader->extent[2 * a] = (int)mesh.first_index[a];
        reader->extent[2 * a + 1] = (int)(mesh.first_index[a] + mesh.points[a] - 1);
        asked.lo[a] = update->extent[2 * a] - mesh.first_index[a];
        asked.hi[a] = (int64_t)update->extent[2 * a + 1] + 1 - mesh.first_index[a];
        request.asked = update->has_extent ? &asked : NULL;
    }
    /* A filter that has been deleted may linger on some ranks. */
    double levels = ghost_levels_for(reader, update);
    TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, &levels, 1, error));
    reader->output.ghost_levels = request.ghost_levels = (int)levels;
    reader->served_levels = has_no_seam(reader, update) ? INT_MAX : request.ghost_levels;
    reading shared = run_reading(reader->run, comm, &update->options);
    if (!comm) /* The other pieces are probably read on this machine too. */
        shared.files.threads = shared.job.threads =
            thread_count(reader->run->settings.threads, (int)max64(update->pieces, 1));
    reader->output.threads = shared.job.threads;
    const hblock_status status = piece_read(&reader->piece, &shared, &request, checked, error);
    reading_end(&shared);
    TRY(status != HBLOCK_OK ? status : checked);
    TRY(find_stretch(reader, comm, &selected, error));
    /* A rank with no block would take no part in filters such as Outline, and the others would
     * wait. With fewer blocks than the others, it would make that filter read past its lists. */
    double most = (double)max64(reader->piece.held.block_count, 1);
    if (!reader->contents.has_whole_extent)
        TRY(comm_reduce(comm, HBLOCK_REDUCE_MAX, &most, 1, error));
    return agree(comm, describe(reader, &selected, (int64_t)most, update->piece == 0, error),
                 error);
}

bool is_repeated_failure(uint64_t *last, hblock_status status, int step, const hblock_error *error)
{
    const uint64_t before = *last;
    *last = status != HBLOCK_OK && error ? hash_text((uint64_t)step, error->message) : 0;
    return *last && *last == before;
}

hblock_status hblock_reader_read(hblock_reader *reader, const hblock_comm *comm,
                                 const hblock_update *update, hblock_error *error)
{
    clear_output(reader);
    if (reader->is_stale)
        update_contents(reader, NULL);
    const hblock_contents *contents = &reader->contents;
    const hblock_status status =
        read_output(reader, contents->may_communicate ? comm : NULL, update, error);
    reader->bad_setting = (hblock_error){0};
    reader->last_subject = status == HBLOCK_OK ? subject_of(reader, update) : 0;
    if (status != HBLOCK_OK) {
        const int ghost_levels = reader->output.ghost_levels; /* All ranks record the same. */
        mend_message(error);
        clear_output(reader);
        clear_blocks(reader->blocks, reader->block_count);
        reader->blocks = NULL;
        reader->block_count = 0;
        reader->output.ghost_levels = ghost_levels;
    }
    reader->output.fails_again =
        is_repeated_failure(&reader->last_failure, status, reader->step, error);
    reader->output.piece = update->piece;
    reader->output.pieces = update->pieces;
    if ((reader->output.has_time = contents->time_count > 0))
        reader->output.time = contents->times[reader->step];
    return status;
}

const hblock_output *hblock_reader_output(const hblock_reader *reader)
{
    return &reader->output;
}

const hblock_output_block *hblock_reader_block(const hblock_reader *reader, int64_t block)
{
    return block >= 0 && block < reader->output.block_count ? &reader->blocks[block].shown : NULL;
}

const hblock_output_array *hblock_reader_array(const hblock_reader *reader, int64_t block,
                                               int index)
{
    const hblock_output_block *shown = hblock_reader_block(reader, block);
    return shown && index >= 0 && index < shown->array_count ? &reader->blocks[block].arrays[index]
                                                             : NULL;
}
