"""The hooks of the dialect, of constants, of elementwise ops and of shape arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, inf, isfinite
from typing import Any

from brogue.dialects.pd.hooks.base import Hooked, Shaped, hooks
from brogue.dialects.pd.sizes import (
    Shape,
    axis_in,
    broadcast,
)
from brogue.interfaces.inlining import InlineAware
from brogue.ir.attributes import FloatAttr
from brogue.ir.construction import create
from brogue.ir.core import Operation
from brogue.ir.elements import ElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import DYNAMIC, F32, I1, I64, FloatType, IntegerType
from brogue.rewrite.behaviour import constant_of


@hooks.dialect("pd")
class _Dialect:
    rules = "brogue.dialects.pd.rules"
    lowering = "brogue.conversions.pd_to_linalg"

    @staticmethod
    def make_constant(value: Attribute, type: Type) -> Operation | None:
        fits = isinstance(value, ElementsAttr) and value.type is type
        return create("pd.constant", attributes={"value": value}) if fits else None


hooks.op("pd.*")(InlineAware)


@hooks.op("pd.constant")
class _Constant(Hooked):
    def fold(self, constants: Sequence[Attribute | None]) -> Any:
        return self.get_attribute("value")


@hooks.op("pd.scale")
class _Scale(Hooked):
    def verify_signature(self) -> None:
        if isinstance(self.x.type.element_type, IntegerType) and (self.scale % 1 or self.bias % 1):
            raise self.error("needs a whole 'scale' and 'bias' for integers")


@hooks.op("pd.dropout")
class _Dropout(Hooked):
    def verify_signature(self) -> None:
        if not 0 <= self.dropout_prob <= 1:
            raise self.error("needs a 'dropout_prob' from 0 to 1")


@hooks.op("pd.softmax", "pd.log_softmax", "pd.cumsum", "pd.cumprod")
class _AlongAxis(Hooked):
    def verify_signature(self) -> None:
        axis_in(self, self.axis, self.x.type.rank)


@hooks.op("pd.cast")
class _Cast(Hooked):
    def verify_signature(self) -> None:
        if self.x.type.shape != self.result.type.shape:
            raise self.error("cannot change the shape")


@hooks.op("pd.elementwise_*", "pd.bitwise_*", "pd.atan2", "pd.copysign")
class _Binary(Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        return broadcast(self, self.x.type.shape, self.y.type.shape, self.axis)


@hooks.op("pd.equal", "pd.not_equal", "pd.less_*", "pd.greater_*")
class _Comparison(_Binary):
    def _element_type(self) -> Type:
        return I1


@hooks.op("pd.where")
class _Where(Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type([self.x, self.y])
        return broadcast(self, self.condition.type.shape, broadcast(self, self.x.type.shape, self.y.type.shape))

    def _element_type(self) -> Type:
        element_type: Type = self.x.type.element_type
        return element_type


@hooks.op("pd.shape")
class _Shape(Shaped):
    def _shape(self) -> Shape:
        return (self.x.type.rank,)

    def _element_type(self) -> Type:
        return I64


@hooks.op("pd.range")
class _Range(Shaped):
    def _shape(self) -> Shape:
        self._require_one_element_type()
        known = [each.values()[0] for each in map(constant_of, self.operands) if isinstance(each, ElementsAttr)]
        if len(known) < 3:
            return (DYNAMIC,)
        start, end, step = known
        count = _steps(start, end, step, self._element_type()) if step else inf
        if not isfinite(count) or count >= 1 << 62:
            raise self.error("never reaches its end")
        return (max(ceil(count), 0),)


def _steps(start: float, end: float, step: float, type: Type) -> float:
    """Paddle counts in the type of the elements: a double would find a fourth f32 step of 0.1 before 0.3."""
    if not isinstance(type, FloatType):
        return -((start - end) // step)
    held = type if type.width > 32 else F32
    return FloatAttr(FloatAttr(end - start, held).value / step, held).value
