"""The `dlti` dialect: attributes that describe a data layout and a target.

It has no ops. `attributes` declares the entries and their lists, which stand on modules. `layouts` checks them and
combines those around an op, and a lowering asks it for the layout that holds there.
"""

from brogue.dialects.dlti import attributes
from brogue.dialects.dlti.attributes import (
    DeviceSpecAttr,
    EntryAttr,
    FunctionPointerAlignmentAttr,
    LayoutSpecAttr,
    MapAttr,
    SystemSpecAttr,
)
from brogue.dialects.dlti.layouts import HasLayout, index_width, layout_at, verify_attribute
from brogue.ir.dialect import Dialect

DIALECT = Dialect("dlti", [attributes], verify_attribute=verify_attribute, summary="Data layouts and targets")

__all__ = [
    "DIALECT",
    "DeviceSpecAttr",
    "EntryAttr",
    "FunctionPointerAlignmentAttr",
    "HasLayout",
    "LayoutSpecAttr",
    "MapAttr",
    "SystemSpecAttr",
    "index_width",
    "layout_at",
]
