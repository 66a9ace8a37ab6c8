// VTK's data sets as the library's blocks.
#ifndef HaloBlockInput_h
#define HaloBlockInput_h

#include "front/haloblock_front.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <deque>
#include <vector>

class vtkDataObject;
class vtkDataSet;
class vtkFieldData;

namespace haloblock
{

class InputBlocks
{
public:
    /** With `onlyMarks`, the blocks have no positions and no other array. */
    explicit InputBlocks(vtkDataObject *input, bool onlyMarks = false);
    hblock_input Input(const hblock_error &failure);

private:
    void Add(vtkDataSet *data);
    void AddFieldData(vtkFieldData *data);
    const char *const *ComponentNames(vtkDataArray *array);
    void *ValuesOf(vtkDataArray *array, hblock_type type);

    bool OnlyMarks;
    std::vector<hblock_input_block> Blocks;
    std::deque<hblock_output_block> Shapes;
    std::deque<std::vector<hblock_output_array>> Arrays;
    std::vector<hblock_attribute> FieldData;
    std::vector<const char *> LeftOut;
    std::deque<std::vector<const char *>> Texts;
    std::vector<vtkSmartPointer<vtkDataArray>> Copies;
};

} // namespace haloblock

#endif
