"""Short ways to build spirv ops, for the lowerings to this dialect.

Each function builds where the active builder points. Constants, addresses and variables go to the start of the
builder's `constants_block`, which must be the entry block of the function.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any, Final

from brogue.dialects import spirv
from brogue.dialects.spirv import kernels
from brogue.dialects.spirv.arithmetic import bools_like
from brogue.dialects.spirv.base import Slot, SpirvOp
from brogue.dialects.spirv.grammar_ops import ARGUMENTS, brought_ids
from brogue.dialects.spirv.types import HandleType, member_count
from brogue.ir.attributes import IntegerAttr
from brogue.ir.builder import Builder, active_builder, building_after, building_at_start
from brogue.ir.core import Block, Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.numbers import number_attr
from brogue.ir.operands import ValueLike, as_value, as_values_of_one_type
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.types import I1, I32, IntegerType, VectorType, element_type_or_self
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

VOLATILE: Final = 1
NONTEMPORAL: Final = 4
_ALIGNED: Final = 2


def _builder() -> Builder:
    builder = active_builder()
    assert builder is not None
    return builder


def _is_bool(type: Type) -> bool:
    return element_type_or_self(type) is I1


def _lanes(type: Type) -> int:
    return type.num_elements if isinstance(type, VectorType) else 1


# Constants and variables


def hoisted(key: Hashable, build: Callable[[], Operation]) -> Value:
    """The result of an op without operands, which is built once in each function."""
    return _builder().shared(key, build)


def attribute(value: Attribute, type: Type) -> Value:
    is_plain = isinstance(value, TypedAttr) and value.type is type  # then a number that stands for it shares the op
    return hoisted(value if is_plain else (value, type), lambda: spirv.Constant(value, result_types=[type]))


def constant(value: float, type: Type) -> Value:
    """A number, or a vector full of it. An integer wraps around."""
    element = element_type_or_self(type)
    if isinstance(element, IntegerType):
        value = int(value) % (1 << element.width)
    return attribute(number_attr(value, type), type)


def null(type: Type) -> Value:
    if isinstance(type, IntegerType):
        return constant(0, type)
    if isinstance(type, spirv.ImageType | spirv.SampledImageType | kernels.SamplerType):
        return undef(type)  # these have no null
    return hoisted(("null", type), lambda: kernels.ConstantNull(result_types=[type]))


def undef(type: Type) -> Value:
    return hoisted(("undef", type), lambda: spirv.Undef(result_types=[type]))


def address(variable: spirv.GlobalVariable) -> Value:
    return hoisted(variable, lambda: spirv.AddressOf(variable.sym_name, result_types=[variable.type]))


def variable(type: Type, initial: Value | None = None) -> Value:
    """A pointer to a new variable of the function. `initial` is a constant."""
    entry, source = _builder().constants_block, None if initial is None else initial.op
    assert entry is not None
    with building_at_start(entry) if source is None else building_after(source):
        return spirv.Variable("Function", initial, result_types=[spirv.PointerType(type, "Function")]).result


def number(value: Value | int) -> int | None:
    """The bits of a scalar integer, if it is a constant."""
    if isinstance(value, int):
        return value
    source = value.op
    if isinstance(source, spirv.Constant) and isinstance(source.value, IntegerAttr):
        return source.value.unsigned
    return None


def known(value: Value | int, what: str) -> int:
    found = number(value)
    if found is None:
        raise Error(f"the {what} must be a constant")
    return found


# Instructions whose names come from a table


@cache
def _class_of(name: str) -> tuple[Any, Sequence[Slot], dict[str, str]]:
    """An op's class, its slots, and the constructor's keyword for each field's name in the IR."""
    cls = spirv.DIALECT.op(f"spirv.{name}")
    assert cls is not None and issubclass(cls, SpirvOp), name
    return cls, cls.slots(), {field: keyword for keyword, field in cls._keywords.items()}


