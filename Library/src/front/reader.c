/*
 * The reader's public calls. A read has these steps:
 *   1. Turn the pipeline's update into a request for a piece: its step and its ghost levels.
 *   2. Agree on any failure that a rank has met alone, in a setting or while scanning.
 *   3. Read the piece.
 *   4. Describe its blocks, field data and costs, and agree again.
 */
#include "base/comm.h"
#include "base/numbers.h"
#include "base/text.h"
#include "front/blocks.h"
#include "front/contents.h"
#include "front/field_data.h"
#include "read/piece/piece.h"
#include "read/piece/request.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct hblock_reader {
    reader_settings settings;
    hblock_error bad_setting; /* The next read reports it. */
    reader_contents contents;
    hblock_piece *piece;
    uint64_t last_subject;
    int last_step, last_move;

    hblock_output output; /* It points into the members below. */
    output_blocks blocks;
    field_data field_data;
    text_list warnings, costs;
    arena memory;
};

hblock_status hblock_reader_create(hblock_reader **reader, hblock_error *error)
{
    hblock_reader *made = *reader = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->settings = settings_defaults();
    hblock_status status = contents_init(&made->contents, &made->settings, error);
    if (status == HBLOCK_OK)
        status = hblock_piece_create(&made->piece, error);
    if (status != HBLOCK_OK)
        hblock_reader_destroy(reader);
    return status;
}

static void clear_output(hblock_reader *reader)
{
    reader->output = (hblock_output){0};

    field_data_clear(&reader->field_data);
    text_list_clear(&reader->warnings);
    text_list_clear(&reader->costs);
    arena_free(&reader->memory);
}

void hblock_reader_destroy(hblock_reader **reader)
{
    if (!*reader)
        return;
    clear_output(*reader);
    blocks_clear(&(*reader)->blocks);
    hblock_piece_destroy(&(*reader)->piece);
    contents_clear(&(*reader)->contents);
    settings_clear(&(*reader)->settings);
    free(*reader);
    *reader = NULL;
}

bool hblock_reader_set_numbers(hblock_reader *reader, const char *name, const double values[],
                               size_t count)
{
    return settings_set_numbers(&reader->settings, name, values, count, &reader->bad_setting);
}

bool hblock_reader_set_texts(hblock_reader *reader, const char *name, const char *const values[],
                             size_t count)
{
    return settings_set_texts(&reader->settings, name, values, count, &reader->bad_setting);
}

bool hblock_reader_set_field_status(hblock_reader *reader, const char *name, bool on)
{
    return name && settings_set_field_status(&reader->settings, name, on,
                                             text_set_has(&reader->contents.field_names, name),
                                             &reader->bad_setting);
}

bool hblock_reader_forget_named_fields(hblock_reader *reader)
{
    const bool had_any = text_set_any(&reader->settings.fields_named);
    text_set_clear(&reader->settings.fields_named);
    settings_ask_for(&reader->settings, had_any ? REDO_CHOICE : REDO_NOTHING);
    return had_any;
}

bool hblock_reader_field_status(const hblock_reader *reader, const char *name)
{
    return name && !text_set_has(&reader->settings.fields_off, name);
}

/* The paths are the same, so the warnings that have been shown are not shown again. */
void hblock_reader_reload(hblock_reader *reader)
{
    clear_output(reader);
    settings_ask_for(&reader->settings, REDO_RELOAD);
}

static hblock_status report(const hblock_error *failure, hblock_error *error)
{
    if (!failure || failure->status == HBLOCK_OK)
        return HBLOCK_OK;
    return FAIL(error, failure->status, "%s", failure->message);
}

hblock_status hblock_reader_prepare(hblock_reader *reader, hblock_error *error)
{
    clear_output(reader);
    contents_update(&reader->contents, &reader->settings, NULL);
    return report(&reader->contents.failure, error);
}

hblock_status hblock_reader_prepare_together(hblock_reader *reader, const hblock_comm *comm,
                                             hblock_error *error)
{
    hblock_reader_reload(reader);
    contents_update(&reader->contents, &reader->settings, comm);
    return report(&reader->contents.failure, error);
}

/* A script that runs on every rank may make a reader on some of them only. */
bool hblock_reader_shares_scan(const hblock_reader *reader, bool is_symmetric)
{
    const reader_settings *settings = &reader->settings;
    return settings->paths.count > 0 && settings->exchange_ghosts &&
           (settings->share_scan == SHARE_SCAN_AUTO ? !is_symmetric
                                                    : settings->share_scan == SHARE_SCAN_ON);
}

