"""Ready-made syntax for common kinds of op. An op derives from one of these, or a hook is one."""

from __future__ import annotations

from brogue.interfaces.calls import FunctionLike
from brogue.interfaces.function_syntax import parse_function, print_function
from brogue.interfaces.interface import Interface
from brogue.ir.spec import OpSpec
from brogue.ir.term import TypedAttr
from brogue.support.diagnostics import Error
from brogue.support.hints import Any
from brogue.text.parsing.op_parser import OpParser, OpState
from brogue.text.printing.op_printer import OpPrinter


class FunctionSyntax(FunctionLike):
    """A function that is written like `func.func`: `private @name(%a: i32) -> i32 attributes {...} {...}`."""

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        parse_function(p, state)

    def print(self, p: OpPrinter) -> None:
        print_function(p, self)


class ConstantSyntax(Interface):
    """An op that is written like `arith.constant`: its other attributes, then its value, as in `{a} 1 : i32`.

    The value is the property `value`, or else the only property. If the result has another type than the value, that
    follows as `-> type`.
    """

    @classmethod
    def parse(cls: Any, p: OpParser, state: OpState) -> None:
        state.attributes |= p.accept_attribute_dict()
        value = state.attributes[_value_name(cls.SPEC)] = p.parse_attribute()
        if p.accept("->"):
            state.result_types = [p.parse_type()]
        elif isinstance(value, TypedAttr):
            state.result_types = [value.type]
        else:
            raise p.error("expected '->' and the type of the result")

    def print(self, p: OpPrinter) -> None:
        name = _value_name(self.spec)
        value = self.get_attribute(name)
        assert value is not None
        others = {key: each for key, each in {**self.properties, **self.attributes}.items() if key != name}
        p.attribute_dict(others)
        p.write(" {} " if not others and str(value).startswith("{") else " ")  # a dictionary must not come first
        p.attribute(value)
        if not isinstance(value, TypedAttr) or value.type is not self.result.type:
            p.write(" -> ")
            p.type(self.result.type)


def _value_name(spec: OpSpec) -> str:
    entries = [each for each in spec.properties if each.name == "value"] or spec.properties
    if len(entries) != 1 or entries[0].optional or len(spec.results) != 1 or spec.operands or spec.regions:
        message = "needs a required property 'value' and one result, and no operands or regions"
        raise Error(f"'{spec.name}' {message} to be written like a constant", spec.position)
    return entries[0].name
