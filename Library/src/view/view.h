/* Which mesh, which fields and which stride the settings choose. */
#ifndef HBLOCK_VIEW_VIEW_H
#define HBLOCK_VIEW_VIEW_H

#include "front/contents.h"

/* Some names, with commas between, and a count of the rest. It starts zeroed. */
typedef struct {
    char text[400];
    size_t length, unlisted;
} name_list;

void name_list_add(name_list *list, const char *name);
const char *name_list_text(name_list *list);

hblock_status choose_fields(reader_contents *contents, reader_settings *settings,
                            hblock_error *error);
/* Widens the selection's strides until no axis has more samples than `most`, in any step. */
hblock_status choose_preview(reader_contents *contents, int most, hblock_error *error);

#endif
