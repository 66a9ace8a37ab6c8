#include "HaloBlockSpreadGrid.h"

#include "HaloBlockArrays.h"
#include "HaloBlockBlocks.h"
#include "HaloBlockRanges.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiProcessController.h>
#include <vtkMultiProcessStream.h>
#include <vtkRectilinearGrid.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>

namespace haloblock
{

using Marks = vtkDataSetAttributes;

static std::vector<double> Reduced(vtkMultiProcessController *ranks, std::vector<double> values,
                                   int operation)
{
    const std::vector<double> own = values;
    if (ranks)
        ranks->AllReduce(own.data(), values.data(), static_cast<vtkIdType>(own.size()), operation);
    return values;
}

static const uint8_t *MarksOf(vtkDataSet *data, bool onCells)
{
    auto *marks = vtkUnsignedCharArray::SafeDownCast(
        data->GetAttributes(onCells)->GetArray(Marks::GhostArrayName()));
    return marks ? marks->GetPointer(0) : nullptr;
}

hblock_status SpreadGrid::Collect(vtkDataObject *input, hblock_error *error)
{
    for (vtkDataSet *data : vtkCompositeDataSet::GetDataSets(input)) {
        if (data->GetNumberOfPoints() == 0)
            continue;
        auto *image = vtkImageData::SafeDownCast(data);
        auto *rectilinear = vtkRectilinearGrid::SafeDownCast(data);
        if (!image && !rectilinear)
            return Fail(error, HBLOCK_ERROR_ARGUMENT,
                        std::string("a ") + data->GetClassName() + " has no planes to average");
        const int *e = image ? image->GetExtent() : rectilinear->GetExtent();
        Blocks.push_back({data, {{e[0], e[2], e[4]}, {e[1] + 1, e[3] + 1, e[5] + 1}}, {}});
    }
    return HBLOCK_OK;
}

void SpreadGrid::Measure(vtkMultiProcessController *ranks)
{
    std::vector<double> ends(6, -HUGE_VAL); // The lower ones negated, so that one maximum serves.
    for (const Block &block : Blocks)
        for (size_t a = 0; a < 3; a++) {
            ends[a] = std::max(ends[a], static_cast<double>(-block.Points.lo[a]));
            ends[3 + a] = std::max(ends[3 + a], static_cast<double>(block.Points.hi[a]));
        }
    ends = Reduced(ranks, ends, vtkCommunicator::MAX_OP);
    for (size_t a = 0; a < 3 && std::isfinite(ends[a]); a++) {
        Points.hi[a] = static_cast<int64_t>(ends[a] + ends[3 + a]);
        const int64_t hasDepth = Points.hi[a] > 1;
        Cells.hi[a] = Points.hi[a] - hasDepth;
        for (Block &block : Blocks) {
            block.Cells.lo[a] = block.Points.lo[a] += static_cast<int64_t>(ends[a]);
            block.Cells.hi[a] = (block.Points.hi[a] += static_cast<int64_t>(ends[a])) - hasDepth;
        }
    }
    // A block that is only a face of the whole has no sample that its neighbour lacks.
    const auto isFace = [](const Block &block) { return hblock_box_volume(block.Cells) == 0; };
    Blocks.erase(std::remove_if(Blocks.begin(), Blocks.end(), isFace), Blocks.end());
}

bool SpreadGrid::HasOverlaps(vtkMultiProcessController *ranks) const
{
    int64_t owned = 0;
    for (const Block &block : Blocks) {
        const uint8_t *marks = MarksOf(block.Data, true);
        const int64_t count = hblock_box_volume(block.Cells);
        owned += count - std::count_if(marks, marks ? marks + count : nullptr,
                                       [](uint8_t mark) { return mark & Marks::DUPLICATECELL; });
    }
    return Reduced(ranks, {static_cast<double>(owned)}, vtkCommunicator::SUM_OP)[0] >
           static_cast<double>(hblock_box_volume(Cells));
}

// An image's positions are measured along its own axis, however that is turned.
static double PositionOf(vtkDataSet *data, int axis, int64_t index)
{
    if (auto *grid = vtkRectilinearGrid::SafeDownCast(data)) {
        vtkDataArray *lists[] = {grid->GetXCoordinates(), grid->GetYCoordinates(),
                                 grid->GetZCoordinates()};
        return lists[axis]->GetComponent(index, 0);
    }
    auto *image = vtkImageData::SafeDownCast(data);
    double position =
        image->GetSpacing()[axis] *
        static_cast<double>(image->GetExtent()[2 * static_cast<size_t>(axis)] + index);
    for (int a = 0; a < 3; a++)
        position += image->GetOrigin()[a] * image->GetDirectionMatrix()->GetElement(a, axis);
    return position;
}

void SpreadGrid::Locate(vtkMultiProcessController *ranks)
{
    for (int a = 0; a < 3; a++) {
        std::vector<double> known(Points.hi[a], -HUGE_VAL);
        for (const Block &block : Blocks)
            for (int64_t i = block.Points.lo[a]; i < block.Points.hi[a]; i++)
                known[i] = PositionOf(block.Data, a, i - block.Points.lo[a]);
        Positions[a] = Reduced(ranks, known, vtkCommunicator::MAX_OP);
    }
}

static hblock_type TypeOf(vtkDataArray *array)
{
    for (int type = 0; type < HBLOCK_FLOAT64; type++)
        if (NewArray(static_cast<hblock_type>(type))->GetDataType() == array->GetDataType())
            return static_cast<hblock_type>(type);
    return HBLOCK_FLOAT64;
}

// Empty ranks may have no arrays, so the first rank with a block lists them for all.
void SpreadGrid::ListArrays(vtkMultiProcessController *ranks)
{
    const int rank = ranks ? ranks->GetLocalProcessId() : 0;
    const double lister = Reduced(ranks, {Blocks.empty() ? INFINITY : static_cast<double>(rank)},
                                  vtkCommunicator::MIN_OP)[0];
    vtkMultiProcessStream list;
    for (int onCells = 0; lister == rank && onCells < 2; onCells++) {
        vtkDataSetAttributes *data = Blocks.front().Data->GetAttributes(onCells);
        for (int i = 0; i < data->GetNumberOfArrays(); i++) {
            vtkDataArray *array = data->GetArray(i);
            const std::string name = array && array->GetName() ? array->GetName() : "";
            if (!name.empty() && name != Marks::GhostArrayName())
                list << name << onCells << static_cast<int>(TypeOf(array))
                     << array->GetNumberOfComponents();
        }
    }
    if (ranks && std::isfinite(lister))
        ranks->Broadcast(list, static_cast<int>(lister));
    while (!list.Empty()) {
        std::string name;
        int onCells = 0, type = 0, components = 0;
        list >> name >> onCells >> type >> components;
        Arrays.push_back({name, onCells != 0, static_cast<hblock_type>(type), components});
    }
}

hblock_status SpreadGrid::Survey(const hblock_comm *comm, vtkDataObject *input, hblock_error *error)
{
    const hblock_status status = hblock_comm_agree(comm, Collect(input, error), error);
    if (status != HBLOCK_OK)
        return status;
    vtkMultiProcessController *ranks =
        comm ? vtkMultiProcessController::GetGlobalController() : nullptr;
    Measure(ranks);
    if (HasOverlaps(ranks))
        return Fail(error, HBLOCK_ERROR_ARGUMENT,
                    "the blocks are not parts of one grid: their extents overlap in cells that are "
                    "not marked as ghosts");
    Locate(ranks);
    ListArrays(ranks);
    return HBLOCK_OK;
}

hblock_box SpreadGrid::CountedBox(const Block &block, bool onCells) const
{
    hblock_box counted = block.Cells;
    for (int a = 0; !onCells && a < 3; a++)
        if (counted.hi[a] == Cells.hi[a])
            counted.hi[a] = Points.hi[a];
    return counted;
}

std::vector<uint8_t> SpreadGrid::SkippedSamples(const Block &block, bool onCells) const
{
    const uint8_t *cellMarks = MarksOf(block.Data, true), *ownMarks = MarksOf(block.Data, onCells);
    if (!cellMarks && !ownMarks)
        return {};
    const hblock_box &box = onCells ? block.Cells : block.Points, &cells = block.Cells;
    const uint8_t hidden = onCells ? uint8_t{Marks::HIDDENCELL} : uint8_t{Marks::HIDDENPOINT};
    const auto cellAt = [&cells](int a, int64_t i) {
        return std::min(i, cells.hi[a] - 1) - cells.lo[a];
    };
    std::vector<uint8_t> skipped(hblock_box_volume(box));
    size_t sample = 0;
    for (int64_t z = box.lo[2]; z < box.hi[2]; z++)
        for (int64_t y = box.lo[1]; y < box.hi[1]; y++) {
            const int64_t row = (cellAt(2, z) * (cells.hi[1] - cells.lo[1]) + cellAt(1, y)) *
                                (cells.hi[0] - cells.lo[0]);
            for (int64_t x = box.lo[0]; x < box.hi[0]; x++, sample++)
                skipped[sample] =
                    (cellMarks && cellMarks[row + cellAt(0, x)] & Marks::DUPLICATECELL) ||
                    (ownMarks && ownMarks[sample] & hidden);
        }
    return skipped;
}

} // namespace haloblock
