//! Lets users change the severity of a check: in `mlir-analyzer.toml`, and in comments.

mod comments;
mod config;

pub(super) use comments::Comments;
pub use config::CONFIG_FILE;
pub(super) use config::Configs;

use super::checks::GROUPS;
use crate::base::{Check, Severity, suggest};

/// The severity that a check is given, or `None` for `off`.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub check: &'static Check,
    pub severity: Option<Severity>,
}

fn check_named(code: &str) -> Result<&'static Check, String> {
    let checks = || GROUPS.iter().flat_map(|(_, checks)| checks.iter().copied());
    checks().find(|check| check.code == code).ok_or_else(|| {
        let near = suggest::nearest(code, checks().map(|check| check.code));
        let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        format!("unknown code `{code}`{hint}")
    })
}

fn severity_named(name: &str) -> Result<Option<Severity>, String> {
    let levels = [None, Some(Severity::Hint), Some(Severity::Warning), Some(Severity::Error)];
    levels.into_iter().find(|level| level.map_or("off", Severity::name) == name).ok_or_else(|| {
        format!("unknown severity `{name}`; expected `off`, `hint`, `warning` or `error`")
    })
}
