"""Dialects from TableGen. `brogue.load` is the way in; this package gives what a hooks file or a report needs.

    .td --describing--> Description <--> cache
                            |
                         Library --ops, terms--> the classes that `declare` makes

`cpp` interprets the C++ in predicates, `hooks` stands in for the rest, and `coverage` says what is still unchecked.
"""

from brogue.ods.classes import classes_of
from brogue.ods.coverage import Gap, gaps_of
from brogue.ods.hooks import Hooks, todo

__all__ = ["Gap", "Hooks", "classes_of", "gaps_of", "todo"]
