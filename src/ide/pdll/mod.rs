//! Features in PDLL.

use super::Features;

pub(super) struct Pdll;

impl Features for Pdll {}
