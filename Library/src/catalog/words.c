#include "catalog/words.h"

#include "base/ascii.h"
#include "catalog/attributes.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *skip_digits(const char *text)
{
    return text + strspn(text, "0123456789");
}

bool differ_only_in_numbers(const char *a, const char *b)
{
    while (*(a = skip_digits(a)) == *(b = skip_digits(b)) && *a)
        a++, b++;
    return *a == *b;
}

/* The letters and digits that show a byte as \xNN say nothing. */
static const char *skip_shown_bytes(const char *at)
{
    while (at[0] == '\\' && at[1] == 'x' && isxdigit((unsigned char)at[2]) &&
           isxdigit((unsigned char)at[3]))
        at += 4;
    return at;
}

word word_of(const char *name)
{
    word made = {""};
    for (size_t length = 0; *(name = skip_shown_bytes(name)) && length + 1 < sizeof made.text;
         name++)
        if (is_letter_or_digit(*name))
            made.text[length++] = ascii_lower(*name);
    return made;
}

bool word_in(word wanted, const char *list)
{
    const size_t length = strlen(wanted.text);
    for (const char *at = list; length && (at = strstr(at, wanted.text)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

/* As in x, xc, X_1D, x-0, xspace, nx and coord_x. */
static bool names_axis(word label, char letter)
{
    static const char before[] =
        "n dim axis coord coords coordinate coordinates crd grid node cell";
    static const char after[] =
        "c f v h u e t q n 1d s space axis dim rho grid coord coords coordinate coordinates node "
        "nodes edge edges face faces cell center centers centre centres";
    const char *rest = label.text + 1;
    if (label.text[0] == letter && (!*skip_digits(rest) || word_in(word_of(rest), after)))
        return true;
    const size_t length = strlen(label.text);
    if (length < 2 || label.text[length - 1] != letter)
        return false;
    label.text[length - 1] = '\0';
    return word_in(label, before);
}

char axis_of_label(const char *label)
{
    static const struct {
        char letter;
        const char *words;
    } meanings[] = {
        {'x',
         "lon long longitude rlon westeast easting x1 x1v x1f westeaststag xirho xiu xiv xipsi"},
        {'y',
         "lat latitude rlat southnorth northing x2 x2v x2f southnorthstag etarho etau etav etapsi"},
        {'z',
         "depth height altitude alt lev level levels plev bottomtop x3 x3v x3f bottomtopstag srho"},
        {'t', "t nt time times simtime timevalue timevalues timecounter validtime step steps "
              "timestep frame frames iteration second seconds hour day month year"},
        {'i', "member members ens ensemble ensemblemember realization realisation expver"},
        {'c', "c nc ncomp comp component components channel channels vector vectordimension"}};
    char bare[sizeof(word)]; /* Without a unit, as in "X [m]". */
    snprintf(bare, sizeof bare, "%.*s", (int)strcspn(label, "[("), label);
    const word name = word_of(*bare ? bare : label);
    for (size_t i = 0; i < sizeof meanings / sizeof *meanings; i++)
        if (word_in(name, meanings[i].words))
            return meanings[i].letter;
    for (const char *letter = "xyz"; *letter; letter++)
        if (names_axis(name, *letter))
            return *letter;
    return '\0';
}

static size_t number_length(const char *text)
{
    const char *end = skip_digits(text);
    if (*end == '.' && isdigit((unsigned char)end[1]))
        end = skip_digits(end + 1);
    if ((*end == 'e' || *end == 'E') && (end[1] == '-' || end[1] == '+') &&
        isdigit((unsigned char)end[2]))
        end = skip_digits(end + 2);
    return (size_t)(end - text);
}

bool last_number(const char *name, name_number *found)
{
    *found = (name_number){0};
    for (const char *at = name; *(at = skip_shown_bytes(at)); at++)
        if (isdigit((unsigned char)*at)) {
            *found = (name_number){.start = (size_t)(at - name), .length = number_length(at)};
            at += found->length - 1;
        }
    /* A hyphen after a word, as in out-10, is no sign. */
    if (found->start > 0 && name[found->start - 1] == '-' &&
        (found->start == 1 || !is_letter_or_digit(name[found->start - 2]))) {
        found->start--;
        found->length++;
    }
    char digits[64];
    snprintf(digits, sizeof digits, "%.*s", (int)found->length, name + found->start);
    const hblock_attribute text = {"", HBLOCK_TEXT, 1, .values = (const char *[]){digits}};
    return found->length < sizeof digits && attribute_numbers(&text, &found->value, 1) &&
           isfinite(found->value);
}
