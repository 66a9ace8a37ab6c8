"""Applies the library's table of guards to the filters after a reader."""
import ctypes
import itertools
from typing import Any, List, Optional

# A filter's methods can be called only if its module was imported before Python first saw it.
from paraview.modules import (vtkPVVTKExtensionsFiltersGeneral,  # noqa: F401
                              vtkPVVTKExtensionsFiltersPython, vtkPVVTKExtensionsIOCore,
                              vtkRemotingViews)
from vtkmodules import vtkFiltersParallel, vtkImagingGeneral  # noqa: F401
from vtkmodules.vtkCommonCore import vtkInformationIntegerKey, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from . import changes, ranks
from ._library import Changes, Error, GuardRequest, Handle, call, decoded, encoded, library
from .consumers import (CONNECTED_EVENT, consumers_of, inputs_of, is_watched, make_key, outputs_of,
                        producer_of)
from .inputs import InputBlocks
from .messages import report

_MERGE, _AS_MULTIBLOCK, _SEND_TO_LAST, _KEEP_TO_BLOCK, _RESTORE_MARKS = range(25, 30)
_NEEDS_NOTHING, _NEEDS_MARKS, _NEEDS_RANKS = range(3)
_STRUCTURED = 1  # VTK_3D_EXTENT
_GUARDED = make_key(vtkInformationIntegerKey, "GUARDED")
_VTK = vtkVersion.GetVTKMajorVersion(), vtkVersion.GetVTKMinorVersion()
_RULES = [rule[0] for rule in itertools.takewhile(
    bool, (library.hblock_guard_at(index, *_VTK) for index in itertools.count()))]


def _reader_behind(port: Any) -> Any:
    source = producer_of(port)
    if source is None or hasattr(source, "guard_filters"):
        return source
    return next((found for found in map(_reader_behind, inputs_of(source)) if found), None)


def _answer(algorithm: Any, question: Optional[bytes]) -> bytes:
    return encoded(str(getattr(algorithm, decoded(question))() or 0)) if question else b""


def _copy_stamps(source: Any, target: Any) -> None:
    """What the pipeline looks at to see that data is up to date."""
    for key in (source.DATA_PIECE_NUMBER(), source.DATA_NUMBER_OF_PIECES(),
                source.DATA_NUMBER_OF_GHOST_LEVELS(), source.DATA_TIME_STEP()):
        target.GetInformation().CopyEntry(source.GetInformation(), key)
    target.DataHasBeenGenerated()


