"""What changed between MLIR 12 and 22, as far as tables can say it."""

from __future__ import annotations

import re

_PROPERTIES = "Int I32 I64 String Bool Unit DefaultValued Confined Array IntArray Optional".split()

RENAMED = {
    "OpTrait": "Trait",
    "OpTraitList": "TraitList",
    "OpBuilderDAG": "OpBuilder",
    "NoSideEffect": "Pure",
    "Confined": "ConfinedAttr",
    "AllAttrConstraintsOf": "AllAttrOf",
    "VectorOf": "VectorOfNonZeroRankOf",
    "FixedVectorOf": "FixedVectorOfAnyRank",
    "ScalableVectorOf": "ScalableVectorOfAnyRank",
    "AnyVector": "AnyVectorOfNonZeroRank",
    "AnyFixedVector": "AnyFixedVectorOfAnyRank",
    "AnyScalableVector": "AnyScalableVectorOfAnyRank",
    "IsVectorTypePred": "IsVectorOfNonZeroRankTypePred",
    "IsFixedVectorTypePred": "IsFixedVectorOfAnyRankTypePred",
    "IsScalableVectorTypePred": "IsVectorTypeWithAnyDimScalablePred",
    "TypeOrContainer": "TypeOrValueSemanticsContainer",
    "BitEnumAttrCase": "I32BitEnumAttrCase",
    "BitEnumAttrCaseNone": "I32BitEnumAttrCaseNone",
    **{f"{kind}Property": f"{kind}Prop" for kind in _PROPERTIES},
}

# Definitions that MLIR dropped, and that a file can make for itself: the text, and what the user must still know.
_ANY_RANK = """\
class TypeOrContainerOfAnyRank<Type element, string name>
    : Type<Or<[element.predicate, VectorOfAnyRankOf<[element]>.predicate, TensorOf<[element]>.predicate]>, name>;
def BoolLikeOfAnyRank : TypeOrContainerOfAnyRank<I1, "bool-like">;
def SignlessIntegerLikeOfAnyRank : TypeOrContainerOfAnyRank<AnySignlessIntegerOrIndex, "signless-integer-like">;
"""
_STRING_ENUMS = r"""class StrEnumAttrCase<string sym, int val = -1, string text = sym>
    : ConstantStrAttr<StrAttr, text> {
  let predicate = CPred<"::llvm::cast<::mlir::StringAttr>($_self).getValue() == \"" # text # "\"">;
  let summary = "case " # text;
  string symbol = sym;
  int number = val;
  string str = text;
}
class StrEnumAttr<string name, string text, list<StrEnumAttrCase> cases> : StringBasedAttr<
    And<[StrAttr.predicate, Or<!foreach(c, cases, c.predicate)>]>,
    !if(!empty(text), "allowed string cases: '" # !interleave(!foreach(c, cases, c.symbol), "', '") # "'", text)> {
  string className = name;
  list<StrEnumAttrCase> enumerants = cases;
  bit genSpecializedAttr = 0;
  string stringToSymbolFnName = "";
  string symbolToStringFnName = "";
}
"""
_STRUCTS = r"""class StructFieldAttr<string key, Attr constraint> {
  string name = key;
  Attr type = constraint;
  string entry = "::llvm::cast<::mlir::DictionaryAttr>($_self).get(\"" # key # "\")";
  Pred holds = SubstLeaves<"$_self", entry, !if(!or(constraint.isOptional, !isa<DefaultValuedAttr>(constraint)),
      Or<[IsNullAttr.predicate, constraint.predicate]>, And<[Neg<IsNullAttr.predicate>, constraint.predicate]>)>;
}
class StructAttr<string name, Dialect owner, list<StructFieldAttr> members> : DictionaryAttrBase<
    And<[DictionaryAttr.predicate, And<!foreach(m, members, m.holds)>,
         CPred<!foldl("::llvm::cast<::mlir::DictionaryAttr>($_self).size() == 0", members, sum, m,
                      !strconcat(sum, " + (", m.entry, " ? 1 : 0)"))>]>,
    "DictionaryAttr with field(s): " # !interleave(!foreach(m, members, "'" # m.name # "'"), ", ")
        # " (each field having its own constraints)"> {
  string className = name;
  let cppNamespace = owner.cppNamespace;
}
"""
SUPPLIED = {
    "ANY_RANK_CONTAINERS": (
        ("TypeOrContainerOfAnyRank", "BoolLikeOfAnyRank", "SignlessIntegerLikeOfAnyRank"),
        _ANY_RANK,
    ),
    "STRING_ENUMS": (("StrEnumAttr", "StrEnumAttrCase"), _STRING_ENUMS),
    "STRUCT_ATTRS": (("StructAttr", "StructFieldAttr"), _STRUCTS),
}
LOST_CLASSES = {
    "StrEnumAttr": "MLIR 22 generates no C++ enum for a string: write it by hand, or move to an `EnumAttr`",
    "StructAttr": "MLIR 22 generates no C++ class for a dictionary: write it by hand, or move to an `AttrDef`",
}

