// brogue explore squares.mlir --inline --cse --loop-invariant-code-motion --convert-scf-to-cf --convert-to-llvm
func.func private @scale(%x: i32, %by: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %scaled = arith.muli %x, %by : i32
  %shifted = arith.addi %scaled, %zero : i32
  return %shifted : i32
}

func.func @squares(%data: memref<8xi32>, %k: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %total = scf.for %i = %c0 to %c8 step %c1 iter_args(%sum = %k) -> i32 {
    %item = memref.load %data[%i] : memref<8xi32>
    %twice = arith.addi %k, %k : i32
    %left = func.call @scale(%item, %twice) : (i32, i32) -> i32
    %right = arith.muli %item, %twice : i32
    %square = arith.muli %left, %right : i32
    %next = arith.addi %sum, %square : i32
    scf.yield %next : i32
  }
  return %total : i32
}
