#include "settings/settings.h"

#include "base/numbers.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#define MAX_NUMBERS 6

typedef enum { INTEGERS, REALS, ONE_TEXT, TEXTS } setting_kind;

typedef struct {
    const char *name;
    size_t offset, bytes;
    setting_kind kind;
    redo work;
    int least, most; /* Integers are clamped to this range, as VTK's setters do. */
} setting;

#define MEMBER(name) offsetof(reader_settings, name), sizeof(((reader_settings *)0)->name)

static const setting known_settings[] = {
    {"FileName", MEMBER(paths), TEXTS, REDO_SCAN, 0, 0},
    {"DataFolders", MEMBER(data_folders), TEXTS, REDO_SCAN, 0, 0},
    {"AxisOrder", MEMBER(axis_order), ONE_TEXT, REDO_CONFIGURE, 0, 0},
    {"Coordinates", MEMBER(coordinates), TEXTS, REDO_CONFIGURE, 0, 0},
    {"Centering", MEMBER(centering), INTEGERS, REDO_CONFIGURE, 0, HBLOCK_CENTERING_CELLS},
    {"OverrideGeometry", MEMBER(override_geometry), INTEGERS, REDO_CONFIGURE, 0, 1},
    {"ApplyScaling", MEMBER(apply_scaling), INTEGERS, REDO_CONFIGURE, 0, 1},
    {"Collocate", MEMBER(collocate), INTEGERS, REDO_CONFIGURE, 0, 1},
    {"StoredGhostLayers", MEMBER(stored_ghosts), INTEGERS, REDO_CONFIGURE, INT_MIN, INT_MAX},
    {"Origin", MEMBER(origin), REALS, REDO_CONFIGURE, 0, 0},
    {"Spacing", MEMBER(spacing), REALS, REDO_CONFIGURE, 0, 0},
    {"ExtraIndex", MEMBER(extra_index), INTEGERS, REDO_CONFIGURE, INT_MIN, INT_MAX},
    {"VerticalScale", MEMBER(vertical_scale), REALS, REDO_CONFIGURE, 0, 0},
    {"Level", MEMBER(level), INTEGERS, REDO_CONFIGURE, -1, INT_MAX},
    {"CoordinateSystem", MEMBER(system), INTEGERS, REDO_CONFIGURE, 0, HBLOCK_SYSTEM_GLOBE},
    {"Periodic", MEMBER(periodic), INTEGERS, REDO_CONFIGURE, INT_MIN, INT_MAX},
    {"Vectors", MEMBER(vectors), TEXTS, REDO_CONFIGURE, 0, 0},
    {"Preview", MEMBER(preview), INTEGERS, REDO_CONFIGURE, 0, INT_MAX},
    {"Grid", MEMBER(mesh), ONE_TEXT, REDO_CHOICE, 0, 0},
    {"Region", MEMBER(region), INTEGERS, REDO_CHOICE, INT_MIN, INT_MAX},
    {"Stride", MEMBER(stride), INTEGERS, REDO_CHOICE, INT_MIN, INT_MAX},
    {"Distribution", MEMBER(distribution), INTEGERS, REDO_CHOICE, 0, DISTRIBUTION_CYCLIC},
    {"ExchangeGhosts", MEMBER(exchange_ghosts), INTEGERS, REDO_CHOICE, 0, 1},
    {"ShareScan", MEMBER(share_scan), INTEGERS, REDO_NOTHING, 0, SHARE_SCAN_OFF},
    {"GhostLevels", MEMBER(ghost_levels), INTEGERS, REDO_CHOICE, -1, INT_MAX},
    {"BlockSize", MEMBER(block_size), INTEGERS, REDO_NOTHING, INT_MIN, INT_MAX},
    {"CacheSize", MEMBER(cache_size), INTEGERS, REDO_NOTHING, 0, INT_MAX},
    {"Threads", MEMBER(threads), INTEGERS, REDO_NOTHING, 0, INT_MAX},
};

reader_settings settings_defaults(void)
{
    return (reader_settings){.apply_scaling = true,
                             .spacing = {1, 1, 1},
                             .vertical_scale = 1,
                             .level = -1,
                             .region = {0, -1, 0, -1, 0, -1},
                             .stride = {1, 1, 1},
                             .ghost_levels = -1,
                             .exchange_ghosts = true,
                             .cache_size = 1024,
                             .pending = REDO_SCAN};
}

static bool holds_texts(const setting *row)
{
    return row->kind == ONE_TEXT || row->kind == TEXTS;
}

static void *member_of(reader_settings *settings, const setting *row)
{
    return (char *)settings + row->offset;
}

void settings_clear(reader_settings *settings)
{
    for (size_t i = 0; i < COUNT_OF(known_settings); i++)
        if (holds_texts(&known_settings[i]))
            text_list_clear(member_of(settings, &known_settings[i]));
    text_set_clear(&settings->fields_off);
    text_set_clear(&settings->fields_named);
}

void settings_ask_for(reader_settings *settings, redo work)
{
    if (work > settings->pending)
        settings->pending = work;
}

static const setting *find_setting(const char *name, bool of_texts, hblock_error *error)
{
    for (size_t i = 0; i < COUNT_OF(known_settings); i++)
        if (strcmp(known_settings[i].name, name) == 0 &&
            holds_texts(&known_settings[i]) == of_texts)
            return &known_settings[i];
    error_set(error, HBLOCK_ERROR_ARGUMENT, "there is no setting %s that takes %s", name,
              of_texts ? "texts" : "numbers");
    return NULL;
}

