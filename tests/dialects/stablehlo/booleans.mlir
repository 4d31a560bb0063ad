// RUN: brogue opt %s --mlir-print-elementsattrs-with-hex-if-larger=2 | filecheck %s

// jaxlib reads only a byte for each element.
// CHECK: stablehlo.constant dense<"0x010001"> : tensor<3xi1>
%0 = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
