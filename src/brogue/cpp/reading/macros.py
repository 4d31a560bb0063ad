"""A small preprocessor. It drops comments and directives, and expands macros, with every line kept in its place."""

from __future__ import annotations

import re
from collections.abc import Callable

from brogue.cpp.reading.conditions import Undecided, holds

_STRING = r"""R"(?P<mark>\w*)\(.*?(?:\)(?P=mark)"|\Z)|"(?:[^"\\\n]|\\.)*"|(?<![0-9a-fA-F])'(?:[^'\\\n]|\\.)+'"""
_NOISE = re.compile(
    rf"""(?=[R"'/\[])(?:(?P<string>{_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)|\[\[[a-z_:]+(?:\([^\]]*\))?\]\])""", re.DOTALL
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:[^\n\\]|\\.)*)", re.MULTILINE | re.DOTALL)
_WORD = re.compile(rf"{_STRING}|(?P<word>[A-Za-z_$][\w$]*)", re.DOTALL)
_PIECE = re.compile(rf"{_STRING}|##|[\w$]+|\s+|.", re.DOTALL)
_BRACKET = re.compile(rf"{_STRING}|[(),]", re.DOTALL)
_DEFINITION = re.compile(r"\s*(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_FEATURE_TEST = re.compile(r"\b(?:__has|LLVM_HAS)_\w+\s*\([^()]*\)")  # of a compiler, and this is none
_OPENER = re.compile(r"\s*\(")
_FOR_TESTS = re.compile(r"(?:^|_)TEST(?:S|ING)?(?:_|$)")
_DEEPEST = 100
_MOST_TEXT = 1 << 19  # that one use of a macro may expand to, counting all that is made on the way
_MOST_IN_FILE = 1 << 21
_COST = 48  # of an expansion besides its text, in characters

ENDLESS = "brogue_endless_macro"  # stands for a use of a macro that has gone past those limits

_EMPTY = """LLVM_ATTRIBUTE_UNUSED LLVM_ATTRIBUTE_ALWAYS_INLINE LLVM_ATTRIBUTE_NOINLINE LLVM_ATTRIBUTE_USED
    LLVM_NODISCARD
    LLVM_FALLTHROUGH LLVM_ABI LLVM_READONLY LLVM_READNONE LLVM_GSL_POINTER LLVM_GSL_OWNER LLVM_LIFETIME_BOUND NDEBUG
    LLVM_LIBRARY_VISIBILITY LLVM_DUMP_METHOD LLVM_DEPRECATED(...) __attribute__(...) LLVM_MARK_AS_BITMASK_ENUM(...)
    LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE(...) MLIR_DECLARE_EXPLICIT_TYPE_ID(...) MLIR_DEFINE_EXPLICIT_TYPE_ID(...)
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(...) MLIR_DECLARE_EXPLICIT_SELF_OWNING_TYPE_ID(...) static_assert(...)
    MLIR_DEFINE_EXPLICIT_SELF_OWNING_TYPE_ID(...) LLVM_DEBUG(...) DEBUG_WITH_TYPE(...)"""
# The code is read as a release build would compile it.
_PREDEFINED = [
    *_EMPTY.split(),
    "assert(...) ((void)0)",
    "LDBG(...) if (true) {} else llvm::nulls()",
    "LLVM_LIKELY(x) (x)",
    "LLVM_UNLIKELY(x) (x)",
    "__cplusplus 201703L",
]


class _TooLong(Exception):
    pass


class Macro:
    """`text` is what follows `#define`."""

    def __init__(self, text: str) -> None:
        found = _DEFINITION.match(text.replace("\\\n", " "))
        name, listed, body = ("", None, "") if found is None else found.groups()
        self.name: str = name
        self.parameters = None if listed is None else [each.strip() for each in listed.split(",") if each.strip()]
        self.body: str = body.strip()


_PREDEFINED_MACROS = {macro.name: macro for macro in map(Macro, _PREDEFINED)}


def _without_noise(found: re.Match[str]) -> str:
    return found["string"] or " " + "\n" * found[0].count("\n")


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    """Those in the parentheses that have opened before `start`, and the offset after them; -1 if they never close."""
    arguments, depth = [], 1
    for found in _BRACKET.finditer(text, start):
        depth += (found[0] == "(") - (found[0] == ")")
        if depth == 0 or (depth == 1 and found[0] == ","):
            arguments.append(text[start : found.start()].strip())
            start = found.end()
        if depth == 0:
            return arguments, start
    return [], -1


class Preprocessor:
    """`find_macro` gives the definition of a name in capitals that the file itself does not define, or ""."""

    def __init__(self, find_macro: Callable[[str], str] | None = None) -> None:
        self.macros: dict[str, Macro | None] = dict(_PREDEFINED_MACROS)
        self.borrowed: dict[str, str] = {}  # what `find_macro` gave
        self._find_macro = find_macro
        self._room = _MOST_IN_FILE
        self._floor = 0  # what the present use must leave of the room

    def run(self, text: str) -> str:
        text = _NOISE.sub(_without_noise, text.replace("\r\n", "\n"))
        self._room += 4 * len(text)
        pieces: list[str] = []
        branches: list[str] = []  # for each open `#if`: "taken", "waiting" for a branch that holds, or "done"
        done = 0
        for found in [*_DIRECTIVE.finditer(text), None]:
            chunk = text[done : len(text) if found is None else found.start()]
            is_active = all(each == "taken" for each in branches)
            pieces.append(self.expand(chunk, ()) if is_active else "\n" * chunk.count("\n"))
            if found is not None:
                pieces.append(self._directive(found[1], found[2], branches, is_active) + "\n" * found[0].count("\n"))
                done = found.end()
        return "".join(pieces)

    def _directive(self, word: str, rest: str, branches: list[str], is_active: bool) -> str:
        if word in ("if", "ifdef", "ifndef"):
            condition = {"if": "", "ifdef": "defined ", "ifndef": "!defined "}[word] + rest
            branches.append("done")
            return self._test(condition, branches) if is_active else ""
        if word in ("elif", "else") and branches:
            if branches[-1] != "waiting":
                branches[-1] = "done"
            elif word == "else":
                branches[-1] = "taken"
            else:
                return self._test(rest, branches)
        elif word == "endif" and branches:
            branches.pop()
        elif word == "define" and is_active:
            macro = Macro(rest)
            self.macros[macro.name] = _PREDEFINED_MACROS.get(macro.name, macro)
        elif word == "undef" and is_active:
            self.macros[rest.strip()] = None
        elif word == "include" and is_active and rest.strip().endswith('.def"'):
            return "@"  # what it would list is not known, so the declaration around it must not be read
        return ""

    def _test(self, condition: str, branches: list[str]) -> str:
        """Settles the last branch. If that cannot be done, no branch is taken, and an unknown name stands for all."""
        condition = _DEFINED.sub(lambda found: str(int(self._is_defined(found[1] or found[2]))), condition)
        condition = _FEATURE_TEST.sub("0", condition.replace("\\\n", " "))
        try:
            branches[-1] = "taken" if holds(self.expand(condition, ())) else "waiting"
        except Undecided as undecided:
            branches[-1] = "done"
            return f"{undecided if str(undecided).isidentifier() else 'a_condition_of_the_preprocessor'};"
        return ""

    def _is_defined(self, name: str) -> bool:
        return (self._macro(name) if _FOR_TESTS.search(name) else self.macros.get(name)) is not None

    def _macro(self, name: str) -> Macro | None:
        if name not in self.macros and self._find_macro is not None and len(name) > 3 and name.isupper():
            text = self._find_macro(name)
            self.macros[name] = Macro(_NOISE.sub(_without_noise, text)) if text else None
            self.borrowed.update({name: text} if text or _FOR_TESTS.search(name) else {})
        return self.macros.get(name)

    def expand(self, text: str, active: tuple[str, ...]) -> str:
        """`active` are the macros that are being expanded, which do not expand again."""
        pieces, done = [], 0
        for found in _WORD.finditer(text):
            name = found["word"]
            macro = None if name is None or found.start() < done else self._macro(name)
            if macro is None or name in active:
                continue
            arguments: list[str] = []
            end = found.end()
            if macro.parameters is not None:
                opener = _OPENER.match(text, end)
                arguments, end = ([], -1) if opener is None else _arguments(text, opener.end())
                if opener is None:
                    continue
                if end < 0:
                    break  # the parenthesis never closes, so all the rest is inside it
            expanded = self._use(macro, arguments, active)
            pieces += [
                text[done : found.start()],
                expanded.replace("\n", " "),
                "\n" * text.count("\n", found.start(), end),
            ]
            done = end
        return "".join(pieces) + text[done:]

    def _spend(self, text: str) -> str:
        self._room -= len(text)
        if self._room < self._floor:
            raise _TooLong
        return text

    def _use(self, macro: Macro, arguments: list[str], active: tuple[str, ...]) -> str:
        if not active:
            self._floor = max(0, self._room - _MOST_TEXT)
        if len(active) > _DEEPEST:
            raise _TooLong
        try:
            self._room -= _COST
            self._spend(macro.body)
            return self._spend(self.expand(self._substitute(macro, arguments, active), (*active, macro.name)))
        except _TooLong:
            if active:
                raise
            return ENDLESS

    def _substitute(self, macro: Macro, arguments: list[str], active: tuple[str, ...]) -> str:
        names = macro.parameters or []
        given = dict(zip(names, arguments, strict=False))
        if names[-1:] == ["..."]:
            given["__VA_ARGS__"] = ", ".join(arguments[len(names) - 1 :])
        pieces = [found[0] for found in _PIECE.finditer(re.sub(r"\s*##\s*", "##", macro.body))]
        out: list[str] = []
        for before, piece, after in zip(["", *pieces], pieces, [*pieces[1:], ""], strict=False):
            if piece not in given:
                out.append("" if piece == "##" else piece)
            elif before == "#":
                out[-1] = '"' + self._spend(given[piece]).replace("\\", "\\\\").replace('"', '\\"') + '"'
            elif before == "##" and not given[piece] and out[-2:-1] == [","]:
                out[-2] = ""
            else:
                text = self._spend(given[piece])
                out.append(text if "##" in (before, after) else self.expand(text, (*active, "")))
        return "".join(out)
