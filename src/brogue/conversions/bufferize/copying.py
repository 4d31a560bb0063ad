"""Carries out the decisions of the analysis, with a `bufferization.alloc_tensor` for each operand that is not in place.

After this, every op may use the buffers of all its operands. Elements that no op will read are not copied.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, final

from brogue.conversions.bufferize.analysis import Analysis
from brogue.conversions.bufferize.buffer_types import TypePredictor
from brogue.conversions.bufferize.graph import Access, Place, Tensor
from brogue.conversions.bufferize.groups import Group
from brogue.conversions.bufferize.sizes import dynamic_among, stated_sizes
from brogue.conversions.bufferize.survey import Survey
from brogue.dialects.bufferization import AllocTensor
from brogue.ir.core import Operation, Value
from brogue.rewrite.rewriter import Rewriter


@final
class Copier:
    """The `Copies` that ops are given. Without an analysis, each operand that is written to is copied."""

    def __init__(self, survey: Survey, analysis: Analysis | None, types: TypePredictor, rewriter: Rewriter) -> None:
        self._survey = survey
        self._analysis = analysis
        self._types = types
        self._rewriter = rewriter
        self._place: Place | None = None
        self._is_predicted = False

    def run(self) -> None:
        for place in self._survey.places:
            if place.is_known:
                self._place = place
                op: Any = place.op
                op.insert_copies(self)

    def is_analysed(self) -> bool:
        return self._analysis is not None

    def copy_conflicting(self, op: Operation, before: Operation | None = None) -> None:
        place = self._place
        assert place is not None and place.op is op
        views: list[Access] = []
        for access in place.accesses:
            is_in_place = not access.writes if self._analysis is None else access.is_in_place
            if is_in_place or self._survey.options.analysis_only:
                continue
            if _is_only_viewed(access):
                views.append(access)
            else:
                self._rewriter.focus(op if before is None else before)
                op.set_operand(access.index, self._copy(op, op.operands[access.index], access))
        if views:
            self._rewriter.focus(op)
            self._rewriter.point_after(op)
        for access in views:  # the view may be much smaller than the operand
            view = access.links[0].target.value
            uses = view.uses
            copy = self._copy(op, view, access)
            self._survey.tensors[copy] = access.links[0].target
            for use in uses:
                if use.op.name != "tensor.dim":
                    use.set(copy)

    def copy_operand(self, op: Operation, index: int) -> None:
        if not self._survey.options.analysis_only:
            self._rewriter.focus(op)
            op.set_operand(index, self._copy(op, op.operands[index], None))

    def are_same_buffer(self, first: Value, second: Value) -> bool:
        return self._analysis is None or self._analysis.are_same_buffer(first, second)

    def require_same_buffer(self, end: Operation, message: str, first: Value, second: Value | None) -> None:
        if self._analysis is None or self._survey.options.allows_loop_allocations:
            return
        if second is None or not self._analysis.are_same_buffer(first, second):
            raise end.error(message, named=False)

    def isolate_carried(self, end: Operation, arguments: Sequence[Value], own: Sequence[Value]) -> None:
        """The analysis takes each carried value to have memory of its own, which may be written to."""
        analysis, place = self._analysis, self._place
        if analysis is None or place is None:
            return
        tensors, groups = self._survey.tensors, analysis.groups
        owners: dict[Group, list[int]] = {}
        for at, value in enumerate(own):
            if value in tensors:
                owners.setdefault(groups[tensors[value]], []).append(at)
        taken: set[Group] = set()
        first = len(end.operands) - len(arguments)
        for at, value in enumerate(end.operands[first:]):
            if value not in tensors:  # it is no tensor
                continue
            group = groups[tensors[value]]
            is_foreign = group.first <= place.start or group.last > place.end or owners.get(group, [at]) != [at]
            receivers = [groups[tensors[arguments[at]]], *_result_groups(place, at, analysis)]
            if is_foreign or group in taken or (group.read_only is not None and _are_written(receivers, place)):
                self.copy_operand(end, first + at)
                continue
            taken.add(group)
            for receiver in receivers:  # for the loops around this one, and for callers
                receiver.read_only = receiver.read_only or group.read_only
                receiver.has_constant = receiver.has_constant or group.has_constant

    def _copy(self, user: Operation, value: Value, access: Access | None) -> Value:
        type = value.type
        if not type.has_rank:
            raise user.error("copying of unranked tensors is not implemented", named=False)
        with self._rewriter:
            if access is None or self._needs_elements(access):
                return AllocTensor((), value, result_types=[type]).result
            sizes = [] if type.has_static_shape else dynamic_among(stated_sizes(value), type)
            return AllocTensor(sizes, memory_space=self._space_of(access.tensor.value), result_types=[type]).result

    def _needs_elements(self, access: Access) -> bool:
        if self._analysis is not None and access.tensor.is_undefined():
            return False
        return access.reads or access.passes_on_reads()

    def _space_of(self, value: Value) -> Any:
        if not self._is_predicted:
            self._is_predicted = True
            self._types.predict_all([self._survey.root])
        return self._types.type_of(value).memory_space


def _is_only_viewed(access: Access) -> bool:
    if access.writes or len(access.links) != 1:
        return False
    view = access.links[0].target
    return view.maker is access.place and len(view.sources) == 1 and bool(view.value.type.has_rank)


def _result_groups(loop: Place, index: int, analysis: Analysis) -> list[Group]:
    results: list[Tensor] = [result for result in loop.results if result.value.index == index]
    return [analysis.groups[result] for result in results]


def _are_written(groups: list[Group], loop: Place) -> bool:
    """Whether an op may write to these groups once the loop has started, other than by being that loop."""
    repeats = loop.scope.loop is not None or loop.scope.tangle is not None
    for group in groups:
        for write in group.writes:  # last first
            if write.place is not loop:
                if repeats or write.place.start > loop.start:
                    return True
                break
    return False
