//! Finds the include folder of upstream MLIR.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::{Builds, cached_paths, is_out_of_source_build};
use crate::registry::snapshot;
use crate::workspace::disk;

const LANDMARK: &str = "mlir/IR/OpBase.td";
/// Where projects put LLVM's sources, if they do not say so in `.gitmodules`.
const USUAL_SOURCES: [&str; 5] =
    ["", "llvm", "llvm-project", "third_party/llvm-project", "externals/llvm-project"];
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
    /// For a source tree, LLVM's own include folder and those that a build has filled.
    pub more_includes: Vec<PathBuf>,
    /// Such as `22.1.8` or `23.0.0git`.
    pub release: Option<String>,
    pub is_source_tree: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Setting,
    IncludeFolder,
    Database,
    CMakeCache,
    Checkout,
    Bazel,
    /// The newest on the machine, which need not be the project's.
    Installed,
}

impl Installation {
    /// The one in a folder that a setting names.
    pub(in crate::workspace) fn named(folder: &Path) -> Result<Self, String> {
        let mut layouts = vec![folder.to_owned(), folder.join("include")];
        layouts.extend(includes_of_sources(folder, &[]));
        layouts.extend(includes_of_package(&folder.join("lib/cmake/mlir")));
        Self::among(&layouts, Origin::Setting)
            .ok_or_else(|| format!("`{}` holds no `include/{LANDMARK}`", folder.display()))
    }

    /// The project's own, or else the newest on the machine.
    pub(in crate::workspace) fn find(
        root: &Path,
        include_folders: &[PathBuf],
        builds: &Builds,
    ) -> Option<Self> {
        let in_database =
            || builds.databases.iter().find_map(|it| Self::among(&it.folders, Origin::Database));
        let in_cache = |build: &PathBuf| Self::among(&includes_of_build(build), Origin::CMakeCache);
        let in_checkout = |sources: PathBuf| {
            Self::among(&includes_of_sources(&sources, &builds.folders), Origin::Checkout)
        };
        let in_bazel = |external: &PathBuf| {
            let generated = root.join("bazel-bin/external").join(external.file_name()?);
            let folders = [external, &generated].map(|it| it.join("mlir/include"));
            Self::among(&folders, Origin::Bazel)
        };
        Self::among(include_folders, Origin::IncludeFolder)
            .or_else(in_database)
            .or_else(|| builds.folders.iter().find_map(in_cache))
            .or_else(|| possible_sources(root).find_map(in_checkout))
            .or_else(|| builds.externals.iter().find_map(in_bazel))
            .or_else(Self::newest)
    }

    /// Whether the snapshot says all that its files do. A source tree may have been edited.
    pub fn is_snapshot_release(&self) -> bool {
        !self.is_source_tree && self.release.as_deref() == Some(snapshot::release())
    }

    /// Whether it has the syntax and the rules that were written by hand for the snapshot's release.
    pub fn is_reference_release(&self) -> bool {
        let (own, reference) = (self.version(), version(snapshot::release()));
        // A minor version of zero is the development branch, which changes daily.
        own.first() == reference.first() && own.get(1).is_some_and(|&minor| minor > 0)
    }

    pub(in crate::workspace) fn include_folders(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.include].into_iter().chain(&self.more_includes)
    }

    /// The folders that hold MLIR's and LLVM's .td files.
    pub(in crate::workspace) fn own_folders(&self) -> Vec<Arc<Path>> {
        let folders = self.include_folders().flat_map(|it| [it.join("mlir"), it.join("llvm")]);
        folders.map(|folder| disk::identity(&folder)).collect()
    }

    /// The first of `folders` that holds MLIR, with those others that hold generated files of it.
    fn among(folders: &[PathBuf], origin: Origin) -> Option<Self> {
        let written = folders.iter().find(|folder| holds_mlir(folder))?;
        let stated = installed_release(written);
        // Bazel makes a tree of links, and files go by their real paths.
        let landmark = disk::identity(&written.join(LANDMARK));
        let include = landmark.ancestors().nth(3).filter(|it| holds_mlir(it)).unwrap_or(written);
        let is_source_tree = stated.is_none() && include.ends_with("mlir/include");
        let mut more_includes = Vec::new();
        if is_source_tree {
            let generated =
                folders.iter().filter(|it| !holds_mlir(it) && it.join("mlir/IR").is_dir());
            more_includes.extend(generated.cloned().chain([include.join("../../llvm/include")]));
        } else if *disk::identity(written) != *include {
            more_includes.push(written.clone());
        }
        Some(Self {
            release: stated.or_else(|| source_release(include)),
            include: disk::identity(include).to_path_buf(),
            more_includes: more_includes
                .iter()
                .map(|it| disk::identity(it).to_path_buf())
                .collect(),
            is_source_tree,
            origin,
        })
    }

    fn newest() -> Option<Self> {
        let prefixes = prefixes().into_iter();
        let found = prefixes.filter_map(|it| Self::among(&[it.join("include")], Origin::Installed));
        found.min_by_key(|installation| std::cmp::Reverse(installation.version()))
    }

    fn version(&self) -> Vec<u32> {
        version(self.release.as_deref().unwrap_or_default())
    }
}

