"""Makes this loop over bytes compare eight at a time:

    while (++len != limit)
        if (a[len] != b[len]) break;

A wide loop goes in front of it, and advances `len` over bytes that match. The loop itself stays, as the tail: it
takes the last few bytes, or stops at once on the mismatch. So all that follows the loop is as it was.

    for (; len + 1 < limit && limit - (len + 1) >= 8; len += 8) {
        difference = load8(&a[len + 1]) ^ load8(&b[len + 1]);
        if (difference) { len += __builtin_ctzll(difference) / 8; break; }
    }

It reads nothing at or past `limit`, but up to 7 bytes past a mismatch.
"""

from typing import NamedTuple

from brogue import Block, Value
from brogue.dialects.plugin import (
    Address,
    ArrayRef,
    Assign,
    Call,
    Condition,
    Constant,
    Expression,
    FallThrough,
    Function,
    IntegerType,
    MemRef,
    NaturalLoop,
    Phi,
    constant,
    find_loops,
    statements_in,
)
from brogue.frontends import gcc
from brogue.rewrite import Rewriter, effects_of

WORD = IntegerType(64, signed=False)


class Match(NamedTuple):
    length: Value  # `++len`
    compared: Value  # the same, in the type of `limit`
    limit: Value
    places: list[Value]  # `a[len]` and `b[len]`


def is_invariant(value: Value, loop: NaturalLoop) -> bool:
    """The loop stores nothing, so even a load gives the same each time."""
    if not loop.defines(value):
        return True
    return isinstance(value.op, Assign | Expression) and all(is_invariant(each, loop) for each in value.op.operands)


def is_index(value: Value, length: Value) -> bool:
    """Whether `value` is `length`, perhaps converted to a type at least as wide."""
    match value.op:
        case Assign("Nop", [source]) if source is length and isinstance(value.type, IntegerType):
            return value.type.width >= length.type.width
    return value is length


def steps_with(index: Value, length: Value) -> bool:
    """Whether the addresses at `index` follow one another: a signed `length` made unsigned would jump at 0."""
    is_address = isinstance(index.type, IntegerType) and index.type.width == gcc.current_unit().pointer_width
    return is_index(index, length) and (index is length or is_address)


def byte_at(value: Value, length: Value, loop: NaturalLoop) -> Value | None:
    """The place that `value` is loaded from, if that is an invariant array at `length`."""
    is_byte = isinstance(value.type, IntegerType) and value.type.width == 8
    if not (is_byte and isinstance(value.op, Assign) and value.op.is_load):
        return None
    match value.op.inputs[0].op:
        case MemRef(Value(Assign("PtrPlus", [array, index]))) | ArrayRef(array, index):
            if is_invariant(array, loop) and steps_with(index, length):
                return value.op.inputs[0]
    return None


def goes_on_if(test: Condition, code: str, loop: NaturalLoop) -> bool:
    """Whether the loop goes on where `code`, which is "eq" or "ne", holds of the test's operands, and else ends."""
    if test.cond_code not in ("eq", "ne"):
        return False
    on, out = (test.tb, test.fb) if test.cond_code == code else (test.fb, test.tb)
    return on in loop and out not in loop


