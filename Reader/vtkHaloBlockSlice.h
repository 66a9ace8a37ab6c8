/**
 * @class vtkHaloBlockSlice
 * @brief A plane through a reader's fields, as an image.
 */
#ifndef vtkHaloBlockSlice_h
#define vtkHaloBlockSlice_h

#include "vtkHaloBlockFilter.h"

class VTKHALOBLOCKREADER_EXPORT vtkHaloBlockSlice : public vtkHaloBlockFilter
{
public:
    static vtkHaloBlockSlice *New();
    vtkTypeMacro(vtkHaloBlockSlice, vtkHaloBlockFilter);

    void SetOrigin(double x, double y, double z)
    {
        SetNumbers("Origin", {x, y, z});
    }
    void SetNormal(double x, double y, double z)
    {
        SetNumbers("Normal", {x, y, z});
    }
    /** The most samples along a side. 0 is the mesh's own, up to 2048. */
    void SetResolution(int samples)
    {
        SetNumbers("Resolution", {static_cast<double>(samples)});
    }

protected:
    vtkHaloBlockSlice();
};

#endif
