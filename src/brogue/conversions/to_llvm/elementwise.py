"""What the ops of arith, index and math share: they work on scalars, and on vectors row by row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.conversions.to_llvm.builder import V
from brogue.conversions.to_llvm.lowering import Lowering, lowers
from brogue.conversions.to_llvm.types import row_type
from brogue.dialects.llvm.types import is_float
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import BaseMemRefType, FloatType, element_type_or_self
from brogue.support.interning import memoized

# The properties that carry over, by the names of the Python field and of llvm's property.
_FLAGS: Final = {"fastmath": "fastmathFlags", "overflow_flags": "overflowFlags", "is_exact": "isExact"}


@memoized
def _is_small_float(type: Type) -> bool:
    element = element_type_or_self(type)
    return isinstance(element, FloatType) and not is_float(element)


def require_llvm_floats(op: Operation) -> None:
    """Floats such as `f8E5M2` are held in integers, so LLVM cannot compute with them."""
    for type in (*op.operand_types, *op.result_types):
        if _is_small_float(type):
            raise op.error(f"cannot be lowered: LLVM has no arithmetic on '{element_type_or_self(type)}'")


def flags_of(op: Operation) -> dict[str, Any]:
    return {label: flags for field, label in _FLAGS.items() if (flags := getattr(op, field, None))}


def by_rows(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `function(op, b, *rows)` the rule for these ops. It gives one row of the result, or of each result."""

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        @lowers(*names)
        def rule(op: Operation, b: Lowering) -> Any:
            require_llvm_floats(op)
            if isinstance(op._results[0]._type, BaseMemRefType):
                raise op.error("cannot be lowered: it would change each element of a memref")
            rows = [function(op, b, *each) for each in zip(*[b.rows(use.value) for use in op._uses], strict=True)]
            return rows if len(op._results) == 1 else tuple(map(list, zip(*rows, strict=True)))

        return function

    return register


def one_to_one(dialect: str, table: str, **properties: Any) -> None:
    """`table` lists `op=llvm_op`, or just `op` where the names agree."""
    for entry in table.split():
        name, _, target = entry.partition("=")
        _one_to_one(f"{dialect}.{name}", target or name, properties)


def _one_to_one(name: str, target: str, fixed: dict[str, Any]) -> None:
    known: dict[object, dict[str, Any]] = {}

    @by_rows(name)
    def rule(op: Operation, b: Lowering, *rows: V) -> V:
        properties = known.get(op._properties)
        if properties is None:
            properties = known[op._properties] = flags_of(op) | fixed
        return b.emit(target, rows, row_type(op._results[0]._type), **properties)


@by_rows("arith.ceildivui", "index.ceildivu")
def _ceiling_unsigned(op: Operation, b: Lowering, lhs: V, rhs: V) -> V:
    inexact = b.compare("ne", b.emit("urem", [lhs, rhs]), 0)
    return b.emit("add", [b.emit("udiv", [lhs, rhs]), b.resize(inexact, lhs.type, False)])


@by_rows("arith.ceildivsi", "index.ceildivs", "arith.floordivsi", "index.floordivs")
def _rounded_signed(op: Operation, b: Lowering, lhs: V, rhs: V) -> V:
    upward = "ceil" in op.name
    inexact = b.compare("ne", b.emit("srem", [lhs, rhs]), 0)
    # `sdiv` rounds toward zero, which is the wrong way for one sign of the quotient.
    wrong_way = b.compare("sge" if upward else "slt", b.emit("xor", [lhs, rhs]), 0)
    correction = b.resize(b.emit("and", [inexact, wrong_way]), lhs.type, False)
    return b.emit("add" if upward else "sub", [b.emit("sdiv", [lhs, rhs]), correction])


@by_rows("arith.index_cast", "index.casts", "arith.index_castui", "index.castu")
def _index_cast(op: Operation, b: Lowering, value: V) -> V:
    return b.resize(value, row_type(op.result.type), op.name in ("arith.index_cast", "index.casts"))