def match_loop(loop: NaturalLoop) -> Match | None:
    ops = [op for block in loop.blocks for op in statements_in(block)]
    is_tail = loop.op is None or loop.op.dont_vectorize  # it came with an inlined function, and is widened already
    if is_tail or loop.children or any(effect.kind == "write" for op in ops for effect in effects_of(op)):
        return None
    if not all(isinstance(op, Assign) or op.name == "Plugin.statement_base" for op in ops):
        return None
    tests = [block.terminator for block in loop.blocks if len(block.successors) > 1]
    phis = [op for block in loop.blocks for op in block if isinstance(op, Phi)]
    if len(tests) != 2 or not all(isinstance(test, Condition) for test in tests) or len(phis) != 1:
        return None
    (bound, bytes_test), counter = tests, phis[0]
    if counter.parent_block is not loop.header or len(loop.latches) != 1:
        return None
    [length] = [value for source, value in counter.incoming if source in loop]
    match length.op:
        case Assign("Plus", [counter.result, Value(Constant(value=1))]) if length.type.width <= 64:
            compared, limit = (bound.lhs, bound.rhs) if is_index(bound.lhs, length) else (bound.rhs, bound.lhs)
        case _:
            return None
    if not (is_index(compared, length) and is_invariant(limit, loop) and goes_on_if(bound, "ne", loop)):
        return None
    places = [byte_at(each, length, loop) for each in (bytes_test.lhs, bytes_test.rhs)]
    return Match(length, compared, limit, places) if None not in places and goes_on_if(bytes_test, "eq", loop) else None


def widen(function: Function, loop: NaturalLoop, found: Match) -> None:
    preheader, tail, type = loop.make_preheader(), loop.header, found.length.type
    if preheader is None:
        return
    loop.op.dont_vectorize = True
    rewriter = Rewriter(tail.terminator)
    start, advance, mismatch = (rewriter.add_block(function.body, types, tail) for types in ([type], [], []))
    preheader.terminator.set_successor(0, start)
    [length] = start.arguments
    copies: dict[Value, Value] = {}

    def number(value: int, like: Value) -> Value:
        return constant(value, like.type).result

    def compute(code: str, *inputs: Value, to: IntegerType | None = None) -> Value:
        return rewriter.insert(Assign(code, inputs, result_types=to and [to])).result

    def copy(value: Value) -> Value:
        """`value`, computed in the wide loop."""
        if loop.defines(value) and value not in copies:
            for operand in value.op.operands:
                copy(operand)
            rewriter.clone(value.op, copies)
        return copies.get(value, value)

    def load_word(place: Value) -> Value:
        address = Address(copy(place)).result
        return compute("Copy", MemRef(address, constant(0, WORD).result, result_types=[WORD]).result)

    def go_on_if(code: str, left: Value, right: Value) -> None:
        block = function.body.insert(Block(), advance)
        rewriter.insert(Condition(code, left, right, block, tail, false_arguments=[length]))
        rewriter.point_at_end(block)

    rewriter.point_at_end(start)
    first = copies[found.length] = compute("Plus", length, number(1, length))
    compared, limit = copy(found.compared), copy(found.limit)
    go_on_if("lt", compared, limit)
    if limit.type is not type:  # `len` might wrap around before it reaches `limit`
        go_on_if("lt", first, number((1 << type.width - type.signed) - 8, first))
    unsigned = IntegerType(limit.type.width, signed=False)
    left = compute("Minus", compute("Nop", limit, to=unsigned), compute("Nop", compared, to=unsigned))
    go_on_if("ge", left, number(8, left))
    difference = compute("BitXOR", *map(load_word, found.places))
    rewriter.insert(Condition("eq", difference, number(0, difference), advance, mismatch))

    rewriter.point_at_end(advance)
    rewriter.insert(FallThrough(start, [compute("Plus", length, number(8, length))]))

    rewriter.point_at_end(mismatch)
    count = "__builtin_clzll" if gcc.current_unit().is_big_endian else "__builtin_ctzll"
    bits = rewriter.insert(Call(count, [difference], result_types=[IntegerType(32)])).result
    matched = compute("Nop", compute("Rshift", bits, number(3, bits)), to=type)
    rewriter.insert(FallThrough(tail, [compute("Plus", length, matched)]))


@gcc.before("phiopt", instance=1)  # the early optimizations have tidied the loop, and none has rotated it
def widen_comparisons(function: Function) -> None:
    for loop, found in [(loop, match_loop(loop)) for loop in find_loops(function)]:
        if found is not None:
            loop.header.terminator.remark(f"widened a loop of '{function.func_name}' to 8 bytes")
            widen(function, loop, found)
