/* What the ParaView plugins and the command need beyond haloblock.h. It is not installed. */
#ifndef HALOBLOCK_FRONT_H
#define HALOBLOCK_FRONT_H

#include "haloblock.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Settings and texts ---------------------------------------------------------------------- */

typedef struct {
    const char *const *items;
    size_t count;
} hblock_texts;

typedef enum { HBLOCK_INTEGERS, HBLOCK_REALS, HBLOCK_ONE_TEXT, HBLOCK_TEXTS } hblock_setting_kind;

typedef struct {
    const char *name, *flag;
    const char *form;    /**< What the flag takes, for its help. NULL for a switch. */
    const char *initial; /**< The default, as text. */
    const char *choices; /**< NULL, or the words for 0, 1 and so on, with | between. */
    const char *help;
    hblock_setting_kind kind;
    int count; /**< Of its numbers, or the most texts; 0 is no limit. */
} hblock_setting;

/** False past the last. */
HBLOCK_API bool hblock_setting_at(int index, hblock_setting *setting);
/** Checks a text such as "Level=2" by itself. */
HBLOCK_API hblock_status hblock_setting_check(const char *text, hblock_error *error);

/** A number of bytes for people to read, as in "1.5 GiB". */
typedef struct {
    char text[24];
} hblock_short_text;
HBLOCK_API hblock_short_text hblock_size_text(double bytes);
/** Shows control characters, and bytes that are not UTF-8, as \xNN. Free it. NULL without memory.
 */
HBLOCK_API char *hblock_harmless_text(const char *text);
/** The file that hblock_convert on this process, as rank 0, writes first and then renames. A
 * program that is interrupted can remove it. False if `size` bytes are too few. */
HBLOCK_API bool hblock_convert_draft(const char *path, char draft[], size_t size);
/** As hblock_convert, for the steps from the first to the last. A last one of -1 is the end. */
HBLOCK_API hblock_status hblock_convert_steps(const hblock_comm *comm, const hblock_file *file,
                                              const char *path, const int steps[2],
                                              const hblock_convert_options *options,
                                              hblock_error *error);

/* ---- More about a run, for Python and the command -------------------------------------------- */

/** Gives a refined mesh that has no Level its finest. What was asked before is then out of date. */
HBLOCK_API hblock_status hblock_file_take_finest_level(hblock_file *file, hblock_error *error);

/** An array as a variable with named dimensions. The lists are for x, y, z and the time. */
typedef struct {
    const char *dimensions[4]; /**< Their paths in the file, or NULL. */
    hblock_attributes attributes[4];
    bool has_axis[4];
    bool is_placed[3], is_float32[3]; /**< Whether the file gives positions, and in what type. */
    bool is_dimensions_own[3];        /**< Whether those are the values of the dimension itself. */
    bool is_reversed[3];
    int step_count; /**< Of those that have it. */
    bool moves;     /**< Its mesh may differ between steps. */
} hblock_variable;

HBLOCK_API hblock_status hblock_file_variable(const hblock_file *file, int array, int step,
                                              hblock_variable *variable, hblock_error *error);
/** Whether an attribute still holds for the values that are read, as scale_factor does not. */
HBLOCK_API bool hblock_file_attribute_holds(const hblock_file *file, int array,
                                            const hblock_attribute *attribute);
/** The rising positions of all the array's samples along an axis. For cells they are centres. */
HBLOCK_API hblock_status hblock_file_sample_coordinates(const hblock_file *file, int array,
                                                        int step, int axis, double positions[],
                                                        hblock_error *error);
/** Each step's seconds since the first one's date, and CF's name of the calendar. NULL without
 * dates. */
HBLOCK_API const char *hblock_file_seconds(const hblock_file *file, double seconds[]);
/** A new buffer with x, y and z of a box of points. Release it even after a failure. */
HBLOCK_API hblock_status hblock_file_positions(const hblock_file *file, int grid, int step,
                                               hblock_box points, double **positions,
                                               hblock_error *error);
/** The least and the most of x, y and z on the mesh's faces. */
HBLOCK_API hblock_status hblock_file_bounds(const hblock_file *file, int grid, int step,
                                            double bounds[6], hblock_error *error);

typedef struct {
    hblock_range range;
    double nans;
} hblock_extremes;

/** Collective. It pools the components, and takes the finest cells of a refined mesh. */
HBLOCK_API hblock_status hblock_file_extremes(const hblock_comm *comm, const hblock_file *file,
                                              const char *name, int step,
                                              const hblock_read_options *options,
                                              hblock_extremes *found, hblock_error *error);

