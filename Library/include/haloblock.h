/*
 * HaloBlock: decomposed reads, writes and halo exchange for structured fields.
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

/** As in "0.2.0". */
HBLOCK_API const char *hblock_version(void);

/** A number of bytes for people to read, as in "1.5 GiB". */
typedef struct {
    char text[24];
} hblock_short_text;
HBLOCK_API hblock_short_text hblock_size_text(double bytes);

/** The samples with lo[a] <= index < hi[a] on each axis a. */
typedef struct {
    int64_t lo[3], hi[3];
} hblock_box;

HBLOCK_API int64_t hblock_box_volume(hblock_box box);

/**
 * Zeroed, reference-counted memory, or NULL if there is none. A large buffer is aligned and on huge
 * pages, so a read fills it faster than memory from malloc.
 */
HBLOCK_API void *hblock_buffer_create(size_t bytes);
/** Both accept NULL and may be called from any thread. The last release frees the buffer. */
HBLOCK_API void hblock_buffer_retain(void *buffer);
HBLOCK_API void hblock_buffer_release(void *buffer);

/* ---- Ranks ----------------------------------------------------------------------------------- */

typedef struct hblock_comm hblock_comm;

typedef enum {
    HBLOCK_REDUCE_SUM, /**< This and the next two combine doubles. */
    HBLOCK_REDUCE_MIN,
    HBLOCK_REDUCE_MAX,
    HBLOCK_REDUCE_OR /**< The bits of bytes. */
} hblock_reduction;

/**
 * The communication that a program lends to a library that was built without MPI. Each call is
 * made on the caller's thread, and returns 0 if it succeeds. No other messages may meet these.
 */
typedef struct {
    size_t struct_size; /**< Set it to sizeof(hblock_host), so that the struct can grow. */
    void *context;
    int rank, size;
    /** In place, over all ranks, or over those that share this one's memory. */
    int (*reduce)(void *context, bool within_node, hblock_reduction how, void *values, int count);
    int (*broadcast)(void *context, int root, void *data, int bytes);
    /** Starts to send or to receive. Messages with the same peer and tag keep their order. */
    int (*start)(void *context, bool sending, int peer, int tag, void *data, int bytes,
                 int64_t *ticket);
    int (*wait)(void *context, int64_t ticket);
} hblock_host;

#ifdef HBLOCK_WITH_MPI
/** Collective. Works on a duplicate of `mpi`, so its messages never meet the caller's. */
HBLOCK_API hblock_status hblock_comm_create(MPI_Comm mpi, hblock_comm **comm, hblock_error *error);
#endif
/** Collective. The host's context must outlive `comm`. A library with MPI refuses this call. */
HBLOCK_API hblock_status hblock_comm_borrow(const hblock_host *host, hblock_comm **comm,
                                            hblock_error *error);
/** Collective. Call it before MPI_Finalize, and after destroying what was made with `comm`. */
HBLOCK_API void hblock_comm_destroy(hblock_comm **comm);
HBLOCK_API int hblock_comm_rank(const hblock_comm *comm);
HBLOCK_API int hblock_comm_size(const hblock_comm *comm);
/** Collective. At most this many ranks use a file at once in calls on `comm`; 0 is no limit. */
HBLOCK_API hblock_status hblock_comm_limit_file_ranks(hblock_comm *comm, int most,
                                                      hblock_error *error);
/** Collective. Gives every rank the status and message of the lowest rank that failed. */
HBLOCK_API hblock_status hblock_comm_agree(const hblock_comm *comm, hblock_status status,
                                           hblock_error *error);

/* ---- Decomposition: arithmetic only, so any rank can ask about any other --------------------- */

/** How one axis is cut and dealt. The last three are MPI_Type_create_darray's. */
typedef enum {
    HBLOCK_RULE_BALANCED, /**< One block a rank, as even as the chunks allow. */
    HBLOCK_RULE_BLOCK,    /**< One block a rank; by default ceil(size / ranks) wide. */
    HBLOCK_RULE_CYCLIC,   /**< Blocks are dealt round the ranks; by default 1 wide. */
    HBLOCK_RULE_NONE      /**< The axis is not cut. */
} hblock_rule;

