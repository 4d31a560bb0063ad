"""What each kernel of a binary takes. Only declarations are read, so the binary may hold any instruction."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from brogue.dialects.spirv import enums
from brogue.support.diagnostics import Error
from brogue.targets.spirv.words import HEADER_WORDS, check_count, instruction_name, take_string

_SPACES: Final = {"CrossWorkgroup": "global", "UniformConstant": "constant", "Workgroup": "local"}
_HANDLES: Final = {"OpTypeImage": "image", "OpTypeSampler": "sampler", "OpTypePipe": "pipe", "OpTypeQueue": "queue"}
_DECLARATIONS: Final = frozenset(
    "OpMemoryModel OpEntryPoint OpExecutionMode OpDecorate OpConstant OpFunction OpFunctionParameter".split()
)
_INTEGERS: Final = {1: "char", 2: "short", 4: "int", 8: "long"}
_FLOATS: Final = {2: "half", 4: "float", 8: "double"}
_IMAGE_SHAPES: Final = {0: "1D", 1: "2D", 2: "3D", 5: "1D_BUFFER"}
_NO_WRITE: Final = 6


class Data(NamedTuple):
    """A type as it lies in memory. `kind` is "integer" or "float" for a number or a vector, and else "struct"."""

    kind: str
    size: int
    alignment: int
    lanes: int = 1

    @property
    def scalar_size(self) -> int:
        return self.size // (4 if self.lanes == 3 else self.lanes)

    def __str__(self) -> str:
        if self.kind == "struct":
            return f"a struct of {self.size} bytes"
        name = (_FLOATS if self.kind == "float" else _INTEGERS).get(self.scalar_size, self.kind)
        return name if self.lanes == 1 else f"{name}{self.lanes}"


class Parameter(NamedTuple):
    """`kind` is "value", a pointer's address space, or the kind of a handle; "" if brogue does not know it."""

    kind: str
    data: Data | None = None  # the value, or what is pointed to
    is_read_only: bool = False
    is_write_only: bool = False
    image_type: str = ""  # as in `pyopencl.mem_object_type`


class Signature(NamedTuple):
    parameters: list[Parameter]
    local_size: tuple[int, ...] | None  # from `reqd_work_group_size`


class Signatures:
    def __init__(self, words: list[int]) -> None:
        self.address_bits = 64
        self._types: dict[int, Parameter] = {}
        self._numbers: dict[int, int] = {}
        self._packed: set[int] = set()
        self._unwritten: set[int] = set()
        self._entries: dict[str, int] = {}
        self._local_sizes: dict[int, tuple[int, ...]] = {}
        self._parameters: dict[int, list[Parameter]] = {}
        self._function = 0
        for name, operands in _declarations(words):
            self._read(name, operands)
        self.kernels = {
            name: Signature(self._parameters.get(id, []), self._local_sizes.get(id))
            for name, id in self._entries.items()
        }

    def _read(self, name: str, operands: list[int]) -> None:
        decorations = enums.DecorationAttr.enum.cases
        if name == "OpMemoryModel":
            self.address_bits = 32 if operands[0] == enums.AddressingModelAttr.enum.cases["Physical32"] else 64
        elif name == "OpEntryPoint":
            if operands[0] != enums.ExecutionModelAttr.enum.cases["Kernel"]:
                raise Error("the binary holds a shader, which OpenCL cannot run")
            self._entries[take_string(operands[2:])[0]] = operands[1]
        elif name == "OpExecutionMode" and operands[1] == enums.ExecutionModeAttr.enum.cases["LocalSize"]:
            self._local_sizes[operands[0]] = tuple(operands[2:])
        elif name == "OpDecorate" and operands[1:] == [decorations["FuncParamAttr"], _NO_WRITE]:
            self._unwritten.add(operands[0])
        elif name == "OpDecorate" and operands[1] == decorations["CPacked"]:
            self._packed.add(operands[0])
        elif name == "OpConstant":
            self._numbers[operands[1]] = operands[2]
        elif name == "OpFunction":
            self._function = operands[1]
        elif name == "OpFunctionParameter":
            parameter = self._types.get(operands[0], Parameter(""))
            if operands[1] in self._unwritten:
                parameter = parameter._replace(is_read_only=True)
            self._parameters.setdefault(self._function, []).append(parameter)
        elif name.startswith("OpType"):
            self._types[operands[0]] = self._type(name, operands[0], operands[1:])

    def _type(self, name: str, id: int, operands: list[int]) -> Parameter:
        if name == "OpTypePointer":
            spaces = {enums.StorageClassAttr.enum.cases[storage]: space for storage, space in _SPACES.items()}
            if operands[0] == enums.StorageClassAttr.enum.cases["Function"]:  # a struct that is passed by value
                return Parameter("value", self._data(operands[1]))
            space = spaces.get(operands[0], "")
            return Parameter(space, self._data(operands[1]), space == "constant")
        if name == "OpTypeImage":
            shape = f"IMAGE{_IMAGE_SHAPES.get(operands[1], '')}{'_ARRAY' if operands[3] else ''}"
            return Parameter("image", None, operands[7:] in ([], [0]), operands[7:] == [1], shape)
        if name in _HANDLES:
            return Parameter(_HANDLES[name])
        data = self._laid_out(name, id, operands)
        return Parameter("value" if data or name == "OpTypeStruct" else "", data)

    def _data(self, id: int) -> Data | None:
        type = self._types.get(id)
        return type.data if type is not None and type.kind == "value" else None

    def _laid_out(self, name: str, id: int, operands: list[int]) -> Data | None:
        """By the rules of OpenCL C. None for what holds a pointer or a handle."""
        if name in ("OpTypeBool", "OpTypeInt", "OpTypeFloat"):
            size = 1 << (max(operands[0] if operands else 8, 8) - 1).bit_length() - 3
            return Data("float" if name == "OpTypeFloat" else "integer", size, size)
        if name == "OpTypeVector" and operands[1] and (element := self._data(operands[0])):
            size = element.size * (4 if operands[1] == 3 else operands[1])
            return Data(element.kind, size, size, operands[1])
        if name == "OpTypeArray" and operands[1] in self._numbers and (element := self._data(operands[0])):
            return Data("struct", element.size * self._numbers[operands[1]], element.alignment)
        if name != "OpTypeStruct":
            return None
        size, alignment = 0, 1
        for member in map(self._data, operands):
            if member is None:
                return None
            own = 1 if id in self._packed else member.alignment
            size, alignment = size + -size % own + member.size, max(alignment, own)
        return Data("struct", size + -size % alignment, alignment)


def _declarations(words: list[int]) -> Iterator[tuple[str, list[int]]]:
    at = HEADER_WORDS
    while at < len(words):
        number, end = words[at] & 0xFFFF, at + (words[at] >> 16)
        name = instruction_name(number)
        if name in _DECLARATIONS or name.startswith("OpType"):
            check_count(number, end - at - 1)
            yield name, words[at + 1 : end]
        at = end