REMOVED = {
    "StrEnumAttr": "use an `EnumAttr`, which changes how the IR spells it",
    "FunctionLike": "implement `FunctionOpInterface`, whose type attribute is called `function_type`",
    "EnumProperty": "describe the enum with `I32Enum`, and use `EnumProp`",
    "EnumAttrCaseInfo": "derive from `EnumCase`, which also takes a width",
    "ReferToOp": "check the symbol in `verifySymbolUses`, of `SymbolUserOpInterface`",
    "BaseOpWithOffsetSizesAndStrides": "derive from `Op`, with `OffsetSizeAndStrideOpInterface`",
    "CopyOpInterface": "state the effects with `MemRead` and `MemWrite`",
}
NEEDLESS_TRAITS = ("SubElementTypeInterface", "SubElementAttrInterface")

# Under `mlir/`.
MOVED_FILES = {
    "IR/FunctionInterfaces.td": "Interfaces/FunctionInterfaces.td",
    "IR/SubElementInterfaces.td": "IR/OpBase.td",
    "Dialect/Affine/Passes.td": "Dialect/Affine/Transforms/Passes.td",
    "Dialect/AMDGPU/AMDGPU.td": "Dialect/AMDGPU/IR/AMDGPU.td",
    "Dialect/Arithmetic/IR/ArithmeticBase.td": "Dialect/Arith/IR/ArithBase.td",
    "Dialect/Arithmetic/IR/ArithmeticOps.td": "Dialect/Arith/IR/ArithOps.td",
    "Dialect/ArmSVE/ArmSVE.td": "Dialect/ArmSVE/IR/ArmSVE.td",
    "Dialect/GPU/GPUBase.td": "Dialect/GPU/IR/GPUBase.td",
    "Dialect/GPU/GPUOps.td": "Dialect/GPU/IR/GPUOps.td",
    "Dialect/GPU/ParallelLoopMapperAttr.td": "Dialect/GPU/IR/ParallelLoopMapperAttr.td",
    "Dialect/GPU/TransformOps/GPUDeviceMappingAttr.td": "Dialect/GPU/IR/GPUDeviceMappingAttr.td",
    "Dialect/LLVMIR/LLVMOpsInterfaces.td": "Dialect/LLVMIR/LLVMInterfaces.td",
    "Dialect/Quant/QuantOps.td": "Dialect/Quant/IR/QuantOps.td",
    "Dialect/Quant/QuantOpsBase.td": "Dialect/Quant/IR/QuantBase.td",
    "Dialect/SCF/SCFOps.td": "Dialect/SCF/IR/SCFOps.td",
    "Dialect/Transform/IR/TransformInterfaces.td": "Dialect/Transform/Interfaces/TransformInterfaces.td",
    "Dialect/Transform/IR/MatchInterfaces.td": "Dialect/Transform/Interfaces/MatchInterfaces.td",
    "Dialect/Vector/VectorOps.td": "Dialect/Vector/IR/VectorOps.td",
}
# Files that are gone, each with the one name for which it could be needed.
SINGLE_USE_FILES = {
    "mlir/Bindings/Python/Attributes.td": "PythonAttr",
    "mlir/Interfaces/CopyOpInterface.td": "CopyOpInterface",
}
REMOVED_FILES = {
    "mlir/Dialect/StandardOps/": "its ops are now in `arith`, `func`, `cf`, `math`, `memref` and `tensor`",
    "mlir/Dialect/Mesh/": "the dialect is now called `shard`",
    "mlir/Dialect/Polynomial/": "the dialect has left MLIR",
    "mlir/Interfaces/CopyOpInterface.td": "the interface has left MLIR",
    "mlir/Bindings/Python/Attributes.td": "the Python bindings no longer need it",
    "mlir/Dialect/Transform/IR/TransformEffects.td": "state the effects in `getEffects`",
}

