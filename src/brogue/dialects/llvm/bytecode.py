"""The attributes that MLIR's bytecode holds in this dialect's own encoding.

Text would not do for them: MLIR reads each text alone, so a distinct id in two of them would become two ids.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.bytecode.term_reader import TermReader
from brogue.bytecode.term_writer import TermWriter
from brogue.declare.parameters import EnumKind
from brogue.dialects.llvm import debug_info as di
from brogue.dialects.llvm.metadata import LoopAnnotationAttr
from brogue.ir.attributes import FALSE, TRUE, StringAttr, bool_attr
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error


def _optional_string(r: TermReader) -> object:
    found = r.optional_attribute()
    return found.value if isinstance(found, StringAttr) else found


def _optional_bool(r: TermReader) -> object:
    found = r.optional_attribute()
    return found is TRUE if found in (TRUE, FALSE) else found


def _optional_number(r: TermReader) -> int | None:
    flagged = r.varint()
    return flagged >> 1 if flagged & 1 else None


_READERS: Final[dict[str, Callable[[TermReader], object]]] = {
    "n": lambda r: r.varint(),
    "n?": _optional_number,
    "n*": lambda r: [r.varint() for _ in range(r.count())] if r.boolean() else [],
    "e": lambda r: r.varint() or None,  # a name from DWARF, or zero for none
    "b": lambda r: r.boolean(),
    "b?": _optional_bool,
    "s": lambda r: r.string(),
    "s?": _optional_string,
    "a": lambda r: r.attribute(),
    "a?": lambda r: r.optional_attribute(),
    "a*": lambda r: [r.optional_attribute() for _ in range(r.count())] if r.boolean() else [],
}


def _write_list(w: TermWriter, values: Sequence[Any], write: Callable[[Any], None]) -> None:
    w.out.byte(int(bool(values)))
    if values:
        w.out.varint(len(values))
    for value in values:
        write(value)


_WRITERS: Final[dict[str, Callable[[TermWriter, Any], None]]] = {
    "n": lambda w, value: w.out.varint(value),
    "n?": lambda w, value: w.out.varint(0 if value is None else value << 1 | 1),
    "n*": lambda w, values: _write_list(w, values, w.out.varint),
    "e": lambda w, value: w.out.varint(value or 0),
    "b": lambda w, value: w.out.byte(int(value)),
    "b?": lambda w, value: w.optional_attribute(None if value is None else bool_attr(value)),
    "s": lambda w, value: w.string(value),
    "s?": lambda w, value: w.optional_attribute(None if value is None else StringAttr(value)),
    "a": lambda w, value: w.attribute(value),
    "a?": lambda w, value: w.optional_attribute(value),
    "a*": lambda w, values: _write_list(w, values, w.optional_attribute),
}

# In the order of their codes, each with the encodings of its parameters.
_LAYOUTS: Final[list[tuple[Any, str]]] = [
    (di.DIBasicTypeAttr, "n s n e"),
    (di.DICompileUnitAttr, "a n a s? b n n"),
    (di.DICompositeTypeAttr, "a? b n s? a? n a? a? n n n a? a? a? a? a*"),
    (di.DIDerivedTypeAttr, "n s? a? n n n n? a?"),
    (di.DIExpressionElemAttr, "n n*"),
    (di.DIExpressionAttr, "a*"),
    (di.DIFileAttr, "s s"),
    (di.DIGlobalVariableAttr, "a? s? s? a n a b b n"),
    (di.DIGlobalVariableExpressionAttr, "a a?"),
    (di.DIImportedEntityAttr, "n a a a? n s? a*"),
    (di.DILabelAttr, "a s? a? n"),
    (di.DILexicalBlockAttr, "a a? n n"),
    (di.DILexicalBlockFileAttr, "a a? n"),
    (di.DILocalVariableAttr, "a s? a? n n n a? n"),
    (di.DINamespaceAttr, "s? a? b"),
    (di.DISubprogramAttr, "a? b a? a? a? s? s? a? n n n a? a* a*"),
    (di.DISubrangeAttr, "a? a? a? a?"),
    (di.DISubroutineTypeAttr, "e a*"),
    (LoopAnnotationAttr, "b? a? a? a? a? a? a? a? a? a? b? b? a? a? a*"),
]
_CODES: Final = {cls: code for code, (cls, _) in enumerate(_LAYOUTS)}


def decode_attribute(r: TermReader) -> Attribute:
    code = r.varint()
    if code >= len(_LAYOUTS):
        raise Error(f"unknown llvm attribute code: {code}")
    cls, layout = _LAYOUTS[code]
    attribute: Attribute = cls(*[_READERS[reader](r) for reader in layout.split()])
    return attribute


def encode_attribute(w: TermWriter, attribute: Attribute) -> bool:
    code = _CODES.get(type(attribute))
    if code is None or getattr(attribute, "split_debug_filename", None) is not None:  # the encoding would lose it
        return False
    cls, layout = _LAYOUTS[code]
    w.out.varint(code)
    for writer, (field, parameter) in zip(layout.split(), cls.SPEC.parameters.items(), strict=False):
        value = getattr(attribute, field)
        if value is not None and isinstance(parameter.kind, EnumKind):
            value = parameter.kind.enum.from_python(value)
        _WRITERS[writer](w, value)
    return True
