// Ops that compute their result types. SameOperandsAndResultType is in the core, as it was up to MLIR 14.

#ifndef BROGUE_INFER_TYPE_OP_INTERFACE
#define BROGUE_INFER_TYPE_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def InferTypeOpInterface : OpInterface<"InferTypeOpInterface"> {
    let verify = _checkedByName;
    let verifyWithRegions = true;
  }
  def InferShapedTypeOpInterface : OpInterface<"InferShapedTypeOpInterface">;
  def ReifyRankedShapedTypeOpInterface : OpInterface<"ReifyRankedShapedTypeOpInterface">;
}

def SameOperandsAndResultRank : NativeOpTrait<"SameOperandsAndResultRank">;

defvar _infersTypes = DeclareOpInterfaceMethods<InferTypeOpInterface>;
class _InfersShapes<list<string> own> : DeclareOpInterfaceMethods<InferShapedTypeOpInterface, own>;

class InferTypeOpAdaptorBase<code additionalDecls = "">
    : TraitList<[_infersTypes, NativeOpTrait<"InferTypeOpAdaptor", [], additionalDecls>]>;
def InferTypeOpAdaptor : InferTypeOpAdaptorBase;
def InferTypeOpAdaptorWithIsCompatible
    : InferTypeOpAdaptorBase<"static bool isCompatibleReturnTypes(::mlir::TypeRange, ::mlir::TypeRange);">;

class InferShapedTypeOpAdaptorBase<list<string> overridenMethods = []>
    : TraitList<[_InfersShapes<overridenMethods>, NativeOpTrait<"InferShapedTypeOpAdaptor">]>;
class InferTensorTypeBase<list<string> overridenMethods = []>
    : TraitList<[_infersTypes, _InfersShapes<overridenMethods>, NativeOpTrait<"InferTensorType">]>;
class InferTensorTypeAdaptorBase<list<string> overridenMethods = []>
    : TraitList<[_infersTypes, InferShapedTypeOpAdaptorBase<overridenMethods>, NativeOpTrait<"InferTensorType">]>;
class InferTensorType<list<string> overridenMethods = []> : InferTensorTypeBase<overridenMethods>;  // MLIR 14.

foreach ending = ["", "WithReify"] in {
  defvar own = !listconcat(["inferReturnTypeComponents"], !if(!empty(ending), []<string>, ["reifyReturnTypeShapes"]));
  def "InferShapedTypeOpAdaptor" # ending : InferShapedTypeOpAdaptorBase<own>;
  def "InferTensorType" # ending : InferTensorTypeBase<own>;
  def "InferTensorTypeAdaptor" # ending : InferTensorTypeAdaptorBase<own>;
}

#endif
