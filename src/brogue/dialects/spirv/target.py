"""What a target environment allows, and `--spirv-update-vce`.

The pass walks the module once, and adds up what each op and each distinct type needs. The version is the highest that
any needs. Where one of several capabilities or extensions would do, it takes the first that the target allows. A need
that the target cannot meet is an error at its op, so the result never asks for more than the target has.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.spirv.attributes import TargetEnvAttr, VerCapExtAttr, target_env_of
from brogue.dialects.spirv.base import SpirvOp
from brogue.dialects.spirv.enums import CapabilityAttr
from brogue.dialects.spirv.memory import GlobalVariable
from brogue.dialects.spirv.needs import FIRST_VERSION, Needs, enum_needs, extensions_within, type_needs, with_implied
from brogue.dialects.spirv.structure import Module
from brogue.interfaces.calls import FunctionLike
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.passes.registry import define_pass


class Allowance:
    """The capabilities and extensions that a target lists, with those that they and its version imply."""

    def __init__(self, target: TargetEnvAttr) -> None:
        self.version = target.vce.version
        self._names = {*with_implied(target.vce.capabilities), *target.vce.extensions, *extensions_within(self.version)}

    def first(self, choice: Sequence[str]) -> str | None:
        """The first of these capabilities or extensions that is allowed."""
        return next((name for name in choice if name in self._names), None)


class _Deduction:
    def __init__(self, target: TargetEnvAttr) -> None:
        self.allowance = Allowance(target)
        self.version = FIRST_VERSION
        self.extensions: dict[str, None] = {}
        self.capabilities: dict[str, None] = {}

    def add(self, op: Operation, needs: Needs, subject: str = "") -> None:
        subject = subject or f"'{op.name}'"
        self.version = max(self.version, needs.min_version)
        if self.version > self.allowance.version:
            message = (
                f"requires min version {self.version} but target environment allows up to {self.allowance.version}"
            )
            raise op.error(f"{subject} {message}", named=False)
        for noun, choices, chosen in (
            ("extension", needs.extensions, self.extensions),
            ("capability", needs.capabilities, self.capabilities),
        ):
            for choice in choices:
                name = self.allowance.first(choice)
                if name is None:
                    message = f"requires at least one {noun} in [{', '.join(choice)}]"
                    raise op.error(f"{subject} {message} but none allowed in target environment", named=False)
                chosen[name] = None


def _types_of(op: Operation) -> list[Type]:
    types = [*op.operand_types, *op.result_types]
    if isinstance(op, GlobalVariable):
        types.append(op.type)
    elif isinstance(op, FunctionLike):
        types += [*op.input_types, *op.output_types]
    return types


@define_pass("spirv-update-vce", anchor="spirv.module", title="SPIRVUpdateVCEPass")
def update_vce(module: Module) -> None:
    """Give each spirv.module the least version, capabilities and extensions that it needs of its target."""
    target = target_env_of(module)
    if target is None:
        raise module.error("missing 'spirv.target_env' attribute", named=False)
    deduction = _Deduction(target)
    seen: set[Type] = set()
    for op in module.walk(post_order=True):
        if isinstance(op, SpirvOp):
            deduction.add(op, op.needs())
        for type in _types_of(op):
            if type not in seen:
                seen.add(type)
                deduction.add(op, type_needs(type))
    capabilities = with_implied(deduction.capabilities)
    for name in capabilities:
        deduction.add(module, Needs(enum_needs(CapabilityAttr(name)).min_version), f"Capability '{name}'")
    module.vce_triple = VerCapExtAttr(deduction.version, capabilities, list(deduction.extensions))
