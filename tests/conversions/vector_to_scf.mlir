// RUN: brogue opt --convert-vector-to-scf %s | filecheck %s --check-prefix=KEPT
// RUN: brogue opt --convert-vector-to-scf=lower-tensors %s -o %t
// RUN: filecheck %s < %t
// RUN: brogue opt %t --one-shot-bufferize | brogue run | filecheck %s --check-prefix=OUTPUT

// KEPT: vector.transfer_write {{.*}} : vector<2x2xi32>, tensor<2x3xi32>
// CHECK: scf.for {{.*}} -> (tensor<2x3xi32>)
// CHECK: scf.if
// CHECK: vector.transfer_write {{.*}} : vector<2xi32>, tensor<2x3xi32>
// CHECK: vector.print punctuation <open>
// CHECK: vector.print {{.*}} : i32 punctuation <no_punctuation>
// OUTPUT: ( ( 7, 7, 7 ), ( 7, 1, 2 ), ( -1, -1, -1 ) )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %padding = arith.constant -1 : i32
  %sevens = arith.constant dense<7> : tensor<2x3xi32>
  %block = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %changed = vector.transfer_write %block, %sevens[%c1, %c1] : vector<2x2xi32>, tensor<2x3xi32>
  %all = vector.transfer_read %changed[%c0, %c0], %padding : tensor<2x3xi32>, vector<3x3xi32>
  vector.print %all : vector<3x3xi32>
  return
}
