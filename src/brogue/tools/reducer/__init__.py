"""Makes a module as small as it can be while a test still finds it interesting.

Each of the `steps` lists the places where it could simplify the IR. `search` applies a step to many places at once in a
copy, and halves their number each time that nothing is gained. A copy that is smaller and verifies goes to one of the
`judges`, which runs the user's test. The steps know no dialect: they use interfaces, and the verifier catches the rest.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from brogue.ir.context import DEFAULT_CONTEXT, Context
from brogue.ir.core import Operation
from brogue.text.printing.options import PrintOptions
from brogue.tools.reducer.judges import CommandJudge, FunctionJudge
from brogue.tools.reducer.search import Search


def reduce(
    module: Operation,
    test: Callable[[Operation], object] | Sequence[str],
    context: Context | None = None,
    *,
    jobs: int | None = None,
    timeout: float | None = None,
    on_progress: Callable[[Operation], object] | None = None,
) -> Operation:
    """A small, valid copy of `module` that `test` still finds interesting. `module` is left as it is.

    `test` is a function of a module, or the words of a command, which gets a file's path after them and exits with 0.
    Up to `jobs` commands run at once, each for at most `timeout` seconds. `on_progress` is given each smaller module.
    """
    if isinstance(test, str):
        raise TypeError("a command is a list of words, such as ['grep', '-q', 'arith.addi']")
    judge = FunctionJudge(test) if callable(test) else CommandJudge(test, jobs or os.cpu_count() or 1, timeout)
    search = Search(module, judge, context or DEFAULT_CONTEXT, PrintOptions())
    reported = search.best
    for best in search.run():
        if on_progress is not None and best is not reported:
            on_progress(best.module.clone())
            reported = best
    return search.best.module


__all__ = ["reduce"]