# The names that need an include of their own, since OpBase.td does not give them, or others no longer give OpBase.td.
HOMES = {
    "mlir/IR/EnumAttr.td": re.compile(
        r"(I\d+|Int|)(Bit)?Enum(Attr)?(Case)?(Base|None|Bit|Group|Info)?|Enum(Parameter|Prop)|ConstantEnumCase"
    ),
    "mlir/IR/PatternBase.td": re.compile(r"Pat|Pattern|NativeCodeCall(Void)?|ConstantLikeMatcher|HasNoUseOf"),
    "mlir/Interfaces/InferTypeOpInterface.td": re.compile(r"SameOperandsAndResultType"),
    "mlir/IR/OpBase.td": re.compile(r"Op|OpBuilder"),
}
# The parts of the core, which do not include OpBase.td.
CORE_PARTS = re.compile(
    r"mlir/IR/(AttrTypeBase|Common\w+|Constraints|DialectBase|EnumAttr|Interfaces|Properties|Traits|Utils)\.td"
)

RENAMED_CPP = [
    (re.compile(old), new)
    for old, new in {
        r"(?<![\w:])(?:(?:::)?(?:llvm|mlir)::)?Optional<": "std::optional<",
        r"(?<![\w:])(?:::)?(?:llvm|mlir)::None\b": "std::nullopt",
        r"\bllvm::makeArrayRef\(": "llvm::ArrayRef(",
        r"\.getValueOr\(": ".value_or(",
        r"\bOwningRewritePatternList\b": "RewritePatternSet",
        r"\bBlockAndValueMapping\b": "IRMapping",
        r"\bmlir::Identifier\b(?!::get)": "mlir::StringAttr",
        r"\bmlir::FuncOp\b": "mlir::func::FuncOp",
        r"\barith::ArithmeticDialect\b": "arith::ArithDialect",
        r"\bmlir::AffineDialect\b": "mlir::affine::AffineDialect",
        r"\bShapedType::kDynamic(?:Size|StrideOrOffset)\b": "ShapedType::kDynamic",
        r"\btype_ref\((\$?\w+)\)": r"ref(type(\1))",
    }.items()
]
REMOVED_CPP = {
    r"\bStandardOpsDialect\b": "its ops are now in `arith`, `func`, `cf`, `math`, `memref` and `tensor`",
    r"\bimpl::(?:parse|print|build)(?:OneResult\w*|Cast|Binary)Op\b": "give the op an `assemblyFormat`",
    r"(?<=\.)getSymbolRefAttr(?=\()": "call `SymbolRefAttr::get`",
    r"(?<=\.)getIdentifier(?=\([^)])": "call `getStringAttr`",
    r"\b(?:operand|result)_segment_sizes\b": "it is now `operandSegmentSizes` or `resultSegmentSizes`",
    r"\bOpaqueElementsAttr\b": "use `DenseResourceElementsAttr`",
    r"\bfunction_like_impl\b": "use `function_interface_impl`",
}
