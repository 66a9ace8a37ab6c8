#include "HaloBlockBlocks.h"

#include "HaloBlockArrays.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkLogger.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>

#include <cinttypes>
#include <cstdio>

namespace haloblock
{

hblock_status Fail(hblock_error *error, hblock_status status, const std::string &message)
{
    std::snprintf(error->message, sizeof error->message, "%s", message.c_str());
    return error->status = status;
}

template <typename Visit> static void ForEachArray(const LoadedPiece &loaded, Visit visit)
{
    const hblock_piece_request &request = loaded.Request;
    hblock_array_info info;
    for (int i = 0; i < request.array_count; i++)
        if (hblock_file_array(loaded.File, request.arrays[i], request.selection.step, &info))
            visit(request.arrays[i], info);
}

vtkSmartPointer<vtkDataObject> NewOutput(const hblock_mesh &mesh, bool isCyclic)
{
    if (isCyclic)
        return vtkSmartPointer<vtkPartitionedDataSet>::New();
    if (mesh.uneven)
        return vtkSmartPointer<vtkRectilinearGrid>::New();
    return vtkSmartPointer<vtkImageData>::New();
}

static vtkSmartPointer<vtkDoubleArray> Coordinates(const LoadedPiece &loaded,
                                                   const hblock_box &points, int axis)
{
    auto positions = vtkSmartPointer<vtkDoubleArray>::New();
    const int64_t count = points.hi[axis] - points.lo[axis];
    positions->SetNumberOfValues(count);
    if (count > 0)
        hblock_file_coordinates(loaded.File, &loaded.Request.selection, axis, points.lo[axis],
                                count, positions->GetPointer(0), nullptr);
    return positions;
}

static void SetGeometry(const LoadedPiece &loaded, const hblock_box &points, vtkDataSet *output)
{
    const hblock_mesh &mesh = loaded.Mesh;
    int extent[6] = {0, -1, 0, -1, 0, -1};
    for (size_t a = 0; a < 3 && hblock_box_volume(points) > 0; a++) {
        extent[2 * a] = static_cast<int>(mesh.first_index[a] + points.lo[a]);
        extent[2 * a + 1] = static_cast<int>(mesh.first_index[a] + points.hi[a] - 1);
    }
    if (auto *grid = vtkRectilinearGrid::SafeDownCast(output)) {
        grid->SetExtent(extent);
        grid->SetXCoordinates(Coordinates(loaded, points, 0));
        grid->SetYCoordinates(Coordinates(loaded, points, 1));
        grid->SetZCoordinates(Coordinates(loaded, points, 2));
        return;
    }
    auto *image = vtkImageData::SafeDownCast(output);
    image->SetExtent(extent);
    image->SetOrigin(mesh.origin);
    image->SetSpacing(mesh.spacing);
    image->SetDirectionMatrix(mesh.direction);
}

static hblock_status FillBlock(const LoadedPiece &loaded, int64_t block, vtkDataSet *output,
                               hblock_error *error)
{
    hblock_piece_block boxes = {};
    hblock_piece_boxes(loaded.Piece, block, &boxes);
    SetGeometry(loaded, boxes.points, output);
    ForEachArray(loaded, [&](int index, const hblock_array_info &info) {
        vtkDataSetAttributes *data =
            output->GetAttributes(info.on_cells ? vtkDataObject::CELL : vtkDataObject::POINT);
        data->AddArray(ShareBuffer(info.name, info.type, info.components,
                                   hblock_piece_values(loaded.Piece, index, block),
                                   hblock_box_volume(info.on_cells ? boxes.cells : boxes.points)));
        for (int c = 0; info.component_names && c < info.components; c++)
            data->GetArray(info.name)->SetComponentName(c, info.component_names[c]);
        if (info.components == 1 && !data->GetScalars())
            data->SetActiveScalars(info.name);
        if (info.components == 3 && !data->GetVectors())
            data->SetActiveVectors(info.name);
    });
    if (hblock_box_volume(boxes.cells) == hblock_box_volume(boxes.owned_cells))
        return HBLOCK_OK;
    // The shared plane is not marked: that would put seams in volume renderings.
    const auto pointMarks = MarkGhosts(boxes.points, boxes.owned_points);
    const auto cellMarks = MarkGhosts(boxes.cells, boxes.owned_cells);
    if (!pointMarks || !cellMarks)
        return Fail(error, HBLOCK_ERROR_MEMORY, "out of memory for the ghost arrays");
    output->GetPointData()->AddArray(pointMarks);
    output->GetCellData()->AddArray(cellMarks);
    return HBLOCK_OK;
}

hblock_status FillOutput(const LoadedPiece &loaded, vtkDataObject *output, hblock_error *error)
{
    auto *partitions = vtkPartitionedDataSet::SafeDownCast(output);
    if (!partitions)
        return FillBlock(loaded, 0, vtkDataSet::SafeDownCast(output), error);
    hblock_status status = HBLOCK_OK;
    for (int64_t i = 0; status == HBLOCK_OK && i < hblock_piece_block_count(loaded.Piece); i++) {
        const vtkSmartPointer<vtkDataObject> block = NewOutput(loaded.Mesh, false);
        status = FillBlock(loaded, i, vtkDataSet::SafeDownCast(block), error);
        partitions->SetPartition(static_cast<unsigned>(i), block);
    }
    return status;
}

void LogCosts(const LoadedPiece &loaded)
{
    static const char *const paths[] = {"no", "direct", "library"};
    ForEachArray(loaded, [&](int index, const hblock_array_info &info) {
        const hblock_cost cost = hblock_piece_cost(loaded.Piece, index);
        vtkVLogF(vtkLogger::VERBOSITY_1,
                 "HaloBlock %s: read %.4f s, decode %.4f s, exchange %.4f s; %" PRId64
                 " bytes, %" PRId64 " chunks decoded; %s path (%s)",
                 info.name, cost.read_seconds, cost.decode_seconds, cost.exchange_seconds,
                 cost.bytes_read, cost.chunks_decoded, paths[cost.path], cost.reason);
    });
}

void FillFieldData(const LoadedPiece &loaded, vtkFieldData *data)
{
    hblock_step_info step;
    hblock_file_step(loaded.File, loaded.Request.selection.step, &step);
    AddAttributes(data, step.attributes, "", "step/");
    AddAttributes(data, step.file_attributes, "", "file/");
    ForEachArray(loaded, [&](int, const hblock_array_info &info) {
        AddAttributes(data, info.attributes, std::string(info.name) + "/", "array/");
    });
    vtkNew<vtkStringArray> notes;
    notes->SetName("HaloBlockNotes");
    hblock_note note;
    for (int i = 0; hblock_file_note(loaded.File, i, &note); i++)
        notes->InsertNextValue(note.text);
    if (notes->GetNumberOfValues() > 0)
        data->AddArray(notes);
}

} // namespace haloblock
