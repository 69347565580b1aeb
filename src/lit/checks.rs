//! The kinds of test line that do not check what they seem to.

crate::checks! {
    /// A FileCheck directive lacks the colon directly after its name, so FileCheck skips the line.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: module
    /// // CHECK-NEXT func.func private @f
    /// func.func private @f()
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: module
    /// // CHECK-NEXT: func.func private @f
    /// func.func private @f()
    /// ```
    MISSING_COLON = Warning "check-missing-colon";

    /// A comment is nearly a FileCheck directive, but its prefix, suffix or modifier is misspelt,
    /// or it has two suffixes.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: module
    /// // CHEKC-NEXT: func.func private @f
    /// func.func private @f()
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: module
    /// // CHECK-NEXT: func.func private @f
    /// func.func private @f()
    /// ```
    MISSPELT_DIRECTIVE = Warning "check-misspelt";

    /// No RUN line gives FileCheck the prefix of these directives. It is reported once for each
    /// prefix. Prefixes such as `TODO-CHECK` and `CHECK-DISABLED` are taken as deliberate.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: module
    /// // PRIVATE-NEXT: func.func private @f
    /// func.func private @f()
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,PRIVATE
    /// // CHECK: module
    /// // PRIVATE-NEXT: func.func private @f
    /// func.func private @f()
    /// ```
    UNUSED_PREFIX = Warning "check-prefix-not-enabled";

    /// A test has FileCheck directives, but no RUN line runs FileCheck. It is reported once for
    /// the file.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s
    /// // CHECK: func.func private @f
    /// func.func private @f()
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: func.func private @f
    /// func.func private @f()
    /// ```
    NO_FILECHECK = Warning "check-without-filecheck";

    /// A FileCheck pattern uses a variable that neither an earlier directive of the same run nor
    /// `-D` defines, or that `--enable-var-scope` has cleared.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: %[[ONE:.*]] = arith.constant 1
    /// // CHECK: arith.negf %[[OEN]]
    /// %0 = arith.constant 1.0 : f32
    /// %1 = arith.negf %0 : f32
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s | FileCheck %s
    /// // CHECK: %[[ONE:.*]] = arith.constant 1
    /// // CHECK: arith.negf %[[ONE]]
    /// %0 = arith.constant 1.0 : f32
    /// %1 = arith.negf %0 : f32
    /// ```
    UNDEFINED_VARIABLE = Warning "check-undefined-variable";

    /// A comment is nearly an `expected-error`, `-warning`, `-remark` or `-note`, but has not the
    /// form that `--verify-diagnostics` looks for. The line must end in the message's `}}`.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --verify-diagnostics
    /// // expected-eror @below {{requires}}
    /// %0 = "arith.constant"() : () -> i32
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --verify-diagnostics
    /// // expected-error @below {{requires}}
    /// %0 = "arith.constant"() : () -> i32
    /// ```
    MISSPELT_EXPECTATION = Warning "expectation-misspelt";

    /// A test expects diagnostics, but no RUN line has `--verify-diagnostics`. It is reported once
    /// for the file.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s
    /// // expected-error @below {{requires}}
    /// %0 = "arith.constant"() : () -> i32
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --verify-diagnostics
    /// // expected-error @below {{requires}}
    /// %0 = "arith.constant"() : () -> i32
    /// ```
    UNVERIFIED_EXPECTATION = Warning "expectation-not-verified";
}
