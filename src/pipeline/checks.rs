//! The findings in pipelines and in the flags of `*-opt` tools.

crate::checks! {
    /// A pipeline with an unmatched bracket, a missing comma or an empty element.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(cse,)'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(cse)'
    /// ```
    PIPELINE_SYNTAX = Error "pipeline-syntax";

    /// A pipeline that does not say which op it runs on.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='cse,canonicalize'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(cse,canonicalize)'
    /// ```
    MISSING_ANCHOR = Error "missing-anchor";

    /// A name that is no registered pass or pipeline.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(canonicalise)'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(canonicalize)'
    /// ```
    UNKNOWN_PASS = Error "unknown-pass";

    /// A flag that is neither a pass nor one of the tool's own.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --canonicalise
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --canonicalize
    /// ```
    UNKNOWN_FLAG = Error "unknown-flag";

    /// An option that the pass does not have.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --canonicalize='topdown=false'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --canonicalize='top-down=false'
    /// ```
    UNKNOWN_PASS_OPTION = Error "unknown-pass-option";

    /// An option whose value is missing, or is not of the option's type.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --canonicalize='max-iterations=many'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --canonicalize='max-iterations=10'
    /// ```
    INVALID_OPTION_VALUE = Error "invalid-option-value";

    /// A pass nested on an op that it cannot run on. Pipeline text never nests implicitly.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(affine-loop-tile)'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-tile))'
    /// ```
    WRONG_ANCHOR = Error "wrong-anchor";

    /// A pipeline that cannot run on the input's top-level op, which is `builtin.module` unless
    /// `--no-implicit-module` is given.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='func.func(cse)'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(cse))'
    /// ```
    WRONG_TOP_LEVEL_OP = Error "wrong-top-level-op";

    /// A pass given as a flag beside `--pass-pipeline`.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --cse --pass-pipeline='builtin.module(canonicalize)'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(cse,canonicalize)'
    /// ```
    MIXED_PASS_FLAGS = Error "mixed-pass-flags";

    /// A flag of `mlir-opt` whose value is missing, or is not of the flag's type.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --mlir-timing --mlir-timing-display=table
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --mlir-timing --mlir-timing-display=list
    /// ```
    INVALID_FLAG_VALUE = Error "invalid-flag-value";

    /// A flag that works only together with another.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --mlir-print-ir-module-scope
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --mlir-disable-threading --mlir-print-ir-module-scope
    /// ```
    MISSING_FLAG = Error "missing-flag";

    /// An anchor that matches no op in the test, so that the passes inside never run. An anchor
    /// reaches only the direct children of the op around it.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(cse))'
    /// llvm.func @f()
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(llvm.func(cse))'
    /// llvm.func @f()
    /// ```
    UNMATCHED_ANCHOR = Warning "unmatched-anchor";

    /// An anchor that names no op. `mlir-opt` accepts it, and never runs the passes inside.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.fnuc(cse))'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(cse))'
    /// ```
    UNKNOWN_ANCHOR = Warning "unknown-anchor";

    /// An anchor whose op is not isolated from above. The pipeline fails if it meets such an op.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(scf.for(cse)))'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(cse))'
    /// ```
    NON_ISOLATED_ANCHOR = Warning "non-isolated-anchor";

    /// An option that holds one value and is given twice. Only the last value counts.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --canonicalize='max-iterations=1 max-iterations=2'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --canonicalize='max-iterations=2'
    /// ```
    REPEATED_OPTION = Warning "repeated-option";

    /// A space before `=`. The value is dropped, and a boolean option becomes true.
    ///
    /// ```mlir,bad
    /// // RUN: mlir-opt %s --canonicalize='top-down =false'
    /// ```
    ///
    /// ```mlir,good
    /// // RUN: mlir-opt %s --canonicalize='top-down=false'
    /// ```
    IGNORED_OPTION_VALUE = Warning "ignored-option-value";
}