const hblock_contents *hblock_reader_contents(const hblock_reader *reader)
{
    return &reader->contents.shown;
}

bool hblock_pieces_match_ranks(int piece, int pieces, int rank, int ranks)
{
    return pieces > 1 && pieces == ranks && piece == rank;
}

static int ghost_levels_for(const reader_settings *settings, const reader_contents *contents,
                            const hblock_update *update, bool has_cell_fields)
{
    const bool is_only_piece = update->pieces <= 1,
               wraps = contents->period[0] || contents->period[1] || contents->period[2];
    if (is_only_piece && contents->shown.has_whole_extent && !wraps)
        return 0;
    /* Filters ask for ghosts only if there are several pieces, however many blocks and seams one
     * has. */
    const int automatic = is_only_piece || has_cell_fields || wraps;
    return (int)max64(settings->ghost_levels >= 0 ? settings->ghost_levels : automatic,
                      update->ghost_levels);
}

static hblock_piece_request request_for(const hblock_reader *reader, const hblock_update *update)
{
    const reader_settings *settings = &reader->settings;
    const reader_contents *contents = &reader->contents;
    hblock_piece_request request = {
        .selection = contents->selection,
        .arrays = contents->chosen,
        .array_count = contents->chosen_count,
        .ghost_levels =
            ghost_levels_for(settings, contents, update, contents_has_cell_fields(contents)),
        .piece = update->piece,
        .pieces = update->pieces,
        .options = {.threads = settings->threads,
                    .progress = update->progress,
                    .progress_context = update->progress_context},
        .cyclic = settings->distribution == DISTRIBUTION_CYCLIC};
    if (update->has_time)
        request.selection.step = contents_step_at(contents, update->time);
    for (int a = 0; a < 3; a++)
        request.block_size[a] = settings->block_size[a];
    return request;
}

/* Members that the caller's release lacks keep their defaults. */
static hblock_update known_part(const hblock_update *update)
{
    hblock_update known = {0};
    memcpy(&known, update, update->struct_size < sizeof known ? update->struct_size : sizeof known);
    return known;
}

static uint64_t subject_of(const hblock_reader *reader, const hblock_update *update)
{
    const hblock_piece_request request = request_for(reader, update);
    return reader->contents.file
               ? hash_number(request_subject(NULL, reader->contents.file, &request),
                             request.ghost_levels)
               : 0;
}

bool hblock_reader_repeats(const hblock_reader *reader, const hblock_update *update)
{
    const hblock_update known = known_part(update);
    return reader->settings.pending == REDO_NOTHING &&
           subject_of(reader, &known) == reader->last_subject;
}

static hblock_status check_alone(const hblock_reader *reader, const hblock_update *update,
                                 loaded_piece *loaded, hblock_error *error)
{
    if (update->struct_size == 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "the update's struct_size is not set");
    TRY(report(update->failure, error));
    TRY(report(&reader->bad_setting, error));
    TRY(report(&reader->contents.failure, error));
    return hblock_file_mesh(loaded->file, &loaded->request.selection, &loaded->mesh, error);
}

static hblock_status list_costs(text_list *costs, const loaded_piece *loaded, hblock_error *error)
{
    static const char *const paths[] = {"no", "direct", "library"};
    for (int i = 0; i < loaded->request.array_count; i++) {
        hblock_array_info field;
        if (!loaded_field(loaded, i, &field))
            continue;
        const hblock_cost cost = hblock_piece_cost(loaded->piece, loaded->request.arrays[i]);
        TRY(text_list_add(costs, error,
                          "HaloBlock %s: read %.4f s, decode %.4f s, exchange %.4f s; %" PRId64
                          " bytes, %" PRId64 " chunks decoded; %s path (%s)",
                          field.name, cost.read_seconds, cost.decode_seconds, cost.exchange_seconds,
                          cost.bytes_read, cost.chunks_decoded, paths[cost.path], cost.reason));
    }
    return HBLOCK_OK;
}

static hblock_status describe(hblock_reader *reader, const loaded_piece *loaded,
                              hblock_error *error)
{
    TRY(blocks_describe(&reader->blocks, loaded, error));
    TRY(field_data_collect(&reader->field_data, loaded,
                           text_list_items(&reader->contents.notes.lines), error));
    return list_costs(&reader->costs, loaded, error);
}

