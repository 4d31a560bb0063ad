"""Reads the encodings that jaxlib gives this dialect's attributes in bytecode."""

from brogue.dialects.chlo.attributes import ComparisonDirectionAttr, ComparisonTypeAttr
from brogue.dialects.term_layouts import Layouts

ATTRIBUTES = Layouts("chlo attribute", {0: (ComparisonDirectionAttr, "count"), 1: (ComparisonTypeAttr, "count")})