class _Replacement:
    """One input of a filter, while that runs."""

    def __init__(self, algorithm: Any, rule: Any, reader: Any, port: Any) -> None:
        self._algorithm, self._rule, self._reader, self._port = algorithm, rule, reader, port
        self._expression: Optional[str] = None
        self._is_applied = self._is_renewed = self._is_gathered = False
        self._producer_depth = self._hushed = 0
        self._time = 0.0
        self._observers = [(subject, subject.AddObserver(event, self._follow_steps))
                           for subject, event in ((producer_of(port), "StartEvent"),
                                                  (producer_of(port), "EndEvent"),
                                                  (port, "ModifiedEvent"))]
        self._apply()

    def _apply(self) -> None:
        self._original = data = vtkDataObject.GetData(self._port)
        self._whole_extent = self._port.Get(Pipeline.WHOLE_EXTENT())
        request = GuardRequest(has_whole_extent=self._port.Has(Pipeline.WHOLE_EXTENT()))
        request.whole_extent = self._whole_extent or ()
        request.answers = tuple(_answer(self._algorithm, asked) for asked in self._rule.questions)
        for request.step in filter(None, self._rule.steps):
            data = self._take_step(request, data)
        if data is not self._original:
            _copy_stamps(self._original, data)  # A writer updates its input again.
            self._port.Remove(Pipeline.EXACT_EXTENT())  # Or the pipeline would crop the copy.
            self._port.Set(vtkDataObject.DATA_OBJECT(), data)
        self._time, self._is_applied = self._port.Get(Pipeline.UPDATE_TIME_STEP()), True

    def _take_step(self, request: Any, data: Any) -> Any:
        request.is_composite = data.IsA("vtkCompositeDataSet")
        request.is_structured = data.GetExtentType() == _STRUCTURED
        request.is_surface = changes.is_surface(data)
        needs = library.hblock_guard_step_needs(ctypes.byref(request))
        if request.step == _KEEP_TO_BLOCK and request.is_structured:
            self._algorithm.GetOutputInformation(0).Set(Pipeline.UPDATE_EXTENT(),
                                                        data.GetExtent(), 6)
        if needs == _NEEDS_NOTHING or request.step >= _KEEP_TO_BLOCK:
            return data
        read = library.hblock_reader_output(self._reader.handle)[0]
        is_spread = ranks.match(read.piece, read.pieces)
        if request.step == _SEND_TO_LAST:
            return changes.sent_to_last(data) if is_spread else data
        if request.step >= _MERGE:
            return (changes.merged if request.step == _MERGE else changes.as_multiblock)(data)

        joined = ranks.join(needs == _NEEDS_RANKS and self._reader.may_communicate() and is_spread)
        blocks, made = InputBlocks(data, needs == _NEEDS_MARKS), Handle("changes_destroy")
        request.input = blocks.input
        try:
            call("changes_create", self._reader.handle, joined.handle, ctypes.byref(request),
                 ctypes.byref(made))
        except Error as error:
            report(self._reader, "Error", str(error))
            return data
        wanted = Changes.from_address(made.value)
        if wanted.warning and read.piece == 0:
            report(self._reader, "Warning", decoded(wanted.warning))
        if wanted.expression:
            self._expression = self._algorithm.GetExpression()
            self._algorithm.SetExpression(decoded(wanted.expression))
        if wanted.has_whole_extent:
            self._port.Set(Pipeline.WHOLE_EXTENT(), wanted.whole_extent[:], 6)
        if wanted.is_hushed:
            self._hushed = self._algorithm.AddObserver("ErrorEvent", lambda *_: None)
        if wanted.gathers_surface:
            self._is_gathered = True
            return changes.gathered_surface(data, is_spread)
        if wanted.adds_ghosts:
            return changes.with_ghosts(data)
        return changes.spread(data) if wanted.spreads else changes.changed(data, wanted)

    def _undo(self) -> None:
        if not self._is_applied:
            return
        self._is_applied = False
        # The pipeline stamps whatever it finds in the port after the producer has ended.
        if self._is_renewed and vtkDataObject.GetData(self._port) is not self._original:
            _copy_stamps(vtkDataObject.GetData(self._port), self._original)
        self._algorithm.RemoveObserver(self._hushed)
        self._port.Set(vtkDataObject.DATA_OBJECT(), self._original)
        if self._whole_extent:
            self._port.Set(Pipeline.WHOLE_EXTENT(), self._whole_extent, 6)
        else:
            self._port.Remove(Pipeline.WHOLE_EXTENT())
        if self._expression is not None:
            self._algorithm.SetExpression(self._expression)

    def _follow_steps(self, _subject: Any, event: str) -> None:
        """A filter that goes through the steps starts only once, but its input is made for each."""
        self._producer_depth += (event == "StartEvent") - (event == "EndEvent")
        if event == "ModifiedEvent" and self._port.Get(Pipeline.UPDATE_TIME_STEP()) != self._time:
            self._undo()
        if event == "EndEvent" and not self._producer_depth:
            self._is_renewed |= not self._is_applied
            self._undo()  # If it ran again for the same time, it has filled the copy.
            self._apply()

    def finish(self) -> None:
        for subject, observer in self._observers:
            subject.RemoveObserver(observer)
        self._undo()
        if _RESTORE_MARKS in self._rule.steps and not self._is_gathered:
            changes.copy_marks(self._original,
                               vtkDataObject.GetData(self._algorithm.GetOutputInformation(0)))


class _Guard:
    """The events nest when the pipeline runs a filter once for each block."""

    def __init__(self, rule: Any) -> None:
        self._rule, self._depth = rule, 0
        self._replacements: List[_Replacement] = []

    def start(self, algorithm: Any, _event: str) -> None:
        self._depth += 1
        for index in range(algorithm.GetNumberOfInputConnections(0) if self._depth == 1 else 0):
            port = algorithm.GetInputInformation(0, index)
            reader = _reader_behind(port)
            if reader is not None and vtkDataObject.GetData(port) is not None:
                self._replacements.append(_Replacement(algorithm, self._rule, reader, port))

    def end(self, _algorithm: Any, _event: str) -> None:
        self._depth = max(self._depth - 1, 0)
        while self._replacements and not self._depth:
            self._replacements.pop().finish()


def _tell_readers(algorithm: Any, _event: str) -> None:
    for reader in map(_reader_behind, inputs_of(algorithm)):
        if reader:
            reader.InvokeEvent(CONNECTED_EVENT)


def _attach(algorithm: Any, levels_after: int) -> int:
    """Returns the ghost levels that the filter's input needs."""
    rule = next((rule for rule in _RULES if algorithm.IsA(decoded(rule.filter))), None)
    if rule and rule.steps[0] and not algorithm.GetInformation().Has(_GUARDED):
        algorithm.GetInformation().Set(_GUARDED, 1)
        guard = _Guard(rule)
        algorithm.AddObserver("StartEvent", guard.start)
        algorithm.AddObserver("EndEvent", guard.end)
        if rule.reach:
            algorithm.AddObserver("ModifiedEvent", _tell_readers)
    if not rule:
        return levels_after
    answer = _answer(algorithm, rule.questions[0] if rule.reach else None)
    return int(library.hblock_guard_levels(ctypes.byref(rule), answer, levels_after))


def sees_all_after(source: Any) -> bool:
    return all(is_watched(port) and all(map(sees_all_after, consumers_of(port)))
               for port in outputs_of(source))


def guard_filters_after(source: Any) -> int:
    """Guards each filter downstream that the table names. Returns the ghost levels they need."""
    return max((_attach(algorithm, guard_filters_after(algorithm))
                for port in outputs_of(source) for algorithm in consumers_of(port)), default=0)
