"""Reads the encodings that jaxlib gives this dialect's terms in bytecode. brogue writes them as text."""

from __future__ import annotations

from brogue.dialects.stablehlo import attributes, enums, types
from brogue.dialects.term_layouts import Layouts
from brogue.ir.attributes import ArrayAttr
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.support.hints import Any


def elements_of(array: Attribute) -> list[Any]:
    if not isinstance(array, ArrayAttr):
        raise Error(f"expected an array, but got {array}")
    return list(array)


ATTRIBUTES = Layouts(
    "stablehlo attribute",
    {
        1: (attributes.ChannelHandle, "int int"),
        2: (enums.ComparisonDirectionAttr, "count"),
        3: (enums.ComparisonTypeAttr, "count"),
        4: (attributes.ConvDimensionNumbers, "int int *int " * 3),
        5: (attributes.DotDimensionNumbers, "*int " * 4),
        6: (enums.FftTypeAttr, "count"),
        7: (attributes.GatherDimensionNumbers, "*int " * 5 + "int"),
        8: (enums.PrecisionAttr, "count"),
        9: (enums.RngAlgorithmAttr, "count"),
        10: (enums.RngDistributionAttr, "count"),
        11: (attributes.ScatterDimensionNumbers, "*int " * 5 + "int"),
        12: (enums.TransposeAttr, "count"),
        13: (attributes.Bounds, "*int"),
        14: (attributes.OutputOperandAlias, "*int int *int"),
        15: (attributes.DotAlgorithm, "type type type int int int bool"),
        16: (enums.ResultAccuracyModeAttr, "count"),
        17: (attributes.ResultAccuracy, "double double int mode:attribute"),
        18: (lambda mesh, axes: attributes.ReplicaGroupMeshAxes(mesh, ArrayAttr(axes)), "attribute *attribute"),
        19: (attributes.SubAxisInfo, "int int"),
        20: (attributes.AxisRef, "string ?attribute"),
        21: (attributes.MeshAxis, "string int"),
        22: (lambda axes, ids: attributes.Mesh(elements_of(axes), ids), "attribute ?attribute"),
    },
)
TYPES = Layouts("stablehlo type", {0: (types.TokenType, ""), 1: (types.FutureType, "*type")})
