// Four mistakes, which `mlir-opt` would report one run at a time.
// RUN: mlir-opt %s --canonicalize='max-iteration=3'

func.func @sum(%lhs: i32, %rhs: i32) -> i32 {
  %sum = arith.addi %lsh, %rhs : i32
  return %sum : i32
}

func.func @square(%x: f32) -> f32 {
  %square = arith.mullf %x, %x : f32
  return %square : f32
}

func.func @narrow(%x: i64) -> i32 {
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}
