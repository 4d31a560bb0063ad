// Attribute constraints. An attribute's C++ fields are kept because they say which class stores it,
// and how a default value, which is C++ text, becomes an attribute.

class Attr<Pred condition, string summary = ""> : AttrConstraint<condition, summary> {
  string description = "";
  string cppNamespace = "";
  Attr baseAttr = ?;  // What a wrapper wraps.
  bit isOptional = false;
  string defaultValue = ?;
  Type valueType = ?;  // When buildable, a format leaves it out.

  code storageType = ?;
  code returnType = ?;
  string constBuilderCall = ?;
  code convertFromStorage = "$_self.getValue()";
}
class DialectAttr<Dialect d, Pred condition, string summary = ""> : Attr<condition, summary> {
  Dialect dialect = d;
  let cppNamespace = d.cppNamespace;
}

// Wrappers

class _Wrapper<Attr inner, Pred test = inner.predicate, string text = inner.summary> : Attr<test, text> {
  let baseAttr = inner;
  let valueType = inner.valueType;
  let storageType = inner.storageType;
  let returnType = inner.returnType;
  let constBuilderCall = inner.constBuilderCall;
  let convertFromStorage = inner.convertFromStorage;
}
class OptionalAttr<Attr attr> : _Wrapper<attr> {
  let isOptional = true;
  let constBuilderCall = ?;
  let returnType = "::std::optional<" # attr.returnType # ">";
  let convertFromStorage = "$_self ? " # returnType # "(" # attr.convertFromStorage # ") : (::std::nullopt)";
}
class DefaultValuedAttr<Attr attr, string val> : _Wrapper<attr> { let defaultValue = val; }
class DefaultValuedOptionalAttr<Attr attr, string val> : _Wrapper<attr> {
  let isOptional = true;
  let defaultValue = val;
}
class DefaultValuedStrAttr<Attr attr, string val> : DefaultValuedAttr<attr, "\"" # val # "\"">;
class DefaultValuedOptionalStrAttr<Attr attr, string val> : DefaultValuedOptionalAttr<attr, "\"" # val # "\"">;
class ConfinedAttr<Attr attr, list<AttrConstraint> constraints>
    : _Wrapper<attr, And<!listconcat([attr.predicate], !foreach(c, constraints, c.predicate))>,
               !interleave(!listconcat([attr.summary], !foreach(c, constraints, c.summary)), " ")> {
  list<AttrConstraint> attrConstraints = constraints;
  let isOptional = attr.isOptional;
  let defaultValue = attr.defaultValue;
}

class AnyAttrOf<list<Attr> allowedAttrs, string summary = "", string cppType = "::mlir::Attribute",
                string fromStorage = "$_self">
    : Attr<Or<!foreach(a, allowedAttrs, a.predicate)>, _Joined<summary, allowedAttrs, " or ">.text> {
  list<Attr> allowedAttributes = allowedAttrs;
  let returnType = cppType;
  let convertFromStorage = fromStorage;
}

class DerivedAttr<code ret, code b, code convert = ""> : Attr<_always, "derived attribute"> {
  code body = b;
  let returnType = ret;
  let convertFromStorage = convert;
}
class DerivedTypeAttr<code body> : DerivedAttr<"::mlir::Type", body, "::mlir::TypeAttr::get($_self)">;

// Stored as a builtin class. Its accessor gives the value inside (_Holder) or the attribute (_Whole).
class _Holder<string builtin, string text, string held, Type typed, string build, Pred test = _Is<builtin>>
    : Attr<test, text> {
  let storageType = "::mlir::" # builtin;
  let returnType = held;
  let valueType = typed;
  let constBuilderCall = build;
}
class _Whole<string builtin, string text, Type typed, string build, Pred test = _Is<builtin>>
    : _Holder<builtin, text, "::mlir::" # builtin, typed, build, test> {
  let convertFromStorage = "$_self";
}

defvar _buildSymbol = "::mlir::SymbolRefAttr::get($_builder.getContext(), $0)";
def AnyAttr : _Whole<"Attribute", "any attribute", ?, "$0", _always>;
def SymbolRefAttr : _Whole<"SymbolRefAttr", "symbol reference attribute", NoneType, _buildSymbol>;
def FlatSymbolRefAttr
    : _Holder<"FlatSymbolRefAttr", "flat symbol reference attribute", "::llvm::StringRef", NoneType, _buildSymbol>;
