"""Which files of a project may declare a name. A quick scan of the text tells, and may list too many.

The scan looks only at the lines that are not indented beyond a namespace's contents. Besides plain names, and
"Owner::name" for definitions outside their class, the index has these keys:

    /File.h    the files of that base name           #NAME        those that define the macro
    >IR        those that include `IR/*.cpp.inc`     (directives) the headers that have `using namespace`

The cache has two entries for a project: the index, and the scan of each file, which is needed only after an edit.
"""

from __future__ import annotations

import json
import os
import re
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from collections.abc import Sequence
from zlib import crc32

from brogue.cpp.reading import CONSTRUCTOR, CONVERSION, DESTRUCTOR
from brogue.cpp.reading.store import reader_version, stamp_of
from brogue.support import cache
from brogue.support.output import encode

HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inc", ".def")
_SHARDS = 4096
_OWNER = r"(?:\s*+::\s*+(?:>[^<>()]*+<)?(\w++))?"  # `Owner<T>::`, backwards

Scan = tuple[list[str], list[str], list[str]]  # a file's keys, its includes, and the namespaces that it mentions


def read_text(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""


def _outer_lines(text: str) -> str:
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
    text = "\n" + read_text(path)
    directives = re.findall(r"\n[ \t]*+#[ \t]*(include|define)[ \t]*[\"<]?([\w./+-]+)([^\n]?)", text)
    includes = [name for word, name, _ in directives if word == "include"]
    keys = {f"#{name}" for word, name, rest in directives if word == "define" and (rest or name.startswith("GET_"))}
    keys |= {">" + os.path.basename(os.path.dirname(name)) for name in includes if name.endswith(".cpp.inc")}
    if "namespace" in text and any(rest == "(" and f"\n{name}(" in text for _, name, rest in directives):
        from brogue.cpp.reading.macros import Preprocessor  # slow to import, and rarely needed

        text = Preprocessor().run(text)
    lines = re.sub(r"\n(?:class|struct) \w+;", "", _outer_lines(text))
    backwards = lines[::-1]
    for owner, name in _declared(lines, backwards):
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
    if path.endswith(HEADERS) and "\nusing namespace" in lines:
        keys.add("(directives)")
    words = {word for listed in re.findall(r"namespace ([\w:]+)", lines) for word in listed.split("::")}
    if not path.endswith(HEADERS):
        words.update(word[::-1] for word in set(re.findall(r"::(\w+)", backwards)))
    return sorted(filter(str.isascii, [*keys, "/" + os.path.basename(path)])), includes, sorted(words)


def _shard(key: str) -> int:
    return crc32(key.encode("utf-8", "surrogateescape")) % _SHARDS


class Index:
    """The index of one project. A file is known by its place in `paths`."""

    def __init__(self, root: str, paths: Sequence[str]) -> None:
        self.paths = paths
        self.stamps = [stamp_of(path) for path in paths]
        self._key = f"c++ index {root} {reader_version()}"
        state = blake2b(encode("\0".join([*paths, *self.stamps]))).hexdigest()
        lines = (cache.read(self._key) or b"").decode("ascii").split("\n")
        if lines[0] != state:
            lines = [state, *self._build()]
            cache.write(self._key, "\n".join(lines).encode("ascii"))
        self._shards, self._files = lines[1 : _SHARDS + 1], lines[_SHARDS + 1 :]

    def _build(self) -> list[str]:
        earlier = json.loads(cache.read(self._key + " scans") or b"{}")
        scans = {}
        for path, stamp in zip(self.paths, self.stamps, strict=True):
            scans[path] = earlier[path] if path in earlier and earlier[path][0] == stamp else [stamp, *scan(path)]
        cache.write(self._key + " scans", json.dumps(scans).encode("ascii"))
        numbers: dict[str, list[str]] = {}
        for number, path in enumerate(self.paths):
            text = str(number)
            for key in scans[path][1]:
                numbers.setdefault(key, []).append(text)
        shards: list[list[str]] = [[] for _ in range(_SHARDS)]
        for key, listed in numbers.items():
            shards[_shard(key)].append(f"\t{key} {','.join(listed)}")
        return ["".join(shard) + "\t" for shard in shards] + [json.dumps(scans[path][2:]) for path in self.paths]

    def find(self, key: str) -> list[int]:
        shard = self._shards[_shard(key)]
        start = shard.find(f"\t{key} ")
        if start < 0:
            return []
        return [int(each) for each in shard[start + len(key) + 2 : shard.index("\t", start + 1)].split(",")]

    def facts(self, number: int) -> tuple[list[str], list[str]]:
        """What a file includes, and the namespaces that it mentions."""
        includes, words = json.loads(self._files[number])
        return includes, words
