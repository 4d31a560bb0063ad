"""Makes ops of the `spirv` dialect by the names of their instructions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.extensions import Extensions
from brogue.conversions.llvm_to_spirv.types import is_bool, is_integer, lanes, pointer_type, scalar, shaped_like, width
from brogue.dialects import spirv
from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.spirv import enums, grammar, kernels
from brogue.ir.attributes import UNIT, ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import dense_splat
from brogue.ir.locations import Location
from brogue.ir.spec import SINGLE, VARIADIC
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, I32, FunctionType, IntegerType, VectorType
from brogue.support.diagnostics import Error

V = Value[Any]
Decoration = tuple[str | int, ...]
"""A name, then the operands."""

_HINTS: Final[dict[str | int, str]] = dict.fromkeys(
    ["NoSignedWrap", "NoUnsignedWrap"], "SPV_KHR_no_integer_wrap_decoration"
)
_SCALAR_BUILT_INS: Final = "GlobalLinearId LocalInvocationIndex".split()
_VECTOR_BUILT_INS: Final = (
    "GlobalInvocationId LocalInvocationId WorkgroupId GlobalSize WorkgroupSize NumWorkgroups GlobalOffset"
    " EnqueuedWorkgroupSize"
).split()


def decorations(listed: Sequence[Decoration], prefix: str = "") -> dict[str, Attribute]:
    """The attributes that carry these decorations."""
    found: dict[str, Attribute] = {}
    for keyword, *words in dict.fromkeys(listed):
        if len(words) != len(grammar.enumerants("Decoration").by_number[enums.DecorationAttr(keyword).number].operands):
            raise Error(f"the decoration {keyword} has the wrong number of operands")
        if len(words) > 1:
            raise Error(f"the decoration {keyword} is not supported")
        name = prefix + enums.attribute_name(str(keyword))
        value: Attribute
        value = UNIT if not words else StringAttr(words[0]) if isinstance(words[0], str) else IntegerAttr(words[0], I32)
        if keyword in ("FuncParamAttr", "UserSemantic"):
            value = ArrayAttr([*getattr(found.get(name), "elements", ()), value])
        found[name] = value
    return found


def decorate(op: Operation | None, *listed: Decoration) -> None:
    if op is not None and listed:
        for name, value in decorations(listed).items():
            if name not in op.spec.property_index:
                op.set_attribute(name, value)


def linkage(name: str, kind: str) -> spirv.LinkageAttributesAttr:
    return spirv.LinkageAttributesAttr(StringAttr(name), spirv.LinkageTypeAttr(kind))


def number(value: V | int) -> int | None:
    """The bits of a scalar integer, if it is a constant."""
    if isinstance(value, int):
        return value
    is_known = isinstance(value.op, spirv.Constant) and isinstance(value.op.value, IntegerAttr)
    return value.op.value.unsigned if is_known else None  # type: ignore[union-attr]


def known(value: V | int, what: str) -> int:
    found = number(value)
    if found is None:
        raise Error(f"the {what} must be a constant")
    return found


@cache
def _shape(name: str) -> tuple[Any, Sequence[Any], dict[str, str]]:
    """An op's class, its slots, and the constructor's keyword for each field's name in the IR."""
    cls: Any = spirv.DIALECT.op(f"spirv.{name}")
    return cls, cls.slots(), {field: keyword for keyword, field in cls._keywords.items()}


