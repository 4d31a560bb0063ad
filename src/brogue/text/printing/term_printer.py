"""Prints types, attributes and locations in one pass.

A plain term is spelled once, and keeps its text. The text of a contextual one depends on the whole file (its alias,
its number) or on the options, so a placeholder stands for it until `finish` has seen them all.
"""

from __future__ import annotations

from typing import Final

from brogue.ir.attributes import AffineMapAttr, DistinctAttr, FloatAttr, IntegerAttr, IntegerSetAttr
from brogue.ir.basic_types import F64, I64
from brogue.ir.elements import DenseArrayAttr, DenseResourceElementsAttr, ElementsAttr, SparseElementsAttr
from brogue.ir.locations import UNKNOWN_LOCATION, DebugLoc, FileLoc
from brogue.ir.resources import ExternalResources, Resource
from brogue.ir.term import CONTEXTUAL, PLAIN, UNSEEN, Term, Type, TypedAttr, render_term
from brogue.support.limits import RoomToRecurse
from brogue.text.printing.aliases import DEFERRABLE, SKIP_TYPE, Alias, AliasCollector, alias_stem, check_depth
from brogue.text.printing.builtin_printer import BuiltinPrinter, joined
from brogue.text.printing.elements_printer import dense_array_body, file_metadata
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_writer import (
    ARGUMENT_LOCATION,
    FULL,
    INNER_LOCATION,
    STRIPPED,
    TRAILING_LOCATION,
    UNTYPED,
)

# What is done with a contextual term.
_DEFER: Final = 0  # a placeholder is written
_PROBE: Final = 1  # it is only recorded
_RESOLVE: Final = 2  # its alias or its text is written

_MARK: Final = "\0"  # encloses the number of a placeholder; a term whose text has one counts as contextual
_PIECES_PER_CHUNK: Final = 128
_STYLES: Final = ARGUMENT_LOCATION + 1
_OUTLINE_DEPTH: Final = 2
_NO_VISITS: Final[dict[Term, int]] = {}


def _is_mutable(term: Term) -> bool:
    return bool(getattr(term, "is_mutable", False))


def _is_contextual_itself(term: Term) -> bool:
    if isinstance(term, ElementsAttr):
        return not term.is_splat or isinstance(term, (SparseElementsAttr, DenseResourceElementsAttr))
    return isinstance(term, DistinctAttr) or alias_stem(term) != "" or _is_mutable(term)


