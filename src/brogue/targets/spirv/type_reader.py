"""From the instructions that declare types to the dialect's types."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, Protocol

from brogue.dialects import spirv
from brogue.dialects.spirv import enums, grammar, kernels
from brogue.dialects.spirv.types import Decoration, is_scalar, is_spirv_type, is_vector
from brogue.ir.attributes import UNIT, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import (
    BF16,
    DYNAMIC,
    F16,
    F32,
    F64,
    I1,
    I32,
    NONE,
    FloatType,
    FunctionType,
    IntegerType,
    VectorType,
)
from brogue.support.diagnostics import Error
from brogue.support.limits import is_too_deep
from brogue.targets.spirv import decorations
from brogue.targets.spirv.decorations import keyword_of
from brogue.targets.spirv.directory import Directory, check_size
from brogue.targets.spirv.registry import IMAGE_FIELDS

_FLOATS: dict[tuple[int, ...], Type] = {(16,): F16, (32,): F32, (64,): F64, (16, 0): BF16}
_MOST_UNFOLDED = 100_000  # steps in spelling out all the types that hold themselves


_OF_ONE_TYPE = """OpTypeVector OpTypeMatrix OpTypeImage OpTypeSampledImage OpTypeArray OpTypeRuntimeArray
    OpTypeCooperativeMatrixKHR OpTypeTensorARM""".split()
_UNSAMPLED = ("SubpassData", "Buffer")
_ARRAYS = ("OpTypeArray", "OpTypeRuntimeArray")


def _split(name: str, operands: Sequence[int]) -> list[tuple[str, Any]]:
    listed = grammar.instructions().by_name[name].operands[1:]
    return decorations.split_operands([each.kind + each.quantifier for each in listed], operands)


class Sizes(Protocol):
    """The constants that types refer to, by their ids."""

    def plain(self, id: int) -> Any:
        """The number, or the list of them, in a constant that no launch can change."""

    def specialized(self, id: int) -> bool: ...

    def size_symbol(self, id: int) -> SymbolRefAttr: ...

    def default_size(self, id: int) -> int: ...

    def operand(self, id: int) -> Attribute:
        """A number, or else a symbol."""


class TypeReader:
    def __init__(self, directory: Directory, constants: Sizes) -> None:
        self.directory = directory
        self.constants = constants
        self.known: dict[int, Type] = {}
        self._sizes: dict[int, tuple[int, int]] = {}  # parts and depth
        # A type that leads to a forward pointer is spelled from where it is used, so it is built when asked for.
        self._cyclic: dict[int, tuple[str, Sequence[int]] | None] = {}
        self._unfolded = 0
        self._struct_names: dict[int, str] = {}
        self._taken: set[str] = set()

    def forward(self, id: int) -> None:
        self._cyclic.setdefault(id, None)

    def has(self, id: int) -> bool:
        return id in self.known or id in self._cyclic

    def _parts(self, name: str, operands: Sequence[int]) -> Sequence[int]:
        """Those of a type's operands that are types."""
        if name in ("OpTypeStruct", "OpTypeFunction"):
            return operands
        if name in ("OpTypePointer", "OpTypeGraphARM"):
            return operands[1:]
        if name in _OF_ONE_TYPE:
            return operands[:1]
        return [word for kind, word in _split(name, operands) if kind.startswith("Id") and self.has(word)]

    def declare(self, name: str, id: int, operands: Sequence[int]) -> None:
        parts = self._parts(name, operands)
        if name == "OpTypeArray" and self.constants.specialized(operands[1]):
            self.constants.size_symbol(operands[1])  # now, since a cyclic type may be built inside a function
        if id in self._cyclic or any(part in self._cyclic for part in parts):
            self._cyclic[id] = name, operands
            return
        types = [self.get(part) for part in parts]
        sizes = [self._sizes[part] for part in parts]
        self._sizes[id] = 1 + sum(size for size, _ in sizes), 1 + max((depth for _, depth in sizes), default=0)
        check_size(*self._sizes[id])
        self.known[id] = self._build(name, id, operands, types)

    def get(self, id: int) -> Type:
        if id not in self.known:
            self.known[id] = self._unfold(id, [])
        return self.known[id]

    def _unfold(self, id: int, enclosing: list[int]) -> Type:
        declaration = self._cyclic.get(id)
        if declaration is None:
            if id not in self.known:
                raise Error(f"%{id} is not a type")
            return self.known[id]
        name, operands = declaration
        if name == "OpTypeStruct" and id in enclosing:
            return spirv.StructType(name=self._struct_name(id), is_reference=True)
        self._unfolded += 1
        if self._unfolded > _MOST_UNFOLDED or is_too_deep(len(enclosing)):
            raise Error(f"the type %{id} holds itself in more ways than can be written out")
        enclosing.append(id)
        types = [self._unfold(part, enclosing) for part in self._parts(name, operands)]
        enclosing.pop()
        return self._build(name, id, operands, types)

    def _integer(self, id: int) -> int:
        number = self.constants.plain(id)
        if not isinstance(number, int):
            raise Error(f"%{id} is not an integer constant")
        return number

    def _build(self, name: str, id: int, operands: Sequence[int], parts: list[Any]) -> Type:
        """One of MLIR's types if that can hold all that the binary says, and else the declaration as it stands."""
        found = self.directory.decorations.get(id, {})
        stride = found.get("ArrayStride") if name in _ARRAYS else None
        step = stride.unsigned if isinstance(stride, IntegerAttr) else 0
        odd = [part for part in parts[name in ("OpTypeFunction", "OpTypeImage") :] if not is_spirv_type(part)]
        if odd and name != "OpTypePointer":
            raise Error(f"cannot use '{odd[0]}' to compose SPIR-V types")
        if name == "OpTypeStruct":
            return self._struct(id, parts)
        own = None if odd or len(found) > bool(step) else self._own(name, operands, parts, step)
        if own is not None:
            return own
        types = iter(parts)
        held: list[Attribute] = []
        for kind, each in _split(name, operands):
            if not kind.startswith("Id"):
                held.append(decorations.literal_from(kind, each))
            else:
                held.append(TypeAttr(next(types)) if self.has(each) else self.constants.operand(each))
        return spirv.DeclaredType(name.removeprefix("OpType"), held, _listed(found))

    def _own(self, name: str, operands: Sequence[int], parts: list[Any], step: int) -> Type | None:
        specialized = self.constants.specialized
        declaration: list[Any] = [name, *operands]
        match declaration:
            case ("OpTypeVoid",):
                return NONE
            case ("OpTypeBool",):
                return I1
            case "OpTypeInt", 8 | 16 | 32 | 64, 0 | 1:
                return IntegerType(operands[0], "signed" if operands[1] else "signless")
            case "OpTypeFloat", *_ if tuple(operands) in _FLOATS:
                return _FLOATS[tuple(operands)]
            case "OpTypeVector", _, size if size and is_scalar(parts[0]) and is_vector(VectorType([size], parts[0])):
                return VectorType([size], parts[0])
            case "OpTypeMatrix", _, 2 | 3 | 4 if is_vector(parts[0]) and isinstance(parts[0].element_type, FloatType):
                return spirv.MatrixType(parts[0], operands[1])
            case "OpTypePointer", storage_class, _:
                return spirv.PointerType(parts[0], keyword_of(enums.StorageClassAttr, storage_class))
            case "OpTypeArray", _, length if specialized(length):
                return spirv.SpecArrayType(parts[0], self.constants.size_symbol(length), step)
            case "OpTypeArray", _, length:
                return spirv.ArrayType(parts[0], self._integer(length), step)
            case "OpTypeRuntimeArray", _:
                return spirv.RuntimeArrayType(parts[0], step)
            case "OpTypeFunction", _, *_:
                return FunctionType(parts[1:], [] if parts[0] is NONE else parts[:1])
            case "OpTypeGraphARM", inputs, *_:
                return FunctionType(parts[:inputs], parts[inputs:])
            case "OpTypeImage", _, *numbers if len(numbers) == len(IMAGE_FIELDS) and is_spirv_type(parts[0]):
                return spirv.ImageType(parts[0], *map(keyword_of, IMAGE_FIELDS.values(), numbers))
            case "OpTypeImage", _, *numbers, 0 | 1 | 2 as access if len(numbers) == len(IMAGE_FIELDS):
                fields: list[Any] = [*map(keyword_of, IMAGE_FIELDS.values(), numbers), access]
                return kernels.KernelImageType(parts[0], *fields)
            case "OpTypePipe", access:
                return kernels.PipeType(access)
            case "OpTypeSampledImage", _ if isinstance(parts[0], spirv.ImageType) and parts[0].dim not in _UNSAMPLED:
                return spirv.SampledImageType(parts[0])
            case "OpTypeCooperativeMatrixKHR", _, scope, rows, columns, use if not specialized(
                scope
            ) and not specialized(use):
                return self._cooperative_matrix(parts[0], scope, (rows, columns), use)
            case "OpTypeTensorARM", _, *ids if not any(map(specialized, ids)):
                return spirv.TensorArmType(self._tensor_shape(ids), parts[0])
            case (_,) if cls := spirv.DIALECT.type(decorations.attribute_name(name.removeprefix("OpType"))):
                opaque: Type = cls()
                return opaque
        return None

    def _cooperative_matrix(self, element: Type, scope: int, sizes: Sequence[int], use: int) -> Type:
        constants = self.constants
        is_specialized = any(map(constants.specialized, sizes))
        return spirv.CooperativeMatrixType(
            tuple(map(constants.default_size if is_specialized else self._integer, sizes)),
            element,
            keyword_of(enums.ScopeAttr, self._integer(scope)),
            keyword_of(enums.CooperativeMatrixUseAttr, self._integer(use)),
            [constants.size_symbol(each) for each in sizes if is_specialized],
        )

    def _tensor_shape(self, ids: Sequence[int]) -> tuple[int, ...]:
        if len(ids) < 2:
            rank = self._integer(ids[0]) if ids else 0
            check_size(rank, 0)
            return (DYNAMIC,) * rank
        sizes = self.constants.plain(ids[1])
        if not isinstance(sizes, list) or not all(isinstance(size, int) and size > 0 for size in sizes):
            raise Error(f"%{ids[1]} is not an array of sizes")
        return tuple(sizes)

    def _struct_name(self, id: int) -> str:
        """The text form has only identifiers for these, and one struct for each."""
        if id not in self._struct_names:
            name = re.sub(r"[^\w$.]|^(?=[\d$.])", "_", self.directory.names.get(id) or f"struct_{id}", flags=re.ASCII)
            while name in self._taken:
                name += f"_{id}"
            self._taken.add(name)
            self._struct_names[id] = name
        return self._struct_names[id]

    def _struct(self, id: int, members: list[Type]) -> Type:
        found = self.directory.member_decorations.get(id, {})
        own = [dict(found.get(index, {})) for index in range(len(members))]
        offsets = [offset.unsigned for each in own if isinstance(offset := each.get("Offset"), IntegerAttr)]
        if len(offsets) < len(members):
            offsets = []  # those that there are stay decorations
        for each in own[: len(offsets)]:
            del each["Offset"]
        is_named = self.directory.names.get(id) or id in self._cyclic
        return spirv.StructType(
            members,
            offsets,
            [_listed(each) for each in own],
            _listed(self.directory.decorations.get(id, {})),
            self._struct_name(id) if is_named else None,
        )


def _listed(found: dict[str, Attribute]) -> list[Decoration]:
    listed: list[Decoration] = []
    for keyword in sorted(found, key=decorations.NUMBERS.__getitem__):
        value = found[keyword]
        if keyword == "BuiltIn" and isinstance(value, StringAttr):  # a struct's syntax has a number there
            value = IntegerAttr(enums.BuiltInAttr.enum.cases[value.value], I32)
        listed.append((keyword, None if value is UNIT else value))
    return listed
