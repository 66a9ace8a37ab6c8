/*
 * HaloBlock: decomposed reads, writes and halo exchange for structured fields.
 *
 * These rules hold for every call.
 * - Axes are x, y, z. In memory a sample's components are adjacent, and then x varies fastest.
 * - In a struct of options, zero is each member's default: start from `= {0}`.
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

#define HBLOCK_VERSION_MAJOR 0
#define HBLOCK_VERSION_MINOR 3
#define HBLOCK_VERSION_PATCH 0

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

/** Of the library that is loaded, as in "0.3.0". */
HBLOCK_API const char *hblock_version(void);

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
    double covariance;      /**< Of a pair, or else the variance. */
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

/* ---- Runs: the questions do not communicate, and their pointers last until the close --------- */

typedef struct {
    const char *name;
    hblock_type type;
    size_t count;
    const void *values;
    int width; /**< The values in a row if it is a table, and else 0. */
} hblock_attribute;

typedef struct {
    hblock_attribute *items;
    size_t count;
} hblock_attributes;

typedef struct {
    double time;
    const char *path; /**< Of the file that holds the step. */
    hblock_attributes attributes, file_attributes;
    char date[32]; /**< As in "2005-08-28 12:00", or empty if the time has no epoch. */
} hblock_step_info;

typedef struct {
    const char *name;
    int grid;
    bool on_cells;
    hblock_type type;
    int components;
    const char *const *component_names; /**< May be NULL. */
    int64_t size[3];                    /**< The samples that Region, Stride and Preview leave. */
    hblock_attributes attributes;
    bool is_chosen; /**< By the settings Arrays and Grid. */
} hblock_array_info;

typedef struct {
    const char *text;
    bool is_warning; /**< The user should see it without asking. */
} hblock_note;

typedef struct hblock_file hblock_file;

/**
 * Collective. Opens files as one run, with all that match a pattern and all the tiles of a set.
 * Each file is scanned by one rank, and no descriptor or lock is kept.
 *
 * `settings` is NULL, or a list of texts that ends with NULL, such as "Level=2" or "Stride=2,2,1".
 * They are the ParaView reader's properties. A setting that is a list gets one text for each item.
 */
HBLOCK_API hblock_status hblock_run_open(const hblock_comm *comm, const char *const paths[],
                                         size_t path_count, const char *const settings[],
                                         hblock_file **file, hblock_error *error);
HBLOCK_API void hblock_file_close(hblock_file **file);

/** The dialects and containers of its files, as in "openPMD in HDF5". */
HBLOCK_API const char *hblock_file_dialect(const hblock_file *file);
/** At least one. Times strictly rise. */
HBLOCK_API int hblock_file_step_count(const hblock_file *file);
HBLOCK_API bool hblock_file_has_time(const hblock_file *file);
/** The info calls return false for an index out of range. */
HBLOCK_API bool hblock_file_step(const hblock_file *file, int step, hblock_step_info *info);

/** Arrays and grids are numbered over all steps. The find call returns -1 for no such name. */
HBLOCK_API int hblock_file_array_count(const hblock_file *file);
HBLOCK_API int hblock_file_find_array(const hblock_file *file, const char *name);
/** False too if the step lacks the array. Step -1 is the first that has it. */
HBLOCK_API bool hblock_file_array(const hblock_file *file, int array, int step,
                                  hblock_array_info *info);
HBLOCK_API int hblock_file_grid_count(const hblock_file *file);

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
HBLOCK_API bool hblock_file_note(const hblock_file *file, int index, hblock_note *note);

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

/**
 * The part of a grid that the settings select, in one step. Point i lies at
 * origin + direction * (spacing * (first_index + i)), unless it is uneven or curved.
 */
typedef struct {
    const char *name;
    int64_t points[3]; /**< Zeros if it has no sample in this step. */
    int64_t first_index[3];
    double origin[3], spacing[3], direction[9];
    bool uneven;          /**< In any step. Positions then come from hblock_file_coordinates. */
    bool is_curved;       /**< Its axes are those of `system`, or indices. */
    bool has_latitudes;   /**< Its coordinate on y is the latitude in degrees. */
    hblock_system system; /**< Stored, unless it is cylindrical, spherical or a globe. */
    hblock_periodic periodic[3]; /**< As asked for, or because it goes round a full circle. */
    bool has_blocks;             /**< It is refined and no Level is set, so reads give level 0. */
    int level_count;             /**< The most in any step; 1 if it is not refined. */
    int64_t block_count;         /**< The most stored blocks in any step; 0 if it is not refined. */
} hblock_mesh;

HBLOCK_API hblock_status hblock_file_mesh(const hblock_file *file, int grid, int step,
                                          hblock_mesh *mesh, hblock_error *error);
/** The rising positions of `count` of the mesh's points along an axis, from point `first` on. */
HBLOCK_API hblock_status hblock_file_coordinates(const hblock_file *file, int grid, int step,
                                                 int axis, int64_t first, int64_t count,
                                                 double positions[], hblock_error *error);

/* ---- Reading --------------------------------------------------------------------------------- */

typedef struct {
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
 * Collective. Adds an array to a profile of its size and components. The ranks read it in batches
 * of whole chunks, so memory stays bounded and each chunk is decoded once.
 */
HBLOCK_API hblock_status hblock_profile_read(hblock_profile *profile, const hblock_comm *comm,
                                             const hblock_file *file, int step, const char *name,
                                             const hblock_read_options *options,
                                             hblock_error *error);

/* ---- Streams: steps in order, as a writer finishes them -------------------------------------- */

typedef enum { HBLOCK_STEP_READY, HBLOCK_STEP_NOT_YET, HBLOCK_STEP_ENDED } hblock_step_state;

typedef struct hblock_stream hblock_stream;

/** Collective. `path` is what the writer was given, and need not exist yet. `settings` is as for
 * hblock_run_open. */
HBLOCK_API hblock_status hblock_stream_open(const hblock_comm *comm, const char *path,
                                            const char *const settings[], hblock_stream **stream,
                                            hblock_error *error);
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
    bool overwrite;
    hblock_compression compression;
    int level;
    int64_t chunk[3]; /**< Zeros are 128. */
    hblock_read_options options;
} hblock_convert_options;

/** Collective. Copies the chosen arrays, at every step, to one H5MultiBlock file, which appears
 * whole or not at all. */
HBLOCK_API hblock_status hblock_convert(const hblock_comm *comm, const hblock_file *file,
                                        const char *path, const hblock_convert_options *options,
                                        hblock_error *error);

#ifdef __cplusplus
}
#endif
#endif
