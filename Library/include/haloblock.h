/*
 * HaloBlock: decomposed reads and halo exchange for structured fields.
 *
 * These rules hold for every call.
 * - Axes are x, y, z. In memory a sample's components are adjacent, and then x varies fastest.
 * - In a struct of settings, zero is each member's default: start from `= {0}`.
 * - A call that can fail returns a status and fills `error`, which may be NULL.
 * - A collective call is made by every rank of `comm`, and all get the same status and message.
 *   With a NULL `comm` the caller is the only rank and no MPI call is made.
 * - Destroy calls take the handle's address, accept an empty handle, and clear it.
 * - Call the library from one thread at a time, as HDF5 requires.
 */
#ifndef HALOBLOCK_H
#define HALOBLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef HBLOCK_WITH_MPI
#include <mpi.h>
#endif

#define HBLOCK_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---------------------------------------------------------------------------------- */

typedef enum {
    HBLOCK_OK = 0,
    HBLOCK_ERROR_ARGUMENT, /**< The request makes no sense, or not for this file. */
    HBLOCK_ERROR_FILE,     /**< A file cannot be opened, read or written. */
    HBLOCK_ERROR_FORMAT,   /**< A file's contents are damaged, ambiguous or not supported. */
    HBLOCK_ERROR_MEMORY,
    HBLOCK_ERROR_MPI,
    HBLOCK_ERROR_MISMATCH /**< Ranks passed different arguments or see different files. */
} hblock_status;

typedef struct {
    hblock_status status;
    char message[1024];
} hblock_error;

typedef enum {
    HBLOCK_INT8,
    HBLOCK_UINT8,
    HBLOCK_INT16,
    HBLOCK_UINT16,
    HBLOCK_INT32,
    HBLOCK_UINT32,
    HBLOCK_INT64,
    HBLOCK_UINT64,
    HBLOCK_FLOAT32,
    HBLOCK_FLOAT64,
    HBLOCK_TEXT /**< Each value is a `const char *`. */
} hblock_type;

HBLOCK_API size_t hblock_type_size(hblock_type type);
HBLOCK_API const char *hblock_type_name(hblock_type type);

/** The samples with lo[a] <= index < hi[a] on each axis a. */
typedef struct {
    int64_t lo[3], hi[3];
} hblock_box;

HBLOCK_API int64_t hblock_box_volume(hblock_box box);

/** Zeroed, reference-counted memory, on huge pages when large. NULL if there is none. */
HBLOCK_API void *hblock_buffer_create(size_t bytes);
/** Both accept NULL and may be called from any thread. The last release frees the buffer. */
HBLOCK_API void hblock_buffer_retain(void *buffer);
HBLOCK_API void hblock_buffer_release(void *buffer);

/* ---- Ranks ----------------------------------------------------------------------------------- */

typedef struct hblock_comm hblock_comm;

#ifdef HBLOCK_WITH_MPI
/** Collective. Works on a duplicate of `mpi`, so its messages never meet the caller's. */
HBLOCK_API hblock_status hblock_comm_create(MPI_Comm mpi, hblock_comm **comm, hblock_error *error);
#endif
/** Collective. Call it before MPI_Finalize, and after destroying what was made with `comm`. */
HBLOCK_API void hblock_comm_destroy(hblock_comm **comm);
HBLOCK_API int hblock_comm_rank(const hblock_comm *comm);
HBLOCK_API int hblock_comm_size(const hblock_comm *comm);
/** Collective. Gives every rank the status and message of the lowest rank that failed. */
HBLOCK_API hblock_status hblock_comm_agree(const hblock_comm *comm, hblock_status status,
                                           hblock_error *error);

/* ---- Decomposition: arithmetic only, so any rank can ask about any other --------------------- */

typedef struct {
    int64_t size[3];
    int ranks;
    int grid[3];      /**< Ranks along each axis; zeros are chosen for the least surface. */
    int64_t chunk[3]; /**< Cuts fall on multiples of this if no block then exceeds 1.25 shares. */
} hblock_layout_spec;

typedef enum {
    HBLOCK_BOUNDARY_NONE, /**< Arrays stop at the field's edge. */
    HBLOCK_BOUNDARY_ZERO,
    HBLOCK_BOUNDARY_PERIODIC
} hblock_boundary;

typedef struct {
    int64_t radius[3]; /**< May exceed a block's width, or the field's. */
    hblock_boundary boundary[3];
} hblock_ghosts;

typedef struct hblock_layout hblock_layout;

HBLOCK_API hblock_status hblock_layout_create(const hblock_layout_spec *spec,
                                              hblock_layout **layout, hblock_error *error);
