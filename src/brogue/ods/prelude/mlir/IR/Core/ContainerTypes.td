// Type constraints on vectors, tensors, memrefs and tuples.

defvar _shaped = "::llvm::cast<::mlir::ShapedType>($_self)";
defvar _vector = "::llvm::cast<::mlir::VectorType>($_self)";

foreach kind = ["Shaped", "Tensor", "RankedTensor", "UnrankedTensor", "BaseMemRef", "MemRef", "UnrankedMemRef",
                "Tuple"] in
  def Is # kind # TypePred : _Is<kind # "Type">;
def IsTensorOrMemRefTypePred : Or<[IsTensorTypePred, IsMemRefTypePred]>;

def HasRankPred : CPred<_shaped # ".hasRank()">;
def HasStaticShapePred : CPred<_shaped # ".hasStaticShape()">;
def HasStridesPred : CPred<"::llvm::cast<::mlir::MemRefType>($_self).isStrided()">;
def HasValueSemanticsPred : CPred<"$_self.hasTrait<::mlir::ValueSemantics>()">;
class HasAnyRankOfPred<list<int> ranks> : And<[HasRankPred, _OneOf<_shaped # ".getRank()", ranks>]>;
class HasRankGreaterOrEqualPred<int rank> : And<[HasRankPred, CPred<_shaped # ".getRank() >= " # rank>]>;

// The least rank that has dimension `value`, which counts from the end when negative.
class NormalizeIndex<int value> { int ret = !if(!ge(value, 0), !add(value, 1), !mul(value, -1)); }
class IsNthDimSizeIsOneOfPred<int n, list<int> allowedSizes> : And<[
    CPred<_shaped # ".getRank() >= " # NormalizeIndex<n>.ret>,
    _OneOf<_shaped # ".getDimSize(" # !if(!ge(n, 0), "", _shaped # ".getRank() + ") # n # ")", allowedSizes>]>;
class ShapedTypeWithNthDimOfSize<int n, list<int> allowedSizes>
    : Type<IsNthDimSizeIsOneOfPred<n, allowedSizes>,
           " with dim " # n # " having a size of {" # !interleave(allowedSizes, ", ") # "}", "::mlir::ShapedType">;

class ContainerType<Type etype, Pred containerPred, code elementTypeCall, string descr,
                    string cppType = "::mlir::Type">
    : Type<And<[containerPred, _On<elementTypeCall, etype.predicate>]>,
           descr # " of " # etype.summary # " values", cppType> {
  // Read by dialects of MLIR 13 and earlier.
  Type elementType = etype;
  code getElementTypeCall = elementTypeCall;
}
class ShapedContainerType<list<Type> allowedTypes, Pred containerPred, string descr, string cppType = "::mlir::Type">
    : Type<And<[containerPred, _On<_shaped # ".getElementType()", Or<!foreach(t, allowedTypes, t.predicate)>>]>,
           descr # " of " # !interleave(!foreach(t, allowedTypes, t.summary), " or ") # " values", cppType>;

def AnyShaped : ShapedContainerType<[AnyType], IsShapedTypePred, "shaped", "::mlir::ShapedType">;
class TensorOrMemRef<list<Type> allowedTypes>
    : ShapedContainerType<allowedTypes, IsTensorOrMemRefTypePred, "Tensor or MemRef", "::mlir::ShapedType">;

// Vectors by element type

defvar _notZeroRank = CPred<_vector # ".getRank() > 0">;
def IsVectorOfAnyRankTypePred : _Is<"VectorType">;
def IsFixedVectorOfAnyRankTypePred : _Is<"FixedVectorType">;
def IsVectorTypeWithAnyDimScalablePred : _Is<"ScalableVectorType">;
def IsVectorOfNonZeroRankTypePred : And<[IsVectorOfAnyRankTypePred, _notZeroRank]>;
def IsFixedVectorOfNonZeroRankTypePred : And<[IsFixedVectorOfAnyRankTypePred, _notZeroRank]>;
def IsVectorTypeWithAllDimsScalablePred : And<[IsVectorOfNonZeroRankTypePred, CPred<_vector # ".allDimsScalable()">]>;
def IsVectorTypeWithOnlyTrailingDimScalablePred : And<[
    IsVectorOfNonZeroRankTypePred,
    CPred<_vector # ".getScalableDims().back()">,
    CPred<!strconcat("!::llvm::is_contained(", _vector, ".getScalableDims().drop_back(), true)")>]>;

class _Vector<list<Type> elements, Pred test, string noun>
    : ShapedContainerType<elements, test, noun, "::mlir::VectorType">;
class VectorOfAnyRankOf<list<Type> allowedTypes> : _Vector<allowedTypes, IsVectorOfAnyRankTypePred, "vector">;
class VectorOfNonZeroRankOf<list<Type> allowedTypes> : _Vector<allowedTypes, IsVectorOfNonZeroRankTypePred, "vector">;
class FixedVectorOfAnyRank<list<Type> allowedTypes>
    : _Vector<allowedTypes, IsFixedVectorOfAnyRankTypePred, "fixed-length vector">;
class FixedVectorOfNonZeroRankOf<list<Type> allowedTypes>
    : _Vector<allowedTypes, IsFixedVectorOfNonZeroRankTypePred, "fixed-length vector">;
class ScalableVectorOfAnyRank<list<Type> allowedTypes>
    : _Vector<allowedTypes, IsVectorTypeWithAnyDimScalablePred, "scalable vector">;
class VectorWithTrailingDimScalableOf<list<Type> allowedTypes>
    : _Vector<allowedTypes, IsVectorTypeWithOnlyTrailingDimScalablePred, "trailing scalable vector">;

def AnyVectorOfAnyRank : VectorOfAnyRankOf<[AnyType]>;
def AnyVectorOfNonZeroRank : VectorOfNonZeroRankOf<[AnyType]>;
def AnyFixedVectorOfAnyRank : FixedVectorOfAnyRank<[AnyType]>;
def AnyFixedVectorOfNonZeroRank : FixedVectorOfNonZeroRankOf<[AnyType]>;
def AnyScalableVectorOfAnyRank : ScalableVectorOfAnyRank<[AnyType]>;

// Vectors by size. The summaries start with a space: they are made to follow another.

class _Ranks<Pred family, list<int> choices> : And<[family, _OneOf<_vector # ".getRank()", choices>]>;
class IsVectorOfRankPred<list<int> allowedRanks> : _Ranks<IsVectorOfNonZeroRankTypePred, allowedRanks>;
class IsFixedVectorOfRankPred<list<int> allowedRanks> : _Ranks<IsFixedVectorOfAnyRankTypePred, allowedRanks>;
class IsScalableVectorOfRankPred<list<int> allowedRanks> : _Ranks<IsVectorTypeWithAnyDimScalablePred, allowedRanks>;

defvar _length = _vector # ".getNumElements()";
class _Lengths<Pred family, list<int> choices> : And<[family, _OneOf<_length, choices>]>;
class IsVectorOfLengthPred<list<int> allowedLengths> : _Lengths<IsVectorOfNonZeroRankTypePred, allowedLengths>;
class IsFixedVectorOfLengthPred<list<int> allowedLengths> : _Lengths<IsFixedVectorOfAnyRankTypePred, allowedLengths>;
class IsScalableVectorOfLengthPred<list<int> allowedLengths>
    : _Lengths<IsVectorTypeWithAnyDimScalablePred, allowedLengths>;
class IsVectorOfMinLengthPred<int minLength>
    : And<[IsVectorOfNonZeroRankTypePred, CPred<_length # " >= " # minLength>]>;
class IsVectorOfMaxLengthPred<int maxLength>
    : And<[IsVectorOfNonZeroRankTypePred, CPred<_length # " <= " # maxLength>]>;
class IsVectorOfShape<list<int> shape>
    : CPred<_vector # ".getShape() == ::llvm::ArrayRef<int64_t>({" # !interleave(shape, ", ") # "})">;

class _Sized<Pred test, string measure, list<int> choices>
    : Type<test, " of " # measure # " " # !interleave(choices, "/"), "::mlir::VectorType">;
class VectorOfRank<list<int> allowedRanks> : _Sized<IsVectorOfRankPred<allowedRanks>, "ranks", allowedRanks>;
class FixedVectorOfRank<list<int> allowedRanks> : _Sized<IsFixedVectorOfRankPred<allowedRanks>, "ranks", allowedRanks>;
class ScalableVectorOfRank<list<int> allowedRanks>
    : _Sized<IsScalableVectorOfRankPred<allowedRanks>, "ranks", allowedRanks>;
class VectorOfLength<list<int> allowedLengths> : _Sized<IsVectorOfLengthPred<allowedLengths>, "length", allowedLengths>;
class FixedVectorOfLength<list<int> allowedLengths>
    : _Sized<IsFixedVectorOfLengthPred<allowedLengths>, "length", allowedLengths>;
class ScalableVectorOfLength<list<int> allowedLengths>
    : _Sized<IsScalableVectorOfLengthPred<allowedLengths>, "length", allowedLengths>;
class VectorOfMinLength<int minLength> : _Sized<IsVectorOfMinLengthPred<minLength>, "at least length", [minLength]>;
class VectorOfMaxLength<int maxLength> : _Sized<IsVectorOfMaxLengthPred<maxLength>, "at most length", [maxLength]>;

// Vectors by both

class _VectorWith<list<Type> parts> : AllOfType<parts, _Joined<"", parts, "">.text, "::mlir::VectorType">;
class VectorOfRankAndType<list<int> allowedRanks, list<Type> allowedTypes>
    : _VectorWith<[VectorOfNonZeroRankOf<allowedTypes>, VectorOfRank<allowedRanks>]>;
class FixedVectorOfRankAndType<list<int> allowedRanks, list<Type> allowedTypes>
    : _VectorWith<[FixedVectorOfAnyRank<allowedTypes>, VectorOfRank<allowedRanks>]>;
class VectorOfLengthAndType<list<int> allowedLengths, list<Type> allowedTypes>
    : _VectorWith<[VectorOfNonZeroRankOf<allowedTypes>, VectorOfLength<allowedLengths>]>;
class FixedVectorOfLengthAndType<list<int> allowedLengths, list<Type> allowedTypes>
    : _VectorWith<[FixedVectorOfAnyRank<allowedTypes>, FixedVectorOfLength<allowedLengths>]>;
class ScalableVectorOfLengthAndType<list<int> allowedLengths, list<Type> allowedTypes>
    : _VectorWith<[ScalableVectorOfAnyRank<allowedTypes>, ScalableVectorOfLength<allowedLengths>]>;
class VectorOfMinMaxLengthAndType<int minLength, int maxLength, list<Type> allowedTypes>
    : _VectorWith<[VectorOfNonZeroRankOf<allowedTypes>, VectorOfMinLength<minLength>, VectorOfMaxLength<maxLength>]>;
class ScalableVectorOfRankAndLengthAndType<list<int> allowedRanks, list<int> allowedLengths, list<Type> allowedTypes>
    : _VectorWith<[ScalableVectorOfRank<allowedRanks>, ScalableVectorOfAnyRank<allowedTypes>,
                   ScalableVectorOfLength<allowedLengths>]>;
class VectorWithTrailingDimScalableOfSizeAndType<list<int> allowedTrailingSizes, list<Type> allowedTypes>
    : _VectorWith<[VectorWithTrailingDimScalableOf<allowedTypes>,
                   ShapedTypeWithNthDimOfSize<-1, allowedTrailingSizes>]>;
class FixedVectorOfShapeAndType<list<int> shape, Type elType>
    : _Vector<[elType], And<[IsFixedVectorOfAnyRankTypePred, IsVectorOfShape<shape>]>,
              "vector<" # !interleave(shape, "x") # "x" # !cast<string>(elType) # ">">,
      BuildableType<"::mlir::VectorType::get({" # !interleave(shape, ", ") # "}, " # elType.builderCall # ")">;

// Tensors

class _Family<list<Type> elements, string builtin, list<Pred> tests, string noun>
    : ShapedContainerType<elements, And<!listconcat([_Is<builtin>], tests)>, noun, "::mlir::" # builtin>;
class _RankNames<list<int> choices> { string text = !interleave(choices, "D/") # "D "; }

class TensorOf<list<Type> allowedTypes, list<Pred> preds = [], string summary = "tensor">
    : _Family<allowedTypes, "TensorType", preds, summary>;
class RankedTensorOf<list<Type> allowedTypes, list<Pred> preds = [], string summary = "ranked tensor">
    : _Family<allowedTypes, "RankedTensorType", preds, summary>;
class UnrankedTensorOf<list<Type> allowedTypes, list<Pred> preds = [], string summary = "unranked tensor">
    : _Family<allowedTypes, "UnrankedTensorType", preds, summary>;
class Non0RankedTensorOf<list<Type> allowedTypes>
    : TensorOf<allowedTypes, [HasRankGreaterOrEqualPred<1>], "non-0-ranked.tensor">;
class StaticShapeTensorOf<list<Type> allowedTypes>
    : RankedTensorOf<allowedTypes, [HasStaticShapePred], "statically shaped tensor">;
class TensorRankOf<list<Type> allowedTypes, list<int> ranks>
    : RankedTensorOf<allowedTypes, [HasAnyRankOfPred<ranks>], _RankNames<ranks>.text # "tensor">;
class 0DTensorOf<list<Type> allowedTypes> : TensorRankOf<allowedTypes, [0]>;
class 1DTensorOf<list<Type> allowedTypes> : TensorRankOf<allowedTypes, [1]>;
class 2DTensorOf<list<Type> allowedTypes> : TensorRankOf<allowedTypes, [2]>;
class 3DTensorOf<list<Type> allowedTypes> : TensorRankOf<allowedTypes, [3]>;
class 4DTensorOf<list<Type> allowedTypes> : TensorRankOf<allowedTypes, [4]>;

def AnyTensor : TensorOf<[AnyType]>;
def AnyRankedTensor : RankedTensorOf<[AnyType]>;
def AnyUnrankedTensor : UnrankedTensorOf<[AnyType]>;
def AnyNon0RankedTensor : Non0RankedTensorOf<[AnyType]>;
def AnyStaticShapeTensor : StaticShapeTensorOf<[AnyType]>;
def AnyNon0RankedOrUnrankedTensor
    : AnyTypeOf<[AnyUnrankedTensor, AnyNon0RankedTensor], "non-0-ranked or unranked tensor", "::mlir::TensorType">;

// Memrefs

class MemRefOf<list<Type> allowedTypes>
    : ShapedContainerType<allowedTypes, IsMemRefTypePred, "memref", "::mlir::MemRefType">;
class UnrankedMemRefOf<list<Type> allowedTypes>
    : ShapedContainerType<allowedTypes, IsUnrankedMemRefTypePred, "unranked.memref", "::mlir::UnrankedMemRefType">;
class RankedOrUnrankedMemRefOf<list<Type> allowedTypes, list<Pred> preds = [],
                               string summary = "ranked or unranked memref">
    : _Family<allowedTypes, "BaseMemRefType", preds, summary>;

class _MemRefWith<list<Type> elements, Pred test, string adjective>
    : ConfinedType<MemRefOf<elements>, [test], adjective # MemRefOf<elements>.summary>;
class Non0RankedMemRefOf<list<Type> allowedTypes>
    : _MemRefWith<allowedTypes, HasRankGreaterOrEqualPred<1>, "non-0-ranked.">;
class StaticShapeMemRefOf<list<Type> allowedTypes>
    : _MemRefWith<allowedTypes, HasStaticShapePred, "statically shaped ">;
class StridedMemRefOf<list<Type> allowedTypes> : _MemRefWith<allowedTypes, HasStridesPred, "strided ">;
class MemRefRankOf<list<Type> allowedTypes, list<int> ranks>
    : _MemRefWith<allowedTypes, HasAnyRankOfPred<ranks>, _RankNames<ranks>.text>;
// As in MLIR, this one does not look at the strides.
class StridedMemRefRankOf<list<Type> allowedTypes, list<int> ranks> : MemRefRankOf<allowedTypes, ranks>;

def AnyMemRef : MemRefOf<[AnyType]>;
def AnyUnrankedMemRef : UnrankedMemRefOf<[AnyType]>;
def AnyRankedOrUnrankedMemRef : RankedOrUnrankedMemRefOf<[AnyType]>;
def AnyNon0RankedMemRef : Non0RankedMemRefOf<[AnyType]>;
def AnyNon0RankedOrUnrankedMemRef : AnyTypeOf<[AnyUnrankedMemRef, AnyNon0RankedMemRef]>;
def AnyStaticShapeMemRef : StaticShapeMemRefOf<[AnyType]>;
def AnyStridedMemRef : StridedMemRefOf<[AnyType]>;
class AnyStridedMemRefOfRank<int rank>
    : AllOfType<[AnyStridedMemRef, MemRefRankOf<[AnyType], [rank]>], AnyStridedMemRef.summary # " of rank " # rank>;

foreach element = ["I1", "I8", "I16", "I32", "I64", "BF16", "F16", "F32", "F64"] in {
  def element # Tensor : TensorOf<[!cast<Type>(element)]>;
  def element # MemRef : MemRefOf<[!cast<Type>(element)]>;
}
def IndexTensor : TensorOf<[Index]>;

// Tuples

defvar _tuple = "::llvm::cast<::mlir::TupleType>($_self)";
def AnyTuple : Type<IsTupleTypePred, "tuple", "::mlir::TupleType">;
class MixedContainerType<Type etype, Pred containerPred, code elementTypesCall, string descr>
    : Type<And<[containerPred, _Each<elementTypesCall, "::mlir::Type", "t", etype.predicate>]>,
           descr # " with any combination of " # etype.summary # " values"> {
  Type elementType = etype;
  code getElementTypesCall = elementTypesCall;
}
class TupleOf<list<Type> allowedTypes>
    : MixedContainerType<AnyTypeOf<allowedTypes>, IsTupleTypePred, _tuple # ".getTypes()", "tuple">;
class NestedTupleOf<list<Type> allowedTypes>
    : MixedContainerType<AnyTypeOf<allowedTypes>, IsTupleTypePred, !strconcat("getFlattenedTypes(", _tuple, ")"),
                         "nested tuple">;

// A scalar, or a vector or tensor of it

class ValueSemanticsContainerOf<list<Type> allowedTypes>
    : ShapedContainerType<allowedTypes, HasValueSemanticsPred, "container with value semantics">;
class TypeOrValueSemanticsContainer<Type allowedType, string name>
    : Type<Or<[allowedType.predicate, ValueSemanticsContainerOf<[allowedType]>.predicate]>, name>;

def BoolLike : TypeOrValueSemanticsContainer<I1, "bool-like">;
def FloatLike : TypeOrValueSemanticsContainer<AnyFloat, "floating-point-like">;
def SignlessIntegerLike : TypeOrValueSemanticsContainer<AnySignlessInteger, "signless-integer">;
def SignlessIntegerOrIndexLike : TypeOrValueSemanticsContainer<AnySignlessIntegerOrIndex, "signless-integer-like">;

class _OrFloatLike<Type integers, string text>
    : TypeConstraint<Or<[integers.predicate, FloatLike.predicate]>, text # "-like or floating-point-like">;
def SignlessIntegerOrFloatLike : _OrFloatLike<SignlessIntegerLike, "signless-integer">;
def SignlessIntegerOrIndexOrFloatLike : _OrFloatLike<SignlessIntegerOrIndexLike, "signless-integer-or-index">;
