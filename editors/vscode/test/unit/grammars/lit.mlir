// RUN: not mlir-opt %s --pass-pipeline='any(cse{dir=%t})' 2>&1 \
// RUN:   | FileCheck %{input} -check-prefix=FAST
// REQUIRES: asserts
// CHECK-LABEL: func @f(%[[A:[a-z]+]]: i32, {{.*}})
// FAST-NEXT: return %[[A]], [[#N+1]], [[1, 2]]
// CHECK-SAME{LITERAL}: [[A]]
// TODO: CHECK: is prose here
// -----
foo.bar // expected-error @+1 {{needs 'x'}}
// expected-note-re@below {{{{.*}} here}}
// -----// IR Dump After CSE (cse) //----- //
