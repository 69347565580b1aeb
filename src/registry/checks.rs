//! The findings in definitions of ops, types, attributes, passes and rewrite patterns.

use crate::base::Check;

crate::checks! {
    /// An `assemblyFormat` that does not parse.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    ///   let assemblyFormat = "$lhs `, $rhs attr-dict";
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    ///   let assemblyFormat = "$lhs `,` $rhs attr-dict";
    /// }
    /// ```
    FORMAT_SYNTAX = Error "ods-format-syntax";

    /// A variable of a format that is not declared, is parsed twice, or is passed to `ref` too early.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    ///   let assemblyFormat = "$lhs `,` $rsh attr-dict";
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    ///   let assemblyFormat = "$lhs `,` $rhs attr-dict";
    /// }
    /// ```
    FORMAT_VARIABLE = Error "ods-format-variable";

    /// A format without `attr-dict`, or without one of the operands, regions, successors or parameters.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    ///   let assemblyFormat = "$lhs attr-dict";
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    ///   let assemblyFormat = "$lhs `,` $rhs attr-dict";
    /// }
    /// ```
    FORMAT_INCOMPLETE = Error "ods-format-incomplete";

    /// An operand or result whose type is not in the format and follows from no constraint or trait.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins AnyType:$lhs);
    ///   let assemblyFormat = "$lhs attr-dict";
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins AnyType:$lhs);
    ///   let assemblyFormat = "$lhs attr-dict `:` type($lhs)";
    /// }
    /// ```
    FORMAT_TYPE = Error "ods-format-type";

    /// A literal, directive or variable that may not stand where it does, or a malformed optional group.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    ///   let assemblyFormat = "$lhs (`,` $rhs^)? attr-dict";
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, Optional<I32>:$rhs);
    ///   let assemblyFormat = "$lhs (`,` $rhs^)? attr-dict";
    /// }
    /// ```
    FORMAT_ELEMENT = Error "ods-format-element";

    /// Two neighbours in a format, of which the first would be parsed as including the second.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins AnyAttr:$bias, I32:$lhs);
    ///   let assemblyFormat = "$bias `:` $lhs attr-dict";
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins AnyAttr:$bias, I32:$lhs);
    ///   let assemblyFormat = "$bias `to` $lhs attr-dict";
    /// }
    /// ```
    FORMAT_AMBIGUOUS = Error "ods-format-ambiguous";

    /// An argument, result, region, successor or parameter of the wrong kind, without a name that it
    /// needs, or with the name of another. A wrong kind that `mlir-tblgen` overlooks is a warning.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$lhs);
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins I32:$lhs, I32:$rhs);
    /// }
    /// ```
    MEMBER = Error "ods-member";

    /// Traits that do not fit an op's operands and results, or each other. A misspelt name in a trait
    /// such as `AllTypesMatch` is a warning, since only the C++ compiler notices it.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let arguments = (ins Variadic<I32>:$lhs, Variadic<I32>:$rhs);
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add", [AttrSizedOperandSegments]> {
    ///   let arguments = (ins Variadic<I32>:$lhs, Variadic<I32>:$rhs);
    /// }
    /// ```
    TRAITS = Error "ods-traits";

    /// Something else that `mlir-tblgen` cannot generate C++ for: a malformed or repeated builder, a
    /// reserved name, or fields that contradict each other.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let skipDefaultBuilders = 1;
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add"> {
    ///   let skipDefaultBuilders = 1;
    ///   let builders = [OpBuilder<(ins "int":$value)>];
    /// }
    /// ```
    DEFINITION = Error "ods-definition";

    /// Two ops, types, attributes, passes or options of a pass with one name, or two ops with one C++
    /// class. `mlir-tblgen` lets this through, and the compiler or the tool that it builds fails.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add">;
    /// def SubOp : Op<Toy, "add">;
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/OpBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def AddOp : Op<Toy, "add">;
    /// def SubOp : Op<Toy, "sub">;
    /// ```
    DUPLICATE = Warning "ods-duplicate";

    /// An op in a rewrite pattern with the wrong number or kind of arguments.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/PatternBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def NegOp : Op<Toy, "neg"> { let arguments = (ins I32:$x); let results = (outs I32:$y); }
    /// def : Pat<(NegOp (NegOp $x, $y)), (replaceWithValue $x)>;
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/PatternBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def NegOp : Op<Toy, "neg"> { let arguments = (ins I32:$x); let results = (outs I32:$y); }
    /// def : Pat<(NegOp (NegOp $x)), (replaceWithValue $x)>;
    /// ```
    PATTERN_ARGUMENTS = Error "ods-pattern-arguments";

    /// A `$name` in a rewrite pattern that nothing binds, or that is bound twice.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/PatternBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def NegOp : Op<Toy, "neg"> { let arguments = (ins I32:$x); let results = (outs I32:$y); }
    /// def : Pat<(NegOp (NegOp $x)), (replaceWithValue $y)>;
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/PatternBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def NegOp : Op<Toy, "neg"> { let arguments = (ins I32:$x); let results = (outs I32:$y); }
    /// def : Pat<(NegOp (NegOp $x)), (replaceWithValue $x)>;
    /// ```
    PATTERN_NAME = Error "ods-pattern-name";

    /// A rewrite pattern with a misplaced directive or a malformed constraint, or whose results do not
    /// replace those of the matched op.
    ///
    /// ```tablegen,bad
    /// include "mlir/IR/PatternBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def NegOp : Op<Toy, "neg"> { let arguments = (ins I32:$x); let results = (outs I32:$y); }
    /// def : Pattern<(NegOp (NegOp $x)), []>;
    /// ```
    ///
    /// ```tablegen,good
    /// include "mlir/IR/PatternBase.td"
    /// def Toy : Dialect { let name = "toy"; }
    /// def NegOp : Op<Toy, "neg"> { let arguments = (ins I32:$x); let results = (outs I32:$y); }
    /// def : Pattern<(NegOp (NegOp $x)), [(replaceWithValue $x)]>;
    /// ```
    PATTERN = Error "ods-pattern";
}

/// Whether another release of MLIR may accept what the check finds.
pub fn depends_on_version(check: &Check) -> bool {
    [&FORMAT_TYPE, &FORMAT_ELEMENT, &FORMAT_AMBIGUOUS, &TRAITS, &DEFINITION, &PATTERN]
        .contains(&check)
}
