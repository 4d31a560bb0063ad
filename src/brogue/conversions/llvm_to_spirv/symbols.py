"""The symbols that rules add to the module on the way: built-in variables, initializers and helper functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from brogue.conversions.llvm_to_spirv.decorations import decorate, linkage
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import pointer_type
from brogue.dialects import spirv
from brogue.dialects.spirv import enums, kernels
from brogue.ir.builder import sharing_constants
from brogue.ir.core import Block, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import I32, FunctionType, VectorType
from brogue.support.diagnostics import Error

_HOISTED: Final = (spirv.Constant, kernels.ConstantNull, spirv.Undef, spirv.AddressOf)
_SCALAR_BUILT_INS: Final = "GlobalLinearId LocalInvocationIndex".split()
_VECTOR_BUILT_INS: Final = (
    "GlobalInvocationId LocalInvocationId WorkgroupId GlobalSize WorkgroupSize NumWorkgroups GlobalOffset"
    " EnqueuedWorkgroupSize"
).split()


@contextmanager
def building_body(entry: Block) -> Iterator[None]:
    """Within `with`, new ops go into a function or an initializer. The constants that end up unused are erased."""
    with entry, sharing_constants(entry):
        yield
    for op in entry.ops:
        if isinstance(op, _HOISTED) and not op.result.is_used:
            op.erase()


def _built_in_type(name: str, size_type: Type) -> Type:
    if name in _VECTOR_BUILT_INS:
        return VectorType([3], size_type)
    if name.endswith("Mask"):
        return VectorType([4], I32)
    return size_type if name in _SCALAR_BUILT_INS else I32


def built_in(lowering: OpenCLLowering, name: str) -> spirv.GlobalVariable:
    if name not in lowering.built_ins:
        if name not in enums.BuiltInAttr.enum.cases:
            raise Error(f"there is no built-in variable '{name}'")
        symbol = f"__spirv_BuiltIn{name}"
        with lowering.variables:
            variable = lowering.built_ins[name] = spirv.GlobalVariable(
                type=pointer_type(_built_in_type(name, lowering.size_type), "Input"),
                sym_name=lowering.fresh_name(symbol),
                built_in=name,
                linkage_attributes=linkage(symbol, "Import"),
            )
        decorate(variable, ("Constant",))
    return lowering.built_ins[name]


def add_initializer(lowering: OpenCLLowering, variable: str, build: Callable[[], Value]) -> str:
    """One whose value is what `build()` makes; gives its name."""
    body = Region([Block()])
    with building_body(body.entry):
        kernels.InitialValue(build())
    name = lowering.fresh_name(f"{variable}.init")
    with lowering.variables:
        kernels.Initializer(name, regions=[body])
    return name


def add_function(
    lowering: OpenCLLowering, name: str, inputs: Sequence[Type], build: Callable[..., object]
) -> spirv.Func:
    """One without a result, whose body is what `build(*arguments)` makes."""
    entry = Block(inputs)
    with lowering.functions:
        function = spirv.Func(name, FunctionType(inputs, []), frozenset(), regions=[Region([entry])])
    with building_body(entry):
        build(*entry.arguments)
        spirv.Return()
    return function
