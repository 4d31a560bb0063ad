"""The TableGen evaluator: .td files in, records out. It knows nothing of IR.

`inputs` finds the files and `lexer` cuts them into tokens. `statement_parser` and `value_parser` evaluate as they read:
a value that mentions no variable is folded at once (`operators`, `folds`), and any other waits until a resolver gives
its variables their values (`core`). `expansion` keeps the statements of loops and multiclasses until they can run, and
`classes` turns a def, with what it inherits, into a record. `tolerant_parser` goes on after an error.
"""

from brogue.tablegen.core import Dag, Record
from brogue.tablegen.evaluator import evaluate, evaluate_tolerantly, survey, with_later_errors
from brogue.tablegen.inputs import Fault
from brogue.tablegen.records import Records
from brogue.tablegen.tolerant_parser import StandIns

__all__ = [
    "Dag",
    "Fault",
    "Record",
    "Records",
    "StandIns",
    "evaluate",
    "evaluate_tolerantly",
    "survey",
    "with_later_errors",
]
