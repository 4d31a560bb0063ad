"""Which .td files make each dialect, and how to evaluate them.

A dialect's home is the file with its `Dialect` record; of several homes for one name, a real one beats a sample, and
then the earliest checkout wins. The dialect's files are those that define something from that record, or from a class
that uses it, and the enums and interfaces beside its home. Some are fragments, which make sense only where another file
includes them, so only the outermost files are evaluated. Those of one checkout are evaluated together, unless they
define the same names, since most of the work lies in the includes that they share.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence

from brogue.ods.projects.includes import IncludeGraph
from brogue.ods.projects.outlines import Outline
from brogue.ods.projects.plans import Batch, Plan
from brogue.ods.projects.trees import Tree

_CONSTRAINTS = ("DialectType", "DialectAttr")  # they name a dialect, but add nothing to it


def discover(trees: Sequence[Tree], outlines: dict[str, Outline]) -> tuple[dict[str, Plan], list[str]]:
    """The plan of each dialect, and all include folders."""
    graph = IncludeGraph(trees, outlines)
    users: dict[str, list[str]] = defaultdict(list)
    homes = sorted(path for path, each in outlines.items() if each["dialects"] and not each["is_test"])
    for path in sorted(outlines):
        for home in graph.closure(path).intersection(homes):
            users[home].append(path)
    plans: dict[str, Plan] = {}
    for home in sorted(homes, key=lambda path: (path in graph.samples, graph.checkout[path], -len(users[path]))):
        is_sample = home in graph.samples
        usable = [path for path in users[home] if not outlines[path]["is_test"]]
        usable = [path for path in usable if path not in graph.samples or is_sample or graph.checkout[path] == 0]
        for record, name, namespace in outlines[home]["dialects"]:
            if name not in plans and name != "builtin":
                plans[name] = {
                    "namespace": namespace,
                    "is_sample": is_sample,
                    "is_foreign": graph.checkout[home] != 0,
                    "is_llvms": "/mlir/Dialect/" in home,
                    "batches": _batches(graph, _outermost(graph, home, record, usable)),
                }
    return plans, graph.all_folders()


def by_namespace(outlines: dict[str, Outline]) -> dict[str, list[str]]:
    """The names of the dialects that have each C++ namespace."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for outline in outlines.values():
        for _, name, namespace in outline["dialects"]:
            found[namespace][name] = None
    return {namespace: list(names) for namespace, names in found.items() if namespace}


def _files_about(graph: IncludeGraph, record: str, paths: set[str]) -> set[str]:
    classes: set[str] = set()
    files: set[str] = set()
    count = -1
    while count != len(classes) + len(files):
        count = len(classes) + len(files)
        for path in paths:
            for keyword, name, bases, arguments in graph.outlines[path]["statements"]:
                if not classes.isdisjoint(bases) or (record in arguments and bases[0] not in _CONSTRAINTS):
                    files.add(path)
                    classes.update([name] if keyword.endswith("class") else [])
                elif keyword == "multiclass" and path in files:
                    classes.add(name)
    return files


def _companions(graph: IncludeGraph, home: str) -> list[str]:
    """The files of enums and interfaces beside a home. C++ may use them, though none of the dialect's files does."""
    folder = os.path.dirname(home)
    beside = [path for path in graph.outlines if path.startswith(folder) and os.path.dirname(path) == folder]
    if sum(len(graph.outlines[path]["dialects"]) for path in beside) > 1:
        return []

    def is_companion(outline: Outline) -> bool:
        bases = {base for keyword, _, bases, _ in outline["statements"] if keyword == "def" for base in bases}
        return not outline["is_test"] and any("Enum" in base or base.endswith("Interface") for base in bases)

    return sorted(path for path in beside if is_companion(graph.outlines[path]))


def _outermost(graph: IncludeGraph, home: str, record: str, users: list[str]) -> list[str]:
    """The files to evaluate. `users` are those that include the home, and the home itself."""
    closure = graph.closure
    files = {home} | _files_about(graph, record, set().union(*map(closure, users)))

    def smallest_includer(path: str) -> str:
        return min((user for user in users if path in closure(user)), key=lambda user: len(closure(user)))

    able = {path if path in users else smallest_includer(path) for path in files}
    # Files may lean on each other's includes; a file that includes several of them then gives their order.
    for user in users:
        is_near = os.path.dirname(user) == os.path.dirname(home) and not graph.outlines[user]["dialects"]
        if (is_near or not graph.outlines[user]["statements"]) and len(graph.included(user) & files) > 1:
            able.add(user)

    def preference(path: str) -> tuple[bool, int, bool, int, str]:
        is_about_more = path not in files and bool(graph.outlines[path]["statements"])
        is_stray = path in graph.samples and home not in graph.samples
        return is_stray, -len(closure(path) & files), is_about_more, -len(closure(path)), path

    chosen: list[str] = []
    covered: set[str] = set()
    for path in sorted(able, key=preference):
        if not closure(path) & files <= covered:
            chosen.append(path)
            covered |= closure(path)
    return chosen + [path for path in _companions(graph, home) if path not in covered]


def _batches(graph: IncludeGraph, paths: list[str]) -> list[Batch]:
    """The strongest comes first."""

    def origin(path: str) -> tuple[bool, int]:
        return path in graph.samples, graph.checkout[path]

    groups: list[tuple[list[str], dict[tuple[bool, str], str]]] = []  # files, and where each name is defined
    for path in sorted(paths, key=origin):
        defined = {
            (keyword == "def", name): file
            for file in sorted(graph.closure(path))
            for keyword, name, bases, _ in graph.outlines[file]["statements"]
            if name and (bases or keyword == "def")
        }
        for members, known in groups:
            if origin(members[0]) == origin(path) and all(
                known.get(name, file) == file for name, file in defined.items()
            ):
                members.append(path)
                known.update(defined)
                break
        else:
            groups.append(([path], defined))
    return [_batch(graph, members) for members, _ in groups]


def _batch(graph: IncludeGraph, paths: list[str]) -> Batch:
    macros = {macro for path in paths for file in graph.closure(path) for macro in graph.outlines[file]["test_macros"]}
    return {"paths": paths, "searches": _searches(graph, paths), "defines": sorted(macros)}


def _searches(graph: IncludeGraph, paths: list[str]) -> list[list[str]]:
    """Lists of include folders: with all copies of MLIR, then without the first, and so on down to the prelude."""
    copies = [each for each in graph.copies_of_mlir if each != graph.checkout[paths[0]]]
    searches = [graph.folders(paths, copies[:count]) for count in range(len(copies) + 1)]
    return [each for number, each in enumerate(searches) if each not in searches[:number]]
