"""What the ops of arith, index and math share: they work on scalars, and on vectors row by row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.by_row import Counterpart, RowRule
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import V
from brogue.conversions.to_llvm.types import row_type
from brogue.dialects import llvm
from brogue.ir.core import Operation
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

# The properties that carry over, from the fields of these ops to those of llvm's.
_FLAGS: Final = {"fastmath": "fastmath", "overflow_flags": "overflow", "is_exact": "exact"}


def flags_of(op: Operation) -> dict[str, Any]:
    return {label: flags for field, label in _FLAGS.items() if (flags := getattr(op, field, None))}


def _add(rules: RuleSet, ops: Sequence[str], name: str, rule: RowRule) -> None:
    named: Any = partial(rule.lower)
    named.__name__ = name
    rules.lower(*ops)(named)


def by_rows(rules: RuleSet, *names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `function(op, lowering, *rows)` the rule for these ops. It gives one row of each result."""

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        _add(rules, names, function.__name__, RowRule(function))
        return function

    return register


def one_to_one(rules: RuleSet, dialect: str, table: str, **properties: Any) -> None:
    """`table` lists `op=llvm_op`, or just `op` where the names agree."""
    for entry in table.split():
        name, _, target = entry.partition("=")
        counterpart(rules, f"{dialect}.{name}", target or name, lambda op: flags_of(op) | properties)


def counterpart(rules: RuleSet, name: str, target: str, properties: Callable[[Any], dict[str, Any]]) -> None:
    """Lower an op to `llvm.TARGET` on the same operands. `properties(op)` may read only the op's properties."""
    _add(rules, [name], "counterpart", Counterpart(target, properties))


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
