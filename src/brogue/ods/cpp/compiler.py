"""Turns parsed C++ into closures. Each takes a frame, the dictionary of the variables in scope."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol

from brogue.ir.term import Type
from brogue.ir.types import TensorType, VectorType
from brogue.ods.cpp.functions import find_verdict
from brogue.ods.cpp.methods import CHANGING_METHODS, item_at
from brogue.ods.cpp.parser import Node, parse_expression
from brogue.ods.cpp.values import (
    BUILDER,
    CppClass,
    Function,
    Invalid,
    Unknown,
    converted,
    equal,
    integer_layout,
    items,
    truth,
)
from brogue.support.diagnostics import Error, Position
from brogue.support.limits import RoomToRecurse

Frame = dict[str, Any]
Closure = Callable[[Frame], Any]


class Scope(Protocol):
    """What names mean where a piece of C++ stands. Each lookup gives None for a name that it does not know."""

    def find_class(self, path: str) -> CppClass | None: ...
    def find_function(self, path: str) -> Function | None: ...
    def find_constant(self, path: str) -> tuple[Any] | None: ...
    def find_field(self, name: str) -> Function | None:
        """Reads `$name` from `this`."""

    def find_method(self, receiver: Any, name: str) -> Function | None: ...
    def is_own_method(self, name: str) -> bool:
        """Whether `name()` means `this->name()`."""

    def is_any_method(self, name: str) -> bool: ...
    def unknown_in_method(self, name: str) -> list[str]:
        """The unknown names in the body of an own method."""


class Code:
    """An expression, ready to run.

    `reads_only_fields` says that it reaches `this` only through `$name`, and follows no value to its op or uses.
    """

    def __init__(self, source: str | Node, scope: Scope, variables: Iterable[str] = ("$_self",)) -> None:
        compiler = _Compiler(scope, {"this", *variables})
        try:
            with RoomToRecurse():
                self._closure = compiler.compile(parse_expression(source) if isinstance(source, str) else source)
        except RecursionError:  # a chain of calls is read in a loop, but nests
            self._closure = compiler.compile(("unknown", "an expression that nests too deeply"))
        self._compiler = compiler
        self.reads_only_fields = not compiler.reads_ir

    @property
    def unknown_names(self) -> list[str]:
        """What it mentions that brogue does not know."""
        compiler = self._compiler
        names, scope = list(compiler.unknown), compiler.scope
        for name in compiler.methods:
            names += scope.unknown_in_method(name) if scope.is_any_method(name) else [name]
        return list(dict.fromkeys(names))

    def evaluate(self, frame: Frame) -> Any:
        """Raises `Unknown` or `Invalid` if there is no value."""
        try:
            return self._closure(frame)
        except (ArithmeticError, IndexError, ValueError):
            raise Invalid from None
        except (TypeError, AttributeError, RecursionError):
            raise Unknown("an operation on values of unexpected kinds") from None

    def holds(self, frame: Frame) -> bool:
        """Raises `Unknown` if that cannot be told."""
        try:
            return truth(self.evaluate(frame))
        except Invalid:
            return False


def hook_failure(message: str, position: Position) -> Error:
    """A fault in a user's Python function, which no predicate may swallow. A compiled `Error` has no subclasses."""
    error = Error(message, position)
    vars(error)["is_hook_failure"] = True
    return error


def _apply(name: str, function: Function, arguments: list[Any]) -> Any:
    try:
        return function(*arguments)
    except Error as error:
        if hasattr(error, "is_hook_failure"):
            raise
        raise Invalid from None
    except (TypeError, AttributeError):
        raise Unknown(name) from None


def _divide(left: Any, right: Any) -> Any:
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_BINARY: dict[str, Function] = {
    "==": equal,
    "!=": lambda left, right: not equal(left, right),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": lambda left, right: (left + 0) * (right + 0),  # the sums refuse strings and ranges
    "/": _divide,
    "%": lambda left, right: left - _divide(left, right) * right,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: left << (min(right, 128) if isinstance(left, int) else right),
    ">>": operator.rshift,
}
_UNARY: dict[str, Function] = {
    "!": lambda value: not truth(value),
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "*": lambda value: value,
    "&": lambda value: value,
}
_TESTS = frozenset("isa isa_and_nonnull isa_and_present IsaPred hasPromiseOrImplementsInterface".split())
_CASTS = frozenset("cast cast_or_null cast_if_present dyn_cast dyn_cast_or_null dyn_cast_if_present".split())
# Methods that find something, and then cast it to their template argument.
_CASTING_METHODS = {"getAttrOfType": "getAttr", "getAs": "get", "getDefiningOp": "getDefiningOp"}