def BoolAttr : _Holder<"BoolAttr", "bool attribute", "bool", I1, "$_builder.getBoolAttr($0)">;
def APIntAttr : _Holder<"IntegerAttr", "arbitrary integer attribute", "::mlir::APInt", ?, ?>;
def AffineMapAttr
    : _Holder<"AffineMapAttr", "AffineMap attribute", "::mlir::AffineMap", Index, "::mlir::AffineMapAttr::get($0)">;
def IntegerSetAttr : _Holder<"IntegerSetAttr", "IntegerSet attribute", "::mlir::IntegerSet", NoneType,
                             "::mlir::IntegerSetAttr::get($0)">;
def LocationAttr : _Holder<"LocationAttr", "location attribute", "::mlir::Location", ?, "(::mlir::LocationAttr)$0"> {
  let convertFromStorage = "::mlir::Location($_self)";
}
def UnitAttr : _Holder<"UnitAttr", "unit attribute", "bool", NoneType, "(($0) ? $_builder.getUnitAttr() : nullptr)"> {
  let isOptional = true;
  let defaultValue = "false";
  let convertFromStorage = "$_self != nullptr";
}

class DictionaryAttrBase<Pred condition, string summary>
    : _Whole<"DictionaryAttr", summary, NoneType, "$_builder.getDictionaryAttr($0)", condition>;
def DictionaryAttr : DictionaryAttrBase<_Is<"DictionaryAttr">, "dictionary of named attribute values">;

// Numbers

class TypedAttrBase<Type attrValType, string attrKind, Pred condition, string descr>
    : _Holder<attrKind, descr, ?, attrValType, "$_builder.get" # attrKind # "(" # attrValType.builderCall # ", $0)",
              condition>;
