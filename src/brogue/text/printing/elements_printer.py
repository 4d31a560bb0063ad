"""The text of elements attributes, of dense arrays, and of a file's resources."""

from __future__ import annotations

from brogue.ir.element_layout import ElementLayout
from brogue.ir.elements import DenseArrayAttr, DenseElementsAttr, DenseStringElementsAttr, SparseElementsAttr
from brogue.ir.resources import ExternalResources, Resource
from brogue.support.integers import format_decimal, to_signed
from brogue.text.quoting import keyword_or_string, quote


def _element_texts(layout: ElementLayout, patterns: list[int]) -> list[str]:
    format = layout.format
    if format is not None:
        texts = [format.to_text(bits) for bits in patterns]
    elif layout.width == 1:
        texts = ["true" if bits else "false" for bits in patterns]
    elif layout.is_unsigned:
        texts = [format_decimal(bits) for bits in patterns]
    else:
        texts = [format_decimal(to_signed(bits, layout.width)) for bits in patterns]
    if layout.parts == 1:
        return texts
    return [f"({texts[index]},{texts[index + 1]})" for index in range(0, len(texts), 2)]


def _nested(texts: list[str], shape: tuple[int, ...]) -> str:
    if not texts:
        return ""
    for size in reversed(shape):
        texts = ["[" + ", ".join(texts[start : start + size]) + "]" for start in range(0, len(texts), size)]
    return texts[0]


def dense_body(attr: DenseElementsAttr | DenseStringElementsAttr, hex_above: int = 100) -> str:
    """What stands between `dense<` and `>`. More than `hex_above` numbers are written in hex; -1 means never."""
    if isinstance(attr, DenseStringElementsAttr):
        texts = [quote(string) for string in attr.strings]
    elif not attr.is_splat and 0 <= hex_above < attr.num_elements:
        return f'"0x{attr.data.hex().upper()}"'
    else:
        texts = _element_texts(attr.layout, attr.stored_patterns())
    return texts[0] if attr.is_splat else _nested(texts, attr.shaped_type.shape)


def sparse_body(attr: SparseElementsAttr, hex_above: int = 100) -> str:
    """What stands between `sparse<` and `>`."""
    if attr.indices.num_elements == 0:
        return ""
    return f"{dense_body(attr.indices, -1)}, {dense_body(attr.stored, hex_above)}"


def dense_array_body(attr: DenseArrayAttr) -> str:
    """The values between commas."""
    return ", ".join(_element_texts(attr.layout, attr.bit_patterns()))


def _resource_value(value: bool | str | Resource) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return quote(value)
    data = value.data or b""
    alignment = value.alignment if data else 0
    return f'"0x{alignment.to_bytes(4, "little").hex().upper()}{data.hex().upper()}"'


def _section(name: str, owners: ExternalResources, elide_above: int) -> list[str]:
    groups = []
    for owner, entries in owners.items():
        lines = []
        for key, value in entries:
            text = _resource_value(value)
            if elide_above < 0 or len(text) <= elide_above:
                lines.append(f"      {keyword_or_string(key)}: {text}")
        if lines:
            groups.append(f"    {owner}: {{\n" + ",\n".join(lines) + "\n    }")
    return [f"  {name}: {{\n" + ",\n".join(groups) + "\n  }"] if groups else []


def file_metadata(resources: list[Resource], external: ExternalResources | None = None, elide_above: int = -1) -> str:
    """What follows the newline after a file's last op: an empty line and `{-# ... #-}`, or nothing.

    `resources` come in the order of their first use. A value longer than `elide_above` characters is left out.
    """
    builtin: ExternalResources = {"builtin": [(blob.name, blob) for blob in resources if blob.data is not None]}
    if not builtin["builtin"] and not (external and any(external.values())):
        return ""
    sections = _section("dialect_resources", builtin, elide_above)
    sections += _section("external_resources", external or {}, elide_above)
    return "\n{-#\n" + ",\n".join(sections) + "\n#-}\n"
