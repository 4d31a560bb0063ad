"""The operands of statements: constants, and places such as `p->next[i]`.

These ops only describe. A place is read or written by the statement that uses it, at that statement.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from brogue import types as builtin
from brogue.attributes import FloatAttr, IntegerAttr
from brogue.declare import (
    BOOL_ATTR,
    CONSTANT_LIKE,
    I32_ATTR,
    PURE,
    STRING_ATTR,
    TYPED_ATTR,
    UNIT_ATTR,
    Op,
    Operand,
    OptionalOperand,
    VariadicOperand,
    operand,
    prop,
    result,
)
from brogue.dialects.plugin.codes import DECL_KIND, DEFINITION_CODE, UI32, UI64
from brogue.dialects.plugin.types import (
    ArrayType,
    BooleanType,
    FloatType,
    FunctionType,
    IntegerType,
    PluginType,
    PointerType,
    StructType,
    UndefType,
    VectorType,
    attribute_type,
    is_compatible,
)
from brogue.ir.core import Value
from brogue.ir.numbers import exact_number_attr
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error
from brogue.support.hints import Any, Final

ID: Final = "(`<` $id^ `>`)? "
SIGNATURE: Final = " attr-dict `:` functional-type(operands, results)"
_TYPE: Final = " attr-dict `:` type($result)"

# GCC's names for the opaque expressions that are a part, or a view, of their first operand.
_PARTS: Final = frozenset(
    "bit_field_ref realpart_expr imagpart_expr view_convert_expr array_range_ref with_size_expr".split()
)


def name_hint(name: str | None) -> str:
    """GCC's own names may start with a sign, as `*.LC0` does. In hexadecimal, it would read as a value's number."""
    return (name or "").lstrip("!\"#%&'()*+,/:;<=>?@[\\]^`{|}~")


class PluginOp(Op):
    """`id` is GCC's handle on what the op stands for. A new op has none, and a clone shares that of its original."""

    id: int | None = prop(UI64, default=None, kw_only=True)

    def accepts_inferred_types(self, types: Sequence[Type]) -> bool:
        return True  # inference only spares the constructor a `result_types`; the rules are in `verify`

    def require_compatible(self, what: str, found: Type, wanted: Type) -> None:
        if not is_compatible(found, wanted):
            raise self.error(f"{what} must be '{wanted}', but is '{found}'")

    def require_value(self, what: str, value: Value) -> None:
        if is_in_memory(value):
            raise self.error(f"{what} is in memory; load it first, with a Copy")


class Expression(PluginOp, traits=(PURE,)):
    """An operand of a statement."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="UNDEF", kw_only=True)
    read_only: bool = prop(BOOL_ATTR, name="readOnly", default=False, optional=True, kw_only=True)
    is_volatile: bool = prop(UNIT_ATTR, name="volatile", default=False, kw_only=True)
    result: Value = result(PluginType)


class Placeholder(Expression, name="Plugin.palceholder", syntax=ID + "$opCode (`(` $parts^ `)`)?" + SIGNATURE):
    """An expression that the dialect does not model, by GCC's name for it. Its operands can still be replaced."""

    op_code: str = prop(STRING_ATTR, name="opCode")
    parts: VariadicOperand[Any] = operand(PluginType, default=())

    def verify_signature(self) -> None:
        if self.op_code in _PARTS and not self.parts:
            raise self.error(f"needs an operand for its '{self.op_code}'")


class Pointer(Placeholder, name="Plugin.pointer"):
    """A pointer that the dialect does not model, such as the target of a virtual call."""

    pointer_read_only: bool = prop(BOOL_ATTR, name="pointerReadOnly", default=False, optional=True, kw_only=True)
    result: Value = result(PointerType)


class _Declared(Expression):
    addressable: bool = prop(BOOL_ATTR, default=False, optional=True, kw_only=True)
    used: bool = prop(BOOL_ATTR, default=True, optional=True, kw_only=True)
    uid: int | None = prop(I32_ATTR, default=None, kw_only=True)
    chain: int | None = prop(UI64, default=None, kw_only=True)
    sym_name: str = prop(STRING_ATTR, name="symName")

    def result_names(self) -> str:
        return name_hint(self.sym_name)[:24]


