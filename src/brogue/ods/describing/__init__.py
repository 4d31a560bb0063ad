"""From TableGen records to a `Description`. Nothing here is imported when the cache has the answer."""

from brogue.ods.describing.evaluation import PRELUDE, evaluate_ods, own_sources
from brogue.ods.describing.files import describe

__all__ = ["PRELUDE", "describe", "evaluate_ods", "own_sources"]
