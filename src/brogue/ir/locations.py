"""Where an op came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, cast, final

from mypy_extensions import mypyc_attr

from brogue.ir.term import Attribute, Term
from brogue.support.diagnostics import Position
from brogue.support.interning import intern

_unknowns: Final[list[UnknownLoc]] = []
_files: Final[dict[tuple[str, int, int, int, int], FileLoc]] = {}
_debug_only: Final[dict[Location, DebugLoc]] = {}
_names: Final[dict[tuple[str, Location], NameLoc]] = {}
_call_sites: Final[dict[tuple[Location, Location], CallSiteLoc]] = {}
_fusions: Final[dict[tuple[tuple[Location, ...], Attribute | None], FusedLoc]] = {}


@mypyc_attr(allow_interpreted_subclasses=True)
class Location(Attribute):
    """An attribute that stands in `loc(...)`."""

    def position(self) -> Position | None:
        """The place at which to show a message: the first file location inside this one."""
        pending: list[Term] = [self]
        seen: set[Term] = set()
        while pending:
            term = pending.pop()
            if isinstance(term, FileLoc):
                return Position(term.file, term.line, term.column)
            if isinstance(term, Location) and term not in seen:
                seen.add(term)
                pending.extend(reversed(term.children()))
        return None


@final
class UnknownLoc(Location):
    """`unknown`."""

    def __new__(cls) -> UnknownLoc:
        if not _unknowns:
            _unknowns.append(object.__new__(cls))
        return _unknowns[0]


UNKNOWN_LOCATION: Final = UnknownLoc()


@final
class FileLoc(Location):
    """`"file":1`, `"file":1:2`, `"file":1:2 to :9` or `"file":1:2 to 3:4`.

    The column is 0 if none is given, and the end is the start. MLIR tells the four forms apart
    even where they name one place; `form` is how many numbers were given.
    """

    __match_args__: Final = ("file", "line", "column", "end_line", "end_column")
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    form: int

    def __new__(cls, file: str, line: int, column: int = -1, end_line: int = -1, end_column: int = -1) -> FileLoc:
        key = (file, line, column, end_line, end_column)
        known = _files.get(key)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.file = file
        self.line = line
        self.column = max(column, 0)
        self.end_line = line if end_line < 0 else end_line
        self.end_column = self.column if end_column < 0 else end_column
        if end_line >= 0:
            self.form = 4
        elif end_column >= 0:
            self.form = 3
        else:
            self.form = 2 if column >= 0 else 1
        return intern(_files, key, self)

    def __reduce__(self) -> tuple[object, ...]:
        column = self.column if self.form > 1 else -1
        end = (self.end_line if self.form > 3 else -1, self.end_column if self.form > 2 else -1)
        return FileLoc, (self.file, self.line, column, *end)


@final
class DebugLoc(Location):
    """The location of something, such as a port, that a project's parser may keep in an attribute.

    Like an op's location it is debug information: printers write `place` if they are asked for that, or else `unknown`.
    """

    place: Location

    def __new__(cls, place: Location) -> DebugLoc:
        known = _debug_only.get(place)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.place = place
        return intern(_debug_only, place, self)

    def children(self) -> tuple[Term, ...]:
        return (self.place,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return DebugLoc(cast(Location, children[0]))

    def __reduce__(self) -> tuple[object, ...]:
        return DebugLoc, (self.place,)


@final
class NameLoc(Location):
    """`"name"` or `"name"(child)`."""

    __match_args__: Final = ("name", "child")
    name: str
    child: Location

    def __new__(cls, name: str, child: Location = UNKNOWN_LOCATION) -> NameLoc:
        key = (name, child)
        known = _names.get(key)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.name = name
        self.child = child
        return intern(_names, key, self)

    def children(self) -> tuple[Term, ...]:
        return (self.child,)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return NameLoc(self.name, cast(Location, children[0]))


@final
class CallSiteLoc(Location):
    """`callsite(callee at caller)`."""

    __match_args__: Final = ("callee", "caller")
    callee: Location
    caller: Location

    def __new__(cls, callee: Location, caller: Location) -> CallSiteLoc:
        key = (callee, caller)
        known = _call_sites.get(key)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.callee = callee
        self.caller = caller
        return intern(_call_sites, key, self)

    def children(self) -> tuple[Term, ...]:
        return (self.callee, self.caller)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        return CallSiteLoc(cast(Location, children[0]), cast(Location, children[1]))


@final
class FusedLoc(Location):
    """`fused<metadata>[first, second]`, exactly as given; `fuse` simplifies."""

    __match_args__: Final = ("locations", "metadata")
    locations: tuple[Location, ...]
    metadata: Attribute | None

    def __new__(cls, locations: Sequence[Location], metadata: Attribute | None = None) -> FusedLoc:
        key = (tuple(locations), metadata)
        known = _fusions.get(key)
        if known is not None:
            return known
        self = object.__new__(cls)
        self.locations = key[0]
        self.metadata = metadata
        return intern(_fusions, key, self)

    def children(self) -> tuple[Term, ...]:
        return self.locations if self.metadata is None else (*self.locations, self.metadata)

    def with_children(self, children: tuple[Term, ...]) -> Term:
        locations = [cast(Location, child) for child in children[: len(self.locations)]]
        return FusedLoc(locations, None if self.metadata is None else cast(Attribute, children[-1]))


def fuse(locations: Sequence[Location], metadata: Attribute | None = None) -> Location:
    """One location for all of `locations`, without repeats, unknowns or needless nesting."""
    distinct: dict[Location, None] = {}
    for location in locations:
        if isinstance(location, FusedLoc) and location.metadata is metadata:
            for inner in location.locations:
                distinct[inner] = None
        elif location is not UNKNOWN_LOCATION:
            distinct[location] = None
    kept = list(distinct)
    if not kept:
        kept.append(UNKNOWN_LOCATION)
    return kept[0] if len(kept) == 1 and metadata is None else FusedLoc(kept, metadata)
