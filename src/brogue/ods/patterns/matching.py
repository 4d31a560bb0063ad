"""A source pattern as a function that gives each way in which it matches."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from brogue.cpp.errors import Invalid, Unknown
from brogue.ir.core import Operation, Value
from brogue.ir.fields import operands_in
from brogue.ir.spec import SINGLE, OpSpec
from brogue.ods.description import PatternNode
from brogue.ods.patterns.natives import Names, Natives, look_up, plain, select, values_in


def truth(value: object) -> bool:
    return value != 0 if isinstance(value, int | float) else value is not None


MATCHED = ""  # among the names, the ops that were matched so far
Matcher = Callable[[Any, Names], Iterator[Names]]


def _bind(name: str, subject: Any, names: Names) -> Iterator[Names]:
    """A name that is used again must stand for the same thing."""
    key = name.partition("__")[0]
    if key and key not in names:
        yield names | {key: subject}
    elif not key or look_up(names, name) == select(subject, name):
        yield names


def _each(matchers: Sequence[Matcher], subjects: Sequence[Any], names: Names) -> Iterator[Names]:
    if not matchers:
        yield names
        return
    for more in matchers[0](subjects[0], names):
        yield from _each(matchers[1:], subjects[1:], more)


def _only(subject: Any) -> Any:
    """An optional operand is a range of one value or none."""
    return subject[0] if isinstance(subject, tuple) and len(subject) == 1 else subject


def _test(node: PatternNode, natives: Natives) -> Callable[[Any, Sequence[Any]], bool]:
    function = natives.function(node)

    def holds(subject: Any, arguments: Sequence[Any]) -> bool:
        try:
            if node.get("about") == "type":
                return all(truth(function(value.type, (), None)) for value in values_in(subject))
            if node.get("about") and subject is None and node.get("optional"):
                return True
            return truth(function(subject, arguments, None))
        except Invalid:
            return False
        except Unknown:
            if node.get("about") and subject is None:  # an absent attribute has none of the methods
                return False
            raise

    return holds


def condition(node: PatternNode, natives: Natives) -> Callable[[Names], bool]:
    test = _test(node, natives)

    def holds(names: Names) -> bool:
        arguments = [look_up(names, argument["name"]) for argument in node.get("arguments", ())]
        if "subject" in node:
            return test(look_up(names, node["subject"]), arguments)
        return test(arguments[0], ()) if "about" in node else test(None, arguments)

    return holds


def _leaf(node: PatternNode, natives: Natives) -> Matcher:
    test = _test(node, natives) if "code" in node else None

    def match(subject: Any, names: Names) -> Iterator[Names]:
        if test is None or test(subject, ()):
            yield from _bind(node.get("name", ""), subject, names)

    return match


def _reader(spec: OpSpec, property_name: str, operand_index: int) -> Callable[[Operation], Any]:
    if property_name:
        default = spec.properties[spec.property_index[property_name]].default
        return lambda op: default if (found := op.get_attribute(property_name)) is None else found
    field = spec.operands[operand_index]
    return lambda op: operands_in(op, field)[0] if field.arity == SINGLE else tuple(operands_in(op, field))


def _op(node: PatternNode, natives: Natives) -> Matcher:
    spec, fields, name = natives.spec(node), node.get("fields", []), node.get("name", "")
    arguments = node.get("arguments", [])
    matchers = [matcher(argument, natives) for argument in arguments]
    readers = [_reader(spec, field, fields[:at].count("")) for at, field in enumerate(fields) if spec is not None]

    def match(subject: Any, names: Names) -> Iterator[Names]:
        subject = _only(subject)
        op = subject.op if isinstance(subject, Value) else subject
        if not isinstance(op, Operation) or op.name != node["op"]:
            return
        if op is not subject and "__" in name and subject not in values_in(select(op, name)):
            return
        read = (reader(op) for reader in readers)
        parts = [(next(read), next(read)) if each["kind"] == "either" else next(read) for each in arguments]
        for more in _bind(name, op, names | {MATCHED: (*names[MATCHED], op)}):
            yield from _each(matchers, parts, more)

    return match


def _native(node: PatternNode, natives: Natives) -> Matcher:
    matchers = [matcher(argument, natives) for argument in node.get("arguments", ())]
    function = natives.function(node, has_outputs=bool(matchers))

    def match(subject: Any, names: Names) -> Iterator[Names]:
        op = getattr(_only(subject), "op", None)
        found = None if op is None else function(op, (), None)
        if found is None or found is False:
            return
        outputs = found if len(matchers) > 1 else [found for _ in matchers]
        if not isinstance(outputs, tuple | list) or len(outputs) != len(matchers):
            raise Unknown(f"the {len(matchers)} outputs of '{node.get('record') or node['code']}'")
        for more in _bind(node.get("name", ""), subject, names):
            yield from _each(matchers, [plain(each) for each in outputs], more)

    return match


def _group(node: PatternNode, natives: Natives) -> Matcher:
    matchers = [matcher(argument, natives) for argument in node.get("arguments", ())]

    def match(values: tuple[Any, ...], names: Names) -> Iterator[Names]:
        if isinstance(values, tuple) and len(values) == len(matchers):
            for more in _bind(node.get("name", ""), values, names):
                yield from _each(matchers, values, more)
                if node["kind"] == "either":
                    yield from _each(matchers, values[::-1], more)

    return match


def matcher(node: PatternNode, natives: Natives) -> Matcher:
    return {"op": _op, "native": _native, "matcher": _leaf}.get(node["kind"], _group)(node, natives)
