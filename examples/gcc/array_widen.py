"""Makes this loop over bytes compare eight at a time:

    while (++len != limit)
        if (a[len] != b[len]) break;

A wide loop goes in front of it, and advances `len` over bytes that match. The loop itself stays, as the tail: it
takes the last few bytes, or stops at once on the mismatch. So all that follows the loop is as it was.

    for (; len + 1 < limit && limit - (len + 1) >= 8; len += 8) {
        difference = load8(&a[len + 1]) ^ load8(&b[len + 1]);
        if (difference) { len += __builtin_ctzll(difference) / 8; break; }
    }

The test may also be `<`, and the step may come last, as in `while (len < limit && a[len] == b[len]) len++;`.

An array may end right after a mismatch. So, like the C library's `strcmp`, the wide loop loads a word only if it lies
in the page of its first byte, which the program reads anyway. It is two loops: the outer one works out the room up to
`limit` and the ends of the pages, and the inner one takes the words in it. The last bytes of a page go one by one.
"""

from itertools import product
from typing import NamedTuple

from brogue import Block, Value, ValueLike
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
    PointerType,
    constant,
    find_loops,
    i32,
    integer,
    statements_in,
    u8,
    u64,
)
from brogue.frontends import gcc
from brogue.rewrite import Rewriter, effects_of

WORD = u64
BYTE = u8
PAGE = 4096  # bytes; no page is smaller
OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


class Match(NamedTuple):
    counter: Value  # `len`, as a round starts
    position: Value  # what the round looks at: `++len`, or `len`
    compared: Value  # the same, in the type of `limit`
    limit: Value
    places: list[Value]  # `a[len]` and `b[len]`


def is_invariant(value: Value, loop: NaturalLoop) -> bool:
    """The loop stores nothing, so even a load gives the same each time."""
    if not loop.defines(value):
        return True
    return isinstance(value.op, Assign | Expression) and all(is_invariant(each, loop) for each in value.op.operands)


def width(value: Value) -> int:
    return value.type.width if isinstance(value.type, IntegerType) else 0


def bits_of(value: Value) -> Value:
    """`value`, before any change of its sign."""
    match value.op:
        case Assign("Nop", [source]) if width(source) == width(value):
            return bits_of(source)
    return value


def is_index(value: Value, position: Value) -> bool:
    """Whether `value` is `position`, perhaps converted to a type at least as wide."""
    match value.op:
        case Assign("Nop", [source]) if source is position:
            return width(value) >= width(position)
    return value is position


def steps_with(value: Value, position: Value, loop: NaturalLoop) -> bool:
    """Whether an address or an offset grows by one when `position` does. A narrower sum might wrap, and jump."""
    if not isinstance(value.type, PointerType) and width(value) != gcc.current_unit().pointer_width:
        return False
    if is_index(value, position):
        return True
    match value.op:
        case Assign("Nop", [source]):
            return steps_with(source, position, loop)
        case Assign("Plus" | "PtrPlus" | "Minus", [moving, fixed]) if is_invariant(fixed, loop):
            return steps_with(moving, position, loop)
        case Assign("Plus" | "PtrPlus", [fixed, moving]) if is_invariant(fixed, loop):
            return steps_with(moving, position, loop)
    return False


def byte_at(value: Value, position: Value, loop: NaturalLoop) -> Value | None:
    """The place that `value` is loaded from, if that is an invariant array at `position`."""
    load = bits_of(value).op
    if width(value) != 8 or not (isinstance(load, Assign) and load.is_load):
        return None
    match load.inputs[0].op:
        case MemRef(address) if steps_with(address, position, loop):
            return load.inputs[0]
        case ArrayRef(array, index) if is_invariant(array, loop):
            return load.inputs[0] if index is position or steps_with(index, position, loop) else None
    return None


def relations(test: Condition, loop: NaturalLoop) -> list[tuple[str, Value, Value]]:
    """What holds where the loop goes on after a test that may end it, with the operands either way round."""
    if test.cond_code not in OPPOSITE or (test.tb in loop) == (test.fb in loop):
        return []
    code = test.cond_code if test.tb in loop else OPPOSITE[test.cond_code]
    return [(code, test.lhs, test.rhs), (MIRRORED[code], test.rhs, test.lhs)]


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
    (bound, bytes_test), phi = tests, phis[0]
    if phi.parent_block is not loop.header or len(loop.latches) != 1 or not 8 <= width(phi.result) <= 64:
        return None
    [following] = [value for source, value in phi.incoming if source in loop]
    match bits_of(following).op:
        case Assign("Plus", [counter, Value(Constant(value=1))]) if bits_of(counter) is phi.result:
            goes_on_if_equal = any(code == "eq" for code, _, _ in relations(bytes_test, loop))
        case _:
            return None
    for position, (code, compared, limit) in product((following, phi.result), relations(bound, loop)):
        if goes_on_if_equal and code in ("ne", "lt") and is_index(compared, position) and is_invariant(limit, loop):
            places = [byte_at(each, position, loop) for each in (bytes_test.lhs, bytes_test.rhs)]
            return None if None in places else Match(phi.result, position, compared, limit, places)
    return None


