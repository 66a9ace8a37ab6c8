#include "front/texts.h"

#include "base/arena.h"
#include "base/text.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

hblock_status text_list_add(text_list *list, hblock_error *error, const char *format, ...)
{
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 4;
        char **items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            return FAIL_MEMORY(error);
        list->items = items;
        list->capacity = capacity;
    }
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&list->items[list->count], format, arguments);
    va_end(arguments);
    if (length < 0)
        return FAIL_MEMORY(error);
    list->count++;
    return HBLOCK_OK;
}

hblock_status text_list_add_valid(text_list *list, const char *text, hblock_error *error)
{
    arena memory = {0};
    const char *valid = valid_text(&memory, text);
    const hblock_status status =
        valid ? text_list_add(list, error, "%s", valid) : FAIL_MEMORY(error);
    arena_free(&memory);
    return status;
}

int text_list_find(const text_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return (int)i;
    return -1;
}

const char *text_list_at(const text_list *list, size_t index)
{
    return index < list->count ? list->items[index] : "";
}

hblock_texts text_list_items(const text_list *list)
{
    return (hblock_texts){(const char *const *)list->items, list->count};
}

char *text_list_join(const text_list *list, const char *ending)
{
    size_t bytes = 1;
    for (size_t i = 0; i < list->count; i++)
        bytes += strlen(list->items[i]) + strlen(ending);
    char *joined = calloc(bytes, 1), *end = joined;
    for (size_t i = 0; joined && i < list->count; i++)
        end = stpcpy(stpcpy(end, list->items[i]), ending);
    return joined;
}

void text_list_clear(text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (text_list){0};
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

bool text_set_has(const text_set *set, const char *text)
{
    return tfind(text, &set->tree, compare_texts);
}

hblock_status text_set_add(text_set *set, const char *text, hblock_error *error)
{
    if (text_set_has(set, text))
        return HBLOCK_OK;
    char *copy = strdup(text);
    if (copy && tsearch(copy, &set->tree, compare_texts))
        return HBLOCK_OK; /* NOLINT(clang-analyzer-unix.Malloc): the tree owns the copy. */
    free(copy);
    return FAIL_MEMORY(error);
}

void text_set_remove(text_set *set, const char *text)
{
    char **found = tfind(text, &set->tree, compare_texts);
    if (!found)
        return;
    char *copy = *found;
    tdelete(text, &set->tree, compare_texts);
    free(copy);
}

void text_set_clear(text_set *set)
{
    tdestroy(set->tree, free);
    set->tree = NULL;
}

/* A node of the tree starts with its key. */
const char *text_set_any(const text_set *set)
{
    return set->tree ? *(const char *const *)set->tree : NULL;
}
