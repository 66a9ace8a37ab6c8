// VTK's structured grids as the library's blocks.
#ifndef HaloBlockInput_h
#define HaloBlockInput_h

#include "front/haloblock_front.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <deque>
#include <vector>

class vtkDataObject;
class vtkDataSet;

namespace haloblock
{

class InputBlocks
{
public:
    explicit InputBlocks(vtkDataObject *input);

    std::vector<hblock_input_block> Blocks;
    hblock_error Error = {};

private:
    void Add(vtkDataSet *data);
    void *ValuesOf(vtkDataArray *array, hblock_type type);

    std::deque<hblock_output_block> Shapes;
    std::deque<std::vector<hblock_output_array>> Arrays;
    std::vector<vtkSmartPointer<vtkDataArray>> Copies;
};

} // namespace haloblock

#endif
