"""What makes an input of a `linalg.generic` moves into its payload: another generic op, a fill or a constant."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from brogue.dialects import affine, arith
from brogue.dialects.linalg import PARALLEL, REDUCTION, Fill, Generic, Index, Structured
from brogue.dialects.linalg.fusion.operands import give_ranges, without_operands
from brogue.dialects.linalg.structured import element_of
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Block, Operation, Value
from brogue.ir.elements import DenseElementsAttr, dense_from_bits
from brogue.ir.term import TypedAttr
from brogue.ir.types import FloatType, IntegerType, RankedTensorType
from brogue.rewrite import Rewriter, RuleSet, constant_of, is_effect_free

RULES = RuleSet(mirror=False)


def has_one_use(op: Operation) -> bool:
    used = [result for result in op.results if result.is_used]
    return len(used) == 1 and used[0].has_one_use


class _Fusion:
    """A generic op that is to be computed inside another, which reads one of its results as the operand `at`."""

    def __init__(self, producer: Generic, consumer: Generic, at: int, loops: AffineMap) -> None:
        self.producer = producer
        self.consumer = consumer
        self.at = at
        self.loops = loops  # from the consumer's loops to the producer's
        self.maps = [map.compose(loops) for map in producer.maps()]
        self.count = len(producer.inputs)
        self.kept = self._kept_destinations()

    def _kept_destinations(self) -> list[int]:
        """Those of the producer whose elements it reads, or which give the range of a loop."""
        producer, kept = self.producer, []
        others = [map for at, map in enumerate(self.consumer.maps()) if at != self.at]
        maps = dict(enumerate(producer.maps()))
        for at in producer.destination_indices():
            rest = [map for other, map in maps.items() if other != at] + others
            if producer.payload_reads(at) or not give_ranges(rest, max(map.num_dims for map in [self.loops, *rest])):
                kept.append(at)
            else:
                del maps[at]
        return kept

    def merged(self, of_producer: Sequence[Any], of_consumer: Sequence[Any]) -> list[Any]:
        """From an entry for each operand of the two ops, one for each operand of the fused op."""
        end = len(self.consumer.inputs)
        inputs = [*of_consumer[: self.at], *of_producer[: self.count], *of_consumer[self.at + 1 : end]]
        return inputs + [of_producer[at] for at in self.kept] + list(of_consumer[end:])

    def is_possible(self) -> bool:
        consumer, loops = self.consumer, self.loops.num_dims
        # A destination that is visited twice would then give what the first visit wrote.
        if any(self.producer.payload_reads(at) and not self.maps[at].is_permutation for at in self.kept):
            return False
        if REDUCTION in consumer.iterators():
            fused = consumer.operands[self.at]
            others = [map for map, value in zip(consumer.maps(), consumer.operands, strict=True) if value is not fused]
            if not give_ranges(others + self.maps[: self.count], loops):
                return False
        return give_ranges(self.merged(self.maps, consumer.maps()), loops)

    def _recount(self, block: Block, rewriter: Rewriter) -> None:
        """The producer's counters become functions of the consumer's."""
        indices = [op for op in block if isinstance(op, Index)]
        with rewriter.point_at_start(block), rewriter:
            counters = [Index(loop).result for loop in range(self.loops.num_dims if indices else 0)]
            values = [affine.Apply(self.loops.with_results([self.loops.results[op.dim]]), counters) for op in indices]
        for op, value in zip(indices, values, strict=True):
            rewriter.replace(op, value)

    def _extend(self, block: Block, rewriter: Rewriter) -> None:
        """The producer's payload takes in the consumer's. In a chain it is the long one, so its ops are left alone."""
        first, second, end = block.arguments, self.consumer.payload, block.terminator
        own, made = set(first), end.operands
        block.erase_arguments([first[at] for at in range(self.count, len(first)) if at not in self.kept])
        given = list(second.arguments)
        for at, old in enumerate(self.merged(first, second.arguments)):
            if old not in own:
                given[old.index] = block.add_argument(old.type, old.location, at)
        given[self.at] = made[self.consumer.operands[self.at].index]
        rewriter.inline_block(second, end, given)
        last = end.previous_op
        assert last is not None
        last.set_operands([*(made[at - self.count] for at in self.kept), *last.operands])
        rewriter.erase(end)

    def apply(self, rewriter: Rewriter) -> None:
        producer, consumer = self.producer, self.consumer
        operands, maps = self.merged(producer.operands, consumer.operands), self.merged(self.maps, consumer.maps())
        count = len(consumer.inputs) - 1 + self.count
        fused = rewriter.insert(Generic(operands[:count], operands[count:], maps, consumer.iterators()))
        fused.body.take_blocks(producer.body)
        self._recount(fused.payload, rewriter)
        self._extend(fused.payload, rewriter)
        rewriter.replace(consumer, fused.results[len(self.kept) :])
        rewriter.erase(producer)


@RULES.on(Generic)
def fuse_generic(op: Generic, rewriter: Rewriter) -> bool:
    for at, value in enumerate(op.inputs):
        producer = value.op
        if not isinstance(producer, Generic) or not has_one_use(producer) or not is_effect_free(producer):
            continue
        written = producer.maps()[producer.destination_indices()[value.index]]
        inverse = written.inverse() if written.is_permutation else None
        if inverse is not None and all(kind == PARALLEL for kind in producer.iterators()):
            fusion = _Fusion(producer, op, at, inverse.compose(op.maps()[at]))
            if fusion.is_possible():
                fusion.apply(rewriter)
                return True
    return False


@RULES.on(Generic)
def fuse_fills(op: Generic, rewriter: Rewriter) -> bool:
    pairs = zip(op.inputs, op.payload.arguments, strict=False)
    filled = [(argument, value.op) for value, argument in pairs if argument.is_used and isinstance(value.op, Fill)]
    for argument, fill in filled:
        rewriter.replace_uses(argument, fill.ins[0])
    return bool(filled)


def _is_number(type: object) -> bool:
    return isinstance(type, FloatType) or (isinstance(type, IntegerType) and type.is_signless)


def _only_number(value: Value) -> TypedAttr | None:
    constant = constant_of(value)
    if isinstance(constant, DenseElementsAttr) and constant.is_splat and _is_number(element_of(value.type)):
        constant = constant.splat_value
    is_plain = isinstance(constant, IntegerAttr | FloatAttr) and getattr(constant.type, "is_signless", True)
    return constant if isinstance(constant, TypedAttr) and is_plain else None


@RULES.on(Generic)
def fuse_uniform_constant(op: Generic, rewriter: Rewriter) -> Operation | None:
    for at, value in enumerate(op.inputs if op.is_on_tensors else ()):
        number = _only_number(value)
        if number is not None:
            if not give_ranges([map for other, map in enumerate(op.maps()) if other != at], len(op.iterators())):
                return None
            rewriter.replace_uses(op.payload.arguments[at], rewriter.insert(arith.Constant(number)).result)
            return without_operands(op, {at}, rewriter, keeps_attributes=False)
    return None


def transpose_constant(op: Structured, rewriter: Rewriter) -> Operation | None:
    if len(op.operands) != 2 or len(op.results) != 1:
        return None
    source, type, payload = op.operands[0], op.result.type, op.payload
    constant = constant_of(source)
    if not isinstance(constant, DenseElementsAttr) or not isinstance(source.type, RankedTensorType):
        return None
    if not source.has_one_use or not type.has_static_shape or not _is_number(type.element_type):
        return None
    if len(payload) != 1 or payload.terminator.operands != payload.arguments[:1]:
        return None
    read, written = op.maps()
    if not read.is_permutation or not written.is_permutation:
        return None
    if constant.is_splat:
        return arith.Constant(constant.reshape(type))
    shape, elements = source.type.shape, constant.bit_patterns()
    axes = [read.results.index(expr) for expr in written.results]
    offsets = [[index * prod(shape[axis + 1 :]) for index in range(shape[axis])] for axis in axes]
    return arith.Constant(dense_from_bits(type, [elements[sum(parts)] for parts in product(*offsets)]))
