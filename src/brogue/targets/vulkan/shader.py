"""What an entry point needs from a launch, read from its module."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final

from brogue.analysis.symbols import SymbolTable
from brogue.analysis.verifier import verify
from brogue.conversions.to_spirv.kernels import SIGNATURES, workgroup_size
from brogue.conversions.to_spirv.views import is_written
from brogue.dialects import func, spirv
from brogue.ir.attributes import DictionaryAttr, IntegerAttr, TypeAttr
from brogue.ir.core import Operation
from brogue.ir.types import I32, FunctionType
from brogue.passes import run_passes
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.targets import spirv as binary
from brogue.targets.vulkan.bindings import Binding, BufferBinding, image_bindings
from brogue.targets.vulkan.loop_probe import add_probe

_BUFFER_CLASSES: Final = ("StorageBuffer", "Uniform")
_NEEDS_NOTHING: Final = ("Input", "Private", "Workgroup", "PushConstant")


def _own_module(source: Operation | bytes) -> spirv.Module:
    """A spirv.module that may be changed."""
    if isinstance(source, bytes):
        source = binary.deserialize(source)
    verify(source)
    source = source.clone()
    assert isinstance(source, Operation)
    if any(workgroup_size(function) for function in source.walk(func.Func)):
        run_passes(source, "convert-to-spirv")
    modules = list(source.walk(spirv.Module))
    if len(modules) != 1:
        raise source.error(f"must hold kernels or one spirv.module to be run, but holds {len(modules)} of those")
    return modules[0]


class Shader:
    """One entry point of a module. If it has a loop and the device `limits_loops`, `probe` is a buffer of brogue's."""

    def __init__(self, source: Operation | bytes, entry: str | None, limits_loops: bool) -> None:
        self.module = _own_module(source)
        self.symbols = SymbolTable(self.module)
        ops = self.module.body.entry.ops
        self.entry = self._entry(ops, entry)
        self.modes = [op for op in ops if isinstance(op, spirv.ExecutionMode) and op.fn == self.entry]
        self.constants = {op.sym_name: op for op in ops if isinstance(op, spirv.SpecConstant)}
        self.constant_ids = self._number_constants()
        self.ops = list(self._reached())
        written: dict[Any, bool] = {}
        for op in self.ops:
            if isinstance(op, spirv.AddressOf):
                variable = self.symbols.lookup(op.variable)
                written[variable] = written.get(variable, False) or is_written(op.result)
        for variable in written:
            if variable.type.storage_class not in (*_BUFFER_CLASSES, "UniformConstant", *_NEEDS_NOTHING):
                raise variable.error(f"is in the storage class {variable.type.storage_class}, which cannot be bound")
        self.variables: list[spirv.GlobalVariable] = list(written)
        buffers = [BufferBinding(each, written[each]) for each in written if each.type.storage_class in _BUFFER_CLASSES]
        images = image_bindings([each for each in written if each.type.storage_class == "UniformConstant"], self.ops)
        self.bindings: list[Binding] = sorted([*buffers, *images], key=lambda binding: binding.place)
        signatures = self.module.get_attribute(SIGNATURES)
        held = signatures.get(self.entry) if isinstance(signatures, DictionaryAttr) else None
        self.signature = held.value if isinstance(held, TypeAttr) and isinstance(held.value, FunctionType) else None
        self.declared = {
            op.sym_name: (op.descriptor_set, op.binding)
            for op in ops
            if isinstance(op, spirv.GlobalVariable) and op.binding is not None and op.descriptor_set is not None
        }
        self.probe: Binding | None = None
        if limits_loops and any(isinstance(op, spirv.Loop) for op in self.ops):
            self.probe = BufferBinding(add_probe(self.symbols, self.entry, self.declared.values()), True)
        self.code = binary.serialize(self.module)

    def _entry(self, ops: list[Operation], wanted: str | None) -> str:
        names = [op.fn for op in ops if isinstance(op, spirv.EntryPoint) and op.execution_model == "GLCompute"]
        if not names:
            raise self.module.error('has no "GLCompute" entry point')
        if wanted is None and len(names) > 1:
            raise Error(f"the module has several entry points; pass one of {names} as `entry`")
        if wanted is not None and wanted not in names:
            raise Error(f"the module has no compute entry point '{wanted}'{suggestion(wanted, names)}")
        return wanted or names[0]

    def _number_constants(self) -> dict[str, int]:
        """The ids that the module gives. The other constants get ids too, so that a launch can set them by name."""
        held = {name: op.get_attribute("spec_id") for name, op in self.constants.items()}
        given = {name: number.unsigned for name, number in held.items() if isinstance(number, IntegerAttr)}
        free = (number for number in range(len(held)) if number not in given.values())
        for name in held:
            if name not in given:
                self.constants[name].set_attribute("spec_id", IntegerAttr(next(free), I32))
        return given

    def _reached(self) -> Iterator[Operation]:
        names = [self.entry]
        for name in names:
            function = self.symbols.lookup(name)
            if not isinstance(function, spirv.Func) or function.body.is_empty:
                raise self.module.error(f"needs a body for the function '{name}' to be run")
            for op in function.walk():
                if isinstance(op, spirv.FunctionCall) and op.callee not in names:
                    names.append(op.callee)
                yield op

    def asks_length(self, binding: Binding) -> bool:
        return any(op.name == "spirv.ArrayLength" and op.operands[0].type.pointee is binding.type for op in self.ops)

    def pointees(self, storage_class: str) -> list[Any]:
        return [each.type.pointee for each in self.variables if each.type.storage_class == storage_class]
