/**
 * @class vtkHaloBlockContour
 * @brief Isosurfaces of one of a reader's fields, spread over the ranks.
 */
#ifndef vtkHaloBlockContour_h
#define vtkHaloBlockContour_h

#include "vtkHaloBlockFilter.h"

class VTKHALOBLOCKREADER_EXPORT vtkHaloBlockContour : public vtkHaloBlockFilter
{
public:
    static vtkHaloBlockContour *New();
    vtkTypeMacro(vtkHaloBlockContour, vtkHaloBlockFilter);

    void SetContourBy(const char *field)
    {
        PutText("ContourBy", field);
    }
    void AddIsosurface(double value)
    {
        SetNumbers("Isosurfaces", {value});
    }
    void RemoveAllIsosurfaces()
    {
        Clear("Isosurfaces");
    }
    void SetComputeNormals(bool on)
    {
        SetNumbers("ComputeNormals", {static_cast<double>(on)});
    }

    /** The fields that can be contoured. */
    vtkStringArray *GetScalarNames()
    {
        return Scalars();
    }
    /** That of the contoured field. Before an update, a few samples stand for it. */
    const double *GetValueRange() VTK_SIZEHINT(2)
    {
        return ValueRange();
    }

protected:
    vtkHaloBlockContour();
};

#endif
