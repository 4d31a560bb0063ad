"""Short ways to make the llvm ops that many rules need. Like constructors, they insert where the builder points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.to_llvm.types import index_type
from brogue.dialects import llvm
from brogue.dialects.llvm.constants import Filler
from brogue.dialects.llvm.memory import DYNAMIC_INDEX
from brogue.dialects.llvm.types import VOID, shaped_like
from brogue.ir.access import store_properties
from brogue.ir.builder import active_builder, building_at_start
from brogue.ir.construction import Template
from brogue.ir.core import Block, Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32, I64, IntegerType, VectorType, element_type_or_self
from brogue.rewrite.stack import is_scope
from brogue.support.interning import memoized

V = Value
Index = int | V
"""An index that may be known."""

NONE: Final[frozenset[str]] = frozenset()

_CONSTANT: Final = Template(llvm.Constant, {})
_SELECT: Final = Template(llvm.Select, {})


@memoized
def _overflowing(kind: Any, flags: frozenset[str]) -> Template:
    return Template(kind, {"overflow": flags})


@memoized
def _stepping(element: Type, flags: frozenset[str]) -> Template:
    return Template(llvm.GEP, {"constant_indices": (DYNAMIC_INDEX,), "elem_type": element, "no_wrap": flags})


@memoized
def _accessing(kind: Any, alignment: int | None, nontemporal: bool) -> Template:
    return Template(kind, {"alignment": alignment, "nontemporal": nontemporal})


def op_class(name: str) -> Any:
    """The class of `llvm.NAME`, for tables of ops."""
    return llvm.DIALECT.op(f"llvm.{name}")


def intrinsic(name: str, *operands: V, type: Type | None = None, **properties: Any) -> V:
    """The result of `llvm.intr.NAME`, which has the type of the first operand unless `type` is given."""
    op: Operation = llvm.intrinsic(name)(*operands, result_types=[type or operands[0].type], **properties)
    return op.result


def constant(number: int | float, type: Type | None = None) -> V:
    """By default, an index."""
    return as_value(number, type or index_type(), llvm.DIALECT)


def own_constant(number: Attribute, type: Type) -> V:
    """Made here, and not shared."""
    op = _CONSTANT.op([], type)
    store_properties(op, (number,))
    return op.result


def wrapped(number: int) -> int:
    """As an index holds it. Arithmetic on known indices is done here, and overflows as it would in the program."""
    width = index_type().width
    if number.bit_length() < width:
        return number
    half = 1 << width - 1
    return (number + half) % (2 * half) - half


def value(index: Index) -> V:
    return constant(wrapped(index)) if isinstance(index, int) else index


def _filler(kind: type[Filler], type: Type) -> V:
    builder = active_builder()
    assert builder is not None
    return builder.shared((kind, type), lambda: kind.build(type))


def poison(type: Type) -> V:
    return _filler(llvm.Poison, type)


def zero(type: Type) -> V:
    return _filler(llvm.Zero, type)


def _is(index: Index, number: int) -> bool:
    return isinstance(index, int) and index == number


def _arithmetic(kind: Any, first: Index, second: Index, flags: frozenset[str]) -> V:
    lhs = value(first)
    return _overflowing(kind, flags).value([lhs, value(second)], lhs.type)


def add(first: Index, second: Index, flags: frozenset[str]) -> Index:
    """As `+`, with promises about overflow."""
    if _is(first, 0):
        return second
    if _is(second, 0):
        return first
    if isinstance(first, int) and isinstance(second, int):
        return first + second
    return _arithmetic(llvm.Add, first, second, flags)


def multiply(first: Index, second: Index, flags: frozenset[str] = NONE) -> Index:
    """Unlike `*`, it knows that a product with zero is a number."""
    if isinstance(first, int) and isinstance(second, int):
        return wrapped(first * second)
    if _is(first, 0) or _is(second, 1):
        return first
    if _is(second, 0) or _is(first, 1):
        return second
    return _arithmetic(llvm.Mul, first, second, flags)


def product(factors: Sequence[Index]) -> Index:
    total: Index = 1
    for factor in factors:
        total = multiply(total, factor)
    return total


def compare(predicate: str, first: Index, second: Index) -> V:
    return llvm.ICmp(predicate, value(first), second).result


def select(condition: V, first: V, second: V) -> V:
    return _SELECT.value([condition, first, second], first.type)


def resize(integer: V, type: Type, signed: bool) -> V:
    """An integer, or a vector of them, at another width."""
    if integer.type is type:
        return integer
    old, new = element_type_or_self(integer.type), element_type_or_self(type)
    assert isinstance(old, IntegerType) and isinstance(new, IntegerType)
    if new.width < old.width:
        return llvm.Trunc.build(integer, type).result
    return (llvm.SExt if signed else llvm.ZExt).build(integer, type).result


def member(whole: V, *position: int) -> V:
    return llvm.ExtractValue.build(whole, position).result


def aggregate(type: Type, members: Sequence[V], positions: Sequence[tuple[int, ...]] = ()) -> V:
    whole = poison(type)
    for at, each in enumerate(members):
        whole = llvm.InsertValue(whole, each, positions[at] if positions else (at,)).result
    return whole


def lane(vector: V, at: Index) -> V:
    return llvm.ExtractElement(vector, value(at)).result


def with_lane(vector: V, at: Index, element: V) -> V:
    return llvm.InsertElement(vector, element, value(at)).result


def row(type: Type, elements: Sequence[V]) -> V:
    vector = poison(type)
    for at, element in enumerate(elements):
        vector = with_lane(vector, at, element)
    return vector


def shuffle(first: V, second: V | None, mask: Sequence[int]) -> V:
    return llvm.ShuffleVector.build(first, second or poison(first.type), tuple(mask)).result


def splat(element: V, like: VectorType) -> V:
    """A row with as many lanes as `like`."""
    first = llvm.InsertElement(poison(shaped_like(like, element.type)), element, constant(0, I32)).result
    return first if like.shape == (1,) and not like.is_scalable else shuffle(first, None, [0] * like.shape[0])


def advance(pointer: V, element: Type, by: Index, flags: frozenset[str] = NONE) -> V:
    if _is(by, 0):
        return pointer
    step = value(by)
    type = shaped_like(step.type, pointer.type) if isinstance(step.type, VectorType) else pointer.type
    return _stepping(element, flags).value([pointer, step], type)


def load(pointer: V, type: Type, alignment: int | None, nontemporal: bool) -> V:
    return _accessing(llvm.Load, alignment, nontemporal).value([pointer], type)


def store(stored: V, pointer: V, alignment: int | None, nontemporal: bool) -> None:
    _accessing(llvm.Store, alignment, nontemporal).op([stored, pointer], None)


def stack_slot(element: Type) -> V:
    """A temporary. It is taken once, on entry, so that no loop piles it up and no inner scope frees it."""
    with building_at_start(_frame()):
        return llvm.Alloca.build(llvm.constant(1, I64), element).result


def _frame() -> Block:
    """The entry of the function around the builder, or of a body that has its own thread."""
    builder = active_builder()
    assert builder is not None and builder.block is not None and builder.block.parent_region is not None
    region = builder.block.parent_region
    while region.parent_region is not None and not _has_frame(region.parent_op):
        region = region.parent_region
    return region.entry


def _has_frame(op: Operation | None) -> bool:
    assert op is not None
    return op.spec.is_isolated or (is_scope(op) and op.name not in ("scf.for", "memref.alloca_scope"))


def copy_bytes(target: V, source: V, size: Index) -> None:
    llvm.intrinsic("memcpy")(target, source, value(size), is_volatile=False)


def call(callee: str | V, arguments: Sequence[V], returned: Type, **options: Any) -> tuple[V, ...]:
    operands = arguments if isinstance(callee, str) else [callee, *arguments]
    name = callee if isinstance(callee, str) else None
    return llvm.Call(name, operands, result_types=[] if returned is VOID else [returned], **options).results