fn version(release: &str) -> Vec<u32> {
    release.split(|c: char| !c.is_ascii_digit()).map_while(|part| part.parse().ok()).collect()
}

fn holds_mlir(include: &Path) -> bool {
    include.join(LANDMARK).is_file()
}

/// Whether a folder in a project is not the project's work: a build, or a copy of LLVM or MLIR.
pub fn is_upstream_folder(folder: &Path) -> bool {
    let is_headers = || folder.ends_with("mlir") || folder.ends_with("llvm");
    holds_mlir(&folder.join("mlir/include"))
        || is_headers() && folder.parent().is_some_and(holds_mlir)
        || is_out_of_source_build(folder)
}

/// The folders that may be LLVM's sources, in the project and in those that it is a submodule of.
fn possible_sources(root: &Path) -> impl Iterator<Item = PathBuf> {
    let checkouts =
        root.ancestors().filter(move |it| *it == root || it.join(".gitmodules").is_file());
    checkouts.flat_map(|checkout| {
        let modules = disk::read_text(&checkout.join(".gitmodules")).unwrap_or_default();
        let settings = modules.lines().filter_map(|line| line.split_once('='));
        let paths = settings.filter(|(key, _)| key.trim() == "path").map(|(_, path)| path.trim());
        paths.chain(USUAL_SOURCES).map(|path| checkout.join(path)).collect::<Vec<_>>()
    })
}

fn includes_of_sources(sources: &Path, builds: &[PathBuf]) -> Vec<PathBuf> {
    let builds = [sources.join("build")].into_iter().chain(builds.iter().cloned());
    let generated = builds.map(|build| build.join("tools/mlir/include"));
    [sources.join("mlir/include")].into_iter().chain(generated).collect()
}

fn includes_of_build(build: &Path) -> Vec<PathBuf> {
    let [package, sources, generated] =
        cached_paths(build, ["MLIR_DIR", "MLIR_SOURCE_DIR", "MLIR_BINARY_DIR"]);
    let own = [sources, generated].into_iter().flatten().map(|folder| folder.join("include"));
    package.iter().flat_map(|package| includes_of_package(package)).chain(own).collect()
}

/// `package` holds `MLIRConfig.cmake`. In a build tree, that names the sources.
fn includes_of_package(package: &Path) -> Vec<PathBuf> {
    let stated = quoted(&package.join("MLIRConfig.cmake"), "set(MLIR_INCLUDE_DIRS ");
    let stated = stated.iter().flat_map(|list| list.split(';')).map(|folder| package.join(folder));
    stated.chain([package.join("../../../include")]).collect()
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

/// The string in quotes that follows `before` in a file.
fn quoted(file: &Path, before: &str) -> Option<String> {
    let text = disk::read_text(file).ok()?;
    Some(text.split_once(before)?.1.strip_prefix('"')?.split_once('"')?.0.to_owned())
}

fn installed_release(include: &Path) -> Option<String> {
    quoted(&include.join("../lib/cmake/mlir/MLIRConfigVersion.cmake"), "set(PACKAGE_VERSION ")
        .or_else(|| {
            quoted(&include.join("llvm/Config/llvm-config.h"), "#define LLVM_VERSION_STRING ")
        })
}

fn source_release(include: &Path) -> Option<String> {
    let text = disk::read_text(&include.join("../../cmake/Modules/LLVMVersion.cmake")).ok()?;
    let part = |name| {
        Some(text.split_once(&format!("set(LLVM_VERSION_{name}"))?.1.split_once(')')?.0.trim())
    };
    let suffix = part("SUFFIX").unwrap_or_default().trim_matches('"');
    Some(format!("{}.{}.{}{suffix}", part("MAJOR")?, part("MINOR")?, part("PATCH")?))
}
