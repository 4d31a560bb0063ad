"""Ops that have no .td record: a class derives from `mlir::Op`, and gives its name in `getOperationName`.

Such an op is described as having any operands, results, regions and successors, which its traits then count.
"""

from __future__ import annotations

import re
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.lookup import named
from brogue.cpp.program import Program
from brogue.cpp.reading.index import NAMES_AN_OP, OP_NAME, read_text
from brogue.cpp.reading.sources import SourceFile, Sources
from brogue.cpp.scopes import Class
from brogue.ir.spec import VARIADIC
from brogue.ods.description import OpEntry, TraitEntry

_CLASS = re.compile(r"\b(?:class|struct)\s+(\w+)\s*(?:final\s*)?:[^{;]*\bOp\s*<")
_HOOKS = {"parse": "parse", "verify": "verify", "verifyRegions": "verify_regions"}


def written_ops(sources: Sources, dialect: str) -> dict[str, tuple[SourceFile, str]]:
    """By the name of each op, the file that defines its class, and the name of that."""
    found = {}
    for file in sources.find(NAMES_AN_OP + dialect):
        pieces = _CLASS.split(read_text(file.path))
        for word, text in zip(pieces[1::2], pieces[2::2], strict=True):
            name = re.search(OP_NAME, text)
            if name is not None and name[1] == dialect:
                found[f"{name[1]}.{name[2]}"] = file, word
    return found


def class_of_written_op(program: Program, name: str, file: SourceFile, word: str) -> Class:
    declaration = next((each for each in file.declarations(word) if each["kind"] == "class"), None)
    if declaration is None:
        raise Unknown(word, f"the class of '{name}' cannot be read")
    cls: Class = named(program.scope_in(file, declaration["namespace"]), [word])
    return cls


def _trait(template: Any) -> TraitEntry:
    path = template.name.removesuffix("::Trait")
    namespace, _, name = path.rpartition("::")
    if path != template.name:
        return {"kind": "interface", "name": name, "namespace": namespace, "methods": [""]}
    arguments = template.options.get("arguments", ())
    parameters = [str(each.value) if hasattr(each, "value") else f"::{each.name}" for each in arguments]
    return {"kind": "native", "name": name, "namespace": namespace, "parameters": parameters}


def entry_of_written_op(name: str, cls: Class, path: str) -> OpEntry:
    base = cls.option("is_op_base")
    if base is None:
        raise Unknown(cls.name, f"'{cls.name}' does not derive from 'mlir::Op'")
    entry: OpEntry = {
        "name": name,
        "dialect": name.partition(".")[0],
        "cpp": cls.name,
        "place": [path, cls.home.line, 1],
        "traits": [_trait(each) for each in base[1].arguments[1:]],
        "in_cpp": [hook for method, hook in _HOOKS.items() if cls.own(method)],
        "fields": [
            {"kind": kind, "name": f"all_{kind}", "is_unnamed": True, "arity": VARIADIC, "constraint": {}}
            for kind in ("operands", "results", "regions", "successors")
        ],
    }
    cls.options |= {"ir_name": name, "kind": "op", "entry": entry}
    return entry
