// Calls, and what they call.

#ifndef BROGUE_CALL_INTERFACES
#define BROGUE_CALL_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def ArgAndResultAttrsOpInterface : OpInterface<"ArgAndResultAttrsOpInterface">;
  def CallOpInterface : OpInterface<"CallOpInterface", [ArgAndResultAttrsOpInterface]>;
  def CallableOpInterface : OpInterface<"CallableOpInterface", [ArgAndResultAttrsOpInterface]>;
}

#endif
