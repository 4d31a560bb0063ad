// Loops.

#ifndef BROGUE_LOOP_LIKE_INTERFACE
#define BROGUE_LOOP_LIKE_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def LoopLikeOpInterface : OpInterface<"LoopLikeOpInterface"> {
    let verify = _checkedByName;
    let verifyWithRegions = true;
  }
}

def HasParallelRegion : NativeOpTrait<"HasParallelRegion">;

#endif
