"""Reads one type or one signature, as a library's table or a .td file spells it. It needs no tree-sitter.

A signature is C++ with a few short forms:

    <T, Ts...> T max(T, Ts...)     template parameters, without `template` and `typename`
    new(unsigned width)            a constructor
    bool empty|isEmpty()           several names for one function
    void clear() &                 the function gets the place of its object, and not the value
    bool contains(T, @equal<T>)    an argument that the compiler supplies; see `tables.IMPLICIT`
"""

from __future__ import annotations

import re
from functools import lru_cache

from brogue.cpp.errors import Unknown
from brogue.cpp.reading import CONSTRUCTOR, CONVERSION, Declaration, Node

_TOKEN = re.compile(r'"[^"]*"|::|\.\.\.|&&|-?[\w$]+|\S')
_NAME = re.compile(r"(operator(?:\(\)|[^\s(]+| [^(]+)|[\w$|]+)\(")
_MOST_SIGNATURES = 4096
_SIZED = frozenset("unsigned signed long short int char double".split())
_SPECIFIERS = ("static", "explicit", "virtual")
_IGNORED = frozenset("typename struct class enum template volatile constexpr inline".split())


def sized_name(words: list[str]) -> str:
    """One name for all spellings of a built-in type, such as `long unsigned int`."""
    if "double" in words:
        return "double"
    if words == ["char"]:
        return "char"
    width = next((width for word, width in (("char", 8), ("short", 16), ("long", 64)) if word in words), 32)
    return f"{'u' * ('unsigned' in words)}int{width}_t"


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [token for token in _TOKEN.findall(text) if token not in _IGNORED] + ["", ""]
        self.at = 0

    def accept(self, token: str) -> bool:
        found: bool = self.tokens[self.at] == token
        self.at += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise Unknown(self.text, f"the type '{self.text}' cannot be read")

    def word(self) -> str:
        """The next token if it is a name, and otherwise ""."""
        token = self.tokens[self.at]
        is_name = token.replace("$", "_").isidentifier()
        self.at += is_name
        return token if is_name else ""

    def name(self) -> Node:
        node: Node = ["name", ""] if self.accept("::") else ["name"]
        while True:
            word = self.word()
            if not word:
                self.expect("a name")
            node.append([word, self.listed(">")] if self.accept("<") else word)
            if not self.accept("::"):
                return node

    def listed(self, closer: str) -> list[Node]:
        found: list[Node] = []
        while not self.accept(closer):
            if found:
                self.expect(",")
            found.append(self.value() if self.tokens[self.at].lstrip("-").isdigit() else self.type())
            self.word()  # the name of a parameter
        return found

    def type(self) -> Node:
        is_const = self.accept("const")
        words = []
        while self.tokens[self.at] in _SIZED:
            words.append(self.word())
        node = ["name", sized_name(words)] if words else self.name()
        node = ["const", node] if is_const else node
        suffixes = {"const": "const", "*": "ptr", "&": "ref", "&&": "rref", "...": "pack"}
        while self.tokens[self.at] in suffixes:
            node = [suffixes[self.tokens[self.at]], node]
            self.at += 1
        if self.accept("("):
            node = ["fn", node, [[each, "", None] for each in self.listed(")")]]
        return node

    def value(self) -> Node:
        token = self.tokens[self.at]
        if token.replace("$", "_").isidentifier():
            return self.name()
        self.at += 1
        if token == "{":
            self.expect("}")
            return ["braces", None, []]
        return ["str", token[1:-1]] if token.startswith('"') else ["int", int(token), "int32_t"]


def read_type(text: str) -> Node:
    reader = _Reader(text)
    try:
        node = reader.type()
    except RecursionError:
        raise Unknown("a type that nests too deeply") from None
    reader.expect("")
    return node


def read_types(text: str) -> list[Node]:
    """Any number, between commas."""
    return _Reader(text).listed("")


def split_template(text: str) -> tuple[list[Node] | None, str]:
    """The parameters in a leading `<T, Ts..., R = void>`, if there is one, and the rest of the text."""
    if not text.startswith("<"):
        return None, text
    listed, _, rest = text[1:].partition("> ")
    parameters = []
    for each in listed.split(", "):
        name, _, default = each.partition(" = ")
        parameters.append(
            [name.removesuffix("..."), name.endswith("..."), None, read_type(default) if default else None]
        )
    return parameters, rest


@lru_cache(_MOST_SIGNATURES)
def names_in(signature: str) -> list[str]:
    """The names that a signature declares."""
    found = _NAME.search(signature)
    if found is None or signature.startswith("using "):
        return signature.rpartition(" ")[2].lstrip("*&").split("|")
    if found[1].startswith("operator"):
        return [CONVERSION if found[1].startswith("operator ") else found[1]]
    return [CONSTRUCTOR] if found[1] == "new" else found[1].split("|")


def read_signature(signature: str, name: str) -> Declaration:
    """A function, or without parentheses a variable."""
    template, text = split_template(signature)
    declaration: Declaration = {"name": name, "template": template}
    while text.partition(" ")[0] in _SPECIFIERS:
        word, _, text = text.partition(" ")
        declaration[word] = True
    found = _NAME.search(text)
    if found is None:
        return declaration | {"kind": "variable", "type": read_type(re.sub(r"[\w|]+$", "", text))}
    result = found[1].removeprefix("operator ") if name == CONVERSION else text[: found.start()]
    reader = _Reader(text[found.end() :])
    parameters: list[Node] = []
    implicit: list[Node] = []
    while not reader.accept(")"):
        if parameters or implicit:
            reader.expect(",")
        if reader.accept("@"):
            implicit.append(reader.name())
        else:
            parameters.append([reader.type(), reader.word(), reader.value() if reader.accept("=") else None])
    return declaration | {
        "kind": "function",
        "result": read_type(result) if result else None,
        "parameters": parameters,
        "implicit": implicit,
        "mutates": reader.accept("&"),
    }
