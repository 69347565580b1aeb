//! Renames a FileCheck variable, unless that would change what the test checks.

use super::{Variables, pattern};
use crate::base::{Edit, Span};
use crate::lit::Script;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RenameError {
    InvalidName,
    /// Some use would see another definition than before, or none.
    ChangesMeaning,
}

impl Variables {
    /// The edits that give `name` to the variable at `offset` in `file`.
    pub fn rename(&self, file: &str, offset: u32, name: &str) -> Result<Vec<Edit>, RenameError> {
        if pattern::variable(name, 0).is_none_or(|it| it.name != name) {
            return Err(RenameError::InvalidName);
        }
        let places = self.occurrences(offset);
        let (mut renamed, mut copied) = (String::new(), 0);
        for place in &places {
            renamed.extend([&file[copied..place.start as usize], name]);
            copied = place.end as usize;
        }
        renamed.push_str(&file[copied..]);
        if Script::parse(&renamed).annotations().variables.shape() != self.shape() {
            return Err(RenameError::ChangesMeaning);
        }
        Ok(places.into_iter().map(|span| Edit { span, text: name.to_owned() }).collect())
    }

    /// The bindings, with ranks in place of offsets.
    fn shape(&self) -> Vec<[usize; 2]> {
        let rank = |name: Span| self.bindings.partition_point(|it| it.0 < name);
        self.bindings.iter().map(|&(name, definition)| [name, definition].map(rank)).collect()
    }
}

impl std::fmt::Display for RenameError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::InvalidName => {
                "A FileCheck variable has letters, digits and `_`, and does not start with a digit"
            }
            Self::ChangesMeaning => "With this name, some uses would see a different definition",
        })
    }
}

impl std::error::Error for RenameError {}
