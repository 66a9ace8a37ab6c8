#include "frame.h"

#include "letters.h"

#include "base/types.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    ZOOM = 2,
    ADVANCE = ZOOM * LETTER_WIDTH,
    LINE = ZOOM * LETTER_HEIGHT,
    GAP = 8,
    BAR = 24,
    LABEL = 15 * ADVANCE
};
/* A mesh of degrees by metres would be a line. */
#define MOST_ASPECT 8.0

typedef struct {
    uint8_t channels[3];
} colour;

typedef struct {
    colour *pixels;
    int width, height;
} canvas;

/* The image's own axis that runs across the picture, or up it. */
typedef struct {
    const hblock_output_block *shape;
    int own, world;
    bool is_reversed;
    int64_t stride;
    int pixels;
} side;

static double component_at(const hblock_output_array *array, int64_t index)
{
#define LOAD(enumerator, c_type)     \
    if (array->type == (enumerator)) \
        return (double)((const c_type *)array->values)[index];
    FOR_EACH_NUMERIC_TYPE(LOAD)
#undef LOAD
    return NAN;
}

static double value_at(const hblock_output_array *array, int64_t sample)
{
    double value = component_at(array, sample * array->components);
    for (int c = 1; c < array->components; c++)
        value = sqrt(value * value + pow(component_at(array, sample * array->components + c), 2));
    return value;
}

void widen_range(const hblock_filter_output *image, hblock_range *range)
{
    for (int64_t i = 0; i < image->arrays->samples; i++) {
        const double value = value_at(image->arrays, i);
        if (isfinite(value))
            *range = (hblock_range){fmin(range->least, value), fmax(range->most, value)};
    }
}

/* It grows lighter throughout, so that it reads in grey too. Missing values are grey. */
static colour colour_of(double value, hblock_range range)
{
    static const double stops[][3] = {
        {25, 20, 70}, {40, 80, 160}, {30, 150, 150}, {130, 205, 90}, {250, 240, 110}};
    if (isnan(value))
        return (colour){{190, 190, 190}};
    const double width = range.most / 2 - range.least / 2,
                 along = 4 * (width > 0 ? fmax(0, fmin((value / 2 - range.least / 2) / width, 1))
                                        : 0.5);
    const int below = (int)fmin(along, 3);
    colour mixed;
    for (int c = 0; c < 3; c++)
        mixed.channels[c] = (uint8_t)lround(
            stops[below][c] + (along - below) * (stops[below + 1][c] - stops[below][c]));
    return mixed;
}

/* Measured along the image's own axis. */
static double position_of(const side *along, int64_t point)
{
    const hblock_output_block *shape = along->shape;
    const int a = along->own;
    if (shape->coordinates[a])
        return shape->coordinates[a][point];
    double position = shape->spacing[a] * (double)(shape->extent[2 * (size_t)a] + point);
    for (int row = 0; row < 3; row++)
        position += shape->origin[row] * shape->direction[3 * row + a];
    return position;
}

static double length_of(const side *along)
{
    return position_of(along, along->shape->points[along->own] - 1) - position_of(along, 0);
}

/* The cell in which the pixel's centre lies, or the nearest point. */
static int64_t sample_under(const side *along, int pixel, bool on_cells)
{
    const double share = (pixel + 0.5) / along->pixels,
                 position = position_of(along, 0) +
                            length_of(along) * (along->is_reversed ? 1 - share : share);
    int64_t low = 0, high = along->shape->points[along->own] - 1;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        *(position_of(along, middle) <= position ? &low : &high) = middle;
    }
    return !on_cells && 2 * position > position_of(along, low) + position_of(along, high) ? high
                                                                                          : low;
}

/* The first of the world's other two axes runs across, and the second up. */
static void choose_sides(const frame *shown, side sides[2])
{
    const hblock_output_block *shape = shown->image->shape;
    const bool on_cells = shown->image->arrays->on_cells;
    for (int s = 0; s < 2; s++) {
        side *next = &sides[s];
        *next = (side){shape, -1, .world = s + (s >= shown->axis)};
        const double *row = &shape->direction[3 * (size_t)next->world];
        for (int a = 0; a < 3; a++)
            if ((s == 0 || a != sides[0].own) &&
                (next->own < 0 || fabs(row[a]) > fabs(row[next->own])))
                next->own = a;
        next->is_reversed = row[next->own] < 0;
        next->stride = 1;
        for (int a = 0; a < next->own; a++)
            next->stride *= shape->points[a] - (on_cells && shape->points[a] > 1);
    }
    const double ratio = length_of(&sides[0]) / length_of(&sides[1]),
                 aspect = isnan(ratio) ? 1 : fmax(1 / MOST_ASPECT, fmin(ratio, MOST_ASPECT));
    sides[0].pixels = (int)lround(shown->size * fmin(aspect, 1));
    sides[1].pixels = (int)lround(shown->size / fmax(aspect, 1));
}

