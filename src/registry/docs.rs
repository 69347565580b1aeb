//! The prose and the place of a definition, which the bundled snapshot leaves out.

use crate::base::Location;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Docs {
    pub summary: String,
    pub description: String,
    pub location: Option<Location>,
}
