/* Passing ParaView's properties on. The paths and the fields' statuses are the reader's own. */
#include "front/reader.h"

#define PATHS_NAME "FileName"

static bool note_change(hblock_reader *reader, bool changed)
{
    reader->is_stale |= changed;
    return changed;
}

bool hblock_reader_set_numbers(hblock_reader *reader, const char *name, const double values[],
                               size_t count)
{
    bool changed = false;
    settings_set_numbers(&reader->run->settings, name, values, count, &changed,
                         &reader->bad_setting);
    return note_change(reader, changed);
}

bool hblock_reader_clear_texts(hblock_reader *reader, const char *name)
{
    bool changed = false;
    if (strcmp(name, PATHS_NAME) != 0) {
        settings_clear_texts(&reader->run->settings, name, &changed, &reader->bad_setting);
    } else if ((changed = reader->paths.count > 0)) {
        arena_free(&reader->path_memory);
        reader->paths = (hblock_texts){0};
        reader->warned = (table){0};
        settings_ask_for(&reader->run->settings, REDO_SCAN);
    }
    return note_change(reader, changed);
}

/* ParaView passes an empty path for no file. */
bool hblock_reader_put_text(hblock_reader *reader, const char *name, const char *text)
{
    bool changed = false;
    text = text ? text : "";
    if (strcmp(name, PATHS_NAME) != 0) {
        settings_put_text(&reader->run->settings, name, text, &changed, &reader->bad_setting);
    } else if ((changed = *text)) {
        if (!texts_add(&reader->path_memory, &reader->paths,
                       arena_format(&reader->path_memory, "%s", text)))
            error_set(&reader->bad_setting, HBLOCK_ERROR_MEMORY, "out of memory");
        settings_ask_for(&reader->run->settings, REDO_SCAN);
    }
    return note_change(reader, changed);
}

const void *hblock_reader_setting(const hblock_reader *reader, const char *name)
{
    return strcmp(name, PATHS_NAME) == 0 ? &reader->paths
                                         : settings_member(&reader->run->settings, name);
}

static field_status *add_status(hblock_reader *reader, const char *name)
{
    arena *memory = &reader->status_memory;
    field_status *made = ARENA_NEW(memory, field_status, 1),
                 **items = arena_grow(memory, reader->statuses.items, reader->statuses.count,
                                      sizeof(field_status *));
    void **slot = made && items && (made->name = arena_format(memory, "%s", name))
                      ? table_slot(memory, &reader->status_by_name, made->name)
                      : NULL;
    return slot ? *slot = (reader->statuses.items = items)[reader->statuses.count++] = made : NULL;
}

bool hblock_reader_set_field_status(hblock_reader *reader, const char *name, bool on)
{
    const bool is_missed = name && on && !table_find(&reader->listed, name);
    field_status *status = name ? table_find(&reader->status_by_name, name) : NULL;
    if (!name)
        return false;
    const bool changes =
        status ? status->is_off == on || status->is_missed != is_missed : !on || is_missed;
    if (status || (status = add_status(reader, name)))
        *status = (field_status){status->name, !on, is_missed};
    else
        error_set(&reader->bad_setting, HBLOCK_ERROR_MEMORY, "out of memory");
    return note_change(reader, changes);
}

bool hblock_reader_forget_named_fields(hblock_reader *reader)
{
    bool had_any = false;
    for (size_t i = 0; i < reader->statuses.count; i++) {
        had_any |= reader->statuses.items[i]->is_missed;
        reader->statuses.items[i]->is_missed = false;
    }
    return note_change(reader, had_any);
}

bool hblock_reader_field_status(const hblock_reader *reader, const char *name)
{
    const field_status *status = name ? table_find(&reader->status_by_name, name) : NULL;
    return name && !(status && status->is_off);
}
