"""Ops that make masks, and the op that applies one to another op."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    NO_REGION_ARGUMENTS,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    VariadicOperand,
    implicit_terminator,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.vector.constraints import MASK, RANKED_MASK, dimensions, require, vector_of_shape
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import I1, INDEX, IndexType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, ClassVar, Self


class Maskable:
    """An op that `vector.mask` can hold."""

    supports_passthru: ClassVar[bool] = False

    def expected_mask_type(self) -> VectorType | None:
        """None if the op is too malformed to have one."""
        raise NotImplementedError


class ConstantMask(
    Op, name="vector.constant_mask", traits=(PURE,), syntax="$mask_dim_sizes attr-dict `:` type(results)"
):
    """A mask that is set in a box of fixed size at its origin."""

    mask_dim_sizes: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    result: Value[VectorType] = result(MASK)

    @classmethod
    def build(cls, sizes: Sequence[int], shape: Sequence[int] | VectorType, **keywords: Any) -> Self:
        return cls(sizes, result_types=[vector_of_shape(shape, I1)], **keywords)

    def verify_signature(self) -> None:
        bounds, type = self.mask_dim_sizes, self.result.type
        if not type.shape:
            if len(bounds) != 1:
                raise self.error("array attr must have length 1 for 0-D vectors", named=False)
            if bounds[0] not in (0, 1):
                raise self.error("mask dim size must be either 0 or 1 for 0-D vectors", named=False)
            return
        require(self, len(bounds) == type.rank, "must specify array attr of size equal vector result rank")
        for bound, (size, scalable) in zip(bounds, dimensions(type), strict=True):
            require(self, 0 <= bound <= size, "array attr of size out of bounds of vector result dimension size")
            if scalable and 0 < bound < size:
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(bounds) and not all(bounds):
            raise self.error("expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim")


class CreateMask(Op, name="vector.create_mask", traits=(PURE,), syntax="$operands attr-dict `:` type(results)"):
    """A mask that is set in a box at its origin, whose sizes are values."""

    operands_: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    result: Value[VectorType] = result(MASK)

    @classmethod
    def build(cls, sizes: Sequence[ValueLike], shape: Sequence[int] | VectorType, **keywords: Any) -> Self:
        return cls(sizes, result_types=[vector_of_shape(shape, I1)], **keywords)

    def verify_signature(self) -> None:
        rank = self.result.type.rank
        what = "an operand for each result vector dimension" if rank else "exactly one operand for 0-D create_mask"
        require(self, len(self.operands) == max(rank, 1), f"must specify {what}")


class Yield(
    Op,
    name="vector.yield",
    traits=(PURE, RETURN_LIKE, TERMINATOR),
    syntax="attr-dict ($operands^ `:` type($operands))?",
):
    """Ends the region of a `vector.mask` with its results."""

    operands_: VariadicOperand[Type] = operand(default=())


class Mask(
    Op,
    name="vector.mask",
    traits=(implicit_terminator("vector.yield"), RECURSIVE_MEMORY_EFFECTS, NO_REGION_ARGUMENTS),
):
    """Runs one op on the lanes that a mask sets; the others come from `passthru`."""

    mask: Operand[VectorType] = operand(RANKED_MASK)
    passthru: OptionalOperand[Type] = operand(default=None)
    results_: Sequence[Value[Type]] = result(variadic=True)
    body: Region = region(sized_region(1), name="maskRegion")

    @classmethod
    def build(
        cls, mask: ValueLike, result_types: Sequence[Type] = (), passthru: ValueLike | None = None, **keywords: Any
    ) -> Self:
        """The body needs the masked op, and then a `Yield` of its results."""
        passed = None if passthru is None else as_value(passthru, result_types[0])
        return cls(mask, passed, result_types=result_types, regions=[Region([Block()])], **keywords)

    @property
    def masked_op(self) -> Operation | None:
        """None if the region only yields."""
        block = self.body.entry
        return block.first_op if len(block) > 1 else None

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        mask = p.parse_operand()
        passthru = p.parse_operand() if p.accept(",") else None
        body = p.parse_region()
        state.regions.append(body)
        only = body.entry.first_op if len(body) == 1 and len(body.entry) == 1 else None
        p.ensure_terminator(body, "vector.yield")
        if only is not None and only.next_op is not None:
            only.next_op.set_operands(only.results)
        state.attributes = p.accept_attribute_dict()
        mask_type = p.parse_colon_type()
        state.result_types = types = p.accept_arrow_types()
        state.operands.append(p.resolve(mask, mask_type))
        if passthru is not None:
            if not types:
                raise p.error("expects a result if passthru operand is provided", p.name_start)
            state.operands.append(p.resolve(passthru, types[0]))

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operands(self.operands)
        p.write(" { ")
        p.op_syntax(self.masked_op or self.body.entry.terminator)
        p.write(" }")
        p.op_attributes(self)
        p.write(" : ")
        p.type(self.mask.type)
        if self.results:
            p.arrow_types(self.result_types)

    def verify(self) -> None:
        block, masked = self.body.entry, self.masked_op
        require(self, len(block) <= 2, "expects only one operation to mask")
        require(self, isinstance(block.last_op, Yield), "expects a terminator within the mask region")
        yielded = block.terminator.operands
        if len(yielded) != len(self.results):
            raise self.error("expects number of results to match mask region yielded values")
        if masked is None:
            return
        if not isinstance(masked, Maskable):
            raise self.error("expects a MaskableOpInterface within the mask region")
        if len(masked.results) != len(yielded):
            raise self.error("expects number of results to match maskable operation number of results")
        if masked.results != yielded:
            wanted = "to match all the values returned by the terminator"
            raise self.error(f"expects all the results from the MaskableOpInterface {wanted}")
        types = masked.result_types
        require(self, types == self.result_types, "expects result type to match maskable operation result type")
        require(self, sum(isinstance(type, VectorType) for type in types) < 2, "multiple vector results not supported")
        self._verify_operands(masked)

    def _verify_operands(self, masked: Maskable) -> None:
        try:
            expected = masked.expected_mask_type()
        except (AttributeError, LookupError, TypeError, ValueError, Error):
            return  # the masked op is verified next, and says what is wrong with it
        if expected is not None and self.mask.type is not expected:
            raise self.error(f"expects a '{expected}' mask for the maskable operation")
        if self.passthru is not None:
            require(self, masked.supports_passthru, "doesn't expect a passthru argument for this maskable operation")
            require(self, len(self.results) == 1, "expects result when passthru argument is provided")
            require(self, self.passthru.type is self.result.type, "expects passthru type to match result type")


def masking_op(op: Operation) -> Mask | None:
    """The `vector.mask` that holds this op, if one does."""
    parent = op.parent_op
    return parent if isinstance(parent, Mask) else None