/* An animation keeps its direction, and skips as many steps as it last did if it did so twice. */
static int predict_move(hblock_reader *reader, int step)
{
    const int move = step - reader->last_step, before = reader->last_move;
    reader->last_step = step;
    if (move != 0)
        reader->last_move = move;
    if (reader->contents.shown.time_count < 2)
        return 0;
    return move != 0 && move == before ? move : reader->last_move < 0 && step > 0 ? -1 : 1;
}

static hblock_status read_output(hblock_reader *reader, const hblock_comm *comm,
                                 const hblock_update *update, loaded_piece *loaded,
                                 hblock_error *error)
{
    TRY(agree(comm, check_alone(reader, update, loaded, error), error));
    hblock_box asked;
    for (size_t a = 0; a < 3; a++) {
        asked.lo[a] = update->extent[2 * a] - loaded->mesh.first_index[a];
        asked.hi[a] = (int64_t)update->extent[2 * a + 1] + 1 - loaded->mesh.first_index[a];
    }
    const piece_extras extras = {
        .cache_size = reader->settings.cache_size ? reader->settings.cache_size : -1,
        .asked = update->has_extent ? &asked : NULL,
        .steps_ahead = predict_move(reader, loaded->request.selection.step)};
    TRY(piece_read(reader->piece, comm, loaded->file, &loaded->request, &extras, error));
    TRY(agree(comm, describe(reader, loaded, error), error));
    if (update->piece == 0) {
        reader->warnings = reader->contents.notes.new_warnings;
        reader->contents.notes.new_warnings = (text_list){0};
    }
    reader->output = (hblock_output){
        .ghost_levels = loaded->request.ghost_levels,
        .block_count = reader->blocks.count,
        .field_data = reader->field_data.shown,
        .field_data_widths = reader->field_data.widths,
        .warnings = text_list_items(&reader->warnings),
        .costs = text_list_items(&reader->costs),
        .threads = thread_count(reader->settings.threads, core_sharers(comm, &loaded->request))};
    reader->last_subject = subject_of(reader, update);
    return HBLOCK_OK;
}

hblock_status hblock_reader_read(hblock_reader *reader, const hblock_comm *comm,
                                 const hblock_update *update, hblock_error *error)
{
    const hblock_update known = known_part(update);
    clear_output(reader);
    if (reader->settings.pending != REDO_NOTHING)
        contents_update(&reader->contents, &reader->settings, NULL);

    const hblock_contents *contents = &reader->contents.shown;
    loaded_piece loaded = {reader->contents.file,
                           request_for(reader, &known),
                           .piece = reader->piece,
                           .form = &reader->contents.form,
                           .names = contents->fields,
                           .memory = &reader->memory,
                           .period = reader->contents.period};
    const hblock_status status =
        read_output(reader, contents->may_communicate ? comm : NULL, &known, &loaded, error);
    reader->bad_setting = (hblock_error){0};
    const char *message =
        status != HBLOCK_OK && error ? valid_text(&reader->memory, error->message) : NULL;
    if (message && message != error->message)
        error_set(error, status, "%s", message);
    if (status != HBLOCK_OK) {
        clear_output(reader);
        blocks_clear(&reader->blocks);
        /* A rank that could not scan knows no fields, yet all must record the same levels. */
        reader->output.ghost_levels = ghost_levels_for(
            &reader->settings,
            &(reader_contents){.shown.has_whole_extent =
                                   reader->settings.distribution != DISTRIBUTION_CYCLIC},
            &known, false);
    }
    reader->output.has_time = contents->time_count > 0;
    if (reader->output.has_time)
        reader->output.time = contents->times[loaded.request.selection.step];
    return status;
}

const hblock_output *hblock_reader_output(const hblock_reader *reader)
{
    return &reader->output;
}

const hblock_output_block *hblock_reader_block(const hblock_reader *reader, int64_t block)
{
    return block >= 0 && block < reader->output.block_count ? &reader->blocks.items[block].shown
                                                            : NULL;
}

const hblock_output_array *hblock_reader_array(const hblock_reader *reader, int64_t block,
                                               int index)
{
    const hblock_output_block *shown = hblock_reader_block(reader, block);
    return shown && index >= 0 && index < shown->array_count
               ? &reader->blocks.items[block].arrays[index]
               : NULL;
}
