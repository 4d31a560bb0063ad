"""The C++ in a pattern, as functions: a hook if there is one, or else the interpreter."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from brogue.cpp.errors import Invalid
from brogue.ir.core import Operation, Value
from brogue.ir.fields import results_in
from brogue.ir.locations import Location
from brogue.ir.spec import SINGLE, OpSpec
from brogue.ods.coverage import PREDICATE, Gap
from brogue.ods.description import PatternNode
from brogue.ods.environment import Environment
from brogue.ods.scope import Code, DefinitionScope
from brogue.rewrite.behaviour import constant_of

NATIVE = "native"  # a kind of gap, whose `hook` is a name for `Hooks.native`

Names = dict[str, Any]
"""What a pattern's names stand for: a value, a tuple of values, an attribute, or an op for all of its results."""

Native = Callable[[Any, Sequence[Any], Location | None], Any]
"""Takes `$_self`, the arguments and `$_loc`."""


def result_field(op: Operation, index: int) -> Any:
    if index >= len(op.spec.results):
        raise Invalid
    values = results_in(op, op.spec.results[index])
    return values[0] if op.spec.results[index].arity == SINGLE else tuple(values)


def plain(bound: Any) -> Any:
    """An op stands for its results, if it has any."""
    if isinstance(bound, Operation) and bound.spec.results:
        return result_field(bound, 0) if len(bound.spec.results) == 1 else tuple(bound.results)
    return bound


def select(bound: Any, name: str) -> Any:
    """`name__1` is the second result."""
    index = name.partition("__")[2]
    if not index.isdigit():
        return plain(bound)
    if isinstance(bound, Operation):
        return result_field(bound, int(index))
    if not isinstance(bound, tuple | list) or int(index) >= len(bound):
        raise Invalid
    return bound[int(index)]


def look_up(names: Names, name: str) -> Any:
    return select(names[name.partition("__")[0]], name)


def values_in(given: Any) -> list[Value]:
    if isinstance(given, Operation):
        return list(given.results)
    if isinstance(given, tuple | list):
        return [value for each in given for value in values_in(each)]
    return [] if given is None else [given]


def _constant_matcher(op: Operation, arguments: Sequence[Any], location: Location | None) -> Any:
    return constant_of(op.results[0])


class Natives:
    """Compiles the parts of one pattern, and gathers what keeps it from running."""

    def __init__(self, environment: Environment, namespace: str) -> None:
        self.environment = environment
        self.scope = DefinitionScope(environment, namespace)
        self.gaps: list[Gap] = []

    def spec(self, node: PatternNode) -> OpSpec | None:
        spec, fields = self.environment.context.op_spec(node["op"]), node.get("fields", [])
        if spec is None or len(spec.operands) != fields.count("") or {*fields} - {"", *spec.property_index}:
            self.gaps.append(Gap(PREDICATE, f"the op '{node['op']}' is not known with these arguments", ""))
            return None
        return spec

    def function(self, node: PatternNode, has_outputs: bool = False) -> Native:
        """C++ that sets its arguments, which `has_outputs` says, is beyond the interpreter."""
        text, count = node.get("code", "true"), len(node.get("arguments", ()))
        title = node.get("record") or text
        hook = next(
            (h for h in reversed(self.environment.catalog.hooks) if h.kind == NATIVE and h.pattern == title), None
        )
        if hook is not None:
            call = hook.call
            if "$_self" in text or has_outputs:
                return lambda subject, arguments, _: call(subject, *arguments)
            return lambda subject, arguments, _: call(*arguments)
        if title == "ConstantLikeMatcher":
            return _constant_matcher
        variables = [f"$_{at}" for at in range(count)]
        text = re.sub(r"\$(\d+)\.\.\.", lambda found: ", ".join(variables[int(found[1]) :]), text)
        code = Code(
            re.sub(r"\$(\d+)", r"$_\1", text),
            self.scope,
            {"$_self": "", "$_loc": "::mlir::Location"} | dict.fromkeys(variables, ""),
        )
        if has_outputs or code.unknown_names:
            what = f"the {'NativeCodeCall' if node['kind'] == 'native' else 'constraint'} '{title}'"
            why = "sets its arguments in C++" if has_outputs else f"needs '{code.unknown_names[0]}', which is not known"
            self.gaps.append(Gap(NATIVE, f"{what} {why}", title))
        return lambda subject, arguments, location: code.evaluate(
            {"$_self": subject, "$_loc": location, **dict(zip(variables, arguments, strict=False))}
        )
