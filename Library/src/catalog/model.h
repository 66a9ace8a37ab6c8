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
#include "catalog/geometry.h"

/* One or more of a field's components, which are stored together. */
typedef struct {
    block_list blocks;
    int component_count;
    const char *name; /* It may be NULL. */
    bool is_constant; /* Then the dataset only gives the shape and type. */
    double constant;
    double position[3]; /* Of its samples within a cell. */
    double shift[3];    /* Sample i is interpolated at the stored index i + shift. */
} stored_component;

/* A field as a dialect finds it. Steps may share one. */
typedef struct {
    const char *key; /* Its path without the step's part, which identifies it in other steps. */
    hblock_type type;
    int component_count;
    int64_t size[3];
    int64_t skipped[3]; /* Stored ghost layers at each end, which `size` leaves out. */
    bool lacks_axis[3];
    const char *const *component_names;
    hblock_centering centering;
    geometry geometry;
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

/* A field at one step. */
typedef struct {
    int step; /* It is set once the steps are in order. */
    stored_field *stored;
    int64_t time_index; /* Its place along its datasets' time axis. */
} field_step;

/* A local array. Its blocks lie one after the other in a 1D dataset. */
typedef struct {
    hblock_local_array info;
    const node *dataset;
    const int64_t *offsets; /* One more than the blocks. */
} local_array;

typedef struct {
    const scanned_file *file;
    bool has_time, has_number;
    double time;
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
typedef struct {
    const char *key, *name;
    int mesh;
    bool on_cells;
    double most_values; /* In any one step. */
    struct {
        field_step *items; /* By step. */
        size_t count;
    } steps;
} run_field;

typedef struct {
    int step;
    int64_t points[3];
    const geometry *geometry; /* Of the points. */
} mesh_step;

typedef struct {
    const char *name;
    bool has_points, is_uneven;
    struct {
        mesh_step *items; /* By step. */
        size_t count;
    } steps;
} run_mesh;

typedef struct {
    arena memory;
    step_list steps;
    bool has_time;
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

#endif
