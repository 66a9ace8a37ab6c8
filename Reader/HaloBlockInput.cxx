#include "HaloBlockInput.h"

#include "HaloBlockRanges.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPoints.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <cstring>

namespace haloblock
{

static hblock_type TypeOf(vtkDataArray *array)
{
    for (int type = 0; type < HBLOCK_FLOAT64; type++) {
        const vtkSmartPointer<vtkDataArray> ours = NewArray(static_cast<hblock_type>(type));
        if (ours->GetDataTypeMin() == array->GetDataTypeMin() &&
            ours->GetDataTypeMax() == array->GetDataTypeMax())
            return static_cast<hblock_type>(type);
    }
    return HBLOCK_FLOAT64;
}

const char *const *InputBlocks::ComponentNames(vtkDataArray *array)
{
    Texts.emplace_back();
    for (int c = 0; c < array->GetNumberOfComponents(); c++) {
        if (!array->GetComponentName(c))
            return nullptr;
        Texts.back().push_back(array->GetComponentName(c));
    }
    return Texts.back().data();
}

void InputBlocks::AddFieldData(vtkFieldData *data)
{
    for (int i = 0; i < data->GetNumberOfArrays(); i++) {
        vtkAbstractArray *array = data->GetAbstractArray(i);
        hblock_attribute added = {array->GetName(), HBLOCK_TEXT,
                                  static_cast<size_t>(array->GetNumberOfValues()), nullptr, 0};
        if (auto *texts = vtkStringArray::SafeDownCast(array)) {
            Texts.emplace_back();
            for (vtkIdType k = 0; k < texts->GetNumberOfValues(); k++)
                Texts.back().push_back(texts->GetValue(k).c_str());
            added.values = Texts.back().data();
        } else if (auto *numbers = vtkDataArray::SafeDownCast(array)) {
            added.type = TypeOf(numbers);
            added.values = ValuesOf(numbers, added.type);
        }
        if (added.name && added.values)
            FieldData.push_back(added);
    }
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
            const char *name = data->GetAttributes(onCells)->GetArrayName(i);
            if (!array && name && Blocks.empty())
                LeftOut.push_back(name);
            if (array && name && *name &&
                (!OnlyMarks || std::strcmp(name, vtkDataSetAttributes::GhostArrayName()) == 0))
                Arrays.back().push_back({name, onCells, TypeOf(array),
                                         array->GetNumberOfComponents(), ComponentNames(array),
                                         HBLOCK_ROLE_NONE, array->GetNumberOfTuples(),
                                         ValuesOf(array, TypeOf(array))});
        }
    shape.array_count = static_cast<int>(Arrays.back().size());
    Shapes.push_back(shape);
    Blocks.push_back({&Shapes.back(), Arrays.back().data()});
}

hblock_input InputBlocks::Input(const hblock_error &failure)
{
    return {Blocks.data(),
            static_cast<int64_t>(Blocks.size()),
            {FieldData.data(), FieldData.size()},
            &failure,
            {LeftOut.data(), LeftOut.size()}};
}

InputBlocks::InputBlocks(vtkDataObject *input, bool onlyMarks) : OnlyMarks(onlyMarks)
{
    for (vtkDataSet *data : vtkCompositeDataSet::GetDataSets(input))
        if (data->GetNumberOfPoints() > 0)
            Add(data);
    if (!onlyMarks)
        AddFieldData(input->GetFieldData());
}

} // namespace haloblock
