// RUN: brogue opt %s --split-input-file --verify-diagnostics

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{'affine.for' op operand cannot be used as a symbol}}
  affine.for %j = 0 to 4 { affine.for %k = 0 to %j {} }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{operand cannot be used as a dimension id}}
  affine.for %j = 0 to 4 { %0 = arith.muli %j, %j : index  %1 = affine.load %m[%0] : memref<4xf32> }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{operand cannot be used as a symbol}}
  affine.for %j = 0 to 4 { %0 = arith.divsi %i, %i : index  affine.for %k = 0 to %0 {} }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{dimensional operand cannot be used as a symbol}}
  affine.for %j = 0 to 4 { %0 = affine.apply affine_map<()[s] -> (s)>()[%j] }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(d) -> (d)>()
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{affine map expect at least one result}}
  %0 = affine.min affine_map<(d) -> ()>(%i)
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{expected step to be a positive integer, got 0}}
  affine.for %j = 0 to 4 step 0 {}
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{requires 'min' prefix}}
  affine.for %j = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{symbol operand count and integer set symbol count must match}}
  affine.if affine_set<(d) : (d >= 0)>(%i)[%i] {}
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{parent of yield must have same number of results}}
  affine.for %j = 0 to 4 { affine.yield %i : index }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{must all match}}
  affine.parallel (%a, %b) = (0) to (4) {}
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%a) = (0) to (4) reduce ("addf") -> index { affine.yield %i : index }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{affine map num results must equal memref rank}}
  %0 = affine.load %m[%i, %i] : memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{requires memref and vector types of the same elemental type}}
  %0 = affine.vector_load %m[0] : memref<4xf32>, vector<2xi32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{expected two stride related operands}}
  affine.dma_start %m[0], %m[0], %m[0], %i, %i : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{no basis element may be statically non-positive}}
  %0:2 = affine.delinearize_index %i into (4, -2) : index, index
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{should be passed a basis element for each index}}
  %0 = affine.linearize_index [%i, %i, %i] by (4) : index
  return
}
