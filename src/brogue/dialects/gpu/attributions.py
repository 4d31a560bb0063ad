"""Attributions: the last arguments of a kernel's body, which are buffers of each workgroup and then of each thread."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import Argument, Op, OpParser, OpPrinter
from brogue.dialects.gpu.attributes import AddressSpaceAttr
from brogue.interfaces.function_checks import dictionary_at
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Value
from brogue.ir.types import MemRefType

WORKGROUP_COUNT = "workgroup_attributions"


class HasAttributions(Op):
    @property
    def first_attribution(self) -> int:
        """The number of arguments of the body that come before the attributions."""
        raise NotImplementedError

    @property
    def workgroup_count(self) -> int:
        count = self.get_attribute(WORKGROUP_COUNT)
        return count.unsigned if isinstance(count, IntegerAttr) else 0

    @property
    def workgroup_attributions(self) -> Sequence[Value]:
        return self.regions[0].arguments[self.first_attribution :][: self.workgroup_count]

    @property
    def private_attributions(self) -> Sequence[Value]:
        return self.regions[0].arguments[self.first_attribution + self.workgroup_count :]

    def _by_space(self) -> dict[str, Sequence[Value]]:
        return {"workgroup": self.workgroup_attributions, "private": self.private_attributions}

    def verify_attributions(self) -> None:
        for space, buffers in self._by_space().items():
            for buffer in buffers:
                if not isinstance(buffer.type, MemRefType):
                    raise self.error("expected memref type in attribution")
                stated = buffer.type.memory_space
                if isinstance(stated, AddressSpaceAttr) and stated.value != space:
                    raise self.error(f"expected memory space {space} in attribution")

    def print_attributions(self, p: OpPrinter) -> None:
        for space, buffers in self._by_space().items():
            key = f"{space}_attrib_attrs"
            marks = self.properties.get(key)
            for at, buffer in enumerate(buffers):
                p.write(", " if at else f" {space}(")
                p.operand(buffer)
                p.write(" : ")
                p.type(buffer.type)
                if isinstance(marks, ArrayAttr) and at < len(marks):
                    p.attribute_dict(dictionary_at(self, key, at).entries)
            p.write(")" if buffers else "")


def parse_attributions(p: OpParser, space: str, with_attributes: bool) -> list[Argument]:
    return p.parse_arguments("(", True, with_attributes) if p.accept(space) else []
