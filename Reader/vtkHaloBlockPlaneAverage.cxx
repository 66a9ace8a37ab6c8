#include "vtkHaloBlockPlaneAverage.h"

#include "HaloBlockArrays.h"
#include "HaloBlockBlocks.h"
#include "HaloBlockRanges.h"
#include "HaloBlockRanks.h"
#include "HaloBlockSpreadGrid.h"

#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

#include <algorithm>
#include <cmath>

using haloblock::SpreadGrid;
using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{

/** Cells have one plane fewer than points; the row that is left over is NaN. */
double *AddColumn(vtkTable *table, const std::string &name, int components, int64_t rows)
{
    vtkNew<vtkDoubleArray> column;
    column->SetName(name.c_str());
    column->SetNumberOfComponents(components);
    column->SetNumberOfTuples(rows);
    column->Fill(NAN);
    table->AddColumn(column);
    return column->GetPointer(0);
}

void AddPositions(vtkTable *table, const char *name, const std::vector<double> &points,
                  bool ofCells, int64_t rows)
{
    double *column = AddColumn(table, name, 1, rows);
    for (size_t i = 0, next = ofCells && points.size() > 1; i + next < points.size(); i++)
        column[i] = (points[i] + points[i + next]) / 2;
}

void AddStatistics(vtkTable *table, const SpreadGrid::Array &array, const hblock_plane *planes,
                   int64_t count)
{
    static const std::pair<const char *, double hblock_plane::*> statistics[] = {
        {"_mean", &hblock_plane::mean},
        {"_sum", &hblock_plane::sum},
        {"_min", &hblock_plane::min},
        {"_max", &hblock_plane::max},
        {"_std", &hblock_plane::deviation}};
    std::string name = array.Name;
    while (table->GetColumnByName((name + "_mean").c_str())) // The points have such an array too.
        name.insert(0, "cell_");
    for (const auto &statistic : statistics) {
        double *column =
            AddColumn(table, name + statistic.first, array.Components, table->GetNumberOfRows());
        for (int64_t i = 0; i < count * array.Components; i++)
            column[i] = planes[i].*statistic.second;
    }
}

hblock_status AddBlocks(hblock_profile *profile, const SpreadGrid &grid,
                        const SpreadGrid::Array &array, int axis, hblock_error *error)
{
    for (const SpreadGrid::Block &block : grid.Blocks) {
        vtkSmartPointer<vtkDataArray> values =
            block.Data->GetAttributes(array.OnCells)->GetArray(array.Name.c_str());
        const hblock_box box = array.OnCells ? block.Cells : block.Points;
        if (!values || values->GetNumberOfComponents() != array.Components ||
            values->GetNumberOfTuples() != hblock_box_volume(box))
            return haloblock::Fail(error, HBLOCK_ERROR_MISMATCH,
                                   "a block lacks the array " + array.Name);
        const vtkSmartPointer<vtkDataArray> plain = haloblock::NewArray(array.Type);
        if (values->GetDataType() != plain->GetDataType() || !values->HasStandardMemoryLayout()) {
            plain->DeepCopy(values);
            values = plain;
        }
        const std::vector<uint8_t> skipped = grid.SkippedSamples(block, array.OnCells);
        hblock_profile_add(profile, values->GetVoidPointer(0), box,
                           grid.CountedBox(block, array.OnCells, axis),
                           skipped.empty() ? nullptr : skipped.data());
    }
    return HBLOCK_OK;
}

hblock_status AddArray(vtkTable *table, const hblock_comm *comm, const SpreadGrid &grid,
                       const SpreadGrid::Array &array, int axis, hblock_error *error)
{
    hblock_profile_spec spec = {{}, axis, array.Type, array.Components, {}, array.OnCells};
    for (int a = 0; a < 3; a++) {
        spec.size[a] = (array.OnCells ? grid.Cells : grid.Points).hi[a];
        spec.coordinates[a] = grid.Positions[a].data();
    }
    hblock_profile *profile = nullptr;
    hblock_status status = hblock_profile_create(&spec, &profile, error);
    if (status == HBLOCK_OK)
        status = AddBlocks(profile, grid, array, axis, error);
    status = hblock_comm_agree(comm, status, error);
    const hblock_plane *planes = nullptr;
    if (status == HBLOCK_OK)
        status = hblock_profile_finish(profile, comm, &planes, error);
    if (status == HBLOCK_OK)
        AddStatistics(table, array, planes, spec.size[axis]);
    hblock_profile_destroy(&profile);
    return status;
}

hblock_status FillTable(vtkTable *table, const hblock_comm *comm, vtkDataObject *input, int axis,
                        hblock_error *error)
{
    SpreadGrid grid;
    hblock_status status = grid.Survey(comm, input, error);
    if (status != HBLOCK_OK || hblock_box_volume(grid.Points) == 0)
        return status;
    const auto cellArrays = std::count_if(grid.Arrays.begin(), grid.Arrays.end(),
                                          [](const SpreadGrid::Array &one) { return one.OnCells; });
    const bool onlyCells = cellArrays > 0 && grid.Arrays.front().OnCells;
    const int64_t rows = (onlyCells ? grid.Cells : grid.Points).hi[axis];
    AddPositions(table, "position", grid.Positions[axis], onlyCells, rows);
    if (cellArrays > 0 && !onlyCells)
        AddPositions(table, "cell_position", grid.Positions[axis], true, rows);
    for (const SpreadGrid::Array &array : grid.Arrays)
        if (status == HBLOCK_OK)
            status = AddArray(table, comm, grid, array, axis, error);
    return status;
}

} // namespace

vtkStandardNewMacro(vtkHaloBlockPlaneAverage);

void vtkHaloBlockPlaneAverage::PrintSelf(ostream &os, vtkIndent indent)
{
    Superclass::PrintSelf(os, indent);
    os << indent << "Axis: " << Axis << "\n";
}

int vtkHaloBlockPlaneAverage::FillInputPortInformation(int, vtkInformation *port)
{
    port->Remove(INPUT_REQUIRED_DATA_TYPE());
    for (const char *type :
         {"vtkImageData", "vtkRectilinearGrid", "vtkStructuredGrid", "vtkCompositeDataSet"})
        port->Append(INPUT_REQUIRED_DATA_TYPE(), type);
    return 1;
}

// A table has no extent. With its input's, the pipeline would take it for a grid.
int vtkHaloBlockPlaneAverage::RequestInformation(vtkInformation *, vtkInformationVector **,
                                                 vtkInformationVector *outputs)
{
    outputs->GetInformationObject(0)->Remove(Pipeline::WHOLE_EXTENT());
    return 1;
}

int vtkHaloBlockPlaneAverage::RequestData(vtkInformation *, vtkInformationVector **inputs,
                                          vtkInformationVector *outputs)
{
    vtkInformation *port = outputs->GetInformationObject(0);
    const haloblock::Ranks ranks(port->Get(Pipeline::UPDATE_PIECE_NUMBER()),
                                 port->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()), true);
    hblock_error error = ranks.Error;
    vtkNew<vtkTable> table;
    const bool failed =
        error.status != HBLOCK_OK ||
        FillTable(table, ranks.Comm, vtkDataObject::GetData(inputs[0]), Axis, &error) != HBLOCK_OK;
    if (hblock_comm_rank(ranks.Comm) > 0)
        return 1;
    if (failed)
        vtkErrorMacro(<< error.message);
    else
        vtkTable::GetData(port)->ShallowCopy(table);
    return 1;
}
