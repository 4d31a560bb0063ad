"""How a row of the table of intrinsics becomes the class of an op."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from keyword import iskeyword
from typing import Any, ClassVar

from brogue.declare import DICTIONARY_ARRAY_ATTR, READ, WRITE, Effect, Op, Trait, operand, prop, result
from brogue.declare.fields import REQUIRED
from brogue.declare.type_constraints import ConstraintLike, as_constraint
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.constants import Undef
from brogue.dialects.llvm.constraints import ANY
from brogue.interfaces.slots import SlotBystander
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value
from brogue.ir.types import I1, VectorType
from brogue.text.formats.slots import snake_case


class IntrinsicOp(Op):
    """An op of the table. Its constructor takes the row's `fields`, in their order."""

    INTRINSIC: ClassVar[Intrinsic]

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        """A mask has the shape of the other vectors, and what it passes through has the type of the result."""
        lanes = next((type for type in known.values() if isinstance(type, VectorType)), None)
        if lanes is None:
            return {}
        return {"mask": lanes.clone(None, I1), "pass_thru": known.get("res"), "passthru": known.get("res")}

    def on_hoisted(self) -> None:
        kept.drop_promises(self)


class WithParameterAttributes(Op):
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None, kw_only=True)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None, kw_only=True)


class Constrained(Op):
    """The floating-point environment counts as memory: a dynamic rounding mode reads it, and an exception writes it."""

    def effects(self) -> list[Effect]:
        op: Any = self
        if op.fp_exception_behavior != "ignore":
            return [Effect(READ), Effect(WRITE)]
        return [Effect(READ)] if getattr(op, "roundingmode", None) == "dynamic" else []

    def is_speculatable(self) -> bool:
        return not self.effects()


class Marker(Op, SlotBystander):
    """Says something of the memory that it is given, and goes when that does."""


class Declaration(Marker):
    """Ties a variable to memory; once that is promoted, to each value that it held."""

    def note_value(self, value: Value) -> Operation:
        spec = self.spec.dialect.op("llvm.intr.dbg.value").SPEC
        return create_op(spec, [value], attributes=self.properties, location=self.location)


class Observation(Marker):
    """Gives a variable's value. If that is the address of promoted memory, the value becomes unknown."""

    def left_behind(self) -> Operation:
        unknown = Undef.build(self.operands[0].type).result
        return create_op(
            self.spec, [unknown], attributes={**self.properties, **self.attributes}, location=self.location
        )


class Property:
    """A field that is a property. One that is `passed` is a constant argument of the call in LLVM IR."""

    def __init__(self, constraint: ConstraintLike, *, passed: bool = True, default: Any = REQUIRED) -> None:
        self.constraint = as_constraint(constraint)
        self.passed = passed
        self.default = default


class Operand:
    """An operand with more to it than a constraint; `options` are those of `operand`."""

    def __init__(self, constraint: ConstraintLike, **options: Any) -> None:
        self.constraint = constraint
        self.options = options


Fields = Mapping[str, ConstraintLike | Operand | Property]


class Intrinsic:
    """The op `llvm.intr.NAME`, and the call that it stands for.

    - `fields`: its operands and properties, by their names in the IR.
    - `overloads`: whose types follow `llvm_name` in the name of the callee: `"r"` is the result, `"r0"` a member of
      it, and a number counts `arguments`.
    - `bases`: classes that bring further fields or hooks.
    """

    def __init__(
        self,
        name: str,
        fields: Fields,
        overloads: str = "",
        *,
        result: ConstraintLike | None = ANY,
        traits: Sequence[Trait] = (),
        syntax: str | None = None,
        bases: Sequence[type[Op]] = (),
        verify: Callable[[Any], None] | None = None,
        llvm_name: str = "",
    ) -> None:
        self.name = name
        self.fields = fields
        self.overloads = overloads.split()
        self.result = result
        self.traits = traits
        self.syntax = syntax
        self.bases = bases
        self.verify = verify
        self.llvm_name = f"llvm.{llvm_name or name}"

    @cached_property
    def arguments(self) -> list[str]:
        """The fields that are passed to the callee, in order."""
        return [name for name, field in self.fields.items() if not isinstance(field, Property) or field.passed]

    @cached_property
    def immediates(self) -> dict[int, str]:
        """The properties among `arguments`, by position."""
        return {at: name for at, name in enumerate(self.arguments) if isinstance(self.fields[name], Property)}

    @cached_property
    def cls(self) -> Any:
        members: dict[str, Any] = {"__doc__": f"LLVM's `{self.llvm_name}`.", "INTRINSIC": self}
        for name, field in self.fields.items():
            key = f"{snake_case(name)}_" if iskeyword(name) else snake_case(name)
            if isinstance(field, Property):
                members[key] = prop(field.constraint, default=field.default, name=name)
            elif isinstance(field, Operand):
                members[key] = operand(field.constraint, name=name, **field.options)
            else:
                members[key] = operand(field, name=name)
        if self.result is not None:
            members["result"] = result(self.result, name="res")
        if self.verify is not None:
            members["verify_signature"] = self.verify
        title = "".join(word.capitalize() for word in self.name.split("."))
        keywords = {"name": f"llvm.intr.{self.name}", "traits": self.traits, "syntax": self.syntax}
        return type(title, (IntrinsicOp, *self.bases), members, **keywords)
