"""The values that a binary defines outside its functions: constants, specialisation constants and variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.dialects import spirv
from brogue.dialects.spirv import enums, grammar, kernels
from brogue.dialects.spirv.specialization import Specialization
from brogue.dialects.spirv.types import is_composite, is_scalar, member_count, member_type
from brogue.ir.attributes import ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr, float_from_bits
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region
from brogue.ir.elements import DenseElementsAttr, dense_from_bits
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, I32, NONE, IntegerType, RankedTensorType, ShapedType, VectorType, bit_width
from brogue.support.diagnostics import Error
from brogue.targets.spirv.decorations import keyword_of
from brogue.targets.spirv.directory import Directory, check_size, misplaced
from brogue.targets.spirv.plans import Plan, grammar_plan, plan_for
from brogue.targets.spirv.type_reader import TypeReader
from brogue.targets.spirv.words import instruction_name, number_from, opcode

_WORKGROUP_SIZE: Final = StringAttr("WorkgroupSize")


class Global:
    """A function makes an op for it at each use: of `spec`, with one property, or else by `plan`, from `words`."""

    def __init__(self, id: int, type: Type, members: Sequence[Global] = ()) -> None:
        self.id = id
        self.type = type
        self.members = members
        self.parts: int = 1 + sum([member.parts for member in members])
        self.value: Attribute | None = None  # of a constant, or the default of a specialisation constant
        self.is_constant = False
        self.is_null = False
        self.symbol: Operation | None = None
        self.spec: OpSpec | None = None
        self.properties: tuple[Attribute | None, ...] = ()
        self.plan: Plan | None = None
        self.words: list[int] = []
        self.offset = 0  # of its instruction
        check_size(self.parts, 0)

    def made_by(self, cls: Any, *properties: Attribute) -> Global:
        self.spec, self.properties = cls.SPEC, properties
        return self


class GlobalReader:
    """`initializer` gives the region that makes a value of constants."""

    def __init__(self, directory: Directory, module: Block, initializer: Callable[[Global], Region]) -> None:
        self.initializer = initializer
        self.directory = directory
        self.module = module
        self.types = TypeReader(directory, self)
        self.values: dict[int, Global] = {}
        self.offset = 0  # of the instruction that is being read
        self.workgroup_size: Global | None = None
        self._symbols: dict[str, Operation] = {}
        self._defaults = Specialization(self._symbols.get, {})

    def get(self, id: int) -> Global:
        if id not in self.values:
            raise Error(f"%{id} is not a value that is defined before this")
        return self.values[id]

    def declare(self, entry: grammar.Entry, type: Type, id: int, operands: Sequence[int]) -> None:
        found = self.values[id] = self._read(entry, type, id, operands)
        found.offset = self.offset
        if self.directory.decorations.get(id, {}).get("BuiltIn") is _WORKGROUP_SIZE:
            if entry.name != "OpVariable":
                self.workgroup_size = found
                if not found.is_constant:
                    self.symbol_of(found)

    def _read(self, entry: grammar.Entry, type: Type, id: int, operands: Sequence[int]) -> Global:
        is_declared = isinstance(type, spirv.DeclaredType)
        match entry.name:
            case "OpConstant" | "OpConstantCompositeReplicateEXT" if is_declared:
                return _by_plan(Global(id, type), grammar_plan(entry.name), operands)
            case "OpSpecConstant" | "OpVariable" if is_declared:
                return self.declaration(id, type, grammar_plan(entry.name), operands)
            case "OpConstant" | "OpConstantTrue" | "OpConstantFalse":
                return _constant(Global(id, type), _scalar(entry.name, type, operands))
            case "OpSpecConstant" | "OpSpecConstantTrue" | "OpSpecConstantFalse":
                found = Global(id, type)
                found.value = _scalar(entry.name, type, operands)
            case "OpConstantComposite" | "OpSpecConstantComposite":
                found = self._composite(id, type, [self.get(each) for each in operands])
                if found.is_constant or found.plan is not None:
                    return found
            case "OpConstantCompositeReplicateEXT":
                member = self.get(operands[0])
                is_spread = member.spec is spirv.EXTConstantCompositeReplicate.SPEC
                value = member.properties[0] if is_spread or (member.is_constant and member.value is not None) else None
                if value is None:
                    return _by_plan(Global(id, type), grammar_plan(entry.name), operands)
                return Global(id, type).made_by(spirv.EXTConstantCompositeReplicate, value)
            case "OpSpecConstantCompositeReplicateEXT" if (
                is_composite(type) and self.get(operands[0]).value is not None and is_scalar(self.get(operands[0]).type)
            ):
                parts = {"type": TypeAttr(type), "constituent": self.symbol_of(self.get(operands[0]))}
                return self._define(Global(id, type), spirv.EXTSpecConstantCompositeReplicate, parts)
            case "OpSpecConstantOp":
                return _by_plan(Global(id, type), _plan(operands[0]), operands[1:])
            case "OpConstantNull":
                found = self._null(id, type)
                found.is_null = True
                return found
            case "OpUndef":
                return Global(id, type).made_by(spirv.Undef)
            case "OpGraphConstantARM":
                return Global(id, type).made_by(spirv.ARMGraphConstant, IntegerAttr(operands[0], I32))
            case "OpVariable":
                return self._variable(Global(id, type), operands)
            case name:
                plan = grammar_plan(name)
                if plan.is_declaration:
                    return self.declaration(id, type, plan, operands)
                if not plan.is_constant:
                    raise Error(f"{name} cannot stand outside a function")
                return _by_plan(Global(id, type), _plan(entry.number), operands)
        self.symbol_of(found)
        return found

    def declaration(self, id: int, type: Type, plan: Plan, operands: Sequence[int]) -> Global:
        """An instruction that has no symbol of its own in the dialect stands in an initializer."""
        found = _by_plan(Global(id, type), plan, operands)
        found.offset = self.offset
        found.symbol = self._computed(self.directory.symbol(id, "id"), found)
        found.plan = None
        self.values[id] = found
        return found.made_by(spirv.ReferenceOf, SymbolRefAttr(self.directory.symbols[id]))

    def keep_promises(self) -> None:
        """Give each id that an attribute names the symbol that was promised for it."""
        for id in self.directory.promised:
            name = self.directory.symbols[id]
            if name not in self._symbols:
                self._computed(name, self.values.get(id) or Global(id, NONE))

    def operand(self, id: int) -> Attribute:
        found = self.get(id)
        if found.is_constant and found.value is not None and is_scalar(found.type):
            return found.value
        return self.directory.promise(id) if found.is_constant else self.symbol_of(found)

    def _composite(self, id: int, type: Type, members: Sequence[Global]) -> Global:
        if isinstance(type, spirv.DeclaredType | spirv.SpecArrayType):
            return _constructed(Global(id, type, members), grammar_plan("OpCompositeConstruct"))
        is_splat = isinstance(type, spirv.CooperativeMatrixType)
        if isinstance(type, spirv.TensorArmType) and type.has_rank:
            wanted: Any = [type.clone(type.shape[1:]) if type.rank > 1 else type.element_type] * len(members)
            count: int | None = type.shape[0]
        else:
            count = 1
            if not is_splat:
                count = member_count(type) if is_composite(type) else None
            wanted = count == len(members) and [member_type(type, index) for index in range(len(members))]
        if count != len(members) or wanted != [member.type for member in members]:
            raise Error(f"the constituents do not make a '{type}'")
        found = Global(id, type, members)
        is_named = [
            member.is_constant or (member.spec is spirv.ReferenceOf.SPEC and not is_splat) for member in members
        ]
        if not all(is_named) or not members:
            return _constructed(found, _plan(opcode("OpCompositeConstruct")))
        if not all(member.is_constant for member in members):
            return found
        values: list[Any] = [member.value for member in members]
        if None in values or not isinstance(type, ShapedType | spirv.ArrayType):
            return _constant(found, None)
        if isinstance(type, spirv.ArrayType):
            return _constant(found, ArrayAttr(values))
        if isinstance(values[0], DenseElementsAttr):
            check_size(type.num_elements, 0)
            return _constant(found, dense_from_bits(type, [bits for each in values for bits in each.bit_patterns()]))
        return _constant(found, DenseElementsAttr(type, values))

    def _null(self, id: int, type: Type) -> Global:
        if is_scalar(type):
            return _constant(Global(id, type), _from_bits(0, type))
        if isinstance(type, spirv.TensorArmType | spirv.CooperativeMatrixType) and is_scalar(type.element_type):
            return _constant(Global(id, type), dense_from_bits(type, [0]))
        count = member_count(type) if is_composite(type) else None
        if count is None:
            return _by_plan(Global(id, type), _plan(opcode("OpConstantNull")), [])
        if isinstance(type, spirv.StructType):
            return self._zeros(id, type, [self._null(id, member) for member in type.body])
        if isinstance(type, spirv.ArrayType) and is_scalar(type.element_type) and count > 0xFFFF - 3:
            return _constant(Global(id, type), dense_from_bits(RankedTensorType([count], type.element_type), [0]))
        member = self._null(id, member_type(type))
        check_size(count * member.parts, 0)
        return self._zeros(id, type, [member] * count)

    def _zeros(self, id: int, type: Type, members: list[Global]) -> Global:
        if members and all(member.is_constant for member in members):
            return self._composite(id, type, members)
        return _by_plan(Global(id, type), _plan(opcode("OpConstantNull")), [])  # it holds a pointer

    def _variable(self, found: Global, operands: Sequence[int]) -> Global:
        storage_class = keyword_of(enums.StorageClassAttr, operands[0])
        if not isinstance(found.type, spirv.PointerType) or found.type.storage_class != storage_class:
            raise Error(f"'{found.type}' is not a pointer into {storage_class}")
        parts: dict[str, Attribute] = {"type": TypeAttr(found.type)}
        if len(operands) > 1:
            parts["initializer"] = self._initial_value(found, self.get(operands[1]))
        return self._define(found, spirv.GlobalVariable, parts)

    def _initial_value(self, variable: Global, value: Global) -> SymbolRefAttr:
        if value.spec is spirv.ReferenceOf.SPEC:
            return self.symbol_of(value)
        name = self.directory.fresh(f"{self.directory.symbol(variable.id, 'var')}_initializer", value.id)
        return SymbolRefAttr(self._computed(name, value).sym_name)

    def _computed(self, name: str, value: Global) -> kernels.Initializer:
        op = kernels.Initializer(name, regions=[self.initializer(value)])
        self._symbols[op.sym_name] = self.module.append(op)
        return op

    def symbol_of(self, found: Global) -> SymbolRefAttr:
        """Where the dialect wants a symbol, a constant becomes a specialisation constant that has no `spec_id`."""
        if found.symbol is None:
            if is_scalar(found.type) and found.value is not None:
                self._define(found, spirv.SpecConstant, {"default_value": found.value})
            elif found.plan is None and len(found.members) == (member_count(found.type) if found.members else -1):
                parts = {"type": TypeAttr(found.type), "constituents": ArrayAttr([*map(self.symbol_of, found.members)])}
                self._define(found, spirv.SpecConstantComposite, parts)
            else:
                name = self.directory.symbol(found.id, "value")
                found.symbol = self._symbols.get(name) or self._computed(name, found)
        return SymbolRefAttr(found.symbol.sym_name)  # type: ignore[union-attr]

    def _define(self, found: Global, cls: Any, parts: dict[str, Attribute]) -> Global:
        directory, is_variable = self.directory, cls is spirv.GlobalVariable
        if found.is_constant:
            name = directory.fresh(f"spirv_const_{found.id}_{len(self.module)}", found.id)
            if self.values.get(found.id) is found and found.spec is None:  # and not a part of a null constant
                parts = directory.attributes(found.id) | parts
        else:
            name = directory.symbol(found.id, "var" if is_variable else "spec_const")
            parts = directory.attributes(found.id) | parts
        found.symbol = self.module.append(create_op(cls.SPEC, attributes=parts | {"sym_name": StringAttr(name)}))
        self._symbols[name] = found.symbol
        if found.spec is None and found.plan is None:
            found.made_by(spirv.AddressOf if is_variable else spirv.ReferenceOf, SymbolRefAttr(name))
        return found

    def specialize_workgroup_size(self, sizes: Sequence[Global]) -> None:
        """Give the sizes of a LocalSizeId mode as the built-in constant, which the dialect can hold."""
        self.workgroup_size = self._composite(0, VectorType([3], sizes[0].type), sizes)
        self.directory.names[0] = "workgroup_size"
        self.directory.decorations[0] = {"BuiltIn": _WORKGROUP_SIZE}
        self.symbol_of(self.workgroup_size)

    def default_of(self, found: Global) -> int:
        """0 for an expression that has no value until a launch sets its constants."""
        if not isinstance(found.type, IntegerType):
            raise Error(f"%{found.id} must be an integer constant")
        if isinstance(found.value, IntegerAttr):
            return found.value.unsigned
        return self._defaults.value(self.symbol_of(found).root) or 0

    def number_of(self, id: int) -> int:
        if not self.get(id).is_constant:
            raise Error(f"%{id} must be a constant that a launch cannot override")
        return self.default_of(self.get(id))

    def plain(self, id: int) -> Any:
        found = self.get(id)
        return [self.number_of(each.id) for each in found.members] if found.members else self.number_of(id)

    def specialized(self, id: int) -> bool:
        return not self.get(id).is_constant

    def size_symbol(self, id: int) -> SymbolRefAttr:
        found = self.get(id)
        if not isinstance(found.type, IntegerType) or found.type is I1:
            raise Error(f"%{id} is not an integer constant")
        return self.symbol_of(found)

    def default_size(self, id: int) -> int:
        return self._defaults.size(self.size_symbol(id).root)


def _constant(found: Global, value: Attribute | None) -> Global:
    """With no `value`, as for a struct or a matrix, it is used through a symbol."""
    found.is_constant, found.value = True, value
    return found if value is None else found.made_by(spirv.Constant, value)


def _plan(number: int) -> Plan:
    plan = plan_for(grammar.CORE, number)
    if plan is None or not plan.has_result:
        raise misplaced(instruction_name(number))
    return plan


def _by_plan(found: Global, plan: Plan, operands: Sequence[int]) -> Global:
    found.plan, found.words = plan, list(operands)
    return found


def _constructed(found: Global, plan: Plan) -> Global:
    return _by_plan(found, plan, [member.id for member in found.members])


def _from_bits(bits: int, type: Type) -> Attribute:
    return IntegerAttr(bits, type) if isinstance(type, IntegerType) else float_from_bits(bits, type)


def _scalar(name: str, type: Type, operands: Sequence[int]) -> Attribute:
    is_bool = name.endswith(("True", "False"))
    if not is_scalar(type) or is_bool != (type is I1):
        raise Error(f"the result cannot be a '{type}'")
    return _from_bits(int(name.endswith("True")) if is_bool else number_from(operands, bit_width(type)), type)
