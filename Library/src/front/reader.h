/* What the two ParaView plugins share. */
#ifndef HBLOCK_FRONT_READER_H
#define HBLOCK_FRONT_READER_H

#include "read/piece/piece.h"
#include "run/run.h"

/* What the user has said of a field. Each is on until it is turned off. */
typedef struct {
    const char *name;
    bool is_off;
    bool is_missed; /* It has been turned on, and not yet found in the run. */
} field_status;

typedef struct {
    hblock_output_block shown;
    hblock_output_array *arrays; /* The piece owns the fields' values, and the positions. */
    hblock_box boxes[2][2];      /* Without and with ghosts; of the points and of the cells. */
    hblock_box domain;           /* The cells of the whole mesh, at the level of the block. */
    uint8_t *marks[2], *levels;
    bool has_own_marks; /* They do not follow from the boxes alone. */
} output_block;

struct hblock_reader {
    hblock_file *run;
    arena path_memory, status_memory;
    hblock_texts paths;
    table warned; /* The warnings that have been shown for these paths. */
    table status_by_name;
    struct {
        field_status **items;
        size_t count;
    } statuses;
    int guard_levels; /* The ghost levels that the guarded filters need. */
    bool has_unseen_filters, has_cell_data, is_refined;
    bool is_stale;            /* A setting has changed since it was prepared. */
    hblock_error bad_setting; /* The next read reports it. */

    /* These describe the run. The lists are copies, so that the user still sees them after a
     * failure. */
    hblock_contents contents;
    hblock_error failure;
    arena list_memory, contents_memory;
    table listed;
    int64_t period[3];   /* The cells on the axes on which the selection wraps; else 0. */
    double memory_limit; /* 0 until it has been read. */

    /* These belong to the last read. */
    piece piece;
    uint64_t last_subject, last_failure;
    int step, last_move;
    double stretch;    /* Of z, in a display. */
    int extent[6];     /* Of its mesh, without ghosts. */
    int served_levels; /* The most that guards could need without another read. */
    hblock_output output;
    output_block *blocks;
    int64_t block_count;
    arena output_memory;
};

/* Collective. Sets `stretch` after a read. */
hblock_status find_stretch(hblock_reader *reader, const hblock_comm *comm,
                           const selected_mesh *selected, hblock_error *error);
/* Does the work that the settings call for, and leaves a failure in the reader. `comm` must be NULL
 * unless a scan is pending on all its ranks. */
void update_contents(hblock_reader *reader, const hblock_comm *comm);
/* Fills the summary and the bounds of the region. */
hblock_status summarise(hblock_reader *reader, bool has_view, hblock_error *error);

/* Replaces the list, and fills it up with empty blocks. One whose boxes have not changed keeps its
 * ghost marks. */
hblock_status describe_blocks(hblock_reader *reader, const selected_mesh *selected, int64_t count,
                              hblock_error *error);
void clear_blocks(output_block blocks[], int64_t count);
hblock_status collect_field_data(hblock_reader *reader, const selected_mesh *selected,
                                 hblock_error *error);

/* These serve the reader's filters too. */

/* The last step that is not after the update's time, or else the first. */
int step_for(const double times[], int time_count, const hblock_update *update);
/* An empty output never satisfies the pipeline, which then asks several times over. */
bool is_repeated_failure(uint64_t *last, hblock_status status, int step, const hblock_error *error);
/* Those that have not been shown for the reader's paths. */
hblock_status list_new_warnings(hblock_reader *reader, const view *chosen, arena *memory,
                                hblock_texts *list, hblock_error *error);
/* The stretch of a mesh that is not curved. */
double straight_stretch(const hblock_reader *reader, const selected_mesh *selected);
/* Adds the date, the stretch and the notes to field data. False if memory runs out. */
bool add_step_data(arena *memory, hblock_attributes *list, const view *chosen, int step,
                   const double *stretch, hblock_texts more_notes);

static inline hblock_output_kind kind_of_output(const hblock_mesh *mesh)
{
    return mesh->is_curved ? HBLOCK_OUTPUT_CURVED
           : mesh->uneven  ? HBLOCK_OUTPUT_RECTILINEAR
                           : HBLOCK_OUTPUT_IMAGE;
}

/* NULL if the step lacks the field, or the view leaves it out. */
static inline const stored_field *shown_field(const hblock_reader *reader, size_t index)
{
    const field_step *at = reader->run->view.is_chosen[index]
                               ? field_at(&reader->run->catalog->fields.items[index], reader->step)
                               : NULL;
    return at ? at->stored : NULL;
}

#endif
