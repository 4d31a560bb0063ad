// Enums, and their three uses: as an integer attribute, as a dialect's attribute and as a property.

// Cases

class EnumCase<string sym, int intVal, string strVal, int widthVal> {
  string symbol = sym;  // In C++.
  string str = strVal;  // In IR.
  int value = intVal;
  int width = widthVal;
}
class I32EnumCase<string sym, int val, string str = sym> : EnumCase<sym, val, str, 32>;
class I64EnumCase<string sym, int val, string str = sym> : EnumCase<sym, val, str, 64>;

// The base of all cases up to MLIR 20.
class EnumAttrCaseInfo<string sym, int intVal, string strVal, int widthVal = 32>
    : EnumCase<sym, intVal, strVal, widthVal>;

class IntEnumAttrCaseBase<I intType, string sym, string strVal, int intVal>
    : EnumAttrCaseInfo<sym, intVal, strVal, intType.bitwidth>, SignlessIntegerAttrBase<intType, "case " # strVal> {
  let predicate = CPred<_integer # ".getValue().eq(::llvm::APInt(" # intType.bitwidth # ", " # intVal # "))">;
}
class I32EnumAttrCase<string sym, int val, string str = sym> : IntEnumAttrCaseBase<I32, sym, str, val>;
class I64EnumAttrCase<string sym, int val, string str = sym> : IntEnumAttrCaseBase<I64, sym, str, val>;

// Cases of bit enums: any mask, no bit, one bit, or a group of other cases

class _Union<list<EnumCase> members> { int mask = !foldl(0, members, sofar, member, !or(sofar, member.value)); }
class _BitFits<int position, int size> {
  assert !and(!le(0, position), !gt(size, position)), "bit position larger than underlying storage";
}

class BitEnumCaseBase<string sym, int val, string str, int width> : EnumAttrCaseInfo<sym, val, str, width>;
class BitEnumCaseNone<string sym, string str, int width> : BitEnumCaseBase<sym, 0, str, width>;
class BitEnumCaseBit<string sym, int pos, string str, int width>
    : _BitFits<pos, width>, BitEnumCaseBase<sym, !shl(1, pos), str, width>;
class BitEnumCaseGroup<string sym, list<BitEnumCaseBase> cases, string str = sym>
    : BitEnumCaseBase<sym, _Union<cases>.mask, str, !head(cases).width>;

class BitEnumAttrCaseBase<I intType, string sym, int val, string str = sym>
    : BitEnumCaseBase<sym, val, str, intType.bitwidth>, SignlessIntegerAttrBase<intType, "case " # str>;
// Up to MLIR 14 every bit enum had 32 bits.
class BitEnumAttrCase<string sym, int val, string str = sym, I intType = I32>
    : BitEnumAttrCaseBase<intType, sym, val, str>;
class BitEnumAttrCaseNone<string sym, string str = sym> : BitEnumAttrCase<sym, 0, str>;
#ifdef MLIR_TYPED_BIT_ENUMS
class BitEnumAttrCaseBit<I intType, string sym, int pos, string str = sym>
#else
class BitEnumAttrCaseBit<string sym, int pos, string str = sym, I intType = I32>
#endif
    : _BitFits<pos, intType.bitwidth>, BitEnumAttrCase<sym, !shl(1, pos), str, intType>;
#ifdef MLIR_TYPED_BIT_ENUMS
class BitEnumAttrCaseGroup<I intType, string sym, list<BitEnumCaseBase> cases, string str = sym>
#else
class BitEnumAttrCaseGroup<string sym, list<BitEnumCaseBase> cases, string str = sym, I intType = I32>
#endif
    : BitEnumAttrCase<sym, _Union<cases>.mask, str, intType>;

// Enums

class EnumInfo<string name, string summaryValue, list<EnumCase> cases, int width> {
  string className = name;
  string cppNamespace = "";
  string cppType = cppNamespace # "::" # className;
  string summary = summaryValue;
  string description = "";
  list<EnumCase> enumerants = cases;
  int bitwidth = width;

  // The C++ names that predicates may mention.
  string underlyingType = "uint" # width # "_t";
  string stringToSymbolFnName = "symbolize" # name;
  string underlyingToSymbolFnName = "symbolize" # name;
  string symbolToStringFnName = "stringify" # name;
  string symbolToStringFnRetType = "::llvm::StringRef";
  string maxEnumValFnName = "getMaxEnumValFor" # name;
}

