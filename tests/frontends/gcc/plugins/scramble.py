"""Makes every kind of edit everywhere, and keeps the meaning. $HOOKS says where, as in `before:cfg after:ssa`."""

import os

from brogue import Block
from brogue.dialects import plugin
from brogue.dialects.plugin import Assign, Branch, Condition, Expression, FallThrough, constant
from brogue.frontends import gcc
from brogue.rewrite import Rewriter, apply_rules

OPPOSITES = {"eq": "ne", "ne": "eq"}


def replace_with_clones(function):
    for op in function.walk():
        if isinstance(op, plugin.Statement) and op.is_pinned:
            continue
        if isinstance(op, Assign | plugin.Call | plugin.Asm | plugin.Ret | plugin.Switch) or (
            isinstance(op, Expression) and not isinstance(op, plugin.SSA)
        ):
            Rewriter(op).replace(op, op.clone())


def remake(op):
    """The same op, with no id, so that nothing can come from GCC's original."""
    types = op.result_types
    match op:
        case plugin.Constant():
            return constant(op.value, types[0])
        case plugin.Address(place):
            return plugin.Address(place, result_types=types)
        case plugin.ArrayRef(base, index, ()) if op.base.type.length:
            return plugin.ArrayRef(base, index, result_types=types, is_volatile=op.is_volatile)
        case plugin.Component(struct, field, ()):
            return plugin.Component(struct, field, result_types=types, is_volatile=op.is_volatile)
        case plugin.MemRef(base, offset) if isinstance(types[0], plugin.IntegerType | plugin.PointerType):
            return plugin.MemRef(base, offset, result_types=types, is_volatile=op.is_volatile)
        case Assign(code, inputs, destination) if not op.is_pinned and not op.ends_block:
            return Assign(code, inputs, destination, op_code=op.op_code, result_types=types)
        case Condition(code, left, right) if code in OPPOSITES:
            return Condition(OPPOSITES[code], left, right, op.fb, op.tb, *reversed(op.passed))
        case plugin.Switch():
            return plugin.Switch(op.index, op.successors[0], op.cases[::-1], [op.passed[0], *op.passed[:0:-1]])
    return None


def replace_with_new_ops(function):
    feeds_asm = {part for op in function.walk(plugin.Asm) for part in op.operands}
    for op in function.walk():
        if feeds_asm.isdisjoint(op.results) and (new := remake(op)) is not None:
            Rewriter(op).replace(op, new)


def split_edges(function):
    for branch in function.walk(Branch):
        for index, target in enumerate(branch.normal_successors):
            if any(getattr(value.op, "is_pinned", False) for value in branch.successor_operands(index)):
                continue
            between = function.body.append(Block(target.argument_types))
            between.append(FallThrough(target, between.arguments))
            branch.set_successor(index, between)


def split_blocks(function):
    for block in function.body.blocks:
        statements = plugin.statements_in(block)
        if len(statements) > 1:
            block.append(FallThrough(block.split_before(statements[len(statements) // 2])))


def add_loops(function):
    """Before the first block comes a loop that counts to 3, with a phi."""
    entry, integer = function.body.entry.terminator, plugin.IntegerType(32)
    rewriter = Rewriter()
    loop = rewriter.add_block(function.body, [integer])
    count = rewriter.insert(Assign("Plus", [loop.arguments[0], constant(1, integer).result])).result
    rewriter.insert(Condition("lt", count, constant(3, integer).result, loop, entry.dest, [count], entry.passed[0]))
    entry.redirect(0, loop, [Rewriter(entry).insert(constant(0, integer)).result])


def peel_loops(function):
    """The first round of each innermost loop runs in a copy of it."""
    for loop in plugin.find_loops(function):
        ops = [op for block in loop.blocks for op in block]
        escapes = any(user.parent_block not in loop for op in ops for value in op.results for user in value.users)
        is_odd = any(getattr(op, "edge_kinds", ()) or getattr(op, "is_pinned", False) for op in ops)
        if loop.children or escapes or is_odd or (preheader := loop.make_preheader()) is None:
            continue
        twins = {block: function.body.append(Block(block.argument_types)) for block in loop.blocks}
        mapping = {
            old: new for block in twins for old, new in zip(block.arguments, twins[block].arguments, strict=True)
        }
        mapping |= {block: twin for block, twin in twins.items() if block is not loop.header}
        for op in ops:
            if not isinstance(op, plugin.Loop):
                twins[op.parent_block].append(op.clone(mapping))
        preheader.terminator.set_successor(0, twins[loop.header])


def scramble(function):
    if any(op.op_code.startswith("gimple_omp") for op in function.walk(plugin.Opaque)):
        return
    for name in os.environ.get("EDITS", "replace_with_clones split_edges split_blocks add_loops apply_rules").split():
        globals()[name](function)


def scramble_unit(unit):
    for function in unit.functions:
        scramble(function)


assert apply_rules
for hook in os.environ["HOOKS"].split():
    side, name = hook.split(":")
    getattr(gcc, side)(name)(scramble_unit if name == "ipa" else scramble)
