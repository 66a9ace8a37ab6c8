// A reader's output as VTK data sets.
#ifndef HaloBlockBlocks_h
#define HaloBlockBlocks_h

#include "haloblock.h"

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <string>

namespace haloblock
{

vtkSmartPointer<vtkDataObject> NewOutput(hblock_output_kind kind);
/** Wraps what the reader last read. The output must be empty, and of the reader's kind. */
void FillOutput(const hblock_reader *reader, vtkDataObject *output);
/** Sets the error, and returns its status. */
hblock_status Fail(hblock_error *error, hblock_status status, const std::string &message);

} // namespace haloblock

#endif
