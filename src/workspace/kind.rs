//! The languages, by the usual extensions of their files.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Mlir,
    TableGen,
    Pdll,
}

impl FileKind {
    /// The size in bytes of the largest file that is read.
    pub fn size_limit(self) -> usize {
        match self {
            Self::Mlir => 1 << 30,
            Self::TableGen | Self::Pdll => 64 << 20,
        }
    }

    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "mlir" => Some(Self::Mlir),
            "td" => Some(Self::TableGen),
            "pdll" => Some(Self::Pdll),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_case_of_an_extension_does_not_matter() {
        let kinds = ["A.MLIR", "A.TD", "a.Pdll", "a.txt"].map(|it| FileKind::of(Path::new(it)));
        assert_eq!(
            kinds,
            [Some(FileKind::Mlir), Some(FileKind::TableGen), Some(FileKind::Pdll), None]
        );
    }
}
