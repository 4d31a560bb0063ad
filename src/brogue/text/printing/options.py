"""The choices that change how IR is printed."""

from __future__ import annotations

from typing import Any

from brogue.ir.core import Block, Value

GivenNames = dict[Value | Block, str]
"""Names without their `%` or `^`. Of a group of results, such as `%pair:2`, only the first has one."""


class PrintOptions:
    """What `brogue opt`'s `--mlir-print-*` and `--mlir-elide-*` flags set. A limit of -1 means none."""

    def __init__(
        self,
        *,
        generic: bool = False,
        local_scope: bool = False,
        debug_info: bool = False,
        pretty_debug_info: bool = False,
        elide_elements_above: int = -1,
        hex_above: int = 100,
        elide_resources_above: int = -1,
        name_locations_as_prefix: bool = False,
        names: GivenNames | None = None,
    ) -> None:
        self.generic = generic
        self.local_scope = local_scope
        self.debug_info = debug_info
        self.pretty_debug_info = pretty_debug_info
        self.elide_elements_above = elide_elements_above
        self.hex_above = hex_above
        self.elide_resources_above = elide_resources_above
        self.name_locations_as_prefix = name_locations_as_prefix
        self.names = names

    def replace(self, **changes: Any) -> PrintOptions:
        """A copy with some other choices."""
        names = "generic local_scope debug_info pretty_debug_info elide_elements_above hex_above"
        names += " elide_resources_above name_locations_as_prefix names"
        return PrintOptions(**{name: getattr(self, name) for name in names.split()} | changes)
