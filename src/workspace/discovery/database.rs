//! Reads the compilation databases that LLVM's CMake files write for TableGen and PDLL.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::workspace::disk;

pub struct Database {
    pub path: PathBuf,
    /// Why it could not be read.
    pub error: Option<String>,
    /// By file name, so that of thousands of paths only a few are ever resolved.
    entries: FxHashMap<OsString, Vec<Entry>>,
    /// The include folders of all entries, each once.
    pub(in crate::workspace) folders: Vec<PathBuf>,
}

struct Entry {
    file: PathBuf,
    /// With semicolons between them.
    folders: String,
}

impl Database {
    pub(super) fn read(path: &Path) -> Self {
        let (entries, folders) = Default::default();
        let mut database = Self { path: path.to_owned(), error: None, entries, folders };
        match disk::read_text(path) {
            Ok(text) => database.add_entries(&text),
            Err(error) => database.error = Some(format!("{error:#}")),
        }
        database
    }

    fn add_entries(&mut self, text: &str) {
        let mut seen = FxHashSet::default();
        for document in text.split("!FileInfo:").skip(1) {
            let field = |key| {
                let value =
                    document.lines().find_map(|line| line.trim_start().strip_prefix(key))?;
                Some(value.trim().trim_matches(['"', '\'']))
            };
            let (Some(file), Some(folders)) = (field("filepath:"), field("includes:")) else {
                continue;
            };
            let new = folders.split(';').filter(|it| !it.is_empty() && seen.insert(*it));
            let new: Vec<_> = new.map(|folder| self.absolute(folder)).collect();
            self.folders.extend(new);
            let file = self.absolute(file);
            let namesakes = self.entries.entry(file.file_name().unwrap_or_default().to_owned());
            namesakes.or_default().push(Entry { file, folders: folders.to_owned() });
        }
        if self.entries.is_empty() && !text.trim().is_empty() {
            self.error = Some("it has no `--- !FileInfo:` entry".to_owned());
        }
    }

    fn absolute(&self, written: &str) -> PathBuf {
        self.path.with_file_name("").join(written)
    }

    pub fn file_count(&self) -> usize {
        self.entries.values().map(Vec::len).sum()
    }

    /// The include folders that `file` is built with.
    pub(in crate::workspace) fn folders_of(&self, file: &Path) -> Option<Vec<PathBuf>> {
        let mut namesakes = self.entries.get(file.file_name()?)?.iter();
        let entry = namesakes.find(|entry| *disk::identity(&entry.file) == *file)?;
        let folders = entry.folders.split(';').filter(|folder| !folder.is_empty());
        Some(folders.map(|folder| self.absolute(folder)).collect())
    }
}
