/* The Models-3 I/O API of CMAQ, CAMx and SMOKE. XORIG and YORIG are the corner of the first cell.
 * TFLAG holds YYYYDDD and HHMMSS for each record and variable. */
#include "catalog/attributes.h"
#include "catalog/dialect.h"
#include "catalog/plain/plain.h"
#include "catalog/plain/plain_geometry.h"

#include <math.h>
#include <string.h>

static bool recognises(const node *root)
{
    return node_child(root, "COL") && node_child(root, "ROW") && node_attribute(root, "XORIG") &&
           node_attribute(root, "XCELL");
}

static const char *axes_of(builder *b, const node *dataset)
{
    static const char *const names[] = {"TSTEP", "LAY", "ROW", "COL"};
    char *axes = NEW(b, char, MAX_AXES);
    size_t next = 0;
    for (int d = 0; d < dataset->axis_count; d++) {
        const node *scale = dataset->scales ? dataset->scales[d] : NULL;
        while (scale && next < COUNT_OF(names) && strcmp(scale->name, names[next]) != 0)
            next++;
        if (!scale || next == COUNT_OF(names))
            return NULL;
        axes[d] = "tzyx"[next++];
    }
    return strstr(axes, "yx") ? axes : NULL;
}

static hblock_status learn_extents(builder *b, stored_field *field, const node *holder,
                                   extents *found)
{
    (void)field;
    for (int a = 0; holder->kind == NODE_DATASET && a < 2; a++) {
        const char *corner = a ? "YORIG" : "XORIG", *cell = a ? "YCELL" : "XCELL";
        const double spacing = attribute_number_or(b->file->root, cell, NAN),
                     origin = attribute_number_or(b->file->root, corner, NAN) + spacing / 2;
        if (!(spacing > 0) || !isfinite(origin))
            continue;
        learn(found, (meaning){SPACING, a}, cell, spacing);
        learn(found, (meaning){ORIGIN, a}, corner, origin);
    }
    return HBLOCK_OK;
}

static double hours_in(double clock)
{
    return trunc(clock / 10000) + trunc(fmod(clock, 10000) / 100) / 60 + fmod(clock, 100) / 3600;
}

/* A file that holds for all times has the date 0. Older files of CAMx leave out the century. */
static void set_date(builder *b, step *moment, double date, double hours)
{
    moment->has_time = date >= 1 && date < 1e7 && isfinite(hours);
    moment->has_number = moment->has_time || b->steps.count > 1;
    if (!moment->has_time)
        return;
    const int year = (int)date / 1000, century = year >= 100 ? 0 : year < 70 ? 2000 : 1900;
    time_units *units = NEW(b, time_units, 1);
    *units = time_units_of(text_of(b, "hours since %04d-01-01 00:00:00", century + year), NULL);
    moment->units = units;
    moment->time = 24 * (fmod(date, 1000) - 1) + hours;
}

static hblock_status interpret(builder *b)
{
    TRY(plain_interpret(b));
    const node *root = b->file->root, *listed = node_child(root, "TFLAG");
    number_list flags = {0};
    if (listed && listed->axis_count == 3 && listed->shape[2] == 2 && listed->element.parts == 1)
        TRY(read_list(b, listed, &flags));
    const double interval = hours_in(attribute_number_or(root, "TSTEP", NAN));
    for (size_t i = 0; i < b->steps.count; i++) {
        step *moment = &b->steps.items[i];
        if (moment->has_time)
            continue;
        const double *flag = flags.count && (int64_t)i < listed->shape[0]
                                 ? flags.values + 2 * (int64_t)i * listed->shape[1]
                                 : NULL;
        if (flag && flag[0] > 0 && interval != 0)
            set_date(b, moment, flag[0], hours_in(flag[1]));
        else
            set_date(b, moment, interval != 0 ? attribute_number_or(root, "SDATE", 0) : 0,
                     hours_in(attribute_number_or(root, "STIME", 0)) + (double)i * interval);
    }
    return HBLOCK_OK;
}

const dialect ioapi_dialect = {"I/O API", .recognises = recognises, .interpret = interpret,
                               .learn_extents = learn_extents, .axes_of = axes_of};
