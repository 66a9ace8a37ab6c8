"""Makes the changes that a guard asks for, on shallow copies."""
from typing import Any, List

from vtkmodules.vtkCommonCore import vtkCharArray
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet, vtkPolyData, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import (vtkAppendFilter, vtkAppendPolyData, vtkStaticCleanPolyData,
                                       vtkThreshold, vtkThresholdPoints)
from vtkmodules.vtkFiltersParallelDIY2 import vtkGhostCellsGenerator, vtkRedistributeDataSetFilter
from vtkmodules.vtkParallelCore import vtkCommunicator, vtkMultiProcessController

from ._vtk_arrays import MARKS, UINT8, share_buffer, wrap
from ._vtk_blocks import KINDS, set_geometry
from .inputs import data_sets, leaves_of


def _empty_like(data: Any) -> Any:
    made = data.NewInstance()
    made.GetFieldData().ShallowCopy(data.GetFieldData())
    return made


def _appended(blocks: List[Any]) -> Any:
    append = vtkAppendFilter()
    append.SetMergePoints(len(blocks) > 1)
    for block in blocks:
        if block.GetNumberOfCells():
            append.AddInputData(block)
    if not append.GetNumberOfInputConnections(0):
        return vtkUnstructuredGrid()
    append.Update()
    return append.GetOutput()


def _set_marks(block: Any, on_cells: int, marks: int) -> None:
    block.GetAttributes(on_cells).AddArray(
        share_buffer(MARKS.encode(), UINT8, 1, marks, block.GetNumberOfElements(on_cells)))


def _rename(attributes: Any, old: str, new: str) -> None:
    array = attributes.GetArray(old)
    if array is not None:
        attributes.RemoveArray(old)
        array.SetName(new)
        attributes.AddArray(array)


def _without(block: Any, doomed: int) -> Any:
    """VTK removes the cells that are marked, so the real marks wait under another name."""
    copy = block.NewInstance()
    copy.DeepCopy(block)
    _rename(copy.GetCellData(), MARKS, "HaloBlockMarks")
    _set_marks(copy, 1, doomed)
    if copy.IsA("vtkPolyData"):
        copy.RemoveGhostCells()
    else:
        kept = vtkThreshold()
        kept.SetInputData(copy)
        kept.SetInputArrayToProcess(0, 0, 0, copy.FIELD_ASSOCIATION_CELLS, MARKS)
        kept.SetUpperThreshold(0)
        kept.Update()
        copy = kept.GetOutput()
    _rename(copy.GetCellData(), "HaloBlockMarks", MARKS)
    return copy


def _thinned(block: Any) -> Any:
    kept = vtkThresholdPoints()
    kept.SetInputData(block)
    kept.SetInputArrayToProcess(0, 0, 0, block.FIELD_ASSOCIATION_POINTS, MARKS)
    kept.SetLowerThreshold(1)
    kept.SetUpperThreshold(1)
    kept.Update()
    kept.GetOutput().GetPointData().RemoveArray(MARKS)
    return kept.GetOutput()


def _crop(grid: Any, extent: List[int]) -> None:
    """VTK's own crop loses the cell data of a flat grid, unless that is an image."""
    before, cells = grid.GetExtent(), grid.GetCellData().NewInstance()
    cells.ShallowCopy(grid.GetCellData())
    grid.Crop(extent)
    if grid.IsA("vtkImageData") or all(before[low] < before[low + 1] for low in (0, 2, 4)):
        return
    grid.GetCellData().CopyAllocate(cells, grid.GetNumberOfCells())
    grid.GetCellData().CopyStructuredData(cells, *(
        [max(end - 1, ends[i - 1]) if i % 2 else end for i, end in enumerate(ends)]
        for ends in (before, grid.GetExtent())))


def _changed_block(block: Any, change: Any) -> Any:
    if change.is_emptied:
        return _empty_like(block)
    if change.is_unstructured:
        return _appended([block])
    copy = _without(block, change.doomed) if change.doomed else block.NewInstance()
    if not change.doomed:
        copy.ShallowCopy(block)
    for on_cells, marks in enumerate(change.marks):
        if marks:
            _set_marks(copy, on_cells, marks)
        elif change.is_unmarked:
            copy.GetAttributes(on_cells).RemoveArray(MARKS)
    if change.is_cropped:
        _crop(copy, change.extent[:])
    return _thinned(copy) if change.is_thinned else copy


def _grid_of(given: Any) -> Any:
    grid = KINDS[given.shape[0].kind]()
    set_geometry(given.shape[0], grid)
    for array in given.arrays[:given.shape[0].array_count]:
        grid.GetAttributes(int(array.on_cells)).AddArray(wrap(array))
    return grid


