//! The settings that an editor sends.

use serde_json::Value;

use super::session::Session;
use crate::workspace::Settings;

/// The key that editors keep our settings under.
const SECTION: &str = env!("CARGO_PKG_NAME");

impl Session {
    /// Initialization options are all ours, so they need no section.
    pub fn take_initial_settings(&self, mut options: Value) {
        self.take_settings(options.get_mut(SECTION).map(Value::take).unwrap_or(options));
    }

    /// Tells whether any were ours.
    pub fn take_changed_settings(&self, mut all: Value) -> bool {
        all.get_mut(SECTION).map(|own| self.take_settings(own.take())).is_some()
    }

    fn take_settings(&self, written: Value) {
        // Lua has one value for an empty list and an empty table.
        let is_empty = written.is_null() || written.as_array().is_some_and(Vec::is_empty);
        match if is_empty { Ok(Settings::default()) } else { serde_json::from_value(written) } {
            Ok(settings) => self.workspaces.set_editor_settings(settings),
            Err(error) => self.show_once(format!("The editor's settings are ignored: {error}")),
        }
    }
}