class _Allowed<string given, string noun, list<EnumCase> members> {
  string text = !if(!empty(given),
                    "allowed " # noun # " cases: " # !interleave(!foreach(m, members, m.value), ", "), given);
}
class IntEnum<string name, string summary, list<EnumCase> cases, int width>
    : EnumInfo<name, _Allowed<summary, "i" # width, cases>.text, cases, width>;
class I32Enum<string name, string summary, list<EnumCase> cases> : IntEnum<name, summary, cases, 32>;
class I64Enum<string name, string summary, list<EnumCase> cases> : IntEnum<name, summary, cases, 64>;

class BitEnumBase<list<BitEnumCaseBase> cases> {
  int validBits = _Union<cases>.mask;
  string separator = "|";
  bit printBitEnumQuoted = false;
  bit printBitEnumPrimaryGroups = false;
  string symbolToStringFnRetType = "std::string";
  assert !ne(!subst("|", "", !subst(",", "", separator)), separator),
         "separator must contain '|' or ',' for parameter parsing";
}
class BitEnum<string name, string summary, list<BitEnumCaseBase> cases, int width>
    : EnumInfo<name, summary, cases, width>, BitEnumBase<cases>;

// Enums stored in a builtin attribute: an integer, or up to MLIR 14 a string

class EnumAttrInfo<string name, list<EnumCase> cases, Attr baseClass>
    : EnumInfo<name, baseClass.summary, cases,
               !if(!isa<SignlessIntegerAttrBase>(baseClass), !cast<I>(baseClass.valueType).bitwidth, 32)>,
      Attr<?, baseClass.summary> {
  Attr baseAttrClass = baseClass;
  bit genSpecializedAttr = true;
  string specializedAttrClassName = name # "Attr";
  string parameterParser = ?;
  string parameterPrinter = ?;

  defvar specialized = cppNamespace # "::" # specializedAttrClassName;
  let valueType = baseAttrClass.valueType;
  let predicate = !if(genSpecializedAttr, _Isa<specialized>, baseAttrClass.predicate);
  let storageType = !if(genSpecializedAttr, specialized, baseAttrClass.storageType);
  let returnType = !if(genSpecializedAttr, cppNamespace # "::" # className, baseAttrClass.returnType);
  let constBuilderCall =
      !if(genSpecializedAttr, specialized # "::get($_builder.getContext(), $0)", baseAttrClass.constBuilderCall);
}
class DefaultValuedEnumAttr<EnumAttrInfo attr, EnumCase case>
    : DefaultValuedAttr<attr, attr.cppType # "::" # case.symbol>;

class _KeywordEnum<string name, list<EnumCase> cases, Attr stored> : EnumAttrInfo<name, cases, stored> {
  let parameterParser = "::mlir::FieldParser<" # cppType # ">::parse($_parser)";
  let parameterPrinter = "$_printer << " # symbolToStringFnName # "($_self)";
}
class _IntegerWith<I typed, string text, Pred test> : SignlessIntegerAttrBase<typed, text> {
  let predicate = And<[SignlessIntegerAttrBase<typed, "">.predicate, test]>;
}

class IntEnumAttrBase<I intType, list<IntEnumAttrCaseBase> cases, string summary>
    : _IntegerWith<intType, summary, Or<!foreach(c, cases, c.predicate)>>;
class IntEnumAttr<I intType, string name, string summary, list<IntEnumAttrCaseBase> cases>
    : _KeywordEnum<name, cases, IntEnumAttrBase<intType, cases, _Allowed<summary, intType.summary, cases>.text>>;
class I32EnumAttr<string name, string summary, list<I32EnumAttrCase> cases> : IntEnumAttr<I32, name, summary, cases>;
class I64EnumAttr<string name, string summary, list<I64EnumAttrCase> cases> : IntEnumAttr<I64, name, summary, cases>;

class BitEnumAttrBase<I intType, list<BitEnumCaseBase> cases, string summary> : _IntegerWith<
    intType, summary,
    CPred<!strconcat("!(", _integer) # ".getValue().getZExtValue() & ~" # _Union<cases>.mask # "ull)">>;
#ifdef MLIR_TYPED_BIT_ENUMS
class BitEnumAttr<I intType, string name, string summary, list<BitEnumCaseBase> cases>
#else
class BitEnumAttr<string name, string summary, list<BitEnumCaseBase> cases, I intType = I32>
#endif
    : _KeywordEnum<name, cases, BitEnumAttrBase<intType, cases, summary>>, BitEnumBase<cases> {
  let printBitEnumQuoted = true;
  string parseSeparatorFn = "parseOptional" # !if(!lt(!find(separator, "|"), 0), "Comma", "VerticalBar");
}

// Enums as a dialect's attribute

class EnumParameter<EnumInfo enumInfo>
    : AttrParameter<enumInfo.cppNamespace # "::" # enumInfo.className, "an enum of type " # enumInfo.className> {
  defvar stored = !isa<EnumAttrInfo>(enumInfo);
  let parser = !if(stored, !cast<EnumAttrInfo>(enumInfo).parameterParser, ?);
  let printer = !if(stored, !cast<EnumAttrInfo>(enumInfo).parameterPrinter, ?);
}
class EnumAttr<Dialect dialect, EnumInfo enumInfo, string name = "", list<Trait> traits = []>
    : AttrDef<dialect, enumInfo.className, traits> {
  EnumInfo enum = enumInfo;
  let mnemonic = name;
  let parameters = (ins EnumParameter<enumInfo>:$value);
  let assemblyFormat = "$value";
  let summary = enumInfo.summary;
  let description = enumInfo.description;
  let cppNamespace = enumInfo.cppNamespace;
  let returnType = enumInfo.cppNamespace # "::" # enumInfo.className;
  let convertFromStorage = "$_self.getValue()";
  let constBuilderCall = cppNamespace # "::" # cppClassName # "::get($_builder.getContext(), $0)";
}

// The C++ value of a case as IR spells it; for a bit enum, of several cases with | between them.
class _CaseValue<EnumInfo info, string spelled> {
  defvar bar = !if(!isa<BitEnumBase>(info), !find(spelled # "|", "|"), !size(spelled));
  defvar first = !substr(spelled, 0, bar);
  defvar found = !foreach(c, !filter(e, info.enumerants, !eq(e.str, first)), c.symbol);
  assert !size(found), "failed to find enum-case '" # first # "'";
  string text = info.cppType # "::" # !head(!listconcat(found, [""]))
                # !if(!eq(first, spelled), "", "|" # _CaseValue<info, !substr(spelled, !add(bar, 1))>.text);
}
class ConstantEnumCaseBase<Attr attribute, EnumInfo enumInfo, string case>
    : ConstantAttr<attribute, _CaseValue<enumInfo, case>.text>;
class ConstantEnumCase<Attr attribute, string case> : ConstantEnumCaseBase<
    attribute, !if(!isa<EnumAttr>(attribute), !cast<EnumAttr>(attribute).enum, !cast<EnumInfo>(attribute)), case>;

// Enums as a property

class EnumProp<EnumInfo enumInfo> : Property<enumInfo.cppType, enumInfo.summary> {
  EnumInfo enum = enumInfo;
  let description = enumInfo.description;
  let optionalParser = _suppliedByClass;
  let predicate = !if(!isa<BitEnumBase>(enumInfo),
      CPred<"(static_cast<" # enumInfo.underlyingType # ">($_self) & ~" # _Union<enumInfo.enumerants>.mask # ") == 0">,
      Or<!foreach(c, enumInfo.enumerants, CPred<"$_self == " # enumInfo.cppType # "::" # c.symbol>)>);
}
class EnumPropWithAttrForm<EnumInfo enumInfo, Attr attributeForm> : EnumProp<enumInfo> {
  Attr attrForm = attributeForm;
  bit storeInCustomAttribute = false;
}
// These are written mnemonic<value>.
class NamedEnumProp<EnumInfo enumInfo, string name> : EnumProp<enumInfo> { string mnemonic = name; }
class NamedEnumPropWithAttrForm<EnumInfo enumInfo, string name, Attr attributeForm>
    : EnumPropWithAttrForm<enumInfo, attributeForm> {
  string mnemonic = name;
}

// Bit enums by width. TableGen cannot define classes in a loop. The arguments go by name where
// MLIR_TYPED_BIT_ENUMS changes their order.

class I8BitEnumCase<string sym, int val, string str = sym> : BitEnumCaseBase<sym, val, str, 8>;
class I8BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseNone<sym, str, 8>;
class I8BitEnumCaseBit<string sym, int pos, string str = sym> : BitEnumCaseBit<sym, pos, str, 8>;
class I8BitEnum<string name, string summary, list<BitEnumCaseBase> cases> : BitEnum<name, summary, cases, 8>;
class I8BitEnumAttrCase<string sym, int val, string str = sym> : BitEnumAttrCaseBase<I8, sym, val, str>;
class I8BitEnumAttrCaseNone<string sym, string str = sym> : I8BitEnumAttrCase<sym, 0, str>;
class I8BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBit<intType = I8, sym = sym, pos = pos, str = str>;
class I8BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseGroup<intType = I8, sym = sym, cases = cases, str = str>;
class I8BitEnumAttr<string name, string summary, list<BitEnumCaseBase> cases>
    : BitEnumAttr<intType = I8, name = name, summary = summary, cases = cases>;

class I16BitEnumCase<string sym, int val, string str = sym> : BitEnumCaseBase<sym, val, str, 16>;
class I16BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseNone<sym, str, 16>;
class I16BitEnumCaseBit<string sym, int pos, string str = sym> : BitEnumCaseBit<sym, pos, str, 16>;
class I16BitEnum<string name, string summary, list<BitEnumCaseBase> cases> : BitEnum<name, summary, cases, 16>;
class I16BitEnumAttrCase<string sym, int val, string str = sym> : BitEnumAttrCaseBase<I16, sym, val, str>;
class I16BitEnumAttrCaseNone<string sym, string str = sym> : I16BitEnumAttrCase<sym, 0, str>;
class I16BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBit<intType = I16, sym = sym, pos = pos, str = str>;
class I16BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseGroup<intType = I16, sym = sym, cases = cases, str = str>;
class I16BitEnumAttr<string name, string summary, list<BitEnumCaseBase> cases>
    : BitEnumAttr<intType = I16, name = name, summary = summary, cases = cases>;

class I32BitEnumCase<string sym, int val, string str = sym> : BitEnumCaseBase<sym, val, str, 32>;
class I32BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseNone<sym, str, 32>;
class I32BitEnumCaseBit<string sym, int pos, string str = sym> : BitEnumCaseBit<sym, pos, str, 32>;
class I32BitEnum<string name, string summary, list<BitEnumCaseBase> cases> : BitEnum<name, summary, cases, 32>;
class I32BitEnumAttrCase<string sym, int val, string str = sym> : BitEnumAttrCaseBase<I32, sym, val, str>;
class I32BitEnumAttrCaseNone<string sym, string str = sym> : I32BitEnumAttrCase<sym, 0, str>;
class I32BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBit<intType = I32, sym = sym, pos = pos, str = str>;
class I32BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseGroup<intType = I32, sym = sym, cases = cases, str = str>;
class I32BitEnumAttr<string name, string summary, list<BitEnumCaseBase> cases>
    : BitEnumAttr<intType = I32, name = name, summary = summary, cases = cases>;

class I64BitEnumCase<string sym, int val, string str = sym> : BitEnumCaseBase<sym, val, str, 64>;
class I64BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseNone<sym, str, 64>;
class I64BitEnumCaseBit<string sym, int pos, string str = sym> : BitEnumCaseBit<sym, pos, str, 64>;
class I64BitEnum<string name, string summary, list<BitEnumCaseBase> cases> : BitEnum<name, summary, cases, 64>;
class I64BitEnumAttrCase<string sym, int val, string str = sym> : BitEnumAttrCaseBase<I64, sym, val, str>;
class I64BitEnumAttrCaseNone<string sym, string str = sym> : I64BitEnumAttrCase<sym, 0, str>;
class I64BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBit<intType = I64, sym = sym, pos = pos, str = str>;
class I64BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseGroup<intType = I64, sym = sym, cases = cases, str = str>;
class I64BitEnumAttr<string name, string summary, list<BitEnumCaseBase> cases>
    : BitEnumAttr<intType = I64, name = name, summary = summary, cases = cases>;
