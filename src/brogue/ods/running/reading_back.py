"""Tries whether what a project's C++ prints would be read back as the same IR. Many a printer loses something.

An op is printed alone, with its regions left hollow, and given to its own parser. Only if that fails is it tried whole
and with aliases, since either may matter to a parser. The verdict holds for all ops of the same shape: the same types
and attributes, but for which name, symbol or large number an attribute holds.
"""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.types import Closure, Frame
from brogue.ir.attributes import DistinctAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.ir.builder import Job
from brogue.ir.context import Context
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import DenseElementsAttr, DenseResourceElementsAttr
from brogue.ir.locations import UNKNOWN_LOCATION, DebugLoc, FileLoc
from brogue.ir.term import Term, Type, forget_spelling
from brogue.ods.binding.mutable_terms import ECHO
from brogue.ods.verbatim import read_until
from brogue.ods.watching import watching_only_gaps
from brogue.support.diagnostics import Error, diagnostics_to
from brogue.support.interning import remember
from brogue.support.source import Source
from brogue.text.lexer import ATTRIBUTE_NAME, TYPE_NAME
from brogue.text.parser import Parser
from brogue.text.printer import Printer
from brogue.text.printing.options import PrintOptions
from brogue.text.terms import parse_attribute, parse_type

_VARIED = (StringAttr, SymbolRefAttr, IntegerAttr, DenseElementsAttr, FloatAttr)  # any other is its own shape
_SMALL_NUMBERS = range(-1, 17)  # which may be the cases of an enum, or defaults


class _Trying(_local):
    def __init__(self) -> None:
        self.ops: set[Operation] = set()
        self.has_term = False


_trying = _Trying()


def _inside(term: Term) -> Iterator[Term]:
    pending, seen = [term], {term}
    for each in pending:
        yield each
        fresh = [child for child in each.children() if child not in seen]
        seen.update(fresh)
        pending += fresh


def _belongs_to_its_file(term: Term) -> bool:
    """Whether a copy of its text, read on its own, cannot be the same term."""
    kinds = (DistinctAttr, DenseResourceElementsAttr, DebugLoc)
    return any(isinstance(each, kinds) or getattr(each, "is_mutable", False) for each in _inside(term))


def check_term(term: Term, source: str, context: Context) -> None:
    """Raises `Unknown` unless a term's text reads back. `source` is the end of the text that it was read from."""
    text = str(term)
    if _trying.has_term or "".join(text.split()).endswith("".join(source.split())) or _belongs_to_its_file(term):
        return
    _trying.has_term = True
    try:
        with diagnostics_to(lambda _: None), watching_only_gaps():
            copy: Term | None = (parse_type if isinstance(term, Type) else parse_attribute)(text, context)
    except Error as error:
        if hasattr(error, "is_hook_failure"):
            raise
        copy = None
    finally:
        _trying.has_term = False
    if copy is not term:
        raise Unknown("(lossy printer)", f"its printer writes '{text}', which does not read back as the same")


def keep_text(term: Term, p: Any, start: int) -> None:
    """For a term whose printer fails: it prints as the text that `p` has read since `start`."""
    end = p.previous_end
    p.rewind(start)
    vars(term).update(text_as_read=read_until(p, end), _is_printable=True)
    forget_spelling(term)


def checked_parser(run: Closure, name: str) -> Closure:
    """For a direct call of the `parse` of the type or attribute `name`, which brogue's own parser does not see."""

    def parse(frame: Frame) -> Any:
        p = frame[1]
        start = p.previous_end
        term: Any = run(frame)
        is_own = getattr(term, "ENTRY", {}).get("name") == name and not term.is_verbatim
        if is_own and term.mnemonic and not p.cyclic and not getattr(term, "_is_printable", False):
            try:
                check_term(term, p.text[start : p.previous_end], p.context)
                vars(term).update(_is_printable=True)
            except (Unknown, Error) as error:
                if isinstance(error, Error) and not hasattr(error, "unknown"):
                    raise
                keep_text(term, p, start)
        return term

    return parse


def _without_places(term: Term) -> Term:
    if isinstance(term, DebugLoc | FileLoc):
        return UNKNOWN_LOCATION
    children = term.children()
    if not children or getattr(term, "is_mutable", False):
        return term
    changed = tuple(map(_without_places, children))
    return term if changed == children else term.with_children(changed)


