"""Includes that moved or are now needed, and definitions that a file must now make for itself."""

from __future__ import annotations

from collections.abc import Container

from brogue.support.output import encode
from brogue.tools.upgrader import changes
from brogue.tools.upgrader.document import Document
from brogue.tools.upgrader.project import Project, Scope, moved
from brogue.tools.upgrader.spellings import uses


def with_dialects_moved(document: Document) -> bytes:
    """The old file, able to find the files of MLIR's dialects where they are today."""
    data = document.original
    for name in document.includes:
        if name.content.startswith("mlir/Dialect/"):
            data = data.replace(encode(name.text), encode(f'"{moved(name.content)}"'))
    return data


def move_includes(document: Document, scope: Scope) -> None:
    present = {name.content for name in document.includes}
    for index in document.find("include"):
        name = document.at(index + 1)
        new = moved(name.content)
        is_unused = name.content in changes.SINGLE_USE_FILES and changes.SINGLE_USE_FILES[new] not in scope.names
        if is_unused or (new != name.content and new in present):
            document.remove(document.at(index).start, name.end)
            continue
        if new != name.content:
            document.replace(name, f'"{new}"')
        for folder, advice in changes.REMOVED_FILES.items():
            if name.content.startswith(folder):
                document.note(name.start, f"this file is gone: {advice}")


def _included(documents: list[Document]) -> set[str]:
    return {name.content for each in documents for name in each.includes}


def _end_of_head(document: Document) -> int:
    """The end of the line with the last include or directive before the first statement; -1 without one."""
    index = 0
    while document.at(index).text == "include":
        index += 2
    ends = [each.end for each in [*document.includes, *document.directives] if each.start < document.at(index).start]
    if not ends:
        return -1
    end = document.line_end(max(ends))
    is_shared = end > document.at(index).start or "/*" in document.text[max(ends) : end].rpartition("*/")[2]
    return max(ends) if is_shared else end


def _add_to_head(document: Document, text: str) -> None:
    end = _end_of_head(document)
    if end >= 0:
        document.insert(end, "\n" + text + "\n" * (end < document.line_end(end)))
        return
    start = document.line_start(document.at(0).start)
    while start and document.text[document.line_start(start - 1) : start].lstrip().startswith("//"):
        start = document.line_start(start - 1)  # a comment stays with its definition
    document.insert(start or document.line_start(document.at(0).start), text.lstrip("\n") + "\n\n")


def add_includes(document: Document, scope: Scope, project: Project) -> None:
    present = _included(project.closure(document))
    if not present:  # a fragment, which is only ever read through other files
        present = set.intersection(*(_included(each) for each in project.roots.values() if document in each))
    if any(name.startswith("mlir/") and not changes.CORE_PARTS.fullmatch(name) for name in present):
        present.add("mlir/IR/OpBase.td")
    names = {token.text for _, token in uses(document) if not scope.defines(token.text)}
    wanted = [home for home, given in changes.HOMES.items() if home not in present and any(map(given.fullmatch, names))]
    if wanted:
        _add_to_head(document, "\n".join(f'include "{home}"' for home in wanted))


def supply_definitions(document: Document, scope: Scope, project: Project, withheld: Container[str]) -> None:
    own = Scope(project.closure(document))
    for guard, (names, text) in changes.SUPPLIED.items():
        used = [token for _, token in uses(document) if token.text in names]
        is_users = any(map(scope.defines, names)) and not any(guard in each.text for each in scope.documents)
        if not used or is_users or names[0] in withheld or any(map(own.defines, names)):
            continue
        guard = f"MLIR_RETIRED_{guard}"
        _add_to_head(document, f"\n// MLIR no longer defines these.\n#ifndef {guard}\n#define {guard}\n{text}#endif")
        for token in used:
            if token.text in changes.LOST_CLASSES:
                document.note(token.start, changes.LOST_CLASSES[token.text])


def note_removed_names(document: Document, scope: Scope) -> None:
    for _, token in uses(document):
        if token.text in changes.REMOVED and not scope.defines(token.text):
            document.note(token.start, f"`{token.text}` is gone: {changes.REMOVED[token.text]}")
