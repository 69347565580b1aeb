//! Prose and places, which only real `.td` files supply.

use crate::base::Location;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Docs {
    pub summary: String,
    pub description: String,
    pub location: Option<Location>,
}
