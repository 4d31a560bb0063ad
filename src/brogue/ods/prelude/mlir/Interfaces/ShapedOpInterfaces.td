// Ops that give the size of a dimension.

#ifndef BROGUE_SHAPED_OP_INTERFACES
#define BROGUE_SHAPED_OP_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def ShapedDimOpInterface : OpInterface<"ShapedDimOpInterface"> {
    let verify = _checkedByName;
  }
}

#endif
