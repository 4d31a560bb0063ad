"""The dialect's enumerations."""

from __future__ import annotations

from brogue.declare import Enum, EnumAttr
from brogue.ir.term import Type
from brogue.ir.types import INDEX, FloatType, IntegerType

_INTEGER_KINDS = {"minui": 2, "minsi": 3, "maxui": 5, "maxsi": 6, "and": 8, "or": 9, "xor": 10}
_FLOAT_KINDS = {"minnumf": 4, "maxnumf": 7, "maximumf": 12, "minimumf": 11}
_KINDS = "add mul minui minsi minnumf maxui maxsi maxnumf and or xor maximumf minimumf".split()
_NUMBERS = {"add": 0, "mul": 1} | _INTEGER_KINDS | _FLOAT_KINDS

COMBINING_KIND = Enum(
    "::mlir::vector::CombiningKind",
    {kind: _NUMBERS[kind] for kind in _KINDS},
    "Kind of combining function for contractions and reductions",
)
ITERATOR_TYPE = Enum("::mlir::vector::IteratorType", ["parallel", "reduction"], "Iterator type")
PUNCTUATION = Enum(
    "::mlir::vector::PrintPunctuation",
    ["no_punctuation", "newline", "comma", "open", "close"],
    "Punctuation for separating vectors or vector elements",
)


class _Bracketed(EnumAttr, syntax="`<` $value `>`"):
    pass


class KindAttr(_Bracketed, name="vector.kind", enum=COMBINING_KIND, record="Vector_CombiningKindAttr"):
    """How a reduction combines two elements."""


class IteratorTypeAttr(_Bracketed, name="vector.iterator_type", enum=ITERATOR_TYPE, record="Vector_IteratorTypeEnum"):
    """Whether a loop of a contraction is kept or summed over."""


class PunctuationAttr(_Bracketed, name="vector.punctuation", enum=PUNCTUATION, record="Vector_PrintPunctuation"):
    """What `vector.print` writes after its value."""


def can_combine(kind: str, type: Type) -> bool:
    """Whether two values of `type` can be combined in this way."""
    if isinstance(type, FloatType):
        return kind not in _INTEGER_KINDS
    return (isinstance(type, IntegerType) or type is INDEX) and kind not in _FLOAT_KINDS
