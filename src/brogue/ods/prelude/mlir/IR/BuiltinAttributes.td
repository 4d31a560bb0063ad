// The builtin attributes.

#ifndef BROGUE_BUILTIN_ATTRIBUTES
#define BROGUE_BUILTIN_ATTRIBUTES

include "mlir/IR/BuiltinDialect.td"
include "mlir/IR/SubElementInterfaces.td"  // Dialects of MLIR 13 to 16 get it through this file.
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpAsmInterface.td"

class Builtin_Attr<string name, string attrMnemonic, list<Trait> traits = [], string baseCppClass = "::mlir::Attribute">
    : AttrDef<Builtin_Dialect, name, traits, baseCppClass> {
  let attrName = "builtin." # attrMnemonic;
}
class _Contains<string what, dag held> : _Holds<"An Attribute containing " # what, held>;

// Single values

defvar _ownType = AttributeSelfTypeParameter<"">;
def Builtin_UnitAttr : Builtin_Attr<"Unit", "unit">, _Holds<"An Attribute value of `unit` type">;
def Builtin_TypeAttr : Builtin_Attr<"Type", "type">, _Contains<"a Type", (ins "Type":$value)>;
def Builtin_IntegerAttr : Builtin_Attr<"Integer", "integer", [TypedAttrInterface]>, _Verified,
    _Contains<"a integer value", (ins _ownType:$type, APIntParameter<"">:$value)>;
def Builtin_FloatAttr : Builtin_Attr<"Float", "float", [TypedAttrInterface]>, _Verified,
    _Contains<"a floating-point value", (ins _ownType:$type, APFloatParameter<"">:$value)>;
def Builtin_StringAttr : Builtin_Attr<"String", "string", [TypedAttrInterface]>,
    _Contains<"a string", (ins StringRefParameter<>:$value, _ownType:$type)>;
def Builtin_SymbolRefAttr : Builtin_Attr<"SymbolRef", "symbol_ref">,
    _Contains<"a symbolic reference to an Operation",
              (ins "StringAttr":$rootReference, ArrayRefParameter<"FlatSymbolRefAttr">:$nestedReferences)>;
def Builtin_OpaqueAttr : Builtin_Attr<"Opaque", "opaque", [TypedAttrInterface]>, _Verified,
    _Holds<"An opaque representation of another Attribute",
           (ins "StringAttr":$dialectNamespace, StringRefParameter<>:$attrData, _ownType:$type)>;

// Maps, sets and layouts

def Builtin_AffineMapAttr : Builtin_Attr<"AffineMap", "affine_map", [MemRefLayoutAttrInterface, OpAsmAttrInterface]>,
    _Contains<"an AffineMap object", (ins "AffineMap":$value)>;
def Builtin_IntegerSetAttr : Builtin_Attr<"IntegerSet", "integer_set", [OpAsmAttrInterface]>,
    _Contains<"an IntegerSet object", (ins "IntegerSet":$value)>;
def StridedLayoutAttr
    : Builtin_Attr<"StridedLayout", "strided_layout",
                   [DeclareAttrInterfaceMethods<MemRefLayoutAttrInterface, ["verifyLayout", "getStridesAndOffset"]>]>,
      _Verified,
      _Holds<"An Attribute representing a strided layout of a shaped type",
             (ins "int64_t":$offset, ArrayRefParameter<"int64_t", "array of strides (64-bit integer)">:$strides)>;

// Collections

def Builtin_ArrayAttr : Builtin_Attr<"Array", "array">,
    _Holds<"A collection of other Attribute values", (ins ArrayRefParameter<"Attribute">:$value)>;
def Builtin_DictionaryAttr : Builtin_Attr<"Dictionary", "dictionary">,
    _Holds<"An dictionary of named Attribute values", (ins ArrayRefParameter<"NamedAttribute">:$value)>;
def Builtin_DenseArrayRawDataParameter : ArrayRefParameter<"char", "64-bit aligned storage for dense array elements">;
def Builtin_DenseArray : Builtin_Attr<"DenseArray", "dense_array", [BlobAttrInterface]>, _Verified,
    _Holds<"A dense array of integer or floating point elements.",
           (ins "Type":$elementType, "int64_t":$size, Builtin_DenseArrayRawDataParameter:$rawData)>;

defvar _ownShape = (ins AttributeSelfTypeParameter<"", "ShapedType">:$type);
class _Dense<string what, dag held> : _Contains<"a dense multi-dimensional array " # what, !con(_ownShape, held)>;
def Builtin_DenseIntOrFPElementsAttr
    : Builtin_Attr<"DenseIntOrFPElements", "dense_int_or_fp_elements", [ElementsAttrInterface], "DenseElementsAttr">,
      _Dense<"of integer or floating-point values", (ins "ArrayRef<char>":$rawData)>;
defvar Builtin_DenseTypedElementsAttr = Builtin_DenseIntOrFPElementsAttr;  // Its name after MLIR 22.
def Builtin_DenseStringElementsAttr
    : Builtin_Attr<"DenseStringElements", "dense_string_elements", [ElementsAttrInterface], "DenseElementsAttr">,
      _Dense<"of strings", (ins "ArrayRef<StringRef>":$value)>;
def Builtin_DenseResourceElementsAttr
    : Builtin_Attr<"DenseResourceElements", "dense_resource_elements", [ElementsAttrInterface, BlobAttrInterface]>,
      _Dense<"backed by a resource", (ins ResourceHandleParameter<"DenseResourceElementsHandle">:$rawHandle)>;
def Builtin_SparseElementsAttr : Builtin_Attr<"SparseElements", "sparse_elements", [ElementsAttrInterface]>, _Verified,
    _Holds<"An opaque representation of a multi-dimensional array",
           !con(_ownShape, (ins "DenseIntElementsAttr":$indices, "DenseElementsAttr":$values))>;

#endif
