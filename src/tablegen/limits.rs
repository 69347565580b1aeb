//! Bounds that turn runaway input into a diagnostic. `docs/tablegen.md` lists them.

/// Statements, values and types written inside each other.
pub const SYNTAX_DEPTH: u32 = 1_000;
pub const INCLUDE_DEPTH: usize = 200;
/// `include` lines followed in one evaluation.
pub const INCLUSIONS: usize = 50_000;
/// Class instances that are needed to compute each other.
pub const INSTANCE_DEPTH: u32 = 5_000;
/// Nested calls of the evaluator. With the other depths, this fits in `base::STACK_SIZE`.
pub const EVALUATION_DEPTH: u32 = 25_000;
/// Computed lists, dags and operations inside each other.
pub const VALUE_DEPTH: u32 = 5_000;
/// The parts of one value, where 16 bytes of a string make one part.
pub const VALUE_SIZE: u32 = 1 << 22;
pub const BITS_WIDTH: u32 = 1 << 16;
pub const SUPERCLASSES: usize = 10_000;
/// A step visits or makes about one value.
pub const STATEMENT_STEPS: u64 = 32 << 20;
pub const TOTAL_STEPS: u64 = 512 << 20;
/// The parts of all records, templates and variables.
pub const KEPT_PARTS: u64 = 48 << 20;
/// Findings for one statement, and syntax errors for one file.
pub const FINDINGS: usize = 100;
/// Unknown names for which a similar one is looked for, in one evaluation.
pub const SUGGESTIONS: usize = 100;
