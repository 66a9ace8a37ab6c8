#include "HaloBlockInput.h"

#include "HaloBlockRanges.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPoints.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <cstring>

namespace haloblock
{

static hblock_type TypeOf(vtkDataArray *array)
{
    for (int type = 0; type < HBLOCK_FLOAT64; type++)
        if (NewArray(static_cast<hblock_type>(type))->GetDataType() == array->GetDataType())
            return static_cast<hblock_type>(type);
    return HBLOCK_FLOAT64;
}

void *InputBlocks::ValuesOf(vtkDataArray *array, hblock_type type)
{
    const vtkSmartPointer<vtkDataArray> plain = NewArray(type);
    if (array->GetDataType() == plain->GetDataType() && array->HasStandardMemoryLayout())
        return array->GetVoidPointer(0);
    plain->DeepCopy(array);
    Copies.push_back(plain);
    return plain->GetVoidPointer(0);
}

void InputBlocks::Add(vtkDataSet *data)
{
    hblock_output_block shape = {};
    const auto doubles = [this](vtkDataArray *array) {
        return OnlyMarks ? nullptr : static_cast<double *>(ValuesOf(array, HBLOCK_FLOAT64));
    };
    if (auto *image = vtkImageData::SafeDownCast(data)) {
        image->GetExtent(shape.extent);
        image->GetOrigin(shape.origin);
        image->GetSpacing(shape.spacing);
        std::copy_n(image->GetDirectionMatrix()->GetData(), 9, shape.direction);
    } else if (auto *rectilinear = vtkRectilinearGrid::SafeDownCast(data)) {
        shape.kind = HBLOCK_OUTPUT_RECTILINEAR;
        rectilinear->GetExtent(shape.extent);
        shape.coordinates[0] = doubles(rectilinear->GetXCoordinates());
        shape.coordinates[1] = doubles(rectilinear->GetYCoordinates());
        shape.coordinates[2] = doubles(rectilinear->GetZCoordinates());
    } else if (auto *curved = vtkStructuredGrid::SafeDownCast(data)) {
        shape.kind = HBLOCK_OUTPUT_CURVED;
        curved->GetExtent(shape.extent);
        shape.positions = doubles(curved->GetPoints()->GetData());
    } else {
        shape.kind = HBLOCK_OUTPUT_UNSTRUCTURED;
        shape.points[0] = data->GetNumberOfPoints();
        shape.points[1] = data->GetNumberOfCells();
        if (auto *points = vtkPointSet::SafeDownCast(data))
            shape.positions = doubles(points->GetPoints()->GetData());
    }
    Arrays.emplace_back();
    for (const bool onCells : {false, true})
        for (int i = 0; i < data->GetAttributes(onCells)->GetNumberOfArrays(); i++) {
            vtkDataArray *array = data->GetAttributes(onCells)->GetArray(i);
            if (array && array->GetName() && *array->GetName() &&
                (!OnlyMarks ||
                 std::strcmp(array->GetName(), vtkDataSetAttributes::GhostArrayName()) == 0))
                Arrays.back().push_back({array->GetName(), onCells, TypeOf(array),
                                         array->GetNumberOfComponents(), nullptr, HBLOCK_ROLE_NONE,
                                         array->GetNumberOfTuples(),
                                         ValuesOf(array, TypeOf(array))});
        }
    shape.array_count = static_cast<int>(Arrays.back().size());
    Shapes.push_back(shape);
    Blocks.push_back({&Shapes.back(), Arrays.back().data()});
}

hblock_input InputBlocks::Input(const hblock_error &failure) const
{
    return {Blocks.data(), static_cast<int64_t>(Blocks.size()), {}, nullptr, 0, &failure};
}

InputBlocks::InputBlocks(vtkDataObject *input, bool onlyMarks) : OnlyMarks(onlyMarks)
{
    for (vtkDataSet *data : vtkCompositeDataSet::GetDataSets(input))
        if (data->GetNumberOfPoints() > 0)
            Add(data);
}

} // namespace haloblock
