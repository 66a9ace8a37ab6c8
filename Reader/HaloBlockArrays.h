// The library's values as VTK arrays.
#ifndef HaloBlockArrays_h
#define HaloBlockArrays_h

#include "haloblock.h"

#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkSmartPointer.h>

#include <string>

namespace haloblock
{

vtkSmartPointer<vtkDataArray> NewArray(hblock_type type);
/** Shares a library buffer, with no copy. A null buffer gives an empty array. */
vtkSmartPointer<vtkDataArray> ShareBuffer(const char *name, hblock_type type, int components,
                                          void *buffer, vtkIdType tuples);
/** The array that vtkDataSet::GenerateGhostArray would make; null if memory runs out. */
vtkSmartPointer<vtkDataArray> MarkGhosts(const hblock_box &all, const hblock_box &owned);
/** A name that is taken gets `prefixIfTaken` before it. */
void AddAttributes(vtkFieldData *data, const hblock_attributes &attributes,
                   const std::string &prefix, const std::string &prefixIfTaken);

} // namespace haloblock

#endif
