// Functions.

#ifndef BROGUE_FUNCTION_INTERFACES
#define BROGUE_FUNCTION_INTERFACES

include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"

let cppNamespace = "::mlir" in {
  def FunctionOpInterface : OpInterface<"FunctionOpInterface", [Symbol, CallableOpInterface]> {
    let verify = _checkedByName;
  }
}

#endif
