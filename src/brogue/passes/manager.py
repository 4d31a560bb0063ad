"""Pipelines: passes in order, some of them nested on inner ops."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from brogue.analysis.verifier import current_context, verify
from brogue.ir.builder import Job
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.passes.instruments import Instrument
from brogue.passes.options import parse_options, split_outside_brackets
from brogue.passes.registry import Pass, find_pass
from brogue.rewrite.faults import blamed
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

ANY = "any"
_ELEMENT = re.compile(r"([^\s(){}]+)\s*(?:\((.*)\)|\{(.*)\})?", re.DOTALL)
_DEEPEST = 100


class Pipeline:
    """Passes to run on an op named `anchor`. `text` lists them as `cse,func.func(canonicalize{top-down=false})`."""

    def __init__(self, text: str = "", *, anchor: str = ANY) -> None:
        self.anchor = anchor
        self._steps: list[tuple[Pass, dict[str, Any]] | Pipeline] = []
        self._read(text, 0)

    def _read(self, text: str, depth: int) -> None:
        if depth > _DEEPEST:
            raise Error(f"the pipeline is nested deeper than the limit of {_DEEPEST} levels")
        for element in split_outside_brackets(text, ",") if text.strip() else []:
            found = _ELEMENT.fullmatch(element)
            if found is None:
                raise Error(f"expected 'pass', 'pass{{options}}' or 'op(passes)' in the pipeline, but got '{element}'")
            name, nested, options = found.groups()
            if nested is None:
                self.add(name, options or "")
            else:
                self.nest(name)._read(nested, depth + 1)

    def add(self, name: str, text: str = "", /, **options: Any) -> Pipeline:
        """Add a pass, with options as text or as keywords; returns `self`."""
        chosen = find_pass(name)
        keywords = [option.keyword for option in chosen.options]
        options = parse_options(name, chosen.options, text) | options
        for keyword in options:
            if keyword not in keywords:
                raise Error(f"the pass '{name}' has no option '{keyword}'{suggestion(keyword, keywords)}")
        for option in chosen.options:
            if option.is_required and option.keyword not in options:
                raise Error(f"the pass '{name}' needs the option {option.usage()}")
        self._steps.append((chosen, options))
        return self

    def nest(self, anchor: str) -> Pipeline:
        """A pipeline to run next, on each op of this name that stands directly inside; "any" takes all isolated ops."""
        last = self._steps[-1] if self._steps else None
        if not isinstance(last, Pipeline) or last.anchor != anchor:
            last = Pipeline(anchor=anchor)
            self._steps.append(last)
        return last

    def run(
        self,
        op: Operation,
        context: Context | None = None,
        *,
        verify_each: bool = True,
        instruments: Sequence[Instrument] = (),
    ) -> None:
        """Run the passes on `op`. With `verify_each`, invalid IR raises an Error that names the pass that left it."""
        if self.anchor not in (ANY, op.name):
            raise op.error(f"can't run '{self.anchor}' pass manager on '{op.name}' op", named=False)
        with Job():
            _Run(context or current_context(), verify_each, instruments).pipeline(self, op)

    def _pass_names(self) -> list[str]:
        groups = [step._pass_names() if isinstance(step, Pipeline) else [step[0].name] for step in self._steps]
        return [name for group in groups for name in group]

    def _accepts(self, op: Operation) -> bool:
        return op.name == self.anchor or (self.anchor == ANY and op.spec.is_isolated)


def anchored_pipeline(text: str) -> Pipeline:
    """What `--pass-pipeline` takes: `builtin.module(...)`."""
    found = _ELEMENT.fullmatch(text.strip())
    if len(split_outside_brackets(text, ",")) != 1 or found is None or found[2] is None:
        raise Error("expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'")
    return Pipeline(found[2], anchor=found[1])


def run_passes(op: Operation, pipeline: str, context: Context | None = None) -> None:
    """Run passes, such as `"inline,func.func(cse)"`, on `op`, and verify it after each."""
    Pipeline(pipeline).run(op, context)


class _Run:
    def __init__(self, context: Context, verify_each: bool, instruments: Sequence[Instrument]) -> None:
        self.context = context
        self.verify_each = verify_each
        self.instruments = instruments

    def pipeline(self, pipeline: Pipeline, op: Operation) -> None:
        for step in pipeline._steps:
            if isinstance(step, Pipeline):
                self.nested(step, op)
            elif step[0].anchor in ("", op.name):
                self.one_pass(*step, op)
            else:
                implied = Pipeline(anchor=step[0].anchor)
                implied._steps.append(step)
                self.nested(implied, op)

    def nested(self, pipeline: Pipeline, parent: Operation) -> None:
        members = [op for region in parent.regions for block in region for op in block if pipeline._accepts(op)]
        with ExitStack() as stack:
            for instrument in self.instruments:
                stack.enter_context(instrument.around_pipeline(pipeline.anchor))
            for op in members:
                if not op.spec.is_isolated:
                    raise op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
                self.pipeline(pipeline, op)
        if members:  # they are sound in themselves, but their callers may no longer fit them
            self.check(parent, pipeline._pass_names())

    def one_pass(self, chosen: Pass, options: dict[str, Any], op: Operation) -> None:
        with ExitStack() as stack:
            for instrument in self.instruments:
                stack.enter_context(instrument.around_pass(chosen, op))
            try:
                changed = chosen.function(*(op, self.context)[: 1 + chosen.takes_context], **options)
            except BrokenPipeError:
                raise
            except Exception as fault:
                raise blamed(fault, f"the pass '{chosen.name}'", op)  # noqa: B904
            if op.is_erased:
                raise op.error(f"was erased by the pass '{chosen.name}', which may change only what is inside it")
            if changed is not False:
                self.check(op, [chosen.name])

    def check(self, op: Operation, names: list[str]) -> None:
        if self.verify_each and names:
            try:
                verify(op, self.context)
            except Error as error:
                culprit = f"the pass '{names[0]}'" if len(names) == 1 else f"one of the passes {', '.join(names)}"
                raise error.note(f"{culprit} left the IR invalid") from None
