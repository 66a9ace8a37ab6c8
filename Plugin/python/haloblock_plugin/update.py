"""What the reader and its filters tell VTK's pipeline, and what they learn from it."""
from typing import Any, Callable, Sequence

from vtkmodules.vtkCommonCore import vtkLogger
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from ._library import Progress, ReadOptions, Update, decoded, python_texts
from ._vtk_blocks import KINDS
from .messages import report


def provide_output(port: Any, kind: int) -> None:
    wanted, present = KINDS[kind](), vtkDataObject.GetData(port)
    if present is None or present.GetDataObjectType() != wanted.GetDataObjectType():
        port.Set(vtkDataObject.DATA_OBJECT(), wanted)


def announce(port: Any, whole_extent: Sequence[int], placed: Any, times: Sequence[float]) -> None:
    """`whole_extent` may be empty. `placed` has an origin, a spacing and a direction."""
    port.Set(vtkAlgorithm.CAN_HANDLE_PIECE_REQUEST(), 1)
    for key in Pipeline.WHOLE_EXTENT(), Pipeline.UPDATE_EXTENT():
        port.Remove(key)
        if whole_extent:
            port.Set(key, whole_extent, 6)
    port.Set(vtkDataObject.ORIGIN(), placed.origin[:], 3)
    port.Set(vtkDataObject.SPACING(), placed.spacing[:], 3)
    port.Set(vtkDataObject.DIRECTION(), placed.direction[:], 9)
    port.Remove(Pipeline.TIME_STEPS())
    port.Remove(Pipeline.TIME_RANGE())
    if times:
        port.Set(Pipeline.TIME_STEPS(), times, len(times))
        port.Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)


def update_of(port: Any, show_progress: Callable[[float], None]) -> Any:
    """It asks for no smaller extent: only C++ can make the pipeline forget one afterwards."""
    return Update(port.Get(Pipeline.UPDATE_PIECE_NUMBER()),
                  port.Get(Pipeline.UPDATE_NUMBER_OF_PIECES()),
                  port.Get(Pipeline.UPDATE_NUMBER_OF_GHOST_LEVELS()),
                  port.Has(Pipeline.UPDATE_TIME_STEP()), port.Get(Pipeline.UPDATE_TIME_STEP()),
                  ReadOptions(False, Progress(lambda done, _: show_progress(done))))


def report_result(source: Any, result: Any, outcome: Any, rank: int) -> None:
    for cost in python_texts(result.costs):
        vtkLogger.Log(vtkLogger.VERBOSITY_1, __file__, 0, cost)
    for warning in python_texts(result.warnings):
        report(source, "Warning", warning)
    if outcome.status and not result.fails_again and (rank == 0
                                                      or source.HasObserver("ErrorEvent")):
        report(source, "Error", decoded(outcome.message))
