//! Finds a file's project, that project's builds, and its MLIR. No program is run.

mod build;
mod database;
mod installation;
mod root;

pub(super) use build::Builds;
pub use build::{BUILD_FILES, is_generated};
pub use database::Database;
pub(super) use installation::is_upstream_folder;
pub use installation::{Installation, Origin};
pub(super) use root::{Root, is_shared};