class _Number<Type typed, string builtin, string held, string text>
    : TypedAttrBase<typed, builtin,
                    And<[_Is<builtin>,
                         _On<"::llvm::cast<::mlir::" # builtin # ">($_self).getType()", typed.predicate>]>,
                    text> {
  let returnType = held;
}
class _IntegerAttr<Type typed, string text> : _Number<typed, "IntegerAttr", "::llvm::APInt", text>;

class AnyIntegerAttrBase<AnyI attrValType, string descr> : _IntegerAttr<attrValType, descr> {
  let constBuilderCall = ?;
}
class SignlessIntegerAttrBase<I attrValType, string descr> : _IntegerAttr<attrValType, descr>;
class SignedIntegerAttrBase<SI attrValType, string descr> : _IntegerAttr<attrValType, descr>;
class UnsignedIntegerAttrBase<UI attrValType, string descr> : _IntegerAttr<attrValType, descr>;
class FloatAttrBase<F attrValType, string descr> : _Number<attrValType, "FloatAttr", "::llvm::APFloat", descr>;

class _Extended<string held, string extension> {
  code returnType = held;
  code convertFromStorage = "$_self.getValue().get" # extension # "ExtValue()";
}
class TypedSignlessIntegerAttrBase<I attrValType, string retType, string descr>
    : SignlessIntegerAttrBase<attrValType, descr>, _Extended<retType, "Z">;
class TypedSignedIntegerAttrBase<SI attrValType, string retType, string descr>
    : SignedIntegerAttrBase<attrValType, descr>, _Extended<retType, "S">;
class TypedUnsignedIntegerAttrBase<UI attrValType, string retType, string descr>
    : UnsignedIntegerAttrBase<attrValType, descr>, _Extended<retType, "Z">;

def IndexAttr : _IntegerAttr<Index, "index attribute">;
foreach width = [1, 8, 16, 32, 64] in {
  defvar signed = !if(!eq(width, 1), "bool", "int" # width # "_t");
  defvar unsigned = !subst("int", "uint", signed);
  def AnyI # width # Attr : AnyIntegerAttrBase<!cast<AnyI>("AnyI" # width), width # "-bit integer attribute">;
  def I # width # Attr
      : TypedSignlessIntegerAttrBase<!cast<I>("I" # width), unsigned, width # "-bit signless integer attribute">;
  def SI # width # Attr
      : TypedSignedIntegerAttrBase<!cast<SI>("SI" # width), signed, width # "-bit signed integer attribute">;
  def UI # width # Attr
      : TypedUnsignedIntegerAttrBase<!cast<UI>("UI" # width), unsigned, width # "-bit unsigned integer attribute">;
}
def F32Attr : FloatAttrBase<F32, "32-bit float attribute">;
def F64Attr : FloatAttrBase<F64, "64-bit float attribute">;

// Strings and types

def StrAttrPred : _Is<"StringAttr">;
class StringBasedAttr<Pred condition, string descr>
    : _Holder<"StringAttr", descr, "::llvm::StringRef", NoneType, "$_builder.getStringAttr($0)", condition>;
def StrAttr : StringBasedAttr<StrAttrPred, "string attribute">;
def SymbolNameAttr : StringBasedAttr<StrAttrPred, "string attribute">;
class TypedStrAttr<Type ty>
    : StringBasedAttr<And<[StrAttrPred, _On<"::llvm::cast<::mlir::StringAttr>($_self).getType()", ty.predicate>]>,
                      "string attribute of " # ty.summary> {
  let valueType = ty;
}

class TypeAttrBase<string retType, string summary, Pred typePred = _always>
    : _Holder<"TypeAttr", summary, retType, NoneType, ?,
              And<[_Is<"TypeAttr">,
                   _On<"::llvm::cast<::mlir::TypeAttr>($_self).getValue()", And<[_Isa<retType>, typePred]>>]>> {
  let convertFromStorage = "::llvm::cast<" # retType # ">($_self.getValue())";
}
let constBuilderCall = "::mlir::TypeAttr::get($0)" in {
  def TypeAttr : TypeAttrBase<"::mlir::Type", "any type attribute">;
  class TypeAttrOf<Type ty> : TypeAttrBase<ty.cppType, "type attribute of " # ty.summary, ty.predicate>;
}

// Arrays

class ArrayAttrBase<Pred condition, string summary>
    : _Whole<"ArrayAttr", summary, NoneType, "$_builder.getArrayAttr($0)", condition>;
def ArrayAttr : ArrayAttrBase<_Is<"ArrayAttr">, "array attribute">;

defvar _array = "::llvm::cast<::mlir::ArrayAttr>($_self)";
class TypedArrayAttrBase<Attr element, string summary>
    : ArrayAttrBase<And<[ArrayAttr.predicate, _Each<_array, "::mlir::Attribute", "attr", element.predicate>]>,
                    summary> {
  Attr elementAttr = element;
}
class _ArrayOf<string item, string noun> : TypedArrayAttrBase<!cast<Attr>(item # "Attr"), noun # " array attribute"> {
  let constBuilderCall = "$_builder.get" # item # "ArrayAttr($0)";
}
foreach row = [["Bool", "1-bit boolean"], ["I32", "32-bit integer"], ["I64", "64-bit integer"], ["F32", "32-bit float"],
               ["F64", "64-bit float"], ["Str", "string"], ["Type", "type"], ["AffineMap", "AffineMap"]] in
  def !head(row) # ArrayAttr : _ArrayOf<row[0], row[1]>;
def I64SmallVectorArrayAttr : _ArrayOf<"I64", "64-bit integer"> {
  let returnType = "::llvm::SmallVector<int64_t, 8>";
  let convertFromStorage = "::mlir::extractFromIntegerArrayAttr<int64_t>($_self)";
}
def LocationArrayAttr : TypedArrayAttrBase<LocationAttr, "location array attribute">;
def DictArrayAttr : TypedArrayAttrBase<DictionaryAttr, "Array of dictionary attributes">;
def IndexListArrayAttr : TypedArrayAttrBase<I64ArrayAttr, "Array of 64-bit integer array attributes">;
let constBuilderCall = ? in {
  def SymbolRefArrayAttr : TypedArrayAttrBase<SymbolRefAttr, "symbol ref array attribute">;
  def FlatSymbolRefArrayAttr : TypedArrayAttrBase<FlatSymbolRefAttr, "flat symbol ref array attribute">;
}

// Elements and dense arrays

class ElementsAttrBase<Pred condition, string summary> : _Whole<"ElementsAttr", summary, ?, ?, condition>;
class _StoredAs<string builtin> {
  code storageType = "::mlir::" # builtin;
  code returnType = "::mlir::" # builtin;
}
def ElementsAttr : ElementsAttrBase<_Is<"ElementsAttr">, "constant vector/tensor attribute">;
def StringElementsAttr
    : ElementsAttrBase<_Is<"DenseStringElementsAttr">, "string elements attribute">, _StoredAs<"DenseElementsAttr">;

class DenseArrayAttrBase<string denseAttrName, string cppType, string summaryName>
    : ElementsAttrBase<_Is<denseAttrName>, summaryName # " dense array attribute">, _StoredAs<denseAttrName> {
  let returnType = "::llvm::ArrayRef<" # cppType # ">";
  let constBuilderCall = "$_builder.get" # denseAttrName # "($0)";
}
foreach width = [8, 16, 32, 64] in
  def DenseI # width # ArrayAttr
      : DenseArrayAttrBase<"DenseI" # width # "ArrayAttr", "int" # width # "_t", "i" # width>;
def DenseBoolArrayAttr : DenseArrayAttrBase<"DenseBoolArrayAttr", "bool", "i1">;
def DenseF32ArrayAttr : DenseArrayAttrBase<"DenseF32ArrayAttr", "float", "f32">;
def DenseF64ArrayAttr : DenseArrayAttrBase<"DenseF64ArrayAttr", "double", "f64">;

defvar _denseType = "::llvm::cast<::mlir::DenseElementsAttr>($_self).getType()";
class _Elements<string test> : CPred<_denseType # ".getElementType()." # test>;
class _Dimensions<list<int> sizes>
    : CPred<_denseType # ".getShape() == ::llvm::ArrayRef<int64_t>({" # !interleave(sizes, ", ") # "})">;
class _BuiltDense<Type item, list<int> sizes> {
  string constBuilderCall = "::mlir::DenseElementsAttr::get(::mlir::RankedTensorType::get({" # !interleave(sizes, ", ")
                            # "}, " # item.builderCall # "), ::llvm::ArrayRef($0))";
}

class IntElementsAttrBase<Pred condition, string summary>
    : ElementsAttrBase<And<[_Is<"DenseIntElementsAttr">, condition]>, summary>, _StoredAs<"DenseIntElementsAttr">;
class IntElementsAttrOf<int width>
    : IntElementsAttrBase<_Elements<"isInteger(" # width # ")">, width # "-bit integer elements attribute">;
class SignlessIntElementsAttr<int width>
    : IntElementsAttrBase<_Elements<"isSignlessInteger(" # width # ")">,
                          width # "-bit signless integer elements attribute">,
      _BuiltDense<I<width>, []>;
class RankedSignlessIntElementsAttr<int width, list<int> dims> : SignlessIntElementsAttr<width> {
  let predicate = And<[SignlessIntElementsAttr<width>.predicate, _Dimensions<dims>]>;
  let summary = width # "-bit signless int elements attribute of shape [" # !interleave(dims, ", ") # "]";
  let constBuilderCall = _BuiltDense<I<width>, dims>.constBuilderCall;
}
class RankedI32ElementsAttr<list<int> dims> : RankedSignlessIntElementsAttr<32, dims>;
class RankedI64ElementsAttr<list<int> dims> : RankedSignlessIntElementsAttr<64, dims>;

def AnyIntElementsAttr : IntElementsAttrBase<_always, "integer elements attribute">;
def IndexElementsAttr : IntElementsAttrBase<_Elements<"isIndex()">, "index elements attribute">;
foreach width = [32, 64] in {
  def AnyI # width # ElementsAttr : IntElementsAttrOf<width>;
  def I # width # ElementsAttr : SignlessIntElementsAttr<width>;
}

class FloatElementsAttr<int width>
    : ElementsAttrBase<And<[_Is<"DenseFPElementsAttr">, _Elements<"isF" # width # "()">]>,
                       width # "-bit float elements attribute">,
      _StoredAs<"DenseElementsAttr">, _BuiltDense<F<width>, []>;
class RankedFloatElementsAttr<int width, list<int> dims>
    : ElementsAttrBase<And<[FloatElementsAttr<width>.predicate, _Dimensions<dims>]>,
                       width # "-bit float elements attribute of shape [" # !interleave(dims, ", ") # "]">,
      _StoredAs<"DenseFPElementsAttr">, _BuiltDense<F<width>, dims>;
class RankedF32ElementsAttr<list<int> dims> : RankedFloatElementsAttr<32, dims>;
class RankedF64ElementsAttr<list<int> dims> : RankedFloatElementsAttr<64, dims>;
def F64ElementsAttr : FloatElementsAttr<64>;
