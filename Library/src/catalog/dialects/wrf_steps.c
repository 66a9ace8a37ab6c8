/* What changes between WRF's records: the date, and the place of a nest that moves. */
#include "catalog/dialects/wrf.h"

#include "catalog/attributes.h"
#include "catalog/plain/cf.h"
#include "catalog/plain/plain.h"

#include <math.h>

/* As WRF has it. */
#define EARTH_RADIUS 6370e3

static time_units minutes_since(builder *b, const char *date)
{
    return time_units_of(
        text_of(b, "minutes since %.10s %s", date, strlen(date) > 10 ? date + 11 : ""),
        "proleptic_gregorian");
}

/* Where XTIME is missing or has no epoch, the text in Times gives the same minutes. */
static hblock_status take_dates(builder *b)
{
    const node *dates = node_child(b->file->root, "Times");
    const step *first = b->steps.items;
    if (!dates || dates->element.type != HBLOCK_TEXT || dates->axis_count != 2 ||
        dates->shape[1] > 64 || dates->shape[0] != (int64_t)b->steps.count ||
        (first->units && first->units->has_epoch))
        return HBLOCK_OK;
    hblock_attribute letters;
    TRY(read_small(b, dates, &letters));
    time_units *start = NEW(b, time_units, 1);
    *start = minutes_since(b, cf_text(b->file->root, "SIMULATION_START_DATE"));
    for (step *at = b->steps.items;
         (int64_t)letters.count == node_values(dates) && at < first + b->steps.count; at++) {
        char date[65] = "";
        const int64_t record = at->fields.count ? at->fields.items->time_index : 0;
        for (int64_t i = 0; record < dates->shape[0] && i < dates->shape[1]; i++)
            date[i] = *((const char *const *)letters.values)[record * dates->shape[1] + i];
        const time_units own = minutes_since(b, date);
        *start = start->has_epoch ? *start : own;
        if (own.has_epoch) {
            at->has_time = true;
            at->number = at->time = convert_time(0, &own, start);
            at->units = start;
        } else if (b->steps.count == 1) { /* As geo_em, which holds for all times. */
            at->has_number = false;
        }
    }
    return HBLOCK_OK;
}

/* In metres, by Lambert's cone, of which the polar plane and Mercator's cylinder are the limits. */
static void project(const node *root, double longitude, double latitude, double place[2])
{
    const double degree = M_PI / 180, kind = attribute_number_or(root, "MAP_PROJ", 0),
                 first = attribute_number_or(root, "TRUELAT1", NAN) * degree,
                 second = attribute_number_or(root, "TRUELAT2", NAN) * degree;
    const double east =
                     remainder(longitude - attribute_number_or(root, "STAND_LON", 0), 360) * degree,
                 north = asinh(tan(latitude * degree)) - asinh(tan(first));
    const double cone =
        kind == 2 ? copysign(1, first)
        : fabs(second - first) > 0.1 * degree
            ? log(cos(first) / cos(second)) / (asinh(tan(second)) - asinh(tan(first)))
            : sin(first);
    const double radius = EARTH_RADIUS * cos(first), reach = exp(-cone * north) / cone;
    place[0] = radius * (kind == 3 ? east : reach * sin(cone * east));
    place[1] = radius * (kind == 3 ? north : -reach * cos(cone * east));
}

/* The longitude and latitude of the start of a file's last row, in each of its records. */
typedef struct {
    const node *root;
    number_list degrees[2];
    int64_t rows;
} track;

static hblock_status read_track(builder *b, const scanned_file *file, track *made)
{
    *made = (track){.root = file->root};
    for (int a = 0; a < 2; a++) {
        const node *plane = node_child(file->root, a ? "XLAT" : "XLONG");
        if (!plane || plane->axis_count != 3 || plane->element.parts != 1 ||
            why_no_field(b, plane) || plane->shape[0] > MAX_STEPS)
            continue;
        TRY(read_middle_line(b, (stored_dataset){file, plane}, 0, &made->degrees[a]));
        made->rows = plane->shape[1];
    }
    return HBLOCK_OK;
}

/* Where the domain starts on the map, in cells. It is NaN if the file does not say. */
static void find_corner(const track *path, int64_t record, double corner[2])
{
    double degrees[2];
    for (int a = 0; a < 2; a++)
        degrees[a] = record < path->degrees[a].count ? path->degrees[a].values[record] : NAN;
    project(path->root, degrees[0], fabs(degrees[1]) <= 90 ? degrees[1] : NAN, corner);
    wrf_patch own;
    const bool is_patch = wrf_read_patch(path->root, &own);
    for (int a = 0; a < 2; a++)
        corner[a] = corner[a] / attribute_number_or(path->root, a ? "DY" : "DX", NAN) -
                    (double)((a ? path->rows - 1 : 0) + (is_patch ? own.first[a] : 0));
}

/* A nest may follow a storm by whole cells. It starts at 0 in the first file that has it. */
static hblock_status move_nest(builder *b)
{
    const double domain = attribute_number_or(b->file->root, "GRID_ID", 1),
                 kind = attribute_number_or(b->file->root, "MAP_PROJ", 0);
    if (!(domain > 1) || kind < 1 || kind > 3 || b->settings->override_geometry)
        return HBLOCK_OK;
    const scanned_file *first = NULL;
    for (size_t i = 0; !first && i < b->run_files.count; i++)
        if (attribute_number_or(b->run_files.items[i].root, "GRID_ID", 1) == domain)
            first = &b->run_files.items[i];
    double start[2], now[2];
    track path;
    TRY(read_track(b, first ? first : b->file, &path));
    find_corner(&path, 0, start);
    TRY(read_track(b, b->file, &path));
    for (step *at = b->steps.items; at < b->steps.items + b->steps.count; at++) {
        find_corner(&path, at->fields.count ? at->fields.items->time_index : 0, now);
        const double cells[2] = {nearbyint(now[0] - start[0]), nearbyint(now[1] - start[1])};
        if (!isfinite(cells[0] + cells[1]) || (cells[0] == 0 && cells[1] == 0))
            continue;
        add_note(b, "The nest moves, and x and y count from the place of its first corner");
        for (field_step *own = at->fields.items; own < at->fields.items + at->fields.count; own++) {
            own->stored = memcpy(NEW(b, stored_field, 1), own->stored, sizeof(stored_field));
            for (int a = 0; a < 2; a++)
                if (own->stored->geometry.axes[a].is_stated && !own->stored->geometry.axes[a].count)
                    own->stored->geometry.axes[a].origin +=
                        cells[a] * attribute_number_or(b->file->root, a ? "DY" : "DX", 0);
        }
    }
    return HBLOCK_OK;
}

hblock_status wrf_interpret(builder *b)
{
    TRY(plain_interpret(b));
    TRY(b->steps.count ? take_dates(b) : HBLOCK_OK);
    return move_nest(b);
}
