"""A pass's options: its keyword-only parameters, and their text form `name=value other-name=a,b`."""

from __future__ import annotations

from collections.abc import Callable
from types import FunctionType

from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_TRUTHS = {"": True, "true": True, "1": True, "false": False, "0": False}
_SCALARS: dict[str, tuple[Callable[[str], object], str]] = {
    "bool": (lambda text: _TRUTHS[text.lower()], "'true' or 'false'"),
    "int": (int, "a whole number"),
    "float": (float, "a number"),
    "str": (str, "text"),
}
_REQUIRED = object()


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """Cut `text` at each separator that is in no brackets or quotes."""
    parts = []
    start = 0
    waiting: list[str] = []
    for at, character in enumerate(text):
        if waiting and character == waiting[-1]:
            waiting.pop()
        elif waiting and waiting[-1] in "'\"":
            continue
        elif character in "'\"({[":
            waiting.append(_CLOSERS.get(character, character))
        elif character in ")}]":
            raise Error(f"unbalanced '{character}' in '{text}'")
        elif character in separators and not waiting:
            parts.append(text[start:at].strip())
            start = at + 1
    if waiting:
        raise Error(f"missing '{waiting[-1]}' in '{text}'")
    return [*parts, text[start:].strip()]


def _unwrapped(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in ("''", '""', "{}") else text


class Option:
    """Its kind comes from the parameter's annotation, or else from its default."""

    def __init__(self, keyword: str, annotation: object, default: object) -> None:
        self.keyword = keyword
        self.name = keyword.rstrip("_").replace("_", "-")
        self.default = default
        stated = str(type(default) if annotation is None else annotation)
        words = "".join(each if each.isalnum() or each == "_" else " " for each in stated).split()
        self.choices = stated.replace('"', "'").split("'")[1::2] if "Literal[" in stated else []
        self.is_list = not {"list", "tuple", "Sequence"}.isdisjoint(words)
        kinds = [word for word in words if word in ("bool", "int", "float")]
        self.kind = kinds[0] if kinds and not self.choices else "str"

    @property
    def is_required(self) -> bool:
        return self.default is _REQUIRED

    def usage(self) -> str:
        form = "|".join(self.choices) or f"<{self.kind}>"
        return f"{self.name}={form},..." if self.is_list else f"{self.name}={form}"

    def read(self, text: str) -> object:
        text = _unwrapped(text)
        if not self.is_list:
            return self._scalar(text)
        return [self._scalar(_unwrapped(item)) for item in split_outside_brackets(text, ",") if item]

    def _scalar(self, text: str) -> object:
        convert, wanted = _SCALARS[self.kind]
        if self.choices and text not in self.choices:
            raise Error(f"option '{self.name}' takes one of {', '.join(self.choices)}, not '{text}'")
        try:
            return convert(text)
        except (KeyError, ValueError):
            raise Error(f"option '{self.name}' takes {wanted}, not '{text}'") from None


def options_of(function: FunctionType) -> list[Option]:
    code = function.__code__
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    defaults = function.__kwdefaults__ or {}
    return [Option(each, function.__annotations__.get(each), defaults.get(each, _REQUIRED)) for each in keywords]


def parse_options(pass_name: str, options: list[Option], text: str) -> dict[str, object]:
    """The keyword arguments that `text` stands for."""
    by_name = {option.name: option for option in options}
    given: dict[str, object] = {}
    for entry in filter(None, split_outside_brackets(text, " \t\n")):
        name, _, value = entry.partition("=")
        if name not in by_name:
            raise Error(f"the pass '{pass_name}' has no option '{name}'{suggestion(name, by_name)}")
        option = by_name[name]
        read = option.read(value)
        earlier = given.get(option.keyword)
        if isinstance(earlier, list) and isinstance(read, list):  # a list that is given twice goes on
            read = earlier + read
        given[option.keyword] = read
    return given
