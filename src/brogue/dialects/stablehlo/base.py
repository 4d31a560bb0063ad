"""What the ops share: the check of their result types, and the checks that many constraints come down to."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import Op, Operand, VariadicOperand
from brogue.dialects.stablehlo.agreement import bounds_of, can_promote, elements_agree, lists_agree, shapes_agree
from brogue.dialects.stablehlo.attributes import bracketed
from brogue.ir.core import Operation, Region, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Type
from brogue.ir.traits import INFERS_OMITTED_TYPES
from brogue.ir.types import DYNAMIC, I1, RankedTensorType
from brogue.support.hints import TYPE_CHECKING

if TYPE_CHECKING:
    Tensor = Operand[RankedTensorType]
    Tensors = VariadicOperand[RankedTensorType]
    TensorResult = Value[RankedTensorType]
else:
    Tensor, Tensors, TensorResult = Operand, VariadicOperand, Value

PREDICATE = RankedTensorType([], I1)


def require(op: Operation, condition: object, message: str) -> None:
    if not condition:
        raise op.error(message)


def listed(types: Sequence[Type]) -> str:
    return ", ".join(f"'{type}'" for type in types) or "nothing"


def check_results(op: Operation, inferred: Sequence[Type]) -> None:
    if not lists_agree(inferred, op.result_types):
        message = f"inferred type(s) {listed(inferred)} are incompatible with return type(s) of operation"
        raise op.error(f"{message} {listed(op.result_types)}")


def check_result_shape(op: Operation, shape: Sequence[int]) -> None:
    """For an op whose result may have any element type."""
    type = op.result.type
    assert isinstance(type, RankedTensorType)
    check_results(op, [RankedTensorType(shape, type.element_type)])


def check_bounds(op: Operation) -> None:
    for type in (*op.operand_types, *op.result_types):
        if isinstance(type, RankedTensorType) and type.encoding is not None:
            bounds = bounds_of(type)
            require(op, len(bounds) == type.rank, f"needs a bound or '?' for each dimension of '{type}'")
            is_sound = all(DYNAMIC in pair for pair in zip(bounds, type.shape, strict=True))
            require(op, is_sound, f"has a bound for a static dimension of '{type}'")


class Inferring(Op, traits=[INFERS_OMITTED_TYPES]):
    """An op whose result types follow from its operands and properties, which `infer_types` checks on the way."""

    def infer_types(self) -> Sequence[Type]:
        raise NotImplementedError

    def verify_signature(self) -> None:
        check_bounds(self)
        check_results(self, self.infer_types())


class InferringFromRegions(Inferring):
    """The same, where the regions have a say. They are still empty when the op is built from Python."""

    def verify_signature(self) -> None:
        check_bounds(self)

    def verify_regions(self) -> None:
        check_results(self, self.infer_types())


def check_dimensions(op: Operation, name: str, dimensions: Sequence[int], rank: int, ordered: bool = False) -> None:
    """Each must be a dimension of a tensor of this rank, and be named once."""
    for each in dimensions:
        require(op, 0 <= each < rank, f"expects {name} to be in range [0, {rank}), but got {each}")
    if len(set(dimensions)) != len(dimensions):
        raise op.error(f"has a duplicated dimension in {name}: {bracketed(dimensions)}")
    if ordered and list(dimensions) != sorted(dimensions):
        raise op.error(f"expects {name} to be sorted, but got {bracketed(dimensions)}")


def check_length(op: Operation, name: str, length: int, wanted: int) -> None:
    require(op, length in (wanted, DYNAMIC), f"expects {name} to have {wanted} entries, but got {length}")


def check_same_shape(op: Operation, what: str, values: Sequence[TensorResult]) -> None:
    if not shapes_agree(*(each.type.shape for each in values)):
        raise op.error(f"requires the same shape for {what}, but got {listed([each.type for each in values])}")


def check_same_element(op: Operation, what: str, values: Sequence[TensorResult]) -> None:
    elements = [each.type.element_type for each in values]
    if not elements_agree(*elements):
        raise op.error(f"requires the same element type for {what}, but got {listed(elements)}")


def constant_integers(value: Value) -> list[int] | None:
    """The elements of a short tensor of integers, if a constant defines it."""
    given = None if value.op is None or value.op.name != "stablehlo.constant" else value.op.get_attribute("value")
    return given.values() if isinstance(given, DenseElementsAttr) else None


def check_constant_shape(op: Operation, sizes: Value, type: RankedTensorType) -> None:
    shape = constant_integers(sizes)
    if shape is not None and (min(shape, default=0) < 0 or not shapes_agree(shape, type.shape)):
        raise op.error(f"is given the shape {bracketed(shape)}, which is incompatible with its result type '{type}'")


def scalars(values: Sequence[TensorResult]) -> list[RankedTensorType]:
    return [RankedTensorType([], each.type.element_type) for each in values]


def returned_types(op: Operation, region: Region) -> Sequence[Type]:
    end = region.entry.last_op
    if end is None or not end.spec.is_terminator:
        raise op.error("expects each region to end with 'stablehlo.return'")
    return end.operand_types


def check_region(
    op: Operation, name: str, region: Region, takes: Sequence[Type], gives: Sequence[Type] | None = None
) -> None:
    taken = [each.type for each in region.arguments]
    if not lists_agree(taken, takes):
        raise op.error(f"expects {name} to take {listed(takes)}, but it takes {listed(taken)}")
    if gives is not None and not lists_agree(given := returned_types(op, region), gives):
        raise op.error(f"expects {name} to return {listed(gives)}, but it returns {listed(given)}")


def accumulated_elements(op: Operation, body: Region, inputs: Sequence[TensorResult]) -> list[Type]:
    """The element types in which `body` combines the inputs. It may widen them."""
    if not len(body):
        return [each.type.element_type for each in inputs]
    given = returned_types(op, body)
    require(op, len(given) == len(inputs), f"expects its body to return {len(inputs)} values, but got {len(given)}")
    elements = []
    for type, input in zip(given, inputs, strict=True):
        if not isinstance(type, RankedTensorType) or not can_promote(input.type.element_type, type.element_type):
            raise op.error(f"cannot combine elements of type '{input.type.element_type}' as '{type}'")
        elements.append(type.element_type)
    check_region(op, "its body", body, [RankedTensorType([], each) for each in elements] * 2)
    check_region(op, "its body", body, [*given, *given])
    return elements
