"""The interfaces that C++ gives a class from outside, with `Class::attachInterface<Model>(context)`.

The index says which files attach something to a class. Those that can see a model of the interface are read, and the
names in each such call are looked up where the call stands. A call whose class is a template's parameter leaves the
answer in doubt for every class that its file names, and so does a promise of the interface.
"""

from __future__ import annotations

import re

from brogue.cpp.errors import Unknown
from brogue.cpp.lookup import bare, named
from brogue.cpp.program import Program
from brogue.cpp.reading import Node
from brogue.cpp.reading.index import ATTACHES, read_text
from brogue.cpp.reading.sources import SourceFile
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.scopes import Class, Scope

_CALL = re.compile(r"([\w:]+)::\s*(template\s+)?attachInterface\s*<([^;()]*)>\s*\(")
_PROMISE = re.compile(r"declarePromisedInterfaces?\s*<([^;()]*)>")


def _last_word(cls: Class) -> str:
    return cls.name.rpartition("::")[2]


def _is_model(scope: Scope, node: Node, interface: Class) -> Class | None:
    model = scope.type(node)
    try:
        found = model.option("model_of") if isinstance(model, Class) else None
    except Unknown as unknown:
        if _last_word(interface) in unknown.name:
            raise
        return None  # it derives from an interface that brogue lacks, and so not from this one
    return model if isinstance(model, Class) and found is not None and found[0] == interface.name else None


def _attached_in(program: Program, file: SourceFile, cls: Class, interface: Class) -> Class | None:
    word, name, doubt = _last_word(cls), _last_word(interface), ""
    for body, namespace in file.bodies_with("attachInterface"):
        scope = program.scope_in(file, namespace)
        for owner, is_dependent, listed in _CALL.findall(body):
            if is_dependent:
                doubt = f"a template may attach '{interface.name}' to '{word}'"
            elif bare(read_type(owner)[-1]) == word and named(scope, read_type(owner)[1:]) is cls:
                for node in read_type(f"T<{listed}>")[1][1]:
                    if (model := _is_model(scope, node, interface)) is not None:
                        return model
    if doubt:
        raise Unknown(f"isa<{name}>", doubt)
    return None


def _is_promised(program: Program, word: str, name: str) -> bool:
    for file in program.sources.find(f"{ATTACHES}{word}?"):
        for listed in _PROMISE.findall(read_text(file.path)):
            words = re.findall(r"\w+\b(?!::)", listed)
            if words[0] == name and word in words:
                return True
    return False


def external_model(program: Program, cls: Class, interface: Class) -> Class | None:
    """The model that some file attaches to a class. Raises `Unknown` if one may."""
    sources, word, name = program.sources, _last_word(cls), _last_word(interface)
    key, doubt = f"{name}::ExternalModel", None
    if sources.find(key):
        mention = re.compile(rf"\b{word}\b")
        helpers = [each for each in sources.find(ATTACHES) if mention.search(read_text(each.path))]
        for file in dict.fromkeys([*sources.find(ATTACHES + word), *helpers]):
            if sources.find_visible(key, (file,)):
                try:
                    if (model := _attached_in(program, file, cls, interface)) is not None:
                        return model
                except Unknown as unknown:
                    doubt = doubt or unknown
    if doubt is not None:
        raise doubt
    if _is_promised(program, word, name):
        raise Unknown(f"isa<{name}>", f"an extension that is not at hand may attach '{interface.name}' to '{word}'")
    return None
