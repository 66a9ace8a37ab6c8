/*
 * What a run holds. All of it lives in one arena.
 *
 * A run has steps, fields and meshes. At one step, a field is a stored_field, which has one or more
 * stored components. Each of those is a list of stored blocks: the datasets that hold its values.
 * For example, E/x, E/y and E/z in one file are three components of one block each.
 */
#ifndef HBLOCK_CATALOG_MODEL_H
#define HBLOCK_CATALOG_MODEL_H

#include "base/table.h"
#include "catalog/blocks.h"
#include "catalog/calendar.h"
#include "catalog/refined/hierarchy.h"

/* One or more of a field's components, which are stored together. */
typedef struct stored_component {
    block_list blocks;
    int component_count;
    bool is_constant; /* Then the dataset only gives the shape and type. */
    bool is_padding;  /* It is a constant 0, and `blocks` means nothing. */
    bool has_gaps;    /* Samples that no block holds are missing values, and no error. */
    double constant;
    const char *name;   /* It may be NULL. */
    double position[3]; /* Of its samples within a cell. */
    double shift[3];    /* Sample i is interpolated at the stored index i + shift. */
    /* NULL unless it is refined. It is then one component, and `blocks` only names its dataset. */
    const patch_source *patches;
} stored_component;

/* Where a file's field lies in that of the whole run, if the file says so. Indices count stored
 * samples. */
typedef struct {
    int64_t set_size; /* The number of files that share the field, or 0 if this is no tile. */
    int64_t first[3];
    int64_t whole[3];                         /* 0 if it is not known. */
    int64_t guards_below[3], guards_above[3]; /* Layers that are copies of a neighbour's. */
} tile_place;

/* A block that joins no others, and so has a geometry of its own. Only pictures have such blocks.
 * Their field holds their values in a row along x, and its own size and geometry place nothing. */
typedef struct {
    struct stored_field *stored;
    int64_t first;      /* Its place in that row. */
    int64_t time_index; /* Counted from the field's. */
} loose_block;

/* Along what the components of a field point. */
typedef enum {
    BASIS_NONE,     /* Nothing calls it a vector. */
    BASIS_UNSTATED, /* It is a vector, and no more is known. */
    BASIS_EAST,     /* East, north and up. */
    BASIS_GRID,     /* The lines of the mesh. */
    BASIS_CARTESIAN,
    BASIS_DENIED /* The file says that it is no vector. */
} vector_basis;

/* What a picture does to a vector once it has been read, in this order. */
typedef struct {
    bool by_grid, negates_third, by_system;
    /* The grid's stated angle, or its sine and cosine. Without them, the positions give it. */
    struct stored_field *angle[2];
    bool has_degrees;
} vector_turning;

/* A field as a dialect finds it. Steps may share one. */
typedef struct stored_field {
    const char *key; /* Its path without the step's part, which identifies it in other steps. */
    hblock_type type;
    int component_count;
    int64_t size[3];
    int64_t skipped[3]; /* Stored ghost layers at each end, which `size` leaves out. */
    bool lacks_axis[3];
    int64_t scale[3]; /* If it is refined: its cells along one cell of level 0. */
    bool has_blocks;  /* It is refined, and no level has been chosen. */
    const char *const *component_names;
    vector_basis basis;
    vector_turning turning;
    centering_kind centering;
    geometry geometry;
    const geometry *overridden; /* The file's own, if the user has replaced it; else NULL. */
    const node
        *centre_scales[3]; /* On an axis that is collocated, the dimension that it moves to. */
    tile_place tile;
    struct {
        loose_block *items;
        size_t count;
    } loose;
    bool is_auxiliary;    /* It gives the coordinates or bounds of other fields. */
    bool is_staggered;    /* It lies on the faces of other fields' cells. */
    bool is_collocated;   /* It is stored there, and is interpolated to the centres. */
    bool is_active;       /* The file calls it the active scalars or vectors. */
    bool keeps_whole_key; /* Slashes in its name separate no groups. */
    hblock_attributes attributes;
    struct {
        stored_component *items;
        size_t count;
    } components;
    const char *problem;          /* Why it cannot be read. Other fields still can. */
    const char *geometry_problem; /* One that the user's own geometry cures. */
} stored_field;

/* What dialects look at: the first block of the first component. */
static inline const stored_block *first_block(const stored_field *field)
{
    return field->components.items->blocks.items;
}

/* A deep level may have more than an integer holds. */
static inline double sample_count(const stored_field *field)
{
    return (double)field->size[0] * (double)field->size[1] * (double)field->size[2];
}

/* Whether the values that are read no longer have the packing or the place that it describes. */
bool is_outdated(const hblock_attribute *attribute, const stored_field *v);
/* As the file states it, or else as its layout suggests. */
vector_basis basis_of(const stored_field *field);

/* NULL unless the field is refined. */
static inline const hierarchy *levels_of(const stored_field *field)
{
    return field->components.items->patches ? field->components.items->patches->levels : NULL;
}

/* An array that has a part in a mesh's positions. It lacks the axes along which it is constant. */
typedef struct {
    stored_field *values; /* NULL if there is no such term. */
    double offset[3];     /* A field's sample i lies at the array's index i + offset. */
    const double *levels; /* In place of `values`, a number for each of the field's samples on z. */
} curve_term;

