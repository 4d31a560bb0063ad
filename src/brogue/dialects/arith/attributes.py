"""The enums and attributes of `arith`, some of which other dialects share."""

from __future__ import annotations

from brogue.declare import BitEnum, Enum, EnumAttr, enum_attr
from brogue.support.hints import Final

CMPI_PREDICATE: Final = Enum("CmpIPredicate", "eq ne slt sle sgt sge ult ule ugt uge".split())
CMPF_PREDICATE: Final = Enum(
    "CmpFPredicate", "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()
)
ROUNDING_MODE: Final = Enum(
    "RoundingMode",
    "to_nearest_even downward upward toward_zero to_nearest_away".split(),
    "Floating point rounding mode",
)
FAST_MATH_FLAGS: Final = BitEnum(
    "::mlir::arith::FastMathFlags",
    {"none": 0, "reassoc": 1, "nnan": 2, "ninf": 4, "nsz": 8, "arcp": 16, "contract": 32, "afn": 64, "fast": 127},
    "Floating point fast math flags",
    separator=",",
    primary_groups=True,
)
OVERFLOW_FLAGS: Final = BitEnum(
    "::mlir::arith::IntegerOverflowFlags",
    {"none": 0, "nsw": 1, "nuw": 2},
    "Integer overflow arith flags",
    separator=", ",
    primary_groups=True,
)

CMPI_PREDICATE_ATTR: Final = enum_attr(CMPI_PREDICATE)
CMPF_PREDICATE_ATTR: Final = enum_attr(CMPF_PREDICATE)
ROUNDING_MODE_ATTR: Final = enum_attr(ROUNDING_MODE, 32)

NO_FLAGS: Final[frozenset[str]] = frozenset()


class FastMathAttr(
    EnumAttr, name="arith.fastmath", enum=FAST_MATH_FLAGS, syntax="`<` $value `>`", record="Arith_FastMathAttr"
):
    """The liberties that may be taken with a float op."""


class OverflowAttr(
    EnumAttr, name="arith.overflow", enum=OVERFLOW_FLAGS, syntax="`<` $value `>`", record="Arith_IntegerOverflowAttr"
):
    """The kinds of wrapping that make an integer op's result poison."""
