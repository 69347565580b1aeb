//! The languages, by the usual extensions of their files.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Mlir,
    TableGen,
    Pdll,
}

impl FileKind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "mlir" => Some(Self::Mlir),
            "td" => Some(Self::TableGen),
            "pdll" => Some(Self::Pdll),
            _ => None,
        }
    }
}
