"""How many uses of C++ names in the predicates of LLVM's dialects brogue knows.

    python tools/predicate_names.py /usr/lib/llvm-22/include

A use is one mention of a function, method, class or constant, in a predicate as it is expanded for one op, type or
attribute. Variables, such as `$_self` or a field, are not counted; what cannot be parsed counts as one unknown use.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from brogue.ir.context import Context
from brogue.ods.coverage import Predicate
from brogue.ods.cpp.parser import parse_expression
from brogue.ods.library import Library
from brogue.ods.projects import Projects


def mentions(node: Any, variables: set[str]) -> Iterator[str]:
    match node:
        case ("constant", _):
            pass
        case ("unknown", text):
            yield text
        case ("name", path, classes):
            if not path.startswith("$") and path not in variables:
                yield from [path, *classes]
        case ("lambda", parameters, block):
            yield from mentions(block, variables | {*parameters})
        case ("set", name, value):
            variables.add(name)
            yield from mentions(value, variables)
        case [*parts]:
            for part in parts:
                yield from mentions(part, variables)


def last_part(name: str) -> str:
    return name.rpartition("::")[2]


def unknown_uses(predicate: Predicate, uses: list[str]) -> list[str]:
    """A name that is unknown in the body of a method that the predicate calls counts once."""
    found = []
    for name in predicate.code.unknown_names:
        key = last_part(name[4:-1] if name.startswith("isa<") else name.partition("<")[0])
        found += [name] * max(1, sum(last_part(use) == key for use in uses))
    return found


def main(root: str) -> None:
    projects = Projects.of(Context())
    projects.add(root)
    total, unknown, measured = 0, Counter[str](), 0
    for name in projects.dialect_names:
        context = Context()
        library = Library.of(context)
        Projects.of(context).add(root)
        Projects.of(context).load(name)
        dialect = library.dialect(name) or sys.exit(f"cannot load '{name}'")
        context.add(dialect)
        keys = library.catalog.definitions(name)
        measured += len(keys)
        for kind, key in sorted(keys):
            for _, predicate, _ in dialect.make(kind, key).COVERAGE.predicates:
                uses = list(mentions(parse_expression(predicate.text), {"this"}))
                total += len(uses)
                unknown.update(unknown_uses(predicate, uses))
    for name, count in unknown.most_common(20):
        print(f"{count:6} {name}")
    known = total - unknown.total()
    count = len(projects.dialect_names)
    print(f"{count} dialects, {measured} definitions: {known} of {total} uses are known ({known / total:.2%})")


if __name__ == "__main__":
    main(sys.argv[1])
