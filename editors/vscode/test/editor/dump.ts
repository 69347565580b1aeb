/** `canonicalize` removes a constant, and `cse` then finds nothing. */
export const DUMP = `// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  %unused = arith.constant 1 : i32
  return
}

// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func @f() {
  return
}

// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  return
}

`;
