"""Moves the bodies in `parser`, `printer` and `verifier` into `extraClassDefinition`, and sets the flags for them.

The old fields are overridden one by one, but `extraClassDefinition` is one field. So where classes are involved, each
method has a field of its own, such as `verifierDefinition`, and `extraClassDefinition` joins those whose flag is set.
"""

from __future__ import annotations

import re

from brogue.tools.upgrader.document import Assignment, Definition, Document
from brogue.tools.upgrader.project import Scope

FLAGS = {"parser": "hasCustomAssemblyFormat", "printer": "hasCustomAssemblyFormat", "verifier": "hasVerifier"}
_TERM_PRINTER = "void $cppClass::print(::mlir::AsmPrinter &printer) const"
SIGNATURES = {
    "op": {
        "parser": "::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser, ::mlir::OperationState &result)",
        "printer": "void $cppClass::print(::mlir::OpAsmPrinter &p)",
        "verifier": "::llvm::LogicalResult $cppClass::verify()",
    },
    "type": {"parser": "::mlir::Type $cppClass::parse(::mlir::AsmParser &parser)", "printer": _TERM_PRINTER},
    "attribute": {
        "parser": "::mlir::Attribute $cppClass::parse(::mlir::AsmParser &parser, ::mlir::Type type)",
        "printer": _TERM_PRINTER,
    },
}
_BASES = {"op": ("Op",), "type": ("TypeDef",), "attribute": ("AttrDef", "EnumAttr", "ArrayOfAttr")}
_PLACEHOLDERS = {"$_parser": "parser", "$_printer": "printer", "$_ctxt": "parser.getContext()", "$_type": "type"}
_EXTRA = "extraClassDefinition"


def without_placeholders(body: str) -> str:
    """Only the old fields of types and attributes had them."""
    return re.sub(r"\$_\w+", lambda found: _PLACEHOLDERS.get(found[0], found[0]), body)


def _is_set(assignment: Assignment | None) -> bool:
    if assignment is None or not assignment.value:
        return False
    first = assignment.value[0]
    is_blank = first.is_literal and not first.content.strip()
    return len(assignment.value) > 1 or not (is_blank or first.text in ("?", "0", "false"))


def _kind(definition: Definition, scope: Scope) -> str:
    return next((kind for kind, bases in _BASES.items() if scope.derives(definition, *bases)), "")


def push_down_lets(document: Document, scope: Scope) -> None:
    """Move the old fields of a `let ... in` into the definitions that it covers."""
    in_bodies = {each.first.start for definition in document.definitions for each in definition.fields.values()}
    added: dict[int, dict[str, str]] = {}
    for index in document.find("let"):
        if document.at(index).start in in_bodies:
            continue
        end = document.until(index, "in")
        last = document.until(end + 1, "{", ";")
        span = range(document.at(end).end, document.at(document.skip(last) - 1).end)
        covered = [each for each in document.definitions if each.keyword.start in span and _kind(each, scope)]
        items, start = [], index + 1
        while start < end:
            items.append(document.tokens[start : document.until(start, ",", "in")])
            start += len(items[-1]) + 1
        old = [item for item in items if item and item[0].text in FLAGS]
        if old and not covered:
            document.note(old[0][0].start, f"`{old[0][0].text}` is gone: move the body into `{_EXTRA}`")
        if not old or not covered:
            continue
        for each in covered:
            added.setdefault(each.keyword.start, {}).update({item[0].text: document.spelling(item) for item in old})
        kept = ", ".join(document.spelling(item) for item in items if item not in old)
        if kept:
            document.edit(document.at(index + 1).start, document.at(end - 1).end, kept)
        elif document.at(end + 1).text == "{":
            document.remove(document.at(index).start, document.at(end + 1).end)
            closer = document.at(document.skip(end + 1) - 1)
            document.remove(closer.start, closer.end)
        else:
            document.remove(document.at(index).start, document.at(end).end)
    for each in document.definitions:
        lets = [f"let {text};" for name, text in added.get(each.keyword.start, {}).items() if name not in each.fields]
        if lets:
            document.extend(each, lets)


def move_bodies(document: Document, scope: Scope) -> None:
    for definition in document.definitions:
        if kind := _kind(definition, scope):
            _Mover(document, scope, definition, kind).run()
        elif body := definition.fields.get("verifier"):
            document.note(body.first.start, "if this is an op's verifier, set `hasVerifier` and define `verify()`")