class TermPrinter(BuiltinPrinter):
    """The printer that a dialect's `print` methods receive."""

    def __init__(self, options: PrintOptions) -> None:
        super().__init__(options)
        self.recording = True  # whether writing a term counts as a visit; aliases are numbered by first visit
        self.placeholder_count = 0
        self.external_resources: ExternalResources | None = None  # written back by `finish`
        self._mode = _DEFER
        self._depth = 0
        self._is_outline = False
        self._visits: dict[Term, int] = {}
        self._placeholders: list[dict[Term, str]] = [{} for _ in range(_STYLES)]
        self._deferred: list[tuple[Term, int]] = []
        self._aliases: dict[Term, str] = {}

    def visit(self, term: Term, deferrable: bool = False) -> None:
        """Record a use of `term` without writing it."""
        if isinstance(term, DebugLoc):
            term = self._shown(term)
        if term._state == UNSEEN:
            self._classify(term)
        if term._state == CONTEXTUAL:
            self._record(term, DEFERRABLE if deferrable else 0)

    def term(self, term: Term, style: int) -> None:
        if term._state == UNSEEN:
            self._classify(term)
        if term._state == PLAIN:
            self.out.append(term._text if style == FULL else self._plain_text(term, style))
        elif isinstance(term, DebugLoc):
            self.term(self._shown(term), style)
        elif self._mode == _RESOLVE:
            self._resolve(term, style)
        else:
            if self.recording or self._mode == _PROBE:
                if style == TRAILING_LOCATION:
                    self._record(term, DEFERRABLE)
                else:
                    self._record(term, SKIP_TYPE if style == UNTYPED else 0)
            if self._mode == _DEFER:
                self._defer(term, style)

    def _shown(self, location: DebugLoc) -> Term:
        return location.place if self.options.debug_info else UNKNOWN_LOCATION

    def finish(self, with_aliases: bool) -> str:
        """All that was written. `with_aliases` makes it a file, with alias definitions and resources."""
        return "".join(self.finish_in_chunks(with_aliases))

    def finish_in_chunks(self, with_aliases: bool) -> list[str]:
        """The same in parts, so that a large text is never held twice."""
        pieces = self.out
        aliases = self._collect_aliases() if with_aliases else []
        self.out = []
        self._mode = _RESOLVE
        self._aliases = {alias.term: alias.name for alias in aliases if not isinstance(alias.term, Type)}
        self._define(aliases, False)
        chunks = ["".join(self.out)]
        texts: dict[str, str] = {}
        for start in range(0, len(pieces), _PIECES_PER_CHUNK):
            end = min(start + _PIECES_PER_CHUNK, len(pieces))
            chunk = "".join(pieces[start:end])
            pieces[start:end] = [""] * (end - start)
            chunks.append(self._fill(chunk, texts) if self._deferred else chunk)
        self.out = []
        self._define(aliases, True)
        if with_aliases:
            self.out.append(self._metadata())
        chunks.append("".join(self.out))
        return chunks

    def outline(self) -> str:
        """Like `finish`, for a look at how the text starts and ends. A name stands for each term that lies deep in
        it: debug information shares so many parts that its whole text can be huge."""
        self._is_outline = True
        return self.finish(False)

    def _is_beyond_outline(self, term: Term, style: int) -> bool:
        starts_like_name = style == FULL and hasattr(term, "mnemonic")
        return self._depth >= (1 if starts_like_name else _OUTLINE_DEPTH)

    def _record(self, term: Term, flags: int) -> None:
        known = self._visits.get(term)
        if known is None:
            self._visits[term] = flags
        elif known & DEFERRABLE and not flags & DEFERRABLE:
            self._visits[term] = known - DEFERRABLE

    def _defer(self, term: Term, style: int) -> None:
        placeholders = self._placeholders[style]
        placeholder = placeholders.get(term)
        if placeholder is None:
            placeholder = placeholders[term] = f"{_MARK}{len(self._deferred)}{_MARK}"
            self._deferred.append((term, style))
        self.placeholder_count += 1
        self.out.append(placeholder)

    def _classify(self, term: Term) -> None:
        if not _is_contextual_itself(term):
            pieces: list[str] = []
            if not self._probe(term, True, pieces):
                text = joined(pieces)
                if _MARK not in text:
                    term._text, term._state = text, PLAIN
                    return
        term._state = CONTEXTUAL

    def _probe(self, term: Term, with_type: bool, pieces: list[str]) -> dict[Term, int]:
        """Spell `term` into `pieces`, leaving out the contextual terms in it; returns the visits to those."""
        out, visits, mode, cyclic = self.out, self._visits, self._mode, self.cyclic
        self.out, self._visits, self._mode, self.cyclic = pieces, {}, _PROBE, []
        self._depth += 1
        try:
            check_depth(self._depth)
            self._spell(term, with_type)
            return self._visits
        finally:
            self._depth -= 1
            self.out, self._visits, self._mode, self.cyclic = out, visits, mode, cyclic

    def _plain_text(self, term: Term, style: int) -> str:
        text = term._text
        if style == STRIPPED:
            if isinstance(term, DenseArrayAttr):
                text = f"[{dense_array_body(term)}]"
            elif hasattr(term, "mnemonic"):
                text = self._stripped_body(term) or text
            term._stripped = text
        elif isinstance(term, TypedAttr) and (style == UNTYPED or _has_implied_type(term)):
            return text.removesuffix(" : " + term.type._text)
        return text

    def _stripped_body(self, term: Term) -> str:
        """What stands for a dialect's term without its name; "" if it needs the name."""
        if getattr(term, "mnemonic", None) == "":  # only its dialect can read it
            return ""
        body = self._dialect_body(term)
        # Of a body that is kept as text, only brackets tell a reader where it ends.
        is_bracketed = body.lstrip().startswith(("<", "(", "[", "{")) and body.endswith((">", ")", "]", "}"))
        return body if is_bracketed or not getattr(term, "is_verbatim", False) else ""

    def _inside(self, term: Term, skip_type: bool) -> dict[Term, int]:
        if isinstance(term, (FileLoc, AffineMapAttr, IntegerSetAttr)):
            return _NO_VISITS
        if isinstance(term, DistinctAttr):  # spelling these would number the one, and be slow for the others
            return self._visits_to(term.referenced)
        if isinstance(term, ElementsAttr):
            return _NO_VISITS if skip_type else self._visits_to(term.type)
        return self._probe(term, not skip_type, [])

    def _visits_to(self, term: Term) -> dict[Term, int]:
        if term._state == UNSEEN:
            self._classify(term)
        return _NO_VISITS if term._state == PLAIN else {term: 0}

    def _collect_aliases(self) -> list[Alias]:
        collector = AliasCollector(self._inside)
        for term, flags in self._visits.items():
            collector.visit(term, flags)
        return collector.named()

    def _define(self, aliases: list[Alias], deferred: bool) -> None:
        for alias in aliases:
            if alias.deferred != deferred:
                continue
            term = alias.term
            self.write(alias.name + " = ")
            if isinstance(term, Type):
                self._spell(term, True)
                self._aliases[term] = alias.name  # only now: a type's alias cannot be used before its definition
            elif _is_mutable(term):
                self.write(render(term))
            else:
                self._spell(term, True)
            self.write("\n")

    def _fill(self, body: str, texts: dict[str, str]) -> str:
        parts = body.split(_MARK)
        for i in range(1, len(parts), 2):
            text = texts.get(parts[i])
            if text is None:
                term, style = self._deferred[int(parts[i])]
                self.out = []
                self._resolve(term, style)
                text = texts[parts[i]] = "".join(self.out)
            parts[i] = text
        return "".join(parts)

    def _resolve(self, term: Term, style: int) -> None:
        name = self._aliases.get(term)
        if name is not None and style < TRAILING_LOCATION:
            self.write(name)
            return
        if self._is_outline and self._is_beyond_outline(term, style):
            self.write("!a" if isinstance(term, Type) else "#a")
            return
        self._depth += 1
        check_depth(self._depth)
        if style == INNER_LOCATION:
            self._spell_inner_location(term)
        elif style == TRAILING_LOCATION and name is not None and not self.options.pretty_debug_info:
            self.write(f"loc({name})")
        elif style >= TRAILING_LOCATION:
            self._spell_location(term)
        elif style == STRIPPED and hasattr(term, "mnemonic") and (body := self._stripped_body(term)):
            self.write(body)
        else:
            self._spell(term, style != UNTYPED)
        self._depth -= 1

    def _metadata(self) -> str:
        resources = [Resource(name, blob.data, blob.alignment) for blob, name in self._resources.items()]
        return file_metadata(resources, self.external_resources, self.options.elide_resources_above)


def _has_implied_type(attribute: TypedAttr) -> bool:
    """Whether a reader would give this number its type unasked."""
    if isinstance(attribute, FloatAttr):
        return attribute.type is F64 and not attribute._text.startswith("0x")
    return attribute.type is I64 and isinstance(attribute, IntegerAttr)


def render(term: Term) -> str:
    """The text of `term` alone, with no aliases."""
    printer = TermPrinter(PrintOptions())
    printer._mode = _RESOLVE
    with RoomToRecurse():
        printer.term(term, FULL)
    return "".join(printer.out)


render_term.call = render
