"""A model that Python calls. It is compiled for each shape of its inputs, when that shape first comes."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brogue.analysis.verifier import verify
from brogue.conversions.pd_to_vector import memory
from brogue.conversions.pd_to_vector.lowering import plan
from brogue.conversions.pd_to_vector.planner import dtype_for
from brogue.conversions.pd_to_vector.program import COUNTERS_PER_STEP, ENTRY
from brogue.dialects import pd
from brogue.dialects.pd.fusion import fuse as fuse_layers
from brogue.dialects.pd.specialize import input_name, main_function, specialize
from brogue.frontends.paddle import native
from brogue.frontends.paddle.importer import import_model
from brogue.ir.builder import Job
from brogue.ir.core import Operation
from brogue.support import progress as progress_lines
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

_KEPT_SHAPES: Final = 8
_PARTS_PER_THREAD: Final = 4

Shapes = tuple[tuple[int, ...], ...]


def load(
    model: str | os.PathLike[str] | Operation, *, fuse: bool = True, threads: int = 1, progress: bool = True
) -> Model:
    """A model to call with NumPy arrays, from an exported file or from a module of `pd` ops, which is not changed.

    `fuse` applies `--pd-fuse` first. With `progress`, a compile that takes long reports on standard error.
    """
    if not isinstance(threads, int) or threads < 1:
        raise Error(f"the number of threads must be a whole number from 1 up, not {threads!r}")
    with Job():
        if isinstance(model, Operation):
            verify(model)
            module, name = model.clone(), "the model"
        else:
            module, name = import_model(model), os.path.basename(model)
        if fuse:
            fuse_layers(module)
    return Model(module, name, threads, progress)


class _Compiled(NamedTuple):
    run: Any
    outputs: list[tuple[tuple[int, ...], np.dtype[Any]]]
    weights: NDArray[np.int8]
    arena: NDArray[np.int8]
    steps: int
    checked: list[Operation]


class Model:
    """What `load` gives. Call it with the inputs, in order or by name; it gives an array, or a tuple of several."""

    def __init__(self, module: Operation, name: str, threads: int, progress: bool) -> None:
        function = main_function(module)
        self._module, self._name, self._threads, self._progress = module, name, threads, progress
        self._input_names = tuple(input_name(each, at) for at, each in enumerate(function.body.arguments))
        self._output_names = tuple(
            each.op.name_ if isinstance(each.op, pd.Fetch) else f"#{at}"
            for at, each in enumerate(function.body.entry.terminator.operands)
        )
        self._dtypes = [dtype_for(each, function) for each in function.body.arguments]
        self._compiled: dict[Shapes, _Compiled] = {}
        self._lock = threading.Lock()  # calls share the arena
        self._workers = ThreadPoolExecutor(max(threads - 1, 1), "brogue")

    @property
    def input_names(self) -> tuple[str, ...]:
        return self._input_names

    @property
    def output_names(self) -> tuple[str, ...]:
        return self._output_names

    def __repr__(self) -> str:
        return f"<{self._name}: ({', '.join(self.input_names)}) -> ({', '.join(self.output_names)})>"

    def __call__(self, /, *inputs: ArrayLike, **named: ArrayLike) -> Any:
        arrays = list(map(_as_input, self._in_order(inputs, named), self._input_names, self._dtypes))
        with self._lock:
            compiled = self._compiled_for(tuple(array.shape for array in arrays))
            outputs = [np.empty(shape, dtype) for shape, dtype in compiled.outputs]
            faults = np.zeros(len(compiled.checked), np.int8)
            flat = [each.reshape(-1).view(np.int8 if each.dtype == bool else each.dtype) for each in arrays + outputs]
            counters = np.zeros(compiled.steps * COUNTERS_PER_STEP, np.int64)
            self._run(compiled, [*flat, faults, compiled.weights, compiled.arena, counters])
        if faults.any():
            raise compiled.checked[faults.argmax()].error("got an id that is not the number of a row of its table")
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _in_order(self, inputs: Sequence[ArrayLike], named: dict[str, ArrayLike]) -> list[ArrayLike]:
        names = self._input_names
        for name in named:
            if name not in names:
                raise Error(f"the model has no input '{name}'{suggestion(name, names)}")
        if len(inputs) > len(names) or set(named) != set(names[len(inputs) :]):
            given = len(inputs) + len(named)
            raise Error(f"the model takes each of the inputs {list(names)} once, but got {given} in all")
        return [*inputs, *(named[name] for name in names[len(inputs) :])]

    def _run(self, compiled: _Compiled, arguments: list[Any]) -> None:
        arguments.append(1 if self._threads == 1 else self._threads * _PARTS_PER_THREAD)
        helpers = [self._workers.submit(compiled.run, *arguments) for _ in range(self._threads - 1)]
        try:
            compiled.run(*arguments)
        finally:
            for helper in helpers:
                if not helper.cancel():
                    helper.result()

    def _compiled_for(self, shapes: Shapes) -> _Compiled:
        self._compiled[shapes] = found = self._compiled.pop(shapes, None) or self._compile(shapes)
        if len(self._compiled) > _KEPT_SHAPES:
            del self._compiled[next(iter(self._compiled))]
        return found

    def _compile(self, shapes: Shapes) -> _Compiled:
        title = f"compiling {self._name} for {', '.join('x'.join(map(str, shape)) for shape in shapes)}"
        with progress_lines.stages(title, 3, self._progress) as announce, Job():
            announce("packing weights")
            module = self._module.clone()
            specialize(module, shapes)
            program = plan(module, native.this_machine())
            weights = memory.filled(program.weights)
            weights = next((each.weights for each in self._compiled.values() if _same(each.weights, weights)), weights)
            run = native.executable_for(program, announce)[ENTRY]
        outputs = [(view.shape, view.dtype) for view in program.outputs]
        return _Compiled(
            run, outputs, weights, memory.allocate(program.arena.size), len(program.steps), program.checked
        )


def _same(first: NDArray[np.int8], second: NDArray[np.int8]) -> bool:
    return np.array_equal(first.view(np.int64), second.view(np.int64))


def _as_input(given: ArrayLike, name: str, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Floats are rounded to the model's; anything else must convert with no loss."""
    try:
        array = np.asarray(given)
    except ValueError as fault:
        raise Error(f"the input '{name}' is not an array: {fault}") from None
    if not (array.dtype.kind == dtype.kind == "f" or np.can_cast(array.dtype, dtype)):
        raise Error(f"the input '{name}' must have the dtype {dtype}, but got {array.dtype}")
    return np.require(array, dtype, ["C", "A"])
