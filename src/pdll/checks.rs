//! The findings in PDLL.

crate::checks! {
    /// Text that is not PDLL.
    ///
    /// ```pdll,bad
    /// Pattern => erase op<toy.nop;
    /// ```
    ///
    /// ```pdll,good
    /// Pattern => erase op<toy.nop>;
    /// ```
    SYNTAX = Error "pdll-syntax";

    /// An included file that is missing, has an error, includes itself, or is neither `.pdll` nor
    /// `.td`.
    ///
    /// ```pdll,bad
    /// #include "Helpers.h"
    /// Constraint HasOneUse(value: Value);
    /// ```
    ///
    /// ```pdll,good
    /// Constraint HasOneUse(value: Value);
    /// ```
    INCLUDE = Error "pdll-include";

    /// A variable, constraint or rewrite that is not defined before its use, or a result or an
    /// element that the op or tuple does not have.
    ///
    /// ```pdll,bad
    /// Pattern => replace op<toy.copy>(input: Value) with inptu;
    /// ```
    ///
    /// ```pdll,good
    /// Pattern => replace op<toy.copy>(input: Value) with input;
    /// ```
    UNDEFINED_NAME = Error "pdll-undefined-name";

    /// A name that is already in use. PDLL has no shadowing, and the constraints of an included
    /// `.td` file count too.
    ///
    /// ```pdll,bad
    /// Pattern => erase op<toy.add>(x: Value, x: Value);
    /// ```
    ///
    /// ```pdll,good
    /// Pattern => erase op<toy.add>(x: Value, x);
    /// ```
    REDEFINITION = Error "pdll-redefinition";

    /// An expression or a constraint whose type does not fit its place.
    ///
    /// ```pdll,bad
    /// Pattern => erase op<toy.neg>(input: Attr);
    /// ```
    ///
    /// ```pdll,good
    /// Pattern => erase op<toy.neg>(input: Value);
    /// ```
    TYPE_MISMATCH = Error "pdll-type-mismatch";

    /// Too many or too few arguments in a call, or operands or result types for an op whose
    /// definition is included.
    ///
    /// ```pdll,bad
    /// Constraint Same(a: Value, b: Value);
    /// Constraint IsSquare(a: Value) => Same(a);
    /// ```
    ///
    /// ```pdll,good
    /// Constraint Same(a: Value, b: Value);
    /// Constraint IsSquare(a: Value) => Same(a, a);
    /// ```
    WRONG_COUNT = Error "pdll-wrong-count";

    /// Something that is not allowed where it stands, or that is required and missing: a rewrite
    /// while matching, a constraint while rewriting, a pattern that does not end in a rewrite, a
    /// missing `return`.
    ///
    /// ```pdll,bad
    /// Pattern { let root = op<toy.nop>; }
    /// ```
    ///
    /// ```pdll,good
    /// Pattern { let root = op<toy.nop>; erase root; }
    /// ```
    STRUCTURE = Error "pdll-structure";

    /// Metadata of a pattern that is unknown, repeated or out of range.
    ///
    /// ```pdll,bad
    /// Pattern with benefit(70000) => erase op<toy.nop>;
    /// ```
    ///
    /// ```pdll,good
    /// Pattern with benefit(7) => erase op<toy.nop>;
    /// ```
    METADATA = Error "pdll-metadata";

    /// An op that its included dialect does not have, such as `op<arith.adi>`. `mlir-pdll` accepts
    /// it, and the pattern never matches.
    UNKNOWN_OP = Warning "pdll-unknown-op";

    /// An attribute that the included definition of an op does not have. A name with a dot is taken
    /// for a discardable attribute, and is not reported.
    UNKNOWN_ATTRIBUTE = Warning "pdll-unknown-attribute";

    /// An op that is created without result types, and is not known to infer them.
    ///
    /// ```pdll,bad
    /// Rewrite Zero() => op<toy.zero>;
    /// ```
    ///
    /// ```pdll,good
    /// Rewrite Zero() => op<toy.zero> -> (type<"i32">);
    /// ```
    UNINFERRED_RESULTS = Warning "pdll-uninferred-results";

    /// Text in `attr<"...">` or `type<"...">` that MLIR cannot parse.
    ///
    /// ```pdll,bad
    /// Pattern => erase op<toy.nop> -> (type<"tensor<4xf23>">);
    /// ```
    ///
    /// ```pdll,good
    /// Pattern => erase op<toy.nop> -> (type<"tensor<4xf32>">);
    /// ```
    INVALID_LITERAL = Warning "pdll-invalid-literal";

    /// A declaration or a chain of includes that is nested more than 500 deep. It is not checked.
    LIMIT = Warning "pdll-limit";
}
