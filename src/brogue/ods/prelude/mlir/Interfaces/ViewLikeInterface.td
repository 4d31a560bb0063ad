// Ops that give a view of a buffer.

#ifndef BROGUE_VIEW_LIKE_INTERFACE
#define BROGUE_VIEW_LIKE_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def ViewLikeOpInterface : OpInterface<"ViewLikeOpInterface">;
  def OffsetSizeAndStrideOpInterface : OpInterface<"OffsetSizeAndStrideOpInterface"> {
    let verify = _checkedByName;
  }
}

def DistinctObjectsTrait : NativeOpTrait<"DistinctObjectsTrait">;

#endif
