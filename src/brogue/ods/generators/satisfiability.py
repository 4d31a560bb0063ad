"""Proves that nothing can satisfy a constraint, by trying every kind of type or attribute that could stand there.

A predicate asks questions of `$_self`, of its type and of their elements. Each question has few answers that matter:
a class of terms, or a number next to one that the predicate mentions. A constraint is impossible if it is false under
all of them. Whatever else the predicate does counts as possibly true, so a constraint is never flagged wrongly.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

from brogue.cpp.lookup import spelled
from brogue.cpp.reading import Node
from brogue.ir import attributes, elements, types
from brogue.ir.floats import FORMATS
from brogue.ir.term import Type
from brogue.ods.headers.types import FLOAT_NAMES, SCALAR_TESTS, SIGNEDNESS
from brogue.ods.scope import DefinitionScope
from brogue.support.diagnostics import Error

_MOST_TRIES = 20_000
_OTHER = object()  # a term of any class that is not listed
_CONTAINERS: dict[str, Callable[[Any], Type]] = {
    "ComplexType": types.ComplexType,
    "VectorType": lambda element: types.VectorType([1], element),
    "RankedTensorType": lambda element: types.RankedTensorType([1], element),
    "UnrankedTensorType": types.UnrankedTensorType,
    "MemRefType": lambda element: types.MemRefType([1], element),
    "UnrankedMemRefType": types.UnrankedMemRefType,
}
_ATTRIBUTES = {
    "IntegerAttr": attributes.IntegerAttr(0, types.I64),
    "FloatAttr": attributes.FloatAttr(0.0, types.F64),
    "StringAttr": attributes.StringAttr(""),
    "TypeAttr": attributes.TypeAttr(types.I1),
    "ArrayAttr": attributes.ArrayAttr(()),
    "DictionaryAttr": attributes.DictionaryAttr({}),
    "SymbolRefAttr": attributes.SymbolRefAttr("name"),
    "DenseArrayAttr": elements.i32_array([]),
    "UnitAttr": attributes.UnitAttr(),
}
# The C++ classes for which one sample speaks for all terms like it.
_PLAIN_CLASSES = {
    *"IntegerType IndexType FloatType NoneType TupleType FunctionType TensorType BaseMemRefType".split(),
    *(f"{name}Type" for name in FLOAT_NAMES),
    *_CONTAINERS,
    *_ATTRIBUTES,
}
_PARTS = ("getElementType", "getType")
_NUMBERS = ("getInt", "getRank", "getNumElements", "size")
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}

Path = tuple[str, ...]  # the methods that lead from `$_self` to a part of it


class _Question(Exception):
    def __init__(self, path: Path) -> None:
        self.path = path


def _can_hold(container: object, element: object) -> bool:
    if element is not _OTHER and type(container).__name__ in _CONTAINERS:
        try:
            _CONTAINERS[type(container).__name__](element)
        except Error:
            return False
    return True


class _Search:
    def __init__(self, text: str, is_type: bool, scope: DefinitionScope) -> None:
        self.root, self.is_type, self.scope = scope.outer.tree("expression", text), is_type, scope
        self.tries = 0
        self.answers: dict[Path, Any] = {}
        mentioned = {0, *(int(digits) for digits in re.findall(r"\b\d{1,18}\b", text))}
        self.numbers = sorted({sign * each + step for each in mentioned for sign in (1, -1) for step in (-1, 0, 1)})
        widths = [each for each in self.numbers if 0 <= each < 1 << 16]
        self.types: list[Any] = [_OTHER, *(make(types.F32) for make in _CONTAINERS.values()), types.INDEX, types.NONE]
        self.types += [types.TupleType(()), types.FunctionType((), ()), *map(types.FloatType, FORMATS)]
        self.types += [types.IntegerType(width, signedness) for width in widths for signedness in SIGNEDNESS]

    def is_possible(self, answers: dict[Path, Any]) -> bool:
        self.tries += 1
        self.answers = answers
        try:
            return self.tries > _MOST_TRIES or self.verdict(self.root, {"$_self": ()}) is not False
        except _Question as question:
            path = question.path
        if path and path[-1] in _NUMBERS:
            choices: list[Any] = self.numbers
        elif not path and not self.is_type:
            choices = [_OTHER, *_ATTRIBUTES.values()]
        else:
            choices = [each for each in self.types if not path or _can_hold(answers.get(path[:-1]), each)]
        return any(self.is_possible(answers | {path: choice}) for choice in choices)

    def answer(self, path: Path) -> Any:
        if path not in self.answers:
            raise _Question(path)
        return self.answers[path]

    def path(self, node: Node, names: dict[str, Path | None]) -> Path | None:
        match node:
            case ["name", str(name)]:
                return names.get(name)
            case ["call", ["name", *_, ["cast", [_]]], [inner]] | [
                "call",
                ["member", inner, ["name", ["cast", [_]]], _],
                [],
            ]:
                return self.path(inner, names)
            case ["call", ["member", inner, ["name", str(name)], _], []] if name in _PARTS + _NUMBERS:
                before = self.path(inner, names)
                return None if before is None else (*before, name)
        return None

    def term(self, node: Node, names: dict[str, Path | None]) -> Any:
        path = self.path(node, names)
        return None if path is None or (path and path[-1] in _NUMBERS) else self.answer(path)

    def is_a(self, term: Any, path: str) -> bool | None:
        cls, name = self.scope.find_class(path), path.rpartition("::")[2]
        is_builtin = cls is not None and cls.is_builtin
        if term is _OTHER:
            return False if is_builtin and name in _PLAIN_CLASSES else None
        if (cls is not None and cls.name) or (is_builtin and (name in _PLAIN_CLASSES or name == "ShapedType")):
            return cls is not None and bool(cls.test(term))
        return None

    def verdict(self, node: Node, names: dict[str, Path | None]) -> bool | None:
        """None if it could be either."""
        match node:
            case ["name", "true" | "false" as word]:
                return bool(word == "true")
            case ["unary", "!", inner]:
                found = self.verdict(inner, names)
                return None if found is None else not found
            case ["logic", sign, operands]:
                settling, is_open = sign == "||", False
                for each in operands:
                    found = self.verdict(each, names)
                    if found is settling:
                        return settling
                    is_open |= found is None
                return None if is_open else not settling
            case ["binary", sign, left, ["int", number, _]] if sign in _COMPARISONS:
                path = self.path(left, names)
                if path and path[-1] in _NUMBERS and number in self.numbers[1:-1]:
                    return bool(getattr(operator, _COMPARISONS[sign])(self.answer(path), number))
            case [
                "call",
                ["lambda", _, {"parameters": [[_, name, _]], "tree": ["block", _, [["return", _, body]]]}],
                [argument],
            ]:
                return self.verdict(body, names | {name: self.path(argument, names)})
            case ["call", ["name", *_, ["isa", paths]], [inner]] | [
                "call",
                ["member", inner, ["name", ["isa", paths]], _],
                [],
            ]:
                if (term := self.term(inner, names)) is not None:
                    verdicts = {self.is_a(term, spelled(each[1:])) if each[0] == "name" else None for each in paths}
                    if True in verdicts:
                        return True
                    return None if None in verdicts else False
            case ["call", ["member", inner, ["name", str(name)], _], [] | [["int", _, _]] as arguments]:
                if name in SCALAR_TESTS and (term := self.term(inner, names)) is not None:
                    if all(each[1] in self.numbers[1:-1] and each[1] < (1 << 16) - 1 for each in arguments):
                        return bool(SCALAR_TESTS[name](term, *[each[1] for each in arguments]))
        return None


def is_impossible(predicate: str, is_type: bool, scope: DefinitionScope) -> bool:
    try:
        return not _Search(predicate, is_type, scope).is_possible({})
    except (RecursionError, TypeError):
        return False
