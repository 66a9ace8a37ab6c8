/**
 * @class vtkHaloBlockProjection
 * @brief The integral, mean, minimum or maximum of a reader's fields along an axis.
 */
#ifndef vtkHaloBlockProjection_h
#define vtkHaloBlockProjection_h

#include "vtkHaloBlockFilter.h"

class VTKHALOBLOCKREADER_EXPORT vtkHaloBlockProjection : public vtkHaloBlockFilter
{
public:
    static vtkHaloBlockProjection *New();
    vtkTypeMacro(vtkHaloBlockProjection, vtkHaloBlockFilter);

    /** 0, 1 or 2, for x, y or z. */
    void SetAxis(int axis)
    {
        SetNumbers("Axis", {static_cast<double>(axis)});
    }
    /** 0 is the integral, 1 the mean, 2 the minimum and 3 the maximum. */
    void SetMethod(int method)
    {
        SetNumbers("Method", {static_cast<double>(method)});
    }

protected:
    vtkHaloBlockProjection();
};

#endif
