// Type constraints: the combinators, and the types that hold no shape.

class Type<Pred condition, string descr = "", string cppType = "::mlir::Type">
    : TypeConstraint<condition, descr, cppType> {
  string typeDescription = "";  // The name of description before MLIR 12.
  string description = typeDescription;
  string builderCall = "";
}
class DialectType<Dialect d, Pred condition, string descr = "", string cppType = "::mlir::Type">
    : Type<condition, descr, cppType> {
  Dialect dialect = d;
}
class TypeAlias<Type t, string summary = t.summary> : Type<t.predicate, summary, t.cppType> {
  let builderCall = t.builderCall;
  let description = t.description;
}

// A buildable constraint admits one type, so a format may leave that type out.
class BuildableType<code builder> { code builderCall = builder; }
class SameBuildabilityAs<Type type, code builder> {
  code builderCall = !if(!empty(type.builderCall), "", builder);
}

class Optional<Type type> : TypeConstraint<type.predicate, type.summary, type.cppType> {
  Type baseType = type;
}
class Variadic<Type type> : TypeConstraint<type.predicate, "variadic of " # type.summary, type.cppType> {
  Type baseType = type;
  int minSize = 0;
}
class VariadicOfVariadic<Type type, string variadicSegmentAttrName> : Variadic<type> {
  string segmentAttrName = variadicSegmentAttrName;
}

class AnyTypeOf<list<Type> allowedTypeList, string summary = "", string cppType = "::mlir::Type">
    : Type<Or<!foreach(t, allowedTypeList, t.predicate)>, _Joined<summary, allowedTypeList, " or ">.text, cppType> {
  list<Type> allowedTypes = allowedTypeList;
}
class AllOfType<list<Type> allowedTypeList, string summary = "", string cppType = "::mlir::Type">
    : Type<And<!foreach(t, allowedTypeList, t.predicate)>, _Joined<summary, allowedTypeList, " and ">.text, cppType> {
  list<Type> allowedTypes = allowedTypeList;
}
class ConfinedType<Type type, list<Pred> predicates, string summary = "", string cppType = type.cppType>
    : Type<And<!listconcat([type.predicate], predicates)>, summary, cppType> {
  Type baseType = type;
  list<Pred> predicateList = predicates;
}

// Every instance of one builtin class.
class _AnyOfClass<string builtin, string text> : Type<_Is<builtin>, text, "::mlir::" # builtin>;

def AnyType : Type<_always, "any type">;
def AnyInteger : _AnyOfClass<"IntegerType", "integer">;
def AnyFloat : _AnyOfClass<"FloatType", "floating-point">;
def AnyComplex : _AnyOfClass<"ComplexType", "complex-type">;
def FunctionType : _AnyOfClass<"FunctionType", "function type">;
def GraphType : _AnyOfClass<"GraphType", "graph type">;
def Index : _AnyOfClass<"IndexType", "index">, BuildableType<"$_builder.getIndexType()">;
def NoneType : _AnyOfClass<"NoneType", "none type">, BuildableType<"$_builder.getType<::mlir::NoneType>()">;

class OpaqueType<string dialect, string name, string summary>
    : Type<CPred<"isOpaqueTypeWithName($_self, \"" # dialect # "\", \"" # name # "\")">, summary, "::mlir::OpaqueType">,
      BuildableType<"::mlir::OpaqueType::get($_builder.getStringAttr(\"" # dialect # "\"), \"" # name # "\")">;

// Integers

def AnySignlessInteger : Type<CPred<"$_self.isSignlessInteger()">, "signless integer", "::mlir::IntegerType">;
def AnySignedInteger : Type<CPred<"$_self.isSignedInteger()">, "signed integer">;
def AnyUnsignedInteger : Type<CPred<"$_self.isUnsignedInteger()">, "unsigned integer">;
def AnySignlessIntegerOrIndex : Type<CPred<"$_self.isSignlessIntOrIndex()">, "signless integer or index">;

class _Integer<int size, string sign, string signArgument>
    : Type<CPred<"$_self.is" # sign # "Integer(" # size # ")">, size # "-bit " # !tolower(sign) # " integer",
           "::mlir::IntegerType">,
      BuildableType<"$_builder.getIntegerType(" # size # signArgument # ")"> {
  int bitwidth = size;
}
class I<int width> : _Integer<width, "Signless", "">;
class SI<int width> : _Integer<width, "Signed", ", true">;
class UI<int width> : _Integer<width, "Unsigned", ", false">;
class AnyI<int width> : Type<CPred<"$_self.isInteger(" # width # ")">, width # "-bit integer"> {
  int bitwidth = width;
}

foreach width = [1, 8, 16, 32, 64] in {
  def I # width : I<width>;
  def SI # width : SI<width>;
  def UI # width : UI<width>;
  def AnyI # width : AnyI<width>;
}
def I128 : I<128>;

class _OfWidths<list<Type> members, list<int> sizes, string noun, string cls = "::mlir::Type">
    : AnyTypeOf<members, !interleave(sizes, "/") # "-bit " # noun, cls>;
class SignlessIntOfWidths<list<int> widths> : _OfWidths<!foreach(w, widths, I<w>), widths, "signless integer">;
class SignedIntOfWidths<list<int> widths> : _OfWidths<!foreach(w, widths, SI<w>), widths, "signed integer">;
class UnsignedIntOfWidths<list<int> widths> : _OfWidths<!foreach(w, widths, UI<w>), widths, "unsigned integer">;
class AnyIntOfWidths<list<int> widths>
    : _OfWidths<!foreach(w, widths, AnyI<w>), widths, "integer", "::mlir::IntegerType">;

// Floats

class F<int width>
    : Type<CPred<"$_self.isF" # width # "()">, width # "-bit float", "::mlir::FloatType">,
      BuildableType<"$_builder.getF" # width # "Type()"> {
  int bitwidth = width;
}
class FloatOfWidths<list<int> widths> : _OfWidths<!foreach(w, widths, F<w>), widths, "float">;
foreach width = [16, 32, 64, 80, 128] in
  def F # width : F<width>;

class _FloatFormat<string builtin, string text>
    : Type<_Is<builtin>, text # " type">, BuildableType<"$_builder.getType<::mlir::" # builtin # ">()">;
def BF16 : _FloatFormat<"BFloat16Type", "bfloat16">;
def TF32 : _FloatFormat<"FloatTF32Type", "tf32">;

defvar _smallFloats = ["4E2M1FN", "6E2M3FN", "6E3M2FN", "8E3M4", "8E4M3", "8E4M3FN", "8E4M3FNUZ",
                       "8E4M3B11FNUZ", "8E5M2", "8E5M2FNUZ", "8E8M0FNU"];
foreach format = _smallFloats in
  def F # format : _FloatFormat<"Float" # format # "Type", "f" # format>;

class Complex<Type elType>
    : ConfinedType<AnyComplex, [_On<"::llvm::cast<::mlir::ComplexType>($_self).getElementType()", elType.predicate>],
                   "complex type with " # elType.summary # " elements">,
      SameBuildabilityAs<elType, "::mlir::ComplexType::get(" # elType.builderCall # ")"> {
  Type elementType = elType;
}
