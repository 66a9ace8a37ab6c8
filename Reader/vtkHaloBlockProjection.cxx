#include "vtkHaloBlockProjection.h"

#include "front/haloblock_front.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkHaloBlockProjection);

vtkHaloBlockProjection::vtkHaloBlockProjection() : vtkHaloBlockFilter(HBLOCK_PROJECTION)
{
}
