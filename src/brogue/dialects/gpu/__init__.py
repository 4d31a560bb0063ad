"""The `gpu` dialect: kernels, and the host code that launches them."""

from brogue.dialects.gpu import attributes
from brogue.dialects.gpu.attributes import AddressSpaceAttr, BlockMappingAttr, ThreadMappingAttr
from brogue.ir.dialect import Dialect

DIALECT = Dialect("gpu", [attributes], summary="Kernels, and the host code that launches them")

__all__ = ["DIALECT", "AddressSpaceAttr", "BlockMappingAttr", "ThreadMappingAttr"]
