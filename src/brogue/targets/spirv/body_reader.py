"""Reads the instructions of a function into blocks. Phis become block arguments."""

from __future__ import annotations

from typing import Any, Final, final

from brogue.dialects import spirv
from brogue.dialects.spirv import enums, grammar
from brogue.dialects.spirv.control_flow import literal_type
from brogue.dialects.spirv.grammar_ops import brought_ids
from brogue.dialects.spirv.types import signless
from brogue.ir.access import store_properties, stored_properties
from brogue.ir.attributes import ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.construction import assign_attributes
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    give_operands,
    link_op,
    new_op,
    set_results,
    set_successors,
)
from brogue.ir.elements import DenseElementsAttr, dense_from_bits, i32_array
from brogue.ir.locations import UNKNOWN_LOCATION, FileLoc, Location
from brogue.ir.spec import OPERAND_SEGMENTS, OPTIONAL, SINGLE, Field, OpSpec
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32, NONE, VectorType
from brogue.support.diagnostics import Error
from brogue.targets.spirv import plans
from brogue.targets.spirv.constant_reader import ConstantReader
from brogue.targets.spirv.decorations import enum_from
from brogue.targets.spirv.directory import Directory, misplaced
from brogue.targets.spirv.global_reader import GlobalReader
from brogue.targets.spirv.plans import Plan, Step, grammar_plan, plan_for, twin_of
from brogue.targets.spirv.structurizer import Construct, structurize
from brogue.targets.spirv.words import check_count, instruction_name, number_from, opcode, take_string

_EXTENDED: Final = opcode("OpExtInst")
_ALIGNED: Final = 2  # in a memory access


@final
class Recipe:
    """Makes the op that stands for a module-level value."""

    def __init__(self, spec: OpSpec, properties: tuple[Attribute | None, ...], type: Type) -> None:
        self.spec = spec
        self.properties = properties
        self.type = type


