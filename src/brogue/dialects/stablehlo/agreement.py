"""When two types may stand for the same values. A dynamic size agrees with any size within its bound."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from brogue.dialects.stablehlo.attributes import Bounds
from brogue.dialects.stablehlo.constraints import is_per_axis, is_quantized
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, I1, ComplexType, IntegerType, RankedTensorType, TupleType, bit_width
from brogue.support.hints import Any


def sizes_agree(*sizes: int) -> bool:
    return len(set(sizes) - {DYNAMIC}) <= 1


def shapes_agree(*shapes: Sequence[int]) -> bool:
    return len(set(map(len, shapes))) <= 1 and all(sizes_agree(*sizes) for sizes in zip(*shapes, strict=True))


def known_size(sizes: Iterable[int]) -> int:
    """The first size that is not dynamic, if there is one."""
    return next((size for size in sizes if size != DYNAMIC), DYNAMIC)


def bounds_of(type: RankedTensorType) -> Sequence[int]:
    return type.encoding.bounds if isinstance(type.encoding, Bounds) else [DYNAMIC] * type.rank


def bounded(shape: Sequence[int], element_type: Type, bounds: Sequence[int]) -> RankedTensorType:
    """A tensor type that keeps the bounds of its dynamic sizes."""
    kept = [bound if size == DYNAMIC else DYNAMIC for size, bound in zip(shape, bounds, strict=True)]
    return RankedTensorType(shape, element_type, Bounds(kept) if set(kept) - {DYNAMIC} else None)


def with_element(type: RankedTensorType, element_type: Type) -> RankedTensorType:
    return RankedTensorType(type.shape, element_type, type.encoding)


def real_part(type: Type) -> Type:
    return type.element_type if isinstance(type, ComplexType) else type


def _essence(element: Any) -> object:
    """Quantized types agree whatever their scales and zero points."""
    if not is_quantized(element):
        return element
    storage = element.storage_type, element.is_signed, element.storage_type_min, element.storage_type_max
    return storage, element.expressed_type, is_per_axis(element)


def elements_agree(*elements: Type) -> bool:
    return len(set(map(_essence, elements))) <= 1


def _fits_bounds(type: RankedTensorType, other: RankedTensorType) -> bool:
    return all(bound == DYNAMIC or size <= bound for size, bound in zip(type.shape, bounds_of(other), strict=False))


def types_agree(first: Type, second: Type) -> bool:
    if isinstance(first, TupleType) and isinstance(second, TupleType):
        return lists_agree(first.types, second.types)
    if first is second or not isinstance(first, RankedTensorType) or not isinstance(second, RankedTensorType):
        return first is second
    has_shape = shapes_agree(first.shape, second.shape) and _fits_bounds(first, second) and _fits_bounds(second, first)
    return has_shape and elements_agree(first.element_type, second.element_type)


def lists_agree(first: Sequence[Type], second: Sequence[Type]) -> bool:
    return len(first) == len(second) and all(map(types_agree, first, second))


def most_specific(types: Sequence[RankedTensorType]) -> RankedTensorType:
    """All that is known of a tensor that has each of these types, whose shapes agree."""
    if all(type is types[0] for type in types):
        return types[0]
    shape = [known_size(sizes) for sizes in zip(*(type.shape for type in types), strict=True)]
    limits = zip(*map(bounds_of, types), strict=True)
    return bounded(shape, types[0].element_type, [min(set(each) - {DYNAMIC}, default=DYNAMIC) for each in limits])


def least_specific(types: Sequence[Type]) -> Type:
    """The type of a value that has one of these types, which agree."""
    tensors = [type for type in types if isinstance(type, RankedTensorType)]
    if len(set(tensors)) <= 1:
        return types[0]
    shapes = zip(*(type.shape for type in tensors), strict=True)
    return RankedTensorType([each[0] if len(set(each)) == 1 else DYNAMIC for each in shapes], tensors[0].element_type)


def stored_width(element: Any) -> int:
    if isinstance(element, ComplexType):
        return 2 * bit_width(element.element_type)
    return bit_width(element.storage_type if is_quantized(element) else element)


def _family(element: Any) -> object:
    if is_quantized(element):
        return "quantized", element.expressed_type
    return IntegerType if element is I1 else type(element)


def can_promote(narrow: Type, wide: Type) -> bool:
    """Whether a reduction may hold elements of one type in the other: it is of the same kind, and no narrower."""
    return _family(narrow) == _family(wide) and stored_width(narrow) <= stored_width(wide)
