"""What takes the place of a trait or a constraint that does not evaluate, so that the op which names it is kept.

Each stands for C++ that does not exist. The op therefore counts as partly verified, and passes assume the worst of it.
"""

from __future__ import annotations

from collections.abc import Container

from brogue.tablegen import StandIns

_PREDICATE = 'CPred<"::undefined::NAME($_self)">'
_TYPE = f'Type<{_PREDICATE}, "NAME">'
_ATTRIBUTE = f'Attr<{_PREDICATE}, "NAME">'
_TEXTS = {
    "Trait": 'NativeOpTrait<"undefined::NAME">',
    "Pred": _PREDICATE,
    "Type": _TYPE,
    "TypeConstraint": _TYPE,
    "Attr": _ATTRIBUTE,
    "outs": _TYPE,
}


def _may_be_in(operator: str, fields: Container[str]) -> bool:
    """The parameters of a type or an attribute have a syntax, which nothing can stand in for."""
    return operator in ("ins", "outs") and "parameters" not in fields


def _text(role: str, words: list[str]) -> str:
    name = "_".join(words)
    if role == "ins":  # ODS names every attribute constraint and property in this way, and no type constraint
        role = "Attr" if words and ("Attr" in words[0] or "Prop" in words[0]) else "Type"
    return _TEXTS[role].replace("NAME", name)


STAND_INS = StandIns(_TEXTS, _may_be_in, _text)
