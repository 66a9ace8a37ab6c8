/* Lists and sets that own copies of their texts. Both start from `= {0}`. */
#ifndef HBLOCK_FRONT_TEXTS_H
#define HBLOCK_FRONT_TEXTS_H

#include "base/error.h"

typedef struct {
    char **items;
    size_t count, capacity;
} text_list;

__attribute__((format(printf, 3, 4))) hblock_status
text_list_add(text_list *list, hblock_error *error, const char *format, ...);
/* Adds text from a file, as valid_text gives it. */
hblock_status text_list_add_valid(text_list *list, const char *text, hblock_error *error);
/* Its place in the list, or -1. */
int text_list_find(const text_list *list, const char *text);
/* Returns "" for an index past the end. */
const char *text_list_at(const text_list *list, size_t index);
hblock_texts text_list_items(const text_list *list);
/* Returns one new text, in which `ending` follows each item, or NULL if memory runs out. */
char *text_list_join(const text_list *list, const char *ending);
void text_list_clear(text_list *list);

typedef struct {
    void *tree;
} text_set;

bool text_set_has(const text_set *set, const char *text);
hblock_status text_set_add(text_set *set, const char *text, hblock_error *error);
void text_set_remove(text_set *set, const char *text);
void text_set_clear(text_set *set);

/* Any one of its texts, or NULL if it is empty. */
const char *text_set_any(const text_set *set);

#endif
