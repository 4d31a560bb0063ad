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
from brogue.dialects.stablehlo.agreement import (
    stored_width,
)
from brogue.dialects.stablehlo.base import (
    Inferring,
    Tensor,
    TensorResult,
    check_constant_shape,
    check_dimensions,
    check_length,
    check_result_shape,
    check_same_element,
    check_same_shape,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_TENSOR,
    DIMENSION,
    INTEGER_OR_FLOAT_TENSOR,
    NUMBER_TENSOR,
    ORDERED_TENSOR,
    STATIC_SIZES,
    TENSOR,
    is_quantized,
    static,
)
from brogue.dialects.stablehlo.enums import (
    RngAlgorithmAttr,
    RngDistributionAttr,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, parse_signature, signature_types
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr, ElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FloatType, IntegerType
from brogue.support.hints import Any, Self


def _print_elements(p: OpPrinter, value: ElementsAttr) -> None:
    """In hexadecimal, jaxlib wants a byte for each boolean, where MLIR 22 packs them."""
    count, options = value.num_elements, p.options
    is_hex = not value.is_splat and 0 <= options.hex_above < count and not 0 <= options.elide_elements_above < count
    if is_hex and isinstance(value, DenseElementsAttr) and value.layout.is_packed:
        p.write(f'dense<"0x{bytes(value.bit_patterns()).hex()}"> : ')
        p.type(value.type)
    else:
        p.attribute(value)


class Constant(Inferring, name="stablehlo.constant", traits=[PURE, CONSTANT_LIKE, REPEATABLE_SYNTAX]):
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
            _print_elements(p, self.value)
            return
        p.write("() <{value = ")
        p.attribute(self.value)
        p.write("}>")
        p.op_attributes(self, elided=["value"])
        p.write(" : ")
        p.signature(self)

    def result_names(self) -> str:
        return "c" if isinstance(self.output.type.element_type, IntegerType) else "cst"

    @classmethod
    def build(cls, array: Any, type: Type | None = None, **keywords: Any) -> Self:
        """From a NumPy array, or from what NumPy makes one of."""
        from brogue.ir.arrays import dense_from_numpy  # NumPy is optional

        return cls(dense_from_numpy(array, type), **keywords)

    def infer_types(self) -> list[Type]:
        return [self.value.type]

    def verify_signature(self) -> None:
        element: Any = self.output.type.element_type
        if not is_quantized(element):
            super().verify_signature()
            return
        stored = self.value.element_type
        is_storage = isinstance(stored, IntegerType) and stored.width == stored_width(element)
        require(self, is_storage or stored is element, "expects a quantized value to have the storage type")
        check_result_shape(self, self.value.shaped_type.shape)


def make_constant(attribute: Attribute, type: Type) -> Operation | None:
    return (
        Constant(attribute)
        if isinstance(attribute, ElementsAttr) and attribute.type is type and TENSOR.accepts(type)
        else None
    )


class Iota(Op, name="stablehlo.iota", traits=[PURE], syntax="`dim` `=` $iota_dimension attr-dict `:` type($output)"):
    """Each element is its own index along one dimension."""

    iota_dimension: int = prop(DIMENSION)
    output: TensorResult = result(static(NUMBER_TENSOR))

    def verify_signature(self) -> None:
        check_dimensions(self, "iota_dimension", [self.iota_dimension], self.output.type.rank)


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

    def verify_signature(self) -> None:
        check_dimensions(self, "iota_dimension", [self.iota_dimension], self.result.type.rank)
        check_length(self, "output_shape", self.output_shape.type.shape[0], self.result.type.rank)

    def verify(self) -> None:
        check_constant_shape(self, self.output_shape, self.result.type)


class Rng(
    Op, name="stablehlo.rng", syntax=f"$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution {SIGNATURE}"
):
    """Random numbers from a hidden state: uniform from `a` up to `b`, or normal with mean `a` and deviation `b`."""

    a: Tensor = operand(of_rank(ORDERED_TENSOR, 0))
    b: Tensor = operand(of_rank(ORDERED_TENSOR, 0))
    shape: Tensor = operand(STATIC_SIZES)
    rng_distribution: str = prop(RngDistributionAttr)
    result: TensorResult = result(ORDERED_TENSOR)

    def verify_signature(self) -> None:
        check_same_element(self, "a, b and the result", [self.a, self.b, self.result])
        check_length(self, "shape", self.shape.type.shape[0], self.result.type.rank)
        is_float = isinstance(self.a.type.element_type, FloatType)
        require(self, is_float or self.rng_distribution != "NORMAL", "needs floats for the normal distribution")

    def verify(self) -> None:
        check_constant_shape(self, self.shape, self.result.type)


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

    def verify_signature(self) -> None:
        check_same_shape(self, "both states", [self.initial_state, self.output_state])

    def result_names(self) -> tuple[str, ...]:
        return "output_state", "output"
