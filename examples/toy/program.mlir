// Prints the largest square in a matrix plus its transpose.

toy.func @symmetrize : (tensor<2x2xf64>) -> tensor<2x2xf64> {
^entry(%matrix: tensor<2x2xf64>):
  %flipped = toy.transpose %matrix : tensor<2x2xf64>
  %sum = toy.add %matrix, %flipped : tensor<2x2xf64>
  toy.return %sum : tensor<2x2xf64>
}

toy.func @main : () -> () {
  %matrix = toy.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>
  %symmetric = toy.call @symmetrize(%matrix) : (tensor<2x2xf64>) -> tensor<2x2xf64>
  %squares = toy.map %symmetric : tensor<2x2xf64> {
  ^each(%x: f64):
    %square = arith.mulf %x, %x : f64
    toy.yield %square
  }
  %largest = toy.reduce max %squares : tensor<2x2xf64>
  %out = toy.open !toy.stream<"stdout", digits = 3>
  toy.print %largest to %out : f64, !toy.stream<"stdout", digits = 3>
  toy.return
}
