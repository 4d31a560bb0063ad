"""From TableGen records to a `Description`. Nothing here is imported when the cache has the answer.

`evaluation` runs TableGen on a file, with the prelude. `files` goes through the records and fills the description's
tables, with an entry from `definitions` for each op, type and attribute, from `constraints` for each constraint and
enum, and from `patterns` for each rewrite pattern. `unread` names the fields that are set but that nothing honours.
"""

from brogue.ods.describing.evaluation import PRELUDE, evaluate_ods, own_sources
from brogue.ods.describing.files import describe

__all__ = ["PRELUDE", "describe", "evaluate_ods", "own_sources"]
