"""GIMPLE's statements, but for those that end a block."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from brogue.declare import (
    ALLOCATE,
    ARRAY_ATTR,
    DENSE_BOOL_ARRAY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    NO_MEMORY_EFFECT,
    READ,
    STRING_ARRAY_ATTR,
    STRING_ATTR,
    UNIT_ATTR,
    WRITE,
    Effect,
    Operand,
    OptionalOperand,
    VariadicOperand,
    memory_effects,
    operand,
    prop,
    result,
)
from brogue.dialects.plugin.arithmetic import DIVISIONS, RULES, is_scalar, usual_result
from brogue.dialects.plugin.codes import EXPRESSION_CODE, IDS, UI32, UI64
from brogue.dialects.plugin.expressions import (
    ID,
    SIGNATURE,
    Component,
    Constant,
    Decl,
    Expression,
    Placeholder,
    PluginOp,
    is_in_memory,
    is_place,
    name_hint,
    path_of,
    registers_in,
)
from brogue.dialects.plugin.types import FloatType, IntegerType, PluginType, PointerType, UndefType, VectorType
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type
from brogue.support.hints import Any, Final

_TO: Final = " (`to` $destination^)?"

# A marker touches no memory, but is not dead code: it allocates a record for GCC or the debugger.
MARKS: Final = memory_effects(ALLOCATE)


def operand_effects(sources: Iterable[Value], destinations: Iterable[Value | None] = ()) -> list[Effect]:
    """What reading some operands and assigning to others does. A volatile access counts as a read and a write."""
    effects = []
    for kind, values in ((READ, sources), (WRITE, destinations)):
        for value in values:
            if value is None or not isinstance(value.op, Expression):
                continue
            effects += [Effect(READ, register) for register in registers_in(value) if register is not value]
            if is_place(value):
                effects.append(Effect(kind, value))
                if any(getattr(part.op, "is_volatile", False) for part in path_of(value)):
                    effects += [Effect(READ), Effect(WRITE)]
    return effects


class Statement(PluginOp):
    """A statement that does work.

    One that `ends_block` owns the special edges of its block. One that `is_pinned` has an SSA name that lives across
    an abnormal edge, as after `setjmp`, and must stay where it is.
    """

    ends_block: bool = prop(UNIT_ATTR, name="endsBlock", default=False, kw_only=True)
    is_pinned: bool = prop(UNIT_ATTR, name="pinned", default=False, kw_only=True)
    may_throw: bool = prop(UNIT_ATTR, name="mayThrow", default=False, kw_only=True)


class _Defining(Statement):
    """It defines an SSA name, which is its result, or assigns to the place `destination`."""

    ssa_name: str | None = prop(STRING_ATTR, name="ssaName", default=None, kw_only=True)
    defined: Value | None = result(PluginType, optional=True)

    def result_names(self) -> str:
        return name_hint(self.ssa_name)

    def verify_destination(self, destination: Value | None) -> None:
        if destination is not None and self.results:
            raise self.error("cannot have both a result and a destination")
        if destination is not None and not is_place(destination):
            raise self.error("can only assign to a place; an SSA name is the result of its statement")
        if self.results and not is_scalar(self.result.type):
            raise self.error(f"cannot give an SSA name the type '{self.result.type}'; assign to a variable")


class Assign(_Defining, name="Plugin.assign", syntax=ID + "$exprCode $inputs" + _TO + SIGNATURE):
    """One operation. A Copy also loads and stores, and a Nop converts; for UNDEF, `opCode` has GCC's name."""

    expr_code: str = prop(EXPRESSION_CODE, name="exprCode")
    inputs: VariadicOperand[Any] = operand(PluginType, variadic=True)
    destination: OptionalOperand[Any] = operand(PluginType, default=None)
    op_code: str | None = prop(STRING_ATTR, name="opCode", default=None, kw_only=True)
    may_trap: bool = prop(UNIT_ATTR, name="mayTrap", default=False, kw_only=True)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        """A number has the type of the operand beside it, or else that of the destination."""
        if self.expr_code == "PtrPlus":
            return {"inputs": IntegerType(64, signed=False)}
        inputs = known["inputs"][1:] if self.expr_code == "Select" else known["inputs"]  # without the condition
        beside = [type for type in inputs if type is not None]
        return {"inputs": beside[0] if beside else known["destination"]}

    @property
    def is_load(self) -> bool:
        return self.expr_code == "Copy" and is_in_memory(self.inputs[0])

    @property
    def is_store(self) -> bool:
        return self.destination is not None and is_in_memory(self.destination)

    def infer_types(self) -> list[Type]:
        type = usual_result(self.expr_code, [each.type for each in self.inputs])
        return [] if type is None or self.destination is not None else [type]

    def verify(self) -> None:
        code, inputs, destination = self.expr_code, self.inputs, self.destination
        if destination is None and not self.results:
            raise self.error(f"needs a destination, or `result_types` for its {code}")
        self.verify_destination(destination)
        type = self.result.type if destination is None else destination.type
        rule = RULES.get(code)
        if rule is None:
            if self.op_code is None or not 1 <= len(inputs) <= 3:
                raise self.error("of code UNDEF needs an 'opCode', and one to three operands")
        elif len(inputs) != rule.count:
            raise self.error(f"has {len(inputs)} operands, but {code} takes {rule.count}")
        elif not rule.accepts(type, *[each.type for each in inputs]):
            given = ", ".join(f"'{each.type}'" for each in inputs)
            raise self.error(f"is ill-typed: {code} takes {rule.needs}, but here takes {given} and gives '{type}'")
        if code != "Copy":
            for index, each in enumerate(inputs):
                self.require_value(f"operand #{index}", each)
            if self.is_store:
                raise self.error(f"cannot store the result of {code}; store it afterwards, with a Copy")
        elif self.is_store and is_scalar(type):
            self.require_value("the scalar that it stores", inputs[0])

    def effects(self) -> list[Effect]:
        return operand_effects(self.inputs, [self.destination]) + [Effect(WRITE)] * (self.may_throw or self.ends_block)

    def is_speculatable(self) -> bool:
        if self.may_trap or self.may_throw or self.is_pinned or self.destination is not None:
            return False
        code, inputs = self.expr_code, self.inputs
        if code in DIVISIONS:
            divisor = inputs[1].op
            return isinstance(divisor, Constant) and divisor.value not in (0, -1)
        if code == "Copy":
            parts = [part.op for part in path_of(inputs[0])] if self.is_load else []
            return all(isinstance(part, Component | Decl) and not part.is_volatile for part in parts)
        # Of its own statements, GCC has said whether they may raise a floating-point exception.
        return self.id is not None or not (code == "UNDEF" or any(_may_be_float(each.type) for each in inputs))


