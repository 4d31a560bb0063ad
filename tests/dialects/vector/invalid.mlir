// RUN: brogue opt %s --split-input-file --verify-diagnostics

func.func @extract_out_of_bounds(%v: vector<2x4xf32>) {
  // expected-error @below {{'vector.extract' op expected position attribute #1 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  %0 = vector.extract %v[2] : vector<4xf32> from vector<2x4xf32>
  return
}

// -----

func.func @extract_wrong_type(%v: vector<2x4xf32>) {
  // expected-error @below {{'vector.extract' op inferred type(s) 'vector<4xf32>' are incompatible with return type(s) of operation 'vector<3xf32>'}}
  // expected-error @below {{'vector.extract' op failed to infer returned types}}
  %0 = vector.extract %v[1] : vector<3xf32> from vector<2x4xf32>
  return
}

// -----

func.func @insert_too_shallow(%v: vector<2x4xf32>, %s: f32) {
  // expected-error @below {{'vector.insert' op expected position attribute rank to match the dest vector rank}}
  %0 = vector.insert %s, %v[1] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @too_few_elements(%s: f32) {
  // expected-error @below {{custom op 'vector.from_elements' number of operands and types do not match: got 1 operands and 2 types}}
  %0 = vector.from_elements %s : vector<2xf32>
  return
}

// -----

func.func @unaligned_run(%w: vector<[4]xf32>) {
  // expected-error @below {{'vector.scalable.extract' op failed to verify that position is a multiple of the result length.}}
  %0 = vector.scalable.extract %w[1] : vector<2xf32> from vector<[4]xf32>
  return
}

// -----

func.func @slice_overhangs(%r: vector<4xf32>) {
  // expected-error @below {{'vector.extract_strided_slice' op expected sum(offsets, sizes) dimension 0 to be confined to [1, 5)}}
  %0 = vector.extract_strided_slice %r {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @scalable_slice(%c: vector<2xf32>, %w: vector<[4]xf32>) {
  // expected-error @below {{'vector.insert_strided_slice' op mismatching scalable flags (at source vector idx=0)}}
  %0 = vector.insert_strided_slice %c, %w {offsets = [0], strides = [1]} : vector<2xf32> into vector<[4]xf32>
  return
}

// -----

func.func @broadcast_scalable(%r: vector<4xf32>) {
  // expected-error @below {{'vector.broadcast' op dimension mismatch (4 vs. [4])}}
  %0 = vector.broadcast %r : vector<4xf32> to vector<[4]xf32>
  return
}

// -----

func.func @shape_cast_count(%v: vector<2x4xf32>) {
  // expected-error @below {{'vector.shape_cast' op has different number of elements at source (8) and result (9)}}
  %0 = vector.shape_cast %v : vector<2x4xf32> to vector<9xf32>
  return
}

// -----

func.func @bitcast_width(%r: vector<4xf32>) {
  // expected-error @below {{'vector.bitcast' op source/result bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %r : vector<4xf32> to vector<4xf16>
  return
}

// -----

func.func @transpose_repeats(%v: vector<2x4xf32>) {
  // expected-error @below {{'vector.transpose' op duplicate position index: 0}}
  %0 = vector.transpose %v, [0, 0] : vector<2x4xf32> to vector<2x2xf32>
  return
}

// -----

func.func @shuffle_range(%r: vector<4xf32>, %c: vector<2xf32>) {
  // expected-error @below {{'vector.shuffle' op mask index #2 out of range}}
  %0 = vector.shuffle %r, %c [5, 6] : vector<4xf32>, vector<2xf32>
  return
}

// -----

func.func @deinterleave_odd(%j: vector<3xf32>) {
  // expected-error @below {{'vector.deinterleave' op failed to verify that the trailing dimension of the source vector has an even number of elements}}
  %0:2 = vector.deinterleave %j : vector<3xf32> -> vector<1xf32>
  return
}

// -----

func.func @reduction_kind(%r: vector<4xf32>) {
  // expected-error @below {{'vector.reduction' op unsupported reduction type ''f32'' for kind 'xor'}}
  %0 = vector.reduction <xor>, %r : vector<4xf32> into f32
  return
}

// -----

func.func @multi_reduction_shape(%v: vector<2x4xf32>, %r: vector<4xf32>) {
  // expected-error @below {{'vector.multi_reduction' op destination type 'vector<4xf32>' is incompatible with source type 'vector<2x4xf32>'}}
  %0 = vector.multi_reduction <add>, %v, %r [1] : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @scan_shape(%v: vector<2x4xf32>, %c: vector<2xf32>) {
  // expected-error @below {{'vector.scan' op incompatible input/initial value shapes}}
  %0:2 = vector.scan <add>, %v, %c {inclusive = true, reduction_dim = 0} : vector<2x4xf32>, vector<2xf32>
  return
}

// -----

func.func @contract_sizes(%r: vector<4xf32>, %c: vector<2xf32>, %s: f32) {
  // expected-error @below {{'vector.contract' op invalid contracting dimension map}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %r, %c, %s : vector<4xf32>, vector<2xf32> into f32
  return
}

// -----

func.func @contract_kind(%r: vector<4xf32>, %s: f32) {
  // expected-error @below {{'vector.contract' op expected 'kind' attribute of type CombiningKind (e.g. 'vector.kind<add>')}}
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"], kind = "add"} %r, %r, %s : vector<4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @outerproduct_scalable(%r: vector<4xf32>, %w: vector<[4]xf32>) {
  // expected-error @below {{'vector.outerproduct' op expected either both or only #2 operand dim to be scalable}}
  %0 = vector.outerproduct %w, %r : vector<[4]xf32>, vector<4xf32>
  return
}

// -----

func.func @load_stride(%i: index, %g: memref<8xf32, strided<[2]>>) {
  // expected-error @below {{'vector.load' op most minor memref dim must have unit stride}}
  %0 = vector.load %g[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @store_alignment(%r: vector<4xf32>, %i: index, %q: memref<8xf32>) {
  // expected-error @below {{custom op 'vector.store' 'vector.store' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  vector.store %r, %q[%i] {alignment = 3} : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @masked_store_shape(%c: vector<2xf32>, %i: index, %m: vector<4xi1>, %q: memref<8xf32>) {
  // expected-error @below {{'vector.maskedstore' op expected valueToStore shape to match mask shape}}
  vector.maskedstore %q[%i], %m, %c : memref<8xf32>, vector<4xi1>, vector<2xf32>
  return
}

// -----

func.func @gather_indices(%r: vector<4xf32>, %i: index, %m: vector<4xi1>, %b: memref<8x8xf32>, %n: vector<4xindex>) {
  // expected-error @below {{'vector.gather' op requires 2 indices}}
  %0 = vector.gather %b[%i][%n], %m, %r : memref<8x8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @type_cast_shape(%b: memref<8x8xf32>) {
  // expected-error @below {{'vector.type_cast' op expects concatenated result and operand shapes to be equal: 'memref<vector<64xf32>>'}}
  %0 = vector.type_cast %b : memref<8x8xf32> to memref<vector<64xf32>>
  return
}

// -----

func.func @read_needs_map(%s: f32, %i: index, %t: tensor<8xf32>) {
  // expected-error @below {{custom op 'vector.transfer_read' expected a custom permutation_map when rank(source) != rank(destination)}}
  %0 = vector.transfer_read %t[%i], %s : tensor<8xf32>, vector<2x4xf32>
  return
}

// -----

func.func @read_repeats(%s: f32, %i: index, %b: memref<8x8xf32>) {
  // expected-error @below {{'vector.transfer_read' op requires a permutation_map that is a permutation (found one dim used more than once)}}
  %0 = vector.transfer_read %b[%i, %i], %s {permutation_map = affine_map<(i, j) -> (i, i)>} : memref<8x8xf32>, vector<2x4xf32>
  return
}

// -----

func.func @write_broadcasts(%r: vector<4xf32>, %i: index, %q: memref<8xf32>) {
  // expected-error @below {{'vector.transfer_write' op should not have broadcast dimensions}}
  vector.transfer_write %r, %q[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<8xf32>
  return
}

// -----

func.func @partial_scalable_mask() {
  // expected-error @below {{'vector.constant_mask' op only supports 'none set' or 'all set' scalable dimensions}}
  %0 = vector.constant_mask [2] : vector<[4]xi1>
  return
}

// -----

func.func @mask_type(%c: vector<2xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'vector.mask' op expects a 'vector<2xi1>' mask for the maskable operation}}
  %0 = vector.mask %m { vector.reduction <add>, %c : vector<2xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @not_maskable(%r: vector<4xf32>, %m: vector<4xi1>) {
  // expected-error @below {{'vector.mask' op expects a MaskableOpInterface within the mask region}}
  %0 = vector.mask %m { vector.fma %r, %r, %r : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @passthru(%r: vector<4xf32>, %s: f32, %m: vector<4xi1>) {
  // expected-error @below {{'vector.mask' op doesn't expect a passthru argument for this maskable operation}}
  %0 = vector.mask %m, %s { vector.reduction <add>, %r : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return
}

// -----

func.func @print_both(%s: f32) {
  // expected-error @below {{'vector.print' op failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print %s : f32 str "x"
  return
}

// -----

#same = affine_map<(d0) -> (d0)>
#none = affine_map<(d0) -> ()>
func.func @sum_into_a_tensor(%v: vector<4xf32>, %t: tensor<f32>) {
  // expected-error@+1 {{unsupported contraction type}}
  %0 = vector.contract {indexing_maps = [#same, #same, #none], iterator_types = ["reduction"]} %v, %v, %t : vector<4xf32>, vector<4xf32> into tensor<f32>
  return
}
