#include "vtkHaloBlockContour.h"

#include "front/haloblock_front.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkHaloBlockContour);

vtkHaloBlockContour::vtkHaloBlockContour() : vtkHaloBlockFilter(HBLOCK_CONTOUR)
{
}
