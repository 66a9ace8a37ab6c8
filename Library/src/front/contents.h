/* What a reader's run holds, and which part of it the settings choose. */
#ifndef HBLOCK_FRONT_CONTENTS_H
#define HBLOCK_FRONT_CONTENTS_H

#include "front/notes.h"
#include "settings/settings.h"

#define AUTOMATIC_MESH "Auto"

typedef struct {
    hblock_contents shown;
    hblock_error failure; /* Of the last update. */
    hblock_file *file;
    bool needs_scan;
    bool is_listed; /* The file has the present settings, and the lists below describe it. */

    /* These are copies, so that the user still sees the lists after a reload or a failure. */
    text_list fields, mesh_choices;
    text_set field_names;
    reader_notes notes;
    char *summary;
    double memory_limit; /* 0 until it has been read. */
    double *times;

    hblock_selection selection; /* Each read chooses its own step. */
    hblock_mesh_form form;      /* Of the chosen mesh. */
    int64_t period[3];          /* Its cells, on the axes on which the selection wraps; else 0. */
    int *chosen;                /* The fields that are on and lie on the chosen mesh. */
    int chosen_count;
} reader_contents;

/* The contents must be zeroed. Clear them even after a failure. */
hblock_status contents_init(reader_contents *contents, const reader_settings *settings,
                            hblock_error *error);
void contents_clear(reader_contents *contents);
/* Does the work that is pending in the settings. A failure is left in `failure`. `comm` must be
 * NULL unless a scan is pending on all its ranks. */
void contents_update(reader_contents *contents, reader_settings *settings, const hblock_comm *comm);

/* The last step that is not after `time`, or else the first. */
int contents_step_at(const reader_contents *contents, double time);
bool contents_has_cell_fields(const reader_contents *contents);

#endif
