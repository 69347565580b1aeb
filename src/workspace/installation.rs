//! Finds upstream MLIR's include folder. No program is run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{MlirChoice, Options, disk};
use crate::registry::snapshot;

const LANDMARK: &str = "mlir/IR/OpBase.td";
/// Where package managers put one prefix for each LLVM version, with a name that starts `llvm`.
const VERSIONED_PREFIXES: [&str; 7] = [
    "/usr/lib",
    "/usr/lib64",
    "/usr/local",
    "/usr/local/opt",
    "/opt",
    "/opt/homebrew/opt",
    "/opt/local/libexec",
];

#[derive(Clone, Debug)]
pub struct Installation {
    /// The folder that holds `mlir/IR/OpBase.td`.
    pub include: PathBuf,
    /// Such as `22.1.8`. A source tree does not state one.
    pub release: Option<String>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Setting,
    IncludeFolder,
    /// The newest on the machine, which need not be the project's.
    Installed,
}

impl Installation {
    /// `None` leaves the bundled snapshot on its own.
    pub(super) fn find(options: &Options) -> Result<Option<Self>> {
        match &options.mlir {
            MlirChoice::Bundled => Ok(None),
            MlirChoice::Folder(folder) => {
                let layouts = [folder.clone(), folder.join("include"), folder.join("mlir/include")];
                let found = layouts.iter().find_map(|include| Self::at(include, Origin::Setting));
                let missing = || format!("`{}` holds no `include/{LANDMARK}`", folder.display());
                found.with_context(missing).map(Some)
            }
            MlirChoice::Automatic => {
                let mut given = options.include_folders.iter();
                Ok(given.find_map(|it| Self::at(it, Origin::IncludeFolder)).or_else(Self::newest))
            }
        }
    }

    pub fn is_snapshot_release(&self) -> bool {
        self.release.as_deref() == Some(snapshot::release())
    }

    fn at(include: &Path, origin: Origin) -> Option<Self> {
        holds_mlir(include).then(|| Self {
            include: disk::identity(include).to_path_buf(),
            release: release(include),
            origin,
        })
    }

    fn newest() -> Option<Self> {
        let prefixes = prefixes().into_iter();
        let found = prefixes.filter_map(|it| Self::at(&it.join("include"), Origin::Installed));
        found.min_by_key(|installation| std::cmp::Reverse(installation.version()))
    }

    fn version(&self) -> Vec<u32> {
        let parts =
            self.release.as_deref().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
        parts.map_while(|part| part.parse().ok()).collect()
    }
}

pub(super) fn holds_mlir(include: &Path) -> bool {
    include.join(LANDMARK).is_file()
}

/// Those of the programs on `PATH` come first, so that they win among equal releases.
fn prefixes() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&path).filter_map(|bin| Some(bin.parent()?.to_owned()));
    let entries = VERSIONED_PREFIXES.iter().flat_map(std::fs::read_dir).flatten().flatten();
    let versioned = entries.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"llvm"));
    let mut versioned: Vec<_> = versioned.map(|entry| entry.path()).collect();
    versioned.sort();
    on_path.filter(|prefix| prefix.is_absolute()).chain(versioned).collect()
}

fn release(include: &Path) -> Option<String> {
    let stated = |file: &str, before: &str| {
        let text = disk::read_text(&include.join(file)).ok()?;
        let (_, rest) = text.split_once(before)?;
        Some(rest.split_once('"')?.0.to_owned())
    };
    stated("../lib/cmake/mlir/MLIRConfigVersion.cmake", "set(PACKAGE_VERSION \"")
        .or_else(|| stated("llvm/Config/llvm-config.h", "#define LLVM_VERSION_STRING \""))
}
