// Part of the core.
include "mlir/IR/OpBase.td"
