"""From tree-sitter's tree of types and expressions to plain nodes. What it could not read becomes an "unread" node."""

from __future__ import annotations

import re
from typing import Any

import tree_sitter
import tree_sitter_cpp

from brogue.cpp.reading import CONSTRUCTOR, CONVERSION, DESTRUCTOR, Declaration, Node
from brogue.cpp.reading.spelling import sized_name

Tree = Any  # a node of tree-sitter's, or None for a field that is absent

LESS = b"<=>"  # written in place of a `<` that tree-sitter has taken for the start of template arguments
_LANGUAGE = tree_sitter.Language(tree_sitter_cpp.language())
_DEEPEST = 120
_NO_VALUE = "$braces"
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|[0-7]{1,3}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
_SIGNS = {"and": "&&", "or": "||", "not": "!", "not_eq": "!=", "xor": "^", LESS.decode(): "<"}
_CASTS = ("static_cast", "const_cast", "reinterpret_cast")
_NAMES = """identifier type_identifier field_identifier namespace_identifier qualified_identifier template_type
    template_function template_method dependent_name dependent_type operator_name destructor_name primitive_type
    nested_namespace_specifier true false this auto""".split()


class Misread(Exception):
    """The `<` at the offset in its argument is a comparison."""


def without_empty_defaults(text: str) -> str:
    """tree-sitter takes a default argument `{}` for an error, and may then misread the whole declaration."""
    return re.sub(r"(?<=[\w\s&*>]=)(\s*)\{ *\}(?=\s*[,)])", rf"\1{_NO_VALUE}", text)


def parse(source: bytes) -> Tree:
    return tree_sitter.Parser(_LANGUAGE).parse(source).root_node


def text_of(tree: Tree) -> str:
    return str(tree.text.decode("utf-8", "surrogateescape"))


def unread(tree: Tree) -> Node:
    return ["unread", " ".join(text_of(tree).split())[:60]]


def made_up_name(tree: Tree) -> str:
    """For a class that has none."""
    return f"(unnamed class {tree.start_byte})"


def is_broken(tree: Tree) -> bool:
    """Whether there is an error in the node itself, and not just further down."""
    return bool(tree.has_error and (tree.is_error or any(each.is_error or each.is_missing for each in tree.children)))


def has_word(tree: Tree, *words: str) -> bool:
    return any(each.child_count < 2 and text_of(each) in words for each in tree.children)


def child_of_type(tree: Tree, kind: str) -> Tree:
    return next((each for each in tree.children if each.type == kind), None)


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = found[1]
        if code[0] not in "x01234567" or code == "x":
            return _ESCAPES.get(code, code)
        return bytes([(int(code[1:], 16) if code[0] == "x" else int(code, 8)) & 255]).decode("ascii", "surrogateescape")

    return _ESCAPE.sub(character, text)


def _number(text: str) -> Node:
    if text[0] in "+-":
        return ["unary", text[0], _number(text[1:])]
    digits = text.replace("'", "").lower()
    if not digits.startswith("0x") and ("." in digits or "e" in digits):
        return ["float", float(digits.rstrip("fl")), "float" if digits.endswith("f") else "double"]
    bare = digits.rstrip("ulz")
    is_decimal = not bare.startswith("0")
    value = int(bare, 8) if bare.isdigit() and not is_decimal else int(bare, 0)
    is_unsigned = "u" in digits
    width = 64 if "l" in digits or value >> (31 if is_decimal and not is_unsigned else 32) else 32
    return ["int", value, f"{'u' * (is_unsigned or value >> (width - 1) > 0)}int{width}_t"]


