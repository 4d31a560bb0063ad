"""The free functions and constants of MLIR, LLVM and the C++ library, by their names without a namespace."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise, zip_longest
from typing import Any

from brogue.analysis.symbols import SymbolTables
from brogue.ir.attributes import StringAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type, TypedAttr
from brogue.ir.type_traits import all_shapes_compatible
from brogue.ir.types import (
    DYNAMIC,
    I1,
    FloatType,
    IntegerType,
    OpaqueType,
    RankedTensorType,
    ShapedType,
    TensorType,
    TupleType,
    UnrankedTensorType,
    VectorType,
    compatible_shapes,
)
from brogue.ods.cpp.values import APInt, Function, Unknown, equal, items, truth


def find_verdict(tests: Iterable[Callable[[], object]], decisive: bool) -> bool:
    """Three-valued `||` if `decisive` is true, else `&&`: an unknown test matters only if no other decides."""
    doubt = None
    for test in tests:
        try:
            if truth(test()) is decisive:
                return decisive
        except Unknown as unknown:
            doubt = doubt or unknown
    if doubt is not None:
        raise doubt
    return not decisive


def _quantifier(decisive: bool, negated: bool = False) -> Function:
    def test(range: Any, *rest: Any) -> bool:  # `std::` passes the range's end as well
        return find_verdict([partial(rest[-1], item) for item in items(range)], decisive) != negated

    return test


def element_type(subject: Any) -> Any:
    type: Any = subject.type if isinstance(subject, Value | TypedAttr) else subject
    return type.element_type if isinstance(type, ShapedType) or getattr(type, "is_shaped", False) else type


def flattened_types(type: Type) -> tuple[Type, ...]:
    if not isinstance(type, TupleType):
        return (type,)
    return tuple(leaf for member in type.types for leaf in flattened_types(member))


def broadcast_shape(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...] | None:
    """The shape that both broadcast to, as in NumPy, if there is one."""
    sizes = []
    for pair in zip_longest(reversed(first), reversed(second), fillvalue=1):
        fixed = set(pair) - {1, DYNAMIC}
        if len(fixed) > 1:
            return None
        sizes.append(fixed.pop() if fixed else DYNAMIC if DYNAMIC in pair else 1)
    return tuple(reversed(sizes))


def _broadcast_type(first: Type, second: Type, element: Type | None = None) -> Type | None:
    if element is None and element_type(first) is not element_type(second):
        return None
    element = element or element_type(first)
    kinds: set[Any] = {type(each) for each in (first, second) if isinstance(each, VectorType | TensorType)}
    if VectorType in kinds and len(kinds) > 1:
        return None
    if UnrankedTensorType in kinds:
        return UnrankedTensorType(element)
    shape = broadcast_shape(getattr(first, "shape", ()), getattr(second, "shape", ()))
    return None if shape is None else kinds.pop()(shape, element) if kinds else element


def _compatible_shape(first: Any, second: Any) -> bool:
    if isinstance(first, Type):
        return compatible_shapes(first, second)
    return compatible_shapes(RankedTensorType(first, I1), RankedTensorType(second, I1))


def _is_sorted(range: Any, *rest: Any) -> bool:
    return all(earlier <= later for earlier, later in pairwise(items(range)))


def _adjacent_find(range: Any, *rest: Any) -> Sequence[Any]:
    test = rest[-1] if rest and callable(rest[-1]) else equal
    listed = items(range)
    return next((listed[at:] for at, pair in enumerate(pairwise(listed)) if truth(test(*pair))), ())


def _lookup(user: Operation, symbol: Any) -> Operation | None:
    return SymbolTables().lookup(user, symbol.value if isinstance(symbol, StringAttr) else symbol)


def _range(*given: Any) -> Any:
    return tuple(items(given[0])) if given else ()


def _types(*given: Any) -> tuple[Type, ...]:
    return tuple(each.type if isinstance(each, Value) else each for each in _range(*given))


def _same(value: Any = None) -> Any:
    return value


# The llvm dialect is built in, and many dialects' constraints are written with these helpers of its.


def _llvm_mnemonic(type: Type) -> str:
    return str(getattr(type, "mnemonic", "")) if getattr(type, "dialect_name", "") == "llvm" else ""


def _is_llvm_float(type: Type) -> bool:
    if isinstance(type, FloatType):
        return type.name in ("bf16", "f16", "f32", "f64", "f80", "f128")
    return _llvm_mnemonic(type) == "ppc_fp128"


def _is_llvm_outer(type: Type) -> bool:
    if isinstance(type, OpaqueType):
        raise Unknown(f"'{type}'")
    scalar = _is_llvm_float(type) or (isinstance(type, IntegerType) and type.is_signless)
    return scalar or _llvm_mnemonic(type) != "" or (isinstance(type, VectorType) and type.rank == 1)


def _is_llvm_type(type: Any) -> bool:
    return _is_llvm_outer(type) and all(_is_llvm_type(part) for part in type.children() if isinstance(part, Type))


def _is_llvm_vector(type: Type) -> bool:
    if not isinstance(type, VectorType) or type.rank != 1:
        return False
    return _is_llvm_outer(type.element_type) and _llvm_mnemonic(type.element_type) in ("", "ptr")


def _is_llvm_loadable(type: Type) -> bool:
    if _llvm_mnemonic(type) == "target":
        raise Unknown("supportsMemOps")
    return _is_llvm_outer(type) and _llvm_mnemonic(type) not in ("void", "func", "label", "metadata", "token")


FUNCTIONS: dict[str, Function] = {
    "all_of": _quantifier(False),
    "any_of": _quantifier(True),
    "none_of": _quantifier(True, negated=True),
    "all_equal": lambda range: len(set(items(range))) < 2,
    "is_splat": lambda range: len(set(items(range))) == 1,
    "is_contained": lambda range, wanted: any(equal(item, wanted) for item in items(range)),
    "count": lambda range, wanted: sum(equal(item, wanted) for item in items(range)),
    "count_if": lambda range, test: sum(truth(test(item)) for item in items(range)),
    "map_range": lambda range, change: tuple(map(change, items(range))),
    "reverse": lambda range: _range(range)[::-1],
    "is_sorted": _is_sorted,
    "adjacent_find": _adjacent_find,
    "begin": _range,
    "end": lambda range: (),
    "size": lambda range: len(items(range)),
    "range_size": lambda range: len(items(range)),
    "empty": lambda range: not items(range),
    "hasSingleElement": lambda range: len(items(range)) == 1,
    "hasNItems": lambda range, count: len(items(range)) == count,
    "hasNItemsOrMore": lambda range, count: len(items(range)) >= count,
    "hasNItemsOrLess": lambda range, count: len(items(range)) <= count,
    "equal": lambda left, right: equal(_range(left), _range(right)),
    "equal_to": lambda: equal,
    "not_equal_to": lambda: lambda left, right: not equal(left, right),
    "less": lambda: lambda left, right: left < right,
    "less_equal": lambda: lambda left, right: left <= right,
    "greater": lambda: lambda left, right: left > right,
    "greater_equal": lambda: lambda left, right: left >= right,
    "min": min,
    "max": max,
    "abs": abs,
    **dict.fromkeys(("Log2_32", "Log2_64"), lambda number: int(number).bit_length() - 1),
    "Log2_32_Ceil": lambda number: ((number - 1) % (1 << 32)).bit_length(),
    "Log2_64_Ceil": lambda number: ((number - 1) % (1 << 64)).bit_length(),
    "isPowerOf2_32": lambda number: number > 0 and number.bit_count() == 1,
    "isPowerOf2_64": lambda number: number > 0 and number.bit_count() == 1,
    "APInt": lambda width, value, signed=False: APInt(value, width),
    "APFloat": float,
    "SmallVector": lambda *given: (given[1],) * given[0] if len(given) == 2 else _range(*given),
    "SmallString": lambda parts="": "".join(parts),
    "TypeRange": _types,
    **dict.fromkeys("ArrayRef makeArrayRef to_vector vector ValueRange".split(), _range),
    **dict.fromkeys("StringRef StringLiteral Twine string".split(), lambda text="": text),
    **dict.fromkeys("optional Optional make_optional move to_underlying Builder OpBuilder".split(), _same),
    "succeeded": truth,
    "failed": lambda result: not truth(result),
    "success": lambda holds=True: truth(holds),
    "failure": lambda holds=True: not truth(holds),
    "bitEnumContainsAll": lambda bits, wanted: bits & wanted == wanted,
    "bitEnumContainsAny": lambda bits, wanted: bits & wanted != 0,
    "getElementTypeOrSelf": element_type,
    "getFlattenedTypes": flattened_types,
    "isOpaqueTypeWithName": lambda type, dialect, data: type is OpaqueType(dialect, data),
    "isStrided": lambda memref: memref.strides_and_offset() is not None,
    "verifyCompatibleShape": _compatible_shape,
    "verifyCompatibleShapes": lambda given, others=None: (
        all_shapes_compatible(_types(given))
        if others is None
        else len(given) == len(others) and all(map(compatible_shapes, given, others))
    ),
    "getBroadcastedType": _broadcast_type,
    "getI1SameShape": lambda type: type.clone(None, I1) if isinstance(type, ShapedType) else I1,
    "isDynamic": lambda size: size == DYNAMIC,
    "isStatic": lambda size: size != DYNAMIC,
    "lookupNearestSymbolFrom": _lookup,
    "extractFromIntegerArrayAttr": lambda array: tuple(integer.value for integer in array),
    "isCompatibleType": _is_llvm_type,
    "isCompatibleOuterType": _is_llvm_outer,
    "isCompatibleFloatingPointType": _is_llvm_float,
    "isCompatibleVectorType": _is_llvm_vector,
    "isLoadableType": _is_llvm_loadable,
    "isScalableVectorType": lambda type: type.is_scalable,
    "getVectorElementType": lambda type: type.element_type,
    "getVectorNumElements": lambda type: (type.num_elements, type.is_scalable),
}
CONSTANTS: dict[str, Any] = {
    "true": True,
    "false": False,
    "nullptr": None,
    "nullopt": None,
    "None": None,
    "kDynamic": DYNAMIC,
    "kDynamicSize": DYNAMIC,
    "NoAlias": 0,
    "OverridableAlias": 1,
    "FinalAlias": 2,
    "Signless": 0,
    "Signed": 1,
    "Unsigned": 2,
}
