//! Lists what an `include` line could name.

use std::path::{Path, PathBuf};

use super::{FileKind, Workspace};

impl Workspace {
    /// The files of `kinds` in `folder`, wherever `includer` would find it, and the folders, each
    /// with a `/`. They are sorted.
    pub fn include_names(&self, includer: &Path, folder: &str, kinds: &[FileKind]) -> Vec<String> {
        let own = includer.parent().unwrap_or(includer);
        let in_project = own.ancestors().take_while(|it| it.starts_with(self.root()));
        let mut bases: Vec<PathBuf> = in_project.map(|it| it.join("include")).collect();
        bases.extend(self.stated_folders(includer).into_iter().chain([self.root().to_owned()]));
        let entries =
            bases.iter().flat_map(|base| std::fs::read_dir(base.join(folder))).flatten().flatten();
        let names = entries.filter_map(|entry| {
            let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
            match FileKind::of(&path) {
                _ if name.starts_with('.') || path == includer => None,
                Some(kind) => kinds.contains(&kind).then_some(name),
                None => path.is_dir().then(|| name + "/"),
            }
        });
        let mut names: Vec<_> = names.collect();
        names.sort();
        names.dedup();
        names
    }
}
