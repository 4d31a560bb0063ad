"""One id for each distinct type, behind a handle that can name nothing else."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Final, final

from brogue.dialects import spirv
from brogue.dialects.spirv import enums, grammar, kernels
from brogue.dialects.spirv.base import class_name
from brogue.dialects.spirv.types import Decoration, SpirvType, is_scalar, is_vector
from brogue.ir.attributes import TypeAttr
from brogue.ir.term import Attribute, Term, Type
from brogue.ir.types import BF16, DYNAMIC, I1, I32, NONE, FloatType, FunctionType, IntegerType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized
from brogue.targets.spirv import decorations
from brogue.targets.spirv.sections import Sections
from brogue.targets.spirv.words import WORD_MASK, emit, opcode

IMAGE_FIELDS: Final[dict[str, Any]] = {
    "dim": enums.DimAttr,
    "depth": enums.ImageDepthAttr,
    "arrayed": enums.ImageArrayedAttr,
    "sampling": enums.ImageSamplingAttr,
    "sampler_use": enums.ImageSamplerUseAttr,
    "format": enums.ImageFormatAttr,
}

_PHYSICAL: Final = "PhysicalStorageBuffer"
_BUFFER_CLASSES: Final = ("StorageBuffer", "Uniform", "PushConstant", _PHYSICAL)
_ISSUER: Final = object()
_Marks = tuple[Decoration, ...]


@final
class TypeId:
    """Names a type in a binary. Only a `TypeRegistry` makes one, and it is no `int`, as the id of a value is."""

    __slots__ = ("word",)

    def __init__(self, word: int, issuer: object) -> None:
        if issuer is not _ISSUER:
            raise TypeError("only a TypeRegistry makes a TypeId")
        self.word: Final = word

    def __repr__(self) -> str:
        return f"<type %{self.word}>"


def type_word(handle: TypeId) -> int:
    """What stands for a type in an instruction."""
    if not isinstance(handle, TypeId):
        raise TypeError(f"expected the TypeId of a type, but got {handle!r}")
    return handle.word


def _without_module(name: str) -> int:
    raise Error(f"a type that '{name}' gives its size can be declared only in that symbol's module")


@final
class TypeRegistry:
    """Declares each type on first use. Types that SPIR-V cannot tell apart, as `i32` and `ui32`, share a handle.

    `size` gives the id of a specialisation constant that sizes a type, by its name.
    """

    def __init__(self, sections: Sections | None = None, size: Callable[[str], int] = _without_module) -> None:
        self._size = size
        self._sections = Sections() if sections is None else sections
        self._by_type: dict[Type, TypeId] = {}
        self._by_declaration: dict[Hashable, TypeId] = {}
        self._constants: dict[Hashable, int] = {}
        # The named structs that are being declared, each with the pointers to it that wait for its end.
        self._open: dict[str, dict[tuple[str, _Marks], TypeId]] = {}
        self._recursive: dict[str, TypeId] = {}
        self._references = 0
        self._blocks: dict[TypeId, bool] = {}  # each with whether only physical pointers lead there
        self._has_marked_block = False
        self._nested: set[Type] = set()

    def get(self, type: Type) -> TypeId:
        """The handle of `type`; that of `none` is SPIR-V's void."""
        handle = self._by_type.get(type)
        if handle is None:
            if not isinstance(type, Type):
                raise TypeError(f"expected a type, but got {type!r}")
            references = self._references
            handle = self._declare(type)
            if references == self._references or not self._open:
                self._by_type[type] = handle
        return handle

    def pointer(self, pointee: TypeId, storage_class: str) -> TypeId:
        return self._intern("OpTypePointer", [_storage(storage_class), type_word(pointee)])

    def function(self, result: TypeId, parameters: Sequence[TypeId]) -> TypeId:
        return self._intern("OpTypeFunction", [type_word(result), *map(type_word, parameters)])

    def graph(self, inputs: Sequence[TypeId], outputs: Sequence[TypeId]) -> TypeId:
        return self._intern("OpTypeGraphARM", [len(inputs), *map(type_word, [*inputs, *outputs])])

    def constant(self, type: TypeId, instruction: str, operands: Sequence[int] = ()) -> int:
        """The id of the value that a module-level instruction gives; equal ones share it."""
        key = type_word(type), instruction, *operands
        known = self._constants.get(key)
        if known is None:
            known = self._constants[key] = self._sections.new_id()
            self._sections.declare(instruction, [type.word, known, *operands])
        return known

    def integer(self, number: int) -> int:
        """The id of a 32-bit constant."""
        if not 0 <= number <= WORD_MASK:
            raise Error(f"{number} does not fit in the 32 bits that SPIR-V has for it")
        return self.constant(self.get(I32), "OpConstant", [number])

    def finish(self) -> None:
        """Mark as a Block each struct that a buffer's pointer points to, if no other struct holds it.

        A physical pointer needs no Block, so a module that marks its own blocks gets none for those.
        """
        nested = {self._by_type.get(type) for type in self._nested}
        for handle, is_physical in self._blocks.items():
            if handle not in nested and not (is_physical and self._has_marked_block):
                self._sections.annotate(handle.word, [decorations.NUMBERS["Block"]])

    def _new_handle(self) -> TypeId:
        return TypeId(self._sections.new_id(), _ISSUER)

    def _intern(self, instruction: str, operands: Sequence[int] = (), stride: int = 0, marks: _Marks = ()) -> TypeId:
        key = instruction, marks or stride, *operands
        handle = self._by_declaration.get(key)
        if handle is None:
            handle = self._by_declaration[key] = self._new_handle()
            emit(self._sections.globals, opcode(instruction), [handle.word, *operands])
            if stride:
                self._sections.annotate(handle.word, [decorations.NUMBERS["ArrayStride"], stride])
        return handle

    def _word(self, type: Type) -> int:
        return self.get(type).word

    def _declare(self, type: Type) -> TypeId:
        match type:
            case IntegerType() if type.width == 1:
                return self._intern("OpTypeBool") if type is I1 else self.get(I1)
            case IntegerType() if is_scalar(type):
                return self._intern("OpTypeInt", [type.width, int(type.is_signed)])
            case FloatType() if is_scalar(type):
                return self._intern("OpTypeFloat", [type.width, 0] if type is BF16 else [type.width])
            case VectorType() if is_vector(type):
                return self._intern("OpTypeVector", [self._word(type.element_type), type.num_elements])
            case FunctionType(inputs, results) if len(results) <= 1:
                return self.function(self.get(results[0] if results else NONE), [self.get(each) for each in inputs])
            case spirv.PointerType():
                return self._pointer(type.pointee, type.storage_class)
            case spirv.DeclaredType():
                return self._declared(type)
            case spirv.ArrayType(element, size, stride):
                return self._intern("OpTypeArray", [self._word(element), self.integer(size)], stride)
            case spirv.SpecArrayType(element, length, stride):
                return self._intern("OpTypeArray", [self._word(element), self._size(length.root)], stride)
            case spirv.RuntimeArrayType(element, stride):
                return self._intern("OpTypeRuntimeArray", [self._word(element)], stride)
            case spirv.StructType():
                return self._struct(type)
            case spirv.MatrixType(column, size):
                return self._intern("OpTypeMatrix", [self._word(column), size])
            case spirv.ImageType():
                fields = [cls.enum.cases[getattr(type, field)] for field, cls in IMAGE_FIELDS.items()]
                fields += [type.access] if isinstance(type, kernels.KernelImageType) else []
                return self._intern("OpTypeImage", [self._word(type.element_type), *fields])
            case kernels.PipeType():
                return self._intern("OpTypePipe", [type.access])
            case spirv.SampledImageType(image):
                return self._intern("OpTypeSampledImage", [self._word(image)])
            case spirv.CooperativeMatrixType():
                return self._intern("OpTypeCooperativeMatrixKHR", self._matrix_operands(type))
            case spirv.TensorArmType(shape, element):
                return self._intern("OpTypeTensorARM", [self._word(element), *self._tensor_shape(shape)])
            case SpirvType() if not type.SPEC.parameters:
                instruction = f"OpType{class_name(type.mnemonic)}"
                if instruction in grammar.instructions().by_name:
                    return self._intern(instruction)
            case _ if type is NONE:
                return self._intern("OpTypeVoid")
        raise Error(f"SPIR-V has no type for '{type}'")

    def _matrix_operands(self, type: spirv.CooperativeMatrixType) -> list[int]:
        operands = [self._word(type.element_type), self.integer(enums.ScopeAttr.enum.cases[type.scope])]
        operands += [self._size(each.root) for each in type.sized_by] or map(self.integer, type.shape)
        return [*operands, self.integer(enums.CooperativeMatrixUseAttr.enum.cases[type.use])]

    def _tensor_shape(self, shape: Sequence[int]) -> list[int]:
        if not shape:
            return []
        rank = self.integer(len(shape))
        if DYNAMIC in shape:
            return [rank]
        sizes = self.get(spirv.ArrayType(I32, len(shape)))
        return [rank, self.constant(sizes, "OpConstantComposite", [self.integer(size) for size in shape])]

    def _declared(self, type: spirv.DeclaredType) -> TypeId:
        sections, instruction = self._sections, f"OpType{type.name}"
        if instruction == "OpTypePointer":
            storage, pointee = type.operands
            if isinstance(storage, enums.StorageClassAttr) and isinstance(pointee, TypeAttr):
                return self._pointer(pointee.value, storage.value, tuple(type.decorations))
        kinds = grammar.instructions().by_name[instruction].kinds_for(1 + len(type.operands))[1:]
        operands: list[int] = []
        for kind, each in zip(kinds, type.operands, strict=True):
            words = decorations.operand_words(kind, each, self._id_of)
            if not words:
                raise Error(f"{instruction} takes a {kind}, not {each}")
            operands += words
        handle = self._intern(instruction, operands, marks=tuple(type.decorations))
        for keyword, value in type.decorations:
            sections.annotate_with(handle.word, keyword, value)
        return handle

    def _id_of(self, operand: Attribute) -> int:
        return self._word(operand.value) if isinstance(operand, TypeAttr) else self._sections.id_of(operand)

    def _pointer(self, pointee: Type, storage_class: str, marks: _Marks = ()) -> TypeId:
        if isinstance(pointee, spirv.StructType) and pointee.is_reference and pointee.name in self._open:
            self._references += 1
            waiting = self._open[pointee.name]
            if (storage_class, marks) not in waiting:
                handle = waiting[storage_class, marks] = self._new_handle()
                emit(self._sections.globals, opcode("OpTypeForwardPointer"), [handle.word, _storage(storage_class)])
            handle = waiting[storage_class, marks]
        else:
            target = self.get(pointee)
            if isinstance(pointee, spirv.StructType) and _is_unmarked_block(pointee, storage_class) and not marks:
                self._blocks[target] = storage_class == _PHYSICAL and self._blocks.get(target, True)
            operands = _storage(storage_class), target.word
            key = "OpTypePointer", marks or 0, *operands
            if storage_class == _PHYSICAL and key not in self._by_declaration and _is_narrow_struct(pointee):
                # Otherwise spirv-val takes a variable that holds this pointer to hold the narrow numbers too.
                handle = self._by_declaration[key] = self._new_handle()
                emit(self._sections.globals, opcode("OpTypeForwardPointer"), [handle.word, operands[0]])
                emit(self._sections.globals, opcode("OpTypePointer"), [handle.word, *operands])
            handle = self._intern("OpTypePointer", operands, marks=marks)
        for keyword, value in marks:
            self._sections.annotate_with(handle.word, keyword, value)
        return handle

    def _struct(self, type: spirv.StructType) -> TypeId:
        name = type.name or ""
        if name in self._recursive:  # it is spelled in another way from each struct of its cycle
            return self._recursive[name]
        if type.is_reference:
            raise Error(f"the struct '{name}' can hold itself only behind a pointer")
        references = self._references
        if name:
            self._open[name] = {}
        members = [self._word(member) for member in type.members]
        waiting = self._open.pop(name, {})
        for member in type.members:
            while isinstance(member, spirv.ArrayType | spirv.SpecArrayType | spirv.RuntimeArrayType):
                member = member.element_type
            self._nested.add(member)
        key = "OpTypeStruct", name, type.offsets, type.member_decorations, type.decorations, *members
        handle = self._by_declaration.get(key)
        if handle is None:
            handle = self._by_declaration[key] = self._new_handle()
            self._sections.declare("OpTypeStruct", [handle.word, *members])
            self._describe(handle, type)
        if name and references != self._references:
            self._recursive[name] = handle
        for (storage_class, marks), pointer in waiting.items():
            operands = _storage(storage_class), handle.word
            self._by_declaration["OpTypePointer", marks or 0, *operands] = pointer
            emit(self._sections.globals, opcode("OpTypePointer"), [pointer.word, *operands])
        return handle

    def _describe(self, handle: TypeId, type: spirv.StructType) -> None:
        sections = self._sections
        if type.name:
            sections.name(handle.word, type.name)
        for index, offset in enumerate(type.offsets):
            sections.annotate(handle.word, [decorations.NUMBERS["Offset"], offset], index)
        for index, own in enumerate(type.member_decorations):
            for keyword, value in own:
                sections.annotate_with(handle.word, keyword, value, index)
        for keyword, value in type.decorations:
            sections.annotate_with(handle.word, keyword, value)
            self._has_marked_block |= keyword in ("Block", "BufferBlock")


@memoized
def _has_narrow_numbers(term: Term) -> bool:
    return getattr(term, "width", 0) in (8, 16) or any(map(_has_narrow_numbers, term.children()))


def _is_narrow_struct(type: Type) -> bool:
    return isinstance(type, spirv.StructType) and _has_narrow_numbers(type)


def _is_unmarked_block(struct: spirv.StructType, storage_class: str) -> bool:
    is_marked = any(keyword in ("Block", "BufferBlock") for keyword, _ in struct.decorations)
    return storage_class in _BUFFER_CLASSES and not is_marked and not struct.is_reference


def _storage(storage_class: str) -> int:
    return int(enums.StorageClassAttr.enum.from_python(storage_class))
