/* A reader's notes: first those on the user's choice, and then the run's own. */
#ifndef HBLOCK_FRONT_NOTES_H
#define HBLOCK_FRONT_NOTES_H

#include "front/texts.h"
#include "view/sampling.h"

typedef struct {
    text_list lines;
    char *joined;
    text_set warned;        /* The warnings that have been shown, or are in `new_warnings`. */
    text_list new_warnings; /* Those that no read has shown yet. */
} reader_notes;

void notes_begin(reader_notes *notes);
hblock_status notes_add(reader_notes *notes, hblock_note note, hblock_error *error);
hblock_status warn_of_open_seams(reader_notes *notes, const selected_mesh *selected,
                                 hblock_error *error);
hblock_status notes_finish(reader_notes *notes, const hblock_file *file, hblock_error *error);
void notes_clear(reader_notes *notes);

#endif