HBLOCK_API void hblock_layout_destroy(hblock_layout **layout);
/** Ranks along each axis. They are numbered with x fastest. */
HBLOCK_API void hblock_layout_grid(const hblock_layout *layout, int grid[3]);
/** Zero for a spare rank. No block is empty. */
HBLOCK_API int64_t hblock_layout_block_count(const hblock_layout *layout, int rank);
/** A rank's block, with its ghosts unless `ghosts` is NULL. Empty if there is no such block. */
HBLOCK_API hblock_box hblock_layout_box(const hblock_layout *layout, int rank, int64_t block,
                                        const hblock_ghosts *ghosts);
/** The rank that owns a sample, or -1 outside the field. `block` may be NULL. */
HBLOCK_API int hblock_layout_owner(const hblock_layout *layout, const int64_t index[3],
                                   int64_t *block);

/* ---- Halo exchange --------------------------------------------------------------------------- */

typedef struct hblock_halo hblock_halo;

/** Collective; the arguments must match on all ranks. `comm` must outlive the plan. */
HBLOCK_API hblock_status hblock_halo_create(const hblock_comm *comm, const hblock_layout *layout,
                                            const hblock_ghosts *ghosts, size_t sample_bytes,
                                            hblock_halo **halo, hblock_error *error);
/**
 * Starts to fill faces, edges and corners. `blocks` has one array for each of this rank's blocks,
 * covering its ghosted box. Until the end call, owned samples may be read but not changed, and
 * ghosts may not be touched. All ranks begin their exchanges in the same order. For speed, begin
 * and end do not compare statuses between ranks; they allocate nothing.
 */
HBLOCK_API hblock_status hblock_halo_begin(hblock_halo *halo, void *const blocks[],
                                           hblock_error *error);
HBLOCK_API hblock_status hblock_halo_end(hblock_halo *halo, hblock_error *error);
HBLOCK_API void hblock_halo_destroy(hblock_halo **halo);

/* ---- Files: no call here communicates; returned pointers last until configure or close ------- */

typedef enum {
    HBLOCK_CENTERING_AUTO,
    HBLOCK_CENTERING_POINTS,
    HBLOCK_CENTERING_CELLS
} hblock_centering;

/** How to understand a file. docs/formats.md has the rules. */
typedef struct {
    hblock_centering centering; /**< Where the file does not say. */
    const char *axis_order;     /**< Of plain datasets, slowest first, in the letters xyzct. */
    const char *coordinates[3]; /**< Paths of 1D datasets. */
    bool override_geometry;
    double origin[3], spacing[3];
    int64_t stored_ghosts[3]; /**< Layers to strip from both ends of each axis. */
    bool skip_scaling;        /**< Ignore the file's units, scale, offset and missing values. */
    bool collocate;           /**< Interpolate staggered components to one location. */
} hblock_file_options;

typedef struct {
    const char *name;
    hblock_type type;
    size_t count;
    const void *values;
} hblock_attribute;

typedef struct {
    hblock_attribute *items;
    size_t count;
} hblock_attributes;

typedef struct {
    double time;
    const char *path; /**< Of the file that holds the step. */
    hblock_attributes attributes, file_attributes;
} hblock_step_info;

typedef struct {
    const char *name;
    int grid;
    bool on_cells;
    hblock_type type;
    int components;
    const char *const *component_names; /**< May be NULL. */
    int64_t size[3];
    hblock_attributes attributes;
} hblock_array_info;

typedef struct {
    const char *text;
    bool is_warning; /**< The user should see it without asking. */
} hblock_note;

typedef struct hblock_file hblock_file;

/** Scans one file or a series, and keeps no descriptor or lock. `options` may be NULL. */
HBLOCK_API hblock_status hblock_file_open(const char *const paths[], size_t path_count,
                                          const hblock_file_options *options, hblock_file **file,
                                          hblock_error *error);
/** Applies other options without scanning again. On failure the file keeps its old ones. */
HBLOCK_API hblock_status hblock_file_configure(hblock_file *file,
                                               const hblock_file_options *options,
                                               hblock_error *error);
HBLOCK_API void hblock_file_close(hblock_file **file);
/** Whether the file holds a field, if perhaps one that needs an axis order. */
HBLOCK_API bool hblock_file_probe(const char *path);

/** At least one. Times strictly rise. */
HBLOCK_API int hblock_file_step_count(const hblock_file *file);
HBLOCK_API bool hblock_file_has_time(const hblock_file *file);
/** The info calls return false for an index out of range. */
HBLOCK_API bool hblock_file_step(const hblock_file *file, int step, hblock_step_info *info);

/** Arrays and grids are numbered over all steps. The find calls return -1 for no such name. */
HBLOCK_API int hblock_file_array_count(const hblock_file *file);
HBLOCK_API int hblock_file_find_array(const hblock_file *file, const char *name);
/** False too if the step lacks the array. Step -1 is the first that has it. */
HBLOCK_API bool hblock_file_array(const hblock_file *file, int array, int step,
                                  hblock_array_info *info);
