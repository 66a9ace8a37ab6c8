/* VTK's ghost arrays, which have a byte for each point or cell. */
#ifndef HBLOCK_FRONT_GHOST_MARKS_H
#define HBLOCK_FRONT_GHOST_MARKS_H

#include "view/view.h"

/* Returns a buffer that marks the samples of `all` outside `owned`, or NULL if memory runs out. */
uint8_t *mark_ghosts(hblock_box all, hblock_box owned);

/* Adds the file's own marks to ours. */
void add_stored_marks(uint8_t marks[], hblock_type type, const void *stored, int64_t samples);

/* Marks the cells beyond a periodic mesh as refined too. VTK draws no face next to a plain ghost,
 * so it would leave the box open. */
void mark_outer_ghosts(uint8_t marks[], hblock_box all, hblock_box domain);
/* `hidden` may be NULL. */
void add_hidden_marks(uint8_t marks[], const uint8_t hidden[], uint8_t bit, int64_t samples);

#endif
