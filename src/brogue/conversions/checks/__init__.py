"""`--generate-runtime-verification`: puts a `cf.assert` before each op that could go out of bounds or divide wrongly.

The ops that stand for several others are first written as those, so that their parts are checked. Each op then goes to
the check for its name in `accesses`, `shapes` or `divisions`, which states what must hold with the help of
`conditions`. An assertion has the location of its op, and what the types already prove makes none.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any, Final

from brogue.conversions.checks import accesses, divisions, shapes
from brogue.dialects import linalg
from brogue.dialects.linalg.decomposing import decompose
from brogue.dialects.linalg.from_elementwise import convert_elementwise_to_linalg
from brogue.dialects.linalg.from_tensor import expand_tensor_ops
from brogue.interfaces.loops import LoopLike
from brogue.ir.builder import building_before, located
from brogue.ir.core import Operation, has_unknown_location, inner_ops
from brogue.ir.types import TensorType
from brogue.passes import define_pass

_CHECKS: Final[dict[str, Callable[[Any], None]]] = accesses.CHECKS | shapes.CHECKS | divisions.CHECKS
_HOLD_ONE_KIND: Final = ("vector.mask", "scf.forall.in_parallel")  # so the checks go before them
_ALLOWS_NO_EFFECTS: Final = "memref.generic_atomic_rmw"


@define_pass("generate-runtime-verification", title="GenerateRuntimeVerification")
def generate_runtime_verification(op: Operation) -> None:
    """Make the program test its indices, shapes and divisors as it runs."""
    insert_checks(op, ())


def insert_checks(root: Operation, checked: Collection[Operation]) -> None:
    """Check each op that is not among the `checked` ones."""
    decompose(root)
    convert_elementwise_to_linalg(root)
    expand_tensor_ops(root)
    for op in list(root.walk()):
        if isinstance(op, linalg.Named) and any(inner.name in divisions.CHECKS for inner in op.payload):
            linalg.generalize(op)  # the payload of a named op is fixed
    for op in list(root.walk()):
        if op not in checked and op.parent_op is not None and op.parent_op.name != _ALLOWS_NO_EFFECTS:
            _check(op, _checks_for(op))


def check_tensor_shapes(parent: Operation) -> None:
    """Check the shapes and slices of the ops on tensors that are in no loop, where that costs next to nothing."""
    for op in inner_ops(parent):
        if any(isinstance(type, TensorType) for type in (*op.operand_types, *op.result_types)):
            if op.name in shapes.CHECKS or isinstance(op, linalg.Structured):
                _check(op, _checks_for(op))
        if op.regions and not isinstance(op, LoopLike | linalg.Structured):
            check_tensor_shapes(op)


def _checks_for(op: Operation) -> Iterable[Callable[[Any], None]]:
    if op.spec.dialect_name == "affine":
        yield divisions.check_maps
    if isinstance(op, linalg.Structured):
        yield shapes.check_structured
    elif op.name in _CHECKS:
        yield _CHECKS[op.name]


def _check(op: Operation, checks: Iterable[Callable[[Any], None]]) -> None:
    for check in checks:
        parent, source = op.parent_op, op
        while has_unknown_location(source) and source.parent_op is not None:
            source = source.parent_op
        with building_before(parent if parent and parent.name in _HOLD_ONE_KIND else op), located(source.location):
            check(op)
