/* Arrays whose names alone make them look like the parts of a vector. */
#include "catalog/assembly/vectors.h"

#include "base/numbers.h"
#include "catalog/words.h"

#define MAX_SUGGESTIONS 6
#define MESH_WORDS \
    "coord coords coordinate coordinates grid mesh node nodes pos position index delta spacing"

static const struct {
    const char *letters; /* Three for each way to write them. */
    bool is_at_end;
    const char *stem;     /* What the vector's name starts with. */
    const char *excluded; /* With these for the rest of its name, an array describes the mesh. */
} patterns[] = {
    {"uvwUVW", false, "velocity", "mask maskutil grid area"},
    {"xyzXYZ", false, "", MESH_WORDS " c e f g h p q t u v w rho psi vert edge face center centre"},
    {"xyzXYZ123", true, "", MESH_WORDS " d del x dx xc mapfacm mapfacu mapfacv"}};

/* The field whose name has another letter at one place, if it could be a further component. */
static const run_field *sibling(builder *b, const run_field *field, size_t place, char letter)
{
    char *name = text_of(b, "%s", field->name);
    name[place] = letter;
    const run_field *found = table_find(&b->catalog->fields_by_name, name);
    return could_join(found, field) ? found : NULL;
}

/* An entry for Vectors, or NULL. `taken` has the names of those before it. */
static const char *suggestion(builder *b, const run_field *field, size_t row, table *taken)
{
    const size_t place = patterns[row].is_at_end ? strlen(field->name) - 1 : 0;
    const char *letters = patterns[row].letters, *stem = patterns[row].stem;
    while (*letters && *letters != field->name[place])
        letters += 3;
    if (!*letters)
        return NULL;
    const run_field *second = sibling(b, field, place, letters[1]),
                    *third = sibling(b, field, place, letters[2]);
    const char *rest = place ? copy_text(b, field->name, place - (field->name[place - 1] == '_'))
                             : field->name + 1 + (field->name[1] == '_');
    const char *name = text_of(b, "%s%s%s", stem, *stem && *rest ? "_" : "", rest);
    if (!second || (!third && *letters == '1') || !*name ||
        word_in(word_of(rest), patterns[row].excluded) || table_find(taken, name) ||
        table_find(&b->catalog->fields_by_name, name))
        return NULL;
    *slot_in(b, taken, name) = taken;
    return text_of(b, "%s=%s,%s%s%s", name, field->name, second->name, third ? "," : "",
                   third ? third->name : "");
}

void suggest_vectors(builder *b, const table *declared)
{
    const catalog *c = b->catalog;
    table taken = {0};
    const char *first = NULL, *others = "";
    for (const run_field *field = c->fields.items; field < c->fields.items + c->fields.count;
         field++) {
        if (!*field->name || strpbrk(field->name, ",=") || !could_join(field, field) ||
            table_find(declared, field->name))
            continue;
        for (size_t row = 0; row < COUNT_OF(patterns) && taken.count < MAX_SUGGESTIONS; row++) {
            const char *entry = suggestion(b, field, row, &taken);
            if (entry && first)
                others = text_of(b, "%s%s %s", others,
                                 *others ? " or" : ". A further entry could be", entry);
            first = first ? first : entry;
        }
    }
    if (first)
        add_note(b, "Some arrays look like the parts of a vector. Set Vectors to %s to join them%s",
                 first, others);
}
