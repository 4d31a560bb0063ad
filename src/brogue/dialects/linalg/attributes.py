"""The dialect's enumerations, and the constraints on its properties."""

from __future__ import annotations

from brogue.declare import AFFINE_MAP_ATTR, Enum, EnumAttr, array_attr

UNARY = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf".split()
BINARY = "add sub mul div div_unsigned max_signed min_signed max_unsigned min_unsigned powf".split()
TERNARY = ["select"]
ARITY = dict.fromkeys(UNARY, 1) | dict.fromkeys(BINARY, 2) | dict.fromkeys(TERNARY, 3)


def _enum(name: str, cases: list[str]) -> Enum:
    numbers = ", ".join(map(str, range(len(cases))))
    return Enum(f"::mlir::linalg::{name}", cases, f"allowed 32-bit signless integer cases: {numbers}")


ITERATOR_TYPE = Enum("::mlir::utils::IteratorType", ["parallel", "reduction"], "Iterator type")


class _Bracketed(EnumAttr, syntax="`<` $value `>`"):
    pass


class IteratorTypeAttr(_Bracketed, name="linalg.iterator_type", enum=ITERATOR_TYPE, record="IteratorTypeEnum"):
    """Whether the trips of a loop are independent, or combine into one element."""


class UnaryFnAttr(_Bracketed, name="linalg.unary_fn", enum=_enum("UnaryFn", UNARY), record="UnaryFnAttr"):
    """A function of one number."""


class BinaryFnAttr(_Bracketed, name="linalg.binary_fn", enum=_enum("BinaryFn", BINARY), record="BinaryFnAttr"):
    """A function of two numbers."""


class TernaryFnAttr(_Bracketed, name="linalg.ternary_fn", enum=_enum("TernaryFn", TERNARY), record="TernaryFnAttr"):
    """A function of three numbers."""


class ElementwiseKindAttr(
    _Bracketed, name="linalg.elementwise_kind", enum=_enum("ElementwiseKind", list(ARITY)), record="ElementwiseKindAttr"
):
    """The function that `linalg.elementwise` applies."""


class TypeFnAttr(
    _Bracketed, name="linalg.type_fn", enum=_enum("TypeFn", ["cast_signed", "cast_unsigned"]), record="TypeFnAttr"
):
    """Whether a conversion takes integers as signed."""


MAPS_ATTR = array_attr(AFFINE_MAP_ATTR, "AffineMap array attribute")
ITERATORS_ATTR = array_attr(IteratorTypeAttr, "Iterator type should be an enum.")
