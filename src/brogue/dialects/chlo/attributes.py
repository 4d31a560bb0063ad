"""The dialect's attributes."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import EnumAttr, parameter
from brogue.dialects.stablehlo.attributes import DIMENSIONS, Record
from brogue.dialects.stablehlo.enums import COMPARISON_DIRECTION, COMPARISON_TYPE, PRECISION


class PrecisionAttr(EnumAttr, name="chlo.precision", enum=PRECISION):
    """How exactly an accelerator is to treat one operand of a product."""


class RaggedDotDimensionNumbers(Record, name="chlo.ragged_dot"):
    """The dimensions of a product, with the one that is cut into groups and the one that numbers those."""

    lhs_batching_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    rhs_batching_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    lhs_contracting_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    rhs_contracting_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    lhs_ragged_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())
    rhs_group_dimensions: Sequence[int] = parameter(DIMENSIONS, default=())


class ComparisonDirectionAttr(EnumAttr, name="chlo.comparison_direction", enum=COMPARISON_DIRECTION):
    """The relation that a comparison tests."""


class ComparisonTypeAttr(EnumAttr, name="chlo.comparison_type", enum=COMPARISON_TYPE):
    """The order that a comparison uses."""