/* The first three replace an axis's coordinate. The others are CF's terms of a height. */
enum { TERM_X, TERM_Y, TERM_Z, TERM_S, TERM_C, TERM_ETA, TERM_DEPTH, TERM_BASE, TERM_COUNT };

typedef enum {
    HEIGHT_AS_STORED,
    HEIGHT_GEOPOTENTIAL, /* (z + base) / g. */
    HEIGHT_HYBRID,       /* s + c * depth, where the depth is the height of the ground. */
    HEIGHT_OCEAN_SIGMA,
    HEIGHT_OCEAN_S,
    HEIGHT_OCEAN_G1,
    HEIGHT_OCEAN_G2
} height_formula;

/* The arrays that give the positions of a curved mesh. They are read as fields are. */
typedef struct curve {
    curve_term terms[TERM_COUNT];
    height_formula height;
    double depth_c, a, b; /* The formula's constants, as CF names them. */
    bool is_displacement; /* The first three terms are added to the axes' own coordinates. */
    bool has_longitudes;  /* In TERM_X. */
    bool has_depths;      /* In TERM_Z. */
    bool goes_round;      /* Its longitudes stop one step short of a full circle. */
    uint64_t fingerprint; /* Of a few positions, which tell it from other meshes of its size. */
} curve;

/* A field at one step. */
typedef struct {
    int step; /* It is set once the steps are in order. */
    stored_field *stored;
    int64_t time_index; /* Its place along its datasets' time axis. */
} field_step;

/* A local array. Its blocks lie one after the other in a 1D dataset. */
typedef struct {
    hblock_local_array info;
    const scanned_file *file;
    const node *dataset;
    const int64_t *offsets; /* One more than the blocks. */
} local_array;

typedef struct {
    const scanned_file *file;
    bool has_time, has_number;
    bool is_idle; /* It has no field because its writer had no share in this output. */
    double time;
    const time_units *units; /* Of the time, or NULL. */
    double number;
    hblock_attributes attributes;
    struct {
        field_step *items;
        size_t count;
    } fields;
    struct {
        local_array *items;
        size_t count;
    } locals;
} step;

typedef struct {
    step *items;
    size_t count;
} step_list;

/* A field through all steps. */
typedef struct run_field {
    const char *key, *name;
    int mesh;
    bool on_cells;
    double most_values;           /* In any one step. */
    const struct run_field *mask; /* NULL, or the field whose zeros mark its missing samples. */
    struct {
        field_step *items; /* By step. */
        size_t count;
    } steps;
} run_field;

/* It has a time axis, or other values in a later step. */
static inline bool changes_with_time(const run_field *field)
{
    const field_step *first = field->steps.items, *last = first + field->steps.count - 1;
    const stored_block *early = first_block(first->stored), *late = first_block(last->stored);
    return strchr(early->form->axes, 't') || early->dataset != late->dataset;
}

typedef struct mesh_step {
    int step;
    int64_t points[3];
    const geometry *geometry; /* Of the points. */
    int64_t time_index;       /* For the terms of its curve. */
    const hierarchy *levels;  /* NULL unless it has blocks. */
    struct mesh_step *loose;  /* The meshes of its loose blocks, or NULL. */
    size_t loose_count;
    int64_t first; /* As in loose_block, if it is the mesh of one. */
} mesh_step;

/* As in hblock_mesh. */
typedef struct {
    bool is_curved, has_latitudes, has_blocks;
    hblock_system system;
    int level_count;
    int64_t block_count;
    hblock_periodic periodic[3];
    bool points_down;      /* Its z still does. */
    double vertical_scale; /* For a curved mesh. The others have it in their geometry. */
} mesh_form;

typedef struct {
    const char *name;
    bool has_points, has_cells, is_uneven;
    mesh_form form;
    int centres; /* The mesh of the cells on whose faces this one lies, or else its own number. */
    struct {
        mesh_step *items; /* By step. */
        size_t count;
    } steps;
} run_mesh;

/* What a catalog was made from, so that a file which changes can be judged again. */
typedef struct {
    const scanned_file *files;
    size_t file_count;
    table by_path;
    run_settings settings; /* Those that bear on a single file. */
    uint64_t *verified; /* For each file, 0 or a later version that was found to mean the same. */
} catalog_source;

typedef struct {
    arena memory;
    catalog_source source;
    const char *dialects;
    step_list steps;
    bool has_time, has_guessed_times;
    const time_units *units; /* Of the times, or NULL. */
    bool skips_scaling;
    struct {
        run_field *items;
        size_t count;
    } fields;
    table fields_by_name;
    struct {
        run_mesh *items;
        size_t count;
    } meshes;

    struct {
        hblock_note *items;
        size_t count;
    } notes;
} catalog;

/* Both are NULL if the step lacks it. */
const field_step *field_at(const run_field *field, int step);
const mesh_step *mesh_at(const run_mesh *mesh, int step);
/* A mask that a step lacks is that of its first. */
static inline const field_step *mask_at(const run_field *mask, int step)
{
    return field_at(mask, step) ? field_at(mask, step) : mask->steps.items;
}

/* The dimension scale of the field's axis, which may be a bare dimension; or NULL. */
const node *dimension_of(const stored_field *field, int axis);

#endif
