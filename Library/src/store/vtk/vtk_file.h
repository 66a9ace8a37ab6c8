/* Legacy VTK files. They have no index, so each array's place follows from the sizes before it. */
#ifndef HBLOCK_STORE_VTK_VTK_FILE_H
#define HBLOCK_STORE_VTK_VTK_FILE_H

#include "store/grid_tree.h"
#include "store/text_cursor.h"
#include "store/tree.h"

typedef struct {
    text_cursor at;
    arena *memory;
    node *root;
    bool is_binary;
    int64_t array_count;
} vtk_file;

typedef struct {
    const char *name;
    const char *role; /* As GRID_ROLE. */
    int axis_count;
    int64_t shape[4];
    char type[40];
} vtk_array;

/* Adds the array that starts at the cursor to the group, and moves past it. If the group is NULL,
 * it only moves. */
void vtk_take_array(vtk_file *file, node *group, vtk_array array);
/* Adds the time that the title states, or that PLUTO lists beside the file. False without memory.
 */
bool vtk_find_time(vtk_file *file, const char *path, const char *title);

#endif
