// Names that MLIR 22 no longer has, in terms of those that it has. Each heading gives the last
// release that had them.

// MLIR 19

def IsVectorTypePred : And<[IsVectorOfNonZeroRankTypePred]>;
def IsFixedVectorTypePred : _Is<"FixedVectorType">;
def IsScalableVectorTypePred : _Is<"ScalableVectorType">;
class VectorOf<list<Type> allowedTypes> : VectorOfNonZeroRankOf<allowedTypes>;
class FixedVectorOf<list<Type> allowedTypes> : FixedVectorOfAnyRank<allowedTypes>;
class ScalableVectorOf<list<Type> allowedTypes> : ScalableVectorOfAnyRank<allowedTypes>;
def AnyVector : VectorOf<[AnyType]>;
def AnyFixedVector : FixedVectorOf<[AnyType]>;
def AnyScalableVector : ScalableVectorOf<[AnyType]>;

class TypeOrContainerOfAnyRank<Type allowedType, string name>
    : Type<Or<[allowedType.predicate, VectorOfAnyRankOf<[allowedType]>.predicate, TensorOf<[allowedType]>.predicate]>,
           name>;
class TypeOrContainer<Type allowedType, string name> : TypeOrValueSemanticsContainer<allowedType, name>;
def BoolLikeOfAnyRank : TypeOrContainerOfAnyRank<I1, "bool-like">;
def SignlessIntegerLikeOfAnyRank : TypeOrContainerOfAnyRank<AnySignlessIntegerOrIndex, "signless-integer-like">;

// This names its enum only by the C++ type.
class EnumProperty<string storageTypeParam, string desc = "", string default = ""> : Property<storageTypeParam, desc> {
  let defaultValue = default;
}

// MLIR 15

class Confined<Attr attr, list<AttrConstraint> constraints> : ConfinedAttr<attr, constraints>;
class AllAttrConstraintsOf<list<AttrConstraint> constraints> : AllAttrOf<constraints>;
class ReferToOp<string opClass> : _Limit<
    "::llvm::isa_and_nonnull<" # opClass # ">(::mlir::SymbolTable::lookupNearestSymbolFrom(&$_op, "
        "::llvm::cast<::mlir::FlatSymbolRefAttr>($_self).getAttr()))",
    "referencing to a '" # opClass # "' symbol">;

// MLIR 14

// An enum stored as a string. A case has the value -1 unless it is given one.
class StrEnumAttrCase<string sym, int val = -1, string str = sym>
    : EnumAttrCaseInfo<sym, val, str>,
      StringBasedAttr<CPred<"::llvm::cast<::mlir::StringAttr>($_self).getValue() == \"" # str # "\"">, "case " # str>;
let genSpecializedAttr = false in
class StrEnumAttr<string name, string summary, list<StrEnumAttrCase> cases> : EnumAttrInfo<name, cases, StringBasedAttr<
    And<[StrAttrPred, Or<!foreach(c, cases, c.predicate)>]>,
    !if(!empty(summary), "allowed string cases: '" # !interleave(!foreach(c, cases, c.symbol), "', '") # "'",
        summary)>>;

// A dictionary with given keys and no others. The predicate spells out what MLIR left to a generated class.
class StructFieldAttr<string thisName, Attr thisType> {
  string name = thisName;
  Attr type = thisType;
}
defvar _dictionary = "::llvm::cast<::mlir::DictionaryAttr>($_self)";
class _FieldHolds<StructFieldAttr entry> : _On<_dictionary # ".get(\"" # entry.name # "\")",
    !if(!or(entry.type.isOptional, !isa<DefaultValuedAttr>(entry.type)),
        Or<[IsNullAttr.predicate, entry.type.predicate]>, And<[Neg<IsNullAttr.predicate>, entry.type.predicate]>)>;
class _NoOtherKeys<list<StructFieldAttr> entries> : CPred<!foldl(_dictionary # ".size() == 0", entries, sum, entry,
    !strconcat(sum, " + (", _dictionary) # ".get(\"" # entry.name # "\") ? 1 : 0)")>;
class StructAttr<string name, Dialect d, list<StructFieldAttr> attributes> : DictionaryAttrBase<
    And<[DictionaryAttr.predicate, And<!foreach(a, attributes, _FieldHolds<a>)>, _NoOtherKeys<attributes>]>,
    "DictionaryAttr with field(s): " # !interleave(!foreach(a, attributes, "'" # a.name # "'"), ", ")
        # " (each field having its own constraints)"> {
  Dialect dialect = d;
  string className = name;
  list<StructFieldAttr> fields = attributes;
  let cppNamespace = d.cppNamespace;
}

class BaseOpWithOffsetSizesAndStrides<Dialect dialect, string mnemonic, list<Trait> traits = []>
    : Op<dialect, mnemonic, traits> {
  code extraBaseClassDeclaration = "";
  // Each such op has a hand-written syntax and verifier.
  let parser = "return ::parse$cppClass(parser, result);";
  let printer = "return ::print(p, *this);";
  let verifier = "return ::verify(*this);";
}

// MLIR 13

def FunctionLike : NativeOpTrait<"FunctionLike">;
