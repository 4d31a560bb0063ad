"""The syntax tree of an assembly format, for ops, types and attributes alike."""

from __future__ import annotations

from typing import Final, final

from brogue.support.diagnostics import Error

LITERAL: Final = "literal"  # `text`: punctuation or a keyword
WHITESPACE: Final = "whitespace"  # `text`: "", " " or "\n"
VARIABLE: Final = "variable"  # `text`: the name after `$`
STRING: Final = "string"  # `text`: an argument of a custom directive
DIRECTIVE: Final = "directive"  # `text`: its name; `children`: its arguments
CUSTOM: Final = "custom"  # `text`: the name in `custom<...>`; `children`: its arguments
GROUP: Final = "group"  # `children`, and `otherwise` after the colon
OILIST: Final = "oilist"  # `children`: a GROUP for each clause

_PUNCTUATION: Final = frozenset("-> : , = < > ( ) { } [ ] ? + - * | / ...".split())
_BARE: Final = frozenset(
    "attr-dict attr-dict-with-keyword prop-dict operands results regions successors params".split()
)
_WITH_ARGUMENTS: Final = frozenset("type ref qualified functional-type struct".split())
_DEEPEST: Final = 64


@final
class Element:
    """One node. `anchor` is set on an element that is followed by `^`."""

    def __init__(self, kind: str, text: str = "", children: list[Element] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.children: list[Element] = [] if children is None else children
        self.otherwise: list[Element] = []
        self.anchor = False


def parse_format(text: str) -> list[Element]:
    """Raises an Error without a position, which the caller knows."""
    return _Reader(_tokens(text)).sequence(("",))


def space_before(literal: str, after_punctuation: bool) -> bool:
    """Whether a space that is due is really printed before this literal."""
    if len(literal) != 1 and literal != "->":
        return True
    return literal[0] not in (">)}]," if after_punctuation else "<>(){}[],")


def is_keyword(literal: str) -> bool:
    return literal[0].isalpha() or literal[0] == "_"


def _tokens(text: str) -> list[str]:
    tokens = []
    at = 0
    while at < len(text):
        character = text[at]
        end = at + 1
        if character == "`" or character == '"':
            while end < len(text) and text[end] != character:
                end += 2 if character == '"' and text[end] == "\\" else 1
            if end >= len(text):
                raise Error(f"unexpected end of file in {'literal' if character == '`' else 'string'}")
            end += 1
        elif character == "$" or character.isalpha():
            while end < len(text) and (text[end].isalnum() or text[end] in ("_" if character == "$" else "_-")):
                end += 1
        if not character.isspace():
            tokens.append(text[at:end])
        at = end
    return [*tokens, ""]


@final
class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.at = 0
        self.depth = 0

    def accept(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += int(found)
        return found

    def expect(self, token: str, purpose: str) -> None:
        if not self.accept(token):
            raise Error(f"expected '{token}' {purpose}")

    def sequence(self, ends: tuple[str, ...]) -> list[Element]:
        elements = []
        while self.tokens[self.at] not in ends:
            elements.append(self.element())
        return elements

    def element(self) -> Element:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Error(f"the format nests deeper than the limit of {_DEEPEST} levels")
        element = self.unanchored()
        element.anchor = self.accept("^")
        self.depth -= 1
        return element

    def unanchored(self) -> Element:
        token = self.tokens[self.at]
        self.at += 1
        if token.startswith("`"):
            return _literal(token[1:-1])
        if token.startswith('"'):
            return Element(STRING, token[1:-1].replace('\\"', '"').replace("\\\\", "\\"))
        if token.startswith("$") and len(token) > 1:
            return Element(VARIABLE, token[1:])
        if token == "(":
            return self.group()
        if token in _BARE:
            return Element(DIRECTIVE, token)
        if token in _WITH_ARGUMENTS:
            return Element(DIRECTIVE, token, self.arguments())
        if token == "custom":
            self.expect("<", "before custom directive name")
            name = self.tokens[self.at]
            self.at += int(name != "")
            self.expect(">", "after custom directive name")
            return Element(CUSTOM, name, self.arguments())
        if token == "oilist":
            return self.oilist()
        found = f"'{token}'" if token else "the end"
        raise Error(f"expected literal, variable, directive, or optional group, but found {found}")

    def arguments(self) -> list[Element]:
        self.expect("(", "before argument list")
        arguments = [] if self.tokens[self.at] == ")" else [self.element()]
        while self.accept(","):
            arguments.append(self.element())
        self.expect(")", "after argument list")
        return arguments

    def group(self) -> Element:
        group = Element(GROUP, "", self.sequence((")",)))
        self.at += 1
        if self.accept(":"):
            self.expect("(", "to start else branch of optional group")
            group.otherwise = self.sequence((")",))
            self.at += 1
        self.expect("?", "after optional group")
        anchors = len([element for element in group.children + group.otherwise if element.anchor])
        if anchors == 0:
            raise Error("optional group has no anchor element")
        if anchors > 1:
            raise Error("only one element can be marked as the anchor of an optional group")
        return group

    def oilist(self) -> Element:
        self.expect("(", "before oilist argument list")
        clauses = [Element(GROUP, "", self.sequence((")", "|")))]
        while self.accept("|"):
            clauses.append(Element(GROUP, "", self.sequence((")", "|"))))
        self.at += 1
        for clause in clauses:
            if not clause.children or clause.children[0].kind != LITERAL:
                raise Error("expected a literal to start each clause of an oilist")
        return Element(OILIST, "", clauses)


def _literal(text: str) -> Element:
    if text in ("", " ", "\\n"):
        return Element(WHITESPACE, "\n" if text == "\\n" else text)
    if text not in _PUNCTUATION and not (is_keyword(text) and all(c.isalnum() or c in "_$." for c in text)):
        raise Error(f"expected valid literal but got '{text}'")
    return Element(LITERAL, text)
