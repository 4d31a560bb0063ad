"""Runs a pipeline, and makes a web page that shows what each pass did.

A `recording` runs one pass at a time. After each, `lineage` says where the new ops came from and what became of the
lost ones, `naming` keeps the names of values steady, `listing` prints the IR with the op of each line, and `diff`
aligns those lines with the earlier ones. `page` puts all that, as JSON, into one file with the files of `assets`.
"""

from __future__ import annotations

import html
import os
from typing import Any

from brogue.analysis.verifier import current_context, verify
from brogue.ir.context import Context
from brogue.ir.core import Block, Operation, Value
from brogue.passes.manager import Pipeline
from brogue.support.diagnostics import Error
from brogue.support.output import write_output
from brogue.text.printing.options import GivenNames, PrintOptions
from brogue.tools.explorer.page import page_of
from brogue.tools.explorer.recording import Recording


class Exploration:
    """What `explore` gives. Jupyter shows it; `html` is the page, and `error` is None unless a pass failed."""

    def __init__(self, page: str, module: Operation, error: Error | None) -> None:
        self.html = page
        self.error = error
        self._module = module

    @property
    def module(self) -> Operation:
        """What the passes made of the module. If one of them failed, this raises its error."""
        if self.error is not None:
            raise self.error
        return self._module

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file."""
        write_output(os.fspath(path), self.html)

    def _repr_html_(self) -> str:
        # In a frame, the page's style, keys and scripts cannot reach the notebook.
        style = "width:100%;height:620px;border:1px solid #8884;border-radius:6px;box-sizing:border-box"
        page = html.escape(self.html)
        return f'<iframe title="brogue explore" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def explore(
    module: Operation, passes: str | Pipeline, context: Context | None = None, *, names: GivenNames | None = None
) -> Exploration:
    """Run passes, such as `"inline,func.func(cse)"`, on a copy of `module`, and make a page that shows what each did.

    `names` are those that `parse` collected. If a pass fails, the page ends with its error, which is not raised.
    """
    if module.parent_block is not None:
        raise module.error("stands in a block, but only a top-level op can be explored")
    pipeline = Pipeline(passes) if isinstance(passes, str) else passes
    context = context or pipeline.context or current_context()
    verify(module, context)
    copy, twins = _exact_copy(module)
    given = {twins[each]: name for each, name in (names or {}).items() if each in twins}
    recording = Recording(copy, PrintOptions(names=given))
    recording.run(pipeline, context)
    position = module.location.position()
    return Exploration(page_of(recording, module.name if position is None else position.file), copy, recording.error)


def _exact_copy(module: Operation) -> tuple[Operation, dict[Any, Any]]:
    """A clone whose uses and edges are in the same order too, since that order decides the order of rewrites."""
    twins: dict[Any, Any] = {}
    copy: Operation = module.clone(twins)
    ops = dict(zip(module.walk(), copy.walk(), strict=True))
    for old, new in twins.items():
        if isinstance(old, Value):
            for use in reversed(old.uses):
                if use.op in ops:  # the user may be in no block
                    ops[use.op].set_operand(use.index, new)
        elif isinstance(old, Block):
            for branch, index in reversed(old.edges):
                if branch in ops:
                    ops[branch].set_successor(index, new)
    return copy, twins


__all__ = ["Exploration", "explore"]
