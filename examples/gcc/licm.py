"""Loop-invariant code motion: moves arithmetic and loads whose values never change out of their loops."""

from brogue import Operation, Value
from brogue.dialects.plugin import SSA, Assign, Expression, Function, NaturalLoop, find_loops, statements_in
from brogue.frontends import gcc
from brogue.rewrite import effects_of, is_speculatable


def writes(op: Operation) -> bool:
    effects = effects_of(op)
    return effects is None or any(effect.kind == "write" for effect in effects)


def parts_to_move(value: Value, loop: NaturalLoop) -> list[Operation] | None:
    """The expressions in the loop that spell out `value`, innermost first; None if the value varies."""
    op = value.op
    if not loop.defines(value):
        return None if isinstance(op, SSA) and not op.is_parameter else []  # GCC would warn of an undefined one
    if not isinstance(op, Expression):
        return None
    inner = [parts_to_move(operand, loop) for operand in op.operands]
    return None if None in inner else [*(part for parts in inner for part in parts), op]


def hoist(loop: NaturalLoop) -> int:
    """Returns how many statements it moved."""
    writers = [op for block in loop.blocks for op in [*statements_in(block), block.terminator] if writes(op)]
    moved = 0
    for block in loop.blocks:
        # Up to its first side effect, the header runs whenever the loop is entered, so it may as well trap earlier.
        always_runs = block is loop.header
        for op in statements_in(block):
            if writes(op) or not isinstance(op, Assign):
                always_runs = False
                continue
            if op.is_pinned or not (always_runs or is_speculatable(op)):
                continue
            parts = [parts_to_move(operand, loop) for operand in op.inputs]
            if None in parts or (op.is_load and any(gcc.may_clobber(writer, op.inputs[0]) for writer in writers)):
                continue
            preheader = loop.make_preheader()
            if preheader is None:
                return moved
            for each in dict.fromkeys([*(part for group in parts for part in group), op]):
                each.move_before(preheader.terminator)
            moved += 1
    return moved


moves = 0


@gcc.after("ssa")  # no sooner: before SSA form, a variable from outside a loop may still change in it
def move_invariant_code(function: Function) -> None:
    global moves
    moves += sum(hoist(loop) for loop in reversed(find_loops(function)))  # inner loops first


@gcc.at_end
def report(unit: gcc.Unit) -> None:
    if moves:
        print(f"{unit.name}: moved {moves} statement{'s' * (moves != 1)} out of loops")