/** As hblock_write_field, with no layout: each rank has one box, which may be empty, and together
 * they fill one that starts at 0. `listed` has the length of each list of coordinates. */
HBLOCK_API hblock_status hblock_write_box(hblock_writer *writer, const hblock_field *field,
                                          const int64_t listed[3], hblock_box box,
                                          const void *values, hblock_error *error);

/* ---- Readers: everything that a ParaView reader decides -------------------------------------- */

/*
 * A front end, such as vtkHaloBlockReader, only copies its properties in and wraps the results:
 *   1. It passes on each property, with hblock_reader_set_numbers and its like.
 *   2. It calls hblock_reader_prepare, and tells the pipeline what hblock_reader_contents says.
 *   3. It calls hblock_reader_read, and wraps hblock_reader_output, its blocks and their arrays.
 */

typedef struct hblock_reader hblock_reader;

HBLOCK_API hblock_status hblock_reader_create(hblock_reader **reader, hblock_error *error);
/** The settings are as for hblock_run_open. Destroy it even after a failure. */
HBLOCK_API hblock_status hblock_reader_create_with(hblock_texts paths, const char *const settings[],
                                                   hblock_reader **reader, hblock_error *error);
HBLOCK_API void hblock_reader_destroy(hblock_reader **reader);
/** Whether the file holds a field, and is of no format that ParaView has a better reader for. */
HBLOCK_API bool hblock_reader_offers(const char *path);

/**
 * These take the name of a setting, or "FileName", touch no file, and return whether it changed.
 * While a value is not valid, reads fail on all ranks with a message that says why.
 */
HBLOCK_API bool hblock_reader_set_numbers(hblock_reader *reader, const char *name,
                                          const double values[], size_t count);
HBLOCK_API bool hblock_reader_clear_texts(hblock_reader *reader, const char *name);
/** It replaces the text of a setting that has one, and adds to a list. */
HBLOCK_API bool hblock_reader_put_text(hblock_reader *reader, const char *name, const char *text);
/** A setting's ints, its doubles or its hblock_texts. NULL if there is no such name. */
HBLOCK_API const void *hblock_reader_setting(const hblock_reader *reader, const char *name);
/** Every field is on until it is turned off. It is an error to read while a name that the run lacks
 * is turned on, unless it is turned off or forgotten first. */
HBLOCK_API bool hblock_reader_forget_named_fields(hblock_reader *reader);
HBLOCK_API bool hblock_reader_set_field_status(hblock_reader *reader, const char *name, bool on);
HBLOCK_API bool hblock_reader_field_status(const hblock_reader *reader, const char *name);
/** Tells it the ghost levels that the guarded filters need, and whether there may be filters that
 * cannot be seen. Returns whether it must read again. */
HBLOCK_API bool hblock_reader_need_ghosts(hblock_reader *reader, int levels, bool sees_all);
/** Makes the next hblock_reader_prepare scan the files that have changed, to find new steps. */
HBLOCK_API void hblock_reader_reload(hblock_reader *reader);