static colour *pixel_at(const canvas *page, int x, int y)
{
    return &page->pixels[(size_t)y * (size_t)page->width + (size_t)x];
}

static void draw_text(const canvas *page, int left, int top, const char *text)
{
    for (; *text && left + ADVANCE <= page->width; text++, left += ADVANCE)
        for (int y = 0; y < LINE; y++)
            for (int x = 0; x < ADVANCE; x++)
                if (is_inked(*text, x / ZOOM, y / ZOOM))
                    *pixel_at(page, left + x, top + y) = (colour){{0}};
}

/* With the fewest digits that tell the ends of the range apart well. */
static void draw_number(const canvas *page, int left, int top, double number, hblock_range range)
{
    const double largest = fmax(fabs(range.least), fabs(range.most));
    char text[32];
    snprintf(text, sizeof text, "%.*g",
             (int)fmax(4, fmin(3.5 + log10(largest / (range.most - range.least)), 8)), number);
    draw_text(page, left, top, isnan(number) ? "none" : text);
}

static void draw_bar(const canvas *page, int left, int top, int height, hblock_range range)
{
    for (int y = 0; y < height; y++)
        for (int x = 0; x < BAR; x++)
            *pixel_at(page, left + x, top + y) =
                colour_of(height - 1 - y, (hblock_range){0, height - 1});
    for (int mark = 0; mark < 3; mark++)
        draw_number(page, left + BAR + GAP, top + mark * (height - LINE) / 2,
                    range.most * (1 - mark / 2.0) + range.least * (mark / 2.0), range);
}

static void draw_values(const canvas *page, int top, const frame *shown, const side sides[2])
{
    const hblock_output_array *array = shown->image->arrays;
    for (int x = 0; x < sides[0].pixels; x++) {
        const int64_t column = sides[0].stride * sample_under(&sides[0], x, array->on_cells);
        for (int y = 0; y < sides[1].pixels; y++)
            *pixel_at(page, GAP + x, top + sides[1].pixels - 1 - y) =
                colour_of(value_at(array, column + sides[1].stride *
                                                       sample_under(&sides[1], y, array->on_cells)),
                          shown->range);
    }
}

static void describe_sides(const side sides[2], char text[], size_t size)
{
    double ends[2][2];
    for (int s = 0; s < 2; s++) {
        const double first = position_of(&sides[s], 0), last = first + length_of(&sides[s]);
        ends[s][0] = sides[s].is_reversed ? -last : first;
        ends[s][1] = sides[s].is_reversed ? -first : last;
    }
    snprintf(text, size, "%c across: %.5g to %.5g; %c up: %.5g to %.5g", "xyz"[sides[0].world],
             ends[0][0] + 0, ends[0][1] + 0, "xyz"[sides[1].world], ends[1][0] + 0, ends[1][1] + 0);
}

hblock_status write_frame(const frame *shown, const char *path, hblock_error *error)
{
    side sides[2];
    choose_sides(shown, sides);
    char extents[128];
    describe_sides(sides, extents, sizeof extents);
    const int top = 3 * GAP + 2 * LINE, height = (int)fmax(sides[1].pixels, 4 * LINE),
              bar = 2 * GAP + sides[0].pixels;
    /* The frames of a film must have one size, and an even one. */
    canvas page = {NULL, ((int)fmax(bar + BAR + GAP + LABEL, 76 * ADVANCE) + 1) / 2 * 2,
                   (top + height + 2 * GAP + LINE + 1) / 2 * 2};
    const size_t bytes = (size_t)page.width * (size_t)page.height * sizeof(colour);
    if (!(page.pixels = malloc(bytes)))
        return fail(error, HBLOCK_ERROR_MEMORY, "out of memory");
    memset(page.pixels, UINT8_MAX, bytes);
    draw_text(&page, GAP, GAP, shown->title);
    draw_text(&page, GAP, 2 * GAP + LINE, shown->time);
    draw_values(&page, top, shown, sides);
    draw_bar(&page, bar, top, height, shown->range);
    draw_text(&page, GAP, top + height + GAP, extents);
    png_image file = {.version = PNG_IMAGE_VERSION,
                      (png_uint_32)page.width,
                      (png_uint_32)page.height,
                      PNG_FORMAT_RGB};
    const bool is_written = png_image_write_to_file(&file, path, false, page.pixels, 0, NULL);
    free(page.pixels);
    return is_written ? HBLOCK_OK
                      : fail(error, HBLOCK_ERROR_FILE, "%s: cannot write the picture: %s", path,
                             file.message);
}
