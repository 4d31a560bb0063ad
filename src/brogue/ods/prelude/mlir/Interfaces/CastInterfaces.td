// Ops that only change a value's type.

#ifndef BROGUE_CAST_INTERFACES
#define BROGUE_CAST_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def CastOpInterface : OpInterface<"CastOpInterface"> {
    let verify = _checkedByName;
  }
}

#endif
