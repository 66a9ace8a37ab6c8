/* What a file or series holds: steps, arrays and grids. All of it lives in one arena. */
#ifndef HBLOCK_CATALOG_MODEL_H
#define HBLOCK_CATALOG_MODEL_H

#include "base/table.h"
#include "catalog/geometry.h"
#include "store/scanned_file.h"

#define MAX_MISSING_VALUES 4

/* From stored values to true ones. What is missing or out of range becomes NaN. */
typedef struct {
    double scale, offset, least, most;
    double wrap; /* Added to negative values: they are unsigned ones in a signed type. */
    double missing[MAX_MISSING_VALUES];
    int missing_count;
    bool prefers_double;
} packing;

packing packing_scaled(double scale);
bool packing_is_trivial(const packing *packed);

/* A dataset that gives a variable some of its components. */
typedef struct {
    const node *dataset;
    char axes[MAX_AXES]; /* What each axis on disk is: x, y, z, c or t. */
    int component_count;
    const char *name; /* Of its component; may be NULL. */
    packing packing;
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
    const char *problem;          /* Why it cannot be read. Other variables still can. */
    const char *geometry_problem; /* One that the user's own geometry cures. */
} stored_field;

typedef struct {
    const stored_field *stored;
    int64_t time_index; /* Its place along its datasets' time axis. */
} entry;

/* Its blocks lie one after the other in a 1D dataset. */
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
        entry *items;
        size_t count;
    } entries;
    struct {
        local_array *items;
        size_t count;
    } locals;
} step;

typedef struct {
    step *items;
    size_t count;
} step_list;

typedef struct {
    int step;
    entry entry;
} occurrence;

/* A variable through all steps. */
typedef struct {
    const char *key, *name;
    int mesh;
    bool on_cells;
    double most_values; /* In any one step. */
    struct {
        occurrence *items; /* By step. */
        size_t count;
    } occurrences;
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
    double *mesh_values; /* Room to total each mesh's values in. */
    struct {
        hblock_note *items;
        size_t count;
    } notes;
} catalog;

/* Both are NULL if the step lacks it. */
const entry *field_at(const run_field *field, int step);
const mesh_step *mesh_at(const run_mesh *mesh, int step);

#endif
