// Predicates, and the constraints that give them a summary for error messages.

class Pred;
class CPred<code pred> : Pred { code predExpr = "(" # pred # ")"; }

class PredCombinerKind;
foreach kind = ["And", "Or", "Not", "SubstLeaves", "Concat"] in
  def PredCombiner # kind : PredCombinerKind;

class CombinedPred<PredCombinerKind k, list<Pred> c> : Pred {
  PredCombinerKind kind = k;
  list<Pred> children = c;
}
class And<list<Pred> children> : CombinedPred<PredCombinerAnd, children>;
class Or<list<Pred> children> : CombinedPred<PredCombinerOr, children>;
class Neg<Pred child> : CombinedPred<PredCombinerNot, [child]>;
class SubstLeaves<string pat, string repl, Pred child> : CombinedPred<PredCombinerSubstLeaves, [child]> {
  string pattern = pat;
  string replacement = repl;
}
class Concat<string pre, Pred child, string suf> : CombinedPred<PredCombinerConcat, [child]> {
  string prefix = pre;
  string suffix = suf;
}

defvar TruePred = And<[]>;
defvar False = Or<[]>;

// The shapes that most of the prelude's predicates take.
defvar _always = CPred<"true">;
class _Isa<string cls> : CPred<"::llvm::isa<" # cls # ">($_self)">;
class _Is<string builtin> : CPred<"::llvm::isa<::mlir::" # builtin # ">($_self)">;
class _On<string subject, Pred test> : SubstLeaves<"$_self", subject, test>;
class _OneOf<string subject, list<int> choices> : Or<!foreach(n, choices, CPred<subject # " == " # n>)>;
class _Each<string range, string cls, string item, Pred test>
    : Concat<"::llvm::all_of(" # range # ", [&](" # cls # " " # item # ") { return " # item # " && (",
             _On<item, test>, "); })">;

class Constraint<Pred pred, string desc = ""> {
  Pred predicate = pred;
  string summary = desc;
}
class AttrTypeConstraint<Pred pred, string summary = "", string cppFunctionNameParam = "">
    : Constraint<pred, summary> {
  string cppFunctionName = cppFunctionNameParam;
}
class TypeConstraint<Pred predicate, string summary = "", string cppTypeParam = "::mlir::Type",
                     string cppFunctionNameParam = "">
    : AttrTypeConstraint<predicate, summary, cppFunctionNameParam> {
  string cppClassName = cppTypeParam;  // The name of cppType up to MLIR 19.
  string cppType = cppClassName;
}
class AttrConstraint<Pred predicate, string summary = "", string cppFunctionNameParam = "">
    : AttrTypeConstraint<predicate, summary, cppFunctionNameParam>;
class PropConstraint<Pred predicate, string summary = "", string interfaceTypeParam = "">
    : Constraint<predicate, summary> {
  code interfaceType = interfaceTypeParam;
}
class RegionConstraint<Pred predicate, string summary = ""> : Constraint<predicate, summary>;
class SuccessorConstraint<Pred predicate, string summary = ""> : Constraint<predicate, summary>;

// `given`, or if that is empty the summaries of `parts` with `word` between them.
class _Joined<string given, list<Constraint> parts, string word> {
  string text = !if(!empty(given), !interleave(!foreach(part, parts, part.summary), word), given);
}