HBLOCK_API int hblock_file_grid_count(const hblock_file *file);
HBLOCK_API const char *hblock_file_grid_name(const hblock_file *file, int grid);
HBLOCK_API int hblock_file_find_grid(const hblock_file *file, const char *name);
/** The grid on which the given arrays, or all if `arrays` is NULL, have the most values. */
HBLOCK_API int hblock_file_main_grid(const hblock_file *file, const int arrays[], int array_count);

/** What was guessed, and what was left out. */
HBLOCK_API int hblock_file_note_count(const hblock_file *file);
HBLOCK_API bool hblock_file_note(const hblock_file *file, int index, hblock_note *note);

/** Part of a grid in one step. Indices count the grid's points, or its cells if it has no others.
 */
typedef struct {
    int step, grid;
    int64_t first[3];
    int64_t end[3]; /**< One past the last index; 0 or too large a value is the grid's end. */
    int64_t stride[3];
} hblock_selection;

/** Point i lies at origin + direction * (spacing * (first_index + i)), unless `uneven`. */
typedef struct {
    int64_t points[3]; /**< Zeros if the selection is empty in this step. */
    int64_t first_index[3];
    double origin[3], spacing[3], direction[9];
    bool uneven; /**< In this or any other step; positions come from hblock_file_coordinates. */
} hblock_mesh;

HBLOCK_API hblock_status hblock_file_mesh(const hblock_file *file,
                                          const hblock_selection *selection, hblock_mesh *mesh,
                                          hblock_error *error);
/** The rising positions of `count` of the mesh's points along an axis, from point `first` on. */
HBLOCK_API hblock_status hblock_file_coordinates(const hblock_file *file,
                                                 const hblock_selection *selection, int axis,
                                                 int64_t first, int64_t count, double positions[],
                                                 hblock_error *error);

/* ---- Reading --------------------------------------------------------------------------------- */

typedef struct {
    int threads;         /**< 0 shares the cores that this rank may use among the node's ranks. */
    bool reference_path; /**< Read with H5Dread even where the direct path is safe. */
    void (*progress)(double fraction, void *context); /**< Called on the caller's thread. */
    void *progress_context;
} hblock_read_options;

typedef enum {
    HBLOCK_PATH_NONE,   /**< Nothing came from the file. */
    HBLOCK_PATH_DIRECT, /**< Stored bytes, decoded and placed on threads. */
    HBLOCK_PATH_LIBRARY /**< The format's own library did the work. */
} hblock_path;

/** What one rank spent. Read and decode seconds are summed over threads. */
typedef struct {
    double read_seconds, decode_seconds, exchange_seconds;
    int64_t bytes_read, chunks_decoded;
    hblock_path path;
    const char *reason; /**< Why that path; a static string. */
} hblock_cost;

/**
 * Collective. Reads an array into the caller's memory, ghosts included. The layout's size is the
 * array's, and `blocks` is as for hblock_halo_begin. `ghosts`, `options` and `cost` may be NULL.
 */
HBLOCK_API hblock_status hblock_read(const hblock_comm *comm, const hblock_file *file, int step,
                                     const char *name, const hblock_layout *layout,
                                     const hblock_ghosts *ghosts, void *const blocks[],
                                     const hblock_read_options *options, hblock_cost *cost,
                                     hblock_error *error);

/* ---- Pieces: a rank's share of a mesh, cut by cells, as visualisation pipelines want it ------ */

typedef struct {
    hblock_selection selection;
    const int *arrays; /**< Those on another grid or absent from the step are passed over. */
    int array_count;
    int ghost_levels;
    int piece, pieces; /**< Only with a NULL comm: ghosts then come from the file. */
    hblock_read_options options;
} hblock_piece_request;

/** Neighbours share a plane of points. An axis with one point counts as one cell. */
typedef struct {
    hblock_box points, cells; /**< With ghosts, which stop at the mesh's edge. */
    hblock_box owned_points, owned_cells;
} hblock_piece_block;

typedef struct hblock_piece hblock_piece;

HBLOCK_API hblock_status hblock_piece_create(hblock_piece **piece, hblock_error *error);
HBLOCK_API void hblock_piece_destroy(hblock_piece **piece);
/**
 * Collective. Replaces the piece's contents; on failure it is empty. Values that it already holds
 * are not read again, so more ghost levels cost only an exchange.
 */
HBLOCK_API hblock_status hblock_piece_read(hblock_piece *piece, const hblock_comm *comm,
                                           const hblock_file *file,
                                           const hblock_piece_request *request,
                                           hblock_error *error);
HBLOCK_API int64_t hblock_piece_block_count(const hblock_piece *piece);
HBLOCK_API bool hblock_piece_boxes(const hblock_piece *piece, int64_t block,
                                   hblock_piece_block *boxes);
/** NULL if not read. It is a buffer: retain it to keep it past the next read. Do not change it. */
HBLOCK_API void *hblock_piece_values(const hblock_piece *piece, int array, int64_t block);
HBLOCK_API hblock_cost hblock_piece_cost(const hblock_piece *piece, int array);

#ifdef __cplusplus
}
#endif

#endif