def _may_be_float(type: Type) -> bool:
    return isinstance(type.element if isinstance(type, VectorType) else type, FloatType | UndefType)


class Call(
    _Defining,
    name="Plugin.call",
    syntax=ID + "($callee^)? (`internal` $internal^)? ($target^)? `(` $inputs `)` (`chain` $chain^)?" + _TO + SIGNATURE,
):
    """A call of the function `callee`, of the pointer `target`, or of one of GCC's `internal` functions.

    One that `is_const` reads no memory, and one that `is_pure` writes none; both always return.
    """

    callee: str | None = prop(FLAT_SYMBOL_REF_ATTR, default=None)
    inputs: VariadicOperand[Any] = operand(PluginType, default=())
    target: OptionalOperand[Any] = operand(PointerType, default=None, kw_only=True)
    chain: OptionalOperand[Any] = operand(PluginType, default=None, kw_only=True)
    destination: OptionalOperand[Any] = operand(PluginType, default=None, kw_only=True)
    internal: str | None = prop(STRING_ATTR, default=None, kw_only=True)
    is_const: bool = prop(UNIT_ATTR, name="const", default=False, kw_only=True)
    is_pure: bool = prop(UNIT_ATTR, name="pure", default=False, kw_only=True)
    no_return: bool = prop(UNIT_ATTR, name="noReturn", default=False, kw_only=True)

    def verify(self) -> None:
        if [self.callee, self.target, self.internal].count(None) != 2:
            raise self.error("needs exactly one of a callee, a target and an internal function")
        self.verify_destination(self.destination)
        if self.target is not None:
            self.require_value("its target", self.target)
        for index, each in enumerate(self.inputs):
            if is_scalar(each.type) and self.internal is None and not isinstance(each.op, Placeholder):
                self.require_value(f"argument #{index}", each)

    def effects(self) -> list[Effect]:
        destination = self.destination
        effects = operand_effects([each for each in self.operands if each is not destination], [destination])
        effects += operand_effects([each for each in self.inputs if each is destination])
        if self.may_throw or self.ends_block or not (self.is_const or self.is_pure):
            return [*effects, Effect(READ), Effect(WRITE)]
        return effects if self.is_const else [*effects, Effect(READ)]


