"""Turns a changed function into a script of edits, for `bridge/drafts.h` to read. `operands.py` has the notation.

    script      ONLY_MOVES LIST(new name) LIST(block)
    block       ADDRESS UNROLL DONT_VECTORIZE LIST(phi) LIST(statement) statement ADDRESS LIST(edge)
    edge        BLOCK SLOT LIST(argument)
    statement   k ID, for one that is as it was;  KIND ORIGIN BESIDE ..., for a new one;  -, for none

A block's first ADDRESS is its own, and the second that of the block whose terminator it has, with the SLOT that each
edge had there; -1 stands for none. A new statement takes what the dialect does not model from the id ORIGIN, and its
location from the id BESIDE.
"""

from __future__ import annotations

from brogue.analysis.verifier import verify
from brogue.dialects import plugin
from brogue.dialects.plugin.expressions import PluginOp
from brogue.dialects.plugin.terminators import Terminator
from brogue.frontends.gcc.changes import Before, Changes
from brogue.frontends.gcc.operands import OperandWriter, counted, halves, text
from brogue.frontends.gcc.reading import Original
from brogue.frontends.gcc.type_table import TypeTable
from brogue.ir.access import stored_properties
from brogue.ir.core import Block, Operation
from brogue.support.diagnostics import Error
from brogue.support.hints import Any

_UNWRITTEN = (plugin.Expression, plugin.Phi, plugin.Loop, plugin.Label, plugin.Declaration)


def script_for(original: Original, table: TypeTable) -> str:
    """Raises an Error if the function is invalid, or has a change that GCC cannot take."""
    function = original.function
    if function.is_erased or stored_properties(function) != original.properties or function.body.is_empty:
        raise Error("a plugin may change only what is inside a function's body")
    if original.is_nested:
        raise function.error("can only be read until GCC has lowered its scopes and try statements")
    try:
        verify(function)
    except Error:
        _refuse_loose_operands(function)
        raise
    return _ScriptWriter(original, table).script()


def _refuse_loose_operands(function: Operation) -> None:
    """The commonest slip, of which the verifier says only that an operand is unlinked."""
    for op in function.walk():
        for value in op.operands:
            if value.op is not None and value.op.parent_block is None:
                error = op.error(f"uses a '{value.op.name}' that is in no block")
                raise error.note("insert it before its user: `Rewriter(user).insert(op)`")


def _special_slots(before: Before) -> dict[Block, int]:
    kinds = before.get("edgeKinds")
    start = len(before.successors) - (0 if kinds is None else len(kinds.elements))
    return {block: slot for slot, block in enumerate(before.successors) if slot >= start}


