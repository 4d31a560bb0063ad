"""The `spirv` dialect.

Most ops are rows of tables, and their classes are made on first use: `spirv.IAdd`, `spirv.GLFAbs`, `spirv.CLSAbs`.
`grammar_ops` makes one for any other instruction.

The ops come from a conversion or from a binary, and `targets.spirv` writes them as one. `grammar` gives each op its
instruction, and `needs` the version and capabilities that it takes. The dialect's passes are `abi` and `target`.
The lowerings to this dialect build its ops with the help of `make` and `structured`.
"""

from functools import cache
from typing import Any, cast

from brogue.dialects.spirv import (
    arithmetic,
    attributes,
    casts,
    composites,
    constants,
    control_flow,
    enums,
    extended,
    grammar,
    grammar_ops,
    graphics,
    graphs,
    groups,
    kernels,
    matrices,
    memory,
    structure,
    synchronization,
    types,
)
from brogue.dialects.spirv.arithmetic import Dot, Select
from brogue.dialects.spirv.attributes import (
    CacheControlLoadINTELAttr,
    CacheControlStoreINTELAttr,
    CooperativeMatrixPropertiesKHRAttr,
    CooperativeMatrixPropertiesNVAttr,
    EntryPointABIAttr,
    InterfaceVarABIAttr,
    LinkageAttributesAttr,
    ResourceLimitsAttr,
    TargetEnvAttr,
    VerCapExtAttr,
)
from brogue.dialects.spirv.base import TABLE, SpirvOp, TableOp, class_name
from brogue.dialects.spirv.composites import CompositeConstruct, CompositeExtract, CompositeInsert, VectorShuffle
from brogue.dialects.spirv.constants import (
    Constant,
    EXTConstantCompositeReplicate,
    EXTSpecConstantCompositeReplicate,
    ReferenceOf,
    SpecConstant,
    SpecConstantComposite,
    SpecConstantOperation,
    Undef,
    Yield,
    constant,
)
from brogue.dialects.spirv.constraints import USABLE_IN_SPEC_CONSTANT_OP
from brogue.dialects.spirv.control_flow import (
    Branch,
    BranchConditional,
    Kill,
    Loop,
    Merge,
    Selection,
    Switch,
    Unreachable,
)
from brogue.dialects.spirv.enums import (
    DecorationAttr,
    FPFastMathModeAttr,
    FPRoundingModeAttr,
    LinkageTypeAttr,
    StorageClassAttr,
)
from brogue.dialects.spirv.extended import CLPrintf, GLLdexp
from brogue.dialects.spirv.graphs import ARMGraph, ARMGraphConstant, ARMGraphEntryPoint, ARMGraphOutputs
from brogue.dialects.spirv.groups import INTELSubgroupBlockWrite
from brogue.dialects.spirv.memory import AccessChain, AddressOf, CopyMemory, GlobalVariable, Load, Store, Variable
from brogue.dialects.spirv.needs import Needs, type_needs
from brogue.dialects.spirv.operators import operators
from brogue.dialects.spirv.structure import EntryPoint, ExecutionMode, Func, FunctionCall, Module, Return, ReturnValue
from brogue.dialects.spirv.types import (
    ArrayType,
    CooperativeMatrixType,
    DeclaredType,
    ImageType,
    MatrixType,
    PointerType,
    RuntimeArrayType,
    SampledImageType,
    SpecArrayType,
    StructType,
    TensorArmType,
)
from brogue.ir.dialect import Dialect


def _table_op(name: str) -> type[TableOp]:
    return cast("type[TableOp]", DIALECT.op(f"spirv.{name}"))


class _SpirvDialect(Dialect):
    def op(self, name: str) -> Any:
        """The grammar's ops are not listed, since that would slow every start."""
        cls = super().op(name)
        if cls is None and name.startswith("spirv."):
            cls = grammar_ops.op_from_grammar(name.removeprefix("spirv."))
            if cls is not None:
                cls.SPEC.dialect = self
        return cls


