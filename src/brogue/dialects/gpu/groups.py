"""Ops that the threads of a block or of a subgroup run together."""

from __future__ import annotations

import math
from collections.abc import Sequence

from brogue.declare import (
    ANY_FLOAT,
    ELEMENTWISE,
    I32_ATTR,
    I64_ATTR,
    ISOLATED_FROM_ABOVE,
    PURE,
    READ,
    RECURSIVE_MEMORY_EFFECTS,
    RETURN_LIKE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    SIGNLESS_INTEGER,
    TERMINATOR,
    UNIT_ATTR,
    Effect,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    VariadicOperand,
    all_types_match,
    any_of,
    fixed_vector_of,
    implicit_terminator,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.dialects.gpu.asynchronous import names_of_fields
from brogue.dialects.gpu.attributes import (
    FLOAT_REDUCTIONS,
    INTEGER_REDUCTIONS,
    REDUCTION,
    BroadcastAttr,
    ReductionAttr,
    ShuffleModeAttr,
)
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, I64, INDEX, FloatType, IndexType, IntegerType, VectorType, element_type_or_self
from brogue.support.integers import to_unsigned

NUMBER = any_of(SIGNLESS_INTEGER, ANY_FLOAT, summary="Integer or Float")
_NUMBERS = any_of(NUMBER, fixed_vector_of(NUMBER).where(lambda type: type.rank == 1, "of ranks 1"))


class Barrier(Op, name="gpu.barrier", syntax="attr-dict"):
    """Waits for all threads of the block, and makes what they wrote visible to each other."""


class Yield(
    Op, name="gpu.yield", traits=(PURE, RETURN_LIKE, TERMINATOR), syntax="attr-dict ($values^ `:` type($values))?"
):
    """Gives values to the op around it."""

    values: VariadicOperand[Type] = operand(default=())


class _Reduction(Op, traits=(SAME_OPERANDS_AND_RESULT_TYPE,)):
    def _verify_kind(self, kind: str) -> None:
        type = self.result_types[0]
        if kind in (INTEGER_REDUCTIONS if isinstance(element_type_or_self(type), FloatType) else FLOAT_REDUCTIONS):
            raise self.error(f"`{kind}` reduction operation is not compatible with type '{type}'", named=False)

    @staticmethod
    def parse_kind(p: OpParser) -> str | None:
        kind = p.accept_keyword()
        if kind is not None and kind not in REDUCTION.cases:
            raise p.error("invalid op kind")
        return kind

    @staticmethod
    def print_kind(p: OpPrinter, op: Operation, kind: str | None) -> None:
        p.write("" if kind is None else f" {kind}")


class AllReduce(
    _Reduction,
    name="gpu.all_reduce",
    traits=(ISOLATED_FROM_ABOVE,),
    syntax="custom<Kind>($op) $value (`uniform` $uniform^)? $body attr-dict `:` functional-type(operands, results)",
):
    """Combines a value of each thread of the block, as `op` or else the body says, and gives all of them the result."""

    value: Operand[Type] = operand(NUMBER)
    op: str | None = prop(ReductionAttr, default=None)
    uniform: bool = prop(UNIT_ATTR, default=False)
    result: Value[Type] = result(NUMBER)
    body: Region = region()

    def verify_regions(self) -> None:
        if self.body.is_empty == (self.op is None):
            raise self.error("expected either an op attribute or a non-empty body", named=False)
        if self.op is not None:
            self._verify_kind(self.op)
        elif fault := self._fault_of_body():
            raise self.error(fault, named=False)

    def _fault_of_body(self) -> str | None:
        if len(self.body.arguments) != 2:
            return "expected two region arguments"
        if any(argument.type is not self.result.type for argument in self.body.arguments):
            return "incorrect region argument type"
        ends = [block.last_op for block in self.body if isinstance(block.last_op, Yield)]
        for end in ends:
            if len(end.operands) != 1:
                return "expected one gpu.yield operand"
            if end.operand_types[0] is not self.result.type:
                return "incorrect gpu.yield type"
        return None if ends else "expected gpu.yield op in region"


class SubgroupReduce(
    _Reduction,
    name="gpu.subgroup_reduce",
    syntax="""custom<Kind>($op) $value (`uniform` $uniform^)?
        (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)?
        attr-dict `:` functional-type(operands, results)""",
):
    """Combines a value of each lane of the subgroup, or of each cluster of `cluster_size` lanes in it."""

    value: Operand[Type] = operand(_NUMBERS)
    op: str = prop(ReductionAttr)
    uniform: bool = prop(UNIT_ATTR, default=False)
    cluster_size: int | None = prop(I32_ATTR, default=None)
    cluster_stride: int = prop(I32_ATTR, default=1)
    result: Value[Type] = result(_NUMBERS)

    def verify_signature(self) -> None:
        self._verify_kind(self.op)
        if self.cluster_size is None and self.cluster_stride != 1:
            raise self.error("cluster stride can only be specified if cluster size is specified")
        for noun, number in (("size", self.cluster_size), ("stride", self.cluster_stride)):
            if number is not None and to_unsigned(number, 32).bit_count() != 1:
                raise self.error(f"cluster {noun} {to_unsigned(number, 32)} is not a power of two")


class Shuffle(
    Op,
    name="gpu.shuffle",
    traits=(PURE, all_types_match("value", "shuffleResult")),
    syntax="$mode $value `,` $offset `,` $width attr-dict `:` type($value)",
):
    """The value of another of the first `width` lanes, and whether there is such a lane."""

    value: Operand[Type] = operand(_NUMBERS)
    offset: Operand[IntegerType] = operand(I32)
    width: Operand[IntegerType] = operand(I32)
    mode: str = prop(ShuffleModeAttr)
    shuffle_result: Value[Type] = result(_NUMBERS, name="shuffleResult")
    valid: Value[IntegerType] = result(I1)

    result_names = names_of_fields


class Rotate(
    Op,
    name="gpu.rotate",
    traits=(PURE, all_types_match("value", "rotateResult")),
    syntax="$value `,` $offset `,` $width attr-dict `:` type($value)",
):
    """The value `offset` lanes on in a ring of the first `width` lanes, and whether this lane is in it."""

    value: Operand[Type] = operand(_NUMBERS)
    offset: int = prop(I32_ATTR.where(lambda number: number.signed >= 0, "whose minimum value is 0"))
    width: int = prop(
        I32_ATTR.where(lambda number: number.unsigned.bit_count() == 1, "whose value is a power of two > 0")
    )
    rotate_result: Value[Type] = result(_NUMBERS, name="rotateResult")
    valid: Value[IntegerType] = result(I1)

    result_names = names_of_fields

    def verify_signature(self) -> None:
        if self.offset >= to_unsigned(self.width, 32):
            raise self.error(f"offset must be in the range [0, {self.width})")


class SubgroupBroadcast(
    Op,
    name="gpu.subgroup_broadcast",
    traits=(all_types_match("result", "src"), ELEMENTWISE),
    syntax="$src `,` $broadcast_type ($lane^)? attr-dict `:` type($result)",
):
    """Gives each lane of the subgroup the value of one of them."""

    src: Operand[Type] = operand()
    lane: OptionalOperand[IntegerType] = operand(I32, default=None, kw_only=True)
    broadcast_type: str = prop(BroadcastAttr)
    result: Value[Type] = result()

    def effects(self) -> list[Effect]:
        """Which lane is the first active one depends on where the op stands, so only a block's own may be merged."""
        return [] if self.broadcast_type == "specific_lane" else [Effect(READ)]

    def is_speculatable(self) -> bool:
        return self.broadcast_type == "specific_lane"

    def verify_signature(self) -> None:
        if (self.lane is None) == (self.broadcast_type == "specific_lane"):
            verb = "must" if self.lane is None else "can only"
            raise self.error(f"lane {verb} be specified for `specific_lane` broadcast")


class WarpExecuteOnLane0(
    Op, name="gpu.warp_execute_on_lane_0", traits=(implicit_terminator("gpu.yield"), RECURSIVE_MEMORY_EFFECTS)
):
    """Runs its body in the first lane only. A vector that is whole in the body is spread over the lanes outside it."""

    laneid: Operand[IndexType] = operand(INDEX)
    warp_size: int = prop(I64_ATTR)
    args: VariadicOperand[Type] = operand(default=())
    results_: Sequence[Value[Type]] = result(variadic=True)
    body: Region = region(sized_region(1), name="warpRegion")

    def verify(self) -> None:
        if len(self.args) != len(self.body.arguments):
            raise self.error("expected same number op arguments and block arguments.")
        end = self.body.entry.last_op
        if not isinstance(end, Yield):
            return  # the trait reports it
        if len(end.operands) != len(self.results):
            raise self.error("expected same number of yield operands and return values.")
        for whole, part in zip([*self.body.arguments, *end.operands], [*self.args, *self.results], strict=True):
            if whole.type is not part.type:
                self._verify_distribution(whole.type, part.type)

    def _verify_distribution(self, whole: Type, part: Type) -> None:
        if not isinstance(whole, VectorType) or not isinstance(part, VectorType):
            raise self.error("expected vector type for distributed operands.")
        if whole.rank != part.rank or whole.element_type is not part.element_type:
            raise self.error("expected distributed vectors to have same rank and element type.")
        for at, (size, share) in enumerate(zip(whole.shape, part.shape, strict=True)):
            if size % share:
                expanded = f"expected expanded vector dimension #{at} ({size})"
                raise self.error(f"{expanded} to be a multipler of the distributed vector dimension ({share})")
        if math.prod(whole.shape) != math.prod(part.shape) * self.warp_size:
            change = f"from '{whole}' to '{part}' with warp size = {self.warp_size}"
            raise self.error(f"incompatible distribution dimensions {change}")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        p.expect("(")
        state.operands = [p.resolve(p.parse_operand(), INDEX)]
        p.expect(")")
        p.expect("[")
        size = IntegerAttr(p.parse_integer(), I64)
        p.expect("]")
        if p.accept("args"):
            p.expect("(")
            start, names = p.start, p.parse_operands()
            p.expect(":")
            state.operands += p.resolve_all(names, p.parse_type_list(), start)
            p.expect(")")
        state.result_types = p.accept_arrow_types()
        state.regions = [p.parse_region()]
        p.ensure_terminator(state.regions[0], "gpu.yield")
        state.attributes = p.accept_attribute_dict() | {"warp_size": size}

    def print(self, p: OpPrinter) -> None:
        p.write("(")
        p.operand(self.laneid)
        p.write(f")[{self.warp_size}]")
        if self.args:
            p.write(" args(")
            p.operands(self.args)
            p.write(" : ")
            p.types_of(self.args)
            p.write(")")
        if self.results:
            p.write(" -> (")
            p.types(self.result_types)
            p.write(")")
        p.write(" ")
        p.region(self.body, terminator=bool(self.results))
        p.op_attributes(self, ("warp_size",))
