"""A .td text: its errors, and hovers, definitions and completion from the records that it evaluates to."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from brogue.ods.describing import PRELUDE, describe
from brogue.ods.describing.evaluation import other_spelling
from brogue.ods.description import Description, Request, position_at
from brogue.ods.generators import documentation
from brogue.ods.mistakes import mistakes_of
from brogue.ods.reading import check_description
from brogue.support.diagnostics import Diagnostic, Error, Position, diagnostics_to
from brogue.tablegen import Record, Records, survey
from brogue.tablegen.core import Field
from brogue.tablegen.operators import OPERATORS
from brogue.tools.lsp.completion import Offer, completion_list
from brogue.tools.lsp.hovers import block_of, markdown
from brogue.tools.lsp.texts import Text

_NOISE = re.compile(r'//[^\r\n]*|/\*.*?\*/|\[\{.*?\}\]|"(?:[^"\\\r\n]|\\.)*"', re.DOTALL)
_HEADER = re.compile(r"\b(?:def|class)\b\s*(\w*)([^;{}]*)")
_KEYWORDS = "assert bit bits class code dag def defm defset defvar foreach if in include int let list multiclass string"


def _survey(path: str, folders: Sequence[str], macros: list[str]) -> Records:
    records = survey(path, folders, macros, [PRELUDE])
    macro = next(filter(None, (other_spelling(fault.error) for fault in records.faults)), None)
    if macro is None or macro in macros:
        return records
    return min(records, _survey(path, folders, [*macros, macro]), key=lambda each: len(each.faults))


def _is_same(path: str, other: str) -> bool:
    return os.path.basename(path) == os.path.basename(other) and os.path.realpath(path) == os.path.realpath(other)


class Tables:
    """`main` is the file to evaluate: the text's own, or one that includes it if it is only a fragment."""

    def __init__(self, text: Text, main: str, folders: list[str], macros: list[str]) -> None:
        self.text = text
        self.main = main
        self.folders = folders
        self.records = _survey(main, folders, macros)

    def is_here(self, position: Position | None) -> bool:
        return position is not None and _is_same(position.file, self.text.path)

    @cached_property
    def errors(self) -> list[Diagnostic]:
        """One in an included file is shown at the include, and one in a file that includes this one is left out."""
        found = []
        for error in self.records.errors:
            if self.is_here(error.position):
                found.append(error)
            elif way := [note for note in error.notes if self.is_here(note.position)]:
                found.append(Diagnostic("error", error.message, way[0].position))
                found[-1].notes.append(Diagnostic("note", "the error is here", error.position))
        return found

    def problems(self) -> list[Diagnostic]:
        """Without errors of TableGen, those of the definitions, such as a mistake in an assembly format."""
        if self.records.faults:
            return self.errors
        found: list[Diagnostic] = []
        with diagnostics_to(found.append):
            try:
                description = Description(Request(self.main, self.folders), describe(self.records, self.main), {})
                try:
                    check_description(description)
                finally:
                    mistakes = mistakes_of(description)
                    found += [Diagnostic("error", each["message"], position_at(each["place"])) for each in mistakes]
            except Error as error:
                found += [each for each in error.diagnostics if each.message not in {one.message for one in found}]
        return [each for each in found if self.is_here(each.position)]

    @cached_property
    def _code(self) -> str:
        """The text with its comments and literals blanked out."""
        return _NOISE.sub(lambda noise: "\0" * len(noise[0]), self.text.text)

    def _word_at(self, offset: int) -> re.Match[str] | None:
        words = re.compile(r"[$!]?\w+").finditer(self._code, *self.text.line_around(offset))
        return next((each for each in words if each.start() <= offset <= each.end()), None)

    def _header_at(self, offset: int) -> re.Match[str] | None:
        headers = [each for each in _HEADER.finditer(self._code) if each.start() <= offset]
        return headers[-1] if headers else None

    def _fields_at(self, offset: int) -> dict[str, Field]:
        """Those of the record around an offset, as its classes declare them. The record itself may have an error."""
        header, classes = self._header_at(offset), self.records.classes
        if header is None:
            return {}
        bases, count = header[2], 1
        while count:
            bases, count = re.subn(r"<[^<>]*>", "", bases)
        own = classes.get(header[1]) or self.records.get(header[1])
        fields = {} if own is None else dict(own.fields)
        for base in [classes[name] for name in re.findall(r"\w+", bases) if name in classes]:
            fields |= base.fields
            for ancestor in [classes[name] for name in reversed(base.type.lineage) if name in classes]:
                fields |= ancestor.fields
        return fields

    def _meaning(self, word: re.Match[str]) -> tuple[Position, list[str]] | None:
        """Where a name is defined, and what to say of it."""
        name, records, place = word[0], self.records, self.records.inputs.position
        field = self._fields_at(word.start()).get(name)
        header = self._header_at(word.start())
        if field is not None:
            return place(field.location), [block_of(f"{field.type.name} {name}", "tablegen")]
        if header is not None and header[0].startswith("class"):
            parameter = re.compile(rf"[\w>]\s+({re.escape(name)})\s*[=,>]").search(self._code, *header.span(2))
            if parameter is not None:
                about = f"An argument of the class {documentation.code(header[1])}."
                return self.text.source.position(parameter.start(1)), [about]
        if (record := records.get(name)) is not None:
            return record.position, _about_record(record)
        if name in records.classes or name in records.multiclasses:
            cls = records.classes.get(name)
            location = records.multiclasses[name].location if cls is None else cls.locations[0]
            return place(location), [block_of(self._signature(name), "tablegen"), self._comment_above(location)]
        variable = re.search(rf"\b(?:defvar|foreach|defset\b[^=]*)\s({re.escape(name)})\s*=", self._code)
        if variable is not None:
            value = records.variables.get(name)
            shown = name if value is None else f"{value.type.name} {name} = {value.show()}"
            return self.text.source.position(variable.start(1)), [block_of(shown, "tablegen")]
        return None

    def _signature(self, name: str) -> str:
        cls = self.records.classes.get(name)
        parameters = (cls or self.records.multiclasses[name]).parameters
        listed = [
            f"{variable.type.name} {argument}" + ("" if default is None else f" = {default.show()}")
            for (argument, variable), default in zip(parameters.by_name.items(), parameters.defaults, strict=True)
        ][1:]
        return f"{'class' if cls else 'multiclass'} {name}" + (f"<{', '.join(listed)}>" if listed else "")

    def _comment_above(self, location: int) -> str:
        position = self.records.inputs.position(location)
        lines = self.records.files[position.file].decode(errors="replace").splitlines()[: position.line - 1]
        comment: list[str] = []
        while lines and lines[-1].lstrip().startswith("//") and "===" not in lines[-1]:
            comment.insert(0, lines.pop().lstrip(" \t/"))
        return documentation.text(" ".join(comment))

    def hover(self, offset: int) -> types.Hover | None:
        word = self._word_at(offset)
        meaning = None if word is None else self._meaning(word)
        if word is None or meaning is None:
            return None
        return types.Hover(markdown(*meaning[1]), self.text.range(*word.span()))

    def definition(self, offset: int) -> Position | None:
        include = re.compile(r'\s*include\s*"([^"]+)"').match(self.text.text, *self.text.line_around(offset))
        if include is not None:
            folders = [os.path.dirname(self.text.path), *self.folders, PRELUDE]
            paths = [os.path.join(folder, include[1]) for folder in folders]
            return next((Position(path, 1, 1) for path in paths if os.path.isfile(path)), None)
        word = self._word_at(offset)
        meaning = None if word is None else self._meaning(word)
        return None if meaning is None else meaning[0]

    def complete(self, offset: int) -> types.CompletionList:
        before = self._code[self.text.line_around(offset)[0] : offset]
        typed = re.findall(r"[$!]?\w*$", before)[0]
        offers = [] if before.endswith("\0") else self._offers(typed, before.removesuffix(typed), offset)
        return completion_list(self.text, offset - len(typed), offset, offers)

    def _offers(self, typed: str, lead: str, offset: int) -> Iterator[Offer]:
        records = self.records
        if typed.startswith("!"):
            yield from ((each, Kind.Operator, "") for each in OPERATORS)
        elif re.search(r"\blet\s+$", lead):
            yield from ((name, Kind.Field, each.type.name) for name, each in self._fields_at(offset).items())
        elif not typed.startswith("$"):
            yield from ((name, Kind.Class, "class") for name in records.classes)
            yield from ((name, Kind.Class, "multiclass") for name in records.multiclasses)
            yield from ((each.name, Kind.Constant, "def") for each in records if not each.anonymous)
            yield from ((name, Kind.Variable, "") for name in records.variables)
            yield from ((each, Kind.Keyword, "") for each in _KEYWORDS.split())


def _about_record(record: Record) -> list[str]:
    parents = ", ".join(parent.name for parent in record.parents)
    summary, description = (record.value(name) for name in ("summary", "description"))
    return [
        block_of(f"def {record.name}" + (f" : {parents}" if parents else ""), "tablegen"),
        documentation.text(summary) if isinstance(summary, str) else "",
        block_of(inspect.cleandoc(description), "text") if isinstance(description, str) and description.strip() else "",
    ]