class Target:
    """The module under construction. `symbols` has what each of LLVM's symbols became."""

    def __init__(self, size_type: IntegerType, layout: DataLayout, taken: set[str], extensions: Extensions) -> None:
        self.extensions = extensions
        self.size_type = size_type
        self.layout = layout
        self.variables: list[Operation] = []
        self.functions: list[spirv.Func] = []
        self.symbols: dict[str, Any] = {}
        self.built_ins: dict[str, spirv.GlobalVariable] = {}
        self._taken = taken
        self._made: dict[Hashable, Any] = {}

    def fresh_name(self, stem: str) -> str:
        name, count = stem, 0
        while name in self._taken:
            count += 1
            name = f"{stem}.{count}"
        self._taken.add(name)
        return name

    def usable(self, listed: Sequence[Decoration]) -> list[Decoration]:
        """Without the hints whose extension was not asked for."""
        return [each for each in listed if each[0] not in _HINTS or _HINTS[each[0]] in self.extensions.wanted]

    def once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def built_in(self, name: str, location: Location) -> spirv.GlobalVariable:
        if name not in self.built_ins:
            if name not in enums.BuiltInAttr.enum.cases:
                raise Error(f"there is no built-in variable '{name}'")
            type: Type = self.size_type if name in _SCALAR_BUILT_INS else I32
            if name in _VECTOR_BUILT_INS or name.endswith("Mask"):
                type = VectorType([3], self.size_type) if name in _VECTOR_BUILT_INS else VectorType([4], I32)
            symbol = f"__spirv_BuiltIn{name}"
            variable = self.built_ins[name] = spirv.GlobalVariable(
                type=pointer_type(type, "Input"),
                sym_name=self.fresh_name(symbol),
                built_in=name,
                linkage_attributes=linkage(symbol, "Import"),
                location=location,
            )
            decorate(variable, ("Constant",))
            self.variables.append(variable)
        return self.built_ins[name]

    def initializer(self, stem: str, location: Location, make: Callable[[Builder], V]) -> str:
        builder = Builder(self, Block(), location)
        builder.add(kernels.InitialValue(make(builder), location=location))
        builder.drop_unused_constants()
        name = self.fresh_name(f"{stem}.init")
        self.variables.append(kernels.Initializer(name, regions=[Region([builder.entry])], location=location))
        return name

    def function(self, name: str, inputs: Sequence[Type], location: Location) -> tuple[spirv.Func, Builder]:
        """A new function without a result, and a builder at its start."""
        entry = Block(inputs)
        function = spirv.Func(
            sym_name=name,
            function_type=FunctionType(inputs, []),
            function_control=frozenset(),
            regions=[Region([entry])],
            location=location,
        )
        self.functions.append(function)
        return function, Builder(self, entry, location)


