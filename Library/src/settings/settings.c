#include "settings/settings.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/numbers.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_NUMBERS 6

typedef struct {
    const char *name;
    size_t offset, count;
    hblock_setting_kind kind;
    redo work;
    hblock_setting shown;
    int least, most; /* Of an integer. A `most` of 0 is no limit. */
    size_t most_texts;
    bool is_a_scale;
    bool overrides_geometry; /* Unless it comes from a panel, which always has a value. */
} setting_row;

#define KIND_OF(type) \
    _Generic((type *)0, int * : HBLOCK_INTEGERS, double * : HBLOCK_REALS, default : HBLOCK_TEXTS)
#define ROW(name, type, member, count, redone, ...) \
    {name,                                          \
     offsetof(run_settings, member),                \
     sizeof(type count) / (sizeof(type)),           \
     KIND_OF(type),                                 \
     .work = redone,                                \
     __VA_ARGS__},

/* NOLINTNEXTLINE(bugprone-sizeof-expression): a setting that is no list counts as one. */
static const setting_row rows[] = {SETTINGS(ROW)};

bool hblock_setting_at(int index, hblock_setting *setting)
{
    if (index < 0 || (size_t)index >= COUNT_OF(rows))
        return false;
    const setting_row *row = &rows[index];
    *setting = row->shown;
    setting->name = row->name;
    setting->kind = row->most_texts == 1 ? HBLOCK_ONE_TEXT : row->kind;
    setting->count = (int)(row->kind == HBLOCK_TEXTS ? row->most_texts : row->count);
    return true;
}

/* Letter case and underscores do not count, so Python's keywords serve as they are. */
static const setting_row *find_row(const char *name, size_t length)
{
    for (const setting_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        const char *own = row->name;
        size_t i = 0;
        for (; i < length && (name[i] == '_' || ascii_lower(name[i]) == ascii_lower(*own)); i++)
            own += name[i] != '_';
        if (i == length && !*own)
            return row;
    }
    return NULL;
}

static hblock_status require_row(const char *name, bool of_texts, const setting_row **row,
                                 hblock_error *error)
{
    *row = find_row(name, strlen(name));
    return *row && ((*row)->kind == HBLOCK_TEXTS) == of_texts
               ? HBLOCK_OK
               : FAIL(error, HBLOCK_ERROR_ARGUMENT, "there is no setting %s that takes %s", name,
                      of_texts ? "texts" : "numbers");
}

static void *member_of(const run_settings *settings, const setting_row *row)
{
    return (char *)settings + row->offset;
}

const void *settings_member(const run_settings *settings, const char *name)
{
    const setting_row *row = find_row(name, strlen(name));
    return row ? member_of(settings, row) : NULL;
}

void settings_ask_for(run_settings *settings, redo work)
{
    if (work > settings->pending)
        settings->pending = work;
}

static hblock_status refuse(const setting_row *row, const char *value, hblock_error *error)
{
    char takes[100];
    if (row->shown.choices)
        snprintf(takes, sizeof takes, "one of %s", row->shown.choices);
    else if (row->is_a_scale)
        snprintf(takes, sizeof takes, "0, or a number whose size is from 1e-30 to 1e30");
    else if (row->kind == HBLOCK_REALS || row->least == INT_MIN)
        snprintf(takes, sizeof takes, "%zu numbers", row->count);
    else
        snprintf(takes, sizeof takes,
                 row->most ? "%zu whole number%s from %d to %d"
                           : "%zu whole number%s of at least %d",
                 row->count, row->count > 1 ? "s" : "", row->least, row->most);
    return FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s cannot be %s; it takes %s", row->name, value,
                takes);
}

static hblock_status refuse_numbers(const setting_row *row, const double values[], size_t count,
                                    hblock_error *error)
{
    char text[MOST_NUMBERS * 32] = "empty", *end = text;
    for (size_t i = 0; i < count && i < MOST_NUMBERS; i++)
        end += sprintf(end, "%s%.10g", i ? "," : "", values[i]);
    return refuse(row, text, error);
}

hblock_status settings_set_numbers(run_settings *settings, const char *name, const double values[],
                                   size_t count, bool *changed, hblock_error *error)
{
    const setting_row *row;
    TRY(require_row(name, false, &row, error));
    int integers[MOST_NUMBERS];
    bool fits = count == row->count;
    for (size_t i = 0; fits && row->kind == HBLOCK_INTEGERS && i < count; i++)
        if ((fits = values[i] == floor(values[i])))
            integers[i] = (int)fmin(fmax(values[i], INT_MIN), INT_MAX);
    if (!fits)
        return refuse_numbers(row, values, count, error);
    const void *given = row->kind == HBLOCK_INTEGERS ? (const void *)integers : values;
    const size_t bytes = count * (row->kind == HBLOCK_INTEGERS ? sizeof(int) : sizeof(double));
    if ((*changed = memcmp(member_of(settings, row), given, bytes) != 0))
        settings_ask_for(settings, row->work);
    memcpy(member_of(settings, row), given, bytes);
    return HBLOCK_OK;
}

