#include "front/notes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Warnings that no read has shown may not hold any longer. Those that do are found again. */
void notes_begin(reader_notes *notes)
{
    for (size_t i = 0; i < notes->new_warnings.count; i++)
        text_set_remove(&notes->warned, notes->new_warnings.items[i]);
    text_list_clear(&notes->new_warnings);
    text_list_clear(&notes->lines);
}

hblock_status notes_add(reader_notes *notes, hblock_note note, hblock_error *error)
{
    TRY(text_list_add_valid(&notes->lines, note.text, error));
    const char *text = notes->lines.items[notes->lines.count - 1];
    if (!note.is_warning || text_set_has(&notes->warned, text))
        return HBLOCK_OK;
    TRY(text_list_add(&notes->new_warnings, error, "%s", text));
    return text_set_add(&notes->warned, text, error);
}

hblock_status warn_of_open_seams(reader_notes *notes, const selected_mesh *selected,
                                 hblock_error *error)
{
    for (int a = 0; a < 3; a++) {
        const axis_sampling *cells = &selected->cells.axes[a];
        if (!cells->period || cells->period % cells->step == 0 ||
            (cells->count + 1) * llabs(cells->step) < cells->period)
            continue;
        char text[200];
        snprintf(text, sizeof text,
                 "On %c, the Stride does not divide the period of %" PRId64
                 " samples, so the mesh is not closed and its ghosts do not wrap",
                 axis_letter(a), cells->period);
        TRY(notes_add(notes, (hblock_note){text, true}, error));
    }
    return HBLOCK_OK;
}

hblock_status notes_finish(reader_notes *notes, const hblock_file *file, hblock_error *error)
{
    hblock_note note;
    for (int i = 0; hblock_file_note(file, i, &note); i++)
        TRY(notes_add(notes, note, error));
    free(notes->joined);
    notes->joined = text_list_join(&notes->lines, "\n");
    return notes->joined ? HBLOCK_OK : FAIL_MEMORY(error);
}

void notes_clear(reader_notes *notes)
{
    text_list_clear(&notes->lines);
    text_list_clear(&notes->new_warnings);
    text_set_clear(&notes->warned);
    free(notes->joined);
}
