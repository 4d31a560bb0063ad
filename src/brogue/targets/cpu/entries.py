"""The way in from Python: for each function, one that reads its arguments from a list of 8-byte words.

It writes the results to another such list. A memref takes a word for each member of its descriptor, and a complex
number one for each part.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, Final

from brogue.conversions.boundary import STORED_ELEMENT
from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.library import VERBATIM
from brogue.conversions.to_llvm.make import V
from brogue.dialects import llvm
from brogue.dialects.llvm.types import PTR, VOID
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import TypeAttr
from brogue.ir.builder import Builder, building_at_start, building_before, located, sharing_constants
from brogue.ir.core import Block
from brogue.ir.term import Type
from brogue.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I64,
    INDEX,
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
    TensorType,
    bit_width,
)
from brogue.targets.cpu.writes import may_write

PREFIX: Final = "_brogue_entry_"

Path = tuple[int, ...]

_DTYPES: Final[dict[Type, str]] = {
    F16: "float16",
    F32: "float32",
    F64: "float64",
    INDEX: "int64",
    ComplexType(F32): "complex64",
    ComplexType(F64): "complex128",
}


def _dtype(type: Type) -> str | None:
    if not isinstance(type, IntegerType):
        return _DTYPES.get(type)
    if type.width in (8, 16, 32, 64):
        return f"{'u' * type.is_unsigned}int{type.width}"
    return "bool" if type.width == 1 else None


def _element_dtype(type: Type) -> str | None:
    """An array may also have one of the dtypes of `ml_dtypes`."""
    if isinstance(type, IntegerType) and type.width in (2, 4):
        return f"{'u' * type.is_unsigned}int{type.width}"
    small = re.fullmatch(r"f([468])(E\w+)", str(type))
    if small:
        return f"float{small[1]}_{small[2].lower()}"
    return "bfloat16" if type is BF16 else _dtype(type)


def declared_types(function: FunctionLike) -> list[Type]:
    """The inputs and then the outputs, each tensor with the element type that its attributes say it stores."""
    inputs, outputs = function.input_types, function.output_types
    attributes = [*map(function.input_attributes, range(len(inputs)))]
    attributes += map(function.output_attributes, range(len(outputs)))
    types = []
    for type, own in zip([*inputs, *outputs], attributes, strict=True):
        stored = own.entries.get(STORED_ELEMENT)
        if isinstance(stored, TypeAttr) and isinstance(type, TensorType):
            if not all(isinstance(each, IntegerType | FloatType) for each in (stored.value, type.element_type)):
                raise function.error(f"can have '{STORED_ELEMENT}' only for integers and floats")
            if bit_width(stored.value) != bit_width(type.element_type):
                raise function.error(f"cannot store '{stored.value}' in '{type}', whose elements have another width")
            type = type.clone(element_type=stored.value)
        types.append(type)
    return types


def describe_type(type: Type) -> dict[str, Any]:
    """Without a `dtype`, it cannot be passed."""
    found: dict[str, Any] = {"type": str(type)}
    if isinstance(type, MemRefType):
        layout = type.strides_and_offset()
        if layout is not None and type.memory_space is None:
            found |= {"dtype": _element_dtype(type.element_type), "shape": type.shape, "offset": layout[1]}
            found["strides"] = None if type.layout is None else layout[0]
    elif isinstance(type, llvm.PointerType):
        found["dtype"] = "uint64"
    else:
        found["dtype"] = _dtype(type)
    return found


def describe(function: FunctionLike, functions: dict[str, FunctionLike], before: Sequence[Type]) -> dict[str, Any]:
    """What a caller must know of a function that is not yet lowered, as JSON.

    `before` has its input and output types from before bufferization, which tell the buffers of tensors from memrefs.
    """
    inputs = [describe_type(type) for type in function.input_types]
    for entry, argument in zip(inputs, function.function_body.arguments, strict=True):
        if "shape" in entry:
            entry["written"] = may_write(argument, functions)
    outputs = [describe_type(type) for type in function.output_types]
    for entry, type in zip(inputs + outputs, before, strict=True) if len(before) == len(inputs + outputs) else ():
        if isinstance(type, TensorType):
            entry.update(type=str(type), tensor=True, written=False)
            if "shape" in entry:
                entry["dtype"] = _element_dtype(type.element_type) or entry["dtype"]
    return {"inputs": inputs, "outputs": outputs}


def obstacle(description: dict[str, Any]) -> str | None:
    """A type that keeps Python from calling the function."""
    return next(
        (each["type"] for each in description["inputs"] + description["outputs"] if not each.get("dtype")), None
    )


def refuse_bare_pointers(function: llvm.Func, description: dict[str, Any]) -> None:
    """Python passes descriptors. If a lowered function has only pointers for its memrefs, mark those as obstacles."""
    inputs, outputs, type = description["inputs"], description["outputs"], function.function_type
    returned = getattr(type.return_type, "body", ()) if len(outputs) > 1 else [type.return_type]
    is_bare = len(type.inputs) == len(inputs) and any("shape" in each for each in inputs)
    if is_bare or any("shape" in each and found is PTR for each, found in zip(outputs, returned, strict=False)):
        for each in inputs + outputs:
            if "shape" in each:
                each.update(type=f"{each['type']} as a bare pointer", dtype=None)


def _paths(type: Type) -> list[Path]:
    """The position of each word in a value of this type."""
    if isinstance(type, llvm.StructType):
        return [(at, *path) for at, member in enumerate(type.body) for path in _paths(member)]
    if isinstance(type, llvm.ArrayType):
        return [(at, *path) for at in range(type.size) for path in _paths(type.element_type)]
    return [()]


def _leaves(value: V) -> list[V]:
    """The words of a value. Those that were inserted into it are taken from where they came."""
    found: dict[Path, V] = {}
    while isinstance(value.op, llvm.InsertValue):
        insertion = value.op
        for path, leaf in zip(_paths(insertion.value.type), _leaves(insertion.value), strict=True):
            found.setdefault((*insertion.position, *path), leaf)
        value = insertion.container
    found.setdefault((), value)
    return [found[path] if path in found else make.member(value, *path) for path in _paths(value.type)]


def _read(given: V, places: Iterator[int], type: Type) -> V:
    if isinstance(type, llvm.StructType):
        return make.aggregate(type, [_read(given, places, member) for member in type.body])
    return llvm.Load.build(make.advance(given, I64, next(places)), type).result


def _write(value: V, returned: V) -> None:
    """The stores are volatile, or LLVM would compare each pair of them in search of a better order."""
    for at, leaf in enumerate(_leaves(value)):
        llvm.Store(leaf, make.advance(returned, I64, at), volatile=True)


def entry_for(function: llvm.Func) -> llvm.Func:
    """One that calls the function."""
    entry = llvm.Func(VERBATIM + PREFIX + function.sym_name, llvm.FunctionType(VOID, [PTR, PTR]))
    block = entry.body.append(Block([PTR, PTR]))
    given, returned = block.arguments
    with Builder(block), sharing_constants(block):
        places = count()
        arguments = [_read(given, places, each) for each in function.function_type.inputs]
        call = llvm.Call.build(function, arguments, no_inline=True)  # inlined, the function would be compiled twice
        if call.results:
            _write(call.result, returned)
        llvm.Return()
    return entry


def make_entry(function: llvm.Func) -> None:
    """Turns a function that nothing else calls into its own entry.

    LLVM's time grows with the square of the words that a call passes, and a training step has thousands.
    """
    block = function.body.entry
    arguments = block.arguments
    given, returned = block.add_argument(PTR), block.add_argument(PTR)
    places = count()
    with building_at_start(block), located(function.location):
        for argument in arguments:
            if argument.is_used or isinstance(argument.type, llvm.StructType):
                argument.replace_uses_with(_read(given, places, argument.type))
            else:
                next(places)
    block.erase_arguments(arguments)
    for end in list(function.walk(llvm.Return)):
        with building_before(end), located(end.location):
            if end.operands and not isinstance(end.operands[0].op, llvm.Zero):  # the words start as zeros
                _write(end.operands[0], returned)
        end.set_operands([])
    for insertion in reversed(list(function.walk(llvm.InsertValue))):
        if not insertion.result.is_used:
            insertion.erase()
    function.sym_name, function.function_type = (
        VERBATIM + PREFIX + function.sym_name,
        llvm.FunctionType(VOID, [PTR] * 2),
    )
    function.arg_attrs = function.res_attrs = function.sym_visibility = None


def can_be_entry(function: llvm.Func, description: dict[str, Any]) -> bool:
    """Whether it was a function on tensors, and says nothing of how it is linked or called that an entry could not."""
    has_tensors = any("tensor" in each for each in description["inputs"] + description["outputs"])
    is_usual = function.linkage == "external" and function.cconv == "ccc"
    return has_tensors and is_usual and function.memory_effects is None and not function.passthrough
