/* netCDF files that list their cells one after the other. The plain rules would show such a list,
 * beside its levels, as an image. */
#include "catalog/dialect.h"
#include "catalog/plain/cf.h"
#include "catalog/words.h"

#include <string.h>

/* Both names are those of dimensions or variables. */
static const struct {
    const char *first, *second, *layout;
} by_names[] = {{"nCells", "nVertLevels", "MPAS"},  {"nCells", "nEdges", "MPAS"},
                {"clon", "clat", "ICON"},           {"ncells", "height", "ICON"},
                {"ncells", "depth", "ICON"},        {"node", "nele", "FVCOM"},
                {"nod2", "time", "FESOM"},          {"ncol", "lev", "CAM-SE or E3SM"},
                {"num_nodes", "num_elem", "Exodus"}};

static const struct {
    const char *attribute, *value, *layout;
} by_attribute[] = {{"cf_role", "mesh_topology", "UGRID"},
                    {"CDI_grid_type", "unstructured", "ICON or CDO"},
                    {"grid_type", "unstructured", "ICON or CDO"}};

static char letter_of(const node *scale)
{
    const char stated = cf_axis(scale);
    return (char)(stated || !scale ? stated : axis_of_label(scale->name));
}

/* A file that was remapped may keep its marks. */
static bool has_plane(const node *root)
{
    for (size_t i = 0; i < root->children.count; i++) {
        const node *own = root->children.items[i];
        char letters[MAX_AXES] = "";
        for (int d = 0; own->scales && d < own->axis_count && d < MAX_DATASET_AXES; d++)
            letters[d] = letter_of(own->scales[d]);
        if (memchr(letters, 'x', sizeof letters) && memchr(letters, 'y', sizeof letters))
            return true;
    }
    return false;
}

/* CF gives each cell of such a list three or more corners. */
static bool lists_polygons(const node *root, const node *variable)
{
    const node *bounds = node_child(root, cf_text(variable, "bounds"));
    return variable->axis_count == 1 && bounds && bounds->axis_count == 2 && bounds->shape[1] > 2 &&
           bounds->shape[0] == variable->shape[0] && cf_axis(variable) == 'x';
}

static bool is_netcdf(const node *variable)
{
    return variable &&
           (variable->scales || cf_is_bare_dimension(variable) || *cf_text(variable, "CLASS"));
}

static const char *layout_of(const node *root)
{
    for (size_t k = 0; k < COUNT_OF(by_names); k++)
        if (is_netcdf(node_child(root, by_names[k].first)) && node_child(root, by_names[k].second))
            return by_names[k].layout;
    for (size_t i = 0; i < root->children.count; i++) {
        const node *own = root->children.items[i];
        for (size_t k = 0; k < COUNT_OF(by_attribute); k++)
            if (strcmp(cf_text(own, by_attribute[k].attribute), by_attribute[k].value) == 0)
                return by_attribute[k].layout;
        if (lists_polygons(root, own))
            return "CF";
    }
    return NULL;
}

static bool is_cubed_sphere(const node *root)
{
    const node *faces = node_child(root, "nf");
    return faces && faces->shape[0] == 6 && node_child(root, "Xdim");
}

static bool recognises(const node *root)
{
    return is_cubed_sphere(root) || (layout_of(root) && !has_plane(root));
}

static hblock_status interpret(builder *b)
{
    const node *root = b->file->root;
    return FAIL(
        b->error, HBLOCK_ERROR_FORMAT,
        "it holds %s, which HaloBlock does not read. Remap it to longitudes and latitudes first",
        is_cubed_sphere(root) ? "the six faces of a cubed sphere (GEOS)"
                              : text_of(b, "an unstructured mesh (%s)", layout_of(root)));
}

const dialect unstructured_dialect = {"An unstructured mesh", .recognises = recognises,
                                      .interpret = interpret};
