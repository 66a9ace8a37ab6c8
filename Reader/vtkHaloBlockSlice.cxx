#include "vtkHaloBlockSlice.h"

#include "front/haloblock_front.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkHaloBlockSlice);

vtkHaloBlockSlice::vtkHaloBlockSlice() : vtkHaloBlockFilter(HBLOCK_SLICE)
{
}
