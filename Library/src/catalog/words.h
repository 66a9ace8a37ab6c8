/* What the names of axes, groups and attributes mean. */
#ifndef HBLOCK_CATALOG_WORDS_H
#define HBLOCK_CATALOG_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* A name's letters and digits in lower case, so that X_Min and xmin are one word. */
typedef struct {
    char text[48];
} word;

word word_of(const char *name);
/* `list` has a blank between its words. */
bool word_in(word wanted, const char *list);
#define RADIUS_WORDS "r radius radii"
#define THETA_WORDS "theta th colatitude colat"
#define PHI_WORDS "phi azimuth"

/* x, y, z, t, c, or i for an axis from which one entry is picked; 0 if the label does not say. */
char axis_of_label(const char *label);

const char *skip_digits(const char *text);
bool differ_only_in_numbers(const char *a, const char *b);

/* The last number in a name, as in Step#-1, out_0010 or t=2.5e-3. */
typedef struct {
    double value;
    size_t start, length;
} name_number;

bool last_number(const char *name, name_number *found);

#endif
