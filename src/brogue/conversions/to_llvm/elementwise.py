"""What the ops of arith, index and math share: they work on scalars, and on vectors row by row."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import is_split
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import row_type
from brogue.dialects import llvm
from brogue.dialects.llvm.types import is_float
from brogue.ir.access import stored_properties
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import BaseMemRefType, FloatType, element_type_or_self
from brogue.rewrite import RuleSet
from brogue.support.interning import memoized

RULES: Final = RuleSet()

# The properties that carry over, from the fields of these ops to those of llvm's.
_FLAGS: Final = {"fastmath": "fastmath", "overflow_flags": "overflow", "is_exact": "exact"}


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


def by_rows(rules: RuleSet, *names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `function(op, lowering, *rows)` the rule for these ops. It gives one row of each result."""

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        @rules.lower(*names)
        @wraps(function)
        def rule(op: Operation, lowering: LLVMLowering) -> Any:
            require_llvm_floats(op)
            type = op.result_types[0]
            if not is_split(type):
                return function(op, lowering, *map(lowering.get, op.operands))
            if isinstance(type, BaseMemRefType):
                raise lowering.refuse("it would change each element of a memref")
            rows = [function(op, lowering, *each) for each in zip(*map(lowering.rows, op.operands), strict=True)]
            return rows if len(op.results) == 1 else tuple(map(list, zip(*rows, strict=True)))

        return function

    return register


def one_to_one(rules: RuleSet, dialect: str, table: str, **properties: Any) -> None:
    """`table` lists `op=llvm_op`, or just `op` where the names agree."""
    for entry in table.split():
        name, _, target = entry.partition("=")
        _one_to_one(rules, f"{dialect}.{name}", target or name, properties)


def _one_to_one(rules: RuleSet, name: str, target: str, fixed: dict[str, Any]) -> None:
    constructors: dict[object, Callable[..., Operation]] = {}  # by the op's properties

    @by_rows(rules, name)
    def counterpart(op: Operation, lowering: LLVMLowering, *rows: V) -> V:
        constructor = constructors.get(stored_properties(op))
        if constructor is None:
            constructor = constructors[stored_properties(op)] = partial(make.op_class(target), **flags_of(op), **fixed)
        return constructor(*rows, result_types=[row_type(op.result_types[0])]).result


@by_rows(RULES, "arith.ceildivui", "index.ceildivu")
def _ceiling_unsigned(op: Operation, lowering: LLVMLowering, lhs: V, rhs: V) -> V:
    inexact = make.compare("ne", llvm.URem(lhs, rhs).result, 0)
    return llvm.UDiv(lhs, rhs) + make.resize(inexact, lhs.type, False)


@by_rows(RULES, "arith.ceildivsi", "index.ceildivs", "arith.floordivsi", "index.floordivs")
def _rounded_signed(op: Operation, lowering: LLVMLowering, lhs: V, rhs: V) -> V:
    upward = "ceil" in op.name
    inexact = make.compare("ne", llvm.SRem(lhs, rhs).result, 0)
    # `sdiv` rounds toward zero, which is the wrong way for one sign of the quotient.
    wrong_way = make.compare("sge" if upward else "slt", lhs ^ rhs, 0)
    correction = make.resize(inexact & wrong_way, lhs.type, False)
    return llvm.SDiv(lhs, rhs) + correction if upward else llvm.SDiv(lhs, rhs) - correction


@by_rows(RULES, "arith.index_cast", "index.casts", "arith.index_castui", "index.castu")
def _index_cast(op: Operation, lowering: LLVMLowering, value: V) -> V:
    return make.resize(value, row_type(op.result.type), op.name in ("arith.index_cast", "index.casts"))
