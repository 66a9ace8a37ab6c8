/* The stages that turn the dialects' steps into a catalog, in their order. */
#ifndef HBLOCK_CATALOG_ASSEMBLY_ASSEMBLE_H
#define HBLOCK_CATALOG_ASSEMBLY_ASSEMBLE_H

#include "catalog/builder.h"

/* The steps of each file. None of the lists is empty. */
typedef struct {
    step_list *items;
    size_t count;
} file_list;

/* Converts all times to the unit and epoch of the earliest file. */
void unify_units(builder *b, file_list files);
/* Gives each step a time, and sorts the files so that later ones replace earlier ones. Files that
 * hold for all times move to `lasting`. */
void settle_times(builder *b, file_list *files, file_list *lasting);
/* A part of settle_times: sorts a file's records by time, and makes one step of those that share
 * one. */
void settle_restarts(builder *b, step_list *file);
/* Gives the catalog its steps, with strictly rising times. Files at one time make one step. */
void merge_steps(builder *b, file_list files, file_list lasting);
/* Follows each field through the steps, and gives it a short, unique name. */
void gather_fields(builder *b);
/* Finds which fields share a mesh, and which lie on its cells. */
void form_meshes(builder *b);

/* The last part of form_meshes. */
void find_centres(builder *b);
/* Before form_meshes: gives each refined field the size and geometry of the chosen level. */
void choose_levels(builder *b);
/* Likewise: finds the staggered fields of NEMO, whose files have one kind of point each. */
void settle_nemo_points(builder *b);
/* After it: adds the vectors that the user asks for or the file declares, and suggests others. */
hblock_status join_vectors(builder *b);
/* Then: gives fields the masks that the run states, or the one that the user names. */
hblock_status settle_masks(builder *b);
/* Then: finds which meshes are curved or periodic, and applies VerticalScale. */
hblock_status settle_forms(builder *b);
/* A part of that: finds how a picture must turn each vector. */
void settle_turning(builder *b);
/* The last part of that: fills in the catalog's source. */
void keep_source(builder *b);

/* A strand is the files that follow each other in time, because they hold the same fields in the
 * same place. Files of different strands belong side by side in one step. */

typedef struct {
    struct {
        step_list **items; /* In the order of the files. */
        size_t count;
    } files;
    bool is_tile;
} strand;

typedef struct {
    strand **items;
    size_t count;
} strand_list;

/* Unless `by_place`, only the fields' names count. */
strand_list find_strands(builder *b, file_list files, bool by_place);

#endif