class Asm(Statement, name="Plugin.asm", syntax=ID + "$statement `(` $inputs `)` (`to` $destinations^)?" + SIGNATURE):
    """Inline assembly. `constraints` lists those of the outputs, then those of the inputs.

    Each output is the next result, or where `inPlace` says so, the next of `destinations`.
    """

    statement: str = prop(STRING_ATTR)
    inputs: VariadicOperand[Any] = operand(PluginType, default=())
    constraints: Sequence[str] = prop(STRING_ARRAY_ATTR, default=(), optional=True)
    clobbers: Sequence[str] = prop(STRING_ARRAY_ATTR, default=(), optional=True)
    destinations: VariadicOperand[Any] = operand(PluginType, default=(), kw_only=True)
    in_place: Sequence[int] | None = prop(DENSE_BOOL_ARRAY_ATTR, name="inPlace", default=None, kw_only=True)
    is_volatile: bool = prop(UNIT_ATTR, name="volatile", default=False, kw_only=True)
    n_inputs: int | None = prop(UI32, name="nInputs", default=None, kw_only=True)
    n_outputs: int | None = prop(UI32, name="nOutputs", default=None, kw_only=True)
    n_clobbers: int | None = prop(UI32, name="nClobbers", default=None, kw_only=True)
    defined: Sequence[Value] = result(PluginType, variadic=True)

    @property
    def outputs(self) -> list[Value]:
        """The results and destinations, in the order of the constraints."""
        results, places = iter(self.results), iter(self.destinations)
        return [next(places if flag else results) for flag in self.in_place or ()] + [*results, *places]

    def verify(self) -> None:
        count, flags = len(self.results) + len(self.destinations), self.in_place
        if flags is not None and (len(flags), sum(map(bool, flags))) != (count, len(self.destinations)):
            raise self.error("needs an entry of 'inPlace' for each output, true for each destination")
        if len(self.constraints) != count + len(self.inputs):
            raise self.error(f"has {len(self.constraints)} constraints for {count + len(self.inputs)} operands")
        for index, constraint in enumerate(self.constraints):
            if ("=" in constraint) != (index < count):
                raise self.error(f"cannot have '{constraint}' on an {'output' if index < count else 'input'}")
        if not all(map(is_place, self.destinations)):
            raise self.error("can only assign to a place; an SSA name is the result of its statement")

    def effects(self) -> list[Effect]:
        is_barrier = self.is_volatile or self.ends_block or "memory" in self.clobbers or not self.outputs
        effects = operand_effects(self.inputs, self.destinations)
        return [*effects, Effect(READ), Effect(WRITE)] if is_barrier else effects


