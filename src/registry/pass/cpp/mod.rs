//! Reads C++: the fragments in a pass's TableGen, and source files that define passes.
//!
//! Nothing is preprocessed or compiled. What cannot be read is unknown, and so never reported.

mod fragments;
mod link;
mod scan;
mod syntax;

pub(super) use fragments::{anchor, option};
pub use link::link;
pub use scan::CppFile;

/// A project's C++, which a registry asks for only once its passes are needed.
pub trait CppSources: Send + Sync {
    fn files(&self) -> Vec<std::sync::Arc<CppFile>>;
}
