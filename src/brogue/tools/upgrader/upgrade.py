"""Runs the steps of an upgrade, and checks the result. It writes nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cache

from brogue.ods.describing import PRELUDE
from brogue.support.buffers import using_buffers
from brogue.support.diagnostics import Diagnostic, Error
from brogue.tablegen import Record
from brogue.tools.upgrader import bodies, includes, members, snippets, spellings
from brogue.tools.upgrader.document import Document
from brogue.tools.upgrader.meaning import Reading, differences
from brogue.tools.upgrader.project import Project, Scope

_MISSING = "could not find include file '"
_ONLY_IN_MLIR_22 = "mlir/Interfaces/AlignmentAttrInterface.td"


class Upgrade:
    """`documents` are the files that may be written. `errors` say why others may not."""

    def __init__(self, paths: Sequence[str], include_dirs: Sequence[str], defines: Sequence[str]) -> None:
        self._project = project = Project(paths, include_dirs)
        self._defines = defines
        self._folders = [PRELUDE, *project.include_dirs]  # only the prelude knows the old spellings
        self.errors: list[Diagnostic] = []
        with using_buffers({each.path: includes.with_dialects_moved(each) for each in project.given}):
            self._before = self._read_roots()
        readable = {each for root in self._before for each in project.roots[root]}
        self.documents = [each for each in project.given if each in readable]
        self._rewrite()
        self._check()

    def _read_roots(self) -> dict[Document, Reading]:
        readings = {}
        for root in self._project.roots:
            reading = Reading(root.path, self._folders, self._defines)
            missing = [each for each in reading.errors if each.message.startswith(_MISSING)]
            own = [each for each in missing if not each.message.startswith(_MISSING + "mlir/")]
            if own or (reading.errors and not missing):
                error = (own or reading.errors)[0]
                error.note(f"'{root.path}' is left as it is" + ("; give the folder with `-I`" if own else ""))
                self.errors += error.diagnostics
            else:
                readings[root] = reading
        return readings

    def _each(self, step: Callable[[Document, Scope], None]) -> None:
        """All files are edited before any is read again, so a step sees them all as they were."""
        for document in self.documents:
            step(document, self._project.scope(document))
        for document in self.documents:
            document.commit()

    def _rewrite(self) -> None:
        project = self._project
        is_spelled = any(members.spells_string_enum(each.records) for each in self._before.values())
        withheld = ["StrEnumAttr"] if is_spelled else []
        self._each(lambda document, _: self._update_members(document))
        self._each(lambda document, scope: spellings.avoid_new_names(document, scope, self.documents))
        self._each(spellings.update_arguments)
        self._each(spellings.rename)
        self._each(spellings.update_fields)
        self._each(lambda document, _: snippets.open_pasted_receivers(document))
        self._each(lambda document, _: snippets.update_cpp(document))
        self._each(bodies.push_down_lets)
        self._each(bodies.move_bodies)
        self._each(includes.move_includes)
        self._each(lambda document, scope: includes.add_includes(document, scope, project))
        self._each(lambda document, scope: includes.supply_definitions(document, scope, project, withheld))
        self._each(includes.note_removed_names)
        self._each(lambda document, _: snippets.note_old_cpp(document))

    def _update_members(self, document: Document) -> None:
        users = self._users(document, lambda record: [record])
        members.update_accessors(document, users)
        for number, records in (self._users(document, members.predicate_traits) | users).items():
            members.rename_members(document, document.definitions[number], records)
        for number, definition in enumerate(document.definitions):
            if definition.keyword.text == "def" and number in users:
                members.complete(document, definition, users[number])
            for reading in self._before.values():
                members.note_missing_parsers(document, definition, reading.records)

    def _users(self, document: Document, parts: Callable[[Record], list[Record]]) -> dict[int, list[Record]]:
        """For each definition, by its number, the ops, types and attributes with `parts` that come from it."""
        users: dict[int, list[Record]] = {}
        numbered = list(enumerate(document.definitions))
        places = {token.start: number for number, each in numbered for token in (each.keyword, each.name)}
        classes = {each.name.text: number for number, each in numbered if each.keyword.text == "class"}
        document_at = cache(self._project.document_at)
        for root, reading in self._before.items():
            for record in reading.records if document in self._project.roots[root] else ():
                for part in parts(record) if record.is_a("Op") or record.is_a("AttrOrTypeDef") else ():
                    numbers = {number for name, number in classes.items() if part.is_a(name)}
                    position = part.position
                    if document_at(position.file) is document:
                        numbers.add(places.get(document.offset(position.line, position.column), -1))
                    for number in numbers - {-1}:
                        users.setdefault(number, []).append(record)
        return users

    def _check(self) -> None:
        project = self._project
        changed = {os.path.realpath(each.path): each.data for each in self.documents if each.data != each.original}
        has_mlir_22 = any(os.path.isfile(os.path.join(each, _ONLY_IN_MLIR_22)) for each in project.include_dirs)
        refusals: list[Error] = []
        for root, before in self._before.items():
            after = before
            with using_buffers(changed):
                if any(each.data != each.original for each in project.roots[root]):
                    after = Reading(root.path, self._folders, self._defines)
                    refusals += differences(before, after)
                self._note_errors(root, after, "this could not be checked")
                if has_mlir_22 and not after.errors:
                    self._note_errors(
                        root, Reading(root.path, project.include_dirs, self._defines), "MLIR 22 refuses this"
                    )
        if refusals:
            self.errors += [diagnostic for error in refusals for diagnostic in error.diagnostics]
            self.errors.append(Diagnostic("note", "no file is changed; were all the files that these include given?"))
            self.documents = []

    def _note_errors(self, root: Document, reading: Reading, prefix: str) -> None:
        for error in reading.errors:
            position = error.diagnostics[0].position
            document = self._project.document_at(position.file) if position else None
            if position and document and document in self.documents:
                document.note(document.offset(position.line, position.column), f"{prefix}: {error.message}")
            elif error is reading.errors[0]:
                root.note(0, f"{prefix}: {position}: {error.message}")
        for document in self._project.roots[root]:
            for definition in document.definitions if document in self.documents else ():
                for name in reading.records.inputs.new_fields & definition.fields.keys():
                    document.note(definition.fields[name].name.start, f"MLIR 22 has no field `{name}`")
