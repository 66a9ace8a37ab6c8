#include "HaloBlockChanges.h"

#include "HaloBlockArrays.h"
#include "HaloBlockBlocks.h"

#include <vtkAppendFilter.h>
#include <vtkAppendPolyData.h>
#include <vtkCellData.h>
#include <vtkCharArray.h>
#include <vtkCompositeDataIterator.h>
#include <vtkGhostCellsGenerator.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkMultiProcessController.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPolyData.h>
#include <vtkRedistributeDataSetFilter.h>
#include <vtkStaticCleanPolyData.h>
#include <vtkThreshold.h>
#include <vtkThresholdPoints.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>

namespace haloblock
{

static const char *const Marks = "vtkGhostType";

static Data EmptyLike(vtkDataObject *data)
{
    Data made = Data::Take(data->NewInstance());
    made->GetFieldData()->ShallowCopy(data->GetFieldData());
    return made;
}

static Data Appended(const std::vector<vtkDataSet *> &blocks)
{
    vtkNew<vtkAppendFilter> append;
    append->SetMergePoints(blocks.size() > 1);
    for (vtkDataSet *block : blocks)
        if (block->GetNumberOfCells() > 0)
            append->AddInputData(block);
    if (append->GetNumberOfInputConnections(0) == 0)
        return vtkSmartPointer<vtkUnstructuredGrid>::New();
    append->Update();
    return append->GetOutput();
}

static void SetMarks(vtkDataObject *block, int onCells, uint8_t *marks)
{
    block->GetAttributes(onCells)->AddArray(
        ShareBuffer(Marks, HBLOCK_UINT8, 1, marks, block->GetNumberOfElements(onCells)));
}

static void Rename(vtkDataSetAttributes *arrays, const char *old, const char *name)
{
    if (const vtkSmartPointer<vtkDataArray> array = arrays->GetArray(old)) {
        arrays->RemoveArray(old);
        array->SetName(name);
        arrays->AddArray(array);
    }
}

// VTK removes the cells that are marked, so the real marks wait under another name. A grid's own
// RemoveGhostCells leaves rubbish in its list of corners.
static Data Without(vtkDataObject *block, uint8_t *doomed)
{
    Data copy = EmptyLike(block);
    copy->DeepCopy(block);
    Rename(copy->GetAttributes(vtkDataObject::CELL), Marks, "HaloBlockMarks");
    SetMarks(copy, vtkDataObject::CELL, doomed);
    if (auto *surface = vtkPolyData::SafeDownCast(copy)) {
        surface->RemoveGhostCells();
    } else {
        vtkNew<vtkThreshold> kept;
        kept->SetInputData(copy);
        kept->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_CELLS, Marks);
        kept->SetUpperThreshold(0);
        kept->Update();
        copy = kept->GetOutput();
    }
    Rename(copy->GetAttributes(vtkDataObject::CELL), "HaloBlockMarks", Marks);
    return copy;
}

static Data Thinned(vtkDataObject *block)
{
    vtkNew<vtkThresholdPoints> kept;
    kept->SetInputData(block);
    kept->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, Marks);
    kept->SetLowerThreshold(1);
    kept->SetUpperThreshold(1);
    kept->Update();
    kept->GetOutput()->GetAttributes(vtkDataObject::POINT)->RemoveArray(Marks);
    return kept->GetOutput();
}

// VTK's own crop loses the cell data of a flat grid, unless that is an image.
static void Crop(vtkDataSet *grid, const int extent[6])
{
    int before[6], after[6];
    grid->GetInformation()->Get(vtkDataObject::DATA_EXTENT(), before);
    vtkNew<vtkCellData> cells;
    cells->ShallowCopy(grid->GetCellData());
    grid->Crop(extent);
    if (vtkImageData::SafeDownCast(grid) ||
        (before[0] < before[1] && before[2] < before[3] && before[4] < before[5]))
        return;
    grid->GetInformation()->Get(vtkDataObject::DATA_EXTENT(), after);
    for (int *ends : {before, after})
        for (int high = 1; high < 6; high += 2)
            ends[high] = std::max(ends[high] - 1, ends[high - 1]);
    grid->GetCellData()->CopyAllocate(cells, grid->GetNumberOfCells());
    grid->GetCellData()->CopyStructuredData(cells, before, after);
}

static Data ChangedBlock(vtkDataSet *block, const hblock_block_change &change)
{
    if (change.is_emptied)
        return EmptyLike(block);
    if (change.is_unstructured)
        return Appended({block});
    Data copy = change.doomed ? Without(block, change.doomed) : EmptyLike(block);
    if (!change.doomed)
        copy->ShallowCopy(block);
    for (const int onCells : {0, 1})
        if (change.marks[onCells])
            SetMarks(copy, onCells, change.marks[onCells]);
        else if (change.is_unmarked)
            copy->GetAttributes(onCells)->RemoveArray(Marks);
    if (change.is_cropped)
        Crop(vtkDataSet::SafeDownCast(copy), change.extent);
    return change.is_thinned ? Thinned(copy) : copy;
}

static Data GridOf(const hblock_input_block &given)
{
    Data grid = NewOutput(given.shape->kind);
    OutputArrays().Fill(hblock_filter_output{{}, given.shape, given.arrays, nullptr, nullptr},
                        grid);
    return grid;
}

