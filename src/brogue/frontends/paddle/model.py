"""A model that Python calls. It is compiled for each shape of its inputs, when that shape first comes."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from brogue.analysis.verifier import verify
from brogue.conversions.pd_to_linalg.lowering import lower_ops
from brogue.dialects import pd
from brogue.dialects.pd.fusion import fuse as fuse_layers
from brogue.dialects.pd.specialize import input_name, main_function, specialize
from brogue.frontends.paddle.importer import import_model
from brogue.ir.arrays import dtype_of
from brogue.ir.builder import Job
from brogue.ir.core import Operation, Value
from brogue.ir.types import RankedTensorType
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.targets.cpu import jit

_KEPT_SHAPES: Final = 8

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
        self._dtypes = list(map(_dtype_of_input, function.body.arguments, self._input_names))
        self._compiled: dict[Shapes, Callable[..., Any]] = {}
        self._lock = threading.Lock()  # so that each shape is compiled once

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
            run = self._compiled_for(tuple(array.shape for array in arrays))
        return run(*arrays)

    def _in_order(self, inputs: Sequence[ArrayLike], named: dict[str, ArrayLike]) -> list[ArrayLike]:
        names = self._input_names
        for name in named:
            if name not in names:
                raise Error(f"the model has no input '{name}'{suggestion(name, names)}")
        if len(inputs) > len(names) or set(named) != set(names[len(inputs) :]):
            given = len(inputs) + len(named)
            raise Error(f"the model takes each of the inputs {list(names)} once, but got {given} in all")
        return [*inputs, *(named[name] for name in names[len(inputs) :])]

    def _compiled_for(self, shapes: Shapes) -> Callable[..., Any]:
        self._compiled[shapes] = found = self._compiled.pop(shapes, None) or self._compile(shapes)
        if len(self._compiled) > _KEPT_SHAPES:
            del self._compiled[next(iter(self._compiled))]
        return found

    def _compile(self, shapes: Shapes) -> Callable[..., Any]:
        title = f"compiling {self._name} for {', '.join('x'.join(map(str, shape)) for shape in shapes)}"
        with Job():
            module = self._module.clone()
            main_function(module).sym_visibility = None
            specialize(module, shapes)
            lower_ops(module)
            return jit(module, threads=self._threads, progress=self._progress and title)["main"]


def _dtype_of_input(argument: Value, name: str) -> np.dtype[Any]:
    type = argument.type
    dtype = dtype_of(type.element_type) if isinstance(type, RankedTensorType) else None
    if dtype is None:
        raise Error(f"the input '{name}' must be a ranked tensor of ordinary numbers, but it is '{type}'")
    return dtype


def _as_input(given: ArrayLike, name: str, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Floats are rounded to the model's; anything else must convert with no loss."""
    try:
        array = np.asarray(given)
    except ValueError as fault:
        raise Error(f"the input '{name}' is not an array: {fault}") from None
    if not (array.dtype.kind == dtype.kind == "f" or np.can_cast(array.dtype, dtype)):
        raise Error(f"the input '{name}' must have the dtype {dtype}, but got {array.dtype}")
    return np.require(array, dtype, ["C", "A"])
