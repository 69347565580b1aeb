//! The prose and the place of a definition, which the bundled snapshot leaves out.

use serde::{Deserialize, Serialize};

use crate::base::Location;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Docs {
    pub summary: String,
    pub description: String,
    pub location: Option<Location>,
}
