//! What a front end tells a workspace.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where the project's own .td files are looked for, beside the include folders.
    pub folders: Vec<PathBuf>,
    pub include_folders: Vec<PathBuf>,
    /// Macros for TableGen's preprocessor.
    pub defines: Vec<String>,
    pub mlir: MlirChoice,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum MlirChoice {
    #[default]
    Automatic,
    /// Behave as if no MLIR were installed.
    Bundled,
    Folder(PathBuf),
}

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
