#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TAKEN "taken"

void reject(const char *what, const char *name)
{
    fprintf(stderr, "The test's request is wrong: %s %s\n", what, name);
    abort();
}

/* A setting that has been looked at loses its name, so that those left over can be found. */
static const cJSON *take(cJSON *given, const char *name)
{
    cJSON *item = cJSON_DetachItemFromObjectCaseSensitive(given, name);
    if (item)
        cJSON_AddItemToObject(given, TAKEN, item);
    return item;
}

static double number(cJSON *given, const char *name, double otherwise)
{
    const cJSON *item = take(given, name);
    if (item && !cJSON_IsNumber(item) && !cJSON_IsBool(item))
        reject("a number is wanted for", name);
    return !item ? otherwise : cJSON_IsBool(item) ? cJSON_IsTrue(item) : item->valuedouble;
}

static const char *text(cJSON *given, const char *name, const char *otherwise)
{
    const cJSON *item = take(given, name);
    if (item && !cJSON_IsString(item))
        reject("a text is wanted for", name);
    return item ? item->valuestring : otherwise;
}

/* The place of the setting's value among `words`, which end with NULL. The default is the first. */
static int choice(cJSON *given, const char *name, const char *const words[])
{
    const char *word = text(given, name, words[0]);
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    reject("there is no such choice of", name);
}

static const cJSON *first_of(cJSON *given, const char *name, int count)
{
    const cJSON *list = take(given, name);
    if (list && cJSON_GetArraySize(list) != count)
        reject("the wrong number of values is given for", name);
    return list ? list->child : NULL;
}

static void integers(cJSON *given, const char *name, int count, int64_t values[])
{
    for (const cJSON *item = first_of(given, name, count); item; item = item->next)
        *values++ = (int64_t)item->valuedouble;
}

static void reals(cJSON *given, const char *name, int count, double values[])
{
    for (const cJSON *item = first_of(given, name, count); item; item = item->next)
        *values++ = item->valuedouble;
}

static void texts(cJSON *given, const char *name, int count, const char *values[])
{
    for (const cJSON *item = first_of(given, name, count); item; item = item->next)
        *values++ = item->valuestring;
}

static void region(cJSON *given, const char *name, hblock_selection *selection)
{
    int64_t ends[6] = {0, -1, 0, -1, 0, -1};
    integers(given, name, 6, ends);
    for (int a = 0; a < 3; a++) {
        selection->first[a] = ends[2 * a];
        selection->end[a] = ends[2 * a + 1] + 1;
    }
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A new setting is one more line here. The harness passes on whatever a test gives it. */
settings parse_settings(cJSON *given)
{
    settings s = {.run.struct_size = sizeof s.run, .run.file.spacing = {1, 1, 1}};
    s.run.file.centering = choice(given, "Centering", WORDS("Auto", "Points", "Cells"));
    s.run.file.axis_order = text(given, "AxisOrder", NULL);
    texts(given, "Coordinates", 3, s.run.file.coordinates);
    s.run.file.override_geometry = number(given, "OverrideGeometry", 0) != 0;
    reals(given, "Origin", 3, s.run.file.origin);
    reals(given, "Spacing", 3, s.run.file.spacing);
    integers(given, "StoredGhostLayers", 3, s.run.file.stored_ghosts);
    s.run.file.skip_scaling = number(given, "ApplyScaling", 1) == 0;
    s.run.file.collocate = number(given, "Collocate", 0) != 0;
    s.run.cache_size = (int)number(given, "CacheSize", 0);
    s.run.extra_index = (int64_t)number(given, "ExtraIndex", 0);
    s.run.vertical_scale = number(given, "VerticalScale", 1);
    s.run.level = (int)number(given, "Level", -1);
    s.run.has_level = s.run.level >= 0;
    s.run.system = choice(given, "CoordinateSystem",
                          WORDS("Auto", "Stored", "Cylindrical", "Spherical", "Globe"));
    int64_t periodic[3] = {0};
    integers(given, "Periodic", 3, periodic);
    for (int a = 0; a < 3; a++)
        s.run.periodic[a] = (hblock_periodic)periodic[a];
    static const char *vectors[4];
    for (const cJSON *list = take(given, "Vectors"), *item = list ? list->child : NULL;
         item && s.run.vector_count < 4; item = item->next)
        vectors[s.run.vector_count++] = item->valuestring;
    s.run.vectors = vectors;
    static const char *folders[4];
    for (const cJSON *list = take(given, "DataFolders"), *item = list ? list->child : NULL;
         item && s.run.data_folder_count < 4; item = item->next)
        folders[s.run.data_folder_count++] = item->valuestring;
    s.run.data_folders = folders;
    s.grid = text(given, "Grid", "Auto");
    s.arrays = take(given, "Arrays");
    region(given, "Region", &s.piece.selection);
    integers(given, "Stride", 3, s.piece.selection.stride);
    s.piece.ghost_levels = (int)number(given, "GhostLevels", 1);
    s.exchanges_ghosts = number(given, "ExchangeGhosts", 1) != 0;
    s.piece.cyclic = choice(given, "Distribution", WORDS("Block", "Cyclic"));
    integers(given, "BlockSize", 3, s.piece.block_size);
    s.piece.options.threads = (int)number(given, "Threads", 0);
    s.piece.options.reference_path = number(given, "ReferencePath", 0) != 0;

    for (const cJSON *item = given->child; item; item = item->next)
        if (strcmp(item->string, TAKEN) != 0)
            reject("there is no setting", item->string);
    return s;
}
