// Branches between blocks and between regions.

#ifndef BROGUE_CONTROL_FLOW_INTERFACES
#define BROGUE_CONTROL_FLOW_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def BranchOpInterface : OpInterface<"BranchOpInterface"> {
    let verify = _checkedByName;
  }
  def WeightedBranchOpInterface : OpInterface<"WeightedBranchOpInterface"> {
    let verify = _checkedByName;
  }
  def RegionBranchOpInterface : OpInterface<"RegionBranchOpInterface"> {
    let verify = _checkedByName;
    let verifyWithRegions = true;
  }
  def RegionBranchTerminatorOpInterface : OpInterface<"RegionBranchTerminatorOpInterface"> {
    let verify = _checkedByName;
  }
  def WeightedRegionBranchOpInterface : OpInterface<"WeightedRegionBranchOpInterface"> {
    let verify = _checkedByName;
  }
  def SelectLikeOpInterface : OpInterface<"SelectLikeOpInterface">;
}

def ReturnLike : TraitList<[DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface>, NativeOpTrait<"ReturnLike">]>;

#endif
