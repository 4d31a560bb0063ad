// Each workgroup sums 64 elements of the input, as a tree in workgroup memory.
memref.global "private" @partial : memref<64xf32, 3> = uninitialized
func.func private @barrier() attributes {kernel.barrier}

func.func @sum(%input: memref<?xf32>, %sums: memref<?xf32>, %i: index {kernel.global_id = 0},
               %lane: index {kernel.local_id = 0}, %group: index {kernel.workgroup_id = 0})
    attributes {kernel.workgroup_size = array<i32: 64>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c32 = arith.constant 32 : index
  %partial = memref.get_global @partial : memref<64xf32, 3>

  %size = memref.dim %input, %c0 : memref<?xf32>
  %inside = arith.cmpi ult, %i, %size : index
  %mine = scf.if %inside -> f32 {
    %element = memref.load %input[%i] : memref<?xf32>
    scf.yield %element : f32
  } else {
    %zero = arith.constant 0.0 : f32
    scf.yield %zero : f32
  }
  memref.store %mine, %partial[%lane] : memref<64xf32, 3>
  func.call @barrier() : () -> ()

  scf.for %level = %c0 to %c6 step %c1 {
    %half = arith.shrui %c32, %level : index
    %adds = arith.cmpi ult, %lane, %half : index
    scf.if %adds {
      %other = arith.addi %lane, %half : index
      %x = memref.load %partial[%lane] : memref<64xf32, 3>
      %y = memref.load %partial[%other] : memref<64xf32, 3>
      %sum = arith.addf %x, %y : f32
      memref.store %sum, %partial[%lane] : memref<64xf32, 3>
    }
    func.call @barrier() : () -> ()
  }

  %is_first = arith.cmpi eq, %lane, %c0 : index
  scf.if %is_first {
    %total = memref.load %partial[%c0] : memref<64xf32, 3>
    memref.store %total, %sums[%group] : memref<?xf32>
  }
  return
}
