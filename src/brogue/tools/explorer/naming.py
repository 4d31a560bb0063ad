"""Keeps names steady from one pass to the next, so that a line differs only where a pass changed something.

A value keeps its name for life, and hands it on to a new value that takes its place. Any other new value gets a number
that its function has not had. An alias, such as `#map1`, goes on standing for the same attribute.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from brogue.ir.core import Block, Operation, Value, results_of
from brogue.text.printing.names import Names
from brogue.text.printing.options import GivenNames

_DEFINITION = re.compile(r"^([#!][\w$.-]+) = (.*)", re.MULTILINE)
_STRING_OR_ALIAS = re.compile(r'"(?:[^"\\\n]|\\.)*"|[#!][\w$.-]+')


class SteadyNames:
    def __init__(self, given: GivenNames) -> None:
        self.given = given
        self._highest: dict[tuple[Operation, str], int] = {}  # for each function and prefix
        self._aliases: dict[tuple[str, int], str] = {}  # by the definition, and how many like it came before
        self._taken_aliases: set[str] = set()
        self._alias_count = 0

    def remember(self, printed: Names) -> None:
        """Take over the names that a printer has used. Of a group, such as `%pair#0`, the first has the name."""
        self.given = {block: printed.label(block)[1:] for block in printed.blocks if not block.is_entry}
        for value, name in printed.values.items():
            stem, _, index = name[1:].partition("#")
            if index in ("", "0"):
                self.given[value] = stem

    def hand_on(self, heirs: dict[Value, list[Value]]) -> None:
        """A name that an op suggests, such as `%c4`, says what the value is now, so it goes first."""
        for old, name in list(self.given.items()):
            if isinstance(old, Value) and len(found := heirs.get(old, [])) == 1 and not _names_itself(found[0]):
                if found[0].op is None or found[0].index == 0:
                    self.given.setdefault(found[0], name)

    def name_the_rest(self, ops: Iterable[Operation]) -> None:
        """`ops` are all ops, outer ones first."""
        functions: dict[Operation | None, Operation] = {}
        unnamed: list[tuple[Value | Block, tuple[Operation, str]]] = []
        for op in ops:
            outer = functions.get(op.parent_op, op)
            parts: list[tuple[Value | Block, Operation, str]] = [(each, outer, "") for each in results_of(op)[:1]]
            if op.regions:
                inner = functions[op] = op if op.spec.is_isolated else outer
                for block in [block for region in op.regions for block in region]:
                    parts += [] if block.is_entry else [(block, inner, "bb")]
                    parts += [(each, inner, "arg" if block.is_entry else "") for each in block.arguments]
            for part, function, prefix in parts:
                name = self.given.get(part)
                if name is None:
                    if isinstance(part, Block) or not _names_itself(part):
                        unnamed.append((part, (function, prefix)))
                elif found := re.fullmatch(r"(bb|arg|)([0-9]{1,9})", name):
                    key = (function, found[1])
                    self._highest[key] = max(self._highest.get(key, -1), int(found[2]))
        for part, key in unnamed:
            self._highest[key] = self._highest.get(key, 0 if isinstance(part, Block) else -1) + 1
            self.given[part] = f"{key[1]}{self._highest[key]}"

    def with_steady_aliases(self, text: str) -> str:
        renamed: dict[str, str] = {}

        def rename(part: str) -> str:
            return _STRING_OR_ALIAS.sub(lambda token: renamed.get(token[0], token[0]), part) if renamed else part

        counts: dict[str, int] = {}
        for alias, definition in _DEFINITION.findall(text):  # each comes after those that it uses
            meaning = rename(definition)
            counts[meaning] = counts.get(meaning, 0) + 1
            key = (meaning, counts[meaning])
            if key not in self._aliases:
                self._aliases[key] = self._new_alias(alias)
            if self._aliases[key] != alias:
                renamed[alias] = self._aliases[key]
        return rename(text)

    def _new_alias(self, wanted: str) -> str:
        alias = wanted
        while alias in self._taken_aliases:
            self._alias_count += 1
            alias = f"{wanted.rstrip('0123456789')}{self._alias_count}"
        self._taken_aliases.add(alias)
        return alias


def _names_itself(value: Value) -> bool:
    if value.op is not None:
        try:
            hints = None if value.op.spec.result_names is None else value.op.spec.result_names(value.op)
        except Exception:  # the hook may rely on what the verifier checks, and a failed pass leaves anything
            return False
        return hints is not None and any(hints)
    block = value.parent_block
    owner = None if block is None else block.parent_op
    return owner is not None and owner.spec.argument_names is not None