class Decl(_Declared, name="Plugin.decl", syntax=ID + "$kind $symName" + _TYPE):
    """A variable, a function or a label. A new one makes a local, or finds a global or a function by its name.

    A variable that `is_register` is used as a value; there are such only before the ssa pass.
    """

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="Decl", kw_only=True)
    kind: str = prop(DECL_KIND, default="local")
    is_register: bool = prop(UNIT_ATTR, name="register", default=False, kw_only=True)

    @property
    def is_variable(self) -> bool:
        return self.kind not in ("function", "label")

    def verify_signature(self) -> None:
        if (self.kind == "function") != isinstance(self.result.type, FunctionType):
            raise self.error(f"of kind {self.kind} cannot have the type '{self.result.type}'")
        if self.is_register and (self.addressable or isinstance(self.result.type, StructType | ArrayType)):
            raise self.error("cannot be a register: it is addressable, or an aggregate")


class Field(_Declared, name="Plugin.field", syntax=ID + "$symName" + _TYPE):
    """A member of a struct, for a `component`. It starts `fieldOffset` bytes and `fieldBitOffset` bits into it."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="FieldDecl", kw_only=True)
    field_offset: int | None = prop(UI64, name="fieldOffset", default=None, kw_only=True)
    field_bit_offset: int = prop(UI64, name="fieldBitOffset", default=0, optional=True, kw_only=True)


class SSA(Expression, name="Plugin.SSA", syntax=ID + "($ssaName^)?" + _TYPE):
    """An SSA name that no statement defines: a parameter's first value, or an undefined one.

    Every other SSA name is the result of its statement or phi.
    """

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="SSA", kw_only=True)
    ssa_name: str | None = prop(STRING_ATTR, name="ssaName", default=None)
    name_var_id: int | None = prop(UI64, name="nameVarId", default=None, kw_only=True)
    ssa_parm_decl: int | None = prop(UI64, name="ssaParmDecl", default=None, kw_only=True)
    version: int | None = prop(UI64, default=None, kw_only=True)
    defining_id: int | None = prop(UI64, name="definingId", default=None, kw_only=True)

    @property
    def is_parameter(self) -> bool:
        return self.ssa_parm_decl is not None

    def result_names(self) -> str:
        return name_hint(self.ssa_name)


class Constant(Expression, name="Plugin.constant value", traits=(CONSTANT_LIKE,)):
    """An integer, a boolean, a pointer, a float or a double; `constant(value, type)` makes one."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="IntCST", kw_only=True)
    init: Attribute = prop(TYPED_ATTR)

    @property
    def value(self) -> Any:
        """The number."""
        return getattr(self.init, "value", None)

    def fold(self, constants: Sequence[Attribute | None]) -> Attribute:
        return self.init

    def result_names(self) -> str:
        return f"c{self.value}" if isinstance(self.init, IntegerAttr) else "real"

    def verify_signature(self) -> None:
        init = self.init
        if not isinstance(init, IntegerAttr | FloatAttr) or init.type is not attribute_type(self.result.type):
            raise self.error(f"cannot give the value {init} the type '{self.result.type}'")


def number_attr(value: float, type: Type) -> Attribute:
    held = attribute_type(type)
    if isinstance(held, builtin.FloatType):
        return exact_number_attr(value, held)
    if not isinstance(held, builtin.IntegerType) or not isinstance(value, int):
        raise Error(f"{value!r} cannot be a constant of type '{type}'")
    if not -(1 << held.width >> 1) <= value < 1 << held.width:
        raise Error(f"{value} does not fit in '{type}'")
    return IntegerAttr(value, held)


def constant(value: float, type: Type, **keywords: Any) -> Constant:
    """A new constant. An integer must fit in the bits of `type`, read as signed or as unsigned."""
    code = "RealCST" if isinstance(type, FloatType) else "IntCST"
    return Constant(number_attr(value, type), def_code=code, result_types=[type], **keywords)


