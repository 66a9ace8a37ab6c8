// The library's values as VTK arrays.
#ifndef HaloBlockArrays_h
#define HaloBlockArrays_h

#include "front/haloblock_front.h"

#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkSmartPointer.h>

namespace haloblock
{

/** Shares a library buffer, with no copy. A null buffer gives an empty array. */
vtkSmartPointer<vtkDataArray> ShareBuffer(const char *name, hblock_type type, int components,
                                          void *buffer, vtkIdType tuples);
/** Adds a copy of each attribute. */
void AddAttributes(vtkFieldData *data, const hblock_attributes &attributes);

} // namespace haloblock

#endif
