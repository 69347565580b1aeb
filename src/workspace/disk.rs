//! Reads files and walks folders.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use ignore::WalkBuilder;

use super::FileKind;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn read_text(path: &Path) -> Result<String> {
    std::fs::read(path).map(decode).with_context(|| cannot_read(path))
}

pub fn read_standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(decode(bytes))
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).with_context(|| format!("cannot write `{}`", path.display()))
}

/// Like an editor, this hides a byte order mark and replaces bytes that are not UTF-8.
fn decode(bytes: Vec<u8>) -> String {
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if text.starts_with(BYTE_ORDER_MARK) {
        text.drain(..BYTE_ORDER_MARK.len());
    }
    text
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

/// `path` itself, or if it is a folder, the source files in it that Git would not ignore.
pub fn source_files(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let entries = WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build();
    let found = entries.filter_map(|entry| match entry {
        Ok(entry) => source_kind(&entry).map(|_| Ok(entry.into_path())),
        Err(error) => Some(Err(anyhow!(error).context(cannot_read(path)))),
    });
    found.collect()
}

fn source_kind(entry: &ignore::DirEntry) -> Option<FileKind> {
    let is_file = || entry.file_type().is_some_and(|it| it.is_file()) || entry.path().is_file();
    FileKind::of(entry.path()).filter(|_| is_file())
}

/// The .td files among `entries`, sorted.
pub(super) fn tablegen_files(
    entries: impl Iterator<Item = Result<ignore::DirEntry, ignore::Error>>,
) -> Vec<Arc<Path>> {
    let entries = entries.flatten().filter(|entry| source_kind(entry) == Some(FileKind::TableGen));
    let mut files: Vec<_> = entries.map(|entry| identity(entry.path())).collect();
    files.sort();
    files.dedup();
    files
}

pub(super) fn tablegen_files_in(folder: &Path) -> Vec<Arc<Path>> {
    tablegen_files(WalkBuilder::new(folder).standard_filters(false).max_depth(Some(1)).build())
}

pub(super) fn tablegen_files_under(folder: &Path) -> Vec<Arc<Path>> {
    tablegen_files(WalkBuilder::new(folder).standard_filters(false).build())
}
