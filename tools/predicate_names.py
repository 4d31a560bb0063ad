"""Count the predicates of a project's dialects in which every C++ name is known, and list the commonest unknown names.

Usage: python tools/predicate_names.py ROOT
"""

import sys
from collections import Counter

from brogue.ir.context import Context
from brogue.ods.library import Library
from brogue.ods.projects import Projects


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
                total += 1
                unknown.update(predicate.code.unknown_names[:1])
    for name, count in unknown.most_common(20):
        print(f"{count:6} {name}")
    known = total - unknown.total()
    count = len(projects.dialect_names)
    print(f"{count} dialects, {measured} definitions: {known} of {total} predicates are known ({known / total:.2%})")


if __name__ == "__main__":
    main(sys.argv[1])