hblock_status settings_clear_texts(run_settings *settings, const char *name, bool *changed,
                                   hblock_error *error)
{
    const setting_row *row;
    TRY(require_row(name, true, &row, error));
    hblock_texts *list = member_of(settings, row);
    if ((*changed = list->count > 0))
        settings_ask_for(settings, row->work);
    *list = (hblock_texts){0};
    return HBLOCK_OK;
}

hblock_status settings_put_text(run_settings *settings, const char *name, const char *text,
                                bool *changed, hblock_error *error)
{
    const setting_row *row;
    TRY(require_row(name, true, &row, error));
    hblock_texts *list = member_of(settings, row),
                 next = row->most_texts == 1 ? (hblock_texts){0} : *list;
    if (!(*changed = row->most_texts != 1 || strcmp(text_at(*list, 0), text) != 0))
        return HBLOCK_OK;
    if (!texts_add(&settings->memory, &next, arena_copy(&settings->memory, text, strlen(text))))
        return FAIL_MEMORY(error);
    *list = next;
    settings_ask_for(settings, row->work);
    return HBLOCK_OK;
}

/* The place of a word among the row's choices, or -1. With no word, their count. */
static int choice_of(const setting_row *row, const char *word)
{
    int place = 0;
    for (const char *at = row->shown.choices; at && *at; place++) {
        const size_t length = strcspn(at, "|");
        if (word && strlen(word) == length && starts_alike(word, at, length))
            return place;
        at += length + (at[length] == '|');
    }
    return word ? -1 : place;
}

static hblock_status parse_numbers(run_settings *settings, const setting_row *row, const char *text,
                                   hblock_error *error)
{
    double values[MOST_NUMBERS] = {choice_of(row, text)};
    bool fits = true;
    const char *at = text;
    for (size_t i = 0; fits && choice_of(row, text) < 0 && i < row->count; i++) {
        char *end;
        values[i] = read_decimal(at, &end);
        fits = end > at && *end == (i + 1 < row->count ? ',' : '\0');
        at = end + 1;
    }
    return fits ? settings_set_numbers(settings, row->name, values, row->count, &(bool){0}, error)
                : refuse(row, text, error);
}

run_settings settings_defaults(void)
{
    run_settings settings = {.pending = REDO_SCAN};
    for (const setting_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->kind != HBLOCK_TEXTS)
            parse_numbers(&settings, row, row->shown.initial, NULL);
        else if (*row->shown.initial)
            *(hblock_texts *)member_of(&settings, row) = (hblock_texts){&row->shown.initial, 1};
    return settings;
}

hblock_status settings_parse(run_settings *settings, const char *const texts[], hblock_error *error)
{
    for (size_t i = 0; texts && texts[i]; i++) {
        const size_t length = strcspn(texts[i], "=");
        const setting_row *row = find_row(texts[i], length);
        if (!row || !texts[i][length])
            return FAIL(error, HBLOCK_ERROR_ARGUMENT,
                        row ? "the setting %.*s lacks its = and its value"
                            : "there is no setting %.*s",
                        (int)length, texts[i]);
        const char *value = texts[i] + length + 1;
        TRY(row->kind == HBLOCK_TEXTS
                ? settings_put_text(settings, row->name, value, &(bool){0}, error)
                : parse_numbers(settings, row, value, error));
        settings->override_geometry |= row->overrides_geometry;
    }
    return settings_check(settings, error);
}

static hblock_status check_row(const setting_row *row, const void *member, hblock_error *error)
{
    if (row->kind == HBLOCK_TEXTS)
        return row->most_texts && *text_at(*(const hblock_texts *)member, row->most_texts)
                   ? FAIL(error, HBLOCK_ERROR_ARGUMENT, "%s takes at most %zu texts", row->name,
                          row->most_texts)
                   : HBLOCK_OK;
    const int most = row->shown.choices ? choice_of(row, NULL) - 1
                     : row->most        ? row->most
                                        : INT_MAX;
    double values[MOST_NUMBERS];
    bool is_valid = true;
    for (size_t i = 0; i < row->count; i++) {
        values[i] =
            row->kind == HBLOCK_REALS ? ((const double *)member)[i] : ((const int *)member)[i];
        is_valid &= row->kind == HBLOCK_INTEGERS
                        ? values[i] >= row->least && values[i] <= most
                        : !row->is_a_scale || values[i] == 0 ||
                              (fabs(values[i]) >= 1e-30 && fabs(values[i]) <= 1e30);
    }
    return is_valid ? HBLOCK_OK : refuse_numbers(row, values, row->count, error);
}

hblock_status settings_check(const run_settings *settings, hblock_error *error)
{
    for (const setting_row *row = rows; row < rows + COUNT_OF(rows); row++)
        TRY(check_row(row, member_of(settings, row), error));
    return HBLOCK_OK;
}

hblock_status hblock_setting_check(const char *text, hblock_error *error)
{
    run_settings settings = settings_defaults();
    const hblock_status status = settings_parse(&settings, (const char *[]){text, NULL}, error);
    arena_free(&settings.memory);
    return status;
}

void wire_settings(wire *line, run_settings *settings)
{
    wire_bytes(line, settings, offsetof(run_settings, pending));
    for (const setting_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->kind == HBLOCK_TEXTS)
            wire_texts(line, member_of(settings, row));
}
