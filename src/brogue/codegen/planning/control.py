"""Plans blocks, and carries values through loops and branches.

A single number is carried as a scalar. Any other tensor has a *slot*: a buffer that the loop or branch owns, and that
its blocks may change in place. At the end of a block, whatever is not yet in its slot is written there. If a loop has
made the whole tensor in another buffer, the two buffers change places instead.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import prod

from brogue.codegen.nodes import Buffer, Node, new_scalar
from brogue.codegen.options import Machine
from brogue.codegen.planning.planner import Planner, only_reads_itself
from brogue.codegen.planning.rules import plan_op
from brogue.codegen.planning.sharing import captured_values, indexed_tensor
from brogue.codegen.planning.support import is_free, is_tensor
from brogue.codegen.planning.tensors import Shape, Tensor, plain_type, view_of
from brogue.codegen.steps import Body, Control, Nodes, Program
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type

Slots = list[Tensor | None]
Swaps = list[tuple[Buffer, Buffer]]


def plan(ops: Sequence[Operation], inputs: Sequence[Value], outputs: Sequence[Value], machine: Machine) -> Program:
    """The tensors among the inputs and outputs are in row-major order."""
    planner = Planner(machine)
    planner.results.update(outputs)
    program = Program([], [], [], [])
    with planner.entering(ops) as scope:
        scope.last_use.update(dict.fromkeys(outputs, len(ops)))
        for value in inputs:
            given = (
                Buffer(_element(value), prod(_shape(value)), -1) if is_tensor(value) else new_scalar(_element(value))
            )
            program.inputs.append(given)
            planner.define(value, view_of(given, _shape(value)) if isinstance(given, Buffer) else Tensor((), given))
        _plan_ops(ops, planner)
        for value in outputs:
            if is_tensor(value):
                program.outputs.append(_output(planner[value], program.outputs, planner))
            else:
                program.returned.append(planner[value].element)
        scope.kept.update(program.outputs)
    program.steps.extend(scope.steps)
    return program


def _output(tensor: Tensor, taken: Collection[Buffer], planner: Planner) -> Buffer:
    """A buffer that holds just this tensor becomes the result itself."""
    buffer = tensor.dense_buffer
    if buffer is None or buffer.depth < 0 or buffer in taken or tensor != view_of(buffer, tensor.shape):
        buffer = planner.copy(tensor, range(len(tensor.shape))).element.detail
    return buffer


def _shape(value: Value) -> Shape:
    return tuple(getattr(value.type, "shape", ()))


def _element(value: Value) -> Type:
    return plain_type(getattr(value.type, "element_type", value.type))


def _is_single(value: Value) -> bool:
    return prod(_shape(value)) == 1


def _plan_ops(ops: Sequence[Operation], planner: Planner) -> None:
    for at, op in enumerate(ops):
        planner.scopes[-1].position = at
        if op.name in _CONTROL:
            _CONTROL[op.name](op, planner)
        elif not is_free(op) and op.results:
            plan_op(op, planner)


def _ready(op: Operation, planner: Planner) -> list[Value]:
    """What the op's blocks take from outside. It is computed before them, and so only once."""
    captured = captured_values(op)
    for value in captured:
        if not planner[value].is_cheap:
            planner.stored(value)
    return captured


def _slot(value: Value, needed: Collection[Value], planner: Planner, is_row_major: bool = False) -> Tensor:
    slot = planner.take(value, needed, is_row_major)
    slot.element.detail.depth += 1
    return slot


def _new_slot(value: Value, planner: Planner) -> Tensor:
    return view_of(Buffer(_element(value), prod(_shape(value)), planner.depth + 1), _shape(value))


def _scalars(values: Sequence[Value], planner: Planner) -> Nodes:
    return tuple(planner.computed(planner[each].element) for each in values if _is_single(each))


def _receive(values: Sequence[Value], slots: Slots, planner: Planner) -> Nodes:
    """Binds the arguments of a block, or the results of an op, and gives the scalars among them."""
    scalars: list[Node] = []
    for value, slot in zip(values, slots, strict=True):
        if slot is None:
            scalars.append(new_scalar(_element(value)))
        else:
            slot.element.detail.depth = planner.depth
        planner.bind(value, slot or Tensor(_shape(value), scalars[-1]))
    return tuple(scalars)


def _body(block: Block, given: Slots, wanted: Slots, planner: Planner, swaps: Swaps | None = None) -> Body:
    """`given` has the slots of the block's arguments, and `wanted` those of its terminator's operands."""
    with planner.entering(block.ops, is_loop=True) as scope:
        scope.kept.update(_buffers(*given))
        arguments = _receive(block.arguments, given, planner)
        return Body(arguments, scope.steps, _finish(block, wanted, planner, swaps))


def _finish(block: Block, slots: Slots, planner: Planner, swaps: Swaps | None) -> Nodes:
    _plan_ops(block.ops, planner)
    values = block.terminator.operands
    scalars = _scalars(values, planner)
    pending = [(slot, planner[value]) for slot, value in zip(slots, values, strict=True) if slot is not None]
    _settle(pending, planner, swaps)
    planner.scopes[-1].kept.update(_buffers(*slots), *swaps or ())
    return scalars


