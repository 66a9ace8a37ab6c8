/* What info has found, as tables for people. */
#include "tool.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 7, MOST_LISTED = 12 };

static const cJSON *item(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_at(const cJSON *object, const char *key)
{
    return cJSON_IsString(item(object, key)) ? item(object, key)->valuestring : "";
}

static double number_at(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(item(object, key));
}

static void print_numbers(FILE *cell, const cJSON *list, const char *between)
{
    for (const cJSON *number = list ? list->child : NULL; number; number = number->next)
        fprintf(cell, "%s%.8g", number == list->child ? "" : between, number->valuedouble);
}

typedef void cell_printer(FILE *cell, const cJSON *row, int column);

static void print_grid_cell(FILE *cell, const cJSON *grid, int column)
{
    const cJSON *bounds = item(grid, "bounds");
    if (column == 0)
        print_text(cell, text_at(grid, "name"));
    if (column == 1)
        fputs(item(grid, "coordinate_system") ? text_at(grid, "coordinate_system")
                                              : text_at(grid, "kind"),
              cell);
    if (column == 1 && number_at(grid, "levels") > 1)
        fprintf(cell, ", %.0f blocks on %.0f levels", number_at(grid, "blocks"),
                number_at(grid, "levels"));
    if (column == 1 && item(grid, "periodic"))
        fputs(", periodic", cell);
    int place = 0;
    bool is_turned = false;
    for (const cJSON *entry = item(grid, "direction") ? item(grid, "direction")->child : NULL;
         entry; entry = entry->next)
        is_turned |= entry->valuedouble != (place++ % 4 == 0);
    if (column == 1 && is_turned)
        fputs(", turned", cell);
    if (column == 2)
        print_numbers(cell, item(grid, "points"), " x ");
    if (column > 2 && bounds)
        fprintf(cell, "%g to %g", cJSON_GetArrayItem(bounds, 2 * column - 6)->valuedouble,
                cJSON_GetArrayItem(bounds, 2 * column - 5)->valuedouble);
}

static void print_array_cell(FILE *cell, const cJSON *array, int column)
{
    static const char *const keys[] = {"name", "grid", "centering", "type", "", "", "filters"};
    if (column == 6 && item(array, "chunks") && item(array, "chunks")->child) {
        print_numbers(cell, item(array, "chunks"), " x ");
        fputs(*text_at(array, "filters") ? ", " : "", cell);
    }
    print_text(cell,
               text_at(array, column == 6 && item(array, "problem") ? "problem" : keys[column]));
    if (column == 3 && number_at(array, "components") > 1)
        fprintf(cell, " x %.0f", number_at(array, "components"));
    if (column == 4)
        fputs(hblock_size_text(number_at(array, "bytes")).text, cell);
    if (column == 5)
        fprintf(cell, "%.0f", number_at(array, "steps"));
}

static void print_range_cell(FILE *cell, const cJSON *row, int column)
{
    static const char *const keys[] = {"step", "time", "array", "min", "max", "nan"};
    const cJSON *value = item(row, column == 5 && item(row, "problem") ? "problem" : keys[column]);
    if (cJSON_IsNumber(value))
        fprintf(cell, column == 0 || column == 5 ? "%.0f" : "%.8g", value->valuedouble);
    else
        print_text(cell, cJSON_IsString(value) ? value->valuestring : "-");
}

/* Prints one cell, or a heading if there is no row, unless `width` is -1. Returns its own width. */
static int show_cell(cell_printer *print, const cJSON *row, int column, const char *heading,
                     int width)
{
    char text[2048] = "";
    FILE *cell = fmemopen(text, sizeof text - 1, "w");
    if (cell && row)
        print(cell, row, column);
    if (cell)
        fclose(cell);
    const int own = (int)mbstowcs(NULL, row ? text : heading, 0);
    if (width >= 0)
        printf("%s%*s", row ? text : heading, width > own ? width - own : 0, "");
    return own;
}

static void print_table(const cJSON *rows, cell_printer *print, const char *const headings[])
{
    int widths[MOST_COLUMNS] = {0};
    for (int prints = 0; rows->child && prints <= 1; prints++) {
        const cJSON *row = NULL;
        do {
            for (int c = 0; headings[c]; c++) {
                const int width = show_cell(print, row, c, headings[c],
                                            !prints           ? -1
                                            : headings[c + 1] ? widths[c] + 2
                                                              : 0);
                widths[c] = width > widths[c] ? width : widths[c];
            }
            fputs(prints ? "\n" : "", stdout);
        } while ((row = row ? row->next : rows->child));
        fputs(prints ? "\n" : "", stdout);
    }
}

static void print_names(const char *title, const cJSON *list)
{
    int count = 0;
    for (const cJSON *entry = list->child; entry && count < MOST_LISTED; entry = entry->next) {
        fputs(count++ ? ", " : title, stdout);
        print_text(stdout, cJSON_IsString(entry) ? entry->valuestring : text_at(entry, "name"));
    }
    if (cJSON_GetArraySize(list) > count)
        printf(" and %d more", cJSON_GetArraySize(list) - count);
    fputs(count ? ".\n" : "", stdout);
}

static void print_steps(const cJSON *steps)
{
    const cJSON *first = steps->child, *last = first->prev;
    const int count = cJSON_GetArraySize(steps);
    printf("%d step%s", count, count == 1 ? "" : "s");
    if (cJSON_IsNumber(item(first, "time")))
        printf(count == 1 ? ", at time %.10g" : ", from time %.10g to %.10g",
               number_at(first, "time"), number_at(last, "time"));
    if (cJSON_IsString(item(first, "date")) && cJSON_IsString(item(last, "date")))
        printf(count == 1 ? " (%s)" : " (%s to %s)", item(first, "date")->valuestring,
               item(last, "date")->valuestring);
    puts(".");
    print_names("Values in the first step: ", item(first, "values"));
    print_names("Local arrays in the first step: ", item(first, "local_arrays"));
}

void print_tables(const cJSON *run)
{
    print_table(item(run, "grids"), print_grid_cell,
                (const char *[]){"Grid", "Kind", "Points", "x", "y", "z", NULL});
    print_table(item(run, "arrays"), print_array_cell,
                (const char *[]){"Array", "Grid", "On", "Type", "Size", "Steps", "Chunks", NULL});
    if (item(run, "ranges"))
        print_table(item(run, "ranges"), print_range_cell,
                    (const char *[]){"Step", "Time", "Array", "Minimum", "Maximum", "NaN", NULL});
    printf("Read as %s.\n", text_at(run, "dialect"));
    print_steps(item(run, "steps"));
    for (int is_note = 0; is_note <= 1; is_note++)
        for (const cJSON *line = item(run, is_note ? "notes" : "warnings")->child; line;
             line = line->next) {
            fputs(is_note ? "Note: " : "Warning: ", stdout);
            print_text(stdout, line->valuestring);
            putchar('\n');
        }
}