def changed(data: Any, changes: Any) -> Any:
    if changes.is_emptied:
        return _empty_like(data)
    if changes.grid.shape:
        return _grid_of(changes.grid)
    each = iter(changes.blocks[:sum(bool(b.GetNumberOfPoints()) for b in data_sets(data))])

    def change(leaf: Any) -> Any:
        if not leaf.IsA("vtkDataSet"):
            return leaf
        if leaf.GetNumberOfPoints():
            return _changed_block(leaf, next(each))
        if changes.unstructures_empty:
            return vtkUnstructuredGrid()
        return leaf if leaf is data and not changes.strips_empty else _empty_like(leaf)

    if not data.IsA("vtkCompositeDataSet"):
        return change(data)
    made = _empty_like(data)
    made.CopyStructure(data)
    for at in leaves_of(data):
        made.SetDataSet(at, change(at.GetCurrentDataObject()))
    return made


def with_ghosts(data: Any) -> Any:
    """Collective."""
    generator = vtkGhostCellsGenerator()
    generator.SetInputDataObject(data)
    generator.SetBuildIfRequired(False)
    generator.SetNumberOfGhostLayers(1)
    generator.Update()
    return generator.GetOutputDataObject(0)


def spread(data: Any) -> Any:
    """Collective."""
    dealer = vtkRedistributeDataSetFilter()
    dealer.SetInputDataObject(data)
    dealer.SetGenerateGlobalCellIds(False)
    dealer.Update()
    return merged(dealer.GetOutputDataObject(0))


def merged(data: Any) -> Any:
    if not data.IsA("vtkPartitionedDataSet"):
        return data
    made = _empty_like(data)
    made.SetPartition(0, _appended(data_sets(data)))
    return made


def as_multiblock(data: Any) -> Any:
    if not data.IsA("vtkPartitionedDataSet"):
        return data
    made = vtkMultiBlockDataSet()
    for number, block in enumerate(data_sets(data)):
        made.SetBlock(number, block)
    return made


def sent_to_last(data: Any) -> Any:
    """Collective. The last packs its own too, since that changes the order of arrays."""
    controller, packed, tag = vtkMultiProcessController.GetGlobalController(), vtkCharArray(), 4821
    vtkCommunicator.MarshalDataObject(data, packed)
    last = controller.GetNumberOfProcesses() - 1
    if controller.GetLocalProcessId() < last:
        controller.Send(packed, last, tag)
        return data
    made = vtkMultiBlockDataSet()
    for rank in range(last, -1, -1):
        if rank < last:
            controller.Receive(packed, rank, tag)
        made.SetBlock(rank, vtkCommunicator.UnMarshalDataObject(packed))
    return made


def _welded(data: Any) -> Any:
    append, weld = vtkAppendPolyData(), vtkStaticCleanPolyData()
    for part in data_sets(data):
        append.AddInputData(part)
    weld.SetInputConnection(append.GetOutputPort())
    weld.SetTolerance(1e-7)  # Two ranks may differ in a float's last digit.
    weld.ConvertPolysToLinesOff()
    weld.ConvertLinesToPointsOff()
    weld.Update()
    return weld.GetOutput()


def gathered_surface(data: Any, is_spread: bool) -> Any:
    controller = vtkMultiProcessController.GetGlobalController()
    parts = sent_to_last(as_multiblock(data)) if is_spread else data
    is_last = controller.GetLocalProcessId() == controller.GetNumberOfProcesses() - 1
    surface = _welded(parts) if is_last or not is_spread else vtkPolyData()
    if data.IsA("vtkPartitionedDataSet"):
        made = _empty_like(data)
        made.SetPartition(0, surface)
        return made
    surface.GetFieldData().ShallowCopy(data.GetFieldData())
    return surface


def is_surface(data: Any) -> bool:
    parts = data_sets(data) if data.IsA("vtkPartitionedDataSet") else [data]
    return all(part.IsA("vtkPolyData") for part in parts)


def copy_marks(original: Any, result: Any) -> None:
    sources, targets = data_sets(original), data_sets(result)
    for source, target in zip(sources, targets if len(sources) == len(targets) else ()):
        for on_cells in 0, 1:
            marks = source.GetAttributes(on_cells).GetArray(MARKS)
            target.GetAttributes(on_cells).RemoveArray(MARKS)
            if marks is not None and (marks.GetNumberOfTuples()
                                      == target.GetNumberOfElements(on_cells)):
                target.GetAttributes(on_cells).AddArray(marks)