class _Mover:
    def __init__(self, document: Document, scope: Scope, definition: Definition, kind: str) -> None:
        self.document, self.scope, self.definition, self.kind = document, scope, definition, kind
        fields = definition.fields
        self.old = {
            name: fields[name] for name in SIGNATURES[kind] if name in fields and fields[name].first.text == "let"
        }
        self.bodies = {name: each for name, each in self.old.items() if _is_set(each)}
        self.inherited = [name for name in SIGNATURES[kind] if self._is_inherited(name)]
        self.has_format = _is_set(scope.effective(definition, "assemblyFormat"))

    def _is_inherited(self, name: str) -> bool:
        return any(
            f"{name}Definition" in each.fields or _is_set(each.fields.get(name))
            for _, each in self.scope.ancestors(self.definition)
        )

    def run(self) -> None:
        document, old = self.document, self.old
        if not old and not self.inherited:
            return
        statements: dict[str, list[str]] = {name: [] for name in old}
        for flag in dict.fromkeys(FLAGS[name] for name in SIGNATURES[self.kind]):
            self._set_flag(flag, statements)
        self._note()
        is_dead = self.has_format and self.bodies.keys() - {"verifier"}
        if self.inherited or is_dead or self.definition.keyword.text == "class":
            for name in old:
                if name in self.bodies:
                    keyword = "let" if name in self.inherited else "code"
                    statements[name].append(f"{keyword} {name}Definition = {self._methods([name])};")
                elif name in self.inherited and name != "verifier" and self._is_on(FLAGS[name], own=True):
                    statements[name].append(f'let {name}Definition = "";')
            self._define(self._joined(), statements)
        elif self.bodies:
            self._define(self._methods(list(self.bodies)), statements)
        for name, assignment in old.items():
            document.restate(assignment, statements[name])

    def _is_on(self, flag: str, *, own: bool) -> bool:
        """What a flag must be for this definition, or else what it inherits."""
        find = self.scope.effective if own else self.scope.inherited
        if flag != "hasVerifier" and _is_set(find(self.definition, "assemblyFormat")):
            return False  # a format wins over the bodies
        return any(_is_set(find(self.definition, name, flag)) for name in FLAGS if FLAGS[name] == flag)

    def _set_flag(self, flag: str, statements: dict[str, list[str]]) -> None:
        is_on, fields = self._is_on(flag, own=True), self.definition.fields
        if flag in fields or is_on == self._is_on(flag, own=False):
            return
        statement = f"let {flag} = {int(is_on)};"
        if names := [name for name in self.old if FLAGS[name] == flag]:
            statements[min(names, key=lambda name: self.old[name].first.start)].append(statement)
        elif "assemblyFormat" in fields and "parser" in self.inherited:
            self.document.extend(self.definition, [statement])

    def _joined(self) -> str:
        groups: dict[str, list[str]] = {}
        for name in SIGNATURES[self.kind]:
            if name in self.inherited or name in self.bodies:
                groups.setdefault(FLAGS[name], []).append(f"{name}Definition")
        gap = self.document.lines(f"\n{self._indent()}    # ")
        return gap.join(f'!if({flag}, {" # ".join(names)}, "")' for flag, names in groups.items())

    def _indent(self) -> str:
        return self.document.inner_indent(self.definition)

    def _define(self, value: str, statements: dict[str, list[str]]) -> None:
        """Add `value` to what `extraClassDefinition` has of the user's."""
        own = self.definition.fields.get(_EXTRA)
        new = [name for name in self.bodies if name not in self.inherited]
        if own is not None:
            if not value or _JOINT.search(self.document.spelling(own.value)):
                return
            value = f"{self.document.spelling(own.value)} # {value}" if _is_set(own) else value
            if not new:
                self.document.restate(own, [f"let {_EXTRA} = {value};"])
                return
            self.document.restate(own, [])  # it must follow the fields that it names
        elif not new:
            return
        elif inherited := self._inherited_text():
            value = f"{inherited} # {value}"
        statements[max(self.old, key=lambda name: self.old[name].first.start)].append(f"let {_EXTRA} = {value};")

    def _inherited_text(self) -> str:
        for document, ancestor in self.scope.ancestors(self.definition):
            if _EXTRA in ancestor.fields:
                text = document.spelling(ancestor.fields[_EXTRA].value)
                return _JOINT.split(text)[0].rstrip("# \t\r\n") if _is_set(ancestor.fields[_EXTRA]) else ""
        return ""

    def _methods(self, names: list[str]) -> str:
        lines, indent = self.document.lines, self._indent()
        methods = []
        for name in names:
            value = self.bodies[name].value
            text = self.document.spelling(value)
            if len(value) == 1 and value[0].is_literal and (value[0].kind == "code" or not re.search(r"\\|\}\]", text)):
                body = value[0].content
            else:
                body = f"}}] # {text} # [{{"
            if self.kind != "op":
                body = without_placeholders(body)
                context = re.search(r"\b(ctxt|context)\b(?!\s*=)", body) if name == "parser" else None
                if context and not re.search(rf"\b{context[0]}\s*=", body):
                    body = lines(f"\n{indent}    auto *{context[0]} = parser.getContext();") + body
            body = body.rstrip()
            if not body.lstrip(" \t").startswith(("\r", "\n")):
                body = lines(f"\n{indent}    ") + body.lstrip()
            methods.append(lines(f"\n{indent}  {SIGNATURES[self.kind][name]} {{") + body + lines(f"\n{indent}  }}"))
        return "[{" + "".join(methods) + lines(f"\n{indent}") + "}]"

    def _note(self) -> None:
        if self.has_format:
            return
        if "printer" in self.bodies:
            what = "the op's name" if self.kind == "op" else "the mnemonic"
            message = f"since MLIR 14, {what} is printed before this printer runs: make sure that it does not print it"
            self.document.note(self.bodies["printer"].first.start, message)
        for name, other in (("parser", "printer"), ("printer", "parser")):
            if name in self.bodies and not _is_set(self.scope.effective(self.definition, other, f"{other}Definition")):
                if self.definition.keyword.text == "def":
                    message = f"MLIR 22 declares `parse` and `print` together: write the {other} too"
                    self.document.note(self.bodies[name].first.start, message)


_JOINT = re.compile(r"!if\(has\w+, (?:parser|printer|verifier)Definition")
