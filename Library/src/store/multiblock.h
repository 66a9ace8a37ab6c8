/* The names in an H5MultiBlock file, for its reader and writer. docs/writing.md has the layout. */
#ifndef HBLOCK_STORE_MULTIBLOCK_H
#define HBLOCK_STORE_MULTIBLOCK_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define TIME_ATTRIBUTE "TIME"
#define ORIGIN_ATTRIBUTE "__Origin__"
#define SPACING_ATTRIBUTE "__Spacing__"
#define BLOCK_DIMS_ATTRIBUTE "__BlockDims__"
#define COORDINATES_ATTRIBUTE(axis) \
    ((const char *[]){"__X_Coordinates__", "__Y_Coordinates__", "__Z_Coordinates__"}[axis])

/* The rest is our own, and H5Block's readers pass over it. */
#define CENTERING_ATTRIBUTE "__Centering__"
#define FLAT_AXES_ATTRIBUTE "__FlatAxes__"
#define DIRECTION_ATTRIBUTE "__Direction__"
#define COMPONENTS_ATTRIBUTE "__Components__"
#define POSITIONS_ATTRIBUTE "__Positions__"
#define FACES_ATTRIBUTE "__Faces__"
#define LATITUDE_ATTRIBUTE "__Latitude__"
#define POINTS_ATTRIBUTE "__Points__"
#define TRAITS_ATTRIBUTE "__Traits__"
#define SYSTEM_AXES_ATTRIBUTE "__SystemAxes__"
/* Among the traits: those of hblock_system and of vector_basis, in their order. */
#define SYSTEM_TRAIT(kind) ((const char *[]){"", "", "cylindrical", "spherical", "globe"}[kind])
#define BASIS_TRAIT(basis) \
    ((const char *[]){"", "vector", "eastward", "gridward", "cartesian", "novector"}[basis])
#define PACKED_ATTRIBUTE "__Packed__" /* The values are still as CF's attributes describe them. */
#define TIME_UNITS_ATTRIBUTE "time_units"
#define CALENDAR_ATTRIBUTE "time_calendar"
#define UNFINISHED_STEP ".Unfinished"
#define POINTS_GROUP "Points"                /* A number follows. */
#define CELL_MARKS_NAME "vtkGhostType_cells" /* Those of the points have VTK's own name. */
#define LOCAL_GROUP "Local"
#define VERSION_ATTRIBUTE "FormatVersion"
#define FORMAT_VERSION 1
#define LOCAL_VALUES_GROUP "Values"
#define LOCAL_ARRAYS_GROUP "Arrays"
#define OFFSETS_ATTRIBUTE "Offsets"
#define SHAPES_ATTRIBUTE "Shapes"

/* A step is named <prefix>#<number>. */
static inline bool multiblock_step_number(const char *name, int64_t *number)
{
    const char *mark = strrchr(name, '#');
    if (!mark)
        return false;
    char *end;
    errno = 0;
    *number = strtoll(mark + 1, &end, 10);
    return end != mark + 1 && *end == '\0' && errno == 0;
}

#endif
