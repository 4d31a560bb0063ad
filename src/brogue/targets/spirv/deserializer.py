"""From the binary form to a `spirv.module`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from brogue.analysis.verifier import verify
from brogue.dialects import spirv
from brogue.dialects.spirv import enums, grammar, kernels
from brogue.dialects.spirv.attributes import DECORATION
from brogue.dialects.spirv.structure import ENTRY_NAME, OTHER_EXTENSIONS, aliasing_decorations
from brogue.ir.access import offset_of
from brogue.ir.attributes import (
    UNIT,
    ArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    bool_attr,
)
from brogue.ir.builder import Job
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32, NONE, FunctionType
from brogue.support.diagnostics import Error, Position, emit
from brogue.targets.spirv import decorations
from brogue.targets.spirv.body_reader import BodyReader
from brogue.targets.spirv.decorations import enum_from, keyword_of
from brogue.targets.spirv.directory import Directory, misplaced
from brogue.targets.spirv.global_reader import Global, GlobalReader
from brogue.targets.spirv.misfits import misfits
from brogue.targets.spirv.plans import grammar_plan
from brogue.targets.spirv.words import (
    CONTINUED,
    HEADER_WORDS,
    check_count,
    instruction_name,
    opcode,
    read_words,
    take_string,
)

# These say where the binary came from, and nothing about what it does.
_COMMENTS: Final = frozenset(
    "OpNop OpSource OpSourceContinued OpSourceExtension OpMemberName OpModuleProcessed OpLine OpNoLine".split()
)
_IN_WORKGROUPS: Final = ("GLCompute", "Kernel", "TaskNV", "MeshNV", "TaskEXT", "MeshEXT")
_UNSUPPORTED: Final = ("OpConditional", "OpSamplerImageAddressingModeNV")
_ALIASING: Final = ("Aliased", "Restrict", "AliasedPointer", "RestrictPointer", "RelaxedPrecision")


def deserialize(data: bytes, name: str = "<bytes>") -> spirv.Module:
    """The verified module that a binary of either byte order holds. `name` stands in messages."""
    try:
        with Job():
            words = read_words(bytes(data))
            module = _verified(words, name)
            words.clear()  # the readers refer to each other, and would hold this memory until a collection
    except Error as error:
        raise error.at(Position(name)) from None
    return module


def _verified(words: list[int], name: str) -> spirv.Module:
    loose: set[int] = set()
    while True:
        directory = Directory(name, loose)
        module = _Deserializer(words, directory).module()
        try:
            verify(module)
        except Error as error:
            found = misfits(module) - loose
            if found:
                loose |= found
                continue
            op = error.diagnostics[0].subject
            offset = offset_of(op) if isinstance(op, Operation) else 0
            raise Error(f"at word {offset}: {error.message}" if offset else error.message) from None
        for message in directory.warnings:
            emit("warning", message, directory.position)
        return module


def _integers(numbers: Sequence[int]) -> ArrayAttr:
    return ArrayAttr([IntegerAttr(number, I32) for number in numbers])


class _Deserializer:
    def __init__(self, words: list[int], directory: Directory) -> None:
        self.words = words
        self.at = HEADER_WORDS  # of the next instruction
        self.body = Block()
        self.directory = directory
        self.globals = GlobalReader(self.directory, self.body, self.initializer)
        self.bodies = BodyReader(words, self.directory, self.globals)
        self.capabilities: dict[str, None] = {}
        self.extensions: dict[str, None] = {}
        self.attributes: dict[str, Attribute] = {}
        self.defined: set[int] = set()
        self.graphs: dict[int, Operation] = {}
        self.deferred: list[int] = []  # where the instructions are that name what comes after them

    def module(self) -> spirv.Module:
        version = self.words[1]
        if version & ~0xFF00 != 1 << 16 or not enums.VersionAttr.enum.is_valid(version >> 8 & 0xFF):
            raise Error(f"unsupported SPIR-V version: {version >> 16}.{version >> 8 & 0xFF}")
        while self.at < len(self.words):
            self.visit(self.at, self.instruction)
        for at in self.deferred:
            self.visit(at, self.entry_instruction)
        if not self.attributes:
            raise Error("the binary has no OpMemoryModel")
        self.globals.keep_promises()
        self.size_remaining_workgroups()
        known = enums.extension_attribute().enum.cases if self.extensions else {}
        others = [StringAttr(name) for name in self.extensions if name not in known]
        if others:
            self.attributes[OTHER_EXTENSIONS] = ArrayAttr(others)
        self.attributes["vce_triple"] = spirv.VerCapExtAttr(
            keyword_of(enums.VersionAttr, version >> 8 & 0xFF),
            [*self.capabilities],
            [name for name in self.extensions if name in known],
        )
        module = create_op(spirv.Module.SPEC, attributes=self.attributes, regions=[Region([self.body])])
        assert isinstance(module, spirv.Module)
        return module

    def visit(self, at: int, handle: Callable[[grammar.Entry, list[int], int], None]) -> None:
        number, self.at = self.words[at] & 0xFFFF, at + (self.words[at] >> 16)
        try:
            entry, operands = check_count(number, self.at - at - 1), self.words[at + 1 : self.at]
            if entry.name in CONTINUED:
                operands += self.continuation(entry.name)
            self.globals.offset = at
            handle(entry, operands, at)
        except Error as error:
            raise self.directory.located(error, instruction_name(number), at) from None

    def continuation(self, name: str) -> list[int]:
        """The further operands of a composite that is too long for one instruction."""
        words, number = self.words, opcode(f"{name}ContinuedINTEL")
        found: list[int] = []
        while self.at < len(words) and words[self.at] & 0xFFFF == number:
            start, self.at = self.at, self.at + (words[self.at] >> 16)
            found += words[start + 1 : self.at]
        return found

    def initializer(self, found: Global) -> Region:
        return self.bodies.constants.initializer(found)

    def new(self, id: int) -> int:
        if id in self.defined:
            raise Error(f"%{id} is defined twice")
        self.defined.add(id)
        return id

    def instruction(self, entry: grammar.Entry, operands: list[int], at: int) -> None:
        directory, types = self.directory, self.globals.types
        match entry.name:
            case "OpCapability":
                self.capabilities[keyword_of(enums.CapabilityAttr, operands[0])] = None
            case "OpExtension":
                self.extensions[take_string(operands)[0]] = None
            case "OpExtInstImport":
                directory.extended_sets[self.new(operands[0])] = take_string(operands[1:])[0]
            case "OpMemoryModel":
                self.attributes["addressing_model"] = enum_from(enums.AddressingModelAttr, operands[0])
                self.attributes["memory_model"] = enum_from(enums.MemoryModelAttr, operands[1])
            case "OpEntryPoint":
                directory.name_entry_point(operands[1], take_string(operands[2:])[0])
                self.deferred.append(at)
            case "OpExecutionMode" | "OpExecutionModeId" | "OpGraphEntryPointARM":
                self.deferred.append(at)
            case "OpString":
                directory.strings[self.new(operands[0])] = take_string(operands[1:])[0]
            case "OpName":
                directory.names[operands[0]] = take_string(operands[1:])[0]
            case "OpDecorate" | "OpDecorateString" | "OpDecorateId":
                directory.decorate(operands[0], operands[1:])
            case "OpMemberDecorate" | "OpMemberDecorateString" | "OpMemberDecorateIdEXT":
                directory.decorate(operands[0], operands[2:], operands[1])
            case "OpDecorationGroup":
                self.new(operands[0])
            case "OpGroupDecorate":
                for id in operands[1:]:
                    directory.apply_group(operands[0], id)
            case "OpGroupMemberDecorate" if len(operands) % 2:
                for id, member in zip(operands[1::2], operands[2::2], strict=True):
                    directory.apply_group(operands[0], id, member)
            case "OpTypeForwardPointer":
                types.forward(operands[0])
            case "OpFunction":
                self.function(operands)
            case "OpGraphARM":
                self.graph(operands)
            case "OpExtInstWithForwardRefsKHR":
                directory.leave_out_forward(operands[2])
            case "OpExtInst" if directory.extended_set(operands[2]) is None:
                pass
            case name if name.startswith("OpType") and entry.operands[0].kind == "IdResult":
                types.declare(name, self.new(operands[0]), operands[1:])
            case _ if [each.kind for each in entry.operands[:2]] == ["IdResultType", "IdResult"]:
                self.globals.declare(entry, types.get(operands[0]), self.new(operands[1]), operands[2:])
            case name if name.startswith(("OpAsmTarget", "OpAlias", "OpConstantString", "OpSpecConstantString")):
                self.globals.declaration(self.new(operands[0]), NONE, grammar_plan(name), operands[1:])
            case name if name.startswith(_UNSUPPORTED):
                raise Error(f"brogue lacks the instruction {name}")
            case name if name not in _COMMENTS:
                raise misplaced(name)

    def function_type(self, id: int) -> FunctionType:
        type = self.globals.types.get(id)
        if not isinstance(type, FunctionType):
            raise Error(f"%{id} is not the type of a function")
        return type

    def function(self, operands: list[int]) -> None:
        result, id, control, type_id = operands
        type, types, words = self.function_type(type_id), self.globals.types, self.words
        if types.get(result) is not (type.results[0] if type.results else NONE):
            raise Error(f"the result differs from that of '{type}'")
        attributes = self.directory.attributes(self.new(id))
        attributes["sym_name"] = StringAttr(self.directory.symbol(id, "fn"))
        attributes["function_type"] = TypeAttr(type)
        attributes["function_control"] = enum_from(enums.FunctionControlAttr, control)
        parameters = []
        for input in type.inputs:
            while self.at < len(words) and instruction_name(words[self.at] & 0xFFFF) in _COMMENTS:
                self.at += words[self.at] >> 16
            start, *rest = words[self.at : self.at + 3] or [0]
            if start != 3 << 16 | opcode("OpFunctionParameter") or types.get(rest[0]) is not input:
                raise Error(f"expected a parameter of type '{input}' at word {self.at}")
            parameters.append(rest[1])
            self.at += 3
        for each, input in zip(parameters, type.inputs, strict=True):
            self.assume_aliasing(each, input)
        if any(each in self.directory.decorations for each in parameters):
            attributes["arg_attrs"] = ArrayAttr([*map(self.parameter_attributes, parameters, type.inputs)])
        body = Region([Block(type.inputs)])
        self.at = self.bodies.read(self.at, body, parameters, False)
        if body.entry.first_op is None:
            body = Region()
        self.body.append(create_op(spirv.Func.SPEC, attributes=attributes, regions=[body]))

    def assume_aliasing(self, id: int, type: Type) -> None:
        """The dialect wants to be told whether a physical pointer aliases. One of which nothing is said may."""
        choices = aliasing_decorations(type)
        if choices and self.directory.decorations.get(id, {}).keys().isdisjoint(choices):
            self.directory.decorate(id, [decorations.NUMBERS[choices[0]]])

    def parameter_attributes(self, id: int, type: Type) -> DictionaryAttr:
        attributes: dict[str, Attribute] = {}
        choices = aliasing_decorations(type) or _ALIASING
        for keyword, value in self.directory.decorations.get(id, {}).items():
            if keyword in choices and value is UNIT and DECORATION not in attributes:
                attributes[DECORATION] = enums.DecorationAttr(keyword)
            else:
                attributes[decorations.ARGUMENT_PREFIX + decorations.attribute_name(keyword)] = value
        return DictionaryAttr(attributes)

    def graph(self, operands: list[int]) -> None:
        type, id = self.function_type(operands[0]), self.new(operands[1])
        body = Region([Block(type.inputs)])
        self.at = self.bodies.read(self.at, body, [], True)
        name = StringAttr(self.directory.symbol(id, "graph"))
        attributes = {"sym_name": name, "function_type": TypeAttr(type), "entry_point": bool_attr(False)}
        self.graphs[id] = self.body.append(create_op(spirv.ARMGraph.SPEC, attributes=attributes, regions=[body]))

    def interface(self, ids: Sequence[int]) -> ArrayAttr:
        for id in ids:
            if not isinstance(self.globals.get(id).symbol, spirv.GlobalVariable | kernels.Initializer):
                raise Error(f"%{id} is not a variable")
        return ArrayAttr([SymbolRefAttr(self.directory.symbols[id]) for id in ids])

    def entry_instruction(self, entry: grammar.Entry, operands: list[int], at: int) -> None:
        if entry.name == "OpGraphEntryPointARM":
            self.graph_entry_point(operands)
        elif entry.name == "OpEntryPoint":
            name, ids = take_string(operands[2:])
            model = enum_from(enums.ExecutionModelAttr, operands[0])
            function = self.directory.symbols[operands[1]]
            attributes = {"execution_model": model, "fn": SymbolRefAttr(function), "interface": self.interface(ids)}
            if function != name:
                attributes[ENTRY_NAME] = StringAttr(name)
            self.body.append(create_op(spirv.EntryPoint.SPEC, attributes=attributes))
        else:
            self.execution_mode(operands, entry.name == "OpExecutionModeId")

    def graph_entry_point(self, operands: list[int]) -> None:
        name, ids = take_string(operands[1:])
        graph = self.graphs.get(operands[0])
        if graph is None:
            raise Error(f"%{operands[0]} is not a graph")
        graph.set_attribute("sym_name", StringAttr(name))
        graph.set_attribute("entry_point", bool_attr(True))
        attributes = {"fn": SymbolRefAttr(name), "interface": self.interface(ids)}
        self.body.insert(create_op(spirv.ARMGraphEntryPoint.SPEC, attributes=attributes), graph)

    def has_one_workgroup_size(self, ids: list[int]) -> bool:
        """The built-in constant that would hold these sizes counts for each entry point."""
        cases = enums.ExecutionModeAttr.enum.cases
        for at in self.deferred:
            if self.words[at] & 0xFFFF in (opcode("OpExecutionMode"), opcode("OpExecutionModeId")):
                mode, *others = self.words[at + 2 : at + (self.words[at] >> 16)]
                if mode == cases["LocalSize"] or (mode == cases["LocalSizeId"] and others != ids):
                    return False
        return True

    def execution_mode(self, operands: list[int], has_ids: bool) -> None:
        if operands[0] not in self.directory.symbols:
            raise Error(f"%{operands[0]} is not a function")
        function, module_values = self.directory.symbols[operands[0]], self.globals
        mode, values = keyword_of(enums.ExecutionModeAttr, operands[1]), operands[2:]
        if has_ids:
            is_fixed = mode.endswith("Id") and all(module_values.get(id).is_constant for id in values)
            if mode == "LocalSizeId" and (
                module_values.workgroup_size or self.has_one_workgroup_size(values) or is_fixed
            ):
                sizes = [module_values.get(id) for id in values]
                if module_values.workgroup_size is None and not is_fixed:
                    module_values.specialize_workgroup_size(sizes)
                mode, values = "LocalSize", [module_values.default_of(size) for size in sizes]
            elif is_fixed:
                values = [module_values.number_of(id) for id in values]
            else:
                self.add_mode(spirv.ExecutionModeId, function, mode, ArrayAttr([*map(self.directory.promise, values)]))
                return
        if mode == "LocalSize":
            values = self.built_in_sizes() or values  # which overrule the mode
        self.add_mode(spirv.ExecutionMode, function, mode, _integers(values))

    def built_in_sizes(self) -> list[int]:
        found = self.globals.workgroup_size
        return [] if found is None else [self.globals.default_of(size) for size in found.members]

    def add_mode(self, cls: type[spirv.SpirvOp], function: str, mode: str, values: ArrayAttr) -> None:
        attributes = {"fn": SymbolRefAttr(function), "execution_mode": enums.ExecutionModeAttr(mode), "values": values}
        self.body.append(create_op(cls.SPEC, attributes=attributes))

    def size_remaining_workgroups(self) -> None:
        """A built-in size that is constant has no symbol, so each entry point needs it as a mode."""
        if self.globals.workgroup_size is not None and self.globals.workgroup_size.is_constant:
            ops = self.body.ops
            sized = {op.fn for op in ops if isinstance(op, spirv.ExecutionMode) and op.execution_mode == "LocalSize"}
            for op in ops:
                if isinstance(op, spirv.EntryPoint) and op.execution_model in _IN_WORKGROUPS and op.fn not in sized:
                    sized.add(op.fn)
                    self.add_mode(spirv.ExecutionMode, op.fn, "LocalSize", _integers(self.built_in_sizes()))