def make_constant(attribute: Attribute, type: Type) -> Constant | None:
    fits = isinstance(attribute, IntegerAttr | FloatAttr) and attribute.type is attribute_type(type)
    return constant(getattr(attribute, "value", 0), type) if fits else None


class String(Expression, name="Plugin.string", syntax=ID + "$str" + _TYPE):
    """The bytes of a string literal, with its terminator, which a new one gets if it has none. Pass its `address`."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="StrCST", kw_only=True)
    text: str = prop(STRING_ATTR, name="str")
    result: Value = result(ArrayType)

    def __init__(self, text: str, **keywords: Any) -> None:
        is_whole = text.endswith("\0") or keywords.get("result_types")
        construct: Any = Op.__init__
        construct(self, text if is_whole else text + "\0", **keywords)

    def infer_types(self) -> list[Type]:
        return [ArrayType(IntegerType(8), len(self.text.encode("utf-8", "surrogateescape")))]

    def result_names(self) -> str:
        return "str"


class _Elements(Expression, syntax=ID + "`[` $elements `]`" + SIGNATURE):
    elements: VariadicOperand[Any] = operand(PluginType, default=())
    length: int | None = prop(I32_ATTR, name="len", default=None, kw_only=True)


class Vector(_Elements, name="Plugin.vector"):
    """A vector of constants."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="Vec", kw_only=True)
    result: Value = result(VectorType)

    def verify(self) -> None:
        type = self.result.type
        if len(self.elements) != type.length:
            raise self.error(f"has {len(self.elements)} elements, but its type has {type.length}")
        for element in self.elements:
            if self.id is None:  # GCC is not strict with its own
                self.require_compatible("an element", element.type, type.element)
            if not isinstance(element.op, Constant | Placeholder):
                raise self.error("holds only constants; use a constructor")


class Constructor(_Elements, name="Plugin.constructor"):
    """A vector of values, or with no elements, zeros. Storing a `clobber` ends the life of a variable."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="Constructor", kw_only=True)
    is_clobber: bool = prop(UNIT_ATTR, name="clobber", default=False, kw_only=True)

    def verify(self) -> None:
        type = self.result.type
        if self.elements and not isinstance(type, VectorType):
            raise self.error("may have elements only if it makes a vector")
        for element in self.elements:
            self.require_value("an element", element)
            part = element.type.element if isinstance(element.type, VectorType) else element.type
            self.require_compatible("an element", part, type.element)


class List(Expression, name="Plugin.list", syntax=ID + "`[` $elements `]`" + SIGNATURE):
    """A list, such as the variables of a scope."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="LIST", kw_only=True)
    elements: VariadicOperand[Any] = operand(PluginType, default=())
    has_purpose: bool = prop(BOOL_ATTR, name="hasPurpose", default=False, optional=True, kw_only=True)

    def infer_types(self) -> list[Type]:
        return [UndefType()]


class LexicalBlock(Expression, name="Plugin.block", syntax=ID + "(`(` $vars^ `)`)?" + SIGNATURE):
    """A scope of the source, with a `list` of its variables; `supercontext` is the id of the scope around it."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="BLOCK", kw_only=True)
    vars: OptionalOperand[Any] = operand(PluginType, default=None)
    supercontext: int | None = prop(UI64, default=None, kw_only=True)


class Address(Expression, name="Plugin.address", syntax=ID + "$operand" + SIGNATURE):
    """The address of a place, a function or a label."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="AddrExp", kw_only=True)
    place: Operand[Any] = operand(PluginType, name="operand")
    result: Value = result(PointerType)

    def infer_types(self) -> list[Type]:
        return [PointerType(self.place.type)]

    def verify(self) -> None:
        root = _root(self.place).op
        if not is_in_memory(self.place) and not (isinstance(root, Decl) and not root.is_variable):
            raise self.error("needs a place in memory, but its operand is a value or a register")