@memoized
def _case(kind: Callable[[int], Attribute], number: int) -> Attribute:
    return kind(number)


def instruction(name: str, type: Type | None, *arguments: Value | int) -> Operation:
    """`spirv.NAME`, with its operands in the grammar's order, and a result if there is a `type`.

    A number stands for an `i32` constant, and a constant for a literal or an enumerant.
    """
    cls, slots, keywords = _class_of(name)
    fields: dict[str, Any] = {}
    rest = list(arguments)
    for slot in slots:
        keyword = keywords.get(slot.name, slot.name)
        if not rest and slot.arity == SINGLE:
            raise Error(f"'{name}' lacks its operand '{slot.name}'")
        if slot.kind == "brought" or (slot.name == ARGUMENTS and slot.arity == OPTIONAL):
            count = brought_ids(slot.storage, fields.get(keyword)) if slot.kind == "brought" else 1
            if count and rest:
                fields.setdefault(ARGUMENTS, []).extend(as_value(each, I32) for each in rest[:count])
                del rest[:count]
        elif slot.kind == "value" and slot.arity == VARIADIC:
            fields[keyword], rest = [as_value(each, I32) for each in rest], []
        elif slot.kind == "integers":
            fields[keyword], rest = [known(each, slot.name) for each in rest], []
        elif rest and slot.kind == "value":
            fields[keyword] = as_value(rest.pop(0), I32)
        elif rest:
            literal = known(rest.pop(0), f"operand '{slot.name}' of '{name}'")
            fields[keyword] = literal if slot.kind == "integer" else _case(slot.storage, literal)
    if rest:
        raise Error(f"'{name}' has too many operands")
    op: Operation = cls(**fields, result_types=[] if type is None else [type])
    return op


def same(name: str, *operands: ValueLike) -> Value:
    """An instruction whose result, and each number among its operands, has the type of the first operand."""
    values = as_values_of_one_type(operands)
    return instruction(name, values[0].type, *values).result


def test(name: str, *operands: ValueLike) -> Value:
    """An instruction that gives a boolean for each element of its operands."""
    values = as_values_of_one_type(operands)
    return instruction(name, bools_like(values[0].type), *values).result


# Casts


def bitcast(value: Value, type: Type) -> Value:
    return value if value.type is type else spirv.Bitcast(value, result_types=[type]).result


def resize(value: Value, type: Type, is_signed: bool = False) -> Value:
    """Extends or truncates integers. SPIR-V's booleans are not numbers, but count as integers of one bit here."""
    if value.type is type:
        return value
    if _is_bool(value.type):
        return select(value, constant(-1 if is_signed else 1, type), constant(0, type))
    if _is_bool(type):
        return truth(value & 1)
    bits = number(value)
    if bits is not None:
        return constant(IntegerAttr(bits, value.type).signed if is_signed else bits, type)
    convert = spirv.SConvert if is_signed else spirv.UConvert
    return convert(value, result_types=[type]).result


def truth(value: Value) -> Value:
    return value if _is_bool(value.type) else spirv.INotEqual(value, 0).result


def coerce(value: Value, type: Type) -> Value:
    """The value with this type, which differs from its own at most by what it points to."""
    if value.type is type:
        return value
    if not isinstance(type, spirv.PointerType) or getattr(value.type, "storage_class", "") != type.storage_class:
        raise Error(f"a value of type '{value.type}' cannot be used as '{type}'")
    if isinstance(value.op, kernels.ConstantNull):
        return null(type)
    if value.op is not None and value.op.name == "spirv.Bitcast":
        value = value.op.operands[0]
    return bitcast(value, type)


def pointer_to(pointer: Value, pointee: Type) -> Value:
    if pointer.type.pointee is pointee:
        return pointer
    return coerce(pointer, spirv.PointerType(pointee, pointer.type.storage_class))


# Composites


