/* What the builder tells the user. */
#include "catalog/builder.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#define MAX_WARNINGS 1000
/* A line names so many of its kind, and counts the rest. */
#define MAX_LISTED 12

typedef struct note_kind {
    const char *texts[MAX_LISTED];
    size_t count;
} note_kind;

typedef struct passed_dataset {
    const node *dataset;
    const char *key, *reason;
} passed_dataset;

/* NULL if it has been said before. */
static const char *new_text(builder *b, const char *format, va_list arguments)
{
    char text[sizeof b->error->message];
    vsnprintf(text, sizeof text, format, arguments);
    if (table_find(&b->noted, text))
        return NULL;
    char *kept = copy_text(b, text, strlen(text));
    return *slot_in(b, &b->noted, kept) = kept;
}

static void add_to_kind(builder *b, const char *kind_name, const char *text)
{
    void **slot = slot_in(b, &b->note_kinds, kind_name);
    note_kind *kind = *slot = *slot ? *slot : (*APPEND(b, b->kinds) = NEW(b, note_kind, 1));
    if (kind->count < MAX_LISTED)
        kind->texts[kind->count] = text;
    kind->count++;
}

void add_note(builder *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = new_text(b, format, arguments);
    va_end(arguments);
    if (text)
        add_to_kind(b, format, text);
}

void add_warning(builder *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = new_text(b, format, arguments);
    va_end(arguments);
    if (text && b->catalog->notes.count < MAX_WARNINGS)
        *APPEND(b, b->catalog->notes) = (hblock_note){text, true};
    else if (text)
        b->notes_dropped++;
}

static bool is_first_in_file(builder *b, const char *kind, const char *path)
{
    void **said = slot_in(b, &b->noted, text_of(b, "%s %s", kind, path));
    const bool is_first = !*said;
    *said = b;
    return is_first;
}

void warn_of_repeated_time(builder *b, const char *path, double time)
{
    if (is_first_in_file(b, "repeated", path))
        add_warning(b,
                    "%s repeats the time %g, as a restart does. Wherever a time is repeated, the "
                    "later record is shown",
                    path, time);
}

void warn_of_falling_time(builder *b, const char *path, double earlier, double later)
{
    if (is_first_in_file(b, "falling", path))
        add_warning(b,
                    "The time in %s falls from %g to %g, as at a restart. Its steps are shown in "
                    "the order of their times, so old and new ones may alternate",
                    path, earlier, later);
}

void pass_over(builder *b, const node *dataset, const char *key, const char *reason)
{
    *APPEND(b, b->passed) = (passed_dataset){dataset, key, reason};
}

void mark_used(builder *b, const node *dataset)
{
    if (!is_used(b, dataset))
        *slot_in(b, &b->used, text_of(b, "%p", (const void *)dataset)) = b;
}

bool is_used(builder *b, const node *dataset)
{
    char key[32];
    snprintf(key, sizeof key, "%p", (const void *)dataset);
    return table_find(&b->used, key);
}

static void note_unused(builder *b)
{
    for (size_t i = 0; i < b->passed.count; i++) {
        const passed_dataset *passed = &b->passed.items[i];
        if (is_used(b, passed->dataset))
            continue;
        const char *text = text_of(b, "Not a field: %s, as %s", passed->key, passed->reason);
        void **said = slot_in(b, &b->noted, text);
        if (!*said) {
            *said = b;
            add_to_kind(b, passed->reason, text);
        }
    }
}

/* The one word by which a text differs from the first of its kind, or NULL. */
static const char *other_word(builder *b, const char *first, const char *text)
{
    size_t start = 0, end = strlen(text), first_end = strlen(first);
    while (text[start] && text[start] == first[start])
        start++;
    while (start > 0 && text[start - 1] != ' ')
        start--;
    while (end > start && first_end > start && text[end - 1] == first[first_end - 1])
        end--, first_end--;
    if (memchr(text + start, ' ', end - start) || memchr(first + start, ' ', first_end - start))
        return NULL;
    size_t length = strcspn(text + start, " ");
    length -= length > 0 && strchr(",;:.", text[start + length - 1]);
    const char *bracket = memrchr(text, '(', start);
    const bool is_name = !isdigit((unsigned char)text[start]) && text[start] != '(' &&
                         (!bracket || memchr(bracket, ')', (size_t)(text + start - bracket)));
    return is_name && !strstr(text, ". Set ") ? copy_text(b, text + start, length) : NULL;
}

/* Notes that differ from the first in one name share its line. */
static void add_kind(builder *b, const note_kind *kind)
{
    const size_t place = b->catalog->notes.count;
    const char *line = kind->texts[0], *joint = ". The same holds for ";
    *APPEND(b, b->catalog->notes) = (hblock_note){0};
    for (size_t i = 1; i < kind->count && i < MAX_LISTED; i++) {
        const char *name = other_word(b, kind->texts[0], kind->texts[i]);
        if (name)
            line = text_of(b, "%s%s%s", line, joint, name), joint = ", ";
        else
            *APPEND(b, b->catalog->notes) = (hblock_note){kind->texts[i], false};
    }
    b->catalog->notes.items[place].text =
        kind->count <= MAX_LISTED
            ? line
            : text_of(b, "%s. The list leaves out %zu more", line, kind->count - MAX_LISTED);
}

static bool names_a_setting(const char *text)
{
    return strstr(text, "; see ") || strstr(text, ". Set ") || strstr(text, ". Turn on ");
}

void finish_notes(builder *b)
{
    note_unused(b);
    if (b->notes_dropped)
        *APPEND(b, b->catalog->notes) = (hblock_note){
            text_of(b, "There are %lld more warnings", (long long)b->notes_dropped), false};
    for (int is_late = 0; is_late <= 1; is_late++)
        for (size_t i = 0; i < b->kinds.count; i++) {
            const note_kind *kind = b->kinds.items[i];
            if (names_a_setting(kind->texts[0]) != is_late)
                add_kind(b, kind);
        }
}