class MemRef(Expression, name="Plugin.MemRef", syntax=ID + "$base `[` $offset `]`" + SIGNATURE):
    """The place that lies a constant number of bytes from a pointer.

    A new one may alias anything, and is aligned only to `align` bits.
    """

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="MemRef", kw_only=True)
    base: Operand[Any] = operand(PointerType)
    offset: Operand[Any] = operand(PluginType)
    align: int = prop(UI32, default=8, optional=True, kw_only=True)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"offset": IntegerType(64, signed=False)}

    def verify(self) -> None:
        self.require_value("its base", self.base)
        if not isinstance(self.offset.op, Constant) or isinstance(self.offset.type, FloatType):
            raise self.error("needs a constant integer as its offset; add any other with a PtrPlus")
        if self.align < 8 or self.align.bit_count() != 1:
            raise self.error(f"cannot be aligned to {self.align} bits")


class Component(Expression, name="Plugin.component", syntax=ID + "$component `,` $field (`,` $extra^)?" + SIGNATURE):
    """A member of a struct. `extra` holds its offset, where that varies."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="COMPONENT", kw_only=True)
    component: Operand[Any] = operand(StructType)
    field: Operand[Any] = operand(PluginType)
    extra: VariadicOperand[Any] = operand(PluginType, default=())

    def infer_types(self) -> list[Type]:
        return [self.field.type]

    def verify(self) -> None:
        field, struct = self.field.op, self.component.type
        if not isinstance(field, Field):
            raise self.error("needs a 'Plugin.field' as its second operand")
        self.require_compatible("its result", self.result.type, self.field.type)
        named = [member for member in struct.members or () if member.name == field.sym_name]
        if field.id is None and not any(is_compatible(member.type, self.field.type) for member in named):
            raise self.error(f"names '{field.sym_name}', but '{struct.name}' has no such member of that type")


class ArrayRef(Expression, name="Plugin.array ref"):
    """An element of an array. `extra` holds the size of an element, where that varies."""

    def_code: str = prop(DEFINITION_CODE, name="defCode", default="ArrayRef", kw_only=True)
    base: Operand[Any] = operand(ArrayType)
    offset: Operand[Any] = operand(PluginType)
    extra: VariadicOperand[Any] = operand(PluginType, default=())

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"offset": IntegerType(64)}

    def infer_types(self) -> list[Type]:
        return [self.base.type.element] if isinstance(self.base.type, ArrayType) else []

    def verify(self) -> None:
        self.require_value("its index", self.offset)
        if not isinstance(self.offset.type, IntegerType | BooleanType):
            raise self.error(f"cannot have an index of type '{self.offset.type}'")
        self.require_compatible("its result", self.result.type, self.base.type.element)


def path_of(place: Value) -> Iterator[Value]:
    """A place, then what it is a part of, and so on outwards."""
    seen = set()  # unreachable code may refer to itself
    while place not in seen:
        yield place
        seen.add(place)
        op = place.op
        is_part = isinstance(op, Component | ArrayRef) or (isinstance(op, Placeholder) and op.op_code in _PARTS)
        if op is not None and is_part and op.operands:
            place = op.operands[0]


def _root(place: Value) -> Value:
    *_, root = path_of(place)
    return root


def is_in_memory(value: Value) -> bool:
    """Whether a statement that uses `value` loads or stores."""
    if not isinstance(value.op, Expression):
        return False
    op = _root(value).op
    if isinstance(op, Decl):
        return op.is_variable and not op.is_register
    return isinstance(op, MemRef | String) or (isinstance(op, Placeholder) and op.op_code == "target_mem_ref")


def is_place(value: Value) -> bool:
    """Whether a statement can assign to `value`."""
    op = _root(value).op
    return is_in_memory(value) or (isinstance(op, Decl) and op.is_register)


def registers_in(value: Value) -> list[Value]:
    """The register variables that an expression mentions."""
    found, seen = [], {value}
    pending = [value]
    while pending:
        op = pending.pop().op
        if isinstance(op, Decl) and op.is_register:
            found.append(op.result)
        elif isinstance(op, Expression):
            pending += [each for each in op.operands if each not in seen]
            seen.update(op.operands)
    return found
