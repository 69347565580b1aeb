//! The features, one a file: a snapshot and a byte offset in, plain structs out.

mod catalog;
mod page;
mod signature;
mod website;

pub use catalog::{Catalog, spelling};
pub use page::{Block, Page};
