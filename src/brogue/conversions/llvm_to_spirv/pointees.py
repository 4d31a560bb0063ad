"""What an opaque pointer points to, judged by its uses. A wrong guess costs only a cast at each use that differs."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builtins.mangling import demangle
from brogue.conversions.llvm_to_spirv.types import (
    convert_type,
    has_counterpart,
    pointer_type,
    scalar,
    storage_class,
    vector_of,
)
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv.types import VECTOR_LENGTHS
from brogue.interfaces.branches import BranchLike
from brogue.ir.core import Use, Value
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, F64, I8, I16, I32, I64

_IMAGE: Final = re.compile(r"ocl_image([123])d(_buffer)?(_array)?(_depth)?_(ro|wo|rw)")
_SPELLED_IMAGE: Final = re.compile(r"__spirv_Image__void((?:_\d){7})")
_SCALARS: Final = {"char": I8, "short": I16, "int": I32, "long": I64, "half": F16, "float": F32, "double": F64}
_NUMBERS: Final = re.compile(rf"u?({'|'.join(_SCALARS)})(?:(\d+)| __attribute__\(\(ext_vector_type\((\d+)\)\)\))?\*")
_ACCESSES: Final = ("ro", "wo", "rw")


def inferred_type(value: Value, functions: Mapping[str, llvm.Func]) -> Type:
    """The converted type of a parameter or of a block's argument."""
    if not isinstance(value.type, llvm.PointerType):
        return convert_type(value.type)
    for use in _uses(value, functions):
        if use.value is value and (image := _image_taken_by(use.op, use.index)) is not None:
            return image
        pointee = _accessed_type(use.op, use.index)
        if pointee is not None and pointee is not I8 and has_counterpart(pointee):
            return pointer_type(convert_type(pointee), storage_class(value.type.address_space))
    return convert_type(value.type)


def kernel_parameter_type(value: Value, functions: Mapping[str, llvm.Func], spelling: str) -> Type:
    """A launch checks arrays against this pointee, so it is no guess.

    It is what the source spells, or else the one type that all uses agree on, or else bytes.
    """
    inferred = inferred_type(value, functions)
    if not isinstance(inferred, spirv.PointerType):
        return inferred
    found = _NUMBERS.fullmatch(spelling)
    count = int(found[2] or found[3] or 1) if found else 1
    if found and count in (1, *VECTOR_LENGTHS) and (found[1] != "half" or scalar(inferred.pointee) is F16):
        return pointer_type(vector_of(count, _SCALARS[found[1]]), inferred.storage_class)
    if isinstance(inferred.pointee, spirv.StructType):
        is_known = not found and spelling != "void*"
    else:
        accessed = {_accessed_type(use.op, use.index) for use in _uses(value, functions)}
        is_known = not spelling and accessed <= {None, I8, inferred.pointee}
    return inferred if is_known else convert_type(value.type)


def _uses(value: Value, functions: Mapping[str, llvm.Func]) -> Iterator[Use]:
    """Those of a pointer, and then those of its copies."""
    seen, pending = {value}, deque([value])
    while pending:
        for use in pending.popleft().uses:
            yield use
            for copy in _copies(use.op, use.index, functions):
                if copy not in seen:
                    seen.add(copy)
                    pending.append(copy)


def _image_taken_by(op: Any, index: int) -> Type | None:
    """Older IR passes an image as a pointer, and only the name of a builtin that takes it tells its type."""
    if not isinstance(op, llvm.Call) or "mage" not in (op.callee or ""):
        return None
    name = "".join(each.name for each in demangle(op.callee or "")[1][index : index + 1])
    if spelled := _SPELLED_IMAGE.fullmatch(name):
        return convert_type(llvm.TargetType("spirv.Image", [llvm.VoidType()], [*map(int, spelled[1][1::2])]))
    found = _IMAGE.fullmatch(name)
    if found is None:
        return None
    rank, buffer, array, depth, access = found.groups()
    numbers = [5 if buffer else int(rank) - 1, int(bool(depth)), int(bool(array)), 0, 0, 0, _ACCESSES.index(access)]
    return convert_type(llvm.TargetType("spirv.Image", [llvm.VoidType()], numbers))


def _accessed_type(op: Any, index: int) -> Type | None:
    if isinstance(op, llvm.GEP):
        return op.elem_type
    if isinstance(op, llvm.Load):
        return op.result.type
    if isinstance(op, llvm.Store):
        return op.value.type if index == 1 else None
    return op.value.type if isinstance(op, llvm.AtomicRMW | llvm.CmpXchg) and index == 0 else None


def _copies(op: Any, index: int, functions: Mapping[str, llvm.Func]) -> Iterator[Value]:
    """The values that the op hands its operand on to."""
    if isinstance(op, llvm.AddrSpaceCast | llvm.Bitcast | llvm.Select | llvm.Freeze):
        yield op.result
    elif isinstance(op, llvm.GEP) and index == 0 and op.elem_type is I8:
        yield op.result
    elif isinstance(op, llvm.Store) and index == 0 and isinstance(op.addr.op, llvm.Alloca):
        yield from (user.result for user in op.addr.users if isinstance(user, llvm.Load))
    elif isinstance(op, llvm.Call) and op.callee and op.callee in functions and not functions[op.callee].is_external:
        yield from functions[op.callee].body.arguments[index : index + 1]
    elif isinstance(op, BranchLike):
        for at, block in enumerate(op.successors):
            passed = zip(op.successor_operands(at), block.arguments, strict=True)
            yield from (argument for given, argument in passed if given is op.operands[index])
