//! Reads files and walks folders.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use ignore::WalkBuilder;

use super::discovery::is_upstream_folder;
use super::{FileKind, Refusal, Saved};

pub fn read_text(path: &Path) -> Result<String> {
    Ok(read(path)?.text)
}

pub fn read(path: &Path) -> Result<Saved> {
    let limit = FileKind::of(path).unwrap_or(FileKind::Mlir).size_limit();
    let read = |file: File| read_at_most(&file, file.metadata()?.len(), limit);
    File::open(path).and_then(read).with_context(|| cannot_read(path))
}

pub fn read_standard_input() -> Result<Saved> {
    read_at_most(io::stdin(), 0, FileKind::Mlir.size_limit()).context("cannot read standard input")
}

/// A pipe or a device has a `size` of zero, and may never end.
fn read_at_most(source: impl Read, size: u64, limit: usize) -> io::Result<Saved> {
    let too_large = || io::Error::other(Refusal::TooLarge { limit });
    if size > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(Saved::decode(bytes)) }
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).with_context(|| format!("cannot write `{}`", path.display()))
}

/// Atomically replaces a file, unless it has changed since it was read as `old`. Its permissions,
/// and symbolic links to it, stay.
pub fn rewrite(path: &Path, old: &Saved, new: &str) -> Result<()> {
    let replace = || {
        let target = path.canonicalize()?;
        let metadata = target.metadata()?;
        let permissions = metadata.permissions();
        ensure!(target.is_file(), "it is not a regular file");
        ensure!(!permissions.readonly(), "it is read-only");
        ensure!(read(&target)? == *old, "it has changed since it was read");
        let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        file.write_all(&old.encode(new)?)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and it is root that must.
            let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(permissions)?;
        file.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write `{}`", path.display()))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read `{}`", path.display())
}

/// The one path by which a file is known, however it was reached. The file need not exist.
pub fn identity(path: &Path) -> Arc<Path> {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let unsaved = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    absolute.canonicalize().ok().or_else(unsaved).unwrap_or(absolute).into()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// How near two paths are: first by the folders that lead to both, then by the names they share.
pub(super) fn nearness(a: &Path, b: &Path) -> (usize, usize) {
    let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    (common, a.iter().skip(common).filter(|name| b.iter().any(|it| it == *name)).count())
}

/// The files in a folder that Git would not ignore, sorted.
pub fn files_under(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let mut walk = WalkBuilder::new(folder);
    walk.sort_by_file_name(Ord::cmp).filter_entry(|entry| {
        !(entry.file_type().is_some_and(|it| it.is_dir()) && is_upstream_folder(entry.path()))
    });
    walk.build().filter_map(move |entry| match entry {
        Ok(entry) => is_file(&entry).then(|| Ok(entry.into_path())),
        Err(error) => Some(Err(anyhow!(error).context(cannot_read(folder)))),
    })
}

pub(super) fn is_file(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|it| it.is_file() || it.is_symlink() && entry.path().is_file())
}

/// Sorted, and with links to folders.
pub(super) fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|it| !it.is_file()));
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).filter(|it| it.is_dir()).collect();
    folders.sort();
    folders
}

/// The .td files down to `depth`, ignored or not, sorted.
pub(super) fn tablegen_files(folder: &Path, depth: Option<usize>) -> Vec<Arc<Path>> {
    let entries =
        WalkBuilder::new(folder).standard_filters(false).max_depth(depth).build().flatten();
    let entries =
        entries.filter(|it| FileKind::of(it.path()) == Some(FileKind::TableGen) && is_file(it));
    let mut files: Vec<_> = entries.map(|entry| identity(entry.path())).collect();
    files.sort();
    files.dedup();
    files
}

/// A temporary folder, whose files only the user can read.
pub struct ScratchFolder(tempfile::TempDir);

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("mlir-analyzer-").tempdir().map(Self)
    }

    pub fn write(&self, extension: &str, text: &str) -> Result<PathBuf> {
        let suffix = format!(".{extension}");
        let file =
            tempfile::Builder::new().prefix("output-").suffix(&suffix).tempfile_in(&self.0)?;
        std::fs::write(&file, text)?;
        Ok(file.into_temp_path().keep()?)
    }

    /// A process that exits drops nothing that other threads share.
    pub fn remove(&self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}
