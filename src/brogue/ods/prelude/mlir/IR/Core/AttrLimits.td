// Limits on an attribute's value, for ConfinedAttr and for rewrite rules.

class _Limit<string test, string text> : AttrConstraint<CPred<test>, text>;
class AllAttrOf<list<AttrConstraint> constraints>
    : AttrConstraint<And<!foreach(c, constraints, c.predicate)>, _Joined<"", constraints, " and ">.text>;
def IsNullAttr : _Limit<"!$_self", "empty attribute (for optional attributes)">;

class ConstantAttr<Attr attribute, string val>
    : _Limit<"$_self == " # !subst("$0", val, attribute.constBuilderCall), "constant attribute " # val> {
  Attr attr = attribute;
  string value = val;
}
class ConstantStrAttr<Attr attribute, string val> : ConstantAttr<attribute, "\"" # val # "\"">;
class ConstF32Attr<string val> : ConstantAttr<F32Attr, val>;
def ConstBoolAttrTrue : ConstantAttr<BoolAttr, "true">;
def ConstBoolAttrFalse : ConstantAttr<BoolAttr, "false">;
def ConstUnitAttr : ConstantAttr<UnitAttr, "true">;

// Integers

defvar _integer = "::llvm::cast<::mlir::IntegerAttr>($_self)";
class IntMinValue<int n> : _Limit<_integer # ".getInt() >= " # n, "whose minimum value is " # n>;
class IntMaxValue<int n> : _Limit<_integer # ".getInt() <= " # n, "whose maximum value is " # n>;
class IntNEQValue<int n> : _Limit<_integer # ".getInt() != " # n, "whose value is not " # n>;
class IntIsOneOf<list<int> values>
    : AttrConstraint<_OneOf<_integer # ".getInt()", values>,
                     "whose value is one of {" # !interleave(values, ", ") # "}">;
def IntNonNegative : _Limit<!strconcat("!", _integer, ".getValue().isNegative()"), "whose value is non-negative">;
def IntPositive : _Limit<_integer # ".getValue().isStrictlyPositive()", "whose value is positive">;
def IntPowerOf2 : _Limit<_integer # ".getValue().isPowerOf2()", "whose value is a power of two > 0">;
def IntPositivePowerOf2 : AllAttrOf<[IntPositive, IntPowerOf2]>;
class IntValidAlignment<Attr attr> : ConfinedAttr<attr, [IntPositivePowerOf2]>;

// Arrays

class _Count<string builtin, string relation, string words, int count>
    : _Limit<"::llvm::cast<::mlir::" # builtin # ">($_self).size() " # relation # " " # count,
             "with " # words # " " # count # " elements">;
class ArrayCount<int n> : _Count<"ArrayAttr", "==", "exactly", n>;
class ArrayMinCount<int n> : _Count<"ArrayAttr", ">=", "at least", n>;
class ArrayMaxCount<int n> : _Count<"ArrayAttr", "<=", "at most", n>;
class DenseArrayCount<int n> : _Count<"DenseArrayAttr", "==", "exactly", n>;
class DenseArrayMinCt<int n> : _Count<"DenseArrayAttr", ">=", "at least", n>;
class DenseArrayMaxCt<int n> : _Count<"DenseArrayAttr", "<=", "at most", n>;

class _Nth<int at, list<string> tests, string text> : AttrConstraint<
    And<!listconcat([CPred<_array # ".size() > " # at>],
                    !foreach(test, tests,
                             CPred<!subst("$_self", _array # "[" # at # "]", _integer) # ".getInt() " # test>))>,
    "whose " # at # "-th element must be " # text>;
class IntArrayNthElemEq<int index, int value> : _Nth<index, ["== " # value], "" # value>;
class IntArrayNthElemMinValue<int index, int min> : _Nth<index, [">= " # min], "at least " # min>;
class IntArrayNthElemMaxValue<int index, int max> : _Nth<index, ["<= " # max], "at most " # max>;
class IntArrayNthElemInRange<int index, int min, int max>
    : _Nth<index, [">= " # min, "<= " # max], "at least " # min # " and at most " # max>;

// In `test`, $_items stands for the numbers in the array.
class _Items<Attr dense, string test, string text>
    : _Limit<!subst("$_items", "::llvm::cast<" # dense.storageType # ">($_self).asArrayRef()", test), text>;
class DenseArrayStrictlyPositive<DenseArrayAttrBase arrayType>
    : _Items<arrayType, "::llvm::all_of($_items, [&](auto v) { return v > 0; })", "whose value is positive">;
class DenseArrayNonNegative<DenseArrayAttrBase arrayType>
    : _Items<arrayType, "::llvm::all_of($_items, [&](auto v) { return v >= 0; })", "whose value is non-negative">;
class DenseArraySorted<DenseArrayAttrBase arrayType>
    : _Items<arrayType, "::llvm::is_sorted($_items)", "should be in non-decreasing order">;
class DenseArrayStrictlySorted<DenseArrayAttrBase arrayType>
    : _Items<arrayType, "::llvm::is_sorted($_items) && "
                        "::llvm::all_of($_items, [&](auto v) { return ::llvm::count($_items, v) == 1; })",
             "should be in increasing order">;
