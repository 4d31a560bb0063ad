"""Recurrent layers. One product takes the inputs of all steps to the gates, and a loop then adds each step's state."""

from __future__ import annotations

from typing import Final

from brogue.conversions.pd_to_linalg.layers import times_matrix
from brogue.conversions.pd_to_linalg.lowering import lowers
from brogue.conversions.pd_to_linalg.scalars import ACTIVATIONS, compare, select
from brogue.conversions.pd_to_linalg.tensors import as_index, broadcasting, computed, each, part, reshaped
from brogue.conversions.tensor_loops import count_up
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import arith, pd, tensor
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike

_sigmoid: Final = ACTIVATIONS["sigmoid"]
_tanh: Final = ACTIVATIONS["tanh"]


@lowers("rnn")
def _recurrent(op: pd.Rnn, x: Value, initial: Value, *weights: Value) -> list[Value]:
    w_input, w_hidden, b_input, b_hidden, *lengths = weights
    steps, (count, batch, width) = x.type.shape[0], initial.type.shape
    from_inputs = each(arith.AddF, times_matrix(x, w_input, True), b_input)

    def step(done: Value, carried: list[Value]) -> list[Value]:
        outputs, *old = carried
        time = steps - 1 - done if op.reverse else done
        row = tensor.ExtractSlice.build(from_inputs, [time, 0, 0], [1, *from_inputs.type.shape[1:]], dropped=[0]).result
        from_state = each(arith.AddF, times_matrix(old[0], w_hidden, True), b_hidden)
        new = _next_states(op.mode, _gates(row, width), _gates(from_state, width), old)
        output = new[0]
        if lengths:
            output = _while_running(lengths[0], time, output, None)
            new = [_while_running(lengths[0], time, *pair) for pair in zip(new, old, strict=True)]
        return [tensor.InsertSlice.build(output, outputs, [time, 0, 0], [1, batch, width]).result, *new]

    states = [reshaped(part(initial, [at, 0, 0], [1, batch, width]), [batch, width]) for at in range(count)]
    outputs, *last = count_up(0, steps, [empty([steps, batch, width], x.type.element_type), *states], step)
    return [outputs, tensor.Concat.build(0, [reshaped(state, [1, batch, width]) for state in last]).result]


def _gates(sums: Value, width: int) -> list[Value]:
    batch, length = sums.type.shape
    return [part(sums, [0, start], [batch, width]) for start in range(0, length, width)]


def _next_states(mode: str, first: list[Value], second: list[Value], old: list[Value]) -> list[Value]:
    if mode == "GRU":
        reset, update = (each(lambda a, b: _sigmoid(a + b), first[at], second[at]) for at in (0, 1))
        candidate = each(lambda a, b, r: _tanh(a + r * b), first[2], second[2], reset)
        return [each(lambda n, z, h: n + z * (h - n), candidate, update, old[0])]
    gates = [each(arith.AddF, *pair) for pair in zip(first, second, strict=True)]
    if mode != "LSTM":
        return [each(ACTIVATIONS[mode.removeprefix("RNN_").lower()], gates[0])]
    cell = each(lambda i, f, g, c: _sigmoid(f) * c + _sigmoid(i) * _tanh(g), *gates[:3], old[1])
    return [each(lambda o, c: _sigmoid(o) * _tanh(c), gates[3], cell), cell]


def _while_running(lengths: Value, time: Value, new: Value, old: Value | None) -> Value:
    """`new` for the sequences that have this step, and `old` or zeros for the others."""
    shape = new.type.shape

    def choose(length: Value, chosen: Value, other: ValueLike = 0) -> Value:
        return select(compare("lt", time, as_index(length)), chosen, other)

    states = [broadcasting(state, shape) for state in (new, old) if state is not None]
    return computed(shape, new.type.element_type, [broadcasting(lengths, shape, 0), *states], choose)
