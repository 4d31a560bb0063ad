"""Pipelines: passes in order, some of them nested on inner ops.

A pipeline holds names and options. To run, it first finds all its passes in the context, so that a wrong name stops it
before anything has changed. Then each step runs on the op, or on each matching op directly inside it, and the IR is
verified after each pass that may have changed it.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from contextvars import ContextVar

from brogue.analysis.verifier import current_context, verify, verify_changes
from brogue.ir.builder import Job
from brogue.ir.context import Context
from brogue.ir.core import Operation, inner_ops
from brogue.passes.instruments import Instrument
from brogue.passes.options import parse_options, split_outside_brackets
from brogue.passes.registry import Pass, find_pass, program_pass
from brogue.rewrite.faults import blamed
from brogue.support.diagnostics import Error
from brogue.support.scoped import Scoped
from brogue.support.spelling import suggestion

ANY = "any"
_DEEPEST = 100

_running: ContextVar[Context | None] = ContextVar("running", default=None)


def _implied_context() -> Context:
    """A pass that runs other passes, and names no context, means the one that it runs in."""
    return _running.get() or current_context()


class ChangedInside:
    """What a pass returns if it changed nothing but the insides of these ops, which stand directly in its own."""

    def __init__(self, ops: set[Operation]) -> None:
        self.ops = ops


class _Step:
    """A pass as a pipeline names it, with options as text and as keywords."""

    def __init__(self, name: str, text: str, keywords: dict[str, object]) -> None:
        self.name = name
        self.text = text
        self.keywords = keywords

    def options_for(self, chosen: Pass) -> dict[str, object]:
        known = [option.keyword for option in chosen.options]
        options = parse_options(self.name, chosen.options, self.text) | self.keywords
        for keyword in options:
            if keyword not in known:
                raise Error(f"the pass '{self.name}' has no option '{keyword}'{suggestion(keyword, known)}")
        for option in chosen.options:
            if option.is_required and option.keyword not in options:
                raise Error(f"the pass '{self.name}' needs the option {option.usage()}")
        return options


class Pipeline:
    """Passes to run on an op named `anchor`. `text` lists them as `cse,func.func(canonicalize{top-down=false})`.

    With a `context`, an unknown name is an error at once. Without one, it is an error when the pipeline is run.
    """

    def __init__(self, text: str = "", *, anchor: str = ANY, context: Context | None = None) -> None:
        self.anchor = anchor
        self.context = context
        self._steps: list[_Step | Pipeline] = []
        self._read(text, 0)

    def _read(self, text: str, depth: int) -> None:
        if depth > _DEEPEST:
            raise Error(f"the pipeline is nested deeper than the limit of {_DEEPEST} levels")
        for element in split_outside_brackets(text, ",") if text.strip() else []:
            found = _match_element(element)
            if found is None:
                raise Error(f"expected 'pass', 'pass{{options}}' or 'op(passes)' in the pipeline, but got '{element}'")
            name, nested, options = found
            if nested is None:
                self.add(name, options or "")
            else:
                self.nest(name)._read(nested, depth + 1)

    def add(self, name: str, text: str = "", /, **options: object) -> Pipeline:
        """Add a pass, with options as text or as keywords; returns `self`."""
        step = _Step(name, text, options)
        chosen = program_pass(name) if self.context is None else find_pass(name, self.context)
        if chosen is not None:
            step.options_for(chosen)  # a wrong option is reported here, where it is written
        self._steps.append(step)
        return self

    def nest(self, anchor: str) -> Pipeline:
        """A pipeline to run next, on each op of this name that stands directly inside; "any" takes all isolated ops."""
        last = self._steps[-1] if self._steps else None
        if not isinstance(last, Pipeline) or last.anchor != anchor:
            last = Pipeline(anchor=anchor, context=self.context)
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
        run = _Run(self, context or self.context or _implied_context(), verify_each, instruments)
        with Job(), Scoped(_running, run.context):
            run.pipeline(self, op)

    def _pass_steps(self) -> list[_Step]:
        """The passes of this pipeline and of those nested in it, in order."""
        steps: list[_Step] = []
        for step in self._steps:
            steps += step._pass_steps() if isinstance(step, Pipeline) else [step]
        return steps

    def _accepts(self, op: Operation) -> bool:
        return op.name == self.anchor or (self.anchor == ANY and op.spec.is_isolated)


def _match_element(text: str) -> tuple[str, str | None, str | None] | None:
    """The name, the nested passes and the options of `name`, `name(nested)` or `name{options}`."""
    end = next((at for at, each in enumerate(text) if each.isspace() or each in "(){}"), len(text))
    name, rest = text[:end], text[end:].lstrip()
    brackets = rest[:1] + rest[-1:]
    if not name or brackets not in ("", "()", "{}"):
        return None
    return name, rest[1:-1] if brackets == "()" else None, rest[1:-1] if brackets == "{}" else None


def anchored_pipeline(text: str, context: Context) -> Pipeline:
    """What `--pass-pipeline` takes: `builtin.module(...)`."""
    found = _match_element(text.strip())
    if len(split_outside_brackets(text, ",")) != 1 or found is None or found[1] is None:
        raise Error("expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'")
    return Pipeline(found[1], anchor=found[0], context=context)


def single_passes(pipeline: Pipeline, context: Context) -> list[tuple[str, str, list[str], Pipeline]]:
    """Each pass: its name, its options as text, the anchors that it is nested on, and a pipeline that runs it alone."""
    found = []
    for step in pipeline._steps:
        if isinstance(step, Pipeline):
            inner = single_passes(step, context)
            parts: list[tuple[str, str, list[str], _Step | Pipeline]] = [
                (name, options, [step.anchor, *anchors], alone) for name, options, anchors, alone in inner
            ]
        else:
            step.options_for(find_pass(step.name, context))
            words = [step.text, *(f"{keyword}={value!r}" for keyword, value in step.keywords.items())]
            parts = [(step.name, " ".join(words).strip(), [], step)]
        for name, options, anchors, part in parts:
            alone = Pipeline(anchor=pipeline.anchor, context=context)
            alone._steps.append(part)
            found.append((name, options, anchors, alone))
    return found


def run_passes(op: Operation, pipeline: str, context: Context | None = None) -> None:
    """Run passes, such as `"inline,func.func(cse)"`, on `op`, and verify it after each."""
    Pipeline(pipeline, context=context or _implied_context()).run(op)


class _Run:
    def __init__(self, top: Pipeline, context: Context, verify_each: bool, instruments: Sequence[Instrument]) -> None:
        self.passes = {step: find_pass(step.name, context) for step in top._pass_steps()}
        self.options = {step: step.options_for(chosen) for step, chosen in self.passes.items()}
        self.context = context
        self.verify_each = verify_each
        self.instruments = instruments
        self.valid: Operation | None = None  # the op that was verified last

    def pipeline(self, pipeline: Pipeline, op: Operation) -> None:
        for step in pipeline._steps:
            if isinstance(step, Pipeline):
                self.nested(step, op)
            elif self.passes[step].anchor in ("", op.name):
                self.one_pass(self.passes[step], self.options[step], op)
            else:
                implied = Pipeline(anchor=self.passes[step].anchor)
                implied._steps.append(step)
                self.nested(implied, op)

    def nested(self, pipeline: Pipeline, parent: Operation) -> None:
        members = [op for op in inner_ops(parent) if pipeline._accepts(op)]
        with ExitStack() as stack:
            for instrument in self.instruments:
                stack.enter_context(instrument.around_pipeline(pipeline.anchor))
            for op in members:
                if not op.spec.is_isolated:
                    raise op.error("trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'")
                self.pipeline(pipeline, op)
        if members:  # they are sound in themselves, but their callers may no longer fit them
            self.check(parent, [step.name for step in pipeline._pass_steps()])

    def one_pass(self, chosen: Pass, options: dict[str, object], op: Operation) -> None:
        with ExitStack() as stack:
            for instrument in self.instruments:
                stack.enter_context(instrument.around_pass(chosen, op))
            try:
                if chosen.takes_context:
                    changed = chosen.function(op, self.context, **options)
                else:
                    changed = chosen.function(op, **options)
            except BrokenPipeError:
                raise
            except Exception as fault:
                raise blamed(fault, f"the pass '{chosen.name}'", op)  # noqa: B904
            if op.is_erased:
                raise op.error(f"was erased by the pass '{chosen.name}', which may change only what is inside it")
            if changed is not False:
                self.check(op, [chosen.name], changed.ops if isinstance(changed, ChangedInside) else None)

    def check(self, op: Operation, names: list[str], changed: set[Operation] | None = None) -> None:
        if self.verify_each and names:
            try:
                if changed is not None and self.valid is op:
                    verify_changes(op, self.context, changed)
                else:
                    verify(op, self.context)
                self.valid = op
            except Error as error:
                culprit = f"the pass '{names[0]}'" if len(names) == 1 else f"one of the passes {', '.join(names)}"
                raise error.note(f"{culprit} left the IR invalid") from None