def _shape_of(attribute: Any, names: list[str | None]) -> Hashable:
    if isinstance(attribute, StringAttr):
        text = attribute.value  # a printer may leave out a name that its result has
        return attribute.type, f"%{text}" in names, text if text in ("", "public", "private") else text.isidentifier()
    if isinstance(attribute, SymbolRefAttr):
        return SymbolRefAttr, len(attribute.children())
    if isinstance(attribute, IntegerAttr) and attribute.value not in _SMALL_NUMBERS:
        return attribute.type, attribute.value < 0
    if isinstance(attribute, DenseElementsAttr):
        return attribute.type, attribute.is_splat
    return (attribute.type, attribute.value == 0) if isinstance(attribute, FloatAttr) else attribute


def _argument_types(region: Region) -> tuple[Type, ...] | None:
    return None if region.is_empty else tuple(region.entry.argument_types)


def _types(op: Operation) -> tuple[Any, ...]:
    return (*op.result_types, None, *map(_argument_types, op.regions))


class ReadBack:
    """For the ops of one class. `hides_places` says whether their printer takes locations for debug information."""

    def __init__(self, context: Context, hides_places: Callable[[], bool]) -> None:
        self._context = context
        self._hides_places = hides_places
        self._verdicts: dict[Hashable, bool] = {}

    def holds(self, op: Operation, p: Printer) -> bool:
        names = [*map(p.names.values.get, op.results)]
        entries = [*op.properties.items(), *op.attributes.items()]
        shapes = [(each[0], _shape_of(each[1], names)) if isinstance(each[1], _VARIED) else each for each in entries]
        key = (_types(op), op.operand_types, *shapes)
        verdict = self._verdicts.get(key)
        if verdict is not None:
            return verdict
        if op in _trying.ops or any(isinstance(each, DenseResourceElementsAttr) for _, each in entries):
            return True
        _trying.ops.add(op)
        try:
            with diagnostics_to(lambda _: None), watching_only_gaps(), Job():
                verdict = self._try(op, p, True) or self._try(op, p, False)
        finally:
            _trying.ops.remove(op)
        return remember(self._verdicts, key, verdict)

    def _try(self, op: Operation, p: Printer, is_hollow: bool) -> bool:
        names, block, has_aliases = p.names, Block(), not (is_hollow or p.options.local_scope)
        printer = Printer(PrintOptions(local_scope=not has_aliases), names)
        printer.leaves_regions_hollow = is_hollow
        postponed = names.postponed
        names.postponed = postponed if is_hollow else postponed.copy()
        try:
            if op.results:
                printer.write(f"{names.definitions.get(op) or names.values.get(op.results[0], '%0')} = ")
            printer.op_syntax(op)
            parser = Parser(self._context, Source(ECHO, printer.finish(has_aliases)))
            stand_ins: dict[Value, Value] = {}
            for each in dict.fromkeys(op.operands):
                if each not in names.values:
                    return True  # the op is printed apart from what it uses, so no form of it reads back
                if each not in op.results:
                    stand_ins[each] = block.add_argument(each.type)
                    parser.define(names.values[each].removesuffix("#0"), 0, stand_ins[each])
            parser.advance()
            while parser.kind in (TYPE_NAME, ATTRIBUTE_NAME):
                parser.parse_alias_definition()
            parser.parse_op(block)
        except Error as error:
            if hasattr(error, "is_hook_failure"):
                raise
            return False
        finally:
            names.postponed = postponed
        copy = block.first_op
        assert copy is not None
        stand_ins |= zip(op.results, copy.results, strict=False)
        has_same_operands = list(copy.operands) == [stand_ins.get(each) for each in op.operands]
        return parser.spelling in ("", "{-#") and has_same_operands and self._is_alike(op, copy)

    def _is_alike(self, op: Operation, copy: Operation) -> bool:
        own, read = ({**each.attributes, **each.properties} for each in (op, copy))
        if own.keys() != read.keys() or len(op.successors) != len(copy.successors):
            return False
        if _types(op) != _types(copy) and str(_types(op)) != str(_types(copy)):
            return False
        return all(self._is_same(each, read[name]) for name, each in own.items())

    def _is_same(self, one: Term, other: Term) -> bool:
        if one is other or ((_belongs_to_its_file(one) or _belongs_to_its_file(other)) and str(one) == str(other)):
            return True
        return _without_places(one) is _without_places(other) and self._hides_places()
