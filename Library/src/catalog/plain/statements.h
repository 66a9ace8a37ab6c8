/* What the attributes and small datasets around a field state about its mesh, by their words. */
#ifndef HBLOCK_CATALOG_PLAIN_STATEMENTS_H
#define HBLOCK_CATALOG_PLAIN_STATEMENTS_H

#include "catalog/plain/plain_geometry.h"

enum {
    OF_CELLS = 1,     /* A count of cells, and not of samples. */
    X_SLOWEST = 2,    /* The codes that use this name store x first. */
    AS_STORED = 4,    /* Its numbers are in the order of the dataset's axes. */
    IS_WEAK = 8,      /* It has other meanings, so it counts only beside a corner. */
    IS_VAGUE = 16,    /* It needs an axis, or a word of space. */
    OF_SPACE = 32,    /* It has one of those. */
    IS_PAIRS = 64,    /* Two ends for each axis. */
    BOTH_ENDS = 128,  /* A halo. */
    IS_COMPLETE = 256 /* It lists every axis of space. */
};

typedef struct {
    const char *source;
    meaning meant;
    unsigned traits;
    int count;
    double numbers[9];
} statement;

/* False if the name says nothing of a mesh. Otherwise it sets `meant` and `traits`. */
bool understand(const char *name, bool is_integer, statement *said);

/* All that is stated for one dataset. The nearest statement wins. */
typedef struct {
    extents found;
    unsigned traits[QUANTITIES][3];
    const statement *matrix;
} stated_mesh;

/* `axes` has the dataset's letters, or is NULL if they are still to be found. */
stated_mesh mesh_stated_for(builder *b, const node *dataset, const char *axes);
/* Whether so many stored samples are the count on that axis, or its faces, with any halo. */
bool fits_count(const stated_mesh *stated, int axis, int64_t length);
/* Whether the dataset is a matrix of the cell's edges, and so no field. */
bool is_cell_matrix(const node *dataset);

/* What follows from the statements. */

/* Gives letters to the unnamed axes, if the counts or a cell matrix tell them. */
bool take_order_of_counts(builder *b, const node *dataset, char axes[MAX_AXES]);
/* Finds the halo's layers at each end. Where one end has more, `taken` leaves those out. */
void find_halos(builder *b, const node *dataset, const char *axes, dataset_part *taken,
                int64_t layers[3]);
/* Completes what the usual names have `found`, and places the field by it. */
void place_by_extents(builder *b, stored_field *field, const stated_mesh *stated, extents *found,
                      bool has_lists, const char *sources[3]);

#endif
