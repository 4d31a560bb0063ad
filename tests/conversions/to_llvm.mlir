// RUN: brogue opt %s --convert-to-llvm -o %t && filecheck %s < %t && not grep unrealized %t
// RUN: brogue opt %s --convert-arith-to-llvm | filecheck %s --check-prefix=ARITH
// RUN: brogue opt %s --convert-vector-to-llvm --convert-math-to-llvm --finalize-memref-to-llvm --convert-cf-to-llvm \
// RUN:   --convert-arith-to-llvm --convert-index-to-llvm --convert-ub-to-llvm --convert-func-to-llvm \
// RUN:   --reconcile-unrealized-casts -o %t
// RUN: filecheck %s --check-prefix=EACH < %t && not grep unrealized %t

// CHECK-LABEL: llvm.func @flags
// CHECK: llvm.add %arg0, %arg0 overflow<nsw, nuw> : i64
// CHECK: llvm.sdiv exact
// CHECK: llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
// CHECK: llvm.intr.sqrt({{.*}}) {fastmathFlags = #llvm.fastmath<fast>}
// CHECK: llvm.call @erff
// CHECK: llvm.return {{.*}} : !llvm.struct<(i64, f32)>
// ARITH-LABEL: func.func @flags
// ARITH: builtin.unrealized_conversion_cast %arg0 : index to i64
// ARITH: llvm.add
// ARITH: builtin.unrealized_conversion_cast {{.*}} : i64 to index
// ARITH: math.sqrt
// EACH-LABEL: llvm.func @flags
func.func @flags(%i: index, %x: f32) -> (index, f32) {
  %0 = arith.addi %i, %i overflow<nsw, nuw> : index
  %1 = arith.divsi %0, %i exact : index
  %2 = arith.mulf %x, %x fastmath<nnan, contract> : f32
  %3 = math.sqrt %2 fastmath<fast> : f32
  %4 = math.erf %3 : f32
  return %1, %4 : index, f32
}

// CHECK-LABEL: llvm.func @buffers(%arg0: !llvm.ptr {llvm.noalias}, %arg1: !llvm.ptr {llvm.noalias}, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: i64)
// CHECK: llvm.br ^bb1({{.*}} : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>)
// CHECK: llvm.getelementptr inbounds|nuw
// CHECK: llvm.load {{.*}} {alignment = 16 : i64, nontemporal} : !llvm.ptr -> f32
// CHECK: llvm.store {{.*}} {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
// CHECK: llvm.func @_mlir_ciface_buffers(%arg0: !llvm.ptr, %arg1: i64)
// EACH-LABEL: llvm.func @buffers
// EACH: llvm.load
// EACH: llvm.store
func.func @buffers(%m: memref<?xf32> {llvm.noalias}, %i: index) attributes {llvm.emit_c_interface} {
  cf.br ^next(%m : memref<?xf32>)
^next(%n: memref<?xf32>):
  %x = memref.load %n[%i] {alignment = 16, nontemporal = true} : memref<?xf32>
  %v = vector.broadcast %x : f32 to vector<4xf32>
  vector.store %v, %n[%i] : memref<?xf32>, vector<4xf32>
  return
}

// CHECK-LABEL: llvm.func @scalable
// CHECK: llvm.intr.stepvector : vector<[4]xi64>
// CHECK: llvm.intr.masked.load
func.func @scalable(%m: memref<?xf32>, %i: index, %pad: f32) -> vector<[4]xf32> {
  %v = vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<[4]xf32>
  return %v : vector<[4]xf32>
}

// CHECK-LABEL: func.func @tensors
// CHECK: arith.addf {{.*}} : tensor<2xf32>
func.func @tensors(%t: tensor<2xf32>) {
  %0 = arith.addf %t, %t : tensor<2xf32>
  return
}

// CHECK-LABEL: llvm.func @spaces
// CHECK: llvm.addrspacecast {{.*}} : !llvm.ptr<1> to !llvm.ptr
func.func @spaces(%m: memref<2x4xf32, 1>, %u: memref<*xf32, 1>) -> (memref<vector<2x4xf32>>, memref<*xf32>) {
  %0 = memref.memory_space_cast %m : memref<2x4xf32, 1> to memref<2x4xf32>
  %1 = vector.type_cast %0 : memref<2x4xf32> to memref<vector<2x4xf32>>
  %2 = memref.memory_space_cast %u : memref<*xf32, 1> to memref<*xf32>
  return %1, %2 : memref<vector<2x4xf32>>, memref<*xf32>
}