static hblock_status check_numbers(const setting *row, const double values[], size_t count,
                                   hblock_error *error)
{
    const size_t wanted = row->bytes / (row->kind == REALS ? sizeof(double) : sizeof(int));
    if (count != wanted)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s takes %zu numbers, not %zu", row->name,
                    wanted, count);
    for (size_t i = 0; row->kind == INTEGERS && i < count; i++)
        if (values[i] != floor(values[i]))
            return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s takes whole numbers, not %g", row->name,
                        values[i]);
    return HBLOCK_OK;
}

bool settings_set_numbers(reader_settings *settings, const char *name, const double values[],
                          size_t count, hblock_error *error)
{
    const setting *row = find_setting(name, false, error);
    if (!row || check_numbers(row, values, count, error) != HBLOCK_OK)
        return false;
    int integers[MAX_NUMBERS];
    for (size_t i = 0; row->kind == INTEGERS && i < count; i++)
        integers[i] = (int)fmin(fmax(values[i], row->least), row->most);
    const void *given = row->kind == INTEGERS ? (const void *)integers : values;
    if (memcmp(member_of(settings, row), given, row->bytes) == 0)
        return false;
    memcpy(member_of(settings, row), given, row->bytes);
    settings_ask_for(settings, row->work);
    return true;
}

static bool lists_match(const text_list *a, const text_list *b)
{
    for (size_t i = 0; i < a->count; i++)
        if (strcmp(a->items[i], text_list_at(b, i)) != 0)
            return false;
    return a->count == b->count;
}

bool settings_set_texts(reader_settings *settings, const char *name, const char *const values[],
                        size_t count, hblock_error *error)
{
    const setting *row = find_setting(name, true, error);
    if (!row)
        return false;
    hblock_status status = HBLOCK_OK;
    if (row->kind == ONE_TEXT && count > 1)
        status = FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s takes one text, not %zu", name, count);
    text_list given = {0}, *held = member_of(settings, row);
    for (size_t i = 0; status == HBLOCK_OK && i < count; i++) {
        const char *text = values[i] ? values[i] : "";
        /* ParaView passes an empty path for no file. An empty coordinate path holds its place. */
        if (*text || held != &settings->paths)
            status = text_list_add(&given, error, "%s", text);
    }
    if (status != HBLOCK_OK || lists_match(&given, held)) {
        text_list_clear(&given);
        return false;
    }
    text_list_clear(held);
    *held = given;
    settings_ask_for(settings, row->work);
    return true;
}

bool settings_set_field_status(reader_settings *settings, const char *name, bool on, bool is_listed,
                               hblock_error *error)
{
    const bool names_anew = on && !is_listed;
    if (on != text_set_has(&settings->fields_off, name) &&
        names_anew == text_set_has(&settings->fields_named, name))
        return false;
    text_set_remove(&settings->fields_off, name);
    text_set_remove(&settings->fields_named, name);
    settings_ask_for(settings, REDO_CHOICE);
    if (!on || names_anew)
        text_set_add(on ? &settings->fields_named : &settings->fields_off, name, error);
    return true;
}

hblock_status settings_file_options(const reader_settings *settings, hblock_run_options *all,
                                    hblock_error *error)
{
    if (settings->vertical_scale == 0)
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "VerticalScale cannot be 0");
    if (*text_list_at(&settings->coordinates, 3))
        return FAIL(error, HBLOCK_ERROR_ARGUMENT, "Coordinates takes at most three paths");
    *all = (hblock_run_options){.struct_size = sizeof *all,
                                .extra_index = settings->extra_index,
                                .vertical_scale = settings->vertical_scale,
                                .has_level = settings->level >= 0 || settings->preview,
                                .level = settings->level < 0 ? 0 : settings->level,
                                .vectors = text_list_items(&settings->vectors).items,
                                .vector_count = settings->vectors.count,
                                .data_folders = text_list_items(&settings->data_folders).items,
                                .data_folder_count = settings->data_folders.count,
                                .system = (hblock_system)settings->system};
    hblock_file_options *options = &all->file;
    *options = (hblock_file_options){.centering = (hblock_centering)settings->centering,
                                     .axis_order = text_list_at(&settings->axis_order, 0),
                                     .override_geometry = settings->override_geometry,
                                     .skip_scaling = !settings->apply_scaling,
                                     .collocate = settings->collocate};
    for (size_t a = 0; a < 3; a++) {
        options->coordinates[a] = text_list_at(&settings->coordinates, a);
        all->periodic[a] = (hblock_periodic)settings->periodic[a];
        options->origin[a] = settings->origin[a];
        options->spacing[a] = settings->spacing[a];
        options->stored_ghosts[a] = settings->stored_ghosts[a];
    }
    return HBLOCK_OK;
}

hblock_status settings_selection(const reader_settings *settings, const hblock_mesh_form *form,
                                 hblock_selection *selection, hblock_error *error)
{
    for (size_t a = 0; a < 3; a++) {
        const int first = settings->region[2 * a], last = settings->region[2 * a + 1];
        if ((!form->periodic[a] && (first < 0 || (last != -1 && last < first))) ||
            settings->stride[a] < 1)
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        "%s: on %c, Region is %d to %d and Stride is %d; a region runs upwards "
                        "from 0 unless the axis is Periodic, and a stride is at least 1",
                        text_list_at(&settings->paths, 0), axis_letter((int)a), first, last,
                        settings->stride[a]);
        selection->first[a] = first;
        selection->end[a] = (int64_t)last + 1;
        selection->stride[a] = settings->stride[a];
    }
    return HBLOCK_OK;
}
