"""From a `spirv.module` to its binary form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final, Literal

from brogue.analysis.verifier import verify
from brogue.dialects import spirv
from brogue.dialects.spirv import enums, kernels
from brogue.dialects.spirv.attributes import DECORATION
from brogue.dialects.spirv.structure import OTHER_EXTENSIONS
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.ir.builder import Job
from brogue.ir.core import Operation, position_of
from brogue.ir.term import Attribute
from brogue.ir.types import I1, NONE, IntegerType
from brogue.support.diagnostics import Error
from brogue.targets.spirv import decorations
from brogue.targets.spirv.body_writer import BodyWriter
from brogue.targets.spirv.constant_writer import ConstantWriter, scalar_instruction
from brogue.targets.spirv.registry import TypeId, TypeRegistry, type_word
from brogue.targets.spirv.sections import Sections
from brogue.targets.spirv.words import WORD_MASK, emit, opcode, string_words, to_bytes

_STRING_DECORATIONS: Final = frozenset({"SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1"})


def serialize(module: Operation, *, byte_order: Literal["little", "big"] = "little") -> bytes:
    """The binary form of a `spirv.module`, or of the only one inside `module`. The module is verified first."""
    if byte_order not in ("little", "big"):
        raise Error(f"byte_order is 'little' or 'big', not {byte_order!r}")
    verify(module)
    return serialize_verified(module, byte_order)


def serialize_verified(module: Operation, byte_order: str = "little") -> bytes:
    found = [module] if isinstance(module, spirv.Module) else list(module.walk(spirv.Module))
    if len(found) != 1:
        raise module.error(f"expected one 'spirv.module' to serialize, but found {len(found)}", named=False)
    with Job():
        return to_bytes(_Serializer(found[0]).words(), byte_order)


def _number(op: Operation, name: str) -> int:
    case: Any = op.get_attribute(name)
    return int(case.number)


def _other_extensions(module: spirv.Module) -> list[str]:
    listed = module.get_attribute(OTHER_EXTENSIONS) or ArrayAttr([])
    if not isinstance(listed, ArrayAttr) or not all(isinstance(each, StringAttr) for each in listed.elements):
        raise module.error(f"must have an array of strings as '{OTHER_EXTENSIONS}'")
    return [each.value for each in listed.elements if isinstance(each, StringAttr)]


class _Serializer:
    def __init__(self, module: spirv.Module) -> None:
        self.module = module
        self.sections = Sections()
        self.types = TypeRegistry(self.sections, self.size)
        vce = module.vce_triple
        if vce is None:
            raise module.error("module must have 'vce_triple' attribute to be serializeable", named=False)
        self.vce = vce
        self.sections.id_of = self.id_of
        self.sections.has_string_decorations = vce.version >= "v1.4" or not _STRING_DECORATIONS.isdisjoint(
            vce.extensions
        )
        self.sections.has_long_composites = "LongConstantCompositeINTEL" in vce.capabilities
        self.constants = ConstantWriter(self.types, self.sections.has_long_composites)
        self.late: set[int] = set()  # what is declared after the functions, since it names one
        self.ops = module.regions[0].entry.ops
        self.symbols: dict[str, Any] = {op.sym_name: op for op in self.ops if hasattr(op, "sym_name")}
        self.ids: dict[str, int] = {}  # 0 while a symbol is being declared

    def words(self) -> list[int]:
        module, sections, vce = self.module, self.sections, self.vce
        for capability in vce.capabilities:
            emit(sections.requirements, opcode("OpCapability"), [enums.CapabilityAttr.enum.cases[capability]])
        for extension in (*vce.extensions, *_other_extensions(module)):
            emit(sections.requirements, opcode("OpExtension"), string_words(extension))
        models = [_number(module, "addressing_model"), _number(module, "memory_model")]
        emit(sections.memory_model, opcode("OpMemoryModel"), models)
        for op in sorted(self.ops, key=_turn):
            try:
                self.op(op)
            except Error as error:
                raise error.at(position_of(op)) from None
        self.types.finish()
        return sections.words(enums.VersionAttr.enum.cases[vce.version])

    def op(self, op: Operation) -> None:
        sections = self.sections
        if isinstance(op, spirv.Func):
            self.function(op)
        elif isinstance(op, spirv.ARMGraph):
            self.graph(op)
        elif isinstance(op, spirv.EntryPoint):
            emit(sections.entry_points, opcode("OpEntryPoint"), [_number(op, "execution_model"), *self.entry(op)])
        elif isinstance(op, spirv.ARMGraphEntryPoint):
            emit(sections.graphs, opcode("OpGraphEntryPointARM"), self.entry(op))
        elif isinstance(op, spirv.ExecutionMode):
            self.execution_mode(op)
        elif op.name == "spirv.ExecutionModeId":
            mode: Any = op
            operands = [self.symbol(mode.fn), _number(op, "execution_mode"), *self.references(mode.values)]
            emit(sections.execution_modes, opcode("OpExecutionModeId"), operands)
        elif hasattr(op, "sym_name"):
            self.symbol(op.sym_name)
        elif not isinstance(op, spirv.Constant | spirv.Undef):  # nothing can use these here
            raise op.error("has no form in a SPIR-V module")

    def entry(self, op: spirv.EntryPoint | spirv.ARMGraphEntryPoint) -> list[int]:
        name = op.entry_name if isinstance(op, spirv.EntryPoint) else op.fn
        return [self.symbol(op.fn), *string_words(name), *self.references(op.interface)]

    def execution_mode(self, op: spirv.ExecutionMode) -> None:
        values = [value & WORD_MASK for value in op.values]
        instruction = "OpExecutionMode"
        if op.execution_mode.endswith("Id"):
            instruction, values = "OpExecutionModeId", [self.types.integer(value) for value in values]
        operands = [self.symbol(op.fn), _number(op, "execution_mode"), *values]
        emit(self.sections.execution_modes, opcode(instruction), operands)

    def references(self, references: Sequence[SymbolRefAttr]) -> list[int]:
        return [self.symbol(reference.root) for reference in references]

    def symbol(self, name: str) -> int:
        """The id of a symbol. A variable or a constant is declared now, if it has not been."""
        word = self.ids.get(name)
        if word is None:
            op = self.symbols.get(name)
            if op is None:
                raise Error(f"the module has no symbol '{name}'")
            self.ids[name] = 0
            try:
                word = self.sections.new_id() if isinstance(op, spirv.Func | spirv.ARMGraph) else self.declare(op)
            except Error as error:
                raise error.at(position_of(op)) from None
            self.ids[name] = word
            self.sections.name(word, name)
        elif not word:
            raise Error(f"'{name}' is defined in terms of itself")
        return word

    def id_of(self, attribute: Attribute) -> int:
        """For an operand of a type or of a decoration."""
        if isinstance(attribute, SymbolRefAttr):
            return self.symbol(attribute.root)
        if not isinstance(attribute, IntegerAttr | FloatAttr):
            raise Error(f"expected a symbol or a number, but found {attribute}")
        return self.constants.get(attribute, attribute.type)

    def size(self, name: str) -> int:
        """The id of a symbol that gives a type its size."""
        op = self.symbols.get(name)
        is_constant = isinstance(op, spirv.SpecConstant | kernels.Initializer)
        if not is_constant or not isinstance(self.symbols[name].type, IntegerType) or self.symbols[name].type is I1:
            raise Error(f"'{name}' gives a type its size, so it must be an integer specialisation constant")
        return self.symbol(name)

    def declare(self, op: Any) -> int:
        if isinstance(op, kernels.Initializer):
            return self.body_writer().initializer(op.body.entry, self.late)
        if isinstance(op, spirv.GlobalVariable):
            initializer = [] if op.initializer is None else [self.symbol(op.initializer)]
            pointer: Any = op.type
            name, operands = "OpVariable", [enums.StorageClassAttr.enum.cases[pointer.storage_class], *initializer]
        elif isinstance(op, spirv.SpecConstant) and isinstance(op.default_value, IntegerAttr | FloatAttr):
            stem, operands = scalar_instruction(op.default_value)
            name = f"OpSpec{stem}"
        elif isinstance(op, spirv.SpecConstantComposite):
            name, operands = "OpSpecConstantComposite", self.references(op.constituents)
        elif isinstance(op, spirv.EXTSpecConstantCompositeReplicate):
            name, operands = "OpSpecConstantCompositeReplicateEXT", self.references([op.constituent])
        else:
            raise op.error("has no form in a SPIR-V module")
        word = self.sections.new_id()
        self.sections.declare(name, [self.types.get(op.type).word, word, *operands])
        self.ids[op.sym_name] = word  # a decoration may lead back to it
        self.decorate(word, op)
        return word

    def result(self, section: list[int], name: str, type: TypeId, word: int, operands: Sequence[int] = ()) -> None:
        emit(section, opcode(name), [type_word(type), word, *operands])

    def decorate(self, word: int, op: Operation) -> None:
        for name, value in {**op.properties, **op.attributes}.items():
            is_foreign = name in op.attributes and name != "sym_visibility" and not isinstance(op, spirv.Func)
            if is_foreign or enums.decoration_of(name):
                self.sections.decorate(word, name, value)

    def body_writer(self) -> BodyWriter:
        return BodyWriter(self.sections, self.types, self.constants, self.symbol)

    def function(self, op: spirv.Func) -> None:
        out, type, word = self.sections.functions, op.function_type, self.symbol(op.sym_name)
        region = op.regions[0]
        linkage = op.linkage_attributes
        if region.is_empty and (linkage is None or linkage.linkage_type.value != "Import"):
            message = "'spirv.module' cannot contain external functions without 'Import' linkage_attributes"
            raise op.error(f"{message} (LinkageAttributes)", named=False)
        operands = [_number(op, "function_control"), type_word(self.types.get(type))]
        self.result(out, "OpFunction", self.types.get(type.results[0] if type.results else NONE), word, operands)
        self.decorate(word, op)
        writer = self.body_writer()
        arguments = region.arguments
        for index, input in enumerate(type.inputs):
            parameter = writer.define(arguments[index]) if arguments else self.sections.new_id()
            self.result(out, "OpFunctionParameter", self.types.get(input), parameter)
            if op.arg_attrs:
                self.decorate_parameter(parameter, op.arg_attrs[index].entries)
        if not region.is_empty:
            writer.function_body(region.entry, out)
        emit(out, opcode("OpFunctionEnd"), [])

    def decorate_parameter(self, word: int, attributes: Mapping[str, Attribute]) -> None:
        for name, value in attributes.items():
            if name == DECORATION and isinstance(value, enums.SpirvEnumAttr):
                self.sections.decorate(word, decorations.attribute_name(value.value), value)
            elif name.startswith(decorations.ARGUMENT_PREFIX):
                self.sections.decorate(word, name.removeprefix(decorations.ARGUMENT_PREFIX), value)

    def graph(self, op: spirv.ARMGraph) -> None:
        region, types, out = op.regions[0], self.types, self.sections.graphs
        if len(region) != 1:
            raise op.error("must have one block to be serialized")
        inputs = [types.get(each) for each in op.function_type.inputs]
        type = types.graph(inputs, [types.get(each) for each in op.function_type.results])
        self.result(out, "OpGraphARM", type, self.symbol(op.sym_name))
        writer = self.body_writer()
        for index, argument in enumerate(region.arguments):
            self.result(out, "OpGraphInputARM", inputs[index], writer.define(argument), [types.integer(index)])
        writer.ops(region.entry, None)
        out += writer.out
        emit(out, opcode("OpGraphEndARM"), [])


def _turn(op: Operation) -> int:
    """Variables and constants keep their order, and SPIR-V wants imported functions before the others."""
    if isinstance(op, spirv.Func):
        return 1 if op.regions[0].is_empty else 2
    return 2 if isinstance(op, spirv.EntryPoint | spirv.ARMGraphEntryPoint | spirv.ARMGraph) else 0
