"""Which of SPIR-V's extensions the user asked for, in the spelling of llc's `--spirv-ext`."""

from __future__ import annotations

from typing import Final

from brogue.dialects.spirv import enums
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

_GROUPS: Final = {"all": "SPV_", "khr": "SPV_KHR_"}
# llc takes these too, though the grammar has nothing that needs them.
_OTHERS: Final = """
    SPV_EXT_image_raw10_raw12 SPV_EXT_relaxed_printf_string_address_space SPV_INTEL_16bit_atomics
    SPV_INTEL_bfloat16_arithmetic SPV_INTEL_joint_matrix SPV_INTEL_predicated_io
""".split()


class Extensions:
    """From a list like `all,-SPV_KHR_bit_instructions` or `+SPV_KHR_bit_instructions`.

    An extension that a kernel can do without is used only if it is `wanted`. One that it needs is used unless it is
    `forbidden`.
    """

    def __init__(self, listed: str = "") -> None:
        self.wanted: set[str] = set()
        self.forbidden: set[str] = set()
        items = [item for item in listed.split(",") if item]
        known = [*enums.extension_attribute().enum.cases, *_OTHERS] if items else []
        for item in items:
            sign, name = item[0], item[1:]
            if item.lower() in _GROUPS:
                self.wanted |= {each for each in known if each.startswith(_GROUPS[item.lower()])}
            elif sign not in "+-":
                raise Error(f"'spirv-ext' takes 'all', 'khr', '+EXTENSION' or '-EXTENSION', not '{item}'")
            elif name not in known:
                raise Error(f"unknown SPIR-V extension '{name}'{suggestion(name, known)}")
            elif sign == "+" and f"-{name}" in items:
                raise Error(f"the extension {name} cannot be both allowed and forbidden")
            else:
                (self.wanted if sign == "+" else self.forbidden).add(name)
        self.wanted -= self.forbidden
