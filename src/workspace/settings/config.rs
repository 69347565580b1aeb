//! The settings that hold for some files: those of a file, the editor and the flags, in layers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Code, Level, MlirChoice, Pattern, Settings};
use crate::base::LineIndex;
use crate::workspace::discovery::Installation;
use crate::workspace::{FileKind, disk};

pub const CONFIG_FILE: &str = "mlir-analyzer.toml";

pub struct Layer {
    /// What its paths are relative to.
    pub folder: PathBuf,
    pub settings: Settings,
    is_file: bool,
}

impl Layer {
    pub fn new(folder: &Path, settings: Settings) -> Self {
        Self { folder: folder.to_owned(), settings, is_file: false }
    }

    /// Reads the `mlir-analyzer.toml` in `folder`. A mistake is given with its line.
    pub fn read(folder: &Path) -> Result<Self, String> {
        let path = folder.join(CONFIG_FILE);
        let text = disk::read_text(&path).map_err(|error| format!("{error:#}"))?;
        let located = |span: Option<std::ops::Range<usize>>, message: &str| {
            let line = LineIndex::new(&text).position(span.unwrap_or_default().start as u32).line;
            format!("{}:{}: {message}", path.display(), line + 1)
        };
        let settings =
            toml::from_str(&text).map_err(|error| located(error.span(), error.message()))?;
        let layer = Self { is_file: true, ..Self::new(folder, settings) };
        let span = |key| Some(toml::de::DeTable::parse(&text).ok()?.get_ref().get(key)?.span());
        if let Some(MlirChoice::Folder(mlir)) = layer.mlir() {
            Installation::named(&mlir).map_err(|message| located(span("mlir"), &message))?;
        }
        if layer.settings.tools.is_some() {
            return Err(located(
                span("tools"),
                "a project cannot choose programs to run; set `tools` in your editor",
            ));
        }
        Ok(layer)
    }

    fn mlir(&self) -> Option<MlirChoice> {
        Some(match self.settings.mlir.as_ref()? {
            MlirChoice::Bundled => MlirChoice::Bundled,
            MlirChoice::Folder(folder) => MlirChoice::Folder(self.folder.join(folder)),
        })
    }

    fn covers(&self, patterns: &[Pattern], path: &Path) -> bool {
        let relative = path.strip_prefix(&self.folder).unwrap_or(path);
        patterns.iter().any(|pattern| pattern.covers(relative))
    }
}

/// Lists add up. Otherwise, a later layer wins.
#[derive(Clone, Default)]
pub struct Config(pub Vec<Arc<Layer>>);

impl Config {
    pub fn file(&self) -> Option<PathBuf> {
        self.0.iter().find(|layer| layer.is_file).map(|layer| layer.folder.join(CONFIG_FILE))
    }

    pub fn mlir(&self) -> Option<MlirChoice> {
        self.0.iter().rev().find_map(|layer| layer.mlir())
    }

    pub fn include_folders(&self) -> Vec<PathBuf> {
        self.paths(|settings| &settings.include)
    }

    pub fn databases(&self) -> Vec<PathBuf> {
        self.paths(|settings| &settings.databases)
    }

    fn paths(&self, list: fn(&Settings) -> &Vec<PathBuf>) -> Vec<PathBuf> {
        let of_layer = |layer: &Arc<Layer>| -> Vec<_> {
            let paths = list(&layer.settings).iter().map(|path| layer.folder.join(path));
            paths.map(|path| disk::identity(&path).to_path_buf()).collect()
        };
        self.0.iter().rev().flat_map(of_layer).collect()
    }

    pub fn defines(&self) -> Vec<String> {
        self.0.iter().flat_map(|layer| layer.settings.define.clone()).collect()
    }

    pub fn is_excluded(&self, path: &Path) -> bool {
        self.0.iter().any(|layer| layer.covers(&layer.settings.exclude, path))
    }

    pub fn kind_of(&self, path: &Path) -> Option<FileKind> {
        let mut more = self.0.iter().flat_map(|layer| &layer.settings.extensions);
        let extension = path.extension()?;
        FileKind::of(path).or_else(|| more.any(|it| *it.0 == *extension).then_some(FileKind::Mlir))
    }

    /// The severities that are set for a file. A later one wins.
    pub fn levels_for(&self, file: &Path) -> Vec<(Code, Level)> {
        let mut levels = Vec::new();
        for layer in &self.0 {
            let overrides = layer.settings.overrides.iter();
            let applying = overrides.filter(|it| layer.covers(&it.paths, file));
            let tables =
                [&layer.settings.severity].into_iter().chain(applying.map(|it| &it.severity));
            levels.extend(tables.flatten().map(|(code, level)| (*code, *level)));
        }
        levels
    }
}