class ExpressionReader:
    """Each method that is named after a kind of tree-sitter's node reads that kind."""

    def __init__(self) -> None:
        self.depth = 0

    def read(self, tree: Tree) -> Any:
        """An expression, or a type with no declarator; None for None."""
        if tree is None:
            return None
        method = self.name if tree.type in _NAMES else getattr(self, tree.type, None)
        if method is None or self.depth > _DEEPEST or (tree.type != "compound_literal_expression" and is_broken(tree)):
            return unread(tree)
        self.depth += 1
        try:
            return method(tree)
        except (AttributeError, IndexError, ValueError):  # tree-sitter's recovery has left out a part
            return unread(tree)
        finally:
            self.depth -= 1

    def field(self, tree: Tree, name: str) -> Any:
        return self.read(tree.child_by_field_name(name))

    def items(self, tree: Tree) -> list[Node]:
        return [unread(tree)] if is_broken(tree) else [self.read(each) for each in tree.named_children]

    def statement(self, tree: Tree) -> Node:
        raise NotImplementedError

    def parts(self, tree: Tree) -> list[Any]:
        kind = tree.type
        if kind == "qualified_identifier":
            scope = tree.child_by_field_name("scope")
            return ([""] if scope is None else self.parts(scope)) + self.parts(tree.named_children[-1])
        if kind in ("template_type", "template_function", "template_method"):
            listed = tree.child_by_field_name("arguments")
            arguments = self.items(listed)
            if kind != "template_type" and any(each[0] == "logic" for each in arguments):
                raise Misread(listed.start_byte)
            return [[self.parts(tree.child_by_field_name("name"))[0], arguments]]
        if kind in ("dependent_name", "dependent_type", "nested_namespace_specifier"):
            return [part for each in tree.named_children for part in self.parts(each)]
        if kind == "decltype":
            return [["decltype", [self.read(tree)]]]
        return [
            {"destructor_name": DESTRUCTOR, "operator_cast": CONVERSION}.get(kind) or "".join(text_of(tree).split())
        ]

    def name(self, tree: Tree) -> Node:
        parts = self.parts(tree)
        return ["braces", None, []] if parts == [_NO_VALUE] else ["name", *parts]

    # Types

    def sized_type_specifier(self, tree: Tree) -> Node:
        return ["name", sized_name(text_of(tree).split())]

    def placeholder_type_specifier(self, tree: Tree) -> Node:
        return ["name", "auto"]

    def decltype(self, tree: Tree) -> Node:
        return ["decltype", self.read(tree.named_children[0])]

    def struct_specifier(self, tree: Tree) -> Any:
        is_unnamed_class = tree.type != "enum_specifier" and tree.child_by_field_name("body") is not None
        return self.field(tree, "name") or (["name", made_up_name(tree)] if is_unnamed_class else unread(tree))

    class_specifier = enum_specifier = struct_specifier

    def type_descriptor(self, tree: Tree) -> Node:
        return self.declarator(self.specified(tree), tree.child_by_field_name("declarator"))[0]

    def specified(self, tree: Tree) -> Any:
        """The type at the start of a declaration; None if it has none."""
        node = self.field(tree, "type")
        is_const = any(each.type == "type_qualifier" and b"const" in each.text for each in tree.children)
        return ["const", node] if is_const and node is not None else node

    def declarator(self, type: Any, tree: Tree) -> tuple[Node, Tree]:
        """The type that a declarator makes of `type`, and the name inside it."""
        depth = 0
        while tree is not None:
            if (depth := depth + 1) > _DEEPEST:
                raise ValueError("a declarator nests too deeply")
            kind = tree.type.removeprefix("abstract_")
            inner = tree.child_by_field_name("declarator")
            if kind == "pointer_declarator":
                type = ["ptr", type]
            elif kind == "array_declarator":
                type = ["array", type, self.field(tree, "size")]
            elif kind == "function_declarator":
                trailing = child_of_type(tree, "trailing_return_type")
                type = type if trailing is None else self.read(trailing.named_children[0])
                type = ["fn", type, self.parameters(tree.child_by_field_name("parameters"))]
            elif kind in ("reference_declarator", "variadic_declarator", "parenthesized_declarator"):
                wrapper = {"&": "ref", "&&": "rref", "...": "pack"}.get(tree.children[0].type)
                type, inner = type if wrapper is None else [wrapper, type], next(iter(tree.named_children), None)
            else:
                break
            tree = inner
        return type, tree

    def parameters(self, tree: Tree) -> list[Node]:
        found = []
        for each in [] if tree is None else tree.named_children:
            type, name = self.declarator(self.specified(each) or unread(each), each.child_by_field_name("declarator"))
            if type != ["name", "void"]:
                found.append([type, "" if name is None else text_of(name), self.field(each, "default_value")])
        return found

    def template_parameters(self, tree: Tree) -> list[Node]:
        """Each is `[name, is a pack, the type of a value, default]`."""
        found = []
        for each in tree.named_children:
            if each.type == "template_template_parameter_declaration":
                each = each.named_children[-1]
            is_pack = each.type.startswith("variadic")
            if "type_parameter" in each.type:
                name = each.child_by_field_name("name") or (
                    each.type[0] != "o" and child_of_type(each, "type_identifier")
                )
                found.append([text_of(name) if name else "", is_pack, None, self.field(each, "default_type")])
            else:
                type, name = self.declarator(self.specified(each), each.child_by_field_name("declarator"))
                type = type[1] if is_pack else type
                found.append([text_of(name) if name else "", is_pack, type, self.field(each, "default_value")])
        return found

    # Expressions

    def number_literal(self, tree: Tree) -> Node:
        return _number(text_of(tree))

    def string_literal(self, tree: Tree) -> Node:
        return ["str", _unescaped(text_of(tree).partition('"')[2][:-1])]

    def raw_string_literal(self, tree: Tree) -> Node:
        return ["str", text_of(tree).partition("(")[2].rpartition(")")[0]]

    def concatenated_string(self, tree: Tree) -> Node:
        pieces = self.items(tree)
        return (
            ["str", "".join(each[1] for each in pieces)] if all(each[0] == "str" for each in pieces) else unread(tree)
        )

    def char_literal(self, tree: Tree) -> Node:
        return ["int", ord(_unescaped(text_of(tree).partition("'")[2][:-1])[0]) & 255, "char"]

    def null(self, tree: Tree) -> Node:
        return ["name", "nullptr"]

    def parenthesized_expression(self, tree: Tree) -> Any:
        while tree.type == "parenthesized_expression" and not is_broken(tree):
            tree = tree.named_children[0]
        return self.read(tree)

    def call_expression(self, tree: Tree) -> Node:
        callee, arguments = self.field(tree, "function"), self.items(tree.child_by_field_name("arguments"))
        if callee[0] == "name" and isinstance(callee[1], list) and callee[1][0] in _CASTS:
            return ["cast", callee[1][1][0], arguments[0]]
        return ["call", callee, arguments]

    def field_expression(self, tree: Tree) -> Node:
        is_arrow = tree.child_by_field_name("operator").type == "->"
        return ["member", self.field(tree, "argument"), self.field(tree, "field"), is_arrow]

    def subscript_expression(self, tree: Tree) -> Node:
        return ["index", self.field(tree, "argument"), self.items(tree.child_by_field_name("indices"))[0]]

    def sign(self, tree: Tree) -> str:
        sign: str = tree.child_by_field_name("operator").type
        return _SIGNS.get(sign, sign)

    def unary_expression(self, tree: Tree) -> Node:
        kind = "postfix" if tree.children[0].is_named else "unary"
        return [kind, self.sign(tree), self.field(tree, "argument")]

    pointer_expression = update_expression = unary_expression

    def binary_expression(self, tree: Tree) -> Node:
        sign = self.sign(tree)
        if sign not in ("&&", "||"):
            return ["binary", sign, self.field(tree, "left"), self.field(tree, "right")]
        operands = []
        while tree.type == "binary_expression" and not is_broken(tree) and self.sign(tree) == sign:
            operands.append(self.field(tree, "right"))
            tree = tree.child_by_field_name("left")
        return ["logic", sign, [self.read(tree), *reversed(operands)]]

    def assignment_expression(self, tree: Tree) -> Node:
        return ["assign", self.sign(tree), self.field(tree, "left"), self.field(tree, "right")]

    def conditional_expression(self, tree: Tree) -> Node:
        test = self.field(tree, "condition")
        return ["choice", test, self.field(tree, "consequence") or test, self.field(tree, "alternative")]

    def comma_expression(self, tree: Tree) -> Node:
        return ["comma", self.field(tree, "left"), self.field(tree, "right")]

    def cast_expression(self, tree: Tree) -> Node:
        return ["cast", self.field(tree, "type"), self.field(tree, "value")]

    def compound_literal_expression(self, tree: Tree) -> Node:
        """tree-sitter reads a default argument `{}` as one of these whose type is missing."""
        type = tree.child_by_field_name("type")
        return ["braces", None if type.is_missing else self.read(type), self.items(tree.child_by_field_name("value"))]

    def initializer_list(self, tree: Tree) -> Node:
        return ["braces", None, self.items(tree)]

    def initializer_pair(self, tree: Tree) -> Node:
        return ["designated", text_of(tree.child_by_field_name("designator")).strip(". "), self.field(tree, "value")]

    def parameter_pack_expansion(self, tree: Tree) -> Node:
        return ["pack", self.field(tree, "pattern")]

    def fold_expression(self, tree: Tree) -> Node:
        sides = [self.read(each) for each in tree.named_children]
        return ["fold", self.sign(tree), *sides]

    def sizeof_expression(self, tree: Tree) -> Node:
        return ["count" if child_of_type(tree, "...") else "sizeof", self.read(tree.named_children[0])]

    def new_expression(self, tree: Tree) -> Node:
        arguments = tree.child_by_field_name("arguments")
        if (declarator := tree.child_by_field_name("declarator")) is not None:
            if declarator.named_child_count != 1 or (arguments is not None and arguments.named_child_count):
                return unread(tree)
            return ["new_array", self.field(tree, "type"), self.read(declarator.named_children[0])]
        return ["new", self.field(tree, "type"), [] if arguments is None else self.items(arguments)]

    def lambda_expression(self, tree: Tree) -> Node:
        """A capture is `[name, by reference, initializer]`, and the default one has no name."""
        captures = []
        for each in tree.child_by_field_name("captures").named_children:
            is_reference = text_of(each).startswith("&") or each.prev_sibling.type == "&"
            if each.type == "lambda_capture_initializer":
                captures.append([text_of(each.child_by_field_name("left")), is_reference, self.field(each, "right")])
            else:
                captures.append([text_of(each).strip("&=."), is_reference, None])
        declarator, template = (tree.child_by_field_name(name) for name in ("declarator", "template_parameters"))
        auto = ["name", "auto"]
        _, result, parameters = ["fn", auto, []] if declarator is None else self.declarator(auto, declarator)[0]
        function: Declaration = {"kind": "function", "name": "a lambda", "result": result, "parameters": parameters}
        function["template"] = None if template is None else self.template_parameters(template)
        function["mutable"] = declarator is not None and has_word(declarator, "mutable")
        function["tree"] = self.statement(tree.child_by_field_name("body"))
        return ["lambda", captures, function]


def constructor_or(name: str, owner: str) -> str:
    return CONSTRUCTOR if name == owner else name
