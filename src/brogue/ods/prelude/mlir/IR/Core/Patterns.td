// Rewrite rules.

foreach directive = ["addBenefit", "either", "location", "replaceWithValue", "returnType", "variadic"] in
  def directive;

#ifdef MLIR_16_PATTERNS
class Pattern<dag source, list<dag> results, list<dag> preds = [], dag benefitAdded = (addBenefit 0),
              list<dag> supplemental_results = []> {
#else
class Pattern<dag source, list<dag> results, list<dag> preds = [], list<dag> supplemental_results = [],
              dag benefitAdded = (addBenefit 0)> {
#endif
  dag sourcePattern = source;
  list<dag> constraints = preds;
  list<dag> resultPatterns = results;
  list<dag> supplementalPatterns = supplemental_results;
  dag benefitDelta = benefitAdded;
}

#ifdef MLIR_16_PATTERNS
class Pat<dag pattern, dag result, list<dag> preds = [], dag benefitAdded = (addBenefit 0)>
    : Pattern<pattern, [result], preds, benefitAdded>;
#else
class Pat<dag pattern, dag result, list<dag> preds = [], list<dag> supplemental_results = [],
          dag benefitAdded = (addBenefit 0)>
    : Pattern<pattern, [result], preds, supplemental_results, benefitAdded>;
#endif

class NativeCodeCall<string expr, int returns = 1> {
  string expression = expr;
  int numReturns = returns;
}
class NativeCodeCallVoid<string expr> : NativeCodeCall<expr, 0>;

def ConstantLikeMatcher
    : NativeCodeCall<"::mlir::success(::mlir::matchPattern($_self->getResult(0), ::mlir::m_Constant(&$0)))">;
def HasNoUseOf : Constraint<CPred<"$_self.use_empty()">, "has no use">;
