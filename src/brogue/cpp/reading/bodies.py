"""Reads statements, and is the way into tree-sitter: `read(kind, text)` gives the tree of a piece of C++."""

from __future__ import annotations

import re
from typing import Any

from brogue.cpp.reading import Node
from brogue.cpp.reading.macros import ENDLESS, Preprocessor
from brogue.cpp.reading.outline import OutlineReader, Table
from brogue.cpp.reading.syntax import (
    LESS,
    Misread,
    Tree,
    child_of_type,
    has_word,
    is_broken,
    parse,
    text_of,
    unread,
    without_empty_defaults,
)
from brogue.support.output import encode

_LOCAL = """using_declaration alias_declaration type_definition namespace_alias_definition struct_specifier
    class_specifier enum_specifier""".split()
_DEEPEST = 100
_MOST_RETRIES = 50
_PUNCTUATION = re.compile(r'"(?:[^"\\]|\\.)*"|&&|\|\||[()\[\]{}?]')


class _BodyReader(OutlineReader):
    def statement(self, tree: Tree) -> Any:
        if tree is None:
            return None
        line = tree.start_point[0]
        if tree.type in _LOCAL:
            return ["local", line, self.declarations([tree], {}, {"namespace": ""})]
        method = getattr(self, "_" + tree.type, None)
        if method is None or self.depth > _DEEPEST or (tree.type != "compound_statement" and is_broken(tree)):
            return ["expr", line, unread(tree)]
        self.depth += 1
        try:
            kind, *rest = method(tree)
        except (AttributeError, IndexError, TypeError, ValueError):
            return ["expr", line, unread(tree)]
        finally:
            self.depth -= 1
        return [kind, line, *rest]

    def part(self, tree: Tree, name: str) -> Any:
        return self.statement(tree.child_by_field_name(name))

    def _compound_statement(self, tree: Tree) -> Node:
        statements = []
        for each in tree.named_children:
            if each.type == "case_statement":
                value = each.child_by_field_name("value")
                statements.append(["case", each.start_point[0], self.read(value)])
                statements += map(self.statement, each.named_children[value is not None :])
            elif each.type == "labeled_statement":
                statements.append(["label", each.start_point[0], text_of(each.child_by_field_name("label"))])
                statements.append(self.statement(each.named_children[-1]))
            else:
                type = each.child_by_field_name("type") if each.type == "declaration" else None
                if type is not None and type.child_by_field_name("body") is not None:
                    statements.append(self.statement(type))  # it defines the type of its variables
                statements.append(self.statement(each))
        return ["block", statements]

    def _expression_statement(self, tree: Tree) -> Node:
        return ["expr", self.read(tree.named_children[0])] if tree.named_children else ["block", []]

    def _init_statement(self, tree: Tree) -> Node:
        kind, _, *rest = self.statement(tree.named_children[0])
        return [kind, *rest]

    def _variable(self, tree: Tree, declarator: Tree) -> Node:
        holder = declarator if declarator.type == "init_declarator" else tree
        if holder is declarator:
            declarator = holder.child_by_field_name("declarator")
        style, arguments = self.initializer(holder.child_by_field_name("value"), child_of_type(holder, "=") is not None)
        type, name = self.declarator(self.specified(tree), declarator)
        if type[0] == "fn":  # `Type name(a, b);` looks like the declaration of a function
            type, style = type[1], "("
            arguments = read("expression", "f" + text_of(name.parent.child_by_field_name("parameters")))[2]
        is_binding = name.type == "structured_binding_declarator"
        return [
            type,
            [text_of(each) for each in name.named_children] if is_binding else text_of(name),
            style,
            arguments,
        ]

    def _declaration(self, tree: Tree) -> Node:
        variables = [self._variable(tree, each) for each in tree.children_by_field_name("declarator")]
        return ["declare", variables, has_word(tree, "static", "constexpr")]

    def _condition(self, tree: Tree) -> tuple[Any, Node]:
        """The statement before a condition, and the condition: an expression or a declaration."""
        clause = tree.child_by_field_name("condition")
        value = clause.child_by_field_name("value")
        if is_broken(clause):
            return None, unread(clause)
        return self.part(clause, "initializer"), self.statement(value) if value.type == "declaration" else self.read(
            value
        )

    def _if_statement(self, tree: Tree) -> Node:
        clause = tree.child_by_field_name("alternative")
        otherwise = None if clause is None else self.statement(clause.named_children[0])
        return ["if", *self._condition(tree), self.part(tree, "consequence"), otherwise, has_word(tree, "constexpr")]

    def _switch_statement(self, tree: Tree) -> Node:
        return ["switch", *self._condition(tree), self.part(tree, "body")[2]]

    def _while_statement(self, tree: Tree) -> Node:
        return ["loop", *self._condition(tree), None, self.part(tree, "body"), True]

    def _do_statement(self, tree: Tree) -> Node:
        return ["loop", None, self.field(tree, "condition"), None, self.part(tree, "body"), False]

    def _for_statement(self, tree: Tree) -> Node:
        first = tree.child_by_field_name("initializer")
        start = self.statement(first)
        if first is not None and first.type != "declaration":
            start = ["expr", tree.start_point[0], self.read(first)]
        return ["loop", start, self.field(tree, "condition"), self.field(tree, "update"), self.part(tree, "body"), True]

    def _for_range_loop(self, tree: Tree) -> Node:
        variable = self._variable(tree, tree.child_by_field_name("declarator"))
        loop = ["each", tree.start_point[0], variable, self.field(tree, "right"), self.part(tree, "body")]
        return ["block", list(filter(None, [self.part(tree, "initializer"), loop]))]

    def _return_statement(self, tree: Tree) -> Node:
        return ["return", self.read(next(iter(tree.named_children), None))]

    def _goto_statement(self, tree: Tree) -> Node:
        return ["goto", text_of(tree.child_by_field_name("label"))]

    def _break_statement(self, tree: Tree) -> Node:
        return ["break"]

    def _continue_statement(self, tree: Tree) -> Node:
        return ["continue"]


