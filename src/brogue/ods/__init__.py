"""Dialects from TableGen. `brogue.load` is the way in; this package gives what a hooks file or a report needs.

    .td --describing--> Description <--> cache
                            |
                         Library --ops, terms--> the classes that `declare` makes

`cpp` interprets the C++ in predicates, `hooks` stands in for the rest, and `coverage` says what is still unchecked.
"""

from brogue.ods.coverage import Gap, gaps_of
from brogue.ods.hooks import Hooks

__all__ = ["Gap", "Hooks", "gaps_of"]
