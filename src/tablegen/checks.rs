//! The findings in TableGen files.

crate::checks! {
    /// Text that is not TableGen, or a preprocessor directive without its partner.
    ///
    /// ```tablegen,bad
    /// def Zero { int value = 0 }
    /// ```
    ///
    /// ```tablegen,good
    /// def Zero { int value = 0; }
    /// ```
    SYNTAX = Error "td-syntax";

    /// An `include` of a file that is in no include folder.
    ///
    /// ```tablegen,bad
    /// include "Missing.td"
    /// def Zero;
    /// ```
    ///
    /// ```tablegen,good
    /// def Zero;
    /// ```
    MISSING_INCLUDE = Error "td-missing-include";

    /// A file that includes itself without end. Here it is named `main.td`.
    ///
    /// ```tablegen,bad
    /// include "main.td"
    /// ```
    ///
    /// ```tablegen,good
    /// #ifndef MAIN_TD
    /// #define MAIN_TD
    /// include "main.td"
    /// #endif
    /// ```
    INCLUDE_CYCLE = Error "td-include-cycle";

    /// A class, multiclass or type that is not defined before its use.
    ///
    /// ```tablegen,bad
    /// class Register;
    /// def R0 : Regster;
    /// ```
    ///
    /// ```tablegen,good
    /// class Register;
    /// def R0 : Register;
    /// ```
    UNKNOWN_CLASS = Error "td-unknown-class";

    /// A name in a value that is no def, field, template parameter or variable.
    ///
    /// ```tablegen,bad
    /// defvar width = 32;
    /// def Word { int size = widht; }
    /// ```
    ///
    /// ```tablegen,good
    /// defvar width = 32;
    /// def Word { int size = width; }
    /// ```
    UNKNOWN_NAME = Error "td-unknown-name";

    /// A `let` or a `.` with a field that the record does not have.
    ///
    /// ```tablegen,bad
    /// class Register { int size = 0; }
    /// def R0 : Register { let sise = 32; }
    /// ```
    ///
    /// ```tablegen,good
    /// class Register { int size = 0; }
    /// def R0 : Register { let size = 32; }
    /// ```
    UNKNOWN_FIELD = Error "td-unknown-field";

    /// A name that is defined twice, or a class that is inherited twice.
    ///
    /// ```tablegen,bad
    /// def R0;
    /// def R0;
    /// ```
    ///
    /// ```tablegen,good
    /// def R0;
    /// def R1;
    /// ```
    DUPLICATE = Error "td-duplicate";

    /// A value whose type does not fit where it is used.
    ///
    /// ```tablegen,bad
    /// def Word { int size = "32"; }
    /// ```
    ///
    /// ```tablegen,good
    /// def Word { int size = 32; }
    /// ```
    TYPE_MISMATCH = Error "td-type-mismatch";

    /// Template arguments that are missing, unknown, repeated or too many.
    ///
    /// ```tablegen,bad
    /// class Register<int size> { int bytes = !div(size, 8); }
    /// def R0 : Register;
    /// ```
    ///
    /// ```tablegen,good
    /// class Register<int size> { int bytes = !div(size, 8); }
    /// def R0 : Register<32>;
    /// ```
    TEMPLATE_ARGUMENTS = Error "td-template-arguments";

    /// A statement inside another that cannot hold it.
    ///
    /// ```tablegen,bad
    /// foreach i = 0...1 in {
    ///   class Register;
    ///   def R#i : Register;
    /// }
    /// ```
    ///
    /// ```tablegen,good
    /// class Register;
    /// foreach i = 0...1 in {
    ///   def R#i : Register;
    /// }
    /// ```
    MISPLACED = Error "td-misplaced";

    /// An `assert` whose condition is false.
    ///
    /// ```tablegen,bad
    /// class Register<int size> { assert !gt(size, 0), "no size"; }
    /// def R0 : Register<0>;
    /// ```
    ///
    /// ```tablegen,good
    /// class Register<int size> { assert !gt(size, 0), "no size"; }
    /// def R0 : Register<32>;
    /// ```
    ASSERT_FAILED = Error "td-assert-failed";

    /// An operation without a result, such as a division by zero or a `!cond` with no true condition.
    ///
    /// ```tablegen,bad
    /// def Sign { string word = !cond(!lt(1, 0): "negative"); }
    /// ```
    ///
    /// ```tablegen,good
    /// def Sign { string word = !cond(!lt(1, 0): "negative", true: "other"); }
    /// ```
    INVALID_OPERATION = Error "td-invalid-operation";

    /// A conversion that fails: no def has the name, it is of another class, or a number does not fit.
    ///
    /// ```tablegen,bad
    /// class Register;
    /// def R0 : Register;
    /// def Use { Register first = !cast<Register>("R1"); }
    /// ```
    ///
    /// ```tablegen,good
    /// class Register;
    /// def R0 : Register;
    /// def Use { Register first = !cast<Register>("R0"); }
    /// ```
    BAD_CAST = Error "td-bad-cast";

    /// A value that cannot be computed, mostly because it needs a field that is unset.
    ///
    /// ```tablegen,bad
    /// def Word { int size; int bytes = !div(size, 8); }
    /// ```
    ///
    /// ```tablegen,good
    /// def Word { int size = 32; int bytes = !div(size, 8); }
    /// ```
    UNRESOLVED = Error "td-unresolved";

    /// Nesting, recursion or expansion far beyond real use, which is most likely without end.
    ///
    /// ```tablegen,bad
    /// class Sum<int n> { int value = !add(n, Sum<!sub(n, 1)>.value); }
    /// defvar total = Sum<3>.value;
    /// ```
    ///
    /// ```tablegen,good
    /// class Sum<int n> { int value = !if(n, !add(n, Sum<!sub(n, 1)>.value), 0); }
    /// defvar total = Sum<3>.value;
    /// ```
    LIMIT = Error "td-limit";

    /// Something that may be valid but is not evaluated, so that its record is skipped: an `include`
    /// inside a record, or a regular expression with a back-reference.
    ///
    /// ```tablegen,bad
    /// def Twice { bit found = !match("aa", "(a)\\1"); }
    /// ```
    ///
    /// ```tablegen,good
    /// def Twice { bit found = !match("aa", "a{2}"); }
    /// ```
    UNSUPPORTED = Warning "td-unsupported";

    /// `!getop` or `!setop`, which older releases of LLVM accept.
    ///
    /// ```tablegen,bad
    /// def op;
    /// defvar first = !getop((op 1));
    /// ```
    ///
    /// ```tablegen,good
    /// def op;
    /// defvar first = !getdagop((op 1));
    /// ```
    REMOVED_OPERATOR = Warning "td-removed-operator";

    /// The output of a `dump` statement, which is meant for debugging.
    ///
    /// ```tablegen,bad
    /// defvar width = 32;
    /// dump "width: " # !repr(width);
    /// ```
    ///
    /// ```tablegen,good
    /// defvar width = 32;
    /// ```
    DUMP = Hint "td-dump";
}
