// Ops whose results are tied to operands.

#ifndef BROGUE_DESTINATION_STYLE_OP_INTERFACE
#define BROGUE_DESTINATION_STYLE_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def DestinationStyleOpInterface : OpInterface<"DestinationStyleOpInterface"> {
    let verify = _checkedByName;
    let verifyWithRegions = true;
  }
}

#endif
