"""Ops that make tensors from nothing, or from random numbers."""

from __future__ import annotations

from brogue.declare import (
    CONSTANT_LIKE,
    ELEMENTS_ATTR,
    NO_MEMORY_EFFECT,
    PURE,
    REPEATABLE_SYNTAX,
    Op,
    OpParser,
    OpPrinter,
    OpState,
    of_rank,
    operand,
    prop,
    result,
)
from brogue.dialects.stablehlo.base import Tensor, TensorResult
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    DIMENSION,
    INTEGER_OR_FLOAT_TENSOR,
    NUMBER_TENSOR,
    ORDERED_TENSOR,
    STATIC_SIZES,
    TENSOR,
    static,
)
from brogue.dialects.stablehlo.enums import (
    RngAlgorithmAttr,
    RngDistributionAttr,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, parse_signature, signature_types
from brogue.ir.elements import ElementsAttr
from brogue.ir.types import IntegerType


class Constant(Op, name="stablehlo.constant", traits=[PURE, CONSTANT_LIKE, REPEATABLE_SYNTAX]):
    """A tensor of given elements."""

    value: ElementsAttr = prop(ELEMENTS_ATTR)
    output: TensorResult = result(static(ANY_TENSOR))

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        if p.accept("("):  # the form for a quantized result, whose value has the storage type
            p.expect(")")
            if p.accept("<"):
                state.attributes |= p.parse_attribute_dict()
                p.expect(">")
            state.attributes |= p.accept_attribute_dict()
            state.result_types = list(signature_types(p, parse_signature(p), 0))
            return
        state.attributes |= p.accept_attribute_dict()
        start, value = p.start, p.parse_attribute()
        if not isinstance(value, ElementsAttr):
            raise p.error("invalid kind of attribute specified", start)
        state.attributes["value"], state.result_types = value, [value.type]

    def print(self, p: OpPrinter) -> None:
        if self.value.type is self.output.type:
            p.op_attributes(self, elided=["value"])
            p.write(" ")
            p.attribute(self.value)
            return
        p.write("() <{value = ")
        p.attribute(self.value)
        p.write("}>")
        p.op_attributes(self, elided=["value"])
        p.write(" : ")
        p.signature(self)

    def result_names(self) -> str:
        return "c" if isinstance(self.output.type.element_type, IntegerType) else "cst"


class Iota(Op, name="stablehlo.iota", traits=[PURE], syntax="`dim` `=` $iota_dimension attr-dict `:` type($output)"):
    """Each element is its own index along one dimension."""

    iota_dimension: int = prop(DIMENSION)
    output: TensorResult = result(static(NUMBER_TENSOR))


class DynamicIota(
    Op,
    name="stablehlo.dynamic_iota",
    traits=[NO_MEMORY_EFFECT],
    syntax=f"$output_shape `,` `dim` `=` $iota_dimension {SIGNATURE}",
):
    """An `iota` whose shape is an operand."""

    output_shape: Tensor = operand(STATIC_SIZES)
    iota_dimension: int = prop(DIMENSION)
    result: TensorResult = result(TENSOR)


class Rng(
    Op, name="stablehlo.rng", syntax=f"$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution {SIGNATURE}"
):
    """Random numbers from a hidden state: uniform from `a` up to `b`, or normal with mean `a` and deviation `b`."""

    a: Tensor = operand(of_rank(ORDERED_TENSOR, 0))
    b: Tensor = operand(of_rank(ORDERED_TENSOR, 0))
    shape: Tensor = operand(STATIC_SIZES)
    rng_distribution: str = prop(RngDistributionAttr)
    result: TensorResult = result(ORDERED_TENSOR)


class RngBitGenerator(
    Op,
    name="stablehlo.rng_bit_generator",
    traits=[NO_MEMORY_EFFECT],
    syntax=f"$initial_state `,` `algorithm` `=` $rng_algorithm {SIGNATURE}",
):
    """Random bits that follow from a state, and the next state."""

    rng_algorithm: str = prop(RngAlgorithmAttr)
    initial_state: Tensor = operand(INTEGER_OR_FLOAT_TENSOR)
    output_state: TensorResult = result(INTEGER_OR_FLOAT_TENSOR)
    output: TensorResult = result(static(INTEGER_OR_FLOAT_TENSOR))
