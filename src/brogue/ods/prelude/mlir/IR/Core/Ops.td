// Ops, with their regions and successors.

def region;
def successor;

class Region<Pred condition, string descr = ""> : RegionConstraint<condition, descr>;
class VariadicRegion<Region region> : Region<region.predicate, region.summary>;
class _Blocks<string bound, string words, int count>
    : Region<CPred<"::llvm::hasNItems" # bound # "($_self, " # count # ")">,
             "region with " # words # count # " blocks">;
class SizedRegion<int numBlocks> : _Blocks<"", "", numBlocks> { int blocks = numBlocks; }
class MinSizedRegion<int numBlocks> : _Blocks<"OrMore", "at least ", numBlocks>;
class MaxSizedRegion<int numBlocks> : _Blocks<"OrLess", "at most ", numBlocks>;
def AnyRegion : Region<_always, "any region">;

class Successor<Pred condition, string descr = ""> : SuccessorConstraint<condition, descr>;
class VariadicSuccessor<Successor successor> : Successor<successor.predicate, successor.summary>;
def AnySuccessor : Successor<?, "any successor">;

// An argument or result with a summary of its own, or with effects.
class OpVariableDecorator;
class OpVariable<Constraint varConstraint, string desc = "", list<OpVariableDecorator> varDecorators = []> {
  Constraint constraint = varConstraint;
  list<OpVariableDecorator> decorators = varDecorators;
  string summary = desc;
}
class Arg<Constraint constraint, string desc = "", list<OpVariableDecorator> decorators = []>
    : OpVariable<constraint, desc, decorators>;
class Res<Constraint constraint, string desc = "", list<OpVariableDecorator> decorators = []>
    : OpVariable<constraint, desc, decorators>;

#ifdef MLIR_12_ARGUMENTS
class OpBuilder<string p, code b = "", dag parameters = (ins)> {
  string params = p;
  dag dagParams = parameters;
  code body = b;
}
class OpBuilderDAG<dag p, code b = ""> : OpBuilder<"", b, p>;
#else
class OpBuilder<dag p, code b = ""> {
  dag dagParams = p;
  code body = b;
}
class OpBuilderDAG<dag p, code b = ""> : OpBuilder<p, b>;  // MLIR 12's name.
class DeprecatedOpBuilder<string reason, dag p, code b = ""> : OpBuilder<p, b>, CppDeprecated<reason>;
#endif

class OpDocGroup {
  string summary;
  string description;
}

class Op<Dialect dialect, string mnemonic, list<Trait> props = []> {
  Dialect opDialect = dialect;
  string opName = mnemonic;
  list<Trait> traits = props;
  dag arguments = (ins);
  dag results = (outs);
  dag regions = (region);
  dag successors = (successor);
  string assemblyFormat = ?;

  string summary = "";
  string description = "";
  OpDocGroup opDocGroup = ?;

  // What the op does in C++.
  bit hasCustomAssemblyFormat = false;
  bit hasVerifier = false;
  bit hasRegionVerifier = false;
  bit hasFolder = false;
  bit hasCanonicalizer = false;
  bit hasCanonicalizeMethod = false;
  bit useCustomPropertiesEncoding = false;
  // Up to MLIR 14, bodies stood in place of hasCustomAssemblyFormat and hasVerifier.
  code parser = ?;
  code printer = ?;
  code verifier = ?;

  // Only for generating C++.
  string cppNamespace = dialect.cppNamespace;
  list<OpBuilder> builders = ?;
  bit skipDefaultBuilders = false;
  code extraClassDeclaration = ?;
  code extraClassDefinition = ?;
}

// Mixins that set one field of an op.
class Arguments<dag args> { dag arguments = args; }
class Results<dag rets> { dag results = rets; }
