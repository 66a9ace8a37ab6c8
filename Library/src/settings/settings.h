/* The settings, which every door fills by name. */
#ifndef HBLOCK_SETTINGS_SETTINGS_H
#define HBLOCK_SETTINGS_SETTINGS_H

#include "base/wire.h"
#include "settings/table.h"

/* The work that a change makes necessary. Each includes those before it. */
typedef enum {
    REDO_NOTHING,
    REDO_VIEW,
    REDO_PLACE, /* A new catalog, with which values that have been read still serve. */
    REDO_VALUES,
    REDO_RELOAD,
    REDO_SCAN
} redo;

typedef enum { CENTERING_AUTO, CENTERING_POINTS, CENTERING_CELLS } centering_kind;
enum { COLLOCATE_OFF, COLLOCATE_ON, COLLOCATE_AUTO };
enum { DISTRIBUTION_BLOCK, DISTRIBUTION_CYCLIC };
enum { SHARE_SCAN_AUTO, SHARE_SCAN_ON, SHARE_SCAN_OFF };

#define AUTOMATIC_MESH "Auto"
#define NO_MASK "None"
#define SETTING_MEMBER(name, type, member, count, ...) type member count;

/* A text is never freed before the arena is, so a plain copy of the struct stays valid. */
typedef struct run_settings {
    SETTINGS(SETTING_MEMBER)
    bool is_picture;       /* The samples are placed in space, and not given as they are stored. */
    bool only_named_files; /* The other tiles of a set are not looked for. */
    bool collocate;        /* What `collocation` comes to for this run. */
    redo pending;
    arena memory;
} run_settings;

run_settings settings_defaults(void);
void settings_ask_for(run_settings *settings, redo work);

/* These three store what they are given, and say whether that is a change. They fail only if the
 * name or the count is wrong. */
hblock_status settings_set_numbers(run_settings *settings, const char *name, const double values[],
                                   size_t count, bool *changed, hblock_error *error);
hblock_status settings_put_text(run_settings *settings, const char *name, const char *text,
                                bool *changed, hblock_error *error);
hblock_status settings_clear_texts(run_settings *settings, const char *name, bool *changed,
                                   hblock_error *error);
/* Takes a list as hblock_run_open does. */
hblock_status settings_parse(run_settings *settings, const char *const texts[],
                             hblock_error *error);
hblock_status settings_check(const run_settings *settings, hblock_error *error);
/* NULL if there is no such name. */
const void *settings_member(const run_settings *settings, const char *name);
void wire_settings(wire *line, run_settings *settings);

/* "" past the end. */
static inline const char *text_at(hblock_texts texts, size_t index)
{
    return index < texts.count ? texts.items[index] : "";
}

#endif
