// A dialect's own types and attributes, and their parameters.

class AttrOrTypeBuilder<dag parameters, code bodyCode = "", string returnTypeStr = ""> {
  dag dagParams = parameters;
  string returnType = returnTypeStr;
  code body = bodyCode;
  bit hasInferredContextParam = false;
}
class TypeBuilder<dag parameters, code bodyCode = "", string returnType = "">
    : AttrOrTypeBuilder<parameters, bodyCode, returnType>;
class AttrBuilder<dag parameters, code bodyCode = "", string returnType = "">
    : AttrOrTypeBuilder<parameters, bodyCode, returnType>;
let hasInferredContextParam = true in
class AttrOrTypeBuilderWithInferredContext<dag parameters, code bodyCode = "", string returnType = "">
    : TypeBuilder<parameters, bodyCode, returnType>;
class TypeBuilderWithInferredContext<dag parameters, code bodyCode = "", string returnType = "">
    : AttrOrTypeBuilderWithInferredContext<parameters, bodyCode, returnType>;
class AttrBuilderWithInferredContext<dag parameters, code bodyCode = "", string returnType = "">
    : AttrOrTypeBuilderWithInferredContext<parameters, bodyCode, returnType>;

class AttrOrTypeDef<string valueType, string name, list<Trait> defTraits, string baseCppClass> {
  string description = "";
  dag parameters = (ins);
  list<Trait> traits = defTraits;

  string mnemonic = ?;
  string assemblyFormat = ?;
  bit hasCustomAssemblyFormat = false;
  bit genMnemonicAlias = false;
  bit genVerifyInvariantsDecl = false;  // The name of genVerifyDecl in MLIR 12.
  bit genVerifyDecl = genVerifyInvariantsDecl;
  // Up to MLIR 14, the bodies of a hand-written syntax.
  code parser = ?;
  code printer = ?;

  // Only for generating C++.
  string cppBaseClassName = baseCppClass;
  string storageNamespace = "detail";
  string storageClass = name # valueType # "Storage";
  bit genStorageClass = true;
  bit genAccessors = true;
  bit hasStorageCustomConstructor = false;
  bit skipDefaultBuilders = false;
  list<AttrOrTypeBuilder> builders = ?;
  code extraClassDeclaration = "";
  code extraClassDefinition = "";
}

// typeName and attrName are declared with `field`, which lets them stay unresolved: before
// MLIR 18 a definition needed neither them nor a mnemonic.
#ifdef MLIR_12_ARGUMENTS
class TypeDef<Dialect dialect, string name, string baseCppClass = "::mlir::Type", list<Trait> traits = []>
#else
class TypeDef<Dialect dialect, string name, list<Trait> traits = [], string baseCppClass = "::mlir::Type">
#endif
    : DialectType<dialect, ?, "", name # "Type">, AttrOrTypeDef<"Type", name, traits, baseCppClass> {
  field string typeName = dialect.name # "." # mnemonic;
  let cppType = dialect.cppNamespace # "::" # cppClassName;
  let predicate = _Isa<cppType>;
  let builderCall = !if(!empty(parameters), "$_builder.getType<" # cppType # ">()", "");
}

class AttrDef<Dialect dialect, string name, list<Trait> traits = [], string baseCppClass = "::mlir::Attribute">
    : DialectAttr<dialect, ?>, AttrOrTypeDef<"Attr", name, traits, baseCppClass> {
  field string attrName = dialect.name # "." # mnemonic;
  string cppClassName = name # "Attr";
  string cppType = dialect.cppNamespace # "::" # cppClassName;
  code typeBuilder = ?;  // Up to MLIR 15, the attribute's type.
  let predicate = _Isa<cppType>;
  let storageType = dialect.cppNamespace # "::" # cppClassName;
  let returnType = dialect.cppNamespace # "::" # cppClassName;
  let convertFromStorage = "::llvm::cast<" # cppType # ">($_self)";
}
class LocationAttrDef<Dialect dialect, string name, list<Trait> traits = []>
    : AttrDef<dialect, name, !listconcat(traits, [NativeAttrTrait<"IsLocation">]), "::mlir::LocationAttr">;

// Parameters. One with a default value is optional.

class AttrOrTypeParameter<string type, string desc, string accessorType = ""> {
  string summary = desc;
  string cppType = type;
  string cppStorageType = cppType;
  string cppAccessorType = !if(!empty(accessorType), type, accessorType);
  bit isOptional = false;  // MLIR 15's way to ask for an empty default. Read defaultValue.
  string defaultValue = !if(isOptional, cppStorageType # "()", "");

  string syntax = ?;
  string parser = ?;
  string printer = ?;
  code comparator = ?;
  code allocator = ?;
  string convertFromStorage = "$_self";
}
class TypeParameter<string type, string desc, string accessorType = ""> : AttrOrTypeParameter<type, desc, accessorType>;
class AttrParameter<string type, string desc, string accessorType = ""> : AttrOrTypeParameter<type, desc, accessorType>;
class OptionalParameter<string type, string desc = ""> : AttrOrTypeParameter<type, desc> { let isOptional = true; }
class DefaultValuedParameter<string type, string value, string desc = ""> : AttrOrTypeParameter<type, desc> {
  let defaultValue = value;
}
class AttributeSelfTypeParameter<string desc, string derivedType = "::mlir::Type", string typeBuilder = "">
    : AttrOrTypeParameter<derivedType, desc> {
  let defaultValue = !cond(!not(!empty(typeBuilder)): typeBuilder,
                           !eq(derivedType, "::mlir::Type"): "::mlir::NoneType::get($_ctxt)",
                           true: "");
}

class APIntParameter<string desc> : AttrOrTypeParameter<"::llvm::APInt", desc>;
class APFloatParameter<string desc> : AttrOrTypeParameter<"::llvm::APFloat", desc>;
class SelfAllocationParameter<string type, string desc> : AttrOrTypeParameter<type, desc>;
class StringRefParameter<string desc = "", string value = ""> : AttrOrTypeParameter<"::llvm::StringRef", desc> {
  let cppStorageType = "std::string";
  let defaultValue = !if(!and(isOptional, !empty(value)), "std::string()", value);
  let printer = "$_printer.printString($_self);";
}

class _InVector<string item> { string cppStorageType = "::llvm::SmallVector<" # item # ">"; }
class ArrayRefParameter<string arrayOf, string desc = "">
    : AttrOrTypeParameter<"::llvm::ArrayRef<" # arrayOf # ">", desc>, _InVector<arrayOf>;
class OptionalArrayRefParameter<string arrayOf, string desc = "">
    : OptionalParameter<"::llvm::ArrayRef<" # arrayOf # ">", desc>, _InVector<arrayOf>;
class ArrayRefOfSelfAllocationParameter<string arrayOf, string desc>
    : AttrOrTypeParameter<"::llvm::ArrayRef<" # arrayOf # ">", desc>;

class ArrayOfAttr<Dialect dialect, string name, string attrMnemonic, string eltName, list<Trait> traits = []>
    : AttrDef<dialect, name, traits> {
  let mnemonic = attrMnemonic;
  let parameters = (ins OptionalArrayRefParameter<eltName>:$value);
  let assemblyFormat = "`[` (`]`) : ($value^ `]`)?";
  let returnType = "::llvm::ArrayRef<" # eltName # ">";
  let convertFromStorage = "$_self.getValue()";
  let constBuilderCall = "$_builder.getAttr<" # name # "Attr>($0)";
}
