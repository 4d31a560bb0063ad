"""Which values an affine map may be applied to.

An op's *scope* is the region of the nearest op around it that has the trait `AFFINE_SCOPE`, such as a function. A
*symbol* has one value for a whole run of the scope. A *dimension* is a symbol, the counter of an affine loop, or an
affine function of those.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.interfaces.index_lists import constant_index
from brogue.ir.core import Operation, Region, Value
from brogue.ir.fields import values_named
from brogue.ir.traits import AFFINE_SCOPE, ISOLATED_FROM_ABOVE
from brogue.ir.types import DYNAMIC, INDEX, MemRefType
from brogue.rewrite.behaviour import is_effect_free, is_speculatable

_LOOPS = ("affine.for", "affine.parallel")
_AFFINE_FUNCTIONS = ("affine.apply", "affine.delinearize_index", "affine.linearize_index")
_INDEX_OPS = (*_AFFINE_FUNCTIONS, "affine.min", "affine.max")
SIZE_QUERIES = ("memref.dim", "tensor.dim")
_DYNAMIC_SIZES = {"memref.alloc": "dynamicSizes", "memref.view": "sizes", "memref.subview": "sizes"}

# What a value's validity rests on: nothing if it is valid outright, and None if it is not valid.
_Premises = Sequence[Value] | None


def scope_of(op: Operation) -> Region | None:
    while (parent := op.parent_op) is not None:
        if parent.has_trait(AFFINE_SCOPE):
            return op.parent_region
        op = parent
    return None


def _region_of(value: Value) -> Region | None:
    block = value.parent_block
    return None if block is None else block.parent_region


def is_top_level(value: Value) -> bool:
    """Whether it is defined directly in a scope."""
    block = value.parent_block
    owner = None if block is None else block.parent_op
    return owner is not None and owner.has_trait(AFFINE_SCOPE)


def loop_of(value: Value) -> Operation | None:
    """The `affine.for` or `affine.parallel` of which this is a counter."""
    block = value.parent_block if value.op is None else None
    owner = None if block is None else block.parent_op
    if owner is None or owner.name not in _LOOPS:
        return None
    return owner if value.index == 0 or owner.name == "affine.parallel" else None


def _is_in_or_above(value: Value, scope: Region | None) -> bool:
    home = _region_of(value)
    while scope is not None:
        if scope is home:
            return True
        owner = scope.parent_op
        if owner is None or owner.has_trait(ISOLATED_FROM_ABOVE):
            break
        scope = owner.parent_region
    return False


def _size_premises(query: Operation) -> _Premises:
    shaped, axis = query.operands[0], constant_index(query.operands[1])
    if is_top_level(shaped):
        return ()
    while shaped.op is not None and shaped.op.name == "memref.cast" and isinstance(shaped.type, MemRefType):
        shaped = shaped.op.operands[0]
    maker, type = shaped.op, shaped.type
    if maker is None or maker.name not in _DYNAMIC_SIZES or not isinstance(type, MemRefType):
        return None
    if axis is None or not 0 <= axis < type.rank:
        return None
    if type.shape[axis] != DYNAMIC:
        return ()
    position = type.shape[:axis].count(DYNAMIC)
    return (values_named(maker, _DYNAMIC_SIZES[maker.name]) or [])[position : position + 1] or None


def _symbol_premises(value: Value, scope: Region | None) -> _Premises:
    if value.type is not INDEX:
        return None
    op = value.op
    if _is_in_or_above(value, scope) or (op is not None and op.spec.is_constant):
        return ()
    if op is None:
        return None
    if op.name in SIZE_QUERIES:
        return _size_premises(op)
    is_pure = op.name in _INDEX_OPS or (is_effect_free(op) and is_speculatable(op))
    return op.operands if is_pure else None


def _dim_premises(value: Value, scope: Region | None) -> _Premises:
    op = value.op
    if value.type is not INDEX:
        return None
    if loop_of(value) is not None or _is_in_or_above(value, scope):
        return ()
    if op is not None and op.name in _AFFINE_FUNCTIONS:
        return op.operands
    return () if _holds(_symbol_premises, value, scope) else None


def _holds(premises_of: Callable[[Value, Region | None], _Premises], value: Value, scope: Region | None) -> bool:
    pending, seen = [value], {value}
    while pending:
        premises = premises_of(pending.pop(), scope)
        if premises is None:
            return False
        for premise in premises:
            if premise not in seen:
                seen.add(premise)
                pending.append(premise)
    return True


def _own_scope(value: Value) -> Region | None:
    if is_top_level(value):
        return _region_of(value)
    return None if value.op is None else scope_of(value.op)


def is_symbol(value: Value, scope: Region | None = None) -> bool:
    """Whether it is a symbol in `scope`, which by default is the scope that defines it."""
    return _holds(_symbol_premises, value, _own_scope(value) if scope is None else scope)


def is_dimension(value: Value, scope: Region | None = None) -> bool:
    """Whether it is a dimension in `scope`, which by default is the scope that defines it."""
    return _holds(_dim_premises, value, _own_scope(value) if scope is None else scope)


def verify_inputs(op: Operation, values: Sequence[Value], num_dims: int) -> None:
    """The first `num_dims` of the values are dimensions, and the rest are symbols."""
    scope = scope_of(op) if values else None
    for at, value in enumerate(values):
        if at < num_dims and not _holds(_dim_premises, value, scope):
            raise op.error("operand cannot be used as a dimension id")
        if at >= num_dims and not _holds(_symbol_premises, value, scope):
            raise op.error("operand cannot be used as a symbol")