Data Changed(vtkDataObject *data, const hblock_changes &changes)
{
    if (changes.is_emptied)
        return EmptyLike(data);
    if (changes.grid.shape)
        return GridOf(changes.grid);
    const hblock_block_change *next = changes.blocks;
    const auto change = [&](vtkDataObject *leaf) {
        auto *block = vtkDataSet::SafeDownCast(leaf);
        if (!block || block->GetNumberOfPoints() > 0)
            return block ? ChangedBlock(block, *next++) : Data(leaf);
        // An empty partition gets no marks, so it may not keep its other arrays either.
        return changes.unstructures_empty              ? Appended({})
               : leaf == data && !changes.strips_empty ? Data(leaf)
                                                       : EmptyLike(leaf);
    };
    auto *tree = vtkCompositeDataSet::SafeDownCast(data);
    if (!tree)
        return change(data);
    Data made = EmptyLike(tree);
    auto *copy = vtkCompositeDataSet::SafeDownCast(made);
    copy->CopyStructure(tree);
    const auto at = vtk::TakeSmartPointer(tree->NewIterator());
    for (at->InitTraversal(); !at->IsDoneWithTraversal(); at->GoToNextItem())
        copy->SetDataSet(at, change(at->GetCurrentDataObject()));
    return made;
}

Data WithGhosts(vtkDataObject *data, vtkMultiProcessController *controller)
{
    vtkNew<vtkGhostCellsGenerator> generator;
    generator->SetController(controller);
    generator->SetInputDataObject(data);
    generator->SetBuildIfRequired(false);
    generator->SetNumberOfGhostLayers(1);
    generator->Update();
    return generator->GetOutputDataObject(0);
}

Data Spread(vtkDataObject *data)
{
    vtkNew<vtkRedistributeDataSetFilter> dealer;
    dealer->SetInputDataObject(data);
    dealer->SetGenerateGlobalCellIds(false);
    dealer->Update();
    return Merged(dealer->GetOutputDataObject(0));
}

Data Merged(vtkDataObject *data)
{
    if (!vtkPartitionedDataSet::SafeDownCast(data))
        return data;
    Data made = EmptyLike(data);
    vtkPartitionedDataSet::SafeDownCast(made)->SetPartition(
        0, Appended(vtkCompositeDataSet::GetDataSets(data)));
    return made;
}

Data AsMultiblock(vtkDataObject *data)
{
    if (!vtkPartitionedDataSet::SafeDownCast(data))
        return data;
    vtkNew<vtkMultiBlockDataSet> made;
    for (vtkDataSet *block : vtkCompositeDataSet::GetDataSets(data))
        made->SetBlock(made->GetNumberOfBlocks(), block);
    return made.Get();
}

Data SentToLast(vtkDataObject *data, vtkMultiProcessController *controller)
{
    constexpr int tag = 4821;
    if (!controller)
        return data;
    // Packing changes the order of arrays, which all blocks must share. So the last packs its own.
    vtkNew<vtkCharArray> packed;
    vtkCommunicator::MarshalDataObject(data, packed);
    const int last = controller->GetNumberOfProcesses() - 1;
    if (controller->GetLocalProcessId() < last) {
        controller->Send(static_cast<vtkDataArray *>(packed), last, tag);
        return data;
    }
    vtkNew<vtkMultiBlockDataSet> made;
    for (int rank = last; rank >= 0; rank--) {
        if (rank < last)
            controller->Receive(static_cast<vtkDataArray *>(packed), rank, tag);
        made->SetBlock(rank, vtkCommunicator::UnMarshalDataObject(packed));
    }
    return made.Get();
}

static Data Welded(vtkDataObject *data)
{
    vtkNew<vtkAppendPolyData> append;
    for (vtkPolyData *part : vtkCompositeDataSet::GetDataSets<vtkPolyData>(data))
        append->AddInputData(part);
    vtkNew<vtkStaticCleanPolyData> weld;
    weld->SetInputConnection(append->GetOutputPort());
    weld->SetTolerance(1e-7); // Two ranks may differ in a float's last digit.
    weld->ConvertPolysToLinesOff();
    weld->ConvertLinesToPointsOff();
    weld->Update();
    return weld->GetOutput();
}

Data GatheredSurface(vtkDataObject *data, vtkMultiProcessController *controller)
{
    const Data parts = SentToLast(AsMultiblock(data), controller);
    const bool isLast =
        !controller || controller->GetLocalProcessId() == controller->GetNumberOfProcesses() - 1;
    Data surface = isLast ? Welded(parts) : Data(vtkSmartPointer<vtkPolyData>::New());
    Data made = EmptyLike(data);
    if (auto *partitions = vtkPartitionedDataSet::SafeDownCast(made)) {
        partitions->SetPartition(0, surface);
        return made;
    }
    surface->GetFieldData()->ShallowCopy(data->GetFieldData());
    return surface;
}

bool IsSurface(vtkDataObject *data)
{
    return vtkPolyData::SafeDownCast(data) ||
           (vtkPartitionedDataSet::SafeDownCast(data) &&
            vtkCompositeDataSet::GetDataSets<vtkPolyData>(data).size() ==
                vtkCompositeDataSet::GetDataSets(data).size());
}

void CopyMarks(vtkDataObject *from, vtkDataObject *to)
{
    const auto sources = vtkCompositeDataSet::GetDataSets(from),
               targets = vtkCompositeDataSet::GetDataSets(to);
    for (size_t i = 0; sources.size() == targets.size() && i < sources.size(); i++)
        for (const int onCells : {0, 1}) {
            vtkDataArray *marks = sources[i]->GetAttributes(onCells)->GetArray(Marks);
            targets[i]->GetAttributes(onCells)->RemoveArray(Marks);
            if (marks && marks->GetNumberOfTuples() == targets[i]->GetNumberOfElements(onCells))
                targets[i]->GetAttributes(onCells)->AddArray(marks);
        }
}

} // namespace haloblock
