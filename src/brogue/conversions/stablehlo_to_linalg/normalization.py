"""Batch norms, as sums over all axes but the features' and elementwise ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Final

from brogue.conversions.complex_to_standard.reals import call
from brogue.conversions.stablehlo_to_linalg.elements import number, working_type
from brogue.conversions.stablehlo_to_linalg.elementwise import converted
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.tensor_loops import elementwise, filled, structured
from brogue.conversions.tensor_loops.loops import V
from brogue.conversions.tensor_loops.structured import Access, empty
from brogue.dialects import stablehlo
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


class _Batch:
    """Computes with tensors that have the operand's shape, or one element for each feature."""

    def __init__(
        self,
        op: stablehlo.BatchNormInference | stablehlo.BatchNormTraining | stablehlo.BatchNormGrad,
        lowering: TensorLowering,
    ) -> None:
        self._op, self._shape, self._axis = op, op.operand.type.shape, op.feature_index
        self._element = working_type(element_of(op.operand))
        self.count = float(prod(size for axis, size in enumerate(self._shape) if axis != self._axis))
        self.operands = [converted(lowering.tensor(each), element_of(each), self._element) for each in op.operands]

    def _accesses(self, tensors: Sequence[V]) -> list[Access]:
        return [(each, [self._axis] if each.type.rank == 1 else range(len(self._shape))) for each in tensors]

    def each(self, function: Callable[..., V], *tensors: V) -> V:
        *inputs, result = self._accesses([*tensors, empty(self._shape, self._element)])
        return structured(len(self._shape), inputs, [result], lambda *all: [function(*all[:-1])])[0]

    def sum(self, function: Callable[..., V], *tensors: V) -> V:
        *inputs, zeros = self._accesses([*tensors, filled([self._shape[self._axis]], number(0, self._element))])
        return structured(len(self._shape), inputs, [zeros], lambda *all: [all[-1] + function(*all[:-1])])[0]

    def mean(self, function: Callable[..., V], *tensors: V) -> V:
        return elementwise([self.sum(function, *tensors)], self._element, lambda total: total / self.count)

    def normalized(self, mean: V, variance: V) -> tuple[V, V]:
        """The operand with mean 0 and variance 1, and the factors that give that."""
        factors = elementwise([variance], self._element, lambda each: call("rsqrt", each + self._op.epsilon))
        return self.each(lambda x, mean, factor: (x - mean) * factor, self.operands[0], mean, factors), factors

    def output(self, mean: V, variance: V) -> V:
        unit = self.normalized(mean, variance)[0]
        return self.each(lambda x, scale, offset: x * scale + offset, unit, *self.operands[1:3])

    def results(self, *tensors: V) -> tuple[V, ...]:
        return tuple(converted(each, self._element, element_of(self._op.operand)) for each in tensors)


@lowers(RULES, stablehlo.BatchNormInference)
def _inference(op: stablehlo.BatchNormInference, lowering: TensorLowering) -> tuple[V, ...]:
    batch = _Batch(op, lowering)
    return batch.results(batch.output(*batch.operands[3:]))


@lowers(RULES, stablehlo.BatchNormTraining)
def _training(op: stablehlo.BatchNormTraining, lowering: TensorLowering) -> tuple[V, ...]:
    batch = _Batch(op, lowering)
    mean = batch.mean(lambda x: x, batch.operands[0])
    variance = batch.mean(lambda x, mean: (x - mean) * (x - mean), batch.operands[0], mean)
    return batch.results(batch.output(mean, variance), mean, variance)


@lowers(RULES, stablehlo.BatchNormGrad)
def _gradient(op: stablehlo.BatchNormGrad, lowering: TensorLowering) -> tuple[V, ...]:
    batch = _Batch(op, lowering)
    _, scale, mean, variance, incoming = batch.operands
    unit, factors = batch.normalized(mean, variance)
    by_offset, by_scale = batch.sum(lambda grad: grad, incoming), batch.sum(lambda grad, x: grad * x, incoming, unit)

    def by_operand(grad: V, x: V, scale: V, factor: V, by_offset: V, by_scale: V) -> V:
        return scale * factor * (grad - (by_offset + x * by_scale) / batch.count)

    outgoing = batch.each(by_operand, incoming, unit, scale, factors, by_offset, by_scale)
    return batch.results(outgoing, by_scale, by_offset)
