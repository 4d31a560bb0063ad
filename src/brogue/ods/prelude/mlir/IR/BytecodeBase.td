// Descriptions of a dialect's bytecode encoding. This file stands alone: its names clash with the core's.

#ifndef BROGUE_BYTECODE_BASE
#define BROGUE_BYTECODE_BASE

// How one value is read, built and written, as C++ expressions.
class Bytecode<string parse = "", string build = "", string print = "", string get = "", string t = ""> {
  string cType = t;
  string cParser = parse;
  string cBuilder = build;
  string cGetter = get;
  string cPrinter = print;
  string printerPredicate = "";
}

class _Like<Bytecode t> : Bytecode<t.cParser, t.cBuilder, t.cPrinter, t.cGetter, t.cType>;
class WithType<string ty = "", Bytecode t = Bytecode<>> : _Like<t> { let cType = ty; }
class WithParser<string p = "", Bytecode t = Bytecode<>> : _Like<t> { let cParser = p; }
class WithBuilder<string b = "", Bytecode t = Bytecode<>> : _Like<t> { let cBuilder = b; }
class WithGetter<string g = "", Bytecode t = Bytecode<>> : _Like<t> { let cGetter = g; }
class WithPrinter<string p = "", Bytecode t = Bytecode<>> : _Like<t> { let cPrinter = p; }
class CompositeBytecode<string t = ""> : WithType<t>;

class _Coded<string read, string write, string held> : WithParser<
    "succeeded(" # read # ")", Bytecode<build = "$_args", print = "$_writer.write" # write # "($_getter)", t = held>>;
class _Primitive<string what, string held = "", string owned = "">
    : _Coded<"$_reader.read" # what # "($_var)", owned # what, held>;
class _Known<string what, string known, string argument> : _Coded<
    "read" # what # known # "($_reader, " # argument # ", $_var)", what # known, "FailureOr<" # what # ">">;

class AttributeKind : _Primitive<"Attribute">;
class TypeKind : _Primitive<"Type">;
def Attribute : AttributeKind;
def Type : TypeKind;
def VarInt : _Primitive<"VarInt", "uint64_t">;
def SignedVarInt : _Primitive<"SignedVarInt", "int64_t">;
def Bool : _Primitive<"Bool", "bool", "Owned">;
def Blob : _Primitive<"Blob", "ArrayRef<char>", "Owned">;
class KnownWidthAPInt<string s> : _Known<"APInt", "WithKnownWidth", s>;
class KnownSemanticsAPFloat<string s> : _Known<"APFloat", "WithKnownSemantics", s>;
class ResourceHandle<string s>
    : _Coded<"readResourceHandle<" # s # ">($_reader, $_var)", "ResourceHandle", "FailureOr<" # s # ">">;
class LocalVar<string t, string d> : WithParser<"(($_var = " # d # "), true)", Bytecode<build = "$_args", t = t>>;

class Array<Bytecode t> {
  Bytecode elemT = t;
  string cBuilder = "$_args";
}
class List<Bytecode t> : WithGetter<"$_member", t>;
def BoolList : List<Bool>;
def SignedVarIntList : List<SignedVarInt>;

// A dialect's types and attributes, each as a dag of its members.
foreach head = ["attr", "type", "none"] in
  def head;
class DialectAttrOrType<dag d> {
  dag members = d;
  string cType = "";
  code postProcess = "";
}
class _Member<string what> {
  string cParser = "succeeded($_reader.read" # what # "<$_resultType>($_var))";
  string cBuilder = "get<$_resultType>(context, $_args)";
}
class DialectAttribute<dag d> : DialectAttrOrType<d>, AttributeKind, _Member<"Attribute">;
class DialectType<dag d> : DialectAttrOrType<d>, TypeKind, _Member<"Type">;
def ReservedOrDead : DialectAttrOrType<(none)>;

class _Table<string owner> {
  string dialect = owner;
  list<DialectAttrOrType> elems;
}
class DialectAttributes<string d> : _Table<d>;
class DialectTypes<string d> : _Table<d>;

#endif