typedef enum {
    HBLOCK_OUTPUT_IMAGE,       /**< A vtkImageData. */
    HBLOCK_OUTPUT_RECTILINEAR, /**< A vtkRectilinearGrid. */
    HBLOCK_OUTPUT_CURVED,      /**< A vtkStructuredGrid. */
    HBLOCK_OUTPUT_PARTITIONS,  /**< A vtkPartitionedDataSet, with a partition for each block. */
    HBLOCK_OUTPUT_UNSTRUCTURED /**< An input or a surface. `points` counts its points, then its
                                  cells. */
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
    int piece, pieces; /**< 0 pieces is 1. */
    int ghost_levels;  /**< The settings may ask for more. */
    bool has_time;     /**< Without a time, the first step is read. */
    double time;       /**< The last step that is not after this is read, or else the first. */
    hblock_read_options options;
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
    /** Unless the output has partitions, it is one block. Empty ones make all ranks' counts alike.
     */
    int64_t block_count;
    hblock_attributes field_data; /**< The attributes of the step, file and fields; the notes. */
    hblock_texts warnings;        /**< To show now. Each is given once, and only to piece 0. */
    hblock_texts costs;           /**< One line for each array, for the log. */
    int threads;                  /**< How many this rank may use, as for hblock_find_ranges. */
    /** Nothing has changed since it last failed in this way, so the error need not be shown. */
    bool fails_again;
    /** As they were asked for. Later filters may lose them, when they run once for each block. */
    int piece, pieces;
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

typedef enum {
    HBLOCK_ROLE_NONE,
    HBLOCK_ROLE_SCALARS,
    HBLOCK_ROLE_VECTORS,
    HBLOCK_ROLE_NORMALS
} hblock_array_role;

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

/* ---- Filters that read from a reader's files, and never make it load ------------------------- */

/* A front end passes on the properties, calls hblock_filter_prepare after they or the reader have
 * changed, and then hblock_filter_run. A NULL reader stands for an input of another kind. */

typedef struct hblock_filter hblock_filter;
typedef enum { HBLOCK_SLICE, HBLOCK_CONTOUR, HBLOCK_PROJECTION } hblock_filter_kind;

HBLOCK_API hblock_status hblock_filter_create(hblock_filter_kind kind, hblock_filter **filter,
                                              hblock_error *error);
HBLOCK_API void hblock_filter_destroy(hblock_filter **filter);
/** These take a property's name, and return whether it changed. Isosurfaces and Fields are lists,
 * which grow until they are cleared. */
HBLOCK_API bool hblock_filter_set_numbers(hblock_filter *filter, const char *name,
                                          const double values[], size_t count);
HBLOCK_API bool hblock_filter_put_text(hblock_filter *filter, const char *name, const char *text);
HBLOCK_API bool hblock_filter_clear(hblock_filter *filter, const char *name);
/** Whether it is among the Fields, or is taken since they are empty. */
HBLOCK_API bool hblock_filter_has_field(const hblock_filter *filter, const char *name);

typedef struct {
    hblock_texts fields, scalars; /**< The second list starts with `first_field`. */
    const char *first_field;      /**< The one that is contoured, or shown at first. */
    const double *times;
    int time_count;
    double bounds[6];          /**< Of the mesh, unless it is curved. */
    hblock_output_block shape; /**< Its extent covers every step. A surface is unstructured. */
} hblock_filter_contents;

/** It does not communicate. After a failure, carry on to the run, which reports it to all ranks. */
HBLOCK_API hblock_status hblock_filter_prepare(hblock_filter *filter, hblock_reader *reader,
                                               hblock_error *error);
HBLOCK_API const hblock_filter_contents *hblock_filter_contents_of(const hblock_filter *filter);
/** That of a contour's field, as the last run found it, or else from a few samples. */
HBLOCK_API void hblock_filter_value_range(hblock_filter *filter, hblock_reader *reader,
                                          double range[2]);

typedef struct {
    hblock_output output;
    const hblock_output_block *shape; /**< For a surface, `points` counts points, then triangles. */
    const hblock_output_array *arrays;
    float *points;    /**< A buffer, or NULL. */
    int32_t *corners; /**< A buffer with three points for each triangle, or NULL. */
} hblock_filter_output;

/** Collective. Piece 0 gets an image, and each piece a part of a surface. With a NULL `comm`, piece
 * 0 does all the work. After a failure the output is empty. */
HBLOCK_API hblock_status hblock_filter_run(hblock_filter *filter, hblock_reader *reader,
                                           const hblock_comm *comm, const hblock_update *update,
                                           hblock_error *error);
/** For the progress callback. It makes the run fail on all ranks, with no error to show. */
HBLOCK_API void hblock_filter_abort(hblock_filter *filter);
/** It lasts until the next run. */
HBLOCK_API const hblock_filter_output *hblock_filter_output_of(const hblock_filter *filter);

/* ---- Tables of plane statistics, for the ParaView filter and for the command ----------------- */

/** Auto is a sphere where y is known to be the latitude. */
typedef enum {
    HBLOCK_WEIGHTS_CARTESIAN,
    HBLOCK_WEIGHTS_SPHERE,
    HBLOCK_WEIGHTS_AUTO
} hblock_weights;

typedef struct {
    int axis;
    hblock_weights weights;
    hblock_texts covariances; /**< Such as "u,w", or "v:0,v:2" for components. */
} hblock_table_request;

/** A block of any structured grid. Its values need not be buffers; they must last until the end. */
typedef struct {
    const hblock_output_block *shape;
    const hblock_output_array *arrays; /**< `array_count` of them, with any vtkGhostType. */
} hblock_input_block;

typedef struct {
    const hblock_input_block *blocks; /**< This rank's. Those of all ranks make one grid. */
    int64_t block_count;
    hblock_attributes field_data;
    const hblock_error *failure; /**< NULL, or a failure of the caller's to report. */
    hblock_texts left_out;       /**< The names of a block's arrays that do not hold numbers. */
} hblock_input;

typedef struct hblock_table hblock_table;

/** Both are collective, and give every rank the whole table. */
HBLOCK_API hblock_status hblock_table_of_input(const hblock_comm *comm,
                                               const hblock_table_request *request,
                                               const hblock_input *input, hblock_table **table,
                                               hblock_error *error);
/** It pools the steps. A first one of -1 is the first that has the arrays, alone; a last one of -1
 * is the end. */
HBLOCK_API hblock_status hblock_table_of_run(const hblock_comm *comm,
                                             const hblock_table_request *request,
                                             const hblock_file *file, const int steps[2],
                                             const hblock_read_options *options,
                                             hblock_table **table, hblock_error *error);
/** A column of float64, whose values are a buffer. NULL for an index out of range. */
HBLOCK_API const hblock_output_array *hblock_table_column(const hblock_table *table, int index);
HBLOCK_API void hblock_table_destroy(hblock_table **table);
/** Whether a chart shows that column, or that component of one, at first. */
HBLOCK_API bool hblock_table_shows(const char *series);

/* ---- Saving: the steps of a grid that is spread over the ranks go into one file -------------- */

typedef struct hblock_saving hblock_saving;

/** All three are collective. `comm` must outlive it. End it even after a failure. */
HBLOCK_API hblock_status hblock_saving_begin(const hblock_comm *comm, const char *path,
                                             hblock_compression compression, int steps,
                                             hblock_saving **saving, hblock_error *error);
/** A time of NAN is not stored. After the last of the steps, the file appears. `warning` gets NULL,
 * or a text for rank 0 to show, which lasts until the next call. */
HBLOCK_API hblock_status hblock_saving_add(hblock_saving *saving, const hblock_input *input,
                                           double time, const char **warning, hblock_error *error);
/** If steps are lacking, nothing is left of them. */
HBLOCK_API void hblock_saving_end(hblock_saving **saving);

/* ---- Guards: an input of its own for a filter that would go wrong ---------------------------- */

/*
 * When a filter of a guard's class starts, a front end takes the guard's steps in order on a
 * shallow copy of its input, and puts the original back when it ends. It takes the last five steps
 * itself.
 */

typedef enum {
    HBLOCK_NO_STEP,
    HBLOCK_CROP,            /**< Structured blocks lose their ghosts. */
    HBLOCK_CROP_PIECE,      /**< The same, if each rank has one block. */
    HBLOCK_CROP_OUTLINE,    /**< The same, if the representation draws an outline. */
    HBLOCK_CROP_TO_ROWS,    /**< The same, and for a table of points their shared planes too. */
    HBLOCK_MARK_SHARED,     /**< Of the points that several blocks have, all but one are marked. */
    HBLOCK_DROP_SHARED,     /**< For a table of points, unstructured blocks lose those. */
    HBLOCK_FIT_TO_SUBSET,   /**< Blocks end on planes that are sampled, or become empty. */
    HBLOCK_SHOW_WRAPPED,    /**< The ghosts beyond a periodic mesh are marked as plain ones. */
    HBLOCK_UNSTRUCTURE,     /**< Partitions become unstructured. */
    HBLOCK_REMOVE_GHOSTS,   /**< Unstructured blocks lose their ghosts. */
    HBLOCK_REMOVE_WRAPPED,  /**< Any blocks lose those beyond a periodic mesh. */
    HBLOCK_EMPTY_IF_GHOSTS, /**< An input that has only ghosts becomes empty. */
    HBLOCK_GATHER_BOXES,    /**< Partitions become one image on each rank. */
    HBLOCK_GATHER_LAYER,    /**< Rank 0 gets the layer of cells that is shown. */
    HBLOCK_JOIN_ON_LAST,    /**< The last rank gets the whole as one grid. */
    HBLOCK_FILL_SPARE,      /**< A rank with no cell gets one that is far from any mesh. */
    HBLOCK_GATHER_SAMPLES,  /**< Rank 0 gets the points or cells that have no mark, as a row. */
    HBLOCK_GATHER_SURFACE,  /**< The last rank gets all of a surface that has no ghosts, welded. */
    HBLOCK_JOIN_FOR_EDGES,  /**< For feature edges, the same; or else a grid gets ghosts. */
    HBLOCK_SPREAD,          /**< If a rank has no cell, the cells are dealt anew. */
    HBLOCK_SPREAD_UNLESS_GRID, /**< The same, unless each rank has one structured block. */
    HBLOCK_STRIP_EMPTY,        /**< An input with no points loses its arrays. */
    HBLOCK_UNSTRUCTURE_EMPTY,  /**< Empty blocks become unstructured. */
    HBLOCK_MASK_SUMS,          /**< The expression's sums leave out what is marked. */
    HBLOCK_MERGE,              /**< Partitions become one, with their common points joined. */
    HBLOCK_AS_MULTIBLOCK,      /**< Partitions become the blocks of a vtkMultiBlockDataSet. */
    HBLOCK_SEND_TO_LAST,       /**< The last rank gets all ranks' blocks too. */
    HBLOCK_KEEP_TO_BLOCK,      /**< The filter is asked for the extent that it is given. */
    HBLOCK_RESTORE_MARKS       /**< Afterwards the output gets the marks of the original. */
} hblock_guard_step;

/** How the answer to a guard's first question changes the ghost levels that its filter uses up. */
typedef enum { HBLOCK_REACH_FIXED, HBLOCK_REACH_KERNEL, HBLOCK_REACH_SAMPLE_RATE } hblock_reach;

typedef struct {
    const char *filter; /**< The name of its class, or of a base class. */
    int ghost_levels;   /**< Those that it uses up. They add up along a pipeline. */
    hblock_guard_step steps[5];
    hblock_reach reach;
    int until_vtk; /**< 0, or the last version of VTK that it is for, as 100 * major + minor. */
    const char *questions[2]; /**< NULL, or methods of the filter whose results the steps need. */
} hblock_guard;

/** NULL past the last. The first that fits a filter applies. */
HBLOCK_API const hblock_guard *hblock_guard_at(int index, int vtk_major, int vtk_minor);
/** The ghost levels that a filter's input needs, if those after it need `levels_after`. */
HBLOCK_API int hblock_guard_levels(const hblock_guard *rule, const char *answer, int levels_after);

/** The field data by which a display should stretch z, if there is any. */
#define HBLOCK_STRETCH_NAME "HaloBlockStretch"

/** Whether a representation, such as "Slice", goes on drawing when its input changes from one of
 * VTK's classes to another. If `after` is NULL, whether it does so for every class. */
HBLOCK_API bool hblock_still_draws(const char *representation, const char *before,
                                   const char *after);

typedef struct {
    hblock_guard_step step;
    const char *answers[2]; /**< The results, as texts. */
    bool is_composite, is_structured, has_whole_extent;
    bool is_surface; /**< It is polygonal data, or partitions with nothing else. */
    int whole_extent[6];
    hblock_input input; /**< The blocks that have points. */
} hblock_guard_request;

typedef enum {
    HBLOCK_NEEDS_NOTHING, /**< Pass over the step. */
    HBLOCK_NEEDS_MARKS,   /**< Of the arrays, the blocks need have only vtkGhostType. */
    HBLOCK_NEEDS_RANKS    /**< It needs all arrays and positions, and is collective. */
} hblock_guard_needs;

/** This does not look at the request's input. */
HBLOCK_API hblock_guard_needs hblock_guard_step_needs(const hblock_guard_request *request);

/** To be done in this order. The pointers are buffers, or NULL. */
typedef struct {
    bool is_emptied, is_unstructured;
    uint8_t *doomed;   /**< A byte for each cell, which is 1 if it is to be removed. */
    uint8_t *marks[2]; /**< New ones for the points and for the cells. */
    bool is_unmarked, is_cropped;
    bool is_thinned; /**< Only the points whose new mark is 1 are left, without cells. */
    int extent[6];
} hblock_block_change;

typedef struct {
    const hblock_block_change *blocks; /**< One for each of the input's. */
    bool is_emptied;
    bool strips_empty,
        unstructures_empty; /**< A data set with no points loses its arrays, or its type too. Empty
                               partitions always lose their arrays. */
    bool gathers_surface, adds_ghosts, spreads; /**< With any, nothing else changes. */
    bool is_hushed; /**< Another rank has the surface, so the filter's errors here are not shown. */
    hblock_input_block grid; /**< Unless its shape is NULL, it replaces the whole input. */
    bool has_whole_extent;   /**< The filter is to see another one. */
    int whole_extent[6];
    const char *expression, *warning; /**< Each may be NULL. */
} hblock_changes;

/** `reader` is the one that feeds the filter. */
HBLOCK_API hblock_status hblock_changes_create(const hblock_reader *reader, const hblock_comm *comm,
                                               const hblock_guard_request *request,
                                               hblock_changes **changes, hblock_error *error);
HBLOCK_API void hblock_changes_destroy(hblock_changes **changes);

#ifdef __cplusplus
}
#endif
#endif