class Builder:
    """Appends to `block`. Constants and variables go to the top of `entry`."""

    def __init__(self, target: Target, entry: Block, location: Location) -> None:
        self.target = target
        self.entry = self.block = entry
        self.location = location
        self._constants: dict[Hashable, V] = {}

    def add(self, op: Operation) -> Any:
        op.set_location(self.location)
        self.block.append(op)
        return op.results[0] if op.results else None

    def at_top(self, op: Operation) -> V:
        op.set_location(self.location)
        return self.entry.insert(op, self.entry.first_op).result

    def new_block(self, *types: Type) -> Block:
        assert self.entry.parent_region is not None
        return self.entry.parent_region.append(Block(types))

    def op(self, name: str, type: Type | None, *arguments: V | int) -> Any:
        """An instruction, with its operands in the grammar's order. Numbers and constants stand for each other."""
        cls, slots, keywords = _shape(name)
        fields: dict[str, Any] = {"result_types": [] if type is None else [type]}
        rest = list(arguments)
        for slot in slots:
            if not rest and slot.arity == SINGLE:
                raise Error(f"'{name}' lacks its operand '{slot.name}'")
            if slot.kind == "value" and slot.arity == VARIADIC:
                fields[slot.name], rest = [self._value(each) for each in rest], []
            elif slot.kind == "integers":
                fields[slot.name], rest = [known(each, slot.name) for each in rest], []
            elif rest and slot.kind == "value":
                fields[slot.name] = self._value(rest.pop(0))
            elif rest:
                literal = known(rest.pop(0), f"operand '{slot.name}' of '{name}'")
                fields[slot.name] = literal if slot.kind == "integer" else slot.storage(literal)
        if rest:
            raise Error(f"'{name}' has too many operands")
        return self.add(cls(**{keywords.get(name, name): value for name, value in fields.items()}))

    def _value(self, value: V | int) -> V:
        return self.constant(value, I32) if isinstance(value, int) else value

    def same(self, name: str, first: V, *rest: V | float) -> V:
        """An instruction whose result, and each number among its operands, has the type of the first operand."""
        value: V = self.op(name, first.type, first, *self._alike(first, rest))
        return value

    def test(self, name: str, first: V, *rest: V | float) -> V:
        value: V = self.op(name, shaped_like(first.type, I1), first, *self._alike(first, rest))
        return value

    def _alike(self, first: V, rest: Sequence[V | float]) -> list[V]:
        return [each if isinstance(each, Value) else self.constant(each, first.type) for each in rest]

    def _shared(self, key: Hashable, make: Callable[[], Operation]) -> V:
        if key not in self._constants:
            self._constants[key] = self.at_top(make())
        return self._constants[key]

    def attribute(self, value: Attribute, type: Type) -> V:
        return self._shared((value, type), lambda: spirv.Constant(value, result_types=[type]))

    def constant(self, value: float, type: Type) -> V:
        """A number, or a vector full of it. An integer wraps around."""
        element = scalar(type)
        one = IntegerAttr(int(value) % (1 << element.width), element) if is_integer(type) else FloatAttr(value, element)
        return self.attribute(one if element is type else dense_splat(type, one), type)

    def null(self, type: Type) -> V:
        if isinstance(type, IntegerType):
            return self.constant(0, type)
        if isinstance(type, spirv.ImageType | spirv.SampledImageType | kernels.SamplerType):
            return self.undef(type)  # these have no null
        return self._shared(("null", type), lambda: kernels.ConstantNull(result_types=[type]))

    def undef(self, type: Type) -> V:
        return self._shared(("undef", type), lambda: spirv.Undef(result_types=[type]))

    def address(self, variable: spirv.GlobalVariable) -> V:
        return self._shared(variable, lambda: spirv.AddressOf(variable.sym_name, result_types=[variable.type]))

    def drop_unused_constants(self) -> None:
        for value in self._constants.values():
            if not value.is_used and value.op is not None:
                value.op.erase()
        self._constants.clear()

    def variable(self, type: Type) -> V:
        return self.at_top(spirv.Variable("Function", result_types=[pointer_type(type, "Function")]))

    def pointer_to(self, pointer: V, pointee: Type) -> V:
        return self.coerce(pointer, pointer_type(pointee, pointer.type.storage_class))

    def coerce(self, value: V, type: Type) -> V:
        """The value with this type, which differs from its own at most by what it points to."""
        if value.type is type:
            return value
        if not isinstance(type, spirv.PointerType) or getattr(value.type, "storage_class", "") != type.storage_class:
            raise Error(f"a value of type '{value.type}' cannot be used as '{type}'")
        if isinstance(value.op, kernels.ConstantNull):
            return self.null(type)
        if value.op is not None and value.op.name == "spirv.Bitcast":
            value = value.op.operands[0]
        return self.bitcast(value, type)

    def bitcast(self, value: V, type: Type) -> V:
        return value if value.type is type else self.op("Bitcast", type, value)

    def resize(self, value: V, type: Type, signed: bool = False) -> V:
        """Extends or truncates integers."""
        if value.type is type:
            return value
        if is_bool(value.type):
            return self.select(value, self.constant(-1 if signed else 1, type), self.constant(0, type))
        if is_bool(type):
            return self.test("INotEqual", self.same("BitwiseAnd", value, 1), 0)
        bits = number(value)
        if bits is not None:
            return self.constant(bits - (signed and bits >> (width(value.type) - 1)) * (1 << width(value.type)), type)
        converted: V = self.op("SConvert" if signed else "UConvert", type, value)
        return converted

    def truth(self, value: V) -> V:
        return value if is_bool(value.type) else self.test("INotEqual", value, 0)

    def splat(self, value: V, count: int) -> V:
        if lanes(value.type) == count:
            return value
        return self.construct(VectorType([count], value.type), [value] * count)

    def construct(self, type: Type, parts: Sequence[V]) -> V:
        return self.op("CompositeConstruct", type, *parts) if parts else self.null(type)

    def extract(self, composite: V, *indices: int) -> V:
        type = composite.type
        for index in indices:
            type = spirv.types.member_type(type, index)
        member: V = self.op("CompositeExtract", type, composite, *indices)
        return member

    def elements(self, value: V) -> list[V]:
        """Of a vector or an array. A scalar is its only element."""
        if not isinstance(value.type, VectorType | spirv.ArrayType):
            return [value]
        count, op, element = spirv.types.member_count(value.type) or 0, value.op, value.type.element_type
        if isinstance(op, spirv.CompositeConstruct) and len(op.operands) == count:
            return list(op.operands)
        if isinstance(element, IntegerType) and isinstance(op, kernels.ConstantNull):
            return [self.constant(0, element)] * count
        if isinstance(element, IntegerType) and isinstance(op, spirv.Constant):
            return [self.constant(bits, element) for bits in op.value.bit_patterns()]  # type: ignore[attr-defined]
        return [self.extract(value, index) for index in range(count)]

    def assemble(self, type: Type, elements: Sequence[V]) -> V:
        """The reverse of `elements`."""
        if not isinstance(type, VectorType | spirv.ArrayType):
            return elements[0]
        return self.construct(type, [self.coerce(each, type.element_type) for each in elements])

    def gather(self, elements: Sequence[V]) -> V:
        count = len(elements)
        return elements[0] if count == 1 else self.construct(VectorType([count], elements[0].type), elements)

    def select(self, condition: V, yes: V, no: V) -> V:
        type = yes.type
        if isinstance(type, spirv.StructType | spirv.ArrayType):
            members = range(spirv.types.member_count(type) or 0)
            parts = [self.select(condition, self.extract(yes, at), self.extract(no, at)) for at in members]
            return self.construct(type, parts)
        if isinstance(type, spirv.types.HandleType | spirv.ImageType):  # only a phi can choose between these
            after = self.new_block(type)
            self.add(spirv.BranchConditional(condition, after, after, [yes], [no]))
            self.block = after
            return after.arguments[0]
        chosen: V = self.op("Select", type, self.splat(condition, lanes(type)), yes, self.coerce(no, type))
        return chosen

    def load(self, pointer: V, type: Type, alignment: int | None = None, flags: int = 0) -> V:
        loaded: V = self.op("Load", type, self.pointer_to(pointer, type), *memory_access(alignment, flags))
        return loaded

    def store(self, pointer: V, value: V, alignment: int | None = None, flags: int = 0) -> None:
        self.op("Store", None, self.pointer_to(pointer, value.type), value, *memory_access(alignment, flags))

    def offset(self, pointer: V, count: V | int) -> V:
        step = self.constant(count, self.target.size_type) if isinstance(count, int) else count
        moved: V = self.op("InBoundsPtrAccessChain", pointer.type, pointer, step)
        return moved

    def call(self, function: spirv.Func, arguments: Sequence[V]) -> Any:
        if len(arguments) != len(function.input_types):
            raise Error(f"'{function.sym_name}' takes {len(function.input_types)} arguments, not {len(arguments)}")
        values = [self.coerce(value, type) for value, type in zip(arguments, function.input_types, strict=True)]
        return self.add(spirv.FunctionCall(function.sym_name, values, result_types=function.output_types))


VOLATILE: Final = 1
NONTEMPORAL: Final = 4
_ALIGNED: Final = 2


def memory_access(alignment: int | None, flags: int = 0) -> list[int]:
    return [flags | _ALIGNED, alignment] if alignment else [flags] if flags else []
