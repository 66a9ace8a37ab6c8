#include "store/xdmf/xdmf_tree.h"

#include "base/ascii.h"

const char *xdmf_text(const node *element, const char *name)
{
    const hblock_attribute *found = node_attribute(element, name);
    return found && found->type == HBLOCK_TEXT && found->count ? *(const char *const *)found->values
                                                               : "";
}

const char *xdmf_type(const node *element, const char *name, const char *absent)
{
    const char *own = xdmf_text(element, name), *plain = xdmf_text(element, "Type");
    return *own ? own : *plain ? plain : absent;
}

bool xdmf_is(const node *element, const char *kind)
{
    return is_alike(xdmf_text(element, XDMF_ELEMENT), kind);
}

const node *xdmf_child(const node *element, const char *kind, size_t number)
{
    for (size_t i = 0; element && i < element->children.count; i++)
        if (xdmf_is(element->children.items[i], kind) && number-- == 0)
            return element->children.items[i];
    return NULL;
}

bool xdmf_is_structured(const char *topology_type)
{
    if (!starts_alike(topology_type, "2D", 2) && !starts_alike(topology_type, "3D", 2))
        return false;
    const char *kind = topology_type + 2;
    return is_alike(kind, "CoRectMesh") || is_alike(kind, "RectMesh") || is_alike(kind, "SMesh");
}

bool xdmf_refers_to_file(const node *element, heavy_reference *reference)
{
    const char *dataset = xdmf_text(element, XDMF_DATASET);
    const hblock_attribute *file = node_attribute(element, XDMF_FILE);
    *reference = (heavy_reference){file ? file->values : "", *dataset ? dataset : NULL, false};
    for (const node *above = element; *reference->path && above; above = above->parent)
        reference->is_list |= xdmf_is(above, "Geometry") || xdmf_is(above, "Time");
    return *reference->path;
}
