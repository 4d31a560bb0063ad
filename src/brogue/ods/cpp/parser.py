"""Parses C++ expressions, and the few statements that small function bodies need.

A node is a tuple that starts with its kind:

    ("constant", value)             ("name", path, template arguments)      ("call", callee, arguments)
    ("member", object, name node)   ("index", object, index)                ("list", items)
    ("unary", sign, operand)        ("binary", sign, left, right)           ("choice", test, then, otherwise)
    ("lambda", parameters, block)   ("unknown", text)
    ("block", statements)           ("return", value)                       ("if", test, then, otherwise)
    ("set", name, value)            ("do", expression)

Parsing never fails: the innermost parentheses that hold something else become an "unknown" node. ODS puts each leaf of
a predicate in parentheses, so one such leaf does not switch off the others.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from brogue.ods.cpp.lexer import is_name, literal, tokenize
from brogue.support.limits import RoomToRecurse, is_too_deep

Node = tuple[Any, ...]

_LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_IN_TEMPLATES = frozenset(["::", ",", "*", "&", "<", ">"])
_STATEMENT_WORDS = frozenset("for while do switch break continue using goto else".split())
_DEEPEST = 200


class _Unsupported(Exception):
    pass


def parse_expression(text: str) -> Node:
    parser = _Parser(tokenize(text))
    try:
        with RoomToRecurse():
            node = parser.expression()
        parser.accept(";")
        parser.expect("")
    except _Unsupported:
        return _unknown(parser.tokens)
    return node


def _bodies(parser: _Parser) -> Iterator[tuple[str, int]]:
    """The name of each function that has a body, and where its parameters start."""
    tokens, at = parser.tokens, 0
    while tokens[at]:
        start, at = at, parser.after_group(at) if tokens[at] in _CLOSERS else at + 1
        if tokens[start] == "(" and tokens[at + (tokens[at] == "const")] == "{":
            yield tokens[start - 1], start


def function_names(code: str) -> list[str]:
    return [name for name, _ in _bodies(_Parser(tokenize(code)))]


def find_function(code: str, name: str) -> Node | None:
    """The function `name` as a lambda, if these declarations give it a body."""
    parser = _Parser(tokenize(code) if name in code else [])
    for found, start in _bodies(parser):
        if found == name:
            parser.at = start
            try:
                with RoomToRecurse():
                    return parser.function()
            except _Unsupported:
                return None
    return None


def _unknown(tokens: list[str]) -> Node:
    text = " ".join(tokens).strip()
    return ("unknown", text if len(text) < 60 else text[:57] + "...")


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = [*tokens, "", "", ""]
        self.at = 0
        self.depth = 0

    def accept(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise _Unsupported

    def after_group(self, at: int) -> int:
        """The index after the bracket that closes the one at `at`."""
        opener, open_count = self.tokens[at], 0
        while self.tokens[at]:
            open_count += (self.tokens[at] == opener) - (self.tokens[at] == _CLOSERS[opener])
            at += 1
            if not open_count:
                break
        return at

    def descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST or is_too_deep(self.depth):
            raise _Unsupported

    def expression(self) -> Node:
        self.descend()
        node = self.binary(1)
        if self.accept("?"):
            then = self.expression()
            self.expect(":")
            node = ("choice", node, then, self.expression())
        self.depth -= 1
        return node

    def binary(self, lowest: int) -> Node:
        node = self.unary()
        while True:
            sign = ">>" if self.tokens[self.at : self.at + 2] == [">", ">"] else self.tokens[self.at]
            level = _PRECEDENCE.get(sign, 0)
            if level < lowest:
                return node
            self.at += 2 if sign == ">>" else 1
            node = ("binary", sign, node, self.binary(level + 1))

    def unary(self) -> Node:
        sign = self.tokens[self.at]
        if sign not in ("!", "-", "+", "~", "*", "&"):
            return self.postfix(self.primary())
        self.at += 1
        self.descend()
        node = ("unary", sign, self.unary())
        self.depth -= 1
        return node

    def postfix(self, node: Node) -> Node:
        while True:
            if self.accept("("):
                node = ("call", node, self.items(")"))
            elif self.accept(".") or self.accept("->"):
                self.accept("template")
                node = ("member", node, self.name())
            elif self.accept("["):
                node = ("index", node, self.expression())
                self.expect("]")
            elif node[0] == "name" and self.accept("{"):
                items = self.items("}")
                node = ("call", node, [("list", items)] if node[2] else items)
            else:
                return node

    def items(self, closer: str) -> list[Node]:
        items = []
        while not self.accept(closer):
            items.append(self.expression())
            if self.tokens[self.at] != closer:
                self.expect(",")
        return items

    def primary(self) -> Node:
        token = self.tokens[self.at]
        if token == "(":
            return self.parenthesized()
        if token == "[":
            self.at = self.after_group(self.at)
            return self.function()
        if self.accept("{"):
            return ("list", self.items("}"))
        value = literal(token)
        if value is None:
            return self.name()
        self.at += 1
        return ("constant", value)

    def parenthesized(self) -> Node:
        start, depth = self.at, self.depth
        self.at += 1
        try:
            node = self.expression()
            self.expect(")")
        except _Unsupported:
            self.at, self.depth = self.after_group(start), depth
            return _unknown(self.tokens[start + 1 : self.at - 1])
        following = self.tokens[self.at]
        if node[0] == "name" and (is_name(following) or literal(following) is not None):  # `(int64_t)x`
            return ("call", ("name", "static_cast", [node[1]]), [self.unary()])
        return node

    def name(self) -> Node:
        """Template arguments are kept as text; only the last that a path has count."""
        self.accept("::")
        parts: list[str] = []
        arguments: list[str] = []
        while not parts or self.accept("::"):
            if not is_name(self.tokens[self.at]):
                raise _Unsupported
            parts.append(self.tokens[self.at])
            self.at += 1
            if self.tokens[self.at] == "<":
                arguments = self.template_arguments() or arguments
        return ("name", "::".join(parts), arguments)

    def template_arguments(self) -> list[str]:
        """Consumes nothing if the `<` is a comparison."""
        arguments, at, open_count = [""], self.at + 1, 1
        while True:
            token = self.tokens[at]
            if token not in _IN_TEMPLATES and not is_name(token) and not token.isdigit():
                return []
            at += 1
            open_count += (token == "<") - (token == ">")
            if not open_count:
                self.at = at
                return arguments
            if token == "," and open_count == 1:
                arguments.append("")
            elif token != "const":
                arguments[-1] += token

    def function(self) -> Node:
        """From the parameters to the end of the body."""
        parameters = []
        if self.tokens[self.at] == "(":
            end, open_count = self.after_group(self.at), 0
            for at in range(self.at + 1, end):
                token = self.tokens[at]
                if not open_count and token in ",)" and at > self.at + 1:
                    parameters.append(self.tokens[at - 1])
                open_count += (token in "<(") - (token in ">)")
            self.at = end
        while self.tokens[self.at] not in ("{", ""):  # `const`, `mutable`, `-> bool`
            self.at += 1
        return ("lambda", parameters, self.block())

    def block(self) -> Node:
        self.expect("{")
        statements = []
        while not self.accept("}"):
            statements.append(self.statement())
        return ("block", statements)

    def statement(self) -> Node:
        self.descend()
        node: Node
        if self.tokens[self.at] in _STATEMENT_WORDS:
            raise _Unsupported
        if self.tokens[self.at] == "{":
            node = self.block()
        elif self.accept("if"):
            self.expect("(")
            test = self.simple_statement()
            self.expect(")")
            node = ("if", test, self.statement(), self.statement() if self.accept("else") else ("block", []))
        else:
            if self.accept("return"):
                node = ("return", ("constant", None) if self.tokens[self.at] == ";" else self.expression())
            else:
                node = ("block", []) if self.tokens[self.at] == ";" else self.simple_statement()
            self.expect(";")
        self.depth -= 1
        return node

    def simple_statement(self) -> Node:
        """A declaration, an assignment or an expression."""
        start = self.at
        self.accept("const")
        if is_name(self.tokens[self.at]) or self.tokens[self.at] == "::":
            type = self.name()
            if self.accept("="):
                return ("set", type[1], self.expression())
            self.at += self.tokens[self.at] in ("*", "&")
            name, following = self.tokens[self.at : self.at + 2]
            if is_name(name) and following in ("=", "(", "{"):
                self.at += 1
                return ("set", name, self.expression() if self.accept("=") else self.postfix(type))
        self.at = start
        return ("do", self.expression())
