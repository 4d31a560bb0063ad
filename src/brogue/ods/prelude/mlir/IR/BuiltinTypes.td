// The builtin types.

#ifndef BROGUE_BUILTIN_TYPES
#define BROGUE_BUILTIN_TYPES

include "mlir/IR/BuiltinDialect.td"
include "mlir/IR/SubElementInterfaces.td"  // Dialects of MLIR 13 to 16 get it through this file.
include "mlir/IR/BuiltinTypeInterfaces.td"

class Builtin_Type<string name, string typeMnemonic, list<Trait> traits = [], string baseCppClass = "::mlir::Type">
    : TypeDef<dialect = Builtin_Dialect, name = name, traits = traits, baseCppClass = baseCppClass> {
  let typeName = "builtin." # typeMnemonic;
}

// Scalars

def Builtin_None : Builtin_Type<"None", "none">, _Holds<"A unit type">;
def Builtin_Index : Builtin_Type<"Index", "index", [VectorElementTypeInterface]>,
    _Holds<"Integer-like type with unknown platform-dependent bit width">;
def Builtin_Integer : Builtin_Type<"Integer", "integer", [VectorElementTypeInterface]>, _Verified,
    _Holds<"Integer type with arbitrary precision up to a fixed limit",
           (ins "unsigned":$width, "SignednessSemantics":$signedness)>;
def Builtin_Complex : Builtin_Type<"Complex", "complex">, _Verified,
    _Holds<"Complex number with a parameterized element type", (ins "Type":$elementType)>;
def Builtin_Opaque : Builtin_Type<"Opaque", "opaque">, _Verified,
    _Holds<"Type of a non-registered dialect", (ins "StringAttr":$dialectNamespace, StringRefParameter<>:$typeData)>;

class Builtin_FloatType<string name, string mnemonic, list<string> declaredInterfaceMethods = []>
    : Builtin_Type<name, mnemonic,
                   [DeclareTypeInterfaceMethods<FloatTypeInterface, ["getFloatSemantics"] # declaredInterfaceMethods>]>;
class Builtin_CachedFloatType<string name, string mnemonic, list<string> declaredInterfaceMethods = []>
    : Builtin_FloatType<name, mnemonic, declaredInterfaceMethods>;

// The name in C++, the keyword, and the name in messages.
foreach row = [["BFloat16", "bf16", "bfloat16"], ["FloatTF32", "tf32", "TF32"]]
              # !foreach(w, ["16", "32", "64", "80", "128"], ["Float" # w, "f" # w, w # "-bit"]) in
  def "Builtin_" # !head(row)
      : Builtin_CachedFloatType<row[0], row[1],
                                !if(!match(row[1], "^b?f(16|32)$"), ["scaleElementBitwidth"], []<string>)>,
        _Holds<row[2] # " floating-point type">;

foreach format = _smallFloats in {
  defvar exponent = !substr(format, 2, 1);
  defvar mantissa = !substr(format, 4, 1);
  defvar layout = !cond(!eq(mantissa, "0"): "8-bit exponent, no mantissa or sign",
                        !eq(mantissa, "4"): "3 bits exponent and 4 bit mantissa",
                        !eq(!substr(format, 0, 1), "8"): mantissa # " bit mantissa",
                        true: exponent # "-bit exponent and " # mantissa # "-bit mantissa");
  def "Builtin_Float" # format : Builtin_FloatType<"Float" # format, "f" # format>,
      _Holds<!substr(format, 0, 1) # "-bit floating point with " # layout>;
}

// Lists of types

class Builtin_FunctionLike<string Name, string typeMnemonic> : Builtin_Type<Name, typeMnemonic>,
    _Holds<"Map from a list of inputs to a list of results", (ins "ArrayRef<Type>":$inputs, "ArrayRef<Type>":$results)>;
def Builtin_Function : Builtin_FunctionLike<"Function", "function">;
def Builtin_Graph : Builtin_FunctionLike<"Graph", "graph">;
def Builtin_Tuple : Builtin_Type<"Tuple", "tuple">,
    _Holds<"Fixed-sized collection of other types", (ins "ArrayRef<Type>":$types)>;

// Shaped types

let cppNamespace = "::mlir" in
def ValueSemantics : NativeTypeTrait<"ValueSemantics">;
let cppFunctionName = "isValidVectorTypeElementType" in
def Builtin_VectorTypeElementType : AnyTypeOf<[VectorElementTypeInterface]>;

defvar _byValue = [ShapedTypeInterface, ValueSemantics]<Trait>;
defvar _byReference = [PtrLikeTypeInterface, ShapedTypeInterface]<Trait>;
defvar _sizes = ArrayRefParameter<"int64_t">;

let genVerifyDecl = true in {
  def Builtin_Vector : Builtin_Type<"Vector", "vector", _byValue, "Type">,
      _Holds<"Multi-dimensional SIMD vector type",
             (ins _sizes:$shape, Builtin_VectorTypeElementType:$elementType, ArrayRefParameter<"bool">:$scalableDims)>;
  def Builtin_RankedTensor : Builtin_Type<"RankedTensor", "tensor", _byValue, "TensorType">,
      _Holds<"Multi-dimensional array with a fixed number of dimensions",
             (ins _sizes:$shape, "Type":$elementType, "Attribute":$encoding)>;
  def Builtin_UnrankedTensor : Builtin_Type<"UnrankedTensor", "unranked_tensor", _byValue, "TensorType">,
      _Holds<"Multi-dimensional array with unknown dimensions", (ins "Type":$elementType)>;
  def Builtin_MemRef : Builtin_Type<"MemRef", "memref", _byReference, "BaseMemRefType">,
      _Holds<"Shaped reference to a region of memory",
             (ins _sizes:$shape, "Type":$elementType, "MemRefLayoutAttrInterface":$layout, "Attribute":$memorySpace)>;
  def Builtin_UnrankedMemRef : Builtin_Type<"UnrankedMemRef", "unranked_memref", _byReference, "BaseMemRefType">,
      _Holds<"Shaped reference, with unknown rank, to a region of memory",
             (ins "Type":$elementType, "Attribute":$memorySpace)>;
}

#endif
