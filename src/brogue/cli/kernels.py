"""`--llvmir-to-spirv`, which joins a front end to a target."""

from __future__ import annotations

from brogue.conversions.llvm_to_spirv.extensions import Extensions
from brogue.conversions.llvm_to_spirv.module import convert_module
from brogue.frontends.llvm_ir.importer import read_located
from brogue.ir.builder import Job
from brogue.targets.spirv import serialize


def llvm_ir_to_spirv(data: bytes, name: str, spirv_ext: str = "") -> bytes:
    extensions = Extensions(spirv_ext)
    with Job():
        return serialize(convert_module(read_located(data, name), extensions))
