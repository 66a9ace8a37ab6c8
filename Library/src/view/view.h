/* What the settings choose of a run: its fields, and the part of each mesh. */
#ifndef HBLOCK_VIEW_VIEW_H
#define HBLOCK_VIEW_VIEW_H

#include "view/sampling.h"

#define GHOST_MARKS_NAME "vtkGhostType"

typedef struct {
    arena memory;
    const catalog *catalog;
    const run_settings *settings;
    uint64_t edition;        /* New with each catalog. */
    uint64_t values_edition; /* New whenever values that have been read may no longer serve. */

    int mesh;              /* The one that a picture shows. */
    bool *is_chosen;       /* For each field. */
    selection *selections; /* For each mesh. */
    struct {
        hblock_note *items;
        size_t count;
    } notes; /* Its own, and then the catalog's. */
} view;

/* Fills all but the first five members anew. `is_on` has an entry for each field, or is NULL if
 * Arrays decides. */
hblock_status view_choose(view *chosen, const bool is_on[], hblock_error *error);
/* A part of that. Of the meshes with chosen fields, it prefers one that can be read whole, then one
 * that changes with time, then one with three axes, and then the largest. */
hblock_status find_main_mesh(view *chosen, hblock_error *error);
/* The field with the most is the first colour. */
int colour_merit(const run_field *field);
/* -1 if there is no such field. */
int find_field(const catalog *run, const char *name);
hblock_status refuse_field(const catalog *run, const char *name, hblock_error *error);
hblock_status add_view_note(view *chosen, hblock_note note, hblock_error *error);

hblock_status view_mesh(const view *chosen, int mesh, int step, selected_mesh *selected,
                        hblock_error *error);
/* Fails unless the step has samples of a field with that name. */
hblock_status view_field(const view *chosen, int step, const char *name, sampled_field *field,
                         hblock_error *error);
/* Whether the field is the file's own ghost marks. */
bool holds_ghost_marks(const run_field *field);

/* The bits that vtkDataSetAttributes defines, which a file may store too. */
enum { MARK_DUPLICATE = 1, MARK_HIDDEN_POINT = 2, MARK_REFINED_CELL = 8, MARK_HIDDEN_CELL = 32 };

static inline uint8_t marks_of_skipped(bool on_cells)
{
    return MARK_DUPLICATE | (on_cells ? MARK_HIDDEN_CELL : MARK_HIDDEN_POINT);
}

#endif
