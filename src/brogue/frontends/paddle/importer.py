"""From the files that `paddle.jit.save` writes to a module of `pd` ops."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Hashable, Mapping
from json import JSONDecodeError

from brogue.analysis.verifier import verify
from brogue.dialects import pd
from brogue.dialects.builtin import Module
from brogue.dialects.func import Func, Return
from brogue.dialects.pd.rules import RULES
from brogue.dialects.pd.sizes import Tensor
from brogue.frontends.paddle.call import Call
from brogue.frontends.paddle.converters import CONVERTERS
from brogue.frontends.paddle.legacy import read_legacy
from brogue.frontends.paddle.pir import read_pir
from brogue.frontends.paddle.program import Node, Program
from brogue.frontends.paddle.weights import read_weights
from brogue.ir.core import Block, Operation, Region
from brogue.ir.locations import NameLoc
from brogue.ir.term import Attribute
from brogue.ir.types import FunctionType
from brogue.rewrite import Rewriter, apply_rules
from brogue.support.diagnostics import Error, Position
from brogue.support.source import decode, read_bytes, unexpected

MODEL_SUFFIXES = (".json", ".pdmodel")
WEIGHTS_SUFFIX = ".pdiparams"


def model_files(path: str | os.PathLike[str]) -> tuple[str, str]:
    """The paths of a model and of its weights. `path` may lack its suffix, like the one given to `paddle.jit.save`."""
    name = os.fspath(path)
    if not name.lower().endswith(MODEL_SUFFIXES):
        found = [name + suffix for suffix in MODEL_SUFFIXES if os.path.isfile(name + suffix)]
        if not found:
            raise Error(
                f"expected a Paddle model, a .json or .pdmodel file with its weights beside it, but got '{name}'"
            )
        name = found[0]
    return name, name.rpartition(".")[0] + WEIGHTS_SUFFIX


def import_model(path: str | os.PathLike[str]) -> Operation:
    """A module whose function `@main` is the model in a .json or .pdmodel file, with the weights beside that file."""
    name, weights_name = model_files(path)
    data = read_bytes(name)
    try:
        program = _read_program(name, data)
        _require_known_ops(program)
        return _build(program, read_weights(weights_name, program.weights))
    except Error as error:
        raise error.at(Position(name)) from None


def import_for_command(data: bytes, name: str) -> Operation:
    """For `brogue translate`. The name leads to the weights, so standard input will not do."""
    return import_model(name)


def _read_program(name: str, data: bytes) -> Program:
    is_pir = name.lower().endswith(".json")
    source = decode(name, data if is_pir else b"")
    try:
        program = read_pir(source.text) if is_pir else read_legacy(data)
    except JSONDecodeError as fault:
        found = source.text[fault.pos : fault.pos + 1]
        reason = unexpected(found) if not found.isascii() else fault.msg
        raise Error(f"the file is not valid JSON: {reason}", source.position(fault.pos)) from None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise Error("the file is damaged, or is not a model saved by Paddle") from None
    if not program.outputs:
        raise Error("the model has no outputs; save it for inference, with paddle.jit.save")
    return program


def _require_known_ops(program: Program) -> None:
    unknown = Counter(node.spelling for node in program.nodes if node.kind not in CONVERTERS)
    if unknown:
        counts = sorted(unknown.items())
        listed = ", ".join(f"'{name}' ({count} times)" if count > 1 else f"'{name}'" for name, count in counts)
        raise Error(f"the model has ops that brogue does not support: {listed}")


class _Values(dict[Hashable, Tensor]):
    def __missing__(self, key: Hashable) -> Tensor:
        raise Error(f"the value {key!r} is not defined, or is a result that serves only training")


def _build(program: Program, weights: Mapping[Hashable, Attribute]) -> Operation:
    body = Block([port.type for port in program.inputs])
    rewriter = Rewriter(body)
    values = _Values({key: body.append(pd.Constant(weight)).result for key, weight in weights.items()})
    for port, argument in zip(program.inputs, body.arguments, strict=True):
        values[port.key] = body.append(pd.Feed(argument, port.name)).result
    for number, node in enumerate(program.nodes, 1):
        rewriter.set_location(NameLoc(f"op {number}, {node.spelling}"))
        try:
            _convert(node, values, rewriter)
        except Error as error:
            raise Error(f"cannot import op {number}, '{node.spelling}': {error.message}") from None
    body.append(Return([body.append(pd.Fetch(values[key], name)).result for key, name in program.outputs]))
    type = FunctionType(body.argument_types, body.terminator.operand_types)
    module = Module(regions=[Region([Block()])])
    module.regions[0].entry.append(Func("main", type, regions=[Region([body])]))
    apply_rules(module, RULES)
    verify(module)
    return module


def _convert(node: Node, values: _Values, rewriter: Rewriter) -> None:
    call = Call(node, {slot: [values[key] for key in keys] for slot, keys in node.inputs.items() if keys}, rewriter)
    made = CONVERTERS[node.kind](call)
    results = made if isinstance(made, list) else [made]
    call.finish()
    if len(results) != len(node.outputs):
        raise Error(f"it must have {len(results)} results, but has {len(node.outputs)}")
    values.update(zip(node.outputs, results, strict=True))
