"""MLIR's native op traits, by their C++ names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from brogue.analysis.symbols import SYMBOL_TABLE
from brogue.declare.ops import OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES
from brogue.interfaces.loops import PARALLEL_REGION
from brogue.ir import effects, traits, type_traits
from brogue.ir.core import Operation
from brogue.ir.shaped_types import as_builtin
from brogue.ir.spec import STRUCTURAL, Trait
from brogue.ir.term import Type
from brogue.ir.types import (
    DYNAMIC,
    I1,
    INDEX,
    FloatType,
    IntegerType,
    RankedTensorType,
    ShapedType,
    TensorType,
    VectorType,
)
from brogue.ods.headers.shaped_types import broadcast_shape


def _scalar_of(type: Type) -> Type:
    return _scalar_of(type.element_type) if isinstance(type, VectorType | TensorType) else type


def _all_like(name: str, test: Callable[[Type], bool], message: str) -> Trait:
    def verify(op: Operation) -> None:
        if not all(map(test, map(_scalar_of, op.result_types if name.startswith("Results") else op.operand_types))):
            raise op.error(message)

    return Trait(name, verify=verify, signature_only=True)


def _is_signless(type: Type) -> bool:
    return type is INDEX or (isinstance(type, IntegerType) and type.is_signless)


def _is_float(type: Type) -> bool:
    return isinstance(type, FloatType)


def _need_operands(op: Operation) -> None:
    if not op.operands:
        raise op.error("expected 1 or more operands, but found 0")


def _same_rank(op: Operation) -> None:
    _need_operands(op)
    operands, results = (
        [type.rank for type in map(as_builtin, types) if isinstance(type, ShapedType) and type.has_rank]
        for types in (op.operand_types, op.result_types)
    )
    if len(set(operands)) > 1:
        raise op.error("operands don't have matching ranks")
    if len(set(operands + results)) > 1:
        raise op.error("result type has different rank than operands")


def _shape_text(shape: Sequence[int]) -> str:
    return "'" + "x".join("?" if size == DYNAMIC else str(size) for size in shape) + "'"


def _broadcastable(op: Operation) -> None:
    types = [*op.operand_types, *op.result_types]
    if any(isinstance(type, TensorType) for type in types) and any(isinstance(type, VectorType) for type in types):
        raise op.error("cannot broadcast vector with tensor", named=False)
    shapes = [type.shape for type in op.operand_types if isinstance(type, RankedTensorType)]
    if not shapes:
        return
    start: Any = ()
    shape = reduce(lambda sofar, other: None if sofar is None else broadcast_shape(sofar, other), shapes, start)
    if shape is None:
        raise op.error("operands don't have broadcast-compatible shapes")
    for type in op.result_types:
        if isinstance(type, RankedTensorType):
            tail = type.shape[max(type.rank - len(shape), 0) :]
            if len(tail) != len(shape) or any(
                a != b and DYNAMIC not in (a, b) for a, b in zip(tail, shape, strict=True)
            ):
                message = "not broadcast compatible with broadcasted operands's shapes"
                raise op.error(f"result type {_shape_text(type.shape)} {message} {_shape_text(shape)}")


def _distinct_objects(op: Operation) -> None:
    if len(op.operands) != len(op.results):
        raise op.error("operand and result count mismatch")
    for at, (given, returned) in enumerate(zip(op.operand_types, op.result_types, strict=True)):
        if given is not returned:
            raise op.error(f"operand and result type mismatch at index {at}")


def count_trait(name: str, parameters: Sequence[str]) -> Trait | None:
    """`OneResult`, `NOperands<2>`, `AtLeastNRegions<1>` and their kin."""
    noun = next((noun for noun in ("Operand", "Result", "Region", "Successor") if name.rstrip("s").endswith(noun)), "")
    amount = name.rstrip("s").removesuffix(noun)
    given = parameters[0] if parameters and amount in ("N", "AtLeastN") else ""
    count = int(given) if given.isdigit() else {"Zero": 0, "One": 1, "Variadic": 0}.get(amount)
    if not noun or count is None:
        return None
    is_least = amount in ("AtLeastN", "Variadic")

    def verify(op: Operation) -> None:
        found = len(getattr(op, f"{noun.lower()}s"))
        if found < count or (found > count and not is_least):
            raise op.error(f"expected {count}{' or more' * is_least} {noun.lower()}s, but found {found}")

    return Trait(name, verify=verify, signature_only=True, stage=STRUCTURAL)


_WITHOUT_CHECKS = """
    FirstAttrDerivedResultType FunctionLike HasDefaultDLTIDataLayout InferShapedTypeOpAdaptor InferTensorType
    InferTypeOpAdaptor MemRefsNormalizable Scalarizable Tensorizable Vectorizable
""".split()
_ALL = [
    *(each for module in (traits, type_traits) for each in vars(module).values() if isinstance(each, Trait)),
    *map(Trait, _WITHOUT_CHECKS),
    OPERAND_SEGMENT_SIZES,
    RESULT_SEGMENT_SIZES,
    PARALLEL_REGION,
    SYMBOL_TABLE,
    effects.RECURSIVE_MEMORY_EFFECTS,
    _all_like("OperandsAreFloatLike", _is_float, "requires a float type"),
    _all_like("OperandsAreSignlessIntegerLike", _is_signless, "requires an integer or index type"),
    _all_like("ResultsAreBoolLike", lambda type: type is I1, "requires a bool result type"),
    _all_like("ResultsAreFloatLike", _is_float, "requires a floating point type"),
    _all_like("ResultsAreSignlessIntegerLike", _is_signless, "requires an integer or index type"),
    Trait("SameOperandsAndResultRank", verify=_same_rank, signature_only=True),
    Trait("ResultsBroadcastableShape", verify=_broadcastable, signature_only=True),
    Trait("DistinctObjectsTrait", verify=_distinct_objects, signature_only=True),
]
NATIVE_TRAITS = {trait.name: trait for trait in _ALL} | {
    "AlwaysSpeculatableImplTrait": effects.ALWAYS_SPECULATABLE,
    "RecursivelySpeculatableImplTrait": effects.RECURSIVELY_SPECULATABLE,
    "HasRecursiveSideEffects": effects.RECURSIVE_MEMORY_EFFECTS,
    "PolyhedralScope": traits.AFFINE_SCOPE,
}
