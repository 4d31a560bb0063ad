// Traits of ops, types and attributes.

class Trait;
// Up to MLIR 13 ops took a list<OpTrait>. As a subclass of Trait, such a list is also a list<Trait>.
class OpTrait : Trait;

class TraitList<list<Trait> props> : OpTrait { list<Trait> traits = props; }
class OpTraitList<list<OpTrait> props> : TraitList<props>;

class NativeTrait<string name, string entityType, code extraClassDeclaration = "", code extraClassDefinition = "">
    : Trait {
  string trait = name;
  string cppNamespace = "::mlir::" # entityType # "Trait";
  code extraConcreteClassDeclaration = extraClassDeclaration;
  code extraConcreteClassDefinition = extraClassDefinition;
}
class ParamNativeTrait<string prop, string params, string entityType>
    : NativeTrait<prop # "<" # params # ">::Impl", entityType>;
class GenInternalTrait<string prop, string entityType> : Trait {
  string trait = "::mlir::" # entityType # "Trait::" # prop;
}
class PredTrait<string descr, Pred pred> : Trait {
  Pred predicate = pred;
  string summary = descr;
}

class NativeTypeTrait<string name, code extraTypeDeclaration = "", code extraTypeDefinition = "">
    : NativeTrait<name, "Type", extraTypeDeclaration, extraTypeDefinition>;
class NativeAttrTrait<string name, code extraAttrDeclaration = "", code extraAttrDefinition = "">
    : NativeTrait<name, "Attribute", extraAttrDeclaration, extraAttrDefinition>;
class ParamNativeTypeTrait<string prop, string params> : ParamNativeTrait<prop, params, "Type">;
class ParamNativeAttrTrait<string prop, string params> : ParamNativeTrait<prop, params, "Attribute">;
class GenInternalTypeTrait<string prop> : GenInternalTrait<prop, "Type">;
class GenInternalAttrTrait<string prop> : GenInternalTrait<prop, "Attribute">;
class PredTypeTrait<string descr, Pred pred> : PredTrait<descr, pred>;
class PredAttrTrait<string descr, Pred pred> : PredTrait<descr, pred>;
def MutableType : NativeTypeTrait<"IsMutable">;

// An op's trait may need others to be verified first.
class _After<list<Trait> needed> : OpTrait { list<Trait> dependentTraits = needed; }
class NativeOpTrait<string name, list<Trait> traits = [], code extraOpDeclaration = "", code extraOpDefinition = "">
    : NativeTrait<name, "Op", extraOpDeclaration, extraOpDefinition>, _After<traits>;
class ParamNativeOpTrait<string prop, string params, list<Trait> traits = []>
    : ParamNativeTrait<prop, params, "Op">, _After<traits>;
class GenInternalOpTrait<string prop, list<Trait> traits = []> : GenInternalTrait<prop, "Op">, _After<traits>;
class PredOpTrait<string descr, Pred pred, list<Trait> traits = []> : PredTrait<descr, pred>, _After<traits>;

foreach name = ["AffineScope", "AutomaticAllocationScope", "ConstantLike", "Elementwise", "MemRefsNormalizable",
                "ResultsAreFloatLike", "ResultsBroadcastableShape", "SameOperandsAndResultElementType",
                "SameOperandsAndResultShape", "SameOperandsAndResultType", "SameOperandsElementType",
                "SameOperandsShape", "SameTypeOperands"] in
  def name : NativeOpTrait<name>;
foreach name = ["Commutative", "Idempotent", "Involution", "IsolatedFromAbove", "Terminator"] in
  def name : NativeOpTrait<"Is" # name>;
foreach name = ["FirstAttrDerivedResultType", "SameVariadicOperandSize", "SameVariadicResultSize"] in
  def name : GenInternalOpTrait<name>;
foreach name = ["Scalarizable", "Vectorizable", "Tensorizable"] in
  def name : NativeOpTrait<name, [Elementwise]>;
def ElementwiseMappable : TraitList<[Elementwise, Scalarizable, Vectorizable, Tensorizable]>;

// Structural traits are verified before the op's constraints.
class StructuralOpTrait;
foreach name = ["AttrSizedOperandSegments", "AttrSizedResultSegments", "NoRegionArguments", "NoTerminator",
                "SingleBlock"] in
  def name : NativeOpTrait<name>, StructuralOpTrait;
class HasParent<string op> : ParamNativeOpTrait<"HasParent", op>, StructuralOpTrait;
class ParentOneOf<list<string> ops> : ParamNativeOpTrait<"HasParent", !interleave(ops, ", ")>, StructuralOpTrait;
class SingleBlockImplicitTerminatorImpl<string op>
    : ParamNativeOpTrait<"SingleBlockImplicitTerminator", op, [SingleBlock]>, StructuralOpTrait;
class SingleBlockImplicitTerminator<string op> : TraitList<[SingleBlock, SingleBlockImplicitTerminatorImpl<op>]>;
