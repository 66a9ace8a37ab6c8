/* The profile command, which prints a table of planes as CSV. */
#include "tool.h"

#include <math.h>
#include <string.h>

/* Quoted, and with an apostrophe if a spreadsheet would take it for a formula. */
static void print_heading(const hblock_output_array *column, int component)
{
    const char *name = column->name;
    printf("\"%s", strchr("=+-@", name[strspn(name, " ")]) ? "'" : "");
    for (; *name; name++)
        printf("%s%c", *name == '"' ? "\"" : "", *name);
    printf(column->components > 1 ? ":%d\"" : "\"", component);
}

/* Row -1 is the headings. The five statistics of each of a vector's components stay together. */
static void print_row(const hblock_table *table, int64_t row)
{
    enum { STATISTICS = 5 };
    const hblock_output_array *first;
    for (int i = 0, width; (first = hblock_table_column(table, i)); i += width) {
        width = first->components > 1 ? STATISTICS : 1;
        for (int k = 0; k < width * first->components; k++) {
            const hblock_output_array *column = hblock_table_column(table, i + k % width);
            const double value =
                row < 0 ? 0
                        : ((const double *)column->values)[row * column->components + k / width];
            fputs(i ? "," : "", stdout);
            if (row >= 0)
                printf("%.17g", isnan(value) ? NAN : value); /* Never "-nan". */
            else if (i == 0)
                fputs(column->name, stdout);
            else
                print_heading(column, k / width);
        }
    }
    putchar('\n');
}

hblock_status run_profile(const hblock_comm *comm, const hblock_file *file, const arguments *given,
                          hblock_error *error)
{
    const bool speaks = hblock_comm_rank(comm) == 0;
    const int *steps = given->steps[0] < 0 ? (const int[]){0, 0} : given->steps;
    progress state = begin_progress(comm, bytes_in_steps(file, steps[0], steps[1]), true);
    const hblock_read_options options = report_progress(&state, state.total);
    hblock_table *table;
    const hblock_status status =
        hblock_table_of_run(comm, &given->table, file, given->steps, &options, &table, error);
    end_progress(&state);
    for (int64_t row = -1; speaks && table && row < hblock_table_column(table, 0)->samples; row++)
        print_row(table, row);
    hblock_table_destroy(&table);
    return status;
}
