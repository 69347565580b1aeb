//! The values of settings that are written as one string. Each says what is wrong with a bad one.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Deserializer};

use crate::base::{Check, Severity, suggest};
use crate::workspace::checks::GROUPS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MlirChoice {
    /// Behave as if no MLIR were installed.
    Bundled,
    Folder(PathBuf),
}

impl FromStr for MlirChoice {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Ok(if word == "bundled" { Self::Bundled } else { Self::Folder(word.into()) })
    }
}

/// The code of a check.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code(pub(in crate::workspace) &'static str);

impl Code {
    pub(super) fn all() -> impl Iterator<Item = &'static Check> {
        GROUPS.iter().flat_map(|(_, checks)| checks.iter().copied())
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(code: &str) -> Result<Self, String> {
        let codes = || Self::all().map(|check| check.code);
        codes().find(|known| *known == code).map(Self).ok_or_else(|| {
            let near = suggest::nearest(code, codes());
            let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            format!("unknown code `{code}`{hint}")
        })
    }
}

/// The severity that a check is given, or `None` for `off`.
#[derive(Clone, Copy)]
pub struct Level(pub(in crate::workspace) Option<Severity>);

impl Level {
    pub(super) const ALL: [Self; 4] = [
        Self(None),
        Self(Some(Severity::Hint)),
        Self(Some(Severity::Warning)),
        Self(Some(Severity::Error)),
    ];

    pub(super) fn name(self) -> &'static str {
        self.0.map_or("off", Severity::name)
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|level| level.name() == name).ok_or_else(|| {
            format!("unknown severity `{name}`; expected `off`, `hint`, `warning` or `error`")
        })
    }
}

/// A glob of relative paths.
#[derive(Clone)]
pub struct Pattern(GlobMatcher);

impl Pattern {
    /// One that matches a folder covers what is in it.
    pub(super) fn covers(&self, relative: &Path) -> bool {
        relative.ancestors().any(|path| self.0.is_match(path))
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(pattern: &str) -> Result<Self, String> {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        glob.map(|glob| Self(glob.compile_matcher())).map_err(|error| error.to_string())
    }
}

/// The extension of a file name, without its dot.
#[derive(Clone)]
pub struct Extension(pub(super) String);

impl FromStr for Extension {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let bare = written.strip_prefix('.').unwrap_or(written);
        if bare.is_empty() || bare.contains(['.', '/', '\\', '*']) {
            return Err(format!("`{written}` is not an extension; write it like `.ttir`"));
        }
        Ok(Self(bare.to_owned()))
    }
}

macro_rules! deserialize_from_str {
    ($($word:ty),+) => {$(
        impl<'de> Deserialize<'de> for $word {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )+};
}

deserialize_from_str!(MlirChoice, Code, Level, Pattern, Extension);
