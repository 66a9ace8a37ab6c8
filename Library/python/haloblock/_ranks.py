"""Lends an mpi4py communicator to the library, which has no MPI of its own."""
import ctypes
import itertools
import traceback
from typing import Any, Callable, Dict

from ._library import Broadcast, Handle, Host, Reduce, Start, Wait, call, memory_at


def _reporting(action: Callable[..., None]) -> Callable[..., int]:
    """An exception cannot pass through the library, so it becomes a status."""
    def reported(_context: int, *arguments: Any) -> int:
        try:
            action(*arguments)
        except BaseException:
            traceback.print_exc()
            return 1
        return 0
    return reported


def _host(mpi: Any, everyone: Any, node: Any) -> Any:
    requests: Dict[int, Any] = {}
    tickets = itertools.count()

    def reduce(within_node: bool, how: int, values: int, count: int) -> None:
        operation, kind = ((mpi.SUM, mpi.DOUBLE), (mpi.MIN, mpi.DOUBLE), (mpi.MAX, mpi.DOUBLE),
                           (mpi.BOR, mpi.BYTE))[how]
        (node if within_node else everyone).Allreduce(
            mpi.IN_PLACE, [memory_at(values, count * kind.size), kind], operation)

    def broadcast(root: int, data: int, size: int) -> None:
        everyone.Bcast([memory_at(data, size), mpi.BYTE], root)

    def start(sending: bool, peer: int, tag: int, data: int, size: int, ticket: Any) -> None:
        ticket[0] = next(tickets)
        requests[ticket[0]] = (everyone.Isend if sending else everyone.Irecv)(
            [memory_at(data, size), mpi.BYTE], peer, tag)

    def wait(ticket: int) -> None:
        requests.pop(ticket).Wait()

    return Host(None, everyone.rank, everyone.size,
                Reduce(_reporting(reduce)), Broadcast(_reporting(broadcast)),
                Start(_reporting(start)), Wait(_reporting(wait)))


class Ranks:
    """`handle` is an hblock_comm on a duplicate of `comm`. Without `comm` it is NULL."""

    def __init__(self, comm: Any = None) -> None:
        self.handle = Handle("comm_destroy")
        self.rank, self.size = (0, 1) if comm is None else (comm.rank, comm.size)
        self._duplicates = []
        if self.size > 1:
            from mpi4py import MPI
            self._is_finalized = MPI.Is_finalized
            self._duplicates = [comm.Dup(), comm.Split_type(MPI.COMM_TYPE_SHARED)]
            self._host = _host(MPI, *self._duplicates)
            call("comm_borrow", ctypes.byref(self._host), ctypes.byref(self.handle))

    def close(self) -> None:
        self.handle.close()
        while self._duplicates and not self._is_finalized():
            self._duplicates.pop().Free()

    __del__ = close
