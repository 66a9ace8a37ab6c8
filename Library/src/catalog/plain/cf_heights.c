/* True heights, from CF's formula_terms or else from what the ROMS family writes. */
#include "catalog/plain/cf.h"

#include "base/ascii.h"
#include "catalog/attributes.h"
#include "catalog/curves.h"
#include "catalog/words.h"

#include <math.h>

/* What CF calls each formula's terms. NULL is one that it lacks. */
typedef struct {
    const char *standard_name;
    height_formula kind;
    const char *s, *c, *depth, *eta, *depth_c, *a, *b;
} known_formula;

static const known_formula formulas[] = {
    {"ocean_s_coordinate_g1", HEIGHT_OCEAN_G1, "s", "C", "depth", "eta", "depth_c", NULL, NULL},
    {"ocean_s_coordinate_g2", HEIGHT_OCEAN_G2, "s", "C", "depth", "eta", "depth_c", NULL, NULL},
    {"ocean_s_coordinate", HEIGHT_OCEAN_S, "s", NULL, "depth", "eta", "depth_c", "a", "b"},
    {"ocean_sigma_coordinate", HEIGHT_OCEAN_SIGMA, "sigma", NULL, "depth", "eta", NULL, NULL, NULL},
    {"atmosphere_hybrid_height_coordinate", HEIGHT_HYBRID, "a", "b", "orog", NULL, NULL, NULL,
     NULL}};

/* One try at giving a field its heights. */
typedef struct {
    const known_formula *formula;
    const char *terms; /* As in "s: s_rho eta: zeta". */
    curve *bent;
    bool is_whole, has_surface;
} attempt;

/* "" if the text has no such term. */
static const char *variable_for(builder *b, const char *terms, const char *term)
{
    while (*terms) {
        const char *name = cf_next_word(b, &terms), *variable = cf_next_word(b, &terms);
        if (is_alike(name, term))
            return variable;
    }
    return "";
}

static hblock_status read_constant(builder *b, const stored_field *field, const char *name,
                                   double *value)
{
    const stored_dataset from = cf_find_variable(b, field, name);
    hblock_attribute stored = {0};
    if (from.dataset && from.dataset->element.parts == 1 && node_values(from.dataset) == 1)
        TRY(read_small_from(b, from, &stored));
    *value =
        stored.count == 1 ? number_at(&stored, 0) : attribute_number_or(b->file->root, name, NAN);
    return HBLOCK_OK;
}

/* UCLA ROMS and CROCO keep the stretching in an attribute of the file, and may leave s out. NULL if
 * it does not fit. */
static const double *levels_in_attribute(builder *b, const stored_field *field, const char *name,
                                         int term)
{
    const int64_t count = field->size[2] + 2 * field->skipped[2];
    const number_list list = numbers_of(b, node_attribute(b->file->root, name));
    if (list.count == count)
        return list.values + field->skipped[2];
    const bool is_rho = strcmp(name, "s_rho") == 0;
    const int64_t layers = count - !is_rho;
    if (term != TERM_S || (!is_rho && strcmp(name, "s_w") != 0) || layers < 1 ||
        layers > MAX_ATTRIBUTE_VALUES)
        return NULL;
    double *even = NEW(b, double, (size_t)count);
    for (int64_t k = 0; k < count; k++)
        even[k] = ((double)k + 0.5 * is_rho) / (double)layers - 1;
    return even + field->skipped[2];
}

/* A dimension with no variable has no values to read. */
static hblock_status take_levels(builder *b, const stored_field *field, const char *name, int term,
                                 attempt *made)
{
    const node *variable = cf_find_variable(b, field, name).dataset;
    if (variable && !cf_is_bare_dimension(variable))
        return cf_take_term(b, field, name, made->bent, term, &made->is_whole);
    made->bent->terms[term].levels = levels_in_attribute(b, field, name, term);
    made->is_whole &= made->bent->terms[term].levels != NULL;
    return HBLOCK_OK;
}