DIALECT: Dialect = _SpirvDialect(
    "spirv",
    [
        arithmetic,
        attributes,
        casts,
        composites,
        constants,
        control_flow,
        enums,
        extended,
        graphics,
        graphs,
        groups,
        kernels,
        matrices,
        memory,
        structure,
        synchronization,
        types,
    ],
    allow_unknown_ops=True,
    make_constant=constants.make_constant,
    operators=operators(_table_op),
    verify_attribute=attributes.verify_attribute,
    verify_signature_attribute=attributes.verify_signature_attribute,
    parse_type=types.parse_unknown_type,
    parse_attribute=attributes.parse_unknown_attribute,
    rules="brogue.dialects.spirv.rules",
    summary="Shaders and kernels for Vulkan and OpenCL",
)
DIALECT.add_lazily("attribute", "ext", enums.extension_attribute)
DIALECT.add_lazily("attribute", "opcode", enums.opcode_attribute)
for _name, _define in TABLE.items():
    DIALECT.add_lazily("op", f"spirv.{_name}", _define)


@cache
def _rows_by_letters() -> dict[str, list[str]]:
    rows: dict[str, list[str]] = {}
    for row in TABLE:
        rows.setdefault(row.replace(".", "").replace("_", "").lower(), []).append(row)
    return rows


@cache
def _rows_of_grammar() -> dict[str, str]:
    rows = [
        naming(name, extended_set)
        for extended_set in (grammar.CORE, grammar.GLSL, grammar.OPENCL)
        for name in grammar.instructions(extended_set).by_name
        for naming in (grammar_ops.op_name, grammar_ops.twin_name)
    ]
    return {class_name(row): row for row in rows}


def __getattr__(name: str) -> type[TableOp]:
    row = next((row for row in _rows_by_letters().get(name.lower(), ()) if class_name(row) == name), None)
    if row is None and name[:1].isupper():
        row = name if grammar_ops.op_from_grammar(name) else _rows_of_grammar().get(name)
    if row is None or DIALECT.op(f"spirv.{row}") is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    cls = globals()[name] = _table_op(row)
    return cls


__all__ = [
    "DIALECT",
    "USABLE_IN_SPEC_CONSTANT_OP",
    "ARMGraph",
    "ARMGraphConstant",
    "ARMGraphEntryPoint",
    "ARMGraphOutputs",
    "AccessChain",
    "AddressOf",
    "ArrayType",
    "Branch",
    "BranchConditional",
    "CLPrintf",
    "CacheControlLoadINTELAttr",
    "CacheControlStoreINTELAttr",
    "CompositeConstruct",
    "CompositeExtract",
    "CompositeInsert",
    "Constant",
    "CooperativeMatrixPropertiesKHRAttr",
    "CooperativeMatrixPropertiesNVAttr",
    "CooperativeMatrixType",
    "CopyMemory",
    "DeclaredType",
    "DecorationAttr",
    "Dot",
    "EXTConstantCompositeReplicate",
    "EXTSpecConstantCompositeReplicate",
    "EntryPoint",
    "EntryPointABIAttr",
    "ExecutionMode",
    "FPFastMathModeAttr",
    "FPRoundingModeAttr",
    "Func",
    "FunctionCall",
    "GLLdexp",
    "GlobalVariable",
    "INTELSubgroupBlockWrite",
    "ImageType",
    "InterfaceVarABIAttr",
    "Kill",
    "LinkageAttributesAttr",
    "LinkageTypeAttr",
    "Load",
    "Loop",
    "MatrixType",
    "Merge",
    "Module",
    "Needs",
    "PointerType",
    "ReferenceOf",
    "ResourceLimitsAttr",
    "Return",
    "ReturnValue",
    "RuntimeArrayType",
    "SampledImageType",
    "Select",
    "Selection",
    "SpecArrayType",
    "SpecConstant",
    "SpecConstantComposite",
    "SpecConstantOperation",
    "SpirvOp",
    "StorageClassAttr",
    "Store",
    "StructType",
    "Switch",
    "TargetEnvAttr",
    "TensorArmType",
    "Undef",
    "Unreachable",
    "Variable",
    "VectorShuffle",
    "VerCapExtAttr",
    "Yield",
    "constant",
    "type_needs",
]
