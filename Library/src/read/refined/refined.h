/* Reading refined meshes. */
#ifndef HBLOCK_READ_REFINED_REFINED_H
#define HBLOCK_READ_REFINED_REFINED_H

#include "base/box.h"
#include "read/component.h"
#include "view/sampling.h"

/* A fine cell's share of a coarse one, by the length, area or volume with which they are drawn. */

typedef struct {
    const hierarchy *levels;
    const mesh_step *mesh;
    const sampling
        *shown; /* NULL if indices are stored ones; else the cells of level 0 that they count. */
} cell_measure;

/* The share along one axis. Those of the three axes multiply. */
double share_of_cell(const cell_measure *measure, int axis, int64_t fine_cell, int64_t fine_scale,
                     int64_t coarse_scale);

/* Giving samples at one level their values from cells at another: coarser cells are repeated, and
 * finer ones are averaged. */

/* One component of a box of cells, on its way to the samples that it meets. */
typedef struct {
    box_memory source, target;
    const int64_t *source_scale, *target_scale;
    sampling samples;   /* The cell, at the target's scale, of each of the target's samples. */
    bool is_past_cache; /* The whole target is too large to stay in the cache. */
    bool adds;          /* Other strokes have the rest of some target cells, which start as 0. */
} stroke;

/* `type` is a floating-point one. */
void paint(const cell_measure *measure, hblock_type type, const stroke *move);

/* Reading parts of patches into scratch memory, a batch at a time. */

#define MAX_PORTIONS 1024

typedef struct {
    const patch *from;
    box_memory cells; /* The caller sets the box, and the read the rest. */
} portion;

/* The scratch memory that the portion takes. */
int64_t portion_bytes(const component_read *read, const portion *part);
/* `scratch` has room for all. The values get the read's type. */
hblock_status read_portions(const component_read *read, portion parts[], size_t count,
                            char *scratch, hblock_error *error);

/* Filling boxes of samples, each at one level, from the leaves of all levels. */

typedef struct canvas {
    const int64_t *scale;
    const sampling *samples; /* They count cells at that scale. */
    box_memory place;        /* It starts at the component. */
} canvas;

hblock_status fill_canvases(const component_read *read, const canvas canvases[], size_t count,
                            hblock_error *error);
/* The part of that for a field on points, whose samples then count points. */
hblock_status fill_points(const component_read *read, const canvas *onto, hblock_error *error);

/* Dealing the blocks of a refined mesh over the ranks, in equal stretches of a space-filling curve.
 */

/* Every rank works out the whole deal. Free its memory even after a failure. */
typedef struct {
    arena memory;
    const hierarchy *levels;
    selected_mesh selected[MAX_LEVELS];
    block_list blocks; /* The selected part of each leaf. Boxes count the samples of their level. */
    int *owners;       /* For each of those blocks. */
    int64_t *slots;    /* Its number among its owner's. */
    int rank;
    const stored_block **own;
    int64_t own_count;
} deal;

hblock_status deal_blocks(const selected_mesh *selected, int rank, int ranks, deal *made,
                          hblock_error *error);

/* Which blocks of a deal have the cells for which ghosts. */

/* A block meets the ghosts of another, perhaps across the seams of a periodic mesh. */
typedef struct {
    const stored_block *holder, *receiver;
    int laps[3];       /* The periods by which the holder is moved. */
    hblock_box ghosts; /* Those of the receiver that it meets. */
    hblock_box cells;  /* Its own that lie in them. */
} contact;

typedef hblock_status contact_visit(const contact *found, void *context);

/* A block's cells with their ghosts, in a domain of `size` cells. */
hblock_box with_ghosts(hblock_box cells, const int64_t size[3], const bool wraps[3],
                       const int64_t widths[3]);

/* Visits a receiver's contacts in the order of compare_contacts. */
hblock_status visit_holders(const deal *dealt, const int64_t widths[3],
                            const stored_block *receiver, contact_visit *visit, void *context);
hblock_status visit_receivers(const deal *dealt, const int64_t widths[3],
                              const stored_block *holder, contact_visit *visit, void *context);
/* For two contacts of one receiver. */
int compare_contacts(const contact *a, const contact *b);

/* Giving refined blocks their ghosts from neighbours of any level. A ghost gets the value that its
 * cell has at that Level. */

typedef struct ghost_exchange ghost_exchange;

/* `arrays` has one for each of this rank's blocks. Destroy it even after a failure. */
hblock_status ghost_exchange_create(const deal *dealt, int ranks, const int64_t widths[3],
                                    const sampled_field *field, const box_memory arrays[],
                                    ghost_exchange **made, hblock_error *error);
/* All ranks call it, once their blocks have their own cells. */
hblock_status ghost_exchange_run(ghost_exchange *run, const hblock_comm *comm, int threads);
void ghost_exchange_destroy(ghost_exchange **doomed);

#endif
