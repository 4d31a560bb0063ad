"""The TableGen evaluator: .td files in, records out. It knows nothing of IR."""

from brogue.tablegen.evaluator import evaluate
from brogue.tablegen.records import Dag, Record, Records

__all__ = ["Dag", "Record", "Records", "evaluate"]
