"""Dialects from TableGen. `brogue.load` is the way in; this package gives what a hooks file or a report needs.

    .td --reading--> Description --+
                                   +--> Catalog --Environment--> LoadedDialect --ops, terms--> classes
    .py -------------> Hooks ------+

`reading` gets a file's `Description`, which is plain data, from the `cache` or else through `describing` and TableGen.
A context's `Library` puts its descriptions and hooks together in a `Catalog`. A `LoadedDialect` makes each class on
first use, and sees the catalog only through an `Environment`, which records what was asked. From those records the
library tells, after each load, which dialects to leave alone, which to revise in place (`revising`), and which to
replace.

`brogue.cpp` interprets the C++: `headers` is MLIR's library, `binding` has the classes that mlir-tblgen would generate,
`scope` runs predicates, and `running` calls parsers, printers and verifiers. `hooks` stands in for the
rest of the C++, `unknowns` assumes the worst where nothing does, and `coverage` says what is still unchecked.
`patterns` turns `Pat` records into rules, and `generators` writes reports, docs and stubs.
"""

from brogue.ods.classes import classes_of
from brogue.ods.coverage import Gap, gaps_of
from brogue.ods.hooks import Hooks, assembly_format, todo

__all__ = ["Gap", "Hooks", "assembly_format", "classes_of", "gaps_of", "todo"]