def _has_value_semantics(type: Type) -> bool:
    return isinstance(type, TensorType | VectorType) or getattr(type, "has_value_semantics", False)


def _instance(path: str, classes: list[str]) -> str:
    """The name that a hook gives a function; that of a template has its arguments, and no namespaces."""
    names = [each.rpartition("::")[2] for each in [path, *classes]]
    return f"{names[0]}<{', '.join(names[1:])}>" if classes else path


class _Compiler:
    def __init__(self, scope: Scope, variables: set[str]) -> None:
        self.scope = scope
        self.variables = variables
        self.unknown: dict[str, None] = {}
        self.methods: dict[str, None] = {}
        self.reads_ir = False

    def compile(self, node: Node) -> Closure:
        closure: Closure = getattr(self, "_" + node[0])(*node[1:])
        return closure

    def _unknown(self, name: str) -> Closure:
        self.unknown[name] = None

        def fail(_: object) -> Any:
            raise Unknown(name)

        return fail

    def _constant(self, value: object) -> Closure:
        return lambda frame: value

    def _list(self, nodes: list[Node]) -> Closure:
        closures = [self.compile(node) for node in nodes]
        return lambda frame: tuple([closure(frame) for closure in closures])

    def _name(self, path: str, classes: list[str]) -> Closure:
        self.reads_ir |= path == "this"
        if path in self.variables:
            return lambda frame: frame[path] if path in frame else self._unknown(path)(frame)
        if path in ("$_builder", "$_ctxt", "$_ctx", "context"):
            return self._constant(BUILDER)
        if path == "$_op":
            return self._name("this", [])
        if path.startswith("$"):
            field = self.scope.find_field(path[1:])
            return self._unknown(path) if field is None else lambda frame: field(frame["this"])
        constant = self.scope.find_constant(path)
        if constant is not None:
            return self._constant(constant[0])
        function = self.function(path, classes)
        return self._unknown(_instance(path, classes)) if function is None else self._constant(function)

    def _unary(self, sign: str, node: Node) -> Closure:
        function, operand = _UNARY[sign], self.compile(node)
        return lambda frame: function(operand(frame))

    def _binary(self, sign: str, left: Node, right: Node) -> Closure:
        if sign in _BINARY:
            function, first, second = _BINARY[sign], self.compile(left), self.compile(right)
            return lambda frame: function(first(frame), second(frame))
        nodes = [right]
        while left[:2] == ("binary", sign):  # long chains must not nest
            nodes.append(left[3])
            left = left[2]
        closures = [self.compile(node) for node in [left, *reversed(nodes)]]
        return lambda frame: find_verdict((partial(closure, frame) for closure in closures), sign == "||")

    def _choice(self, *nodes: Node) -> Closure:
        test, then, otherwise = map(self.compile, nodes)
        return lambda frame: then(frame) if truth(test(frame)) else otherwise(frame)

    def _index(self, *nodes: Node) -> Closure:
        range, index = map(self.compile, nodes)
        return lambda frame: item_at(items(range(frame)), index(frame))

    def _member(self, receiver: Node, name: Node) -> Closure:
        return self._unknown(name[1])

    def _call(self, callee: Node, nodes: list[Node]) -> Closure:
        if callee[0] == "member":
            return self.method_call(callee[1], callee[2][1], callee[2][2], nodes)
        name = callee[1] if callee[0] == "name" else "a call"
        if callee[0] == "name" and name not in self.variables and self.scope.is_own_method(name):
            return self.method_call(("name", "this", []), name, callee[2], nodes)
        function, arguments = self.compile(callee), self._list(nodes)
        return lambda frame: _apply(name, function(frame), arguments(frame))

    def method_call(self, receiver_node: Node, name: str, classes: list[str], nodes: list[Node]) -> Closure:
        if classes and (name in _TESTS or name in _CASTS or name == "hasTrait"):
            return self._call(("name", name, classes), [receiver_node])
        if classes and name in ("getType", "getAttr"):
            return self._call(("name", classes[0] + "::get", []), nodes)
        if classes and name in _CASTING_METHODS:
            found: Node = ("call", ("member", receiver_node, ("name", _CASTING_METHODS[name], [])), nodes)
            return self._call(("name", "dyn_cast", classes), [found])
        receiver, arguments, scope = self.compile(receiver_node), self._list(nodes), self.scope
        self.reads_ir |= name in ("getDefiningOp", "use_empty", "hasOneUse")
        self.methods[name] = None

        def call(frame: Frame) -> Any:
            subject = receiver(frame)
            method = scope.find_method(subject, name)
            if method is None:
                raise Unknown(name)
            return _apply(name, method, [subject, *arguments(frame)])

        return call

    def function(self, path: str, classes: list[str]) -> Function | None:
        owner, _, name = path.rpartition("::")
        if classes and (name in _TESTS or name in _CASTS):
            return self.cast(name, classes)
        if classes and name in ("static_cast", "hasTrait"):
            return self.trait_test(classes[0]) if name == "hasTrait" else partial(converted, classes[0])
        if integer_layout(path) or path in ("bool", "float", "double"):
            return lambda value=0: converted(path, value)
        if classes and owner.endswith("numeric_limits") and (layout := integer_layout(classes[0])):
            width, signed = layout
            return lambda: (1 << width - signed) - 1 if name == "max" else -(signed << width - 1)
        instance = _instance(path, classes)
        function = (self.scope.find_function(instance) if classes else None) or self.scope.find_function(path)
        if function is not None and classes and name == "lookupNearestSymbolFrom":
            cast = self.cast("dyn_cast", classes)
            return lambda *arguments: cast(function(*arguments))
        return function

    def cast(self, name: str, classes: list[str]) -> Function:
        tests: list[Any] = []
        for path in classes:
            cls = self.scope.find_class(path)
            doubt = self._unknown(f"isa<{path}>") if cls is None or not cls.is_certain else None
            tests.append(cls.test if cls is not None else doubt)

        def is_instance(value: Any) -> bool:
            return value is not None and find_verdict([partial(test, value) for test in tests], True)

        def cast(value: Any) -> Any:
            if value is None or is_instance(value):
                return value
            if name.startswith("dyn_"):
                return None
            raise Invalid

        return is_instance if name in _TESTS else cast

    def trait_test(self, path: str) -> Function | None:
        trait = path.rpartition("::")[2]
        if trait == "ValueSemantics":
            return _has_value_semantics
        return (lambda op: op.has_trait(trait)) if "OpTrait" in path else None

    # A statement's closure gives None to go on, or the returned value in a tuple.

    def _lambda(self, parameters: list[str], block: Node) -> Closure:
        outer = self.variables
        self.variables = outer | set(parameters)
        body = self.compile(block)
        self.variables = outer

        def call(frame: Frame, *arguments: Any) -> Any:
            if len(arguments) != len(parameters):
                raise TypeError
            returned = body(frame | dict(zip(parameters, arguments, strict=True)))
            return None if returned is None else returned[0]

        return lambda frame: partial(call, frame)

    def _block(self, nodes: list[Node]) -> Closure:
        statements = [self.compile(node) for node in nodes]
        return lambda frame: next(filter(None, (statement(frame) for statement in statements)), None)

    def _return(self, node: Node) -> Closure:
        return self._list([node])

    def _set(self, name: str, node: Node) -> Closure:
        value = self.compile(node)
        self.variables = self.variables | {name}
        return lambda frame: frame.update({name: value(frame)})

    def _do(self, node: Node) -> Closure:
        if node[0] == "call" and node[1][:2] == ("name", "assert"):
            return self._constant(None)
        if node[0] == "call" and node[1][0] == "member":  # it is called to change its receiver
            _, receiver, (_, name, _) = node[1]
            if receiver[0] != "name" or name not in CHANGING_METHODS:
                return self._unknown(name)
            change, arguments = CHANGING_METHODS[name], self._list([receiver, *node[2]])
            return lambda frame: frame.update({receiver[1]: change(*arguments(frame))})
        return self._set("", node)

    def _if(self, test: Node, then: Node, otherwise: Node) -> Closure:
        if test[0] == "do":
            return self._choice(test[1], then, otherwise)
        return self._block([test, ("choice", ("name", test[1], []), then, otherwise)])
