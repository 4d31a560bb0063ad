// One invocation computes one element of c = a * b.
func.func @element(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>,
                   %row: index {kernel.global_id = 1}, %column: index {kernel.global_id = 0})
    attributes {kernel.workgroup_size = array<i32: 8, 8>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %c, %c0 : memref<?x?xf32>
  %columns = memref.dim %c, %c1 : memref<?x?xf32>
  %has_row = arith.cmpi ult, %row, %rows : index
  %has_column = arith.cmpi ult, %column, %columns : index
  %inside = arith.andi %has_row, %has_column : i1
  scf.if %inside {
    %depth = memref.dim %a, %c1 : memref<?x?xf32>
    %zero = arith.constant 0.0 : f32
    %total = scf.for %k = %c0 to %depth step %c1 iter_args(%sum = %zero) -> f32 {
      %x = memref.load %a[%row, %k] : memref<?x?xf32>
      %y = memref.load %b[%k, %column] : memref<?x?xf32>
      %product = arith.mulf %x, %y : f32
      %next = arith.addf %sum, %product : f32
      scf.yield %next : f32
    }
    memref.store %total, %c[%row, %column] : memref<?x?xf32>
  }
  return
}

// On the CPU the ids are ordinary arguments, and a loop takes the place of the launch.
func.func @matmul(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %c, %c0 : memref<?x?xf32>
  %columns = memref.dim %c, %c1 : memref<?x?xf32>
  scf.parallel (%row, %column) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) {
    func.call @element(%a, %b, %c, %row, %column)
        : (memref<?x?xf32>, memref<?x?xf32>, memref<?x?xf32>, index, index) -> ()
  }
  return
}