def unsigned(type: IntegerType) -> IntegerType:
    return integer(type.width, unsigned=True)


def convert(value: ValueLike, type: IntegerType) -> Assign:
    return Assign("Nop", [value], result_types=[type])


def load(address: ValueLike, type: IntegerType) -> Assign:
    return Assign("Copy", [MemRef(address, 0, result_types=[type])])


def distance(low: Value, high: ValueLike) -> Assign:
    return convert(Assign("Minus", [convert(each, unsigned(low.type)) for each in (high, low)]), WORD)


def widen(function: Function, loop: NaturalLoop, found: Match) -> None:
    preheader, tail, type = loop.make_preheader(), loop.header, found.counter.type
    if preheader is None:
        return
    loop.op.dont_vectorize = True
    rewriter = Rewriter(tail.terminator)
    start, words, advance, resume, mismatch, page_end = (
        rewriter.add_block(function.body, types, tail) for types in ([type], [WORD], [], [WORD], [], [])
    )
    preheader.terminator.set_successor(0, start)
    [length] = start.arguments
    copies = {found.counter: length}

    def copy(value: Value) -> Value:
        """`value`, computed in the wide loop."""
        if loop.defines(value) and value not in copies:
            for operand in value.op.operands:
                copy(operand)
            rewriter.clone(value.op, copies)
        return copies.get(value, value)

    def advanced(count: ValueLike) -> Assign:
        """`len + count`, which wraps: so may a `short`."""
        return convert(Assign("Plus", [convert(each, unsigned(type)) for each in (length, count)]), type)

    def go_on_if(code: str, left: ValueLike, right: ValueLike) -> None:
        block = function.body.insert(Block(), words)
        Condition(code, left, right, block, tail, false_arguments=[length])
        rewriter.point_at_end(block)

    with rewriter:
        with start:
            first, compared, limit = copy(found.position), copy(found.compared), copy(found.limit)
            go_on_if("lt", compared, limit)
            room = distance(compared, limit)
            if limit.type is not type:  # `len` might wrap around before it reaches `limit`
                highest = constant((1 << type.width - type.signed) - 1, first.type)
                room = Assign("Min", [room, distance(first, highest)])
            go_on_if("ge", room, 8)
            addresses = [Assign("Copy", [Address(copy(place))]) for place in found.places]
            for address in addresses:
                in_page = Assign("BitAND", [convert(address, WORD), PAGE - 1])
                room = Assign("Min", [room, Assign("Minus", [PAGE, in_page])])
            last = Assign("Minus", [room, 8])
            Condition("ge", room, 8, words, page_end, true_arguments=[0])
        with words as (offset,):
            difference = Assign("BitXOR", [load(Assign("PtrPlus", [each, offset]), WORD) for each in addresses])
            Condition("eq", difference, 0, advance, mismatch)
        with advance:
            further = Assign("Plus", [offset, 8])
            Condition("le", further, last, words, resume, true_arguments=[further], false_arguments=[further])
        with page_end:
            pair = [load(each, BYTE) for each in addresses]
            Condition("eq", *pair, resume, tail, true_arguments=[1], false_arguments=[length])
        with resume as (matched,):
            FallThrough(start, [advanced(matched)])
        with mismatch:
            count = "__builtin_clzll" if gcc.current_unit().is_big_endian else "__builtin_ctzll"
            bits = convert(Call(count, [difference], result_types=[i32]), WORD)
            FallThrough(tail, [advanced(Assign("Plus", [offset, Assign("Rshift", [bits, 3])]))])


# The optimizations have tidied the loop, and none has rotated it. Some loops are plain to see only after inlining.
@gcc.before("phiopt", instance=1)
@gcc.before("phiopt", instance=2)
def widen_comparisons(function: Function) -> None:
    for loop, found in [(loop, match_loop(loop)) for loop in find_loops(function)]:
        if found is not None:
            loop.header.terminator.remark(f"widened a loop of '{function.func_name}' to 8 bytes")
            widen(function, loop, found)
