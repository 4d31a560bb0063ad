"""Makes the text of each attribute from its encoding in bytecode."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from brogue.bytecode.term_reader import TermReader
from brogue.dialects.term_layouts import Layouts
from brogue.ir.attributes import OpaqueAttr, StringAttr
from brogue.ir.term import Attribute

_FACTOR_KINDS = ("reduction", "need_replication", "permutation", "blocked_propagation")


def _joined(entries: Iterable[object]) -> str:
    return ", ".join(map(str, entries))


def _text(attribute: Attribute) -> str:
    return attribute.data if isinstance(attribute, OpaqueAttr) else str(attribute)


def _mesh(axes: Sequence[str], ids: Sequence[int]) -> str:
    return f"mesh<[{_joined(axes)}]" + (f", device_ids=[{_joined(ids)}]>" if ids else ">")


def _axis(name: str, part: Attribute | None) -> str:
    return str(StringAttr(name)) + ("" if part is None else f":{_text(part)}")


def _dimension(axes: Sequence[str], is_closed: bool, priority: int | None) -> str:
    return "{" + _joined(axes if is_closed else [*axes, "?"]) + ("}" if priority is None else f"}}p{priority}")


def _sharding(
    mesh: Attribute, dimensions: Sequence[str], replicated: Sequence[str], unreduced: Sequence[str] = ()
) -> str:
    others = [
        f"{name}={{{_joined(axes)}}}" for name, axes in [("replicated", replicated), ("unreduced", unreduced)] if axes
    ]
    return f"sharding<{_joined([_text(mesh), f'[{_joined(dimensions)}]', *others])}>"


def _per_value(shardings: Sequence[str]) -> str:
    return f"sharding_per_value<[{_joined(each.removeprefix('sharding') for each in shardings)}]>"


def _factor(index: int) -> str:
    return chr(ord("i") + index) if 0 <= index < 18 else f"z_{index - 17}"


def _rule(
    sizes: Sequence[int], operands: Sequence[str], results: Sequence[str], *kinds: Sequence[int], is_custom: bool
) -> str:
    text = f"op_sharding_rule<({_joined(operands)})->({_joined(results)})"
    if sizes:
        text += " {" + _joined(f"{_factor(index)}={size}" for index, size in enumerate(sizes)) + "}"
    for name, factors in zip(_FACTOR_KINDS, kinds, strict=True):
        text += f" {name}={{{_joined(map(_factor, factors))}}}" if factors else ""
    return text + (", custom>" if is_custom else ">")


def _priority(r: TermReader) -> int | None:
    flagged = r.varint()
    return flagged >> 1 if flagged & 1 else None


_LAYOUTS = Layouts(
    "sdy attribute",
    {
        0: (lambda axes: f"manual_axes{{{_joined(axes)}}}", "*attribute"),
        1: (lambda name, size: f"{StringAttr(name)}={size}", "string int"),
        2: (_mesh, "*text *int"),
        3: (lambda before, size: f"({before}){size}", "int int"),
        4: (_axis, "string optional"),
        5: (_dimension, "*text bool priority"),
        6: (_sharding, "attribute *text *text"),
        7: (_per_value, "*text"),
        8: (lambda factors: "".join(map(_factor, factors)), "*int"),
        9: (lambda dimensions: f"[{_joined(dimensions)}]", "*text"),
        10: (_rule, "*int *text *text *int *int *int *int is_custom:bool"),
        15: (_sharding, "attribute *text *text *text"),
        16: (_per_value, "*text"),
    },
    text=lambda r: _text(r.attribute()),
    priority=_priority,
)


def decode_attribute(r: TermReader) -> Attribute:
    return OpaqueAttr("sdy", _LAYOUTS.read(r))
