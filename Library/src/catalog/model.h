/* What a file or series holds: steps, arrays and grids. All of it lives in one arena. */
#ifndef HBLOCK_CATALOG_MODEL_H
#define HBLOCK_CATALOG_MODEL_H

#include "base/table.h"
#include "catalog/geometry.h"
#include "store/tree.h"

/* One scanned file. */
typedef struct {
    const char *path;
    const node *root;    /* NULL if it could not be scanned. */
    const char *problem; /* Why not. */
} archive;

/* A dataset that gives a variable some of its components. */
typedef struct {
    const node *dataset;
    char axes[MAX_DIMS]; /* What each axis on disk is: x, y, z, c or t. */
    int components;
} source;

/* A field as a dialect finds it. Steps may share one. */
typedef struct {
    const char *key; /* Its path without the step's part, which identifies it in other steps. */
    hblock_type type;
    int components;
    int64_t size[3];
    bool lacks_axis[3];
    hblock_centering centering;
    geometry geometry;
    hblock_attributes attributes;
    struct {
        source *items;
        size_t count;
    } sources;
    const char *problem; /* Why it cannot be read. Other variables still can. */
} variable;

typedef struct {
    const variable *variable;
    int64_t time_index; /* Its place along its datasets' time axis. */
} entry;

typedef struct {
    const archive *file;
    bool has_time, has_number;
    double time;
    int64_t number;
    hblock_attributes attributes;
    struct {
        entry *items;
        size_t count;
    } entries;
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
    int grid;
    bool on_cells;
    double most_values; /* In any one step. */
    struct {
        occurrence *items; /* By step. */
        size_t count;
    } occurrences;
} array;

typedef struct {
    int step;
    int64_t points[3];
    const geometry *geometry; /* Of the points. */
} grid_step;

typedef struct {
    const char *name;
    bool has_points, is_uneven;
    struct {
        grid_step *items; /* By step. */
        size_t count;
    } steps;
} grid;

typedef struct {
    arena memory;
    hblock_file_options options;
    step_list steps;
    bool has_time;
    struct {
        array *items;
        size_t count;
    } arrays;
    table arrays_by_name;
    struct {
        grid *items;
        size_t count;
    } grids;
    double *grid_values; /* Room to total each grid's values in. */
    struct {
        hblock_note *items;
        size_t count;
    } notes;
} catalog;

/* Both are NULL if the step lacks it. */
const entry *array_at(const array *field, int step);
const grid_step *grid_at(const grid *mesh, int step);

#endif
