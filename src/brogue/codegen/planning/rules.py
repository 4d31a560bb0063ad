"""What each op without control flow means, as tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import prod
from typing import Any, Final

from brogue.codegen.indices import can_split, digits, known, number
from brogue.codegen.nodes import PARTIAL, REDUCE, RESULT, VAR, Node, apply, node, var
from brogue.codegen.planning.payloads import arithmetic, index_of, run_block
from brogue.codegen.planning.planner import Planner, only_reads_itself
from brogue.codegen.planning.support import CASTS, RESHAPES, is_tensor, written_loops
from brogue.codegen.planning.tensors import Tensor, axes_of, joined, plain_type
from brogue.dialects import tensor
from brogue.dialects.linalg.structured import Structured
from brogue.interfaces.index_lists import mix
from brogue.ir.core import Operation, Value

_MOST_JOINED: Final = 4


def plan_op(op: Operation, planner: Planner) -> None:
    if isinstance(op, Structured):
        _structured(op, planner)
    elif isinstance(op, tensor.Pad):
        if op.result not in planner:
            planner.bind(op.result, _pad(op, planner))
    elif op.name in _RULES and (op.name not in CASTS or is_tensor(op.result)):
        planner.define(op.result, _RULES[op.name](op, planner))
    else:
        planner.define(op.result, Tensor((), arithmetic(op, _numbers(op.operands, planner))))


def _numbers(values: Sequence[Value | int], planner: Planner) -> list[Node]:
    return [number(each) if isinstance(each, int) else planner[each].element for each in values]


def _counters(op: Structured, result: int) -> list[Node]:
    """A loop that runs along an axis of the result is that axis. The others are reduced."""
    sizes, axes = op.static_loop_ranges(), axes_of(op.results[result].type.shape)
    kept = dict(zip(written_loops(op)[result], axes, strict=True))
    return [kept.get(loop) or (var(f"r{loop}", size) if size > 1 else number(0)) for loop, size in enumerate(sizes)]


def _operands(op: Structured, counters: list[Node], is_reduction: bool, planner: Planner) -> list[Node | None]:
    """An operand is computed where it is read, unless that would repeat work, or give the kernel a second reduction."""
    trips = prod(op.static_loop_ranges())
    found: list[Node | None] = []
    reductions: set[Node] = set()
    for at, (value, map) in enumerate(zip(op.operands, op.maps(), strict=True)):
        is_first_value = is_reduction and at >= len(op.ins)
        if not is_first_value and not op.payload_reads(at):
            found.append(None)
            continue
        indices, operand = [index_of(expr, counters) for expr in map.results], planner[value]
        is_repeated = trips > operand.size and not is_first_value
        if is_reduction:
            must_store = operand.element.reductions or operand.element.choices or (is_repeated and not operand.is_free)
        else:
            must_store = is_repeated and not operand.is_cheap
        element = (planner.stored(value) if must_store else operand).at(indices)
        if len(reductions | element.reductions) > 1 or not can_split(element, *filter(None, found)):
            element = planner.stored(value).at(indices)
        reductions |= element.reductions
        found.append(element)
    return found


def _elements(op: Structured, result: int, planner: Planner) -> list[Node]:
    """Those of all results, in terms of the axes of one."""
    counters = _counters(op, result)
    reduced = tuple(each for each in counters if each.kind == VAR and each.name.startswith("r"))
    arguments = _operands(op, counters, bool(reduced), planner)
    if not reduced:
        return run_block(op.payload, arguments, counters, planner.read)
    firsts = [each for each in arguments[len(op.ins) :] if each is not None]
    partials = [node(PARTIAL, each.type, at) for at, each in enumerate(firsts)]
    updates = run_block(op.payload, [*arguments[: len(op.ins)], *partials], counters, planner.read)
    reduction = node(REDUCE, firsts[0].type, reduced, (*firsts, *updates))
    return [node(RESULT, each.type, at, (reduction,)) for at, each in enumerate(firsts)]


def _structured(op: Structured, planner: Planner) -> None:
    used = [at for at, value in enumerate(op.results) if value.is_used]
    layouts = written_loops(op)
    if len(used) > 1 and all(each == layouts[0] for each in layouts):
        elements = _elements(op, 0, planner)
        tensors = [Tensor(op.results[at].type.shape, elements[at]) for at in used]
        if sum(bool(each.element.reductions) for each in tensors) > 1:
            order = planner.order_for(tensors)
            places = [planner.room(each.element.type, each.shape, order) for each in tensors]
            planner.write(places, tensors)
            tensors = places
    else:
        tensors = [Tensor(op.results[at].type.shape, _elements(op, at, planner)[at]) for at in used]
    for at, each in zip(used, tensors, strict=True):
        planner.define(op.results[at], each)


def _viewed(value: Value, change: Callable[[Tensor], Tensor], planner: Planner) -> Tensor:
    changed = change(planner[value])
    return changed if can_split(changed.element) else change(planner.stored(value))


def _reshape(op: Operation, planner: Planner) -> Tensor:
    return _viewed(op.operands[0], lambda source: source.reshaped(op.result.type.shape), planner)


def _pad(op: tensor.Pad, planner: Planner) -> Tensor:
    """For a stencil, which reads slices of it, it is not stored."""
    whole, shape = planner[op.source], op.result.type.shape
    (border,) = run_block(op.body.entry, axes_of(shape), [], planner.read)
    are_slices = all(isinstance(user, tensor.ExtractSlice) for user in op.result.users)
    if border.vars or not are_slices or not whole.is_cheap or sum(map(bool, (*op.static_low, *op.static_high))) > 4:
        return planner.pad(op)
    for axis, (before, after) in enumerate(zip(op.static_low, op.static_high, strict=True)):
        if before:
            whole = joined(Tensor((*whole.shape[:axis], before, *whole.shape[axis + 1 :]), border), whole, axis)
        if after:
            whole = joined(whole, Tensor((*whole.shape[:axis], after, *whole.shape[axis + 1 :]), border), axis)
    return whole


def _bitcast(op: Operation, planner: Planner) -> Tensor:
    source, type = planner[op.operands[0]], plain_type(op.result.type.element_type)
    return source if source.element.type is type else Tensor(source.shape, apply("arith.bitcast", type, source.element))


def _splat(op: Operation, planner: Planner) -> Tensor:
    return Tensor(op.result.type.shape, planner[op.operands[0]].element)


def _generate(op: tensor.Generate, planner: Planner) -> Tensor:
    shape = op.result.type.shape
    return Tensor(shape, run_block(op.body.entry, axes_of(shape), [], planner.read)[0])


def _from_elements(op: tensor.FromElements, planner: Planner) -> Tensor:
    shape, elements = op.result.type.shape, _numbers(op.operands, planner)
    if len(elements) == 1:
        return Tensor(shape, elements[0])
    whole = planner.room(elements[0].type, shape)
    for at, element in enumerate(elements):
        planner.write_elements([], [whole.at(digits(number(at), shape))], [element])
    return whole


def _concat(op: tensor.Concat, planner: Planner) -> Tensor:
    parts = [planner[each] for each in op.operands]
    if len(parts) <= _MOST_JOINED and not any(each.element.reductions for each in parts):
        lazy = reduce(partial(joined, axis=op.dim), parts)
        if can_split(lazy.element):
            return lazy
    largest, shape = max(parts, key=lambda each: each.size), op.result.type.shape
    is_thin = largest.shape[op.dim] == 1 or op.result in planner.results
    whole = planner.room(largest.element.type, shape, None if is_thin else planner.order_for([largest]))
    starts = [0] * len(shape)
    for part in parts:
        planner.write([whole.sliced([number(each) for each in starts], part.shape)], [part])
        starts[op.dim] += part.shape[op.dim]
    return whole


def _extract(op: tensor.Extract, planner: Planner) -> Tensor:
    return Tensor((), planner[op.tensor].at(_numbers(op.indices, planner)))


def _insert(op: tensor.Insert, planner: Planner) -> Tensor:
    element = planner[op.scalar].element
    if planner[op.dest].size == 1:
        return Tensor(op.result.type.shape, element)
    whole = planner.take(op.dest)
    planner.write_elements([], [whole.at(_numbers(op.indices, planner))], [element])
    return whole


def _extract_slice(op: tensor.ExtractSlice, planner: Planner) -> Tensor:
    starts = _numbers(mix(op.static_offsets, op.offsets), planner)
    sizes, steps, shape = op.static_sizes, op.static_strides, op.result.type.shape
    return _viewed(op.source, lambda source: source.sliced(starts, sizes, steps).reshaped(shape), planner)


def _insert_slice(op: tensor.InsertSlice, planner: Planner) -> Tensor:
    starts, dest = _numbers(mix(op.static_offsets, op.offsets), planner), planner[op.dest]
    part = planner[op.source].reshaped(op.static_sizes)
    is_solid = set(op.static_strides) <= {1}
    if part.size == dest.size and (is_solid or dest.size == 1):
        return part
    corner = [each for each in map(known, starts) if each is not None]
    if is_solid and len(corner) == len(starts) and 2 * part.size >= dest.size and dest.is_cheap:
        is_free = planner.can_change(op.dest) and only_reads_itself(dest.sliced(starts, part.shape), part)
        if not is_free:  # as in a stencil: copying the border costs less than copying the part
            return planner.framed(part, dest, corner, dest.order if dest.dense_buffer else planner.order_for([part]))
    whole = planner.take(op.dest)
    place, part = whole.sliced(starts, part.shape, op.static_strides), planner[op.source].reshaped(part.shape)
    planner.write([place], [part if only_reads_itself(place, part) else planner.copy(part)])
    return whole


_RULES: Final[dict[str, Callable[[Any, Planner], Tensor]]] = {
    **dict.fromkeys(RESHAPES, _reshape),
    **dict.fromkeys(CASTS, _bitcast),
    "tensor.splat": _splat,
    "tensor.generate": _generate,
    "tensor.from_elements": _from_elements,
    "tensor.concat": _concat,
    "tensor.extract": _extract,
    "tensor.insert": _insert,
    "tensor.extract_slice": _extract_slice,
    "tensor.insert_slice": _insert_slice,
}
