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
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>
#include <numeric>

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

// The ghosts beyond a periodic mesh are marked as refined too.
static hblock_box WithoutOuterGhosts(const SpreadGrid::Block &block)
{
    const uint8_t *marks = MarksOf(block.Data, true),
                  outer = Marks::DUPLICATECELL | Marks::REFINEDCELL;
    const auto isOuter = [outer](uint8_t mark) { return (mark & outer) == outer; };
    const int64_t count = block.Data->GetNumberOfCells();
    int64_t first = marks ? std::find_if_not(marks, marks + count, isOuter) - marks : count,
            last = count - 1;
    hblock_box inside = block.Points;
    if (first == count)
        return inside;
    while (isOuter(marks[last]))
        last--;
    for (int a = 0; a < 3; a++) {
        const int64_t cells = std::max<int64_t>(block.Points.hi[a] - block.Points.lo[a] - 1, 1);
        inside.lo[a] += first % cells;
        inside.hi[a] -= cells - 1 - last % cells;
        first /= cells;
        last /= cells;
    }
    return inside;
}

hblock_status SpreadGrid::Collect(vtkDataObject *input, hblock_error *error)
{
    vtkDataArray *period = input ? input->GetFieldData()->GetArray("HaloBlockPeriod") : nullptr;
    for (int a = 0; period && period->GetNumberOfTuples() == 3 && a < 3; a++)
        Period[a] = static_cast<int64_t>(period->GetComponent(a, 0));
    for (vtkDataSet *data : vtkCompositeDataSet::GetDataSets(input)) {
        if (data->GetNumberOfPoints() == 0)
            continue;
        auto *image = vtkImageData::SafeDownCast(data);
        auto *rectilinear = vtkRectilinearGrid::SafeDownCast(data);
        auto *curved = vtkStructuredGrid::SafeDownCast(data);
        if (!image && !rectilinear && !curved)
            return Fail(error, HBLOCK_ERROR_ARGUMENT,
                        std::string("a ") + data->GetClassName() + " has no planes to average");
        const int *e = image         ? image->GetExtent()
                       : rectilinear ? rectilinear->GetExtent()
                                     : curved->GetExtent();
        Blocks.push_back({data, {{e[0], e[2], e[4]}, {e[1] + 1, e[3] + 1, e[5] + 1}}, {}});
    }
    return HBLOCK_OK;
}

void SpreadGrid::Measure(vtkMultiProcessController *ranks)
{
    std::vector<double> ends(6, -HUGE_VAL); // The lower ones negated, so that one maximum serves.
    for (const Block &block : Blocks) {
        const hblock_box inside = WithoutOuterGhosts(block);
        for (size_t a = 0; a < 3; a++) {
            ends[a] = std::max(ends[a], static_cast<double>(-inside.lo[a]));
            ends[3 + a] = std::max(ends[3 + a], static_cast<double>(inside.hi[a]));
        }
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

// The least and the greatest position in a plane. Only on a curved grid do they differ.
static std::pair<double, double> PositionsOf(const SpreadGrid::Block &block, int axis,
                                             int64_t index)
{
    auto *curved = vtkStructuredGrid::SafeDownCast(block.Data);
    if (!curved)
        return {PositionOf(block.Data, axis, index), PositionOf(block.Data, axis, index)};
    const auto width = [&block](int a) { return block.Points.hi[a % 3] - block.Points.lo[a % 3]; };
    const int64_t strides[] = {1, width(0), width(0) * width(1)};
    std::pair<double, double> ends(HUGE_VAL, -HUGE_VAL);
    for (int64_t i = 0; i < width(axis + 1) * width(axis + 2); i++) {
        const vtkIdType point = index * strides[axis] +
                                i % width(axis + 1) * strides[(axis + 1) % 3] +
                                i / width(axis + 1) * strides[(axis + 2) % 3];
        const double position = curved->GetPoint(point)[axis];
        if (curved->IsPointVisible(point))
            ends = {std::min(ends.first, position), std::max(ends.second, position)};
    }
    return ends;
}

// Where the planes are not flat, their indices stand in. Blocks of several levels make them so too.
bool SpreadGrid::Locate(vtkMultiProcessController *ranks)
{
    bool agrees = true;
    for (int a = 0; a < 3; a++) {
        const int64_t count = Points.hi[a];
        std::vector<double> ends(
            2 * count + 1, -HUGE_VAL); // The least negated, the greatest, and whether it is curved.
        for (const Block &block : Blocks) {
            ends.back() = std::max<double>(ends.back(), block.Data->IsA("vtkStructuredGrid"));
            for (int64_t i = std::max<int64_t>(block.Points.lo[a], 0);
                 i < std::min(block.Points.hi[a], count); i++) {
                const auto own = PositionsOf(block, a, i - block.Points.lo[a]);
                ends[i] = std::max(ends[i], -own.first);
                ends[count + i] = std::max(ends[count + i], own.second);
            }
        }
        ends = Reduced(ranks, ends, vtkCommunicator::MAX_OP);
        Positions[a].assign(ends.begin() + count, ends.end() - 1);
        const double tolerance = count > 1
                                     ? 1e-3 * std::abs(Positions[a].back() - Positions[a].front()) /
                                           static_cast<double>(count)
                                     : HUGE_VAL;
        bool isFlat = true;
        for (int64_t i = 0; i < count; i++)
            isFlat &= !(ends[i] + ends[count + i] > tolerance);
        if (!isFlat)
            std::iota(Positions[a].begin(), Positions[a].end(), 0);
        agrees &= isFlat || ends.back() > 0;
    }
    return agrees;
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
    if (HasOverlaps(ranks) || !Locate(ranks))
        return Fail(
            error, HBLOCK_ERROR_ARGUMENT,
            "the blocks are not parts of one grid: they differ in their spacing, or their extents "
            "overlap in cells that are not marked as ghosts. For a refined mesh, choose a Level");
    ListArrays(ranks);
    return HBLOCK_OK;
}

// On an uneven axis the two ends weigh half each, so there both count.
bool SpreadGrid::RepeatsFirstPlane(int axis) const
{
    const std::vector<double> &at = Positions[axis];
    bool repeats = Period[axis] == Cells.hi[axis] && at.size() > 1;
    for (size_t i = 2; repeats && i < at.size(); i++)
        repeats = std::abs((at[i] - at[i - 1]) / (at[1] - at[0]) - 1) < 1e-9;
    return repeats;
}

hblock_box SpreadGrid::CountedBox(const Block &block, bool onCells, int normal) const
{
    hblock_box counted = block.Cells;
    for (int a = 0; a < 3; a++) {
        counted.lo[a] = std::max<int64_t>(counted.lo[a], 0);
        if (counted.hi[a] >= Cells.hi[a])
            counted.hi[a] =
                onCells || (a != normal && RepeatsFirstPlane(a)) ? Cells.hi[a] : Points.hi[a];
    }
    return counted;
}

std::vector<uint8_t> SpreadGrid::SkippedSamples(const Block &block, bool onCells) const
{
    const uint8_t *cellMarks = MarksOf(block.Data, true), *ownMarks = MarksOf(block.Data, onCells);
    if (!cellMarks && !ownMarks)
        return {};
    const hblock_box &box = onCells ? block.Cells : block.Points, &cells = block.Cells;
    const uint8_t hidden = onCells ? uint8_t{Marks::HIDDENCELL} : uint8_t{Marks::HIDDENPOINT};
    const auto cellAt = [&cells, this](int a, int64_t i) {
        return std::min({i, cells.hi[a] - 1, Cells.hi[a] - 1}) - cells.lo[a];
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
