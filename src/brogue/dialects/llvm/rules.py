"""The folds of `llvm`. They are few: optimising this IR is LLVM's job."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import llvm
from brogue.dialects.llvm import parts as parts  # attaches what `--sroa` needs
from brogue.dialects.llvm.constants import Filler, constant_attr
from brogue.dialects.llvm.memory import DYNAMIC_INDEX
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Value
from brogue.ir.elements import ElementsAttr, i32_array
from brogue.ir.term import Attribute
from brogue.rewrite import RuleSet
from brogue.support.interning import memoized

Constants = Sequence[Attribute | None]
Folded = Attribute | Value | None

RULES = RuleSet(mirror=False)

_INDEX_LIMIT = 1 << 28  # of the indices that a GEP keeps as numbers
_FILLERS = (llvm.ZeroAttr, llvm.UndefAttr, llvm.PoisonAttr)


@RULES.fold(llvm.Undef)
@RULES.fold(llvm.Poison)
@RULES.fold(llvm.Zero)
@RULES.fold(llvm.DSOLocalEquivalent)
def _constant(op: Filler | llvm.DSOLocalEquivalent, constants: Constants) -> Folded:
    return op.constant_value


@RULES.fold(llvm.Or, fed_by=())
def _or(op: llvm.Or, constants: Constants) -> Folded:
    match constants:
        case IntegerAttr(lhs), IntegerAttr(rhs):
            return IntegerAttr(lhs | rhs, op.result.type)
    return None


@RULES.fold(llvm.Shl, fed_by=())
def _shl(op: llvm.Shl, constants: Constants) -> Folded:
    match constants:
        case IntegerAttr(lhs), IntegerAttr() as rhs if rhs.unsigned < getattr(op.result.type, "width", 0):
            return IntegerAttr(lhs << rhs.unsigned, op.result.type)
    return None


@RULES.fold(llvm.ZExt, fed_by=())
def _zext(op: llvm.ZExt, constants: Constants) -> Folded:
    return IntegerAttr(constants[0].unsigned, op.result.type) if isinstance(constants[0], IntegerAttr) else None


@RULES.fold(llvm.ICmp, fed_by=())
def _icmp(op: llvm.ICmp, constants: Constants) -> Folded:
    if op.predicate not in ("eq", "ne"):
        return None
    lhs, rhs = op.lhs, op.rhs
    if lhs is rhs or (isinstance(lhs.op, llvm.Alloca) and isinstance(rhs.op, llvm.Zero)):
        return constant_attr((lhs is rhs) == (op.predicate == "eq"), op.result.type)
    if isinstance(lhs.op, llvm.Zero) and isinstance(rhs.op, llvm.Alloca):
        op.set_operands([rhs, lhs])
        return op.result
    return None


@RULES.fold(llvm.Bitcast)
@RULES.fold(llvm.AddrSpaceCast)
def _chained_cast(op: llvm.Bitcast | llvm.AddrSpaceCast, constants: Constants) -> Folded:
    if op.arg.type is op.result.type:
        return op.arg
    earlier = op.arg.op
    if earlier is None or earlier.spec is not op.spec:
        return None
    if earlier.operands[0].type is op.result.type:
        return earlier.operands[0]
    op.arg = earlier.operands[0]
    return op.result


@RULES.fold(llvm.GEP)
def _gep(op: llvm.GEP, constants: Constants) -> Folded:
    indices, operands = op.constant_indices, op.operands
    if len(operands) > 1 and any(constants):
        indices, kept = _settled_indices(indices, operands, constants)
    else:
        kept = operands
    if indices == (0,) and operands[0].type is op.result.type:
        return operands[0]
    if len(kept) == len(operands):
        return None
    op.set_operands(kept)
    op.set_attribute("rawConstantIndices", _index_list(indices))
    return op.result


_index_list = memoized(i32_array)


def _settled_indices(
    given: Sequence[int], operands: Sequence[Value], constants: Constants
) -> tuple[tuple[int, ...], tuple[Value, ...]]:
    """The indices of a GEP with the constant ones as numbers, and the operands that it then has."""
    indices, kept, at = [], [operands[0]], 0
    for index in given:
        if index == DYNAMIC_INDEX:
            at += 1
            known = constants[at]
            if isinstance(known, IntegerAttr) and -_INDEX_LIMIT <= known.signed < _INDEX_LIMIT:
                index = known.signed
            else:
                kept.append(operands[at])
        indices.append(index)
    return tuple(indices), tuple(kept)


@RULES.fold(llvm.ShuffleVector)
def _shuffle(op: llvm.ShuffleVector, constants: Constants) -> Folded:
    type = op.v1.type
    return op.v1 if type.shape == (1,) and not type.is_scalable and op.mask == (0,) else None


def _member_of(value: Attribute | None, position: Sequence[int]) -> Attribute | None:
    for index in position:
        if isinstance(value, ArrayAttr):
            value = value[index]
        elif isinstance(value, ElementsAttr) and value.shaped_type.rank == 1:
            value = value.element(index)
        elif not isinstance(value, _FILLERS):
            return None
    return value


@RULES.fold(llvm.ExtractValue)
def _extract_value(op: llvm.ExtractValue, constants: Constants) -> Folded:
    source, position = op.container.op, tuple(op.position)
    if isinstance(source, llvm.ExtractValue):
        op.container, op.position = source.container, (*source.position, *position)
        return op.result
    if constants[0] is not None:
        member = _member_of(constants[0], position)
        return member if getattr(member, "type", op.result.type) is op.result.type else None
    changed = None
    while isinstance(source, llvm.InsertValue):
        written = tuple(source.position)
        if written == position:
            return source.value
        if position[: len(written)] == written:
            source, position = source.value.op, position[len(written) :]
        elif written[: len(position)] == position:
            break
        else:
            if len(position) == len(op.position):
                op.container, changed = source.container, op.result
            source = source.container.op
    return changed
