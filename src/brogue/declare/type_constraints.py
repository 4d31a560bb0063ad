"""Constraints on types, with the summaries that ODS gives them, so that messages are the same."""

from __future__ import annotations

from collections.abc import Callable

from brogue.declare.constraint_tests import Choices, Containers, Instances
from brogue.ir import types
from brogue.ir.constraints import Constraint
from brogue.ir.term import Attribute, Type
from brogue.ir.types import (
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    ShapedType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from brogue.support.diagnostics import Error
from brogue.support.hints import Any

ConstraintLike = Constraint | Type | type[Type] | type[Attribute]
"""A constraint, a type that stands for itself, or a class that stands for its instances."""

_CLASS_SUMMARIES: dict[type, str] = {
    Type: "any type",
    Attribute: "any attribute",
    IntegerType: "integer",
    FloatType: "floating-point",
    ComplexType: "complex-type",
    FunctionType: "function type",
    ShapedType: "shaped of any type values",
    TensorType: "tensor of any type values",
    RankedTensorType: "ranked tensor of any type values",
    MemRefType: "memref of any type values",
    VectorType: "vector of any type values",
}
_TYPE_SUMMARIES = {"index": "index", "none": "none type", "bf16": "bfloat16 type"}


def instance_of(cls: type, summary: str = "") -> Constraint:
    """Any type or attribute of this class."""
    summary = summary or _CLASS_SUMMARIES.get(cls) or getattr(cls, "summary", "") or cls.__name__
    return Constraint(summary, Instances(cls).has, storage=None if cls in (Type, Attribute) else cls)


def exactly(type: Type, summary: str = "") -> Constraint:
    """One type, which an assembly format then need not spell out."""
    if not summary and isinstance(type, IntegerType):
        summary = f"{type.width}-bit {type.signedness} integer"
    elif not summary and isinstance(type, FloatType) and type.name in ("f16", "f32", "f64", "f80", "f128"):
        summary = f"{type.width}-bit float"
    elif not summary:
        if isinstance(type, FloatType):
            name = type.name
        else:
            name = "index" if type is types.INDEX else str(type)
        summary = _TYPE_SUMMARIES.get(name) or f"{name} type"
    return Constraint(summary, lambda term: term is type, buildable=type)


def as_constraint(given: ConstraintLike) -> Constraint:
    if isinstance(given, Constraint):
        return given
    if isinstance(given, Type):
        return exactly(given)
    if isinstance(given, type) and issubclass(given, (Type, Attribute)):
        made: Callable[[], Constraint] | None = getattr(given, "constraint", None)
        return instance_of(given) if made is None else made()
    raise Error(f"expected a constraint, a type, or a class of types or attributes, but got {given!r}")


def any_of(*choices: ConstraintLike, summary: str = "") -> Constraint:
    """Whatever meets at least one of the choices."""
    allowed = [as_constraint(choice) for choice in choices]
    summary = summary or " or ".join(choice.summary for choice in allowed)
    return Constraint(summary, Choices(allowed).has)


def all_of(*parts: ConstraintLike, summary: str = "") -> Constraint:
    """Whatever meets all the parts."""
    needed = [as_constraint(part) for part in parts]
    summary = summary or " and ".join(part.summary for part in needed)
    return needed[0].replace(summary=summary, test=lambda term: all(part.accepts(term) for part in needed))


def with_part(whole: ConstraintLike, part: Callable[[Any], Any], required: ConstraintLike, summary: str) -> Constraint:
    """A `whole` of which `part(type)` meets `required`."""
    inner = as_constraint(required)
    return as_constraint(whole).where(lambda term: inner.accepts(part(term)), "").named(summary)


def _container(cls: type, noun: str, test: Callable[[Any], object] | None = None) -> Callable[..., Constraint]:
    def container_of(*elements: ConstraintLike, summary: str = "") -> Constraint:
        element = any_of(*elements) if elements else ANY_TYPE
        return Constraint(
            summary or f"{noun} of {element.summary} values",
            Containers(cls, test, element).has,
            storage=cls,
        )

    container_of.__doc__ = f"A constraint: {noun} of values that meet one of `elements`, or of any if none is given."
    return container_of


ANY_TYPE = instance_of(Type)
ANY_INTEGER = instance_of(IntegerType)
ANY_FLOAT = instance_of(FloatType)
SIGNLESS_INTEGER = ANY_INTEGER.where(lambda type: type.is_signless, "").named("signless integer")
SIGNLESS_INTEGER_OR_INDEX = any_of(SIGNLESS_INTEGER, types.INDEX)

# Each takes the allowed element types; any element will do if none is given.
shaped_of = _container(ShapedType, "shaped")
tensor_of = _container(TensorType, "tensor")
ranked_tensor_of = _container(RankedTensorType, "ranked tensor")
unranked_tensor_of = _container(UnrankedTensorType, "unranked.tensor")
static_tensor_of = _container(RankedTensorType, "statically shaped tensor", lambda type: type.has_static_shape)
memref_of = _container(MemRefType, "memref")
unranked_memref_of = _container(UnrankedMemRefType, "unranked.memref")
any_memref_of = _container(types.BaseMemRefType, "ranked or unranked memref")
static_memref_of = _container(MemRefType, "statically shaped memref", lambda type: type.has_static_shape)
strided_memref_of = _container(MemRefType, "strided memref", lambda type: type.strides_and_offset() is not None)
vector_of = _container(VectorType, "vector")
nonzero_rank_vector_of = _container(VectorType, "vector", lambda type: type.rank > 0)
fixed_vector_of = _container(VectorType, "fixed-length vector", lambda type: not type.is_scalable)
scalable_vector_of = _container(VectorType, "scalable vector", lambda type: type.is_scalable)


def of_rank(shaped: ConstraintLike, *ranks: int, summary: str = "") -> Constraint:
    """As ODS's `TensorRankOf` and `MemRefRankOf`: `1D/2D tensor of ...`."""
    base = as_constraint(shaped)
    summary = summary or "/".join(f"{rank}D" for rank in ranks) + f" {base.summary}"
    return base.where(lambda type: type.has_rank and type.rank in ranks, "").named(summary)


def scalar_or_vector_of(*elements: ConstraintLike, summary: str = "") -> Constraint:
    """One of the elements, or a vector of one."""
    return any_of(*elements, vector_of(*elements), summary=summary)


def like(element: ConstraintLike, summary: str) -> Constraint:
    """The element itself, or a vector or tensor of it."""
    return any_of(element, vector_of(element), tensor_of(element), summary=summary)


BOOL_LIKE = like(types.I1, "bool-like")
FLOAT_LIKE = like(ANY_FLOAT, "floating-point-like")
SIGNLESS_INTEGER_LIKE = like(SIGNLESS_INTEGER, "signless-integer-like")
SIGNLESS_INTEGER_OR_INDEX_LIKE = like(SIGNLESS_INTEGER_OR_INDEX, "signless-integer-like")


def sized_region(count: int) -> Constraint:
    """A region with exactly this many blocks."""
    return Constraint(f"region with {count} blocks", lambda region: len(region) == count)


def max_sized_region(count: int) -> Constraint:
    """A region with at most this many blocks."""
    return Constraint(f"region with at most {count} blocks", lambda region: len(region) <= count)


def min_sized_region(count: int) -> Constraint:
    """A region with at least this many blocks."""
    return Constraint(f"region with at least {count} blocks", lambda region: len(region) >= count)
