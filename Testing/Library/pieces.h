/* Reading through the front, as the ParaView plugins do, and a look at what the reader holds. */
#ifndef HBLOCK_TESTING_PIECES_H
#define HBLOCK_TESTING_PIECES_H

#include "support.h"

/* The settings are as for hblock_run_open. */
void set_all(hblock_reader *reader, const char *const settings[]);
/* It has not been prepared. */
hblock_reader *new_reader(const char *path, const char *const settings[]);
/* Collective. Reads this rank's piece of the first step. */
hblock_status read_piece(hblock_reader *reader, int ghost_levels);

const hblock_file *run_of(const hblock_reader *reader);
/* The blocks that are not empty. They come first. */
int64_t held_blocks(const hblock_reader *reader);
/* Its indices count from the first sample of the region. */
hblock_box box_of(const hblock_reader *reader, int64_t block, bool on_cells, bool with_ghosts);
/* Of the first array. */
hblock_cost cost_of(const hblock_reader *reader);
/* Collective. The plane averages of the reader's output. */
hblock_status table_of_output(const hblock_reader *reader, const hblock_table_request *request,
                              hblock_table **made);
/* The values of the column with that name. */
const double *column_of(const hblock_table *made, const char *name);

#endif
