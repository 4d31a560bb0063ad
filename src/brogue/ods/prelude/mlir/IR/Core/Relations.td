// Predicates and traits that relate an op's operands, results and attributes.

// By name

class _OfShaped<string entity, string getter>
    : StrFunc<"::llvm::cast<::mlir::ShapedType>($" # entity # ".getType())." # getter # "()">;
class Rank<string name> : _OfShaped<name, "getRank">;
class Shape<string name> : _OfShaped<name, "getShape">;
class ElementCount<string name> : _OfShaped<name, "getNumElements">;
class ElementType<string name> : StrFunc<"getElementTypeOrSelf($" # name # ")">;

class AnyPred<list<string> values> : CPred<!if(!empty(values), "false", "(" # !interleave(values, ") || (") # ")")>;
class AllMatchPred<list<string> values> : CPred<!if(!le(!size(values), 1), "true",
    !interleave(!foreach(other, !tail(values), "(" # !head(values) # ") == (" # other # ")"), " && "))>;
class AllMatch<list<string> values, string summary> : PredOpTrait<summary, AllMatchPred<values>>;

class _Applied<string operation, list<string> entities> {
  list<string> texts = !foreach(entity, entities, !subst("$_self", "$" # entity, operation));
}
class AllMatchSameOperatorPred<list<string> names, string operator> : AllMatchPred<_Applied<operator, names>.texts>;
class AnyMatchOperatorPred<list<string> names, string operator> : AnyPred<_Applied<operator, names>.texts>;

class _Among<string quantifier, list<string> entities, string claim, Pred test>
    : PredOpTrait<quantifier # " of {" # !interleave(entities, ", ") # "} " # claim, test> {
  list<string> values = entities;
}
class AllMatchSameOperatorTrait<list<string> names, string operator, string summary>
    : _Among<"all", names, "have same " # summary, AllMatchSameOperatorPred<names, operator>>;
class AnyMatchOperatorTrait<list<string> names, string operator, string summary>
    : _Among<"any", names, "has " # summary, AnyMatchOperatorPred<names, operator>>;

class AllTypesMatch<list<string> names> : AllMatchSameOperatorTrait<names, "$_self.getType()", "type">;
class AllTypeIDsMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, "$_self.getType().getTypeID()", "type IDs">;
class AllRanksMatch<list<string> names> : AllMatchSameOperatorTrait<names, Rank<"_self">.result, "rank">;
class AllShapesMatch<list<string> names> : AllMatchSameOperatorTrait<names, Shape<"_self">.result, "shape">;
class AllElementTypesMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, ElementType<"_self">.result, "element type">;
class AllElementCountsMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, ElementCount<"_self">.result, "element count">;

// The type of rhsArg follows from that of lhsArg, so a format may leave it out.
class TypesMatchWith<string summary, string lhsArg, string rhsArg, string transform,
                     string comparator = "std::equal_to<>()">
    : PredOpTrait<summary, CPred<comparator # "(" # !subst("$_self", "$" # lhsArg # ".getType()", transform)
                                 # ", $" # rhsArg # ".getType())">> {
  string lhs = lhsArg;
  string rhs = rhsArg;
  string transformer = transform;
}
class RangedTypesMatchWith<string summary, string lhsArg, string rhsArg, string transform>
    : TypesMatchWith<summary, lhsArg, rhsArg, transform, "llvm::equal">;
class OptionalTypesMatchWith<string summary, string lhsArg, string rhsArg, string transform,
                             string comparator = "std::equal_to<>()">
    : TypesMatchWith<summary, lhsArg, rhsArg, transform,
                     !foldl("", [lhsArg, rhsArg], absent, side,
                            absent # "!get" # snakeCaseToCamelCase<side>.ret # "() || ") # comparator>;

class ShapedTypeMatchesElementCountAndTypes<string shapedArg, string elementsArg> : PredOpTrait<
    "shaped type '" # shapedArg # "' matches '" # elementsArg # "' element count and types",
    _On<"$" # elementsArg # ".getTypes()", And<[
        CPred<ElementCount<shapedArg>.result # " == static_cast<int64_t>($_self.size())">,
        CPred<"::llvm::all_of($_self, [&](::mlir::Type t) { return t == "
              # ElementType<shapedArg>.result # "; })">]>>> {
  string shaped = shapedArg;
  string elements = elementsArg;
}

class _IsShaped<string entity> : _On<entity # ".getType()", IsShapedTypePred>;
class _ElementIs<string entity, Type wanted> : _On<"getElementTypeOrSelf(" # entity # ")", wanted.predicate>;

class TypeIsPred<string name, Type type> : _On<"$" # name # ".getType()", type.predicate>;
class ElementTypeIsPred<string name, Type type> : And<[_IsShaped<"$" # name>, _ElementIs<"$" # name, type>]>;
class TypeIs<string name, Type type> : PredOpTrait<"'" # name # "' is " # type.summary, TypeIsPred<name, type>>;
class ElementTypeIs<string name, Type type>
    : PredOpTrait<"'" # name # "' is " # type.summary, ElementTypeIsPred<name, type>>;

class _TypesAre<list<string> entities, list<Type> wanted>
    : And<!foreach(at, !range(entities), TypeIsPred<entities[at], wanted[at]>)> {
  assert !eq(!size(entities), !size(wanted)), "there must be one type for each operand";
}
class InputMatchesTypes<list<string> inputArgs, list<Type> allowedTypes>
    : PredOpTrait<"operands {" # !interleave(inputArgs, ", ") # "} match expected types",
                  _TypesAre<inputArgs, allowedTypes>> {
  list<string> inputArgList = inputArgs;
  list<Type> allowedTypeList = allowedTypes;
}
class InputAddressIsCombinationOf<list<string> inputArgs, list<list<Type>> allowedCombinations, string description = "">
    : PredOpTrait<!if(!empty(description),
                      "operands {" # !interleave(inputArgs, ", ") # "} match one of the allowed type combinations",
                      description),
                  Or<!foreach(types, allowedCombinations, _TypesAre<inputArgs, types>)>> {
  assert !size(allowedCombinations), "allowedCombinations must not be empty";
  list<string> inputArgList = inputArgs;
  list<list<Type>> allowedCombinationList = allowedCombinations;
}

// By position

class _Operand<int at> {
  string text = "$_op.getOperand(" # at # ")";
  Pred exists = CPred<"$_op.getNumOperands() > " # at>;
}
class _Result<int at> {
  string text = "$_op.getResult(" # at # ")";
  Pred exists = CPred<"$_op.getNumResults() > " # at>;
}
class _SameElements<list<string> entities>
    : AllMatchPred<!foreach(entity, entities, "getElementTypeOrSelf(" # entity # ")")>;

class TCopVTEtIs<int idx, Type type>
    : And<[_Operand<idx>.exists, _IsShaped<_Operand<idx>.text>, _ElementIs<_Operand<idx>.text, type>]>;
class TCopVTEtAreSameAt<list<int> indices> : _SameElements<!foreach(at, indices, _Operand<at>.text)>;
class TCopVTEtIsSameAs<int i, int j>
    : And<[_Operand<!if(!lt(i, j), j, i)>.exists, _IsShaped<_Operand<i>.text>, _IsShaped<_Operand<j>.text>,
           TCopVTEtAreSameAt<[i, j]>]>;
class TCOpResIsShapedTypePred<int i, int j>
    : And<[_Result<i>.exists, _Operand<j>.exists, _IsShaped<_Result<i>.text>, _IsShaped<_Operand<j>.text>]>;
class TCresIsSameAsOpBase<int i, int j> : CPred<_Result<i>.text # ".getType() == " # _Operand<j>.text # ".getType()">;
class TCresVTEtIsSameAsOpBase<int i, int j> : _SameElements<[_Result<i>.text, _Operand<j>.text]>;
class TCresVTEtIsSameAsOp<int i, int j> : And<[TCOpResIsShapedTypePred<i, j>, TCresVTEtIsSameAsOpBase<i, j>]>;
class TCOpIsBroadcastableToRes<int opId, int resId> : And<[
    TCOpResIsShapedTypePred<opId, resId>,
    CPred<"::mlir::OpTrait::util::getBroadcastedType(" # _Operand<opId>.text # ".getType(), "
          # _Result<resId>.text # ".getType())">]>;
