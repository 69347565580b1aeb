//! Finds and reads `mlir-analyzer.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use super::{Rule, check_named, severity_named};
use crate::base::LineIndex;
use crate::workspace::disk;

pub const CONFIG_FILE: &str = "mlir-analyzer.toml";

/// The settings of each folder, or what is wrong with them.
#[derive(Default)]
pub struct Configs(Mutex<FxHashMap<PathBuf, Result<Arc<Config>, String>>>);

#[derive(Default)]
struct Config {
    folder: PathBuf,
    everywhere: Vec<Rule>,
    overrides: Vec<(Vec<GlobMatcher>, Vec<Rule>)>,
}

type Severities = BTreeMap<Spanned<String>, Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    severity: Severities,
    #[serde(default, rename = "override")]
    overrides: Vec<WrittenOverride>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    paths: Vec<Spanned<String>>,
    severity: Severities,
}

/// Where in the file, and what.
type Mistake = (Range<usize>, String);

impl Configs {
    /// The rules for a file, from the nearest settings above it. A later rule wins.
    pub fn rules_for(&self, file: &Path) -> Result<Vec<Rule>, String> {
        let folder = file.parent().unwrap_or(file);
        let config =
            self.0.lock().entry(folder.to_owned()).or_insert_with(|| find(folder)).clone()?;
        let relative = file.strip_prefix(&config.folder).unwrap_or(file);
        // A pattern that matches a folder covers what is in it.
        let matches = |glob: &GlobMatcher| relative.ancestors().any(|path| glob.is_match(path));
        let overrides = config.overrides.iter().filter(|(globs, _)| globs.iter().any(matches));
        Ok(config
            .everywhere
            .iter()
            .chain(overrides.flat_map(|(_, rules)| rules))
            .copied()
            .collect())
    }

    pub fn forget(&self) {
        self.0.lock().clear();
    }
}

fn find(folder: &Path) -> Result<Arc<Config>, String> {
    let Some(folder) = folder.ancestors().find(|folder| folder.join(CONFIG_FILE).is_file()) else {
        return Ok(Arc::default());
    };
    let path = folder.join(CONFIG_FILE);
    let text = disk::read_text(&path).map_err(|error| format!("{error:#}"))?;
    parse(folder, &text).map(Arc::new).map_err(|(span, message)| {
        let line = LineIndex::new(&text).position(span.start as u32).line + 1;
        format!("{}:{line}: {message}", path.display())
    })
}

fn parse(folder: &Path, text: &str) -> Result<Config, Mistake> {
    let written: Written = toml::from_str(text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()))?;
    let overrides = written.overrides.iter().map(|written| {
        let globs = written.paths.iter().map(|pattern| located(pattern, glob));
        Ok((globs.collect::<Result<_, _>>()?, rules(&written.severity)?))
    });
    Ok(Config {
        folder: folder.to_owned(),
        everywhere: rules(&written.severity)?,
        overrides: overrides.collect::<Result<_, Mistake>>()?,
    })
}

fn rules(written: &Severities) -> Result<Vec<Rule>, Mistake> {
    let rules = written.iter().map(|(code, severity)| {
        Ok(Rule {
            check: located(code, check_named)?,
            severity: located(severity, severity_named)?,
        })
    });
    rules.collect()
}

fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
}

fn located<T>(word: &Spanned<String>, read: fn(&str) -> Result<T, String>) -> Result<T, Mistake> {
    read(word.get_ref()).map_err(|message| (word.span(), message))
}
