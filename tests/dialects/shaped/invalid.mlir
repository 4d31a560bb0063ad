// RUN: brogue opt --split-input-file --verify-diagnostics %s

func.func @f(%i: index) {
  // expected-error @below {{'memref.alloc' op incorrect number of dynamic sizes, has 1, expected 0}}
  memref.alloc(%i) : memref<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'memref.alloc' op symbol operand count does not equal memref symbol count: expected 1, got 0}}
  memref.alloc() : memref<2xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{custom op 'memref.alloc' 'memref.alloc' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  memref.alloc() {alignment = 3} : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{missing dimension operand for result type 'memref<?xf32>'}}
  memref.realloc %m : memref<2xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{unsupported layout for result memref type 'memref<2xf32, strided<[2]>>'}}
  memref.realloc %m : memref<2xf32> to memref<2xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{'memref.load' op incorrect number of indices for load, expected 1 but got 0}}
  memref.load %m[] : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %x: f32) {
  // expected-error @below {{'memref.store' op store index operand count not equal to memref rank}}
  memref.store %x, %m[] : memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{custom op 'memref.prefetch' rw specifier has to be 'read' or 'write'}}
  memref.prefetch %m[], peek, locality<1>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{'memref.prefetch' op attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3}}
  memref.prefetch %m[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @below {{custom op 'memref.dma_start' expected two stride related operands}}
  memref.dma_start %m[], %m[], %i, %m[], %i : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @below {{'memref.dma_start' op incorrect number of operands}}
  memref.dma_start %m[], %m[], %i, %m[%i] : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>, %x: f32) {
  // expected-error @below {{'memref.atomic_rmw' op with kind 'xori' expects an integer type}}
  memref.atomic_rmw xori %x, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{body of 'memref.generic_atomic_rmw' should contain only operations with no side effects}}
  memref.generic_atomic_rmw %m[] : memref<f32> { ^bb0(%x: f32): memref.store %x, %m[] : memref<f32> memref.atomic_yield %x : f32 }
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{'memref.assume_alignment' op alignment must be power of 2}}
  memref.assume_alignment %m, 12 : memref<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'memref.get_global' op 'missing' does not reference a valid global memref}}
  memref.get_global @missing : memref<f32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{'memref.cast' op operand type 'memref<2xf32>' and result type 'memref<2xf32, strided<[3]>>' are cast incompatible}}
  memref.cast %m : memref<2xf32> to memref<2xf32, strided<[3]>>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{'memref.memory_space_cast' op operand type 'memref<2xf32>' and result type 'memref<?xf32, 1>' are cast incompatible}}
  memref.memory_space_cast %m : memref<2xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<2xf32>, %i: index) {
  // expected-error @below {{expected result type with size = dynamic instead of 2 in dim = 0}}
  memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<2xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @below {{expected mixed offsets rank to match mixed sizes rank (2 vs 1) so the rank of the result type is well-formed.}}
  memref.reinterpret_cast %m to offset: [0, 0], sizes: [2], strides: [1] : memref<2xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{expected result type to be 'memref<2xf32, strided<[1], offset: 1>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2xf32>'}}
  memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 4 >= 4}}
  memref.subview %m[0] [3] [2] : memref<4xf32> to memref<3xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{expected offsets to be non-negative, but got -1}}
  memref.subview %m[-1] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{custom op 'memref.subview' expected integer value}}
  // expected-error @below {{custom op 'memref.subview' expected SSA value or integer}}
  memref.subview %m[0] [two] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{expected ']' in dynamic index list}}
  // expected-error @below {{custom op 'memref.subview' expected SSA value or integer}}
  memref.subview %m[0] [2 : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x?xf32>) {
  // expected-error @below {{'memref.transpose' op result type 'memref<?x4xf32>' is not equivalent to the canonical transposed input type 'memref<?x4xf32, affine_map<(d0, d1)[s0] -> (d0 + d1 * s0)>>'}}
  memref.transpose %m (i, j) -> (j, i) : memref<4x?xf32> to memref<?x4xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @below {{different memory spaces specified for base memref type 'memref<8xi8>' and view memref type 'memref<2xf32, 1>'}}
  memref.view %m[%i][] : memref<8xi8> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4x2xf32, strided<[3, 1]>>) {
  // expected-error @below {{'memref.collapse_shape' op invalid source layout map or collapsing non-contiguous dims}}
  memref.collapse_shape %m [[0, 1]] : memref<4x2xf32, strided<[3, 1]>> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4x2xf32>) {
  // expected-error @below {{'memref.collapse_shape' op reassociation indices must be contiguous}}
  memref.collapse_shape %m [[1, 0]] : memref<4x2xf32> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @below {{'memref.expand_shape' op invalid output shape provided at pos 0}}
  memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<4x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @below {{'memref.collapse_shape' op has source rank 1 and result rank 2. This is not a collapse (1 < 2).}}
  memref.collapse_shape %m [[0], [1]] : memref<8xf32> into memref<4x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %s: memref<2xi32>) {
  // expected-error @below {{'memref.reshape' op length of shape operand differs from the result's memref rank}}
  memref.reshape %m(%s) : (memref<8xf32>, memref<2xi32>) -> memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @below {{'memref.extract_strided_metadata' op inferred type(s) 'memref<f32>', 'index', 'index', 'index' are incompatible with return type(s) of operation 'memref<f32>', 'index'}}
  // expected-error @below {{'memref.extract_strided_metadata' op failed to infer returned types}}
  memref.extract_strided_metadata %m : memref<8xf32> -> memref<f32>, index
  return
}

