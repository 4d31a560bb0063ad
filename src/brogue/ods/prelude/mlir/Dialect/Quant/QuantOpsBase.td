// Where the base of the quant dialect was up to MLIR 19.
include "mlir/Dialect/Quant/IR/QuantBase.td"