def construct(type: Type, parts: Sequence[Value]) -> Value:
    return spirv.CompositeConstruct(parts, result_types=[type]).result if parts else null(type)


def gather(scalars: Sequence[Value]) -> Value:
    """A vector of these. One scalar stays as it is."""
    return scalars[0] if len(scalars) == 1 else construct(VectorType([len(scalars)], scalars[0].type), scalars)


def splat(value: Value, count: int) -> Value:
    return value if _lanes(value.type) == count else construct(VectorType([count], value.type), [value] * count)


def extract(composite: Value, *indices: int) -> Value:
    return spirv.CompositeExtract(composite, indices).result


def elements(value: Value) -> list[Value]:
    """Of a vector or an array. A scalar is its only element."""
    if not isinstance(value.type, VectorType | spirv.ArrayType):
        return [value]
    count, source, element = member_count(value.type) or 0, value.op, value.type.element_type
    if isinstance(source, spirv.CompositeConstruct) and len(source.operands) == count:
        return list(source.operands)
    if isinstance(element, IntegerType):
        if isinstance(source, kernels.ConstantNull):
            return [constant(0, element)] * count
        if isinstance(source, spirv.Constant) and isinstance(source.value, DenseElementsAttr):
            return [constant(bits, element) for bits in source.value.bit_patterns()]
    return [extract(value, index) for index in range(count)]


def assemble(type: Type, parts: Sequence[Value]) -> Value:
    """The reverse of `elements`."""
    if not isinstance(type, VectorType | spirv.ArrayType):
        return parts[0]
    return construct(type, [coerce(each, type.element_type) for each in parts])


def select(condition: Value, yes: Value, no: Value) -> Value:
    """As `spirv.Select`, but for values of any type."""
    type = yes.type
    if isinstance(type, spirv.StructType | spirv.ArrayType):
        members = range(member_count(type) or 0)
        return construct(type, [select(condition, extract(yes, at), extract(no, at)) for at in members])
    if isinstance(type, HandleType | spirv.ImageType):  # only a phi can choose between these
        after = new_block(type)
        spirv.BranchConditional(condition, after, after, [yes], [no])
        continue_in(after)
        return after.arguments[0]
    return spirv.Select(splat(condition, _lanes(type)), yes, coerce(no, type)).result


# Memory, through pointers that may point to another type, as a kernel's do


def memory_access(alignment: int | None, flags: int = 0) -> list[int]:
    """The operands that end an instruction which reads or writes memory."""
    if alignment:
        return [flags | _ALIGNED, alignment]
    return [flags] if flags else []


def load(pointer: Value, type: Type, alignment: int | None = None, flags: int = 0) -> Value:
    return instruction("Load", type, pointer_to(pointer, type), *memory_access(alignment, flags)).result


def store(pointer: Value, value: Value, alignment: int | None = None, flags: int = 0) -> None:
    instruction("Store", None, pointer_to(pointer, value.type), value, *memory_access(alignment, flags))


def offset(pointer: Value, count: Value) -> Value:
    return spirv.InBoundsPtrAccessChain(pointer, count, result_types=[pointer.type]).result


# Calls, and the free control flow of kernels. For that of shaders, see `structured`.


def call(function: spirv.Func, arguments: Sequence[Value]) -> Value | None:
    if len(arguments) != len(function.input_types):
        raise Error(f"'{function.sym_name}' takes {len(function.input_types)} arguments, not {len(arguments)}")
    values = [coerce(value, type) for value, type in zip(arguments, function.input_types, strict=True)]
    op = spirv.FunctionCall(function.sym_name, values, result_types=function.output_types)
    return op.results[0] if op.results else None


def new_block(*types: Type) -> Block:
    """At the end of the region that is being built."""
    block = _builder().block
    assert block is not None and block.parent_region is not None
    return block.parent_region.append(Block(types))


def continue_in(block: Block) -> None:
    """Build at the end of `block` from now on."""
    _builder().point_at_end(block)