// -----

func.func @f(%m: memref<f32>, %i: index) {
  // expected-error @below {{'memref.dim' op operand #0 must be unranked.memref of any type values or non-0-ranked.memref of any type values, but got 'memref<f32>'}}
  memref.dim %m, %i : memref<f32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{'memref.distinct_objects' op operand types and result types must match}}
  "memref.distinct_objects"(%m) : (memref<f32>) -> memref<i32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'tensor.empty' op incorrect number of dynamic sizes, has 0, expected 1}}
  tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'tensor.from_elements' number of operands and types do not match: got 1 operands and 2 types}}
  tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'tensor.from_elements' 'result' must be statically shaped tensor of any type values, but got 'tensor<?xf32>'}}
  tensor.from_elements %x : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{custom op 'tensor.from_elements' invalid kind of type specified: expected builtin.tensor, but found 'f32'}}
  tensor.from_elements %x : f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{all body arguments must be index}}
  tensor.generate { ^bb0(%i: i32): tensor.yield %x : f32 } : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %x: f32) {
  // expected-error @below {{specified type 'tensor<?xf32>' does not match the inferred type 'tensor<4xf32>'}}
  tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<2xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %x: i32) {
  // expected-error @below {{'tensor.pad' op expected yield type to match shape element type}}
  tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : i32 } : tensor<2xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{'tensor.concat' op result type 'tensor<3xf32>'does not match inferred shape 'tensor<4xf32>' static sizes}}
  tensor.concat dim(0) %t, %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{'tensor.extract' op incorrect number of indices for extract_element}}
  tensor.extract %t[] : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{'tensor.cast' op operand type 'tensor<2xf32>' and result type 'tensor<3xf32>' are cast incompatible}}
  tensor.cast %t : tensor<2xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{'tensor.bitcast' op operand type 'tensor<2xf32>' and result type 'tensor<2xi8>' are cast incompatible}}
  tensor.bitcast %t : tensor<2xf32> to tensor<2xi8>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{offset 0 is out-of-bounds: 2 >= 2}}
  tensor.extract_slice %t[2] [1] [1] : tensor<2xf32> to tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{expected type to be 'tensor<1xf32>' or a rank-reduced version. (size mismatch) }}
  tensor.insert_slice %t into %t[0] [1] [1] : tensor<2xf32> into tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{'tensor.expand_shape' op expected dimension 0 of collapsed type to be static value of 4}}
  tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<2xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @below {{'tensor.collapse_shape' op expected reassociation map #0 to have size equal to the expanded rank (2), but it is  3.}}
  tensor.collapse_shape %t [[0, 2]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>) {
  // expected-error @below {{'tensor.collapse_shape' op reassociation indices must not be empty}}
  tensor.collapse_shape %t [[0, 1], []] : tensor<2x2xf32> into tensor<4x1xf32>
  return
}

// -----

func.func @f(%t: tensor<2x2xf32>, %at: tensor<2xindex>) {
  // expected-error @below {{'tensor.gather' op gather_dims values must be strictly increasing}}
  tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<2x2xf32>, tensor<2xindex>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>, %at: tensor<2x1xindex>) {
  // expected-error @below {{'tensor.scatter' op requires 'unique' attribute to be set}}
  tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<2xf32>, tensor<2xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  return
}
