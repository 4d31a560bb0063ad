"""The ops, and the reading of attributes as text."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    I64_ATTR,
    ISOLATED_FROM_ABOVE,
    PURE,
    RECURSIVE_MEMORY_EFFECTS,
    SAME_OPERANDS_AND_RESULT_TYPE,
    SYMBOL_NAME_ATTR,
    TERMINATOR,
    Constraint,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    TermParser,
    TermPrinter,
    VariadicOperand,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.interfaces import Symbol
from brogue.ir.attributes import OpaqueAttr
from brogue.ir.core import Region, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FunctionType
from brogue.text.parsing.dialect_parser import bracketed_text, symbol_data_end


def parse_attribute(p: TermParser) -> Attribute:
    start = p.start
    return OpaqueAttr("sdy", p.text[start : symbol_data_end(p)])


class _Stripped:
    """An attribute that an op writes as a bracketed text, without what comes before and after that."""

    def __init__(self, before: str, opener: str, after: str = "") -> None:
        self.before, self.opener, self.after = before, opener, after

    def has(self, attribute: Attribute) -> bool:
        if not isinstance(attribute, OpaqueAttr) or attribute.dialect != "sdy":
            return False
        return attribute.data.startswith(self.before + self.opener)

    def parse(self, p: TermParser) -> Attribute:
        if p.spelling != self.opener:
            raise p.error(f"expected '{self.opener}'")
        return OpaqueAttr("sdy", self.before + bracketed_text(p) + self.after)

    def accept(self, p: TermParser) -> Attribute | None:
        return self.parse(p) if p.spelling == self.opener else None

    def print(self, p: TermPrinter, attribute: OpaqueAttr) -> None:
        p.write(attribute.data.removeprefix(self.before).removesuffix(self.after))

    def constraint(self) -> Constraint:
        return Constraint(f"#sdy.{self.before.rstrip('<')} attribute", self.has, storage=OpaqueAttr, syntax=self)


_SHARDINGS = _Stripped("sharding_per_value<", "[", ">")
_AXES = _Stripped("manual_axes", "{")


class Mesh(Op, Symbol, name="sdy.mesh", syntax="$sym_name `=` $mesh attr-dict"):
    """Names an arrangement of devices."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    mesh: OpaqueAttr = prop(_Stripped("mesh", "<").constraint())


class _Placing(Op, traits=[SAME_OPERANDS_AND_RESULT_TYPE], syntax="$input $sharding attr-dict `:` type($result)"):
    input: Operand[Type] = operand()
    sharding: OpaqueAttr = prop(_Stripped("sharding", "<").constraint())
    result: Value[Type] = result()


class ShardingConstraint(_Placing, name="sdy.sharding_constraint"):
    """Gives its operand unchanged, and says how it is to be spread."""


class Reshard(_Placing, name="sdy.reshard", traits=[PURE]):
    """Gives its operand unchanged, spread in another way."""


class ShardingGroup(
    Op, name="sdy.sharding_group", syntax="$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)"
):
    """Says that all values of one group are spread in the same way."""

    input: Operand[Type] = operand()
    group_id: int = prop(I64_ATTR)


class Return(Op, name="sdy.return", traits=[PURE, TERMINATOR], syntax="attr-dict $results (`:` type($results)^)?"):
    """Ends the body of a `manual_computation`."""

    results_: VariadicOperand[Type] = operand(default=())


_CLAUSES = {"in_shardings": _SHARDINGS, "out_shardings": _SHARDINGS, "manual_axes": _AXES}


class ManualComputation(Op, name="sdy.manual_computation", traits=[RECURSIVE_MEMORY_EFFECTS, ISOLATED_FROM_ABOVE]):
    """Runs its body on each device, on that device's part of the operands."""

    tensors: VariadicOperand[Type] = operand(variadic=True)
    in_shardings: OpaqueAttr = prop(_SHARDINGS.constraint())
    out_shardings: OpaqueAttr = prop(_SHARDINGS.constraint())
    manual_axes: OpaqueAttr = prop(_AXES.constraint())
    body: Region = region(sized_region(1))
    results_: Sequence[Value[Type]] = result(variadic=True)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        names = p.parse_operands("(")
        for name, syntax in _CLAUSES.items():
            p.expect(name)
            p.expect("=")
            state.attributes[name] = syntax.parse(p)
        state.regions = [p.parse_region(p.parse_arguments("(", with_type=True))]
        state.attributes |= p.accept_attribute_dict()
        start, signature = p.start, p.parse_colon_type()
        if not isinstance(signature, FunctionType):
            raise p.error("expected a function type", start)
        state.operands, state.result_types = p.resolve_all(names, list(signature.inputs)), list(signature.results)

    def print(self, p: OpPrinter) -> None:
        p.write("(")
        p.operands(self.tensors)
        p.write(")")
        for name, syntax in _CLAUSES.items():
            p.write(f" {name}=")
            syntax.print(p, getattr(self, name))
        p.write(" (")
        for argument in self.body.arguments:
            p.write(", " if argument.index else "")
            p.argument(argument)
        p.write(") ")
        p.region(self.body, entry_arguments=False)
        p.op_attributes(self, elided=list(_CLAUSES))
        p.write(" : ")
        p.signature(self)
