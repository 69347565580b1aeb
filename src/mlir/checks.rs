//! The kinds of finding in MLIR.

crate::checks! {
    /// The text does not follow MLIR's grammar, or the syntax of its op, type or attribute.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.addi %0 %0 : i32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.addi %0, %0 : i32
    /// ```
    SYNTAX = Error "syntax";

    /// A known dialect has no op of this name. It is a warning in the generic form of a dialect
    /// that may accept any op.
    ///
    /// ```mlir,bad
    /// %0 = arith.constnat 1 : i32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// ```
    UNKNOWN_OP = Error "unknown-op";

    /// Nothing is known of an op's dialect, so its ops are only navigated, not checked. It is a
    /// warning if the name is one letter from that of a dialect which has the op.
    ///
    /// ```mlir,bad
    /// %0 = arth.constant 1 : i32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// ```
    UNKNOWN_DIALECT = Hint "unknown-dialect";

    /// A dialect has no type or attribute of this name, an enum has no such case, or a type or
    /// attribute has no such parameter.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.cmpi lt, %0, %0 : i32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.cmpi slt, %0, %0 : i32
    /// ```
    UNKNOWN_NAME = Error "unknown-name";

    /// No value of this name is in scope. Only the first use of the name is reported.
    ///
    /// ```mlir,bad
    /// func.func @f(%lhs: i32) -> i32 {
    ///   return %lsh : i32
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// func.func @f(%lhs: i32) -> i32 {
    ///   return %lhs : i32
    /// }
    /// ```
    UNDEFINED_VALUE = Error "undefined-value";

    /// The region has no block of this name.
    ///
    /// ```mlir,bad
    /// func.func @f() {
    ///   cf.br ^exti
    /// ^exit:
    ///   return
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// func.func @f() {
    ///   cf.br ^exit
    /// ^exit:
    ///   return
    /// }
    /// ```
    UNDEFINED_BLOCK = Error "undefined-block";

    /// The nearest symbol table has no symbol of this name. It is reported only for ops that are
    /// known to check their references.
    ///
    /// ```mlir,bad
    /// func.func @main() {
    ///   call @mian() : () -> ()
    ///   return
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// func.func @main() {
    ///   call @main() : () -> ()
    ///   return
    /// }
    /// ```
    UNDEFINED_SYMBOL = Error "undefined-symbol";

    /// No alias of this name is defined above. Only the location of an op or an argument may use
    /// one that is defined below.
    ///
    /// ```mlir,bad
    /// func.func private @f(!word)
    /// !word = i32
    /// ```
    ///
    /// ```mlir,good
    /// !word = i32
    /// func.func private @f(!word)
    /// ```
    UNDEFINED_ALIAS = Error "undefined-alias";

    /// A value, block, symbol, alias, attribute or parameter has the name of an earlier one.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant 1 : i32
    /// %0 = arith.constant 2 : i32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.constant 2 : i32
    /// ```
    REDEFINITION = Error "redefinition";

    /// Two places must agree on a type and do not: a use and its definition, a call and its
    /// function, or two parts of one op.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.addi %0, %0 : i64
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.addi %0, %0 : i32
    /// ```
    TYPE_MISMATCH = Error "type-mismatch";

    /// An operand or a result has a type that the op's definition does not allow.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant 1.0 : f32
    /// %1 = arith.addi %0, %0 : f32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1.0 : f32
    /// %1 = arith.addf %0, %0 : f32
    /// ```
    TYPE_CONSTRAINT = Error "type-constraint";

    /// An attribute or a parameter has a value that its definition does not allow.
    ///
    /// ```mlir,bad
    /// %0 = memref.alloc() {alignment = 8.0} : memref<4xf32>
    /// ```
    ///
    /// ```mlir,good
    /// %0 = memref.alloc() {alignment = 8} : memref<4xf32>
    /// ```
    ATTRIBUTE_CONSTRAINT = Error "attribute-constraint";

    /// A required attribute or parameter is not given.
    ///
    /// ```mlir,bad
    /// %0 = "arith.constant"() : () -> i32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
    /// ```
    MISSING_ATTRIBUTE = Error "missing-attribute";

    /// An op has too many or too few operands, types, results, regions or successors.
    ///
    /// ```mlir,bad
    /// %0, %1 = arith.constant 1 : i32
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// ```
    WRONG_COUNT = Error "wrong-count";

    /// MLIR cannot build this type.
    ///
    /// ```mlir,bad
    /// func.func private @f(vector<0xf32>)
    /// ```
    ///
    /// ```mlir,good
    /// func.func private @f(vector<1xf32>)
    /// ```
    INVALID_TYPE = Error "invalid-type";

    /// A literal does not fit its type in kind, range or shape.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant dense<[1, 2]> : tensor<3xi8>
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant dense<[1, 2, 3]> : tensor<3xi8>
    /// ```
    INVALID_LITERAL = Error "invalid-literal";

    /// An affine expression names something that is not declared, or is not affine.
    ///
    /// ```mlir,bad
    /// #map = affine_map<(d0, d1) -> (d0 * d1)>
    /// ```
    ///
    /// ```mlir,good
    /// #map = affine_map<(d0)[s0] -> (d0 * s0)>
    /// ```
    INVALID_AFFINE = Error "invalid-affine";

    /// A value is used where its definition may not have run. Graph regions, such as the body of
    /// a module, have no such order.
    ///
    /// ```mlir,bad
    /// func.func @f() {
    ///   %1 = arith.negf %0 : f32
    ///   %0 = arith.constant 1.0 : f32
    ///   return
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// func.func @f() {
    ///   %0 = arith.constant 1.0 : f32
    ///   %1 = arith.negf %0 : f32
    ///   return
    /// }
    /// ```
    NOT_DOMINATED = Error "not-dominated";

    /// An op that is isolated from above, such as a function, uses a value from outside itself.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant 1 : i32
    /// func.func @f() -> i32 {
    ///   return %0 : i32
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// func.func @f() -> i32 {
    ///   %0 = arith.constant 1 : i32
    ///   return %0 : i32
    /// }
    /// ```
    NOT_ISOLATED = Error "not-isolated";

    /// A block lacks its terminator, has the wrong one, or goes on after it.
    ///
    /// ```mlir,bad
    /// func.func @f() {
    ///   %0 = arith.constant 1 : i32
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// func.func @f() {
    ///   %0 = arith.constant 1 : i32
    ///   return
    /// }
    /// ```
    TERMINATOR = Error "terminator";

    /// A branch passes values that its block does not take, or goes to the entry block.
    ///
    /// ```mlir,bad
    /// func.func @f(%a: i32) {
    ///   cf.br ^exit
    /// ^exit(%b: i32):
    ///   return
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// func.func @f(%a: i32) {
    ///   cf.br ^exit(%a : i32)
    /// ^exit(%b: i32):
    ///   return
    /// }
    /// ```
    INVALID_BRANCH = Error "invalid-branch";

    /// An op is not directly in an op that its definition allows.
    ///
    /// ```mlir,bad
    /// func.return
    /// ```
    ///
    /// ```mlir,good
    /// func.func @f() {
    ///   func.return
    /// }
    /// ```
    WRONG_PARENT = Error "wrong-parent";

    /// A region has too many or too few blocks, or arguments that it may not have.
    ///
    /// ```mlir,bad
    /// module {
    /// ^entry(%a: i32):
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// module {
    /// }
    /// ```
    INVALID_REGION = Error "invalid-region";

    /// A symbol has an unknown visibility, or is not directly in a symbol table.
    ///
    /// ```mlir,bad
    /// module @m attributes {sym_visibility = "hidden"} {
    /// }
    /// ```
    ///
    /// ```mlir,good
    /// module @m attributes {sym_visibility = "private"} {
    /// }
    /// ```
    INVALID_SYMBOL = Error "invalid-symbol";

    /// An op breaks a rule that its dialect checks in C++. Under any MLIR but the bundled release,
    /// it is a warning.
    ///
    /// ```mlir,bad
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.extsi %0 : i32 to i16
    /// ```
    ///
    /// ```mlir,good
    /// %0 = arith.constant 1 : i32
    /// %1 = arith.trunci %0 : i32 to i16
    /// ```
    INVALID_OP = Error "invalid-op";

    /// Regions, types or attributes are nested more than 2,000 deep, or an affine expression has
    /// more than 20,000 terms.
    LIMIT = Error "limit";
}