typedef struct {
    int64_t size[3];
    int ranks;
    int grid[3];      /**< Ranks along each axis; zeros are chosen for the least surface. */
    int64_t chunk[3]; /**< Cuts fall on multiples of this if no block then exceeds 1.25 shares. */
    hblock_rule rule[3];
    int64_t block_size[3]; /**< For the block and cyclic rules. */
    int shift;             /**< Rank r gets the blocks of rank r + shift, modulo the ranks. */
    bool z_fastest_ranks;  /**< Number the ranks as darray does for MPI_ORDER_FORTRAN. */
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
/** Ranks along each axis. Unless the spec says otherwise, they are numbered with x fastest. */
HBLOCK_API void hblock_layout_grid(const hblock_layout *layout, int grid[3]);
/** Zero for a spare rank. No block is empty. */
HBLOCK_API int64_t hblock_layout_block_count(const hblock_layout *layout, int rank);
/** A rank's block, with its ghosts unless `ghosts` is NULL. Empty if there is no such block. */
HBLOCK_API hblock_box hblock_layout_box(const hblock_layout *layout, int rank, int64_t block,
                                        const hblock_ghosts *ghosts);
/** A block's place in an array that packs all of its rank's samples, in darray's order. */
HBLOCK_API hblock_box hblock_layout_local_box(const hblock_layout *layout, int rank, int64_t block);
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

/* ---- Process grids and plane sums ------------------------------------------------------------ */

#define HBLOCK_MAX_GRID_AXES 4

typedef struct hblock_grid hblock_grid;

/** Collective. Zeros in `shape` are chosen as evenly as can be. The first axis varies fastest. */
HBLOCK_API hblock_status hblock_grid_create(const hblock_comm *comm, int axes, const int shape[],
                                            hblock_grid **grid, hblock_error *error);
/** Collective. Each rank joins those that differ from it only on the kept axes, if any. */
HBLOCK_API hblock_status hblock_grid_sub(const hblock_grid *grid, const bool keep[],
                                         hblock_grid **sub, hblock_error *error);
/** Collective. */
HBLOCK_API void hblock_grid_destroy(hblock_grid **grid);
/** Returns the number of axes. `shape` and this rank's `place` may be NULL. */
HBLOCK_API int hblock_grid_shape(const hblock_grid *grid, int shape[], int place[]);
/** The grid's ranks, for other calls. It lasts as long as the grid. */
HBLOCK_API const hblock_comm *hblock_grid_comm(const hblock_grid *grid);
/** Collective. Sums in place over the ranks that share a place on `axis`, and so a `count`. */
HBLOCK_API hblock_status hblock_grid_plane_sum(const hblock_grid *grid, int axis, double values[],
                                               int64_t count, hblock_error *error);

/* ---- Profiles: a field's statistics in each plane normal to an axis -------------------------- */

typedef struct {
    int64_t size[3];
    int axis;
    hblock_type type;
    int components; /**< 0 is 1. */
    /**
     * The positions of the points, or NULL on an even axis. Along an uneven axis a cell weighs its
     * width, and a point half of each interval beside it. Cells have one position more than `size`.
     */
    const double *coordinates[3];
    bool on_cells;
} hblock_profile_spec;

/** NaNs are left out; with nothing else, all but count and sum are NaN. */
typedef struct {
    int64_t count;
    double sum, min, max;
    double mean, deviation; /**< Weighted. The deviation is the population's. */
} hblock_plane;

typedef struct hblock_profile hblock_profile;

HBLOCK_API hblock_status hblock_profile_create(const hblock_profile_spec *spec,
                                               hblock_profile **profile, hblock_error *error);
/**
 * Counts the `owned` samples of an array that covers `box`. Each sample is to be added once, by any
 * rank. `skip` is NULL, or has a byte for each sample of `box`: those that are not 0 are left out.
 */
HBLOCK_API void hblock_profile_add(hblock_profile *profile, const void *values, hblock_box box,
                                   hblock_box owned, const uint8_t skip[]);
/** One component of an array. */
typedef struct {
    const void *values;
    hblock_type type;
    int components, component;
} hblock_component;

/** As hblock_profile_add, for a profile of one component that is to give the covariance of two. A
 * sample counts only if neither is NaN. The planes then describe the first. */
HBLOCK_API void hblock_profile_add_pair(hblock_profile *profile, const hblock_component pair[2],
                                        hblock_box box, hblock_box owned, const uint8_t skip[]);
/** After hblock_profile_finish: the weighted covariance in each plane, or without pairs the
 * variance. */
HBLOCK_API const double *hblock_profile_covariances(const hblock_profile *profile);
/** Call it before adding samples. It weighs them by their area on a sphere. `latitudes` are the
 * positions on y in degrees, counted as the spec's coordinates are. */
HBLOCK_API hblock_status hblock_profile_weigh_sphere(hblock_profile *profile,
                                                     const double latitudes[], hblock_error *error);
/** Collective. Gives all ranks size[axis] * components planes, which last as long as `profile`. */
HBLOCK_API hblock_status hblock_profile_finish(hblock_profile *profile, const hblock_comm *comm,
                                               const hblock_plane **planes, hblock_error *error);
HBLOCK_API void hblock_profile_destroy(hblock_profile **profile);

/* ---- Ranges: the least and the greatest of an array's values --------------------------------- */

/** NaNs are left out. With no value at all, `least` is greater than `most`. */
typedef struct {
    double least, most;
} hblock_range;

typedef struct {
    hblock_range all, finite;                   /**< Of every sample. */
    hblock_range unmarked, unmarked_and_finite; /**< Of the samples that are not skipped. */
} hblock_ranges;

/**
 * Fills components + 1 ranges in one pass: one for each component, and then the magnitude's. With
 * one component, as in VTK, the last is the same as the first. `marks` is NULL, or has a byte for
 * each sample, which is skipped if that shares a bit with `skipped_bits`. `threads` may be 0 for
 * all usable cores. This may be called from any thread, and does not communicate.
 */
HBLOCK_API hblock_status hblock_find_ranges(hblock_type type, int components, const void *values,
                                            int64_t samples, const uint8_t marks[],
                                            uint8_t skipped_bits, int threads,
                                            hblock_ranges ranges[], hblock_error *error);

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
    bool fields_optional;     /**< Open a file that has only values or local arrays too. */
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
/** The grid on which the given arrays, or all if `arrays` is NULL, have the most values.
 * Coordinates do not count, and the faces of staggered cells yield to their centres. */
HBLOCK_API int hblock_file_main_grid(const hblock_file *file, const int arrays[], int array_count);

/** A global value, or a local one as an array by writer. NULL if the step has no such value. */
HBLOCK_API const hblock_attribute *hblock_file_value(const hblock_file *file, int step,
                                                     const char *name);

/** One block for each writer, of any length. */
typedef struct {
    const char *name;
    hblock_type type;
    int64_t blocks;
    const int64_t *lengths; /**< Values in each block. */
    int axes;
    const int64_t *shapes; /**< `axes` sizes for each block, fastest first. */
} hblock_local_array;

/** Local arrays are numbered within their step. */
HBLOCK_API bool hblock_file_local_array(const hblock_file *file, int step, int index,
                                        hblock_local_array *info);

typedef struct {
    int64_t chunk[3];  /**< Zeros if it has no chunks. */
    char filters[256]; /**< Their names, with commas between. */
} hblock_storage;

/** How an array's first component is stored. This opens the file for a moment. */
HBLOCK_API hblock_status hblock_file_storage(const hblock_file *file, int array, int step,
                                             hblock_storage *stored, hblock_error *error);

/** What was guessed, and what was left out. */
HBLOCK_API int hblock_file_note_count(const hblock_file *file);
HBLOCK_API bool hblock_file_note(const hblock_file *file, int index, hblock_note *note);

/** Part of a grid in one step. Indices count its points, or its cells if it has no others. */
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

/* ---- Runs: opening files on all ranks together ----------------------------------------------- */

typedef enum {
    HBLOCK_SYSTEM_AUTO,        /**< As the file says, with longitude and latitude flat. */
    HBLOCK_SYSTEM_STORED,      /**< Indices or 1D coordinates are x, y and z. Nothing is curved. */
    HBLOCK_SYSTEM_CYLINDRICAL, /**< r, phi and z. */
    HBLOCK_SYSTEM_SPHERICAL,   /**< r, theta from the pole, and phi. */
    HBLOCK_SYSTEM_GLOBE        /**< Longitude, latitude and height, on a sphere of 6371 km. */
} hblock_system;

typedef enum {
    HBLOCK_PERIODIC_OFF,
    HBLOCK_PERIODIC_OPEN,  /**< The first sample follows the last. */
    HBLOCK_PERIODIC_CLOSED /**< The last sample is the first again. */
} hblock_periodic;

/** The file options, and those that later releases add at the end. hblock_file_open has level 0
 * and the stored system. */
typedef struct {
    size_t struct_size; /**< Set it to sizeof(hblock_run_options), so that the struct can grow. */
    hblock_file_options file;
    /** MiB on each rank in which a piece, a stream or a conversion keeps decoded chunks that hold
     * further steps. 0 is 1024, and a negative size keeps none. */
    int cache_size;
    int64_t extra_index;   /**< The entry of an axis that is not space, time or components. */
    double vertical_scale; /**< Multiplies z; 0 is 1. */
    /** Do not add the other tiles of a set, as hblock_file_open does not. */
    bool only_named_files;
    /** A refined mesh becomes one uniform mesh at `level`. Otherwise a piece has its blocks. */
    bool has_level;
    int level;
    hblock_system system;
    /** On such an axis a selection may start below 0, and may end past the end or before it starts.
     */
    hblock_periodic periodic[3];
    /** Texts such as "wind=u,v,w", each of which adds an array. Two parts get a third of zeros. */
    const char *const *vectors;
    size_t vector_count;
    /** Further folders from which a header or a sidecar may take raw bytes. The scan applies them.
     */
    const char *const *data_folders;
    size_t data_folder_count;
} hblock_run_options;

/**
 * Collective. As hblock_file_open, but each file is scanned by one rank, which tells the others.
 * Ranks that name different files, or see copies of their own, scan them alone.
 */
HBLOCK_API hblock_status hblock_run_open(const hblock_comm *comm, const char *const paths[],
                                         size_t path_count, const hblock_run_options *options,
                                         hblock_file **file, hblock_error *error);
/** As hblock_file_configure. It does not communicate. */
HBLOCK_API hblock_status hblock_run_configure(hblock_file *file, const hblock_run_options *options,
                                              hblock_error *error);

/** What hblock_mesh does not say. The run owns it, and later releases may add members at its end.
 */
typedef struct {
    /** The axes are those of `system`, or indices. Positions come from hblock_piece_place. */
    bool is_curved;
    hblock_system system; /**< Stored, unless the mesh is cylindrical, spherical or a globe. */
    /** A piece has the blocks of all levels. Sizes and selections count the cells of level 0. */
    bool has_blocks;
    int level_count;             /**< The most in any step; 1 if it is not refined. */
    int64_t block_count;         /**< The most stored blocks in any step; 0 if it is not refined. */
    hblock_periodic periodic[3]; /**< As asked for, or because the mesh goes round a full circle. */
    bool has_latitudes;          /**< Its coordinate on y is the latitude in degrees. */
} hblock_mesh_form;

/** NULL for an index out of range. */
HBLOCK_API const hblock_mesh_form *hblock_file_form(const hblock_file *file, int grid);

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
 * Collective. Reads an array into the caller's memory, in the array's own type, ghosts included.
 * The layout's size is the array's, and `blocks` is as for hblock_halo_begin. `ghosts`, `options`
 * and `cost` may be NULL.
 */
HBLOCK_API hblock_status hblock_read(const hblock_comm *comm, const hblock_file *file, int step,
                                     const char *name, const hblock_layout *layout,
                                     const hblock_ghosts *ghosts, void *const blocks[],
                                     const hblock_read_options *options, hblock_cost *cost,
                                     hblock_error *error);

/**
 * Collective. As hblock_read, into memory of the given type. Floating-point values are rounded to
 * it. It is an error if a value is out of its range, or is not whole where the type is an integer.
 */
HBLOCK_API hblock_status hblock_read_as(const hblock_comm *comm, const hblock_file *file, int step,
                                        const char *name, hblock_type type,
                                        const hblock_layout *layout, const hblock_ghosts *ghosts,
                                        void *const blocks[], const hblock_read_options *options,
                                        hblock_error *error);

/** On each axis, `count` samples of an array, from `first` on and `stride` apart. */
typedef struct {
    int64_t first[3], count[3];
    int64_t stride[3]; /**< 0 is 1. */
} hblock_slice;

/** Reads a slice, in the array's own type. It does not communicate. `options` may be NULL. */
HBLOCK_API hblock_status hblock_read_slice(const hblock_file *file, int step, const char *name,
                                           const hblock_slice *slice, void *values,
                                           const hblock_read_options *options, hblock_error *error);

/** Reads one block of a local array. It does not communicate. */
HBLOCK_API hblock_status hblock_read_block(const hblock_file *file, int step, const char *name,
                                           int64_t block, void *values, hblock_error *error);

/**
 * Collective. Adds a selection of an array to a profile of its size, type and components. The ranks
 * read it in tiles of whole chunks, so memory stays bounded and each chunk is decoded once.
 */
HBLOCK_API hblock_status hblock_profile_read(hblock_profile *profile, const hblock_comm *comm,
                                             const hblock_file *file,
                                             const hblock_selection *selection, int array,
                                             const hblock_read_options *options,
                                             hblock_error *error);

/** The same for hblock_profile_add_pair, with a component of each of two arrays. */
HBLOCK_API hblock_status hblock_profile_read_pair(hblock_profile *profile, const hblock_comm *comm,
                                                  const hblock_file *file,
                                                  const hblock_selection *selection,
                                                  const int arrays[2], const int components[2],
                                                  const hblock_read_options *options,
                                                  hblock_error *error);

/* ---- Streams: steps in order, as a writer finishes them -------------------------------------- */

typedef enum { HBLOCK_STEP_READY, HBLOCK_STEP_NOT_YET, HBLOCK_STEP_ENDED } hblock_step_state;

typedef struct hblock_stream hblock_stream;

/** Collective. `path` is what the writer was given, and need not exist yet. */
HBLOCK_API hblock_status hblock_stream_open(const hblock_comm *comm, const char *path,
                                            const hblock_file_options *options,
                                            hblock_stream **stream, hblock_error *error);
/** Collective. Waits up to `timeout` seconds, which may be INFINITY, for the next step. */
HBLOCK_API hblock_status hblock_stream_begin_step(hblock_stream *stream, double timeout,
                                                  hblock_step_state *state, hblock_error *error);
/** Within a step, the file and step to ask about values and sizes; else NULL. */
HBLOCK_API const hblock_file *hblock_stream_file(const hblock_stream *stream, int *step);
/**
 * Both only note a request, as for hblock_read and hblock_read_block; what they point to must last
 * until the end of the step, which reports any fault. All ranks get the same global arrays.
 */
HBLOCK_API void hblock_stream_get(hblock_stream *stream, const char *name,
                                  const hblock_layout *layout, const hblock_ghosts *ghosts,
                                  void *const blocks[]);
HBLOCK_API void hblock_stream_get_block(hblock_stream *stream, const char *name, int64_t block,
                                        void *values);
/** As hblock_stream_get, and converts as hblock_read_as does. */
HBLOCK_API void hblock_stream_get_as(hblock_stream *stream, const char *name, hblock_type type,
                                     const hblock_layout *layout, const hblock_ghosts *ghosts,
                                     void *const blocks[]);
/** Collective. Carries out the requests. Even if that fails, the step is over. */
HBLOCK_API hblock_status hblock_stream_end_step(hblock_stream *stream, hblock_error *error);
HBLOCK_API void hblock_stream_close(hblock_stream **stream);

/* ---- Writing: every call is collective, and takes the same arguments on all ranks ------------ */

typedef enum {
    HBLOCK_EXISTING_REFUSE,
    HBLOCK_EXISTING_APPEND,
    HBLOCK_EXISTING_REPLACE
} hblock_existing;

typedef enum {
    HBLOCK_COMPRESSION_NONE,
    HBLOCK_COMPRESSION_GZIP,
    HBLOCK_COMPRESSION_ZSTD
} hblock_compression;

typedef struct {
    /** For run.h5: run_000000.h5 and so on, and at the end the marker run.done. */
    bool file_per_step;
    hblock_existing existing;
    hblock_compression compression;
    int level;                    /**< Up to 9 for gzip and 22 for zstd; 0 gives 4 and 3. */
    int64_t chunk[3];             /**< Zeros give one chunk a block. */
    hblock_attributes attributes; /**< Of the file. They must last until it is closed. */
} hblock_writer_options;

/** A global array. */
typedef struct {
    const char *name;
    hblock_type type;
    int components; /**< 0 is 1. */
    const hblock_layout *layout;
    const hblock_ghosts *ghosts;  /**< Those that the arrays have, or NULL. They are not stored. */
    double origin[3], spacing[3]; /**< All zeros are not stored. */
    const double *coordinates[3]; /**< Of the points on an uneven axis, or NULL. */
    bool on_cells;                /**< The origin is then the first cell's corner. */
    hblock_attributes attributes;
} hblock_field;

typedef struct hblock_writer hblock_writer;

/** `options` may be NULL. `comm` must outlive the writer. */
HBLOCK_API hblock_status hblock_writer_open(const hblock_comm *comm, const char *path,
                                            const hblock_writer_options *options,
                                            hblock_writer **writer, hblock_error *error);
/** By default a step is on the disk before it ends, so a power cut cannot damage the file. Without
 * syncing, the file survives only a kill. All ranks must choose alike. */
HBLOCK_API void hblock_writer_set_sync(hblock_writer *writer, bool syncs);
/** A time of NAN is not stored. */
HBLOCK_API hblock_status hblock_writer_begin_step(hblock_writer *writer, double time,
                                                  hblock_error *error);
/**
 * The four shapes. Each is stored before the call returns. After one has failed, the rest of the
 * step fails alike, its end included, so it is enough to check that. `blocks` is as for a halo.
 */
HBLOCK_API hblock_status hblock_write_field(hblock_writer *writer, const hblock_field *field,
                                            void *const blocks[], hblock_error *error);
/** Rank 0's value is stored. For text, `value` is the string itself. */
HBLOCK_API hblock_status hblock_write_value(hblock_writer *writer, const char *name,
                                            hblock_type type, const void *value,
                                            hblock_error *error);
/** Each rank gives its own number. */
HBLOCK_API hblock_status hblock_write_local_value(hblock_writer *writer, const char *name,
                                                  hblock_type type, const void *value,
                                                  hblock_error *error);
/** Each rank gives its own numbers, and its own length. */
HBLOCK_API hblock_status hblock_write_local_array(hblock_writer *writer, const char *name,
                                                  hblock_type type, const void *values,
                                                  int64_t length, hblock_error *error);
/** Shows the step to readers, or drops it if it has failed. Either way the next may begin. */
HBLOCK_API hblock_status hblock_writer_end_step(hblock_writer *writer, hblock_error *error);
/** Drops a step that has not ended, marks the end of the run, and destroys the writer. */
HBLOCK_API hblock_status hblock_writer_close(hblock_writer **writer, hblock_error *error);

typedef struct {
    const int *arrays; /**< NULL for all. */
    int array_count;
    int64_t first[3], end[3], stride[3]; /**< As in a selection, on each grid. */
    bool overwrite;
    hblock_compression compression;
    int level;
    int64_t chunk[3]; /**< Zeros are 128. */
    hblock_read_options options;
} hblock_convert_options;

/** Collective. Copies every step to one H5MultiBlock file, which appears whole or not at all. */
HBLOCK_API hblock_status hblock_convert(const hblock_comm *comm, const hblock_file *file,
                                        const char *path, const hblock_convert_options *options,
                                        hblock_error *error);

/** The file that hblock_convert on this process, as rank 0, writes first and then renames. A
 * program that is interrupted can remove it. False if `size` bytes are too few. */
HBLOCK_API bool hblock_convert_draft(const char *path, char draft[], size_t size);

/* ---- Pieces: a rank's share of a mesh, cut by cells, as visualisation pipelines want it ------ */

typedef struct {
    hblock_selection selection;
    const int *arrays; /**< Those on another grid or absent from the step are passed over. */
    int array_count;
    int ghost_levels;
    int piece, pieces; /**< Only with a NULL comm: ghosts then come from the file. */
    hblock_read_options options;
    bool cyclic;           /**< Deal many blocks round the ranks. */
    int64_t block_size[3]; /**< Their cells. All zeros: whole chunks, about eight blocks a rank. */
} hblock_piece_request;

/** Neighbours share a plane of points. An axis with one point counts as one cell. */
typedef struct {
    hblock_box points, cells; /**< With ghosts, which stop at an edge that is not periodic. */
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

/** Where a block lies. The piece owns it, and later releases may add members at its end. */
typedef struct {
    int level;
    hblock_mesh mesh; /**< The selection at the block's level, whose samples its boxes count. */
    /** The rest are buffers, or NULL. They include the ghosts. */
    double *coordinates[3]; /**< On an uneven mesh, the positions along each axis. */
    double *positions;      /**< On a curved mesh, x, y and z of each point. */
    /** A byte for each, which is 1 if it has no position, or if a cell spans the seam of a map. */
    uint8_t *hidden_points, *hidden_cells;
} hblock_block_place;

/** NULL for an index out of range. On a curved mesh, a piece's vectors have Cartesian components.
 */
HBLOCK_API const hblock_block_place *hblock_piece_place(const hblock_piece *piece, int64_t block);

/* ---- Readers: everything that a ParaView reader decides -------------------------------------- */

/*
 * A front end, such as vtkHaloBlockReader, only copies its properties in and wraps the results:
 *   1. It passes on each property, with hblock_reader_set_numbers or hblock_reader_set_texts.
 *   2. It calls hblock_reader_prepare, and tells the pipeline what hblock_reader_contents says.
 *   3. It calls hblock_reader_read, and wraps hblock_reader_output, its blocks and their arrays.
 *
 * The reader owns the structs that these calls return. Later releases may add members at their
 * ends, so use them only through the pointers that you are given.
 */

typedef struct hblock_reader hblock_reader;

typedef struct {
    const char *const *items;
    size_t count;
} hblock_texts;

HBLOCK_API hblock_status hblock_reader_create(hblock_reader **reader, hblock_error *error);
HBLOCK_API void hblock_reader_destroy(hblock_reader **reader);
/** As hblock_file_probe, but false for the formats that ParaView has better readers for. */
HBLOCK_API bool hblock_reader_offers(const char *path);

/**
 * Settings have the names, values and defaults of the reader's properties in ParaView, such as
 * "Stride" or "FileName"; docs/properties.md lists them. These calls touch no file, and return
 * whether the setting changed. If the name or the values are not valid, the setting stays as it
 * was, and the next read fails on all ranks with a message that says why.
 */
HBLOCK_API bool hblock_reader_set_numbers(hblock_reader *reader, const char *name,
                                          const double values[], size_t count);
HBLOCK_API bool hblock_reader_set_texts(hblock_reader *reader, const char *name,
                                        const char *const values[], size_t count);
/** Every field is on until it is turned off. It is an error to read while a name that the run lacks
 * is turned on, unless it is turned off or forgotten first. */
HBLOCK_API bool hblock_reader_forget_named_fields(hblock_reader *reader);
HBLOCK_API bool hblock_reader_set_field_status(hblock_reader *reader, const char *name, bool on);
HBLOCK_API bool hblock_reader_field_status(const hblock_reader *reader, const char *name);
/** Makes the next hblock_reader_prepare scan the files that have changed, to find new steps. */
HBLOCK_API void hblock_reader_reload(hblock_reader *reader);

typedef enum {
    HBLOCK_OUTPUT_IMAGE,       /**< A vtkImageData. */
    HBLOCK_OUTPUT_RECTILINEAR, /**< A vtkRectilinearGrid. */
    HBLOCK_OUTPUT_PARTITIONS,  /**< A vtkPartitionedDataSet, with a partition for each block. */
    HBLOCK_OUTPUT_CURVED       /**< A vtkStructuredGrid. */
} hblock_output_kind;

/** What the run holds, and what a read with the present settings will give. */
typedef struct {
    hblock_texts fields;       /**< The names of the fields on all meshes. */
    hblock_texts mesh_choices; /**< The values that "Grid" may take: "Auto" and each mesh. */
    const char *notes;         /**< One note on each line, or else why preparing failed. */
    const double *times;
    int time_count; /**< 0 if the run has no time. */
    hblock_output_kind kind;
    bool has_whole_extent;
    int whole_extent[6]; /**< The first and last point on x, y and z. It covers every step. */
    double origin[3], spacing[3], direction[9];
    bool may_communicate; /**< If false, a read needs no `comm` and ignores one. */
    const char *summary;  /**< Lines on the meshes, the steps, and the memory that a read needs. */
    int region_bounds[6]; /**< The first and last sample of the chosen mesh, as "Region" counts. */
} hblock_contents;

/**
 * Brings the contents up to date with the settings. It scans the files only if their names have
 * changed, the last scan failed, or a reload was asked for. It does not communicate. After a
 * failure, carry on to hblock_reader_read, which reports it to all ranks; a rank that stopped here
 * would leave the others waiting.
 */
HBLOCK_API hblock_status hblock_reader_prepare(hblock_reader *reader, hblock_error *error);
/**
 * Collective. As a reload followed by hblock_reader_prepare, but each file is scanned by one rank.
 * A front end calls it where it knows that all ranks have been given new file names, or a reload.
 */
HBLOCK_API hblock_status hblock_reader_prepare_together(hblock_reader *reader,
                                                        const hblock_comm *comm,
                                                        hblock_error *error);
/** Whether the settings allow that call. In a symmetric job, each rank runs the user's script. */
HBLOCK_API bool hblock_reader_shares_scan(const hblock_reader *reader, bool is_symmetric);
/** Never NULL. What it points to changes when the reader is next prepared. */
HBLOCK_API const hblock_contents *hblock_reader_contents(const hblock_reader *reader);

/** Whether an update may be collective: there are several ranks, and each has its own piece. */
HBLOCK_API bool hblock_pieces_match_ranks(int piece, int pieces, int rank, int ranks);

/** What the pipeline asks of one rank. */
typedef struct {
    size_t struct_size; /**< Set it to sizeof(hblock_update), so that the struct can grow. */
    int piece, pieces;  /**< 0 pieces is 1. */
    int ghost_levels;   /**< The settings may ask for more. */
    bool has_time;      /**< Without a time, the first step is read. */
    double time;        /**< The last step that is not after this is read, or else the first. */
    void (*progress)(double fraction, void *context); /**< Called on the caller's thread. */
    void *progress_context;
    const hblock_error *failure; /**< NULL, or a failure of the caller's for the read to report. */
    /** The first and last points that are needed, as in the whole extent. If all ranks give the
     * same, little more than that is read. */
    bool has_extent;
    int extent[6];
} hblock_update;

/**
 * Collective. Reads this rank's piece, after preparing the reader if a setting has changed. With a
 * NULL `comm`, ghosts come from the file. After a failure the output has no blocks, but its time
 * and ghost levels are set. Record them anyway, or the pipeline may update some ranks alone.
 */
HBLOCK_API hblock_status hblock_reader_read(hblock_reader *reader, const hblock_comm *comm,
                                            const hblock_update *update, hblock_error *error);

/**
 * Whether that read would probably give the same buffers as the last. If not, a front end should
 * let go of their arrays first, so that the read can use their memory. It does not communicate.
 */
HBLOCK_API bool hblock_reader_repeats(const hblock_reader *reader, const hblock_update *update);

typedef struct {
    bool has_time;
    double time;
    int ghost_levels;
    /** Unless the output has partitions, it is one block. A spare rank has one that is empty. */
    int64_t block_count;
    hblock_attributes field_data; /**< The attributes of the step, file and fields; the notes. */
    hblock_texts warnings;        /**< To show now. Each is given once, and only to piece 0. */
    hblock_texts costs;           /**< One line for each array, for the log. */
    int threads;                  /**< How many this rank may use, as for hblock_find_ranges. */
    /** For each item of the field data, the values in a row if it is a table, and else 0. */
    const int *field_data_widths;
} hblock_output;

typedef struct {
    hblock_output_kind kind;
    int extent[6]; /**< The first and last point on x, y and z, ghosts included. */
    double origin[3], spacing[3], direction[9]; /**< For an image. */
    /** For a rectilinear grid: buffers with the points' positions, or NULL if there are none. */
    double *coordinates[3];
    int64_t points[3];
    int array_count;
    double *positions; /**< For a curved grid: a buffer with x, y and z of each point, or NULL. */
} hblock_output_block;

typedef enum { HBLOCK_ROLE_NONE, HBLOCK_ROLE_SCALARS, HBLOCK_ROLE_VECTORS } hblock_array_role;

/** A field's values in one block, or the block's ghost marks, which are named vtkGhostType. */
typedef struct {
    const char *name;
    bool on_cells;
    hblock_type type;
    int components;
    const char *const *component_names; /**< May be NULL. */
    hblock_array_role role;             /**< Whether it is the active scalars or vectors. */
    int64_t samples;
    void *values; /**< A buffer, or NULL in an empty block. Do not change it. */
} hblock_output_array;

/**
 * The results of the last read. They last until the reader is next prepared, reloaded or read;
 * retain a buffer to keep it longer. The last two return NULL for an index out of range.
 */
HBLOCK_API const hblock_output *hblock_reader_output(const hblock_reader *reader);
HBLOCK_API const hblock_output_block *hblock_reader_block(const hblock_reader *reader,
                                                          int64_t block);
HBLOCK_API const hblock_output_array *hblock_reader_array(const hblock_reader *reader,
                                                          int64_t block, int index);

/* ---- Plane averages: everything that the ParaView filter decides ----------------------------- */

/** A block of any structured grid. Its values need not be buffers; they must last until the end. */
typedef struct {
    const hblock_output_block *shape;
    const hblock_output_array *arrays; /**< `array_count` of them, with any vtkGhostType. */
} hblock_average_block;

/** Auto is a sphere where y is known to be the latitude. */
typedef enum {
    HBLOCK_WEIGHTS_CARTESIAN,
    HBLOCK_WEIGHTS_SPHERE,
    HBLOCK_WEIGHTS_AUTO
} hblock_weights;

typedef struct {
    size_t struct_size;                 /**< Set it to sizeof(hblock_average_request). */
    const hblock_average_block *blocks; /**< This rank's. Those of all ranks make one grid. */
    int64_t block_count;
    int axis;
    hblock_weights weights;
    hblock_texts covariances;    /**< Such as "u,w", or "v:0,v:2" for components. */
    int64_t period[3];           /**< The field data HaloBlockPeriod, or zeros. */
    const hblock_error *failure; /**< NULL, or a failure of the caller's to report. */
    const double *latitudes;     /**< The field data HaloBlockLatitudes, or NULL. */
    int64_t latitude_count;
} hblock_average_request;

typedef struct hblock_average hblock_average;

/** Collective. Every rank gets the whole table. */
HBLOCK_API hblock_status hblock_average_create(const hblock_comm *comm,
                                               const hblock_average_request *request,
                                               hblock_average **average, hblock_error *error);
/** A column of float64, whose values are a buffer. NULL for an index out of range. */
HBLOCK_API const hblock_output_array *hblock_average_column(const hblock_average *average,
                                                            int index);
HBLOCK_API void hblock_average_destroy(hblock_average **average);
/** Whether a chart shows that column, or that component of one, at first. */
HBLOCK_API bool hblock_average_shows(const char *series);

#ifdef __cplusplus
}
#endif
#endif
