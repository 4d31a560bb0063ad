// RUN: brogue run -O3 --threads=2 --progress=false %s | filecheck %s

// The sum of i * j over 300 rows and 200 columns is 44850 * 19900.
// CHECK: 892515000
func.func @main() -> tensor<i32> {
  %products = tensor.generate {
  ^bb0(%i: index, %j: index):
    %product = arith.muli %i, %j : index
    %number = arith.index_cast %product : index to i32
    tensor.yield %number : i32
  } : tensor<300x200xi32>
  %zeros = arith.constant dense<0> : tensor<200xi32>
  %zero = arith.constant dense<0> : tensor<i32>
  %columns = linalg.reduce { arith.addi } ins(%products : tensor<300x200xi32>) outs(%zeros : tensor<200xi32>) dimensions = [0]
  %total = linalg.reduce { arith.addi } ins(%columns : tensor<200xi32>) outs(%zero : tensor<i32>) dimensions = [0]
  return %total : tensor<i32>
}
