#include "HaloBlockBlocks.h"

#include "HaloBlockArrays.h"
#include "HaloBlockRanges.h"

#include <vtkCellArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <algorithm>
#include <cstring>

namespace haloblock
{

vtkSmartPointer<vtkDataObject> NewOutput(hblock_output_kind kind)
{
    if (kind == HBLOCK_OUTPUT_PARTITIONS)
        return vtkSmartPointer<vtkPartitionedDataSet>::New();
    if (kind == HBLOCK_OUTPUT_RECTILINEAR)
        return vtkSmartPointer<vtkRectilinearGrid>::New();
    if (kind == HBLOCK_OUTPUT_UNSTRUCTURED)
        return vtkSmartPointer<vtkPolyData>::New();
    if (kind == HBLOCK_OUTPUT_CURVED)
        return vtkSmartPointer<vtkStructuredGrid>::New();
    return vtkSmartPointer<vtkImageData>::New();
}

static void SetGeometry(const hblock_output_block &block, vtkDataObject *output)
{
    int extent[6]; // VTK's setters do not take a const array.
    std::copy_n(block.extent, 6, extent);
    if (auto *rectilinear = vtkRectilinearGrid::SafeDownCast(output)) {
        const auto positions = [&block](int axis) {
            return ShareBuffer(nullptr, HBLOCK_FLOAT64, 1, block.coordinates[axis],
                               block.points[axis]);
        };
        rectilinear->SetExtent(extent);
        rectilinear->SetXCoordinates(positions(0));
        rectilinear->SetYCoordinates(positions(1));
        rectilinear->SetZCoordinates(positions(2));
        return;
    }
    if (auto *curved = vtkStructuredGrid::SafeDownCast(output)) {
        vtkNew<vtkPoints> points;
        points->SetData(ShareBuffer("Points", HBLOCK_FLOAT64, 3, block.positions,
                                    block.points[0] * block.points[1] * block.points[2]));
        curved->SetExtent(extent);
        curved->SetPoints(points);
        return;
    }
    auto *image = vtkImageData::SafeDownCast(output);
    image->SetExtent(extent);
    image->SetOrigin(block.origin);
    image->SetSpacing(block.spacing);
    image->SetDirectionMatrix(block.direction);
}

static vtkSmartPointer<vtkDataArray> Wrap(const hblock_output_array &array)
{
    vtkSmartPointer<vtkDataArray> values =
        ShareBuffer(array.name, array.type, array.components, array.values, array.samples);
    for (int c = 0; array.component_names && c < array.components; c++)
        values->SetComponentName(c, array.component_names[c]);
    return values;
}

void OutputArrays::Add(const hblock_output_array &array, const ByBuffer &before,
                       vtkDataObject *output)
{
    const auto known = before.find(array.values);
    const bool isIntact =
        known != before.end() && known->second.Array->GetMTime() == known->second.Made;
    const vtkSmartPointer<vtkDataArray> values = isIntact ? known->second.Array : Wrap(array);
    if (array.values)
        Arrays[array.values] = {values, values->GetMTime()};
    vtkDataSetAttributes *data =
        output->GetAttributes(array.on_cells ? vtkDataObject::CELL : vtkDataObject::POINT);
    data->AddArray(values);
    if (array.role == HBLOCK_ROLE_SCALARS)
        data->SetActiveScalars(array.name);
    if (array.role == HBLOCK_ROLE_NORMALS)
        data->SetActiveNormals(array.name);
    if (array.role == HBLOCK_ROLE_VECTORS)
        data->SetActiveVectors(array.name);
}

static void PrepareRanges(vtkFieldData *data, int threads)
{
    for (int i = 0; i < data->GetNumberOfArrays(); i++) {
        auto &ranges = dynamic_cast<KnownRanges &>(*data->GetArray(i));
        ranges.Threads = threads;
        ranges.Marks = data->GetArray(vtkDataSetAttributes::GhostArrayName());
    }
}

void OutputArrays::ReleaseFields()
{
    for (auto held = Arrays.begin(); held != Arrays.end();) {
        const char *name = held->second.Array->GetName();
        const bool isMarks = name && std::strcmp(name, vtkDataSetAttributes::GhostArrayName()) == 0;
        held = isMarks ? std::next(held) : Arrays.erase(held);
    }
}

static void Finish(const hblock_output &result, vtkDataObject *output)
{
    AddAttributes(output->GetFieldData(), result.field_data);
    // Empty ranks record these too, or they alone would execute again for the next filter.
    output->GetInformation()->Set(vtkDataObject::DATA_NUMBER_OF_GHOST_LEVELS(),
                                  result.ghost_levels);
    if (result.has_time)
        output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), result.time);
}

void OutputArrays::Fill(const hblock_filter_output &result, vtkDataObject *output)
{
    const hblock_output_block &shape = *result.shape;
    if (auto *surface = vtkPolyData::SafeDownCast(output)) {
        vtkNew<vtkPoints> points;
        vtkNew<vtkCellArray> triangles;
        points->SetData(ShareBuffer("Points", HBLOCK_FLOAT32, 3, result.points, shape.points[0]));
        if (shape.points[1] > 0)
            triangles->SetData(
                3, ShareBuffer(nullptr, HBLOCK_INT32, 1, result.corners, 3 * shape.points[1]));
        surface->SetPoints(points);
        surface->SetPolys(triangles);
    } else {
        SetGeometry(shape, output);
    }
    for (int i = 0; i < shape.array_count; i++)
        Add(result.arrays[i], {}, output);
    Finish(result.output, output);
}

void OutputArrays::Fill(const hblock_reader *reader, vtkDataObject *output)
{
    ByBuffer before;
    before.swap(Arrays);
    const hblock_output &result = *hblock_reader_output(reader);
    auto *partitions = vtkPartitionedDataSet::SafeDownCast(output);
    for (int64_t b = 0; b < result.block_count; b++) {
        const hblock_output_block &block = *hblock_reader_block(reader, b);
        vtkSmartPointer<vtkDataObject> data = output;
        if (partitions)
            data = NewOutput(block.kind);
        SetGeometry(block, data);
        for (int i = 0; i < block.array_count; i++)
            Add(*hblock_reader_array(reader, b, i), before, data);
        PrepareRanges(data->GetAttributes(vtkDataObject::POINT), result.threads);
        PrepareRanges(data->GetAttributes(vtkDataObject::CELL), result.threads);
        if (partitions)
            partitions->SetPartition(static_cast<unsigned>(b), data);
    }
    Finish(result, output);
}

} // namespace haloblock
