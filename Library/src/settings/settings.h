/* A reader's settings. To add one, give it a member here and a row in the table in settings.c. */
#ifndef HBLOCK_SETTINGS_SETTINGS_H
#define HBLOCK_SETTINGS_SETTINGS_H

#include "front/texts.h"

/* The work that a change of setting makes necessary. Each includes those before it. */
typedef enum { REDO_NOTHING, REDO_CHOICE, REDO_CONFIGURE, REDO_RELOAD, REDO_SCAN } redo;

enum { DISTRIBUTION_BLOCK, DISTRIBUTION_CYCLIC };
enum { SHARE_SCAN_AUTO, SHARE_SCAN_ON, SHARE_SCAN_OFF };

typedef struct {
    text_list paths, data_folders;

    /* How the files are understood. */
    text_list axis_order, coordinates, vectors;
    int centering, override_geometry, apply_scaling, collocate, stored_ghosts[3], extra_index;
    int level, system, periodic[3];
    double origin[3], spacing[3], vertical_scale;

    /* What is read, and how. */
    text_list mesh;
    text_set fields_off;
    text_set fields_named; /* They have been turned on, and not yet found in the run. */
    int region[6], stride[3], preview;
    int ghost_levels, distribution, block_size[3], exchange_ghosts, share_scan, threads, cache_size;

    redo pending; /* The most work that a change has asked for since the reader was prepared. */
} reader_settings;

reader_settings settings_defaults(void);
void settings_clear(reader_settings *settings);
void settings_ask_for(reader_settings *settings, redo work);

/* Each returns whether the setting changed. After a failure it has not, and `error` is set. */
bool settings_set_numbers(reader_settings *settings, const char *name, const double values[],
                          size_t count, hblock_error *error);
bool settings_set_texts(reader_settings *settings, const char *name, const char *const values[],
                        size_t count, hblock_error *error);
bool settings_set_field_status(reader_settings *settings, const char *name, bool on, bool is_listed,
                               hblock_error *error);

/* The options point into the settings. */
hblock_status settings_file_options(const reader_settings *settings, hblock_run_options *options,
                                    hblock_error *error);
/* Checks Region and Stride, and copies them to the selection. */
hblock_status settings_selection(const reader_settings *settings, const hblock_mesh_form *form,
                                 hblock_selection *selection, hblock_error *error);

#endif
