"""Which files of a project may declare a name. A quick scan of the text tells, and may list too many.

The scan looks only at the lines that are not indented beyond a namespace's contents. Besides plain names, and
"Owner::name" for definitions outside their class, the index has these keys:

    /File.h    the files of that base name           #NAME        those that define the macro
    >IR        those that include `IR/*.cpp.inc`     (directives) the headers that have `using namespace`
    <File.h    those that include one of that name
    +Name      those that attach an interface to it  +            those that do so in a template or a macro
    +Name?     those that promise it an interface    =name        those that define an op of that dialect

The index is a sorted array of numbers, each the hash of a key above the number of a file. So it is small, is searched
as it comes from the cache, and takes in an edit without a look at any other file.
"""

from __future__ import annotations

import marshal
import os
import re
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from brogue.cpp.reading import CONSTRUCTOR, CONVERSION, DESTRUCTOR
from brogue.cpp.reading.store import packed, reader_version
from brogue.support import cache
from brogue.support.buffers import content_of
from brogue.support.output import encode
from brogue.support.progress import progress

HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inc", ".def")
_BANNER_BYTES = 240
_FILE_BITS = 20
_FILE_MASK = (1 << _FILE_BITS) - 1
ATTACHES = "+"
NAMES_AN_OP = "="
OP_NAME = r'getOperationName\(\)\s*\{\s*return\s[\w:(\s]*"(\w+)\.([\w.]+)"'
_OWNER = r"(?:\s*+::\s*+(?:>[^<>()]*+<)?(\w++))?"  # `Owner<T>::`, backwards

Scan = tuple[list[str], list[str], list[str]]  # a file's keys, its includes, and the namespaces that it mentions


def read_text(path: str) -> str:
    try:
        text = content_of(path).decode("utf-8", "surrogateescape").removeprefix("\ufeff")
    except OSError:
        return ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_made_of_ops(path: str) -> bool:
    """Whether mlir-tblgen wrote a file from a dialect's ops. Those are huge, and their .td files say the same."""
    if not path.endswith(".inc") or "/Dialect/" not in path:
        return False
    try:
        with open(path, "rb", buffering=0) as file:
            banner = file.read(_BANNER_BYTES)
    except OSError:
        return False
    return b"TableGen'erated" in banner and (b"|* Op Declarations " in banner or b"|* Op Definitions " in banner)


def _outer_lines(text: str) -> str:
    text = re.sub(r"\n/\*[^\n*]*\*/ *", "\n", text)  # such as `/*static*/`
    indented = re.search(r"\nnamespace[^\n;]*\s*\{[^\n}]*\n+([ \t]+)\w", text)
    margin = "" if indented is None else f"[ \t]{{0,{4 * len(indented[1])}}}"
    return "".join(re.findall(rf"\n{margin}[A-Za-z_:\[](?:[^\n]*::\n)?[^\n]*", text))


def _declared(lines: str, backwards: str) -> set[tuple[str, str]]:
    """The owner and the name of what may be a function or a variable.

    A pattern is several times faster if it starts with a rare character, so this one reads the text backwards.
    """
    found = set(re.findall(rf"[(=;{{\[]\s*+(\w++~?){_OWNER}", backwards))
    pairs = {(owner[::-1], name[::-1]) for name, owner in found if name != "rotarepo"}
    for each in re.finditer(r"operator(?: ?(?:\(\)|[^\w\s(]+)(?=\s*\()|(?= ))", lines):
        owner = re.compile(_OWNER).match(backwards, len(lines) - each.start())
        pairs.add(((owner and owner[1] or "")[::-1], each[0]))
    return pairs