class _ScriptWriter:
    def __init__(self, original: Original, table: TypeTable) -> None:
        self.changes = Changes(original)
        self.operand = OperandWriter(self.changes, table)
        self.blocks: list[Block] = original.function.body.blocks
        self.numbers = {block: number for number, block in enumerate(self.blocks)}
        # Whichever block comes first now is GCC's entry.
        self.addresses = {block: at for at, block in enumerate(original.blocks) if at} | {self.blocks[0]: 0}
        self.terminators: dict[int, Before] = {}
        self.terminator_of: dict[Block, Before] = {}
        self.places: dict[object, int] = {}  # the id of a statement at each location
        self.only_moves = True
        for op, before in self.changes.before.items():
            if isinstance(op, Terminator):
                self.terminators[before.get("address").value] = self.terminator_of[before.block] = before
            if isinstance(op, plugin.Statement | Terminator) and before.get("id") is not None:
                self.places.setdefault(op.location, before.get("id").value)

    def script(self) -> str:
        blocks = counted([self.block(block) for block in self.blocks])
        return f"{int(self.only_moves)} {counted(self.operand.fresh)} {blocks}"

    def block(self, block: Block) -> str:
        *ops, last = block.ops
        for op in [*ops, last]:
            if not isinstance(op, PluginOp) or isinstance(op, plugin.Function | plugin.CallGraphNode):
                raise op.error("cannot stand in a function that goes back to GCC")
        hints = "-1 0"
        for op in ops:
            if isinstance(op, plugin.Loop) and not self.changes.is_intact(op):
                hints = f"{op.unroll} {int(op.dont_vectorize)}"
            elif isinstance(op, plugin.Declaration | plugin.Label):
                self.check_unchanged(op)
            elif isinstance(op, plugin.Statement) and op.ends_block:
                self.check_edges_of(op, last)
        phis = counted(map(self.operand, block.arguments))
        statements = counted([self.statement(op) for op in ops if not isinstance(op, _UNWRITTEN)])
        return f"{self.addresses.get(block, -1)} {hints} {phis} {statements} {self.control(last)} {self.edges(last)}"

    def check_edges_of(self, op: Operation, terminator: Any) -> None:
        before = self.changes.origin(op)
        if before is None:
            return
        old = self.terminator_of[before.block]
        special = terminator.successors[len(getattr(terminator, "normal_successors", ())) :]
        if _special_slots(old) and (
            self.terminators.get(terminator.address) is not old or {*special} != {*_special_slots(old)}
        ):
            error = op.error("has special edges, so it must stay with the terminator that holds them")
            raise error.note("change that terminator's normal successor with `redirect`, and do not replace it")

    def edges(self, op: Any) -> str:
        before = self.terminators.get(op.address)
        if before is not None and before.op.spec is not op.spec:
            before = None
        special = {} if before is None else _special_slots(before)
        normal = len(op.successors) - len(getattr(op, "edge_kinds", ()))
        is_alike = before is not None and normal == len(before.successors) - len(special)
        edges = []
        for index, (block, values) in enumerate(zip(op.successors, getattr(op, "passed", ()), strict=True)):
            if index >= normal and block not in special:
                raise op.error("has a special edge that GCC did not make; those cannot be added or redirected")
            if index >= normal:
                slot = special[block]
            else:
                slot = index if is_alike else -1
            edges.append(f"{self.numbers[block]} {slot} {counted(map(self.operand, values))}")
        self.only_moves &= self.is_as_sent(op)
        return f"{-1 if before is None else op.address} {counted(edges)}"

    def is_as_sent(self, op: Operation) -> bool:
        return self.changes.is_intact(op) and self.changes.before[op].successors == list(op.successors)

    def kept(self, op: Any) -> str:
        return f"k {op.id}"

    def start(self, kind: str, op: Any) -> str:
        self.only_moves = False
        before = self.changes.origin(op)
        origin = 0 if before is None or before.get("id") is None else before.get("id").value
        return f"{kind} {origin} {origin or self.places.get(op.location, 0)}"

    def check_unchanged(self, op: Any, *may_differ: str) -> None:
        before = self.changes.origin(op)
        names = [each.name for each in op.spec.properties if each.name not in may_differ]
        if before is None or any(before.get(name) is not op.get_attribute(name) for name in names):
            raise op.error("is one that only GCC can make: a plugin may move, clone or erase it, but not change it")

    def copy(self, op: Any, *may_differ: str) -> str:
        """An op that only GCC can make."""
        self.check_unchanged(op, *may_differ)
        return self.kept(op) if op in self.changes.before else self.start("y", op)

    def control(self, op: Any) -> str:
        operand = self.operand
        if isinstance(op, plugin.FallThrough):
            return "-"
        if self.is_as_sent(op):
            return self.kept(op)
        match op:
            case plugin.Ret():
                return f"{self.start('R', op)} {operand(op.value)}"
            case plugin.Condition():
                return f"{self.start('C', op)} {text(op.cond_code + '_expr')} {operand(op.lhs)} {operand(op.rhs)}"
            case plugin.Switch():
                cases = [f"{halves(case.start)} {halves(case.stop - 1)}" for case, _ in op.cases]
                return f"{self.start('S', op)} {operand(op.index)} {counted(cases)}"
            case plugin.Goto():
                return "-" if op.dest is None else f"{self.start('G', op)} {operand(op.dest)}"
        return self.copy(op, "passedSizes")

    def statement(self, op: Any) -> str:
        operand = self.operand
        if self.changes.is_intact(op):
            return self.kept(op)
        match op:
            case plugin.Assign():
                code = text(op.op_code or "" if op.expr_code == "UNDEF" else op.expr_code)
                target = operand(op.destination or op.defined)
                return f"{self.start('a', op)} {code} {target} {counted(map(operand, op.inputs))}"
            case plugin.Call():
                parts = [operand(op.destination or op.defined), operand(op.chain), counted(map(operand, op.inputs))]
                return f"{self.start('c', op)} {' '.join(parts)} {self.callee(op)}"
            case plugin.Asm():
                values = [*op.outputs, *op.inputs]
                pairs = [f"{text(each)} {operand(value)}" for each, value in zip(op.constraints, values, strict=True)]
                lists = pairs[: len(op.outputs)], pairs[len(op.outputs) :], [text(each) for each in op.clobbers]
                return (
                    f"{self.start('s', op)} {text(op.statement)} {int(op.is_volatile)} {' '.join(map(counted, lists))}"
                )
            case plugin.Nop():
                return self.start("0", op)
        return self.copy(op)

    def callee(self, op: plugin.Call) -> str:
        """`=` for that of its origin, `*` and a pointer, or `g` or `I` and a function's name or an internal one's."""
        if op.target is not None:
            return f"* {self.operand(op.target)}"
        before = self.changes.origin(op)
        if before is not None and all(before.get(name) is op.get_attribute(name) for name in ("callee", "internal")):
            return "="
        return f"I {text(op.internal or '')}" if op.callee is None else f"g {text(op.callee)}"
