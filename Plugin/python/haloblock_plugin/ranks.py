"""The ranks of ParaView's global controller."""
from typing import Any

from vtkmodules.vtkParallelCore import vtkMultiProcessController

from ._library import library
from ._ranks import Ranks


def are_several() -> bool:
    controller = vtkMultiProcessController.GetGlobalController()
    return bool(controller) and controller.GetNumberOfProcesses() > 1


def match(piece: int, pieces: int) -> bool:
    """Whether each rank has its own piece, so that an update may be collective."""
    controller = vtkMultiProcessController.GetGlobalController()
    return bool(controller and library.hblock_pieces_match_ranks(
        piece, pieces, controller.GetLocalProcessId(), controller.GetNumberOfProcesses()))


def _communicator() -> Any:
    try:
        import mpi4py.MPI  # noqa: F401
        from vtkmodules.vtkParallelMPI4Py import vtkMPI4PyCommunicator
    except ImportError:
        return None
    # It is fetched each time: ParaView replaces it for time compartments.
    controller = vtkMultiProcessController.GetGlobalController()
    return vtkMPI4PyCommunicator.ConvertToPython(controller.GetCommunicator())


def join(is_wanted: bool) -> Ranks:
    """Collective, if it is wanted. Without mpi4py, each rank stays alone."""
    return Ranks(_communicator() if is_wanted else None)
