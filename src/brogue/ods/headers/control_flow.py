"""ControlFlowInterfaces.h, and the ranges of ValueRange.h that know which operands they are.

MLIR changes `RegionSuccessor` and `RegionBranchPoint` with nearly each release, and a project is seldom given the
release that it was written for. So each class here has the members of all releases, and converts to the other.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Instance, Made, function_of, method_call
from brogue.cpp.library.vectors import SEQUENCE, accept_elements
from brogue.cpp.overloads import converted
from brogue.cpp.scopes import Scope
from brogue.cpp.tables import Header
from brogue.cpp.types import Expr, Layout, Native, same
from brogue.ir.core import Operation, Region
from brogue.ods.headers.diagnostics import current
from brogue.ods.headers.operations import OperandSlice

HEADER = Header()


def _values(uses: Any) -> OperandSlice:
    return OperandSlice.of([op.operands[at] for op, at in uses], uses[0][1] if uses else 0)


HEADER.cls("mlir::MutableOperandRange", layout=SEQUENCE, element="OpOperand", accepts=accept_elements, members={
    "new(Operation *)": lambda op: [(op, at) for at in range(len(op.operands))],
    "new(Operation *, unsigned, unsigned)":
        lambda op, start, count: [(op, at) for at in range(len(op.operands))[start : start + count]],
    "MutableOperandRange slice(unsigned, unsigned)": lambda uses, start, count: uses[start : start + count],
    "OperandRange getAsOperandRange()": _values,
    "operator OperandRange()": _values,
    "Operation *getOwner()": lambda uses: uses[0][0],
})  # fmt: skip
HEADER.alias("mlir::MutableOperandRangeRange", "ArrayRef<MutableOperandRange>")
HEADER.functions("mlir", {
    "bool operator==(OpOperand *, OpOperand *)": lambda a, b: a == b,
    "bool operator!=(OpOperand *, OpOperand *)": lambda a, b: a != b,
})  # fmt: skip


class Point(NamedTuple):
    """One end of an edge. It has no region if it is the op itself, and no `inputs` if the op is to be asked."""

    region: Region | None = None
    inputs: Any = None
    op: Operation | None = None  # the op itself, or the terminator that leaves the region


def _terminator(point: Point) -> Operation | None:
    if point.region is None:
        return None
    if point.op is None and len(point.region) != 1:
        raise Unknown("RegionBranchPoint::getTerminatorPredecessorOrNull")
    return point.op or point.region.entry.last_op


def _inputs(instance: Instance) -> Native:
    """Up to MLIR 22 a successor has its inputs. Later the op has a method for them."""
    world, known = instance.scope.host, {}

    def build(inner: Scope, given: list[Expr]) -> Expr:
        return converted(inner, method_call(inner, given[0], "getSuccessorInputs", given[1]), instance.result)

    def inputs(point: Point) -> Any:
        if point.inputs is not None:
            return point.inputs
        cls = world.class_of(
            op := point.region.parent_op if point.region is not None else point.op or current.session.op
        )
        if cls not in known:
            types = [cls, world.library("mlir::RegionSuccessor")]
            known[cls] = function_of(cls.scope, types, build)[0] if cls.find("getSuccessorInputs") else lambda *_: ()
        return known[cls](op, point)

    return inputs


def _shared(name: str) -> dict[str, Any]:
    return {
        f"static {name} parent()": Point,
        "bool isParent|isOperation()": lambda point: point.region is None,
        "bool isRegion()": lambda point: point.region is not None,
        "Region *getSuccessor|getRegionOrNull()": lambda point: point.region,
        "bool operator==(Region &)": lambda point, region: point.region is region,
        f"bool operator==({name})": lambda point, other: point.region is other.region,
    }


HEADER.cls("mlir::RegionSuccessor", layout=Layout(Point), members={
    **_shared("RegionSuccessor"),
    "new(Region *)": Point,
    "new(Region *, ValueRange)": lambda region, inputs: Point(region, tuple(inputs)),
    "new(ResultRange)": lambda inputs: Point(None, tuple(inputs)),
    "new(Operation *)": lambda op: Point(op=op),
    "new(Operation *, ValueRange)": lambda op, inputs: Point(None, tuple(inputs), op),
    "new(RegionBranchPoint)": same,
    "static RegionSuccessor parent(ValueRange)": lambda inputs: Point(None, tuple(inputs)),
    "Operation *getSuccessorOp()": lambda point: point.op or current.session.op if point.region is None else None,
    "ValueRange getSuccessorInputs()": Made(_inputs),
})  # fmt: skip
HEADER.cls("mlir::RegionBranchPoint", layout=Layout(Point), members={
    **_shared("RegionBranchPoint"),
    "new(Region *)": Point,
    "new(Region &)": Point,
    "new(OpState)": lambda terminator: Point(terminator.parent_region, None, terminator),
    "new(RegionSuccessor)": same,
    "OpState getTerminatorPredecessorOrNull()": _terminator,
})  # fmt: skip
