// The place of this file up to MLIR 17.
include "mlir/Interfaces/FunctionInterfaces.td"