@final
class BodyReader:
    def __init__(self, words: list[int], directory: Directory, module_values: GlobalReader) -> None:
        self.words = words
        self.directory = directory
        self.globals = module_values
        self.types: dict[int, Type] = module_values.types.known
        self.decorated: dict[int, dict[str, Attribute]] = directory.decorations
        self.plans: dict[int, Plan | None] = {}
        self.extended_plans: dict[tuple[str, int], Plan | None] = {}
        self.recipes: dict[int, Recipe] = {}
        self.offset = 0  # of the instruction that is being read
        self.where: Location = UNKNOWN_LOCATION
        self.loose: set[int] = directory.loose
        self.constants = ConstantReader(self)
        # The rest is of one function.
        self.region = Region()
        self.values: dict[int, Value] = {}
        self.blocks: dict[int, Block] = {}
        self.block: Block | None = None
        self.before: Operation | None = None
        self.phis: dict[tuple[Block, Block], list[int]] = {}
        self.constructs: list[Construct] = []
        self.outputs: dict[int, Value] = {}

    def read(self, at: int, region: Region, parameters: list[int], is_graph: bool) -> int:
        """Fill `region`, whose entry block has the parameters; returns where the next function may start."""
        self.region, self.values, self.blocks, self.phis, self.constructs, self.outputs = region, {}, {}, {}, [], {}
        self.block = region.entry if is_graph else None
        self.before = None
        self.where = UNKNOWN_LOCATION
        words, last = self.words, opcode("OpGraphEndARM" if is_graph else "OpFunctionEnd")
        number = 0
        try:
            for index, id in enumerate(parameters):
                self.bind(id, region.entry.arguments[index])
            while at < len(words):
                self.offset = at
                number, end = words[at] & 0xFFFF, at + (words[at] >> 16)
                if number == last:
                    self.finish(is_graph)
                    return end
                if number not in self.plans:
                    self.plans[number] = plan_for(grammar.CORE, number)
                plan = self.plans[number]
                if plan is None:
                    self.irregular(number, words[at + 1 : end])
                elif not plan.has_result:
                    self.regular(plan, NONE, words, at + 1, end)
                elif end < at + (3 if plan.has_type else 2):
                    raise Error("the result is missing")
                elif not plan.has_type:
                    self.define(words[at + 1], self.regular(plan, NONE, words, at + 2, end))
                else:
                    self.define(words[at + 2], self.regular(plan, self.type(words[at + 1]), words, at + 3, end))
                at = end
            raise Error("the binary ends inside a function")
        except Error as error:
            raise self.directory.located(error, instruction_name(number), self.offset) from None

    def type(self, id: int) -> Type:
        type = self.types.get(id)
        return self.globals.types.get(id) if type is None else type

    def bind(self, id: int, value: Value) -> None:
        if id in self.values:
            raise Error(f"%{id} is defined twice")
        self.values[id] = value

    def define(self, id: int, op: Operation) -> None:
        self.bind(id, op.result)
        if id in self.decorated:
            assign_attributes(op, self.directory.attributes(id))

    def add(self, spec: OpSpec, operands: list[Value], type: Type) -> Operation:
        """A new op at the place being read; it has no result if `type` is none."""
        block = self.block
        if block is None:
            raise Error("this must stand in a block")
        op = new_op(spec, self.where, self.offset)
        if operands:
            give_operands(op, operands)
        if type is not NONE:
            set_results(op, [type])
        link_op(block, op, self.before)
        if spec.is_terminator:
            self.block = None
            self.where = UNKNOWN_LOCATION
        return op

    def value(self, id: int) -> Value:
        value = self.values.get(id)
        if value is not None:
            return value
        recipe = self.recipes.get(id)
        if recipe is None:
            found = self.globals.get(id)
            if found.plan is not None:
                return self.constants.computed(found, found.plan)
            if found.spec is None:
                self.globals.symbol_of(found)
            assert found.spec is not None
            recipe = self.recipes[id] = Recipe(found.spec, found.properties, found.type)
            if id in self.decorated and found.symbol is None and "BuiltIn" not in self.decorated[id]:
                self.decorate(id, self.value(id))
        op = self.add(recipe.spec, [], recipe.type)
        if recipe.type is NONE:
            set_results(op, [NONE])
        store_properties(op, recipe.properties)
        return op.result

    def decorate(self, id: int, value: Value) -> None:
        assign_attributes(self.add(spirv.MlirDecorate.SPEC, [value], NONE), self.directory.attributes(id))

    def regular(self, plan: Plan, type: Type, words: list[int], at: int, end: int) -> Operation:
        if self.loose and self.offset in self.loose:
            plan = twin_of(plan)
        if plan.is_from_grammar:
            return self.from_grammar(plan, type, words, at, end)
        if plan.has_result and type is NONE:
            raise Error("the result cannot be void")
        operands: list[Value] = []
        properties = plan.spec.initial_properties
        if not plan.is_plain:
            try:
                properties = self.fields(plan, words, at, end, operands)
            except Error:  # such as a scope that a launch can change, or the ids that a memory access brings
                return self.from_grammar(twin_of(plan), type, words, at, end)
        elif end - at != plan.single_operands:
            raise Error(f"expected {plan.single_operands} operands, but found {end - at}")
        else:
            while at < end:
                operands.append(self.value(words[at]))
                at += 1
        declared = type
        if plan.refuses_signed:
            type = _accepted(plan.spec.results, 0, type)
            for index, value in enumerate(operands):
                operands[index] = self.with_signedness(value, _accepted(plan.spec.operands, index, value.type))
        for index, leader in enumerate(plan.same_types):
            wanted = type if leader < 0 else operands[leader].type
            if operands[index].type is not wanted:
                operands[index] = self.with_signedness(operands[index], wanted)
        op = self.add(plan.spec, operands, type if plan.has_result else NONE)
        store_properties(op, properties)
        return op if type is declared else self.bitcast(op.result, declared)

    def from_grammar(self, plan: Plan, type: Type, words: list[int], at: int, end: int) -> Operation:
        operands: list[Value] = []
        properties = self.fields(plan, words, at, end, operands)
        op = self.add(plan.spec, operands, NONE)
        if plan.has_result:
            set_results(op, [type])
        store_properties(op, properties)
        return op

    def with_signedness(self, value: Value, type: Type) -> Value:
        """SPIR-V lets an instruction mix signed and unsigned integers where the op wants one type."""
        if value.type is type or signless(value.type) is not signless(type):
            return value
        op = value.op
        if op is not None and op.spec is spirv.Constant.SPEC and not value.is_used:
            held = stored_properties(op)[0]
            if isinstance(held, IntegerAttr):
                store_properties(op, (IntegerAttr(held.unsigned, type),))
            elif isinstance(held, DenseElementsAttr):
                store_properties(op, (dense_from_bits(type, held.stored_patterns()),))
            value.set_type(type)
            return value
        return self.bitcast(value, type).result

    def bitcast(self, value: Value, type: Type) -> Operation:
        return self.add(spirv.DIALECT.op("spirv.Bitcast").SPEC, [value], type)

    def fields(
        self, plan: Plan, words: list[int], at: int, end: int, operands: list[Value]
    ) -> tuple[Attribute | None, ...]:
        """The properties of a regular op; its operands are added to `operands`."""
        properties = list(plan.spec.initial_properties)
        sizes: list[int] = []
        is_aligned = False
        for step in plan.steps:
            kind = step.kind
            if kind == plans.INTEGERS:
                properties[step.index] = ArrayAttr([IntegerAttr(word, I32) for word in words[at:end]])
                at = end
            elif at == end and step.arity == SINGLE:
                raise Error("an operand is missing")
            elif kind == plans.VALUE or kind == plans.BROUGHT:
                count = end - at if step.arity > OPTIONAL else min(1, end - at)
                if kind == plans.BROUGHT:
                    count = brought_ids(step.storage, properties[step.index])
                if at + count > end:
                    raise Error("an operand is missing")
                sizes.append(count)
                for _ in range(count):
                    operands.append(self.constants.any_id(words[at]) if plan.is_from_grammar else self.value(words[at]))
                    at += 1
            elif kind == plans.STRING and at < end:
                text, rest = take_string(words[at:end])
                properties[step.index], at = StringAttr(text), end - len(rest)
            elif at < end and (is_aligned or kind != plans.ALIGNMENT):
                if kind != plans.STORAGE_CLASS:
                    properties[step.index] = self.literal(step, words[at])
                is_aligned = kind == plans.ENUM and words[at] & _ALIGNED != 0
                at += 1
        if at < end:
            raise Error(f"'{plan.spec.name}' has no place for the last {end - at} of the operands")
        if plan.spec.operand_segments >= 0:
            properties[plan.spec.operand_segments] = i32_array(sizes)
        return tuple(properties)

    def literal(self, step: Step, word: int) -> Attribute:
        if step.kind == plans.TYPE:
            return TypeAttr(self.type(word))
        if step.kind == plans.SET:
            return StringAttr(self.directory.extended_sets[word])
        if step.kind == plans.INTEGER or step.kind == plans.ALIGNMENT:
            return IntegerAttr(word, I32)
        if step.kind == plans.CONSTANT:
            word = self.globals.number_of(word)
        attribute = step.attributes.get(word)
        if attribute is None:
            attribute = step.attributes[word] = enum_from(step.storage, word)
        return attribute

    def block_of(self, id: int) -> Block:
        block = self.blocks.get(id)
        if block is None:
            block = self.blocks[id] = self.region.append(Block()) if self.blocks else self.region.entry
        return block

    def current(self) -> Block:
        if self.block is None:
            raise Error("this must stand in a block")
        return self.block

    def irregular(self, number: int, operands: list[int]) -> None:
        if number == _EXTENDED and len(operands) >= 4:
            self.extended(operands)
            return
        name = check_count(number, len(operands)).name
        if name == "OpLabel":
            if self.block is not None or self.block_of(operands[0]).first_op is not None:
                raise Error("a block starts twice, or before the last one has ended")
            self.block = self.block_of(operands[0])
        elif name == "OpBranch":
            self.branch(spirv.Branch.SPEC, [], operands, {})
        elif name == "OpBranchConditional":
            attributes: dict[str, Attribute] = {OPERAND_SEGMENTS: i32_array([1, 0, 0])}
            if len(operands) > 3:
                attributes["branch_weights"] = ArrayAttr([IntegerAttr(word, I32) for word in operands[3:]])
            self.branch(spirv.BranchConditional.SPEC, [self.value(operands[0])], operands[1:3], attributes)
        elif name == "OpSwitch":
            self.switch(operands)
        elif name == "OpPhi":
            self.phi(operands)
        elif name == "OpSelectionMerge":
            control = enum_from(enums.SelectionControlAttr, operands[1])
            self.constructs.append(Construct(self.current(), self.block_of(operands[0]), None, control, self.offset))
        elif name == "OpLoopMerge":
            self.loop_merge(operands)
        elif name == "OpFunctionCall":
            op = self.add(spirv.FunctionCall.SPEC, [self.value(id) for id in operands[3:]], self.type(operands[0]))
            op.set_attribute("callee", SymbolRefAttr(self.directory.symbol(operands[2], "fn")))
            if op.results:
                self.define(operands[1], op)
        elif name == "OpUndef":
            self.globals.declare(check_count(number, 2), self.type(operands[0]), operands[1], [])
        elif name == "OpFunctionParameter":
            raise Error("the function's type has no place for this parameter")
        elif name == "OpGraphInputARM":
            index, arguments = self.globals.number_of(operands[2]), self.region.entry.arguments
            if len(operands) > 3 or index >= len(arguments) or arguments[index].type is not self.type(operands[0]):
                raise Error("the graph's type has no such input")
            self.bind(operands[1], arguments[index])
        elif name == "OpGraphSetOutputARM" and len(operands) == 2:
            self.outputs[self.globals.number_of(operands[1])] = self.value(operands[0])
        elif name == "OpLine":
            self.where = FileLoc(self.directory.strings.get(operands[0], "<unknown>"), operands[1], operands[2])
        elif name == "OpNoLine":
            self.where = UNKNOWN_LOCATION
        elif name == "OpExtInstWithForwardRefsKHR":
            self.directory.leave_out_forward(operands[2])
        elif name != "OpNop":
            raise misplaced(name)

    def extended(self, operands: list[int]) -> None:
        name = self.directory.extended_set(operands[2])
        if name is None:
            return
        if name not in (grammar.GLSL, grammar.OPENCL):
            op = self.regular(grammar_plan("OpExtInst"), self.type(operands[0]), operands, 2, len(operands))
            self.define(operands[1], op)
            return
        key = name, operands[3]
        if key not in self.extended_plans:
            self.extended_plans[key] = plan_for(name, operands[3])
        plan = self.extended_plans[key]
        if plan is None:
            raise Error(f"{name} has no instruction {operands[3]}")
        op = self.regular(plan, self.type(operands[0]), operands, 4, len(operands))
        if plan.has_result:
            self.define(operands[1], op)

    def branch(self, spec: OpSpec, operands: list[Value], labels: list[int], parts: dict[str, Attribute]) -> None:
        op = self.add(spec, operands, NONE)
        set_successors(op, [self.block_of(label) for label in labels])
        assign_attributes(op, parts)

    def switch(self, operands: list[int]) -> None:
        selector = self.value(operands[0])
        type = literal_type(selector.type)
        if type is None:
            raise Error(f"the selector cannot be a '{selector.type}'")
        size = (type.width + 31) // 32
        if (len(operands) - 2) % (size + 1):
            raise Error("a case has no target")
        starts = list(range(2, len(operands), size + 1))
        parts: dict[str, Attribute] = {
            OPERAND_SEGMENTS: i32_array([1, 0, 0]),
            "case_operand_segments": i32_array([0] * len(starts)),
        }
        if starts:
            literals = [number_from(operands[at : at + size], type.width) for at in starts]
            parts["literals"] = dense_from_bits(VectorType([len(starts)], type), literals)
        self.branch(spirv.Switch.SPEC, [selector], [operands[1], *[operands[at + size] for at in starts]], parts)

    def phi(self, operands: list[int]) -> None:
        block = self.current()
        if len(operands) % 2 or block.is_entry:
            raise Error("a phi needs a value for each block before its own")
        self.bind(operands[1], block.add_argument(self.type(operands[0])))
        if operands[1] in self.decorated:
            self.decorate(operands[1], self.values[operands[1]])
        for at in range(2, len(operands), 2):
            self.phis.setdefault((self.block_of(operands[at + 1]), block), []).append(operands[at])

    def loop_merge(self, operands: list[int]) -> None:
        header, control = self.current(), enum_from(enums.LoopControlAttr, operands[2])
        merge, latch = self.block_of(operands[0]), self.block_of(operands[1])
        self.constructs.append(Construct(header, merge, latch, control, self.offset))
        if len(operands) > 3:
            self.constructs[-1].parameters = ArrayAttr([IntegerAttr(word, I32) for word in operands[3:]])

    def finish(self, is_graph: bool) -> None:
        if is_graph:
            if sorted(self.outputs) != list(range(len(self.outputs))):
                raise Error("an output of the graph is not set")
            self.add(spirv.ARMGraphOutputs.SPEC, [self.outputs[index] for index in range(len(self.outputs))], NONE)
            return
        for id, block in self.blocks.items():
            if block.last_op is None or not block.last_op.spec.is_terminator:
                raise Error(f"the block %{id} is missing, or has no end")
        for edge, ids in self.phis.items():
            branch: Any = edge[0].last_op
            if edge[1] not in edge[0].successors:
                raise Error("a phi names a block that does not branch to its own")
            self.block, self.before = edge[0], branch
            values = [self.value(id) for id in ids]
            for index, target in enumerate(edge[0].successors):
                if target is edge[1]:
                    branch.set_successor_operands(index, values)
        if self.constructs:
            structurize(self.region, self.constructs)


def _accepted(fields: list[Field], index: int, type: Type) -> Type:
    """`type`, without its signedness if the field at `index` is the better for that."""
    constraint = fields[index].constraint if index < len(fields) else None
    return type if constraint is None or constraint.accepts(type) else signless(type)
