// Properties: values that an op stores without an attribute.

// Stands in each C++ body that brogue supplies from the property's class.
defvar _suppliedByClass = "/* brogue supplies this by the property's class */";
defvar readMlirBytecodeUsingConvertFromAttribute = _suppliedByClass;
defvar writeMlirBytecodeWithConvertToAttribute = _suppliedByClass;

class Property<string storageTypeParam = "", string desc = "", string interfaceTypeParam = storageTypeParam>
    : PropConstraint<TruePred, desc, interfaceTypeParam> {
  string description = "";
  Property baseProperty = ?;  // What a wrapper wraps.
  code storageType = storageTypeParam;
  string defaultValue = "";
  string storageTypeValueOverride = "";

  code parser = _suppliedByClass;
  code optionalParser = "";  // Empty if the parser cannot tell that the value is absent.
  code printer = _suppliedByClass;
  code convertToAttribute = _suppliedByClass;
  code convertFromAttribute = _suppliedByClass;
  code writeToMlirBytecode = _suppliedByClass;
  code readFromMlirBytecode = _suppliedByClass;
  code convertFromStorage = "$_storage";
  code assignToStorage = "$_storage = $_value";
  code hashProperty = "";
}

let optionalParser = _suppliedByClass in {
  class IntProp<string storageTypeParam, string desc = "">
      : Property<storageTypeParam, !if(!empty(desc), storageTypeParam, desc)>;
  // The _cls_ names are MLIR's, so that a loader finds these kinds in the same way in either tree.
  class _cls_BoolProp : IntProp<"bool", "boolean">;
  class _cls_StringProp : Property<"std::string", "string", "::llvm::StringRef">;
  class _cls_UnitProp : Property<"bool", "unit property"> { let defaultValue = "false"; }

  class ArrayProp<Property elem = Property<>, string newSummary = "">
      : Property<"::llvm::SmallVector<" # elem.storageType # ">",
                 !if(!empty(newSummary), "array of " # elem.summary, newSummary),
                 "::llvm::ArrayRef<" # elem.storageType # ">"> {
    let predicate = !if(!eq(elem.predicate, TruePred), TruePred,
        Concat<"::llvm::all_of($_self, [&](auto item) { return ", _On<"item", elem.predicate>, "; })">);
  }
  class OptionalProp<Property p, bit canDelegateParsing = 1>
      : Property<"std::optional<" # p.storageType # ">", "optional " # p.summary,
                 "std::optional<" # p.interfaceType # ">"> {
    // Whether a present value is written bare, and not as some<value>.
    bit _bare = !and(canDelegateParsing, !empty(p.defaultValue), !not(!empty(p.optionalParser)));
    let defaultValue = "std::nullopt";
    let predicate = !if(!eq(p.predicate, TruePred), TruePred,
        Or<[CPred<"!$_self.has_value()">, _On<"(*($_self))", p.predicate>]>);
  }
}
class IntArrayProp<Property elem, string newSummary = ""> : ArrayProp<elem, newSummary>;

class _PropWrapper<Property inner, string text> : Property<inner.storageType, text, inner.interfaceType> {
  let baseProperty = inner;
  let description = inner.description;
  let parser = inner.parser;
  let optionalParser = inner.optionalParser;
  let printer = inner.printer;
  let convertToAttribute = inner.convertToAttribute;
  let convertFromAttribute = inner.convertFromAttribute;
  let writeToMlirBytecode = inner.writeToMlirBytecode;
  let readFromMlirBytecode = inner.readFromMlirBytecode;
  let convertFromStorage = inner.convertFromStorage;
  let assignToStorage = inner.assignToStorage;
  let hashProperty = inner.hashProperty;
}
class DefaultValuedProp<Property p, string default = "", string storageDefault = ""> : _PropWrapper<p, p.summary> {
  let predicate = p.predicate;
  let defaultValue = default;
  let storageTypeValueOverride = storageDefault;
}
class ConfinedProp<Property p, Pred pred, string newSummary = "">
    : _PropWrapper<p, !if(!empty(newSummary), p.summary, newSummary)> {
  let predicate = !if(!eq(p.predicate, TruePred), pred, And<[p.predicate, pred]>);
  let defaultValue = p.defaultValue;
  let storageTypeValueOverride = p.storageTypeValueOverride;
}
class ConstantProp<Property prop, string val>
    : ConfinedProp<prop, CPred<"$_self == " # val>, "constant '" # prop.summary # "': " # val> {
  string value = val;
}

// Each name ends in Prop, or as before MLIR 20 in Property.
foreach ending = ["Prop", "Property"] in {
  def "I32" # ending : IntProp<"int32_t">;
  def "I64" # ending : IntProp<"int64_t">;
  def "Bool" # ending : _cls_BoolProp;
  def "String" # ending : _cls_StringProp;
  def "Unit" # ending : _cls_UnitProp;
}
class IntProperty<string storageTypeParam = "", string desc = ""> : IntProp<storageTypeParam, desc>;
class ArrayProperty<Property elem = Property<>, string newSummary = ""> : ArrayProp<elem, newSummary>;
class IntArrayProperty<Property elem, string newSummary = ""> : IntArrayProp<elem, newSummary>;
class OptionalProperty<Property p, bit canDelegateParsing = 1> : OptionalProp<p, canDelegateParsing>;
class ConfinedProperty<Property p, Pred pred, string newSummary = ""> : ConfinedProp<p, pred, newSummary>;
class DefaultValuedProperty<Property p, string default = "", string storageDefault = "">
    : DefaultValuedProp<p, default, storageDefault>;