class Phi(PluginOp, name="Plugin.phi", traits=(NO_MEMORY_EFFECT,), syntax=ID + "$argument" + SIGNATURE):
    """The SSA name of an argument of its block, whose values the branches to that block pass.

    Any block argument becomes a phi in GCC, with this op or without. With another operand, it is a copy.
    """

    argument: Operand[Any] = operand(PluginType)
    ssa_name: str | None = prop(STRING_ATTR, name="ssaName", default=None, kw_only=True)
    capacity: int | None = prop(UI32, default=None, kw_only=True)
    n_args: int | None = prop(UI32, name="nArgs", default=None, kw_only=True)
    result: Value = result(PluginType)

    @property
    def incoming(self) -> list[tuple[Block, Value]]:
        """For each edge to the argument's block, where it comes from and the value that it brings."""
        argument = self.argument
        block = argument.parent_block
        edges: list[Any] = [] if argument.op is not None or block is None else block.edges[::-1]
        return [(branch.parent_block, branch.successor_operands(index)[argument.index]) for branch, index in edges]

    def infer_types(self) -> list[Type]:
        return [self.argument.type]

    def result_names(self) -> str:
        return name_hint(self.ssa_name)

    def verify(self) -> None:
        self.require_compatible("its result", self.result.type, self.argument.type)
        if is_place(self.argument):
            raise self.error("cannot take a place")


class Opaque(Statement, name="Plugin.statement_base", syntax=ID + "$opCode attr-dict"):
    """A statement that the dialect does not model, such as a branch hint or an OpenMP directive; GCC keeps it whole."""

    op_code: str = prop(STRING_ATTR, name="opCode")

    def effects(self) -> list[Effect]:
        return [Effect(ALLOCATE)] if self.op_code == "gimple_predict" else [Effect(READ), Effect(WRITE)]


class Nop(PluginOp, name="Plugin.nop", traits=(NO_MEMORY_EFFECT,), syntax=ID + "attr-dict"):
    """A statement that does nothing."""


class Debug(PluginOp, name="Plugin.debug", traits=(MARKS,), syntax=ID + "attr-dict"):
    """A note for the debugger. It has no operands, so that -g changes no value's uses."""


class Label(PluginOp, name="Plugin.label", traits=(MARKS,), syntax=ID + "$index attr-dict `:` type($index)"):
    """A name of its block. GCC keeps a label with the block, wherever this op goes."""

    index: Operand[Any] = operand(PluginType)

    def verify(self) -> None:
        if not isinstance(self.index.op, Decl) or self.index.op.kind != "label":
            raise self.error("needs the 'Plugin.decl' of a label")


class _Nesting(Statement, syntax=ID + "attr-dict"):
    """It exists only until GCC lowers it, before the cfg pass. It lists the statements inside it, which follow it."""


class Bind(_Nesting, name="Plugin.Bind", syntax=ID + "$vars `,` $block" + SIGNATURE):
    """A scope and its variables."""

    vars: Operand[Any] = operand(PluginType)
    block: Operand[Any] = operand(PluginType)
    body: Sequence[int] = prop(IDS, default=())


class Try(_Nesting, name="Plugin.try"):
    """Statements, and those that run after them on an exception (`kind` 1) or always (`kind` 2)."""

    eval: Sequence[int] = prop(IDS)
    cleanup: Sequence[int] = prop(IDS)
    kind: int = prop(UI64)

    def verify_signature(self) -> None:
        if self.kind not in (1, 2):
            raise self.error(f"must be of kind 1 (catch) or 2 (finally), not {self.kind}")


class Catch(_Nesting, name="Plugin.catch"):
    """A handler for exceptions of the listed `types`, or with none, of any."""

    handler: Sequence[int] = prop(IDS)
    types: Sequence[Any] = prop(ARRAY_ATTR, default=())


class EhElse(_Nesting, name="Plugin.eh_else"):
    """A cleanup that is `nBody` on a normal exit, and `eBody` on an exception."""

    n_body: Sequence[int] = prop(IDS, name="nBody")
    e_body: Sequence[int] = prop(IDS, name="eBody")


class MustNotThrow(_Nesting, name="Plugin.eh_mnt", syntax=ID + "$decl attr-dict `:` type($decl)"):
    """A handler that lets no exception out: it calls `decl`, which ends the program."""

    decl: Operand[Any] = operand(PluginType)


def statements_in(block: Block) -> list[Statement]:
    """The ops of a block that do work: not its expressions, phis, markers or terminator."""
    ops: list[Operation] = block.ops
    return [op for op in ops if isinstance(op, Statement)]