static hblock_status try_formula(builder *b, const stored_field *field,
                                 const known_formula *formula, const char *terms, attempt *made)
{
    curve *bent = changed_curve(b, field);
    *made = (attempt){formula, terms, bent, true, true};
    bent->height = formula->kind;
    TRY(take_levels(b, field, variable_for(b, terms, formula->s), TERM_S, made));
    if (formula->c)
        TRY(take_levels(b, field, variable_for(b, terms, formula->c), TERM_C, made));
    TRY(cf_take_term(b, field, variable_for(b, terms, formula->depth), bent, TERM_DEPTH,
                     &made->is_whole));
    if (formula->eta)
        TRY(cf_take_term(b, field, variable_for(b, terms, formula->eta), bent, TERM_ETA,
                         &made->has_surface));
    const char *const names[] = {formula->depth_c, formula->a, formula->b};
    double *const constants[] = {&bent->depth_c, &bent->a, &bent->b};
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {
        TRY(read_constant(b, field, variable_for(b, terms, names[i]), constants[i]));
        made->is_whole &= isfinite(*constants[i]) != 0;
    }
    return HBLOCK_OK;
}

static bool has_name(builder *b, const stored_field *field, const char *name)
{
    return cf_find_variable(b, field, name).dataset || node_attribute(b->file->root, name);
}

/* `transform` is NaN if the file has no Vtransform. */
static hblock_status try_as_roms(builder *b, const stored_field *field, const node *scale,
                                 double transform, attempt *made)
{
    const node *root = b->file->root;
    const char *stretching = strcmp(scale->name, "s_w") == 0 ? "Cs_w"
                             : has_name(b, field, "Cs_rho")  ? "Cs_rho"
                                                             : "Cs_r";
    const word type = word_of(cf_text(root, "VertCoordType"));
    if (isnan(transform) && *type.text)
        transform = word_in(type, "new sm09") ? 2 : word_in(type, "old sh94") ? 1 : 0;
    const bool is_guess = isnan(transform) && has_name(b, field, stretching);
    if (is_guess) /* Of the codes that do not say, only UCLA's has the newer one. */
        transform = node_attribute(root, stretching) && !has_name(b, field, "Tcline") ? 2 : 1;
    if (transform != 1 && transform != 2)
        return HBLOCK_OK;
    TRY(try_formula(
        b, field, &formulas[transform == 2],
        text_of(b, "s: %s C: %s eta: zeta depth: h depth_c: hc", scale->name, stretching), made));
    if (is_guess && made->is_whole)
        add_note(b, "Guessed geometry: the file states no Vtransform, so it is taken to be %g",
                 transform);
    return HBLOCK_OK;
}

hblock_status cf_place_by_formula(builder *b, stored_field *field, const char *sources[3])
{
    const node *scale = dimension_of(field, 2);
    if (!scale)
        return HBLOCK_OK;
    const char *terms = cf_text(scale, "formula_terms");
    attempt made = {0};
    for (size_t i = 0; *terms && i < COUNT_OF(formulas); i++)
        if (is_alike(cf_text(scale, "standard_name"), formulas[i].standard_name))
            TRY(try_formula(b, field, &formulas[i], terms, &made));
    if (strcmp(scale->name, "s_rho") == 0 || strcmp(scale->name, "s_w") == 0) {
        double transform;
        TRY(read_constant(b, field, "Vtransform", &transform));
        if (!made.is_whole)
            TRY(try_as_roms(b, field, scale, transform, &made));
        else if (!isnan(transform) && (transform == 2) != (made.formula->kind == HEIGHT_OCEAN_G2))
            add_warning(b, "The heights on %s follow its formula %s, though Vtransform is %g",
                        scale->name, made.formula->standard_name, transform);
    }
    if (!made.formula && *terms)
        add_note(b,
                 "The formula_terms of %s are not applied, so z is that coordinate as it is stored",
                 scale->name);
    if (made.formula && !made.is_whole)
        add_note(b,
                 "Left out the true heights on %s: a variable among \"%s\" is missing or does not "
                 "fit. If it is in a grid file, open that too",
                 scale->name, made.terms);
    if (!made.is_whole)
        return HBLOCK_OK;
    if (!made.has_surface)
        add_note(b, "Guessed geometry: the surface above %s is missing, and is taken to be at 0",
                 scale->name);
    field->geometry.curve = made.bent;
    sources[2] = "its formula";
    return HBLOCK_OK;
}