def scan(path: str) -> Scan:
    text = "" if _is_made_of_ops(path) else "\n" + read_text(path)
    directives = re.findall(r"\n[ \t]*+#[ \t]*(include|define)[ \t]*[\"<]?([\w./+-]+)([^\n]?)", text)
    includes = [name for word, name, _ in directives if word == "include"]
    keys = {f"#{name}" for word, name, rest in directives if word == "define" and (rest or name.startswith("GET_"))}
    keys |= {">" + os.path.basename(os.path.dirname(name)) for name in includes if name.endswith(".cpp.inc")}
    if "namespace" in text and any(rest == "(" and f"\n{name}(" in text for _, name, rest in directives):
        from brogue.cpp.reading.macros import Preprocessor  # slow to import, and rarely needed

        text = Preprocessor().run(text)
    lines = re.sub(r"\n(?:class|struct) \w+;", "", _outer_lines(text))
    backwards = lines[::-1]
    aliases = dict(re.findall(r"namespace (\w+) = (?:\w*::)*(\w+);", lines))
    for owner, name in _declared(lines, backwards):
        owner = aliases.get(owner, owner)
        name = {owner: CONSTRUCTOR, f"~{owner}": DESTRUCTOR, "operator": CONVERSION}.get(name, name.replace(" ", ""))
        keys.update([name, f"{owner}::{name}"] if owner else [name])
    for word in ("class", "struct", "enum"):
        for owner, name in re.findall(rf"{word}(?: class| struct| [A-Z_]+)? (?:(\w++)::)*(\w+)", lines):
            keys.add(f"{owner}::{name}" if owner else name)
    for owner, name in re.findall(r"\b(?:(\w++)::)?(\w++)<[^<>()]*>\(", lines) if "template <>" in lines else ():
        keys.add(f"{owner}::{name}" if owner else name)
    keys.update(f"{word}::" for call in re.findall(r"\n[A-Z_0-9]+\((.*)", lines) for word in re.findall(r"\w+", call))
    for cases in re.findall(r"\nenum (?!class)[^{;]*\{([^}]*)", text):
        keys.update(re.findall(r"\w+", cases))
    if "Model<" in text:
        keys.update(f"{name}::ExternalModel" for name in re.findall(r"\b(\w++)::\s*(?:External|Fallback)Model<", text))
    if not path.endswith(".inc"):
        keys.update(NAMES_AN_OP + dialect for dialect, _ in re.findall(OP_NAME, text))
    keys |= {"<" + name.rpartition("/")[2] for name in includes}
    if "attachInterface" in text:
        for owner, is_dependent, rest in re.findall(r"\b(\w++)::\s*(template\s+)?attachInterface(.*)", text):
            keys.add(ATTACHES if is_dependent or rest.endswith("\\") or owner.isupper() else ATTACHES + owner)
    for listed in re.findall(r"declarePromisedInterfaces?\s*<([^;()]*)>", text):
        keys.update(f"{ATTACHES}{word}?" for word in re.findall(r"\w+", listed))
    if path.endswith(HEADERS) and "\nusing namespace" in lines:
        keys.add("(directives)")
    words = {word for listed in re.findall(r"namespace ([\w:]+)", lines) for word in listed.split("::")}
    words.update(aliases.values())
    if not path.endswith(HEADERS):
        words.update(word[::-1] for word in set(re.findall(r"::(\w+)", backwards)))
    return [*keys, "/" + os.path.basename(path)], includes, sorted(words)


def hashed(key: str) -> int:
    return int.from_bytes(blake2b(encode(key), digest_size=8).digest()) & ~_FILE_MASK


class _Tables:
    """`listing` has the stamps and the paths that they were made from."""

    def __init__(self, listing: tuple[bytes, bytes], entries: bytes, facts: list[bytes]) -> None:
        self.listing = listing
        self.entries = memoryview(entries).cast("Q")
        self.facts = facts


def _load(key: str) -> _Tables:
    saved = cache.read(key)
    return _Tables((b"", b""), b"", []) if saved is None else _Tables(*marshal.loads(saved))


class Index:
    """The index of one project. A file is known by its place in `paths`. `state` changes when any of them does."""

    def __init__(self, root: str, paths: Sequence[str]) -> None:
        self.paths = paths
        self.stamps = cache.stamps(paths)
        self._root = root
        self._listing = array("q", self.stamps).tobytes(), encode("\0".join(paths))
        self.state = blake2b(b"".join(self._listing)).digest()

    @cached_property
    def _tables(self) -> _Tables:
        key = f"c++ index {self._root} {reader_version()}"
        tables = _load(key)
        if tables.listing != self._listing:
            with progress(f"looking through the C++ in '{os.path.basename(self._root)}'"), cache.taking_turns(key):
                tables = _load(key)
                if tables.listing != self._listing:
                    cache.write(key, saved := self._updated(tables))
                    tables = _Tables(*marshal.loads(saved))
        return tables

    def _updated(self, earlier: _Tables) -> bytes:
        """Scan the files that are new or have changed, and renumber the others."""
        stamps, paths = earlier.listing
        known = {file: number for number, file in enumerate(zip(paths.split(b"\0"), array("q", stamps), strict=False))}
        shifts: dict[int, int] = {}
        entries: list[int] = []
        facts = []
        for number, (path, stamp) in enumerate(zip(self.paths, self.stamps, strict=True)):
            if (old := known.get((encode(path), stamp))) is not None:
                shifts[old] = number - old
                facts.append(earlier.facts[old])
            else:
                keys, includes, words = scan(path)
                entries += [hashed(key) | number for key in keys]
                facts.append(packed((includes, words)))
        entries += [each + shifts[old] for each in earlier.entries if (old := each & _FILE_MASK) in shifts]
        return packed((self._listing, array("Q", sorted(entries)).tobytes(), facts))

    def find(self, hash: int) -> list[int]:
        """The files that have a key, which is given as `hashed` gives it."""
        entries = self._tables.entries
        at, found = bisect_left(entries, hash), []
        while at < len(entries) and entries[at] - hash <= _FILE_MASK:
            found.append(entries[at] - hash)
            at += 1
        return found

    def facts(self, number: int) -> tuple[list[str], list[str]]:
        """What a file includes, and the namespaces that it mentions."""
        includes, words = marshal.loads(self._tables.facts[number])
        return includes, words
