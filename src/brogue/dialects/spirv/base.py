"""What every op of the dialect can tell: its instruction, and what it needs. Also the tables of ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Final

from brogue.declare import Op, OpPrinter, Trait
from brogue.dialects.spirv import enums, grammar
from brogue.dialects.spirv.needs import NOTHING, Needs, capability, entry_needs, enum_needs
from brogue.ir.attributes import ArrayAttr, TypeAttr
from brogue.ir.core import Operation
from brogue.ir.spec import OPTIONAL, SINGLE, OpSpec
from brogue.support.diagnostics import Error

_SETS: Final = {"GL": grammar.GLSL, "CL": grammar.OPENCL}
_SET_NEEDS: Final = {grammar.CORE: NOTHING, grammar.GLSL: capability("Shader"), grammar.OPENCL: capability("Kernel")}
_HELD_IN_CONSTANTS: Final = (enums.ScopeAttr, enums.MemorySemanticsAttr, enums.CooperativeMatrixLayoutAttr)


class Slot:
    """A field of an op, by its name in the IR, as words of an instruction. Its `kind` is one of:

    - "value": an operand, as an id for each of its values;
    - "constant": an enum attribute of class `storage`, as the id of a 32-bit constant that holds its `number`;
    - "enum": an enum attribute of class `storage`, as its `number`;
    - "integer": an `i32` attribute; "integers": an array of them, which takes all the remaining words;
    - "type": a type attribute, as the type's id;
    - "string": a string attribute; "set": one that names an extended instruction set, as that set's id;
    - "brought": the next operands, as many as the mask in this field brings; `storage` is the mask's kind.

    `arity` is SINGLE, OPTIONAL or VARIADIC. A field that is absent takes no words.
    """

    def __init__(self, name: str, kind: str, arity: int, storage: Any = None) -> None:
        self.name = name
        self.kind = kind
        self.arity = arity
        self.storage = storage


class SpirvOp(Op):
    """An op of this dialect."""

    IS_REGULAR: ClassVar[bool] = True
    """Whether its instruction is the result's type and id, if any, and then `slots()`."""

    NEEDS: ClassVar[Needs | None] = None
    """What the op needs, where MLIR and the grammar differ."""

    @classmethod
    def extended_set(cls) -> str:
        """`grammar.CORE`, `grammar.GLSL` or `grammar.OPENCL`."""
        return _SETS.get(cls.SPEC.name.split(".")[1], grammar.CORE)

    @classmethod
    def instruction(cls) -> grammar.Entry | None:
        """None for an op that only MLIR has. The `number` is an opcode, or counts in the extended set."""
        return find_instruction(cls.SPEC.name.removeprefix("spirv."))

    @classmethod
    def slots(cls) -> Sequence[Slot]:
        """The fields of a regular op, in the order of the instruction's operands."""
        return _slots(cls.SPEC)

    def needs(self) -> Needs:
        """Of the instruction and of the enums in the op's properties; for its types, see `type_needs`."""
        needs = _own_needs(self.spec)
        for attribute in self.properties.values():
            if isinstance(attribute, enums.SpirvEnumAttr):
                needs += enum_needs(attribute)
        return needs


if TYPE_CHECKING:

    class TableOp(SpirvOp):
        """An op of the tables, whose fields a type checker cannot see."""

        def __init__(self, *fields: object, **named: object) -> None: ...

        def __getattr__(self, name: str) -> Any: ...

else:
    TableOp = SpirvOp


def find_instruction(name: str) -> grammar.Entry | None:
    """The instruction for an op's name without `spirv.`: a vendor's prefix there is a suffix in the grammar."""
    prefix, _, stem = name.rpartition(".")
    if prefix in _SETS:
        return grammar.instructions(_SETS[prefix]).by_name.get(stem)
    return grammar.instructions().by_name.get(f"Op{stem}{prefix}")


@cache
def _own_needs(spec: OpSpec) -> Needs:
    cls: type[SpirvOp] = spec.cls
    if cls.NEEDS is not None:
        return cls.NEEDS
    entry = cls.instruction()
    return NOTHING if entry is None else _SET_NEEDS[cls.extended_set()] + entry_needs(entry)


@cache
def _slots(spec: OpSpec) -> Sequence[Slot]:
    cls: type[SpirvOp] = spec.cls
    if not cls.IS_REGULAR:
        raise Error(f"the fields of '{cls.SPEC.name}' do not map one by one onto an instruction")
    slots = []
    for field in cls._declared.values():
        if field.kind == "operands":
            slots.append(Slot(field.name, "value", field.arity))
        elif field.kind == "properties" and field.constraint is not None:
            storage = field.constraint.storage
            kind = {ArrayAttr: "integers", TypeAttr: "type"}.get(storage, "integer")
            if issubclass(storage, enums.SpirvEnumAttr):
                kind = "constant" if storage in _HELD_IN_CONSTANTS else "enum"
            slots.append(Slot(field.name, kind, OPTIONAL if field.arity == OPTIONAL else SINGLE, storage))
    return slots


def print_decorations(p: OpPrinter, op: Operation, keyword: bool = False) -> None:
    """For the ops whose attributes MLIR does not print, and whose decorations it therefore loses."""
    if op.attributes:
        others = [name for name in op.attributes if name == "spec_id" or not enums.decoration_of(name)]
        p.op_attributes(op, [*op.properties, *others], keyword=keyword)


TABLE: Final[dict[str, Callable[[], Any]]] = {}
"""What makes the class of each op of the tables, by the op's name without `spirv.`."""


def class_name(name: str) -> str:
    """`GLFAbs` for "GL.FAbs", `CLSAbs` for "CL.s_abs"."""
    return "".join(word[0].upper() + word[1:] for word in name.replace(".", "_").split("_"))


def define(name: str, base: type[SpirvOp], traits: Sequence[Trait], syntax: str | None, members: dict[str, Any]) -> Any:
    summary = {"__doc__": f"SPIR-V's `{name}`.", "__module__": base.__module__}
    return type(class_name(name), (base,), summary | members, name=f"spirv.{name}", traits=traits, syntax=syntax)


def family(
    names: str, base: type[SpirvOp] = SpirvOp, /, *traits: Trait, syntax: str | None = None, **members: Any
) -> None:
    """Promise an op for each of `names`. `members` are fields, hooks and class attributes that add to the base's, or
    take their places."""
    for name in names.split():
        TABLE[name] = partial(define, name, base, traits, syntax, members)