def _settle(moves: list[tuple[Tensor, Tensor]], planner: Planner, swaps: Swaps | None) -> None:
    """Writes each tensor to its slot, as if all at once."""
    reserved = {slot.element.detail for slot, _ in moves}
    while moves := [(slot, tensor) for slot, tensor in moves if slot != tensor]:
        for at, (slot, tensor) in enumerate(moves):
            own, other = slot.element.detail, tensor.dense_buffer
            is_alike = other is not None and tensor.element.operands == slot.element.operands
            if swaps is not None and other and is_alike and other.depth == planner.depth and other not in reserved:
                if not any(other is each for pair in swaps for each in pair):
                    swaps.append((own, other))
                    break
            is_read = any(own in each.element.inputs for index, (_, each) in enumerate(moves) if index != at)
            if not is_read and only_reads_itself(slot, tensor):
                planner.write([slot], [tensor])
                break
        else:
            at = next(at for at, (_, each) in enumerate(moves) if not reserved.isdisjoint(each.element.inputs))
            slot, tensor = moves[at]
            moves.append((slot, planner.copy(tensor, slot.order)))
        del moves[at]


def _buffers(*slots: Tensor | None) -> tuple[Buffer, ...]:
    return tuple(each.element.detail for each in slots if each is not None)


def _loop_slots(inits: Sequence[Value], op: Operation, planner: Planner) -> Slots:
    captured = _ready(op, planner)
    indexed = {value.type for each in op.walk() if (value := indexed_tensor(each)) is not None}
    return [None if _is_single(each) else _slot(each, captured, planner, each.type in indexed) for each in inits]


def _for(op: Operation, planner: Planner) -> None:
    operands, swaps = _scalars(op.operands, planner), Swaps()
    slots = _loop_slots(op.operands[3:], op, planner)
    body = _body(op.regions[0].entry, [None, *slots], slots, planner, swaps)
    results, carried = _receive(op.results, slots, planner), (*_buffers(*slots), *(each for _, each in swaps))
    planner.scopes[-1].items.append(Control(op.name, operands, (body,), results, carried, tuple(swaps)))


def _while(op: Operation, planner: Planner) -> None:
    operands, swaps = _scalars(op.operands, planner), Swaps()
    before, after = (region.entry for region in op.regions)
    slots = _loop_slots(op.operands, op, planner)
    unclaimed = dict(zip(before.arguments, slots, strict=True))
    passed: Slots = []
    for value in before.terminator.operands[1:]:
        passed.append(
            None if _is_single(value) else unclaimed.pop(_origin(value, op), None) or _new_slot(value, planner)
        )
    test = _body(before, slots, [None, *passed], planner)
    body = _body(after, passed, slots, planner, swaps if passed == slots else None)
    results, carried = _receive(op.results, passed, planner), (*_buffers(*slots, *passed), *(each for _, each in swaps))
    planner.scopes[-1].items.append(Control(op.name, operands, (test, body), results, carried, tuple(swaps)))


def _origin(value: Value, around: Operation) -> Value:
    """The tensor that ops inside `around` have made this one from, by changing parts of it."""
    op = value.op
    if op is None or op is around or not around.is_ancestor_of(op):
        return value
    at = op.results.index(value)
    if op.name in ("tensor.insert", "tensor.insert_slice"):
        return _origin(op.operands[1], around)
    if op.name == "scf.for":
        return _origin(op.operands[3 + at], around)
    if op.name == "scf.while" and op.operand_types == tuple(op.result_types):
        return _origin(op.operands[at], around)
    return _origin(op.regions[0].entry.terminator.operands[at], around) if op.name == "scf.if" else value


def _if(op: Operation, planner: Planner) -> None:
    operands, captured = _scalars(op.operands, planner), _ready(op, planner)
    blocks = [region.entry for region in op.regions if not region.is_empty]
    taken: dict[Value, Tensor] = {}
    slots: Slots = []
    for at, result in enumerate(op.results):
        origins = [_origin(block.terminator.operands[at], op) for block in blocks]
        origin = next((each for each in origins if each in captured and each not in taken), None)
        if _is_single(result):
            slots.append(None)
        elif origin is None:
            slots.append(_new_slot(result, planner))
        else:
            taken[origin] = _slot(origin, [each for each in captured if each is not origin], planner)
            slots.append(taken[origin])
    bodies = []
    for block in blocks:
        with planner.entering(block.ops) as scope:
            _receive(list(taken), list(taken.values()), planner)
            bodies.append(Body((), scope.steps, _finish(block, slots, planner, None)))
    results = _receive(op.results, slots, planner)
    planner.scopes[-1].items.append(Control(op.name, operands, tuple(bodies), results, _buffers(*slots)))


_CONTROL = {"scf.for": _for, "scf.while": _while, "scf.if": _if}
