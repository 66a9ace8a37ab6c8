// A reader's output as VTK data sets.
#ifndef HaloBlockBlocks_h
#define HaloBlockBlocks_h

#include "front/haloblock_front.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <map>

namespace haloblock
{

vtkSmartPointer<vtkDataObject> NewOutput(hblock_output_kind kind);
/** Wraps what a reader has read. A buffer that it gives again gets the same array, with its ranges.
 */
class OutputArrays
{
public:
    /** The output must be empty, and of the reader's kind. */
    void Fill(const hblock_reader *reader, vtkDataObject *output);
    void Fill(const hblock_filter_output &result, vtkDataObject *output);
    /** Keeps only the ghost marks, so that the next read can use the fields' memory. */
    void ReleaseFields();

private:
    struct Wrapped {
        vtkSmartPointer<vtkDataArray> Array;
        vtkMTimeType Made;
    };
    using ByBuffer = std::map<const void *, Wrapped>;

    void Add(const hblock_output_array &array, const ByBuffer &before, vtkDataObject *output);

    ByBuffer Arrays;
};

} // namespace haloblock

#endif
