"""FormatVariadic.h and Format.h. What they give is a string, and not an object that is written later."""

from __future__ import annotations

import re
from typing import Any

from brogue.cpp.deduction import range_of
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Special, function_of
from brogue.cpp.library.strings import spelled_by
from brogue.cpp.limits import allocate, paid
from brogue.cpp.overloads import converted
from brogue.cpp.scopes import Scope
from brogue.cpp.tables import Header
from brogue.cpp.types import BOOL, CHAR, Expr, Integer, Native, Type, apply, is_number

HEADER = Header()
_FIELD = re.compile(r"\{\{|\{(\d*)(?:,(?:(.)?([-=+]))?(\d+))?(?::([^{}]*))?\}")
_CONVERSION = re.compile(r"%([-+ #0]*\d{0,3}(?:\.\d{1,3})?)[hlzjt]*(.)")


def _integer(number: int, style: str) -> str:
    found = re.fullmatch(r"([xX][-+]?|[dDnN]?)(\d{0,3})", style)
    if found is None:
        raise Unknown(f"the format '{style}'")
    kind, digits = found[1], int(found[2] or 0)
    if kind[:1] in ("x", "X"):
        return "0x" * (kind[1:] != "-") + format(number % (1 << 64), f"0{digits}{kind[0]}")
    return f"{number:,}" if kind in ("n", "N") else "-" * (number < 0) + str(abs(number)).zfill(digits)


def _float(number: float, style: str) -> str:
    found = re.fullmatch(r"([fFeE]?)(\d{0,2})", style)
    if found is None:
        raise Unknown(f"the format '{style}'")
    kind = found[1] or "f"
    return format(number, f".{found[2] or (6 if kind in 'eE' else 2)}{kind}")


def _styler(scope: Scope, type: Type) -> Native:
    """From a value and the text after the colon in its field, to what is written."""
    if type is BOOL:
        return lambda flag, style: {"d": "01", "D": "01", "y": ("no", "yes")}.get(style, ("false", "true"))[flag]
    if is_number(type) and type is not CHAR:
        return _integer if isinstance(type, Integer) else _float
    elements = range_of(type)
    if elements is not None and not type.layout.is_handle and elements[0] is not CHAR:
        each, items = _styler(scope, elements[0].plain), elements[1]

        def listed(value: Any, style: str) -> str:
            options: dict[str, str] = dict(re.findall(r"([$@])[\[(<]([^\])>]*)", style))
            return options.get("$", ", ").join(each(item, options.get("@", "")) for item in items(value))

        return listed
    spell, _ = function_of(scope, [type.borrowed], lambda inner, given: spelled_by(inner, given[0]))
    return lambda value, style: spell(value)[: int(style) if style.isdigit() else None]


def _formatv(call: Call) -> Expr:
    stylers = [_styler(call.scope, each.type) for each in call.arguments[1:]]

    def fill(pattern: str, *values: Any) -> str:
        unnumbered = iter(range(len(values)))

        def field(found: re.Match[str]) -> str:
            if found[0] == "{{":
                return "{"
            at = int(found[1]) if found[1] else next(unnumbered)
            side = {"-": "<", "=": "^"}.get(found[3], ">")
            text = paid(stylers[at](values[at], found[5] or ""))
            return format(text, f"{found[2] or ' '}{side}{allocate(int(found[4] or 1)) if found[4] else ''}")

        return _FIELD.sub(field, pattern)

    string = call.scope.world.library("std::string")
    return apply(string, fill, converted(call.scope, call.arguments[0], string), *call.arguments[1:])


def _printf(pattern: str, *values: Any) -> str:
    if re.search(r"%[^a-zA-Z]*(\*|\d{4})", pattern):
        raise Unknown(f"the format '{pattern}'")
    return paid(_CONVERSION.sub(r"%\1\2", pattern) % values)


HEADER.functions("llvm", {
    "void formatv()": Special(_formatv),
    "void format()": Special(lambda call: apply(call.scope.world.library("std::string"), _printf, *call.arguments)),
    "std::string format_hex(uint64_t, unsigned, bool = false)":
        lambda number, width, is_upper: "0x" + format(number, "X" if is_upper else "x").zfill(allocate(width) - 2),
    "std::string format_hex_no_prefix(uint64_t, unsigned, bool = false)":
        lambda number, width, is_upper: format(number, "X" if is_upper else "x").zfill(allocate(width)),
    "std::string format_decimal(int64_t, unsigned)": lambda number, width: str(number).rjust(allocate(width)),
    "std::string left_justify(StringRef, unsigned)": lambda text, width: text.ljust(allocate(width)),
    "std::string right_justify(StringRef, unsigned)": lambda text, width: text.rjust(allocate(width)),
})  # fmt: skip