def _split(text: str, sign: str) -> list[str]:
    """The operands of an operator that stands outside all parentheses."""
    pieces, depth, start = [], 0, 0
    for found in _PUNCTUATION.finditer(text):
        depth += (found[0] == "(") - (found[0] == ")")
        if depth == 0 and found[0] == "?":
            return [text]
        if depth == 0 and found[0] == sign:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]


def _salvage(text: str, depth: int) -> Node:
    """ODS puts each leaf of a predicate in parentheses, so one that cannot be read need not spoil the others."""
    text = text.strip()
    if depth < _MOST_RETRIES:
        for sign in ("||", "&&"):
            if len(operands := _split(text, sign)) > 1:
                return ["logic", sign, [_expression(each, depth + 1) for each in operands]]
        if text.endswith(")") and len(_split(text[:-1] + "||", "||")) == 1 and len(_split(text, ")")) == 2:
            if text.startswith("!("):
                return ["unary", "!", _expression(text[1:], depth + 1)]
            if text.startswith("("):
                return _expression(text[1:-1], depth + 1)
    return ["unread", " ".join(text.split())[:60]]


def _without_false_casts(source: bytes, root: Tree) -> bytes | None:
    """tree-sitter may read `(f(x)) && y` as a cast of `& &y`. Doubled parentheses cannot be a cast."""
    edits = []
    for found in re.finditer(rb"\)\s*&&", source):
        parent = root.descendant_for_byte_range(found.start(), found.start() + 1).parent
        if parent is not None and parent.type == "cast_expression":
            edits += [parent.start_byte, found.start()]
    for at in sorted(edits, reverse=True):
        source = source[: at + 1] + source[at:]
    return source if edits else None


def _function_body(text: str) -> tuple[Node, bool]:
    """The statement, and whether tree-sitter found an error."""
    source = b"void f() " + encode(text)
    for _ in range(_MOST_RETRIES):
        root = parse(source)
        if doubled := _without_false_casts(source, root):
            root = parse(source := doubled)
        body = root.named_children[0].child_by_field_name("body")
        if body is None or root.named_child_count != 1:
            break
        try:
            return _BodyReader().statement(body), root.has_error
        except Misread as misread:
            source = source[: misread.args[0]] + LESS + source[misread.args[0] + 1 :]
    return ["expr", 0, ["unread", " ".join(text.split())[:60]]], True


def _expression(text: str, depth: int) -> Node:
    body, has_error = _function_body(f"{{ return {text.rstrip().removesuffix(';')}\n; }}")
    match body:
        case ["block", _, [["return", _, list(node)]]] if not has_error:
            return node
    return _salvage(text, depth)


def read(kind: str, text: str) -> Any:
    """`kind` is "expression", "body" for statements in braces, or "members" for the inside of a class."""
    text = without_empty_defaults(Preprocessor().run(text))
    if kind != "members" and ENDLESS in text:
        return ["endless"] if kind == "expression" else ["expr", 0, ["endless"]]
    if kind == "expression":
        return _expression(text, 0)
    if kind == "body":
        return _function_body(text)[0]
    root = parse(encode(f"struct Self {{ {text}\n}};"))
    return _BodyReader().members(root.named_children[0].child_by_field_name("body") or root, "Self")


def read_outline(text: str) -> Table:
    """The declarations of a file that has been through the preprocessor."""
    root = parse(encode(without_empty_defaults(text)))
    try:
        return _BodyReader().declarations(root.named_children, {}, {"namespace": ""})
    except RecursionError:
        return {}
