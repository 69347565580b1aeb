// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(cse,canonicalize{max-iterations=3}))'

!vector = memref<?xf32>

func.func @dot(%a: !vector, %b: !vector) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %length = memref.dim %a, %c0 : !vector
  %dot = scf.for %i = %c0 to %length step %c1 iter_args(%sum = %zero) -> (f32) {
    %x = memref.load %a[%i] : !vector
    %y = memref.load %b[%i] : !vector
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    scf.yield %next : f32
  }
  return %dot : f32
}
